/* PlantUML's state diagrams. */
#include <ctype.h>

#include "io/formats.h"
#include "io/read/machine/diagram/languages.h"

typedef struct plantuml_reader {
  state_drawing *drawing;
  map notes, macros; /* their names */
} plantuml_reader;

/* A rule between two lines of a label parts the action from the rest, and //this// is italic. */
static char *plain_label(arena *arena, slice text) {
  buffer label = {.arena = arena};
  slice before;
  scanner rest = {.rest = text};
  if (scan_until(&rest, "\\n--\\n", &before))
    buffer_format(&label, "%.*s / ", SLICE_ARGS(before));
  for (const char *at = rest.rest.start, *end = at + rest.rest.size; at < end; at++) {
    bool pair = at + 1 < end && (*at == '/' || *at == '"') && at[1] == *at;
    if (pair && *at == '/' && (at == rest.rest.start || at[-1] != ':'))
      at++;
    else if (*at == '\\' && at + 1 < end && strchr("lrt", at[1]))
      buffer_char(&label, (at++, ' '));
    else
      buffer_char(&label, *at);
  }
  return buffer_string(&label) ? without_markup(arena, slice_of(label.bytes)) : NULL;
}

/* ---- What is passed over ------------------------------------------------------------------- */

/* A state may be called like a keyword. */
static bool take_keyword(scanner *line, const char *keyword) {
  scanner after = *line, next;
  if (!scan_keyword(&after, keyword))
    return false;
  next = after;
  if (scan_symbol(&next, "-") || scan_symbol(&next, "<-") || scan_symbol(&next, ":") ||
      scan_symbol(&next, "."))
    return false;
  *line = after;
  return true;
}

static bool take_any_keyword(scanner *line, const char *keywords, const char **taken) {
  for (*taken = keywords; **taken; *taken += strlen(*taken) + 1)
    if (take_keyword(line, *taken))
      return true;
  return false;
}

static void skip_braces(const scanner *line, scanner *rest) {
  scanner next = *rest;
  size_t depth = memchr(line->rest.start, '{', line->rest.size) &&
                 !memchr(line->rest.start, '}', line->rest.size);
  if (!depth && scan_symbol(&next, "{")) {
    *rest = next;
    depth = 1;
  }
  while (depth && rest->rest.size) {
    int32_t character = scanner_take(rest);
    depth += (size_t)(character == '{') - (character == '}');
  }
}

static cm_status never_ends(const plantuml_reader *in, location where, const char *what) {
  return invalid(in->drawing->job, where, "this %s never ends; add a line 'end %s'", what, what);
}

static cm_status skip_note(plantuml_reader *in, scanner *line, scanner *rest) {
  location where = scan_location(line);
  slice text, name;
  bool one_line = scan_symbol(line, "\"") && scan_until(line, "\"", &text);
  if (scan_keyword(line, "as") && scan_dotted_name(line, &name))
    TRY(map_intern(&in->notes, name, &(uint32_t){0}));
  if (one_line || memchr(line->rest.start, ':', line->rest.size))
    return CM_OK;
  if (memchr(line->rest.start, '{', line->rest.size)) {
    skip_braces(line, rest);
    return CM_OK;
  }
  return skip_lines_until(rest, "end", "note") ? CM_OK : never_ends(in, where, "note");
}

static cm_status skip_styling(plantuml_reader *in, scanner *line, scanner *rest, bool *skipped) {
  location where = scan_location(line);
  const char *word;
  bool placed = take_any_keyword(line, "left\0right\0center\0top\0", &word);
  *skipped = true;
  if (take_any_keyword(line, "title\0header\0footer\0caption\0legend\0", &word)) {
    const char *corner;
    while (take_any_keyword(line, "left\0right\0center\0top\0bottom\0", &corner)) {
    }
    return !scan_end(line) || skip_lines_until(rest, "end", word) ? CM_OK
                                                                  : never_ends(in, where, word);
  }
  if (take_keyword(line, "note"))
    return skip_note(in, line, rest);
  if (take_any_keyword(line, "skinparam\0sprite\0", &word))
    skip_braces(line, rest);
  else if (scan_symbol(line, "<style>"))
    *skipped =
        scan_until(line, "</style>", &(slice){0}) || scan_until(rest, "</style>", &(slice){0});
  else
    *skipped = placed || take_any_keyword(line,
                                          "skin\0scale\0hide\0show\0url\0mainframe\0set\0rotate\0"
                                          "allowmixing\0allow_mixing\0",
                                          &word);
  return CM_OK;
}

