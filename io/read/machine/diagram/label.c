#include "io/read/machine/diagram/label.h"

#include <ctype.h>

static slice part_of(slice text, size_t start, size_t end) {
  return slice_trim((slice){text.start + start, end - start});
}

/* The place of the first of `marks` from `start` on that is outside all brackets; else the size.
   A backslash takes the meaning from a slash. */
static size_t find_outside(slice text, size_t start, const char *marks) {
  size_t depth = 0;
  for (size_t at = start; at < text.size; at++) {
    char next = text.start[at];
    if (!depth && strchr(marks, next))
      return at;
    depth += next == '(' || next == '[' || next == '{';
    depth -= depth && (next == ')' || next == ']' || next == '}');
    at += next == '\\' && at + 1 < text.size && strchr("/[]", text.start[at + 1]);
  }
  return text.size;
}

/* As in "POST /orders" and "https://host". */
static bool is_in_address(slice label, size_t slash) {
  static const char *const methods[] = {"GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD "};
  size_t start = slash;
  while (start && label.start[start - 1] != ' ')
    start--;
  if (slash + 1 == label.size || label.start[slash + 1] == ' ')
    return false;
  for (size_t i = 0; i < COUNT_OF(methods); i++) {
    size_t size = strlen(methods[i]);
    if (start >= size && !memcmp(label.start + start - size, methods[i], size))
      return true;
  }
  return slash && label.start[slash - 1] == ':' && label.start[slash + 1] == '/';
}

/* As in "page 1/2". On its own, "0/1" is an input and an output. */
static bool is_in_fraction(slice label, size_t slash) {
  size_t start = slash, end = slash + 1;
  while (start && isdigit((unsigned char)label.start[start - 1]))
    start--;
  while (end < label.size && isdigit((unsigned char)label.start[end]))
    end++;
  return start < slash && end > slash + 1 && (!start || label.start[start - 1] == ' ') &&
         (end == label.size || label.start[end] == ' ') && end - start < slice_trim(label).size;
}

static size_t find_slash(slice label) {
  size_t slash = find_outside(label, 0, "/");
  while (slash < label.size && (is_in_address(label, slash) || is_in_fraction(label, slash)))
    slash = find_outside(label, find_outside(label, slash, " "), "/");
  return slash;
}

/* As in "items = [first]" and "items[0]". */
static bool is_data(slice text, size_t open, size_t close) {
  slice before = part_of(text, 0, open);
  bool index = open && before.size == open;
  for (size_t at = open + 1; at < close; at++)
    index &= isdigit((unsigned char)text.start[at]) != 0;
  return index || (before.size && before.start[before.size - 1] == '=');
}

label_parts split_guard(slice label) {
  slice head = slice_trim(label);
  label_parts parts = {head, .guard = {"", 0}, .action = {"", 0}};
  for (size_t open = 0, close; (open = find_outside(head, open, "[")) < head.size; open = close) {
    close = find_outside(head, open + 1, "]");
    bool last = close + 1 == head.size;
    bool first = !open && close + 1 < head.size && head.start[close + 1] == ' ';
    if ((last || first) && part_of(head, open + 1, close).size && head.start[open + 1] != '[' &&
        !is_data(head, open, close)) {
      parts.guard = part_of(head, open + 1, close);
      parts.event = last ? part_of(head, 0, open) : part_of(head, close + 1, head.size);
    }
  }
  return parts;
}

label_parts split_label(slice label) {
  size_t slash = find_slash(label);
  label_parts parts = split_guard((slice){label.start, slash});
  parts.action = part_of(label, MIN(slash + 1, label.size), label.size);
  return parts;
}

/* The size of the mark that parts two events at the start of the text; else 0. */
static size_t separator_size(slice text, bool commas) {
  static const char *const marks[] = {" | ", " or ", " OR ", ","};
  for (size_t i = 0; i < COUNT_OF(marks) - !commas; i++)
    if (text.size > strlen(marks[i]) && !memcmp(text.start, marks[i], strlen(marks[i])))
      return strlen(marks[i]);
  return 0;
}

