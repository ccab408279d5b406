/* The lines that declare causes, inputs, effects and nodes. */
#include "io/read/spec/ceg/draft.h"

static const char *const keywords[] = {[SYMBOL_CAUSE] = "cause",
                                       [SYMBOL_INPUT] = "input",
                                       [SYMBOL_EFFECT] = "effect",
                                       [SYMBOL_NODE] = "node"};

bool scan_opening(scanner *line, const char *keyword) {
  scanner ahead = *line;
  if (!scan_keyword(&ahead, keyword) || scan_peek(&ahead) == '=' || infix_follows(ahead))
    return false;
  *line = ahead;
  return true;
}

/* Leaves the line at the declared name. */
static bool scan_kind(scanner *line, symbol_kind *kind) {
  scanner ahead = *line;
  short_text name;
  if (scan_numbered(&ahead, "CEN", &name)) {
    *kind = name.text[0] == 'C' ? SYMBOL_CAUSE : name.text[0] == 'E' ? SYMBOL_EFFECT : SYMBOL_NODE;
    return scan_symbol(&ahead, ":") || scan_end(&ahead);
  }
  for (*kind = 0; *kind < COUNT_OF(keywords); (*kind)++)
    if (scan_opening(line, keywords[*kind]))
      return true;
  return false;
}

bool is_declaration(scanner line) {
  symbol_kind kind;
  return scan_kind(&line, &kind);
}

static cm_status declare(spec_draft *file, scanner *line, symbol_kind kind) {
  symbol added = {.kind = kind, .where = scan_location(line)};
  slice name;
  TRY(read_name(file, line, "a name", &name));
  NEED(added.name = text_copy(file->kept, name));
  uint32_t index;
  TRY(name_add(&file->names, added.name, &index));
  if (index < file->symbols.count)
    return invalid(file->job, added.where, "'%s' is declared on line %u already; rename one",
                   added.name, file->symbols.items[index].where.line);
  PUSH(file->scratch, file->symbols, added);
  return CM_OK;
}

/* Takes "0..", the start of a range. */
static bool scan_range_start(scanner *line, slice *low) {
  scanner ahead = *line;
  if (!scan_number(&ahead, low) || !scan_symbol(&ahead, ".."))
    return false;
  *line = ahead;
  return true;
}

static cm_status read_range(spec_draft *file, scanner *line, slice from, input *range) {
  slice to;
  if (!scan_number(line, &to))
    return expected(file->job, line, "the highest value");
  const char *low = syntax_copy(file->scratch, from), *high = syntax_copy(file->scratch, to);
  NEED(low && high);
  if (!range_from_text(slice_of(low), slice_of(high), range))
    return refuse(file->job, range->where,
                  "the values of '%s' are past the limit of %d digits; use a larger unit",
                  range->name, INPUT_DIGITS);
  if (range->low > range->high)
    return invalid(file->job, range->where, "the range of '%s' is empty; write it as %s..%s",
                   range->name, high, low);
  return read_line_end(file, line, "the end of the line");
}

/* Taken for one choice, "0-120" would give tests that hold no number at all. */
static cm_status reject_mistyped_range(spec_draft *file, scanner line) {
  location where = scan_location(&line);
  slice low, high;
  if (!scan_loose_range(&line, &low, &high) || !at_line_end(line))
    return CM_OK;
  return invalid(file->job, where,
                 "write a range as %.*s..%.*s; if this is one value, put it in quotes",
                 SLICE_ARGS(low), SLICE_ARGS(high));
}

static cm_status read_choices(spec_draft *file, scanner *line, symbol *named, input *choice) {
  TRY(reject_mistyped_range(file, *line));
  ALLOC(file->scratch, named->choices, 1);
  *named->choices = name_table_in(file->scratch);
  do {
    location where = scan_location(line);
    bool quoted = scan_peek(line) == '"';
    slice typed;
    TRY(read_value(file, line, "a value, or a range such as 0..120", &typed));
    const char *text = text_copy(file->kept, typed);
    NEED(text);
    if (!quoted && strstr(text, ".."))
      warn(file->job, "doubtful-value", where,
           "'%s' is taken as one value; a range stands alone and has plain numbers, as in 0..120 "
           "(if one value is meant, put it in quotes)",
           text);
    uint32_t index;
    TRY(name_add(named->choices, text, &index));
    if (index < choice->choices.count)
      return invalid(file->job, where, "'%s' is listed twice; remove one", text);
    if (index == LIMIT_VALUES)
      return refuse(file->job, where, "'%s' is past the limit of %s values; declare a range",
                    choice->name, grouped(LIMIT_VALUES).text);
    PUSH(file->kept, choice->choices, text);
  } while (scan_symbol(line, ","));
  choice->high = (int64_t)choice->choices.count - 1;
  return read_line_end(file, line, "a comma (a value with spaces goes in quotes)");
}

static cm_status read_input(spec_draft *file, scanner *line) {
  TRY(declare(file, line, SYMBOL_INPUT));
  symbol *named = &file->symbols.items[file->symbols.count - 1];
  named->broken = true;
  if (!scan_symbol(line, ":"))
    return expected(file->job, line, "':' and the values, such as 0..120 or free, plus, pro");
  input added = {.name = named->name, .where = named->where};
  slice low;
  TRY(scan_range_start(line, &low) ? read_range(file, line, low, &added)
                                   : read_choices(file, line, named, &added));
  if (file->spec->inputs.count == LIMIT_CAUSES)
    return refuse(file->job, added.where, "this is past the limit of %s inputs; split the spec",
                  grouped(LIMIT_CAUSES).text);
  named->broken = false;
  named->index = (uint32_t)file->spec->inputs.count;
  PUSH(file->kept, file->spec->inputs, added);
  return CM_OK;
}

cm_status read_declaration(spec_draft *file, scanner line) {
  symbol_kind kind;
  scan_kind(&line, &kind);
  if (kind == SYMBOL_INPUT)
    return read_input(file, &line);
  size_t first = file->symbols.count;
  do
    TRY(declare(file, &line, kind));
  while (scan_symbol(&line, ","));
  if (file->symbols.count > first + 1)
    return read_line_end(file, &line, "a comma (a name with a description needs its own line)");
  if (!scan_symbol(&line, ":"))
    return read_line_end(file, &line, "':' and a description (a name with spaces goes in quotes)");
  slice description = scan_rest(&line);
  if (description.size > 0)
    NEED(file->symbols.items[first].description = text_copy(file->kept, description));
  return CM_OK;
}