/* Macros mostly name colours, so one is refused only where a state or a label uses it. */
static cm_status read_directive(plantuml_reader *in, scanner *line, location where) {
  slice word = {"", 0}, name;
  bool variable = scan_symbol(line, "$");
  scan_word(line, &word);
  const char *rest = text_copy(in->drawing->scratch, line->rest);
  NEED(rest);
  if (variable || (slice_is_word(word, "define") && scan_word(line, &name)))
    return map_intern(&in->macros, variable ? word : name, &(uint32_t){0});
  bool includes = word.size >= 7 && slice_is_word((slice){word.start, 7}, "include");
  if (slice_is_word(word, "theme") || slice_is_word(word, "pragma") ||
      (includes &&
       (strcasestr(rest, "theme") || strcasestr(rest, "style") || strcasestr(rest, "skin"))))
    return CM_OK;
  return invalid(in->drawing->job, where,
                 "!%.*s may change the diagram, and is not followed; read what 'plantuml -preproc' "
                 "makes of the file",
                 SLICE_ARGS(word));
}

static cm_status refuse_macros(const plantuml_reader *in, slice text, location where) {
  scanner rest = {.rest = text};
  for (slice word; in->macros.count && !scan_end(&rest);) {
    if (!scan_word(&rest, &word))
      scanner_take(&rest);
    else if (map_find(&in->macros, word) != NO_INDEX)
      return invalid(in->drawing->job, where,
                     "the macro '%.*s' is not expanded; read what 'plantuml -preproc' makes of the "
                     "file",
                     SLICE_ARGS(word));
  }
  return CM_OK;
}

/* ---- States -------------------------------------------------------------------------------- */

static bool scan_id(scanner *line, slice *id) {
  scanner start = *line, next;
  if (scan_symbol(line, "\""))
    return scan_until(line, "\"", id) && id->size;
  if (!scan_word(line, id))
    return false;
  for (next = *line; scanner_take(&next) == '.' && scan_word(&next, id);)
    *line = next;
  *id = scanner_between(&start, line);
  return true;
}

static bool is_path(slice id) {
  const char *dot = memchr(id.start, '.', id.size);
  return dot && !memchr(id.start, ' ', id.size) && !isdigit((unsigned char)dot[1]);
}

/* In A.B, the state B is inside A, but Step1.2 is only numbered. A state lies where it is first
 * declared, or else first named. */
static cm_status find_state(plantuml_reader *in, slice id, location where, uint32_t *state) {
  state_drawing *drawing = in->drawing;
  uint32_t region = drawing->region;
  TRY(refuse_macros(in, id, where));
  slice rest = id, part;
  if (!is_path(id))
    return drawing_find_state(drawing, id, where, state);
  for (bool outermost = true; slice_split(&rest, '.', &part); outermost = false) {
    if (!outermost)
      TRY(drawing_find_part(drawing, *state, ROLE_REGION, where, &drawing->region));
    uint32_t owner = drawing->chart.states.items[drawing->region].parent;
    uint32_t known = map_find(&drawing->chart.state_names, part);
    const chart_state *states = drawing->chart.states.items;
    if (!outermost && known != NO_INDEX && states[states[known].parent].parent != owner)
      part = (slice){id.start, (size_t)(part.start + part.size - id.start)};
    TRY(drawing_find_state(drawing, part, where, state));
    drawing->nodes.items[*state].placed |= !outermost;
  }
  drawing->region = region;
  return CM_OK;
}

