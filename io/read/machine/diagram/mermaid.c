/* Mermaid's state diagrams. */
#include <ctype.h>

#include "io/formats.h"
#include "io/read/machine/diagram/dot_label.h"
#include "io/read/machine/diagram/languages.h"

/* Mermaid writes HTML's character references with # for &, as in #59; and #quot;. */
static char *decode_codes(arena *arena, slice text) {
  buffer plain = {.arena = arena};
  for (size_t at = 0; at < text.size; at++) {
    size_t end = at + 1;
    bool opens = text.start[at] == '#' || text.start[at] == '&';
    while (opens && end < MIN(text.size, at + 10) && text.start[end] != ';')
      end++;
    char name[12] = "#";
    if (opens && end < text.size && text.start[end] == ';')
      memcpy(name + 1, text.start + at + 1, end - at - 1);
    int32_t code = referenced_character(slice_of(name + !isdigit((unsigned char)name[1])));
    if (code)
      put_character(&plain, code);
    else
      buffer_char(&plain, text.start[at]);
    at = code ? end : at;
  }
  return buffer_string(&plain) ? plain.bytes : NULL;
}

/* ---- What is passed over ------------------------------------------------------------------- */

/* Takes a directive or a description that may go on for several lines. */
static void skip_block(const scanner *line, scanner *rest, const char *close) {
  slice skipped;
  if (!scan_until(&(scanner){line->rest, line->where}, close, &skipped) &&
      !scan_until(rest, close, &skipped))
    scan_rest(rest);
}

/* Takes the front matter, comments and directives, and then the word that begins the diagram. */
static bool take_header(scanner *text) {
  for (scanner line; scanner_line(text, &line);) {
    if (scan_symbol(&line, "---"))
      scan_until(text, "\n---", &(slice){0});
    else if (scan_symbol(&line, "%%{"))
      skip_block(&line, text, "}%%");
    else if (!scan_end(&line) && !scan_symbol(&line, "%%")) {
      bool found = scan_keyword(&line, "statediagram");
      scan_symbol(&line, "-v2");
      const char *end = text->rest.start + text->rest.size;
      *text = (scanner){{line.rest.start, (size_t)(end - line.rest.start)}, line.where};
      return found;
    }
  }
  return false;
}

/* A state may be called like a keyword. */
static bool take_keyword(scanner *line, const char *keyword) {
  scanner after = *line;
  if (!scan_keyword(&after, keyword) || scan_end(&after) || scan_peek(&after) == '-' ||
      scan_peek(&after) == ':')
    return false;
  *line = after;
  return true;
}

static cm_status skip_note(state_drawing *drawing, scanner *line, scanner *rest) {
  bool one_line = scan_peek(line) == '"' || memchr(line->rest.start, ':', line->rest.size);
  if (!one_line && !skip_lines_until(rest, "end", "note"))
    return invalid(drawing->job, line->where, "this note never ends; add a line 'end note'");
  return CM_OK;
}

