/* A parameter's line: `Name @ ORDER: value, ~negative, name | alias (WEIGHT), <Other> WHEN ...` */
#include <ctype.h>

#include "base/limits.h"
#include "io/read/params/pict.h"

static const char WIDE_COLON[] = "：", WIDE_COMMA[] = "，";

static const char *find(slice text, const char *part) {
  return memmem(text.start, text.size, part, strlen(part));
}

static slice between(const char *start, const char *end) {
  return (slice){start, (size_t)(end - start)};
}

static const char *end_of(slice text) { return text.start + text.size; }

/* ---- One value ----------------------------------------------------------------------------- */

static cm_status copy_values(declarations *declared, const parameter *original) {
  for (size_t v = 0; v < original->values.count && !original->values.items[v].absent; v++) {
    const value *copied = &original->values.items[v];
    TRY(declare_value(declared, slice_of(copied->names.items[0]), copied->negative));
    last_value(declared)->weight = copied->weight;
    for (size_t n = 1; n < copied->names.count; n++)
      TRY(declare_alias(declared, slice_of(copied->names.items[n])));
  }
  return CM_OK;
}

/* A name that is not declared above stays text, as `<none>` must; a near miss gets a warning. */
static cm_status read_reuse(declarations *declared, slice text, bool *found) {
  *found = false;
  if (text.size < 2 || text.start[0] != '<' || end_of(text)[-1] != '>')
    return CM_OK;
  const parameter *all = declared->model->parameters.items, *last = last_parameter(declared);
  nearest guess = {.wanted = {text.start + 1, text.size - 2}};
  uint32_t index;
  TRY(find_parameter(declared, guess.wanted, &index));
  *found = index != NO_INDEX && &all[index] != last;
  if (*found)
    return copy_values(declared, &all[index]);
  for (const parameter *each = may_guess(declared) ? all : last; each < last; each++)
    nearest_offer(&guess, each->name);
  if (guess.best)
    warn(declared->job, "unknown-reuse", last->where,
         "'%.*s' names no parameter above, and is taken as text%s", SLICE_ARGS(text),
         nearest_hint(declared->scratch, &guess));
  return CM_OK;
}

/* As in PICT, "(0)" stays part of the name and a weight below 0 is dropped. */
static uint32_t take_weight(slice *text) {
  const char *open = memrchr(text->start, '(', text->size);
  double weight;
  if (!open || end_of(*text)[-1] != ')' ||
      !slice_to_real(slice_trim(between(open + 1, end_of(*text) - 1)), &weight) ||
      !(weight >= 1 || weight <= -1))
    return 1;
  *text = between(text->start, open);
  return weight < 1 ? 1 : (uint32_t)MIN(weight, HEAVIEST_WEIGHT);
}

static cm_status read_value(pict_reader *reader, slice text) {
  declarations *declared = &reader->declared;
  const char *typed = text_copy(declared->arena, text);
  NEED(typed);
  PUSH(declared->arena, last_parameter(declared)->typed, typed);
  bool found;
  TRY(read_reuse(declared, text, &found));
  if (!found)
    TRY(pict_read_boundaries(reader, text, &found));
  if (found)
    return CM_OK;
  uint32_t weight = take_weight(&text);
  slice name;
  pict_split(&text, reader->alias_separator, &name);
  name = slice_trim(name);
  bool negative = find(name, reader->negative_prefix) == name.start;
  if (negative)
    name = slice_trim(between(name.start + strlen(reader->negative_prefix), end_of(name)));
  TRY(declare_value(declared, name, negative));
  last_value(declared)->weight = weight;
  while (pict_split(&text, reader->alias_separator, &name))
    TRY(declare_alias(declared, slice_trim(name)));
  return CM_OK;
}

/* ---- What PICT reads as values, though it was hardly meant so -------------------------------- */

static const char *doubt_about(const char *name, bool alone, bool last) {
  if (!*name && last)
    return "is empty; remove the last comma, or write it first if it is meant";
  if (strstr(name, " # ") || strstr(name, " // "))
    return "seems to hold a comment, which needs a line of its own that starts with '#'";
  if (strstr(name, " WHEN "))
    return "holds WHEN, but no condition such as [Name] = \"value\" follows it";
  if (strstr(name, WIDE_COMMA))
    return "holds a full-width comma, which separates nothing on this line";
  if (alone && strpbrk(name, ";\t"))
    return "is the only one; separate values with commas, or set --value-separator";
  return NULL;
}