static bool is_word_list(slice text) {
  for (slice word; slice_split(&text, ',', &word);)
    if (word = slice_trim(word), memchr(word.start, ' ', word.size))
      return false;
  return true;
}

cm_status list_alternatives(arena *arena, slice event, slice_list *parts) {
  bool commas = is_word_list(event);
  size_t start = 0;
  parts->count = 0;
  for (size_t at = 0; (at = find_outside(event, at, " ,")) < event.size;) {
    size_t size = separator_size((slice){event.start + at, event.size - at}, commas);
    if (size && at > start) {
      PUSH(arena, *parts, part_of(event, start, at));
      start = at + size;
    }
    at += MAX(size, 1);
  }
  PUSH(arena, *parts, part_of(event, start, event.size));
  return CM_OK;
}

cm_status decode_label(arena *arena, label_parts parts, label_decoder *decode, arrow_label *label) {
  NEED(label->event = decode(arena, parts.event));
  NEED(label->guard = decode(arena, parts.guard));
  NEED(label->action = decode(arena, parts.action));
  return CM_OK;
}

/* The size of a tag such as <b>, </i>, <br/> or <color:red> at the start of the text; else 0. */
static size_t tag_size(slice text, bool *breaks) {
  static const char *const tags[] = {"br",   "b",    "i",    "u",     "s",     "em",   "strong",
                                     "sub",  "sup",  "code", "small", "span",  "font", "color",
                                     "size", "back", "div",  "p",     "center"};
  size_t start = 1 + (text.size > 1 && text.start[1] == '/'), end = start;
  while (end < text.size && isalpha((unsigned char)text.start[end]))
    end++;
  const char *close = memchr(text.start, '>', MIN(text.size, 200));
  if (*text.start != '<' || !close)
    return 0;
  slice rest = part_of(text, end, (size_t)(close - text.start));
  bool bare = !rest.size || *rest.start == '/' || *rest.start == ':' || *rest.start == '#' ||
              (memchr(rest.start, '=', rest.size) && strchr("'\"", rest.start[rest.size - 1]));
  for (size_t i = 0; bare && i < COUNT_OF(tags); i++)
    if (slice_is_word((slice){text.start + start, end - start}, tags[i])) {
      *breaks = i == 0;
      return (size_t)(close - text.start) + 1;
    }
  return 0;
}

char *without_markup(arena *arena, slice text) {
  buffer plain = {.arena = arena};
  bool gap = false;
  while (text.size) {
    bool breaks = false;
    size_t size = *text.start == '<' ? tag_size(text, &breaks) : 0;
    if (text.size > 1 && *text.start == '\\' && text.start[1] == 'n')
      breaks = (size = 2);
    else if (text.size > 1 && *text.start == '*' && text.start[1] == '*')
      size = 2;
    else if (isspace((unsigned char)*text.start))
      breaks = (size = 1);
    gap |= breaks;
    if (!size) {
      buffer_text(&plain, gap && plain.size ? " " : "");
      buffer_add(&plain, text.start, size = 1);
      gap = false;
    }
    text = (slice){text.start + size, text.size - size};
  }
  return buffer_string(&plain) ? plain.bytes : NULL;
}

/* ---- Actions ------------------------------------------------------------------------------- */

bool looks_like_code(const char *text) {
  const char *bracket = strchr(text, '(');
  return (bracket && bracket > text && bracket[-1] != ' ') || strchr(text, '=') ||
         strstr(text, "++") || strstr(text, "--");
}

static int32_t take_doubled_sign(scanner *text) {
  return scan_symbol(text, "++") ? '+' : scan_symbol(text, "--") ? '-' : 0;
}

/* Leaves `target` NULL unless the statement is x = e, x := e, x += e, x -= e, x++, --x or the like.
 */