static cm_status apply_stereotype(plantuml_reader *in, slice kind, uint32_t state, location where) {
  static const struct {
    const char *name;
    node_role role;
  } ROLES_BY_NAME[] = {{"choice", ROLE_CHOICE},
                       {"junction", ROLE_CHOICE},
                       {"entryPoint", ROLE_CHOICE},
                       {"exitPoint", ROLE_CHOICE},
                       {"inputPin", ROLE_CHOICE},
                       {"outputPin", ROLE_CHOICE},
                       {"fork", ROLE_BAR},
                       {"join", ROLE_BAR},
                       {"start", ROLE_INITIAL},
                       {"end", ROLE_FINAL},
                       {"history", ROLE_SHALLOW_HISTORY},
                       {"history*", ROLE_DEEP_HISTORY}};
  for (size_t i = 0; i < COUNT_OF(ROLES_BY_NAME); i++)
    if (slice_is_word(kind, ROLES_BY_NAME[i].name))
      return drawing_set_role(in->drawing, state, ROLES_BY_NAME[i].role, where);
  if (slice_is_word(kind, "sdlreceive") || slice_is_word(kind, "expansionInput") ||
      slice_is_word(kind, "expansionOutput"))
    return invalid(
        in->drawing->job, where,
        "<<%.*s>> has no meaning in a state machine; draw a state, or an event on an arrow",
        SLICE_ARGS(kind));
  return CM_OK;
}

/* Stereotypes, links, colours and tags. */
static cm_status read_decorations(plantuml_reader *in, scanner *line, uint32_t state) {
  for (slice inside;;) {
    location where = scan_location(line);
    if (scan_symbol(line, "<<") && scan_until(line, ">>", &inside)) {
      TRY(state == NO_INDEX ? CM_OK : apply_stereotype(in, inside, state, where));
    } else if (scan_peek(line) == '#' || scan_peek(line) == '$') {
      while (line->rest.size && !strchr(" \t{", *line->rest.start) &&
             (*line->rest.start != ':' || (line->rest.size > 1 && line->rest.start[1] != ' ')))
        scanner_take(line);
    } else if (!scan_symbol(line, "[[") || !scan_until(line, "]]", &inside)) {
      return CM_OK;
    }
  }
}

static cm_status read_description(plantuml_reader *in, scanner *line, uint32_t state,
                                  location where) {
  slice text = scan_rest(line);
  TRY(refuse_macros(in, text, where));
  return describe_state(in->drawing, state, text, where, text_copy);
}

static cm_status read_state(plantuml_reader *in, scanner *line, scanner *rest, location where) {
  state_drawing *drawing = in->drawing;
  bool titled = scan_peek(line) == '"';
  slice id, other;
  uint32_t state = 0;
  if (!scan_id(line, &id))
    return expected(drawing->job, line, "a state");
  if (scan_keyword(line, "as")) {
    titled |= scan_peek(line) != '"';
    if (!scan_id(line, titled ? &id : &other))
      return expected(drawing->job, line, "a name");
  }
  TRY(find_state(in, id, where, &state));
  if (!drawing->nodes.items[state].placed)
    drawing_move_here(drawing, state);
  drawing->nodes.items[state].placed = true;
  TRY(read_decorations(in, line, state));
  if (scan_symbol(line, ":"))
    return read_description(in, line, state, where);
  if (scan_symbol(line, "{") || scan_keyword(line, "begin") ||
      (scan_end(line) && scan_symbol(rest, "{")))
    TRY(drawing_enter(drawing, state, where));
  return scan_symbol(line, "}") ? drawing_leave(drawing, where) : CM_OK;
}

/* ---- Arrows -------------------------------------------------------------------------------- */

/* An end of an arrow: a state, its history, a bar, or [*] and [H] of the present region. */
typedef struct arrow_end {
  slice id; /* empty for one of the present region */
  node_role role;
} arrow_end;

static bool scan_arrow_end(scanner *line, arrow_end *end) {
  *end = (arrow_end){{"", 0}, ROLE_STATE};
  if (scan_symbol(line, "[*]")) {
    end->role = ROLE_FINAL;
    return true;
  }
  for (; scan_symbol(line, "="); end->role = ROLE_BAR) {
  }
  bool named = scan_id(line, &end->id);
  while (end->role == ROLE_BAR && scan_symbol(line, "=")) {
  }
  if (scan_symbol(line, "[H]") || scan_symbol(line, "[h]"))
    end->role = ROLE_SHALLOW_HISTORY;
  else if (scan_symbol(line, "[H*]") || scan_symbol(line, "[h*]"))
    end->role = ROLE_DEEP_HISTORY;
  else
    return named;
  return true;
}