static cm_status warn_of_doubtful_values(declarations *declared) {
  const parameter *read = last_parameter(declared);
  size_t count = read->values.count;
  map seen = {.arena = declared->scratch};
  for (uint32_t v = 0; v < count; v++) {
    const char *name = read->values.items[v].names.items[0];
    const char *doubt = doubt_about(name, count == 1, count > 1 && v + 1 == count);
    uint32_t first = v;
    TRY(map_intern(&seen, slice_of(name), &first));
    if (first != v)
      warn(declared->job, "repeated-value", read->where,
           "'%s' has the value '%s' twice; remove one, or give it a weight", read->name, name);
    else if (doubt)
      warn(declared->job, "doubtful-value", read->where, "the value '%s' of '%s' %s", name,
           read->name, doubt);
  }
  return CM_OK;
}

/* ---- The line ------------------------------------------------------------------------------ */

typedef struct parameter_line {
  slice head, values;
  bool wide; /* typed with full-width punctuation */
} parameter_line;

static cm_status split_line(pict_reader *reader, slice line, location where,
                            parameter_line *parts) {
  declarations *declared = &reader->declared;
  const char *colon = find(line, ":"), *wide = find(line, WIDE_COLON);
  parts->wide = wide && (!colon || (wide < colon && !declared->as_pict));
  parts->values = line;
  pict_split(&parts->values,
             parts->wide ? WIDE_COLON
             : colon     ? ":"
                         : reader->value_separator,
             &parts->head);
  if (!parts->values.start)
    return invalid(declared->job, where,
                   "expected a parameter, as in 'Name: value, value'; a comment starts with '#'");
  if (!colon && !wide && (reader->saw_colon || find(parts->head, "=")) && !declared->as_pict)
    warn(declared->job, "missing-colon", where,
         "this line has no colon, and declares the parameter '%.*s'; write each as 'Name: value, "
         "value' on one line",
         SLICE_ARGS(slice_trim(parts->head)));
  else if (slice_trim(line).start == find(line, "//") && !declared->as_pict)
    warn(declared->job, "doubtful-parameter", where,
         "this line declares the parameter '%.*s'; a comment starts with '#'",
         SLICE_ARGS(slice_trim(parts->head)));
  reader->saw_colon |= colon || wide;
  return CM_OK;
}

static cm_status read_head(declarations *declared, slice head, location where) {
  const char *at = find(head, "@");
  double order = 0;
  if (at && slice_to_real(slice_trim(between(at + 1, end_of(head))), &order))
    head = between(head.start, at);
  head = slice_trim(head);
  if (!head.size && !declared->as_pict)
    return invalid(declared->job, where, "the parameter needs a name before its values");
  TRY(declare_parameter(declared, head, where));
  last_parameter(declared)->order = order >= 1 ? (uint32_t)MIN(order, LIMIT_PARAMETERS) : 0;
  last_parameter(declared)->result = head.size && head.start[0] == '$';
  return CM_OK;
}

/* "1,000, 5,500": the commas without a space are the numbers' own. */
static bool has_grouped_number(slice values) {
  if (!find(values, ", "))
    return false;
  for (const char *at = values.start; end_of(values) - at >= 5; at++)
    if (isdigit((unsigned char)*at) && at[1] == ',' && strspn(at + 2, "0123456789") == 3)
      return true;
  return false;
}

static cm_status read_values(pict_reader *reader, const parameter_line *parts) {
  bool commas = strcmp(reader->value_separator, ",") == 0;
  bool wide = commas && (parts->wide || (!reader->declared.as_pict && !find(parts->values, ",")));
  if (commas && !reader->declared.as_pict && has_grouped_number(parts->values))
    warn(reader->declared.job, "doubtful-value", last_parameter(&reader->declared)->where,
         "a comma within a number splits it into two values; write 1,000 as 1000");
  slice rest = parts->values;
  for (slice item; pict_split(&rest, reader->value_separator, &item);) {
    if (!wide)
      TRY(read_value(reader, slice_trim(item)));
    for (slice piece; wide && pict_split(&item, WIDE_COMMA, &piece);)
      TRY(read_value(reader, slice_trim(piece)));
  }
  return CM_OK;
}

cm_status pict_read_parameter(pict_reader *reader, scanner line) {
  declarations *declared = &reader->declared;
  scanner start = line;
  location where = scan_location(&start);
  parameter_line parts;
  TRY(split_line(reader, line.rest, where, &parts));
  TRY(read_head(declared, parts.head, where));
  bool conditional = pict_take_condition(&parts.values, &line);
  TRY(read_values(reader, &parts));
  if (!declared->as_pict)
    TRY(warn_of_doubtful_values(declared));
  if (!conditional)
    return CM_OK;
  const parameter *read = last_parameter(declared);
  for (size_t v = 0; v < read->values.count; v++)
    if (!*read->values.items[v].names.items[0])
      return invalid(declared->job, where,
                     "an empty cell will mean that '%s' does not apply, so name its empty value",
                     read->name);
  TRY(declare_value(declared, slice_of(""), false));
  last_value(declared)->absent = true;
  PUSH(declared->scratch, reader->conditions,
       (pict_condition){(uint32_t)declared->model->parameters.count - 1, line});
  return CM_OK;
}
