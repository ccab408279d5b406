/* UML's slash parts an event from its action, but in prose a slash means "or"; its comma lists
   events, but in prose a comma joins clauses. A label is parted only on evidence. Without any, it
   is read in a way that holds under both meanings. */
#include "io/read/machine/diagram/drawing.h"

/* What the labels of a diagram show, taken together. */
typedef struct slash_evidence {
  bool spaced, tight; /* UML's form is in use, with such slashes */
  map events;         /* all that surely are events */
} slash_evidence;

static bool has_slash(const drawn_arrow *arrow) { return arrow->unparted.event != NULL; }

static bool is_tight(const drawn_arrow *arrow) {
  return arrow->unparted.event[strnlen(arrow->unparted.event, strlen(arrow->label.event))] == '/';
}

/* As users type "/help". A choice or a state that completes is left without an event. */
static bool may_be_command(const state_drawing *drawing, const drawn_arrow *arrow) {
  const drawn_node *source = &drawing->nodes.items[arrow->from];
  bool top = drawing->chart.states.items[arrow->from].parent == drawing->region;
  const char *whole = arrow->unparted.event;
  return whole[0] == '/' && whole[1] != ' ' &&
         (source->role == ROLE_STATE ? !source->held[ROLE_REGION]
                                     : source->role == ROLE_INITIAL && top);
}

/* Prose may mention a call further on. */
static bool starts_with_code(const char *action) {
  return looks_like_code(action) && (!strchr(action, '(') || action[strcspn(action, " (")] == '(');
}

static bool is_surely_uml(const state_drawing *drawing, const drawn_arrow *arrow) {
  const arrow_label *label = &arrow->label;
  return (!*label->event && !may_be_command(drawing, arrow)) || *label->guard ||
         raises_event(label->action) ||
         (starts_with_code(label->action) && !looks_like_code(label->event)) ||
         strchr(label->action, ';') || strchr(label->action, '=');
}

static cm_status gather_evidence(const state_drawing *drawing, slash_evidence *found) {
  size_t labelled = 0, slashed[2] = {0, 0};
  for (size_t i = 0; i < drawing->arrows.count; i++) {
    const drawn_arrow *arrow = &drawing->arrows.items[i];
    bool sure = !has_slash(arrow) || is_surely_uml(drawing, arrow);
    labelled += *arrow->label.event != 0;
    if (sure)
      TRY(map_intern(&found->events, slice_of(arrow->label.event), &(uint32_t){0}));
    if (has_slash(arrow) && sure)
      *(is_tight(arrow) ? &found->tight : &found->spaced) = true;
    else if (has_slash(arrow) && *arrow->label.event)
      slashed[is_tight(arrow)]++;
  }
  /* A Mealy machine has an output on nearly every arrow. */
  found->spaced |= slashed[0] > 1 && 4 * slashed[0] >= 3 * labelled;
  found->tight |= slashed[1] > 1 && 4 * slashed[1] >= 3 * labelled;
  return CM_OK;
}

static bool is_uml(const state_drawing *drawing, const slash_evidence *found,
                   const drawn_arrow *arrow) {
  bool is_list = split_label(slice_of(arrow->label.action)).action.size > 0;
  return is_surely_uml(drawing, arrow) ||
         (!is_list && !*arrow->unparted.guard && (is_tight(arrow) ? found->tight : found->spaced));
}

static bool is_event(const slash_evidence *found, slice name) {
  return name.size && map_find(&found->events, name) != NO_INDEX;
}

static bool lists_events(const slash_evidence *found, const char *words) {
  for (slice rest = split_label(slice_of(words)).action; rest.size; rest = split_label(rest).action)
    if (is_event(found, split_label(rest).event))
      return true;
  return false;
}

/* The arrow keeps the first of the events, and each other gets a copy of it. */
static cm_status part_alternatives(state_drawing *drawing, size_t index) {
  drawn_arrow copy = drawing->arrows.items[index];
  slice rest = split_label(slice_of(copy.unparted.event)).action;
  copy.unparted.event = NULL;
  for (; rest.size; rest = split_label(rest).action) {
    NEED(copy.label.event = text_copy(drawing->chart.arena, split_label(rest).event));
    TRY(*copy.label.event ? drawing_add_arrow(drawing, copy) : CM_OK);
  }
  return CM_OK;
}

/* An event that other arrows have must keep its name here too, or an outer state would take it, and
   `refusals` would expect it to be refused. */
static cm_status settle_doubt(state_drawing *drawing, const slash_evidence *found, size_t index) {
  drawn_arrow *arrow = &drawing->arrows.items[index];
  const char *first = arrow->label.event;
  bool alternatives = *first && lists_events(found, arrow->unparted.event);
  arrow->label = arrow->unparted;
  if (alternatives || is_event(found, slice_of(first)))
    arrow->label.event = first;
  return alternatives ? part_alternatives(drawing, index) : CM_OK;
}

cm_status settle_slashes(state_drawing *drawing) {
  slash_evidence found = {.events.arena = drawing->scratch};
  bool told = false;
  TRY(gather_evidence(drawing, &found));
  for (size_t i = 0; i < drawing->arrows.count; i++) {
    const drawn_arrow *arrow = &drawing->arrows.items[i];
    if (!has_slash(arrow) || is_uml(drawing, &found, arrow))
      continue;
    if (!told)
      note(drawing->job, "doubtful-slash", arrow->where,
           "a slash such as this may mean 'or', so no test expects '%.100s' as an output; if it is "
           "one, add a comment with the words '" LABEL_FORM "'",
           arrow->label.action);
    told = true;
    TRY(settle_doubt(drawing, &found, i));
  }
  return CM_OK;
}

/* ---- Lists --------------------------------------------------------------------------------- */

static bool names_an_event(const map *events, const slice_list *names) {
  for (size_t i = 0; i < names->count; i++)
    if (names->items[i].size && map_find(events, names->items[i]) != NO_INDEX)
      return true;
  return false;
}

cm_status settle_lists(state_drawing *drawing) {
  map events = {.arena = drawing->scratch};
  slice_list *names = &drawing->alternatives;
  size_t count = drawing->arrows.count;
  for (size_t i = 0; i < count; i++)
    TRY(map_intern(&events, slice_of(drawing->arrows.items[i].label.event), &(uint32_t){0}));
  for (size_t i = 0; i < count; i++) {
    drawn_arrow copy = drawing->arrows.items[i];
    if (!copy.lists || drawing->nodes.items[copy.from].role != ROLE_STATE)
      continue;
    TRY(list_alternatives(drawing->scratch, slice_of(copy.label.event), names));
    if (!names_an_event(&events, names))
      continue;
    for (size_t n = 0; n < names->count; n++) {
      NEED(copy.label.event = text_copy(drawing->chart.arena, names->items[n]));
      if (!n)
        drawing->arrows.items[i] = copy;
      else if (*copy.label.event)
        TRY(drawing_add_arrow(drawing, copy));
    }
  }
  return CM_OK;
}