static cm_status find_end(plantuml_reader *in, arrow_end end, bool source, location where,
                          uint32_t *node) {
  state_drawing *drawing = in->drawing;
  uint32_t region = drawing->region;
  if (end.id.size) {
    TRY(find_state(in, end.id, where, node));
    if (end.role == ROLE_STATE || end.role == ROLE_BAR)
      return end.role == ROLE_BAR ? drawing_set_role(drawing, *node, ROLE_BAR, where) : CM_OK;
    TRY(drawing_find_part(drawing, *node, ROLE_REGION, where, &region));
  }
  return drawing_find_part(drawing, region,
                           source && end.role == ROLE_FINAL ? ROLE_INITIAL : end.role, where, node);
}

typedef struct arrow_shape {
  bool back, hidden;
} arrow_shape;

/* Such as ->, -down->, -[#red,dashed]-> and <--. */
static bool scan_arrow(scanner *line, arrow_shape *shape) {
  scanner next = *line;
  slice part;
  if (!scan_symbol(&next, "o<") && !(scan_peek(&next) == 'x' && scan_symbol(&next, "x-")))
    scan_symbol(&next, "<");
  *shape = (arrow_shape){.back = next.rest.start > line->rest.start && next.rest.start[-1] == '<'};
  bool drawn = next.rest.start > line->rest.start && next.rest.start[-1] == '-';
  while (next.rest.size) {
    scanner word = next;
    if (*next.rest.start == '-') {
      drawn = scanner_take(&next);
    } else if (drawn && *next.rest.start == '[' && !scan_symbol(&word, "[*]") &&
               !scan_symbol(&word, "[H") && scan_until(&next, "]", &part)) {
      shape->hidden |= memmem(part.start, part.size, "hidden", strlen("hidden")) != NULL;
    } else if (drawn && !is_blank(*next.rest.start) && scan_word(&word, &part) && word.rest.size &&
               strchr(shape->back ? "-" : "->[", *word.rest.start)) {
      next = word;
    } else {
      break;
    }
  }
  if (!drawn || (!shape->back && !scan_symbol(&next, ">")))
    return false;
  if (next.rest.size > 2 && strchr("ox", *next.rest.start) && next.rest.start[1] == ' ' &&
      next.rest.start[2] != ':')
    scanner_take(&next);
  *line = next;
  return true;
}

static cm_status read_arrow(plantuml_reader *in, scanner *line, arrow_end first, arrow_shape shape,
                            location where) {
  state_drawing *drawing = in->drawing;
  drawn_arrow arrow = {.where = where};
  arrow_end second;
  if (!scan_arrow_end(line, &second))
    return expected(drawing->job, line, "a state");
  TRY(read_decorations(in, line, NO_INDEX));
  slice text = scan_symbol(line, ":") ? scan_rest(line) : slice_of("");
  if (shape.hidden || map_find(&in->notes, first.id) != NO_INDEX ||
      map_find(&in->notes, second.id) != NO_INDEX)
    return CM_OK;
  TRY(find_end(in, first, !shape.back, where, shape.back ? &arrow.to : &arrow.from));
  TRY(find_end(in, second, shape.back, where, shape.back ? &arrow.from : &arrow.to));
  TRY(refuse_macros(in, text, where));
  TRY(drawing_label(drawing, plain_label(drawing->scratch, text), text_copy, &arrow));
  return drawing_add_arrow(drawing, arrow);
}

/* ---- Lines --------------------------------------------------------------------------------- */