static bool skip_styling(scanner *line, scanner *rest) {
  static const char *const keywords[] = {"classdef", "class", "style", "direction",
                                         "scale",    "hide",  "click", "title"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (take_keyword(line, keywords[i]))
      return true;
  bool describes = scan_keyword(line, "accdescr");
  if (describes && scan_peek(line) == '{')
    skip_block(line, rest, "}");
  else if (scan_symbol(line, "%%{"))
    skip_block(line, rest, "}%%");
  else
    return describes || scan_keyword(line, "acctitle") || scan_symbol(line, "%%") ||
           scan_symbol(line, "#");
  return true;
}

/* ---- States and arrows --------------------------------------------------------------------- */

static bool ends_id(scanner text) {
  scanner next = text;
  int32_t character = scanner_take(&next);
  return !character || is_blank(character) || (character < 0x80 && strchr(":;{}", character)) ||
         scan_symbol(&text, "-->") || scan_symbol(&text, "%%") || scan_symbol(&text, "<<") ||
         scan_symbol(&text, "[[");
}

/* Takes an id, and the class after it. */
static cm_status read_id(state_drawing *drawing, scanner *line, slice *id) {
  scan_end(line);
  scanner start = *line;
  if (scan_symbol(line, "\"") && scan_until(line, "\"", id) && id->size)
    return CM_OK;
  for (*line = start; !ends_id(*line);)
    scanner_take(line);
  *id = scanner_between(&start, line);
  if (!id->size)
    return expected(drawing->job, line, "a state");
  if (scan_symbol(line, ":::"))
    while (!ends_id(*line))
      scanner_take(line);
  return CM_OK;
}

/* Mermaid draws a state within the last block that names it. */
static cm_status find_node(state_drawing *drawing, slice id, node_role of_star, location where,
                           uint32_t *node) {
  node_role role = slice_is(id, "[*]")         ? of_star
                   : slice_is_word(id, "[H]")  ? ROLE_SHALLOW_HISTORY
                   : slice_is_word(id, "[H*]") ? ROLE_DEEP_HISTORY
                                               : ROLE_STATE;
  if (role != ROLE_STATE)
    return drawing_find_part(drawing, drawing->region, role, where, node);
  TRY(drawing_find_state(drawing, id, where, node));
  if (drawing->open.count)
    drawing_move_here(drawing, *node);
  return CM_OK;
}

/* All that is left, up to a comment. */
static slice take_text(scanner *line) {
  slice text;
  scanner start = *line;
  if (!scan_until(line, "%%", &text))
    text = slice_trim(start.rest);
  scan_rest(line);
  size_t word = text.size ? text.size - 1 : 0;
  while (word && isalnum((unsigned char)text.start[word - 1]))
    word--;
  bool code = word && (text.start[word - 1] == '#' || text.start[word - 1] == '&');
  text.size -= text.size && text.start[text.size - 1] == ';' && !code;
  if (text.size >= 2 && *text.start == '"' &&
      memchr(text.start + 1, '"', text.size - 1) == text.start + text.size - 1)
    text = (slice){text.start + 1, text.size - 2};
  return text;
}

static cm_status read_arrow(state_drawing *drawing, scanner *line, slice from, location where) {
  drawn_arrow arrow = {.where = where};
  slice to;
  TRY(read_id(drawing, line, &to));
  TRY(find_node(drawing, from, ROLE_INITIAL, where, &arrow.from));
  TRY(find_node(drawing, to, ROLE_FINAL, where, &arrow.to));
  const char *label =
      without_markup(drawing->scratch, scan_symbol(line, ":") ? take_text(line) : slice_of(""));
  TRY(drawing_label(drawing, label, decode_codes, &arrow));
  return drawing_add_arrow(drawing, arrow);
}

static cm_status read_role(state_drawing *drawing, scanner *line, uint32_t state) {
  location where = scan_location(line);
  slice kind;
  if (!(scan_symbol(line, "<<") && scan_until(line, ">>", &kind)) &&
      !(scan_symbol(line, "[[") && scan_until(line, "]]", &kind)))
    return CM_OK;
  if (slice_is_word(kind, "choice"))
    return drawing_set_role(drawing, state, ROLE_CHOICE, where);
  if (slice_is_word(kind, "fork") || slice_is_word(kind, "join"))
    return drawing_set_role(drawing, state, ROLE_BAR, where);
  return invalid(drawing->job, where, "Mermaid has no <<%.*s>>; it has choice, fork and join",
                 SLICE_ARGS(kind));
}

/* Ids such as _1 stand in for names that can be no ids. */
static bool is_stand_in(slice id) {
  int64_t number;
  return id.size > 1 && *id.start == '_' &&
         slice_to_integer((slice){id.start + 1, id.size - 1}, &number);
}

/* state X, or state "title" as X; then a role, a description or a block. */
static cm_status read_state(state_drawing *drawing, scanner *line, scanner *rest, location where) {
  slice id, title = {"", 0};
  uint32_t state;
  bool titled = scan_peek(line) == '"';
  TRY(read_id(drawing, line, &id));
  if (scan_keyword(line, "as")) {
    title = id;
    TRY(read_id(drawing, line, titled ? &id : &title));
  }
  TRY(find_node(drawing, id, ROLE_STATE, where, &state));
  if (title.size && is_stand_in(id)) {
    NEED(drawing->chart.states.items[state].name = decode_codes(drawing->chart.arena, title));
    TRY(map_intern(&drawing->chart.state_names, slice_of(drawing->chart.states.items[state].name),
                   &(uint32_t){state}));
  }
  TRY(read_role(drawing, line, state));
  if (scan_symbol(line, ":"))
    return describe_state(drawing, state, take_text(line), where, decode_codes);
  bool opens = scan_symbol(line, "{") || (scan_end(line) && scan_symbol(rest, "{"));
  return opens ? drawing_enter(drawing, state, where) : CM_OK;
}

static cm_status read_statement(state_drawing *drawing, scanner *line, scanner *rest) {
  location where = scan_location(line);
  slice id;
  uint32_t state;
  if (scan_symbol(line, "}"))
    return drawing_leave(drawing, where);
  if (take_keyword(line, "state"))
    return read_state(drawing, line, rest, where);
  if (!ends_id(*line) && scan_symbol(line, "--")) {
    while (scan_symbol(line, "-")) {
    }
    return drawing_divide(drawing, where);
  }
  TRY(read_id(drawing, line, &id));
  if (scan_symbol(line, "-->"))
    return read_arrow(drawing, line, id, where);
  if (slice_is(id, "[*]") && scan_end(line))
    return CM_OK;
  TRY(find_node(drawing, id, ROLE_STATE, where, &state));
  return scan_symbol(line, ":")
             ? describe_state(drawing, state, take_text(line), where, decode_codes)
             : CM_OK;
}

/* Mermaid would draw each further word as a state, which is seldom meant. */
static cm_status read_line(void *drawing, scanner *line, scanner *rest) {
  while (!scan_end(line)) {
    if (skip_styling(line, rest))
      return CM_OK;
    if (take_keyword(line, "note"))
      return skip_note(drawing, line, rest);
    TRY(read_statement(drawing, line, rest));
    scanner next = *line;
    bool goes_on = scan_symbol(line, ";") || scan_end(line) || line->rest.start[-1] == '{' ||
                   scan_peek(line) == '}' || scan_symbol(&next, "%%");
    for (const char *at = next.rest.start; !goes_on && at[-1] == ' '; at--)
      goes_on = at[-2] == '{' || at[-2] == '}';
    if (!goes_on)
      return expected(((state_drawing *)drawing)->job, line,
                      "'-->', ':' or the end of the line (a state's id is one word; give it a "
                      "title with: state \"two words\" as id)");
  }
  return CM_OK;
}

static cm_status read_diagram(state_drawing *drawing, scanner text) {
  return read_diagram_lines(drawing->job, text, read_line, drawing);
}

cm_status find_mermaid_diagram(arena *arena, scanner text, diagram_text_list *found) {
  if (take_header(&text))
    PUSH(arena, *found, (diagram_text){text, read_diagram});
  return CM_OK;
}

cm_status read_mermaid(job *job, const settings *settings, bool on_disk, model *model) {
  diagram_text_list found = {0};
  TRY(find_mermaid_diagram(job->arena, scanner_of(model->source), &found));
  if (!found.count && strstr(model->source->text, "```mermaid"))
    return read_markdown(job, settings, on_disk, model);
  if (!found.count && strstr(model->source->text, "@startuml"))
    return read_plantuml(job, settings, on_disk, model);
  return read_chosen_diagram(job, settings, &found, "starts with stateDiagram-v2", model);
}
