/* The lines inside a state's box. Most are prose; these are behaviour: `entry / action`,
   `exit / action`, and `event [guard] / action` for a transition that stays in the state. */
#include "io/read/machine/diagram/drawing.h"

typedef enum line_kind {
  LINE_PROSE,
  LINE_ENTRY,
  LINE_EXIT,
  LINE_ACTIVITY,
  LINE_REACTION
} line_kind;

static const struct {
  const char *word;
  line_kind kind;
} KEYWORDS[] = {{"entry", LINE_ENTRY},    {"enter", LINE_ENTRY},       {"entering", LINE_ENTRY},
                {"on_entry", LINE_ENTRY}, {"onentry", LINE_ENTRY},     {"on_enter", LINE_ENTRY},
                {"exit", LINE_EXIT},      {"leaving", LINE_EXIT},      {"on_exit", LINE_EXIT},
                {"onexit", LINE_EXIT},    {"do", LINE_ACTIVITY},       {"comment", LINE_PROSE},
                {"on", LINE_REACTION},    {"internal", LINE_REACTION}, {"event", LINE_REACTION}};

/* Takes the keyword, if there is one. */
static bool take_keyword(scanner *text, line_kind *kind) {
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    if (scan_keyword(text, KEYWORDS[i].word)) {
      *kind = KEYWORDS[i].kind;
      return true;
    }
  return false;
}

static cm_status classify_line(state_drawing *drawing, const char *line, line_kind *kind,
                               arrow_label *label) {
  scanner text = scanner_on(line);
  bool marked = take_keyword(&text, kind);
  if (marked && *kind == LINE_REACTION && !scan_symbol(&text, ":"))
    take_keyword(&text, kind); /* as in "on entry" */
  bool colon = marked && *kind != LINE_REACTION && scan_symbol(&text, ":");
  slice rest = scan_rest(&text);
  label_parts parts = colon ? (label_parts){{"", 0}, {"", 0}, rest} : split_label(rest);
  TRY(decode_label(drawing->chart.arena, parts, text_copy, label));
  bool known = map_find(&drawing->chart.event_names, parts.event) != NO_INDEX;
  bool acts = parts.action.size > 0, named = parts.event.size > 0;
  if (marked && *kind != LINE_REACTION)
    *kind = acts && !named ? *kind : LINE_PROSE;
  else if (marked || known)
    *kind = acts && named ? LINE_REACTION : LINE_PROSE;
  else
    *kind = is_one_word(label->event) &&
                    (looks_like_code(label->action) || slice_is_word(parts.action, "defer"))
                ? LINE_REACTION
                : LINE_PROSE;
  return CM_OK;
}

/* As in "1. tick / count++", by which some generators run several reactions to one event. */
static bool is_numbered_reaction(const arrow_label *label) {
  scanner text = scanner_on(label->event);
  slice word;
  return scan_number(&text, &word) && scan_symbol(&text, ".") && scan_word(&text, &word) &&
         scan_end(&text) && looks_like_code(label->action);
}

cm_status read_descriptions(state_drawing *drawing) {
  for (size_t i = 0; i < drawing->descriptions.count; i++) {
    const drawn_description *line = &drawing->descriptions.items[i];
    drawn_arrow reaction = {line->state, NO_INDEX, .where = line->where};
    line_kind kind;
    TRY(classify_line(drawing, line->text, &kind, &reaction.label));
    if (is_numbered_reaction(&reaction.label))
      return invalid(drawing->job, line->where,
                     "UML takes one transition for an event, not several by their numbers; join "
                     "their actions on one line, without the number");
    if (kind != LINE_REACTION || drawing->nodes.items[line->state].role != ROLE_STATE)
      continue;
    if (slice_is_word(slice_of(reaction.label.action), "defer"))
      return invalid(drawing->job, line->where,
                     "a deferred event cannot be followed; draw the states in which '%s' waits",
                     reaction.label.event);
    TRY(statechart_event(&drawing->chart, reaction.label.event, &(uint32_t){0}));
    TRY(drawing_add_arrow(drawing, reaction));
  }
  return CM_OK;
}

static cm_status read_state_action(state_drawing *drawing, const drawn_description *line,
                                   line_kind kind, const arrow_label *label) {
  chart_state *state = &drawing->chart.states.items[line->state];
  chart_actions *actions = kind == LINE_ENTRY ? &state->on_entry : &state->on_exit;
  if (*label->guard) {
    chart_action *branch;
    TRY(statechart_add_action(&drawing->chart, actions, (chart_action){.kind = ACTION_IF},
                              &branch));
    TRY(formulas_add_guard(drawing->formulas, label->guard, line->where, &branch->guard));
    actions = &branch->then;
  }
  return read_statements_of_label(drawing->formulas, &drawing->chart, label->action, line->where,
                                  ACTION_UNSHOWN, actions);
}

cm_status read_state_actions(state_drawing *drawing) {
  for (size_t i = 0; i < drawing->descriptions.count; i++) {
    const drawn_description *line = &drawing->descriptions.items[i];
    arrow_label label;
    line_kind kind;
    TRY(classify_line(drawing, line->text, &kind, &label));
    if (kind == LINE_ENTRY || kind == LINE_EXIT)
      TRY(read_state_action(drawing, line, kind, &label));
    else if (kind != LINE_REACTION)
      TRY(formulas_add_opaque(drawing->formulas, line->text, line->where,
                              kind == LINE_ACTIVITY ? CHANGES_NAMED : CHANGES_ASSIGNED));
  }
  return CM_OK;
}