static cm_status read_assignment(arena *arena, slice statement, data_assignment *read) {
  scanner text = {.rest = statement};
  slice name, value = slice_of("1");
  int32_t sign = take_doubled_sign(&text);
  if (!scan_dotted_name(&text, &name))
    return CM_OK;
  sign = sign ? sign : take_doubled_sign(&text);
  if (!sign) {
    sign = scan_symbol(&text, "+=") ? '+' : scan_symbol(&text, "-=") ? '-' : 0;
    if (!sign && !scan_symbol(&text, ":=") && (!scan_symbol(&text, "=") || scan_peek(&text) == '='))
      return CM_OK;
    value = scan_rest(&text);
  }
  if (!scan_end(&text) || !value.size)
    return CM_OK;
  NEED(read->target = text_copy(arena, name));
  NEED(read->value = sign
                         ? text_format(arena, "%s %c (%.*s)", read->target, sign, SLICE_ARGS(value))
                         : text_copy(arena, value));
  return CM_OK;
}

static bool take_raise(scanner *text) {
  return scan_symbol(text, "^") || scan_keyword(text, "send") || scan_keyword(text, "raise");
}

bool raises_event(const char *text) { return take_raise(&(scanner){.rest = slice_of(text)}); }

/* The event in "^name", "send name" or "raise(name)", if the chart has it; else NO_INDEX. */
static uint32_t event_raised_by(const statechart *chart, slice statement) {
  scanner text = {.rest = statement};
  if (!take_raise(&text))
    return NO_INDEX;
  slice name = scan_rest(&text);
  if (name.size >= 2 && *name.start == '(' && name.start[name.size - 1] == ')')
    name = part_of(name, 1, name.size - 1);
  return map_find(&chart->event_names, name);
}

/* A comma parts statements only beside an assignment; elsewhere it is likely prose. */
static cm_status take_statement(arena *arena, slice *rest, slice *statement,
                                data_assignment *assigned) {
  size_t end = find_outside(*rest, 0, ",;");
  TRY(read_assignment(arena, part_of(*rest, 0, end), assigned));
  while (!assigned->target && end < rest->size && rest->start[end] == ',') {
    size_t further = find_outside(*rest, end + 1, ",;");
    data_assignment next = {0};
    TRY(read_assignment(arena, part_of(*rest, end + 1, further), &next));
    if (next.target)
      break;
    end = further;
  }
  *statement = part_of(*rest, 0, end);
  *rest = part_of(*rest, MIN(end + 1, rest->size), rest->size);
  return CM_OK;
}

cm_status read_statements_of_label(formula_set *set, statechart *chart, const char *text,
                                   location where, action_use use, chart_actions *actions) {
  slice rest = slice_trim(slice_of(text)), statement;
  if (rest.size >= 2 && *rest.start == '{' && rest.start[rest.size - 1] == '}')
    rest = part_of(rest, 1, rest.size - 1);
  while (rest.size) {
    data_assignment assigned = {.where = where, .declares = use == ACTION_FIRST};
    TRY(take_statement(chart->arena, &rest, &statement, &assigned));
    if (!statement.size)
      continue;
    chart_action *added, action = {use == ACTION_SHOWN ? ACTION_OUTPUT : ACTION_NONE,
                                   .index = event_raised_by(chart, statement)};
    NEED(action.text = text_copy(chart->arena, statement));
    if (action.index != NO_INDEX) {
      action.kind = ACTION_RAISE;
      chart->events.items[action.index].internal = true;
    }
    TRY(statechart_add_action(chart, actions, action, &added));
    bool call = strchr(action.text, '(') && !strchr(action.text, '{');
    TRY(assigned.target ? formulas_add_assignment(set, assigned, added)
                        : formulas_add_opaque(set, action.text, where,
                                              call ? CHANGES_ASSIGNED : CHANGES_NAMED));
  }
  return CM_OK;
}