static cm_status read_statement(plantuml_reader *in, scanner *line, scanner *rest, location where) {
  state_drawing *drawing = in->drawing;
  scanner ahead = *line;
  arrow_end first;
  arrow_shape shape;
  uint32_t state;
  if (scan_symbol(line, "}") || take_keyword(line, "endstate"))
    return drawing_leave(drawing, where);
  if (scan_keyword(&ahead, "end") && scan_keyword(&ahead, "state")) {
    *line = ahead;
    return drawing_leave(drawing, where);
  }
  if (scan_symbol(line, "--") || scan_symbol(line, "||")) {
    while (scan_symbol(line, "-") || scan_symbol(line, "|")) {
    }
    return drawing_divide(drawing, where);
  }
  if (take_keyword(line, "state") || take_keyword(line, "frame"))
    return read_state(in, line, rest, where);
  if (!scan_arrow_end(line, &first))
    return expected(drawing->job, line, "a state, an arrow or a keyword of state diagrams");
  TRY(read_decorations(in, line, NO_INDEX));
  if (scan_arrow(line, &shape))
    return read_arrow(in, line, first, shape, where);
  if (scan_symbol(line, "..")) { /* a line to a note */
    scan_rest(line);
    return CM_OK;
  }
  if (first.role != ROLE_STATE || !scan_symbol(line, ":"))
    return invalid(drawing->job, where,
                   "this line of '%.*s' is no state, arrow or description of a state diagram",
                   SLICE_ARGS(first.id));
  TRY(find_state(in, first.id, where, &state));
  return read_description(in, line, state, where);
}

static cm_status read_line(void *reader, scanner *line, scanner *rest) {
  plantuml_reader *in = reader;
  location where = scan_location(line);
  bool skipped;
  while (scan_symbol(line, "/'"))
    if (!scan_until(line, "'/", &(slice){0}))
      return scan_until(rest, "'/", &(slice){0})
                 ? CM_OK
                 : invalid(in->drawing->job, where, "this comment never ends; add '/");
  if (scan_end(line) || scan_symbol(line, "'"))
    return CM_OK;
  if (scan_symbol(line, "!"))
    return read_directive(in, line, where);
  scanner commented = *line;
  slice code;
  if (scan_until(&commented, "/'", &code) && scan_until(&commented, "'/", &(slice){0}) &&
      scan_end(&commented))
    line->rest = code;
  TRY(skip_styling(in, line, rest, &skipped));
  TRY(skipped ? CM_OK : read_statement(in, line, rest, where));
  return skipped || scan_end(line) || scan_peek(line) == '\''
             ? CM_OK
             : expected(in->drawing->job, line, "the end of the line");
}

static cm_status read_diagram(state_drawing *drawing, scanner text) {
  map empty = {.arena = drawing->scratch};
  return read_diagram_lines(drawing->job, text, read_line,
                            &(plantuml_reader){drawing, empty, empty});
}

/* People also save Mermaid's diagrams under PlantUML's extension. */
static cm_status offer_diagram(arena *arena, scanner text, diagram_text_list *found) {
  size_t known = found->count;
  TRY(find_mermaid_diagram(arena, text, found));
  for (scanner rest = text, line; found->count == known && scanner_line(&rest, &line);)
    if (!scan_symbol(&line, "'") &&
        (take_keyword(&line, "state") || memmem(line.rest.start, line.rest.size, "[*]", 3)))
      PUSH(arena, *found, (diagram_text){text, read_diagram});
  return CM_OK;
}

/* Without @startuml, as in Markdown, all of the text is one diagram. */
cm_status find_plantuml_diagrams(arena *arena, scanner text, diagram_text_list *found) {
  scanner open = text;
  bool inside = !memmem(text.rest.start, text.rest.size, "@start", strlen("@start"));
  for (scanner line; scanner_line(&text, &line);) {
    const char *start = line.rest.start;
    if (scan_symbol(&line, "@startuml")) {
      open = text;
      inside = true;
    } else if (inside && scan_symbol(&line, "@end")) {
      open.rest.size = (size_t)(start - open.rest.start);
      TRY(offer_diagram(arena, open, found));
      inside = false;
    }
  }
  return inside ? offer_diagram(arena, open, found) : CM_OK;
}

cm_status read_plantuml(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  diagram_text_list found = {0};
  TRY(find_plantuml_diagrams(job->arena, scanner_of(model->source), &found));
  return read_chosen_diagram(job, settings, &found, "has a 'state' line or an arrow from [*]",
                             model);
}
