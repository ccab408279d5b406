/* The lines that declare causes, inputs, effects, nodes and outputs. */
#include "io/read/spec/ceg/draft.h"

static const char *const keywords[] = {[SYMBOL_CAUSE] = "cause",
                                       [SYMBOL_INPUT] = "input",
                                       [SYMBOL_EFFECT] = "effect",
                                       [SYMBOL_NODE] = "node",
                                       [SYMBOL_OUTPUT] = "output"};

bool scan_opening(scanner *line, const char *keyword) {
  scanner ahead = *line;
  if (!scan_keyword(&ahead, keyword) || scan_peek(&ahead) == '=' || infix_follows(ahead))
    return false;
  *line = ahead;
  return true;
}

/* Whether what follows a word makes an operand of it, as on a statement's second line. */
static bool continues_expression(scanner text) {
  int32_t next = scan_peek(&text);
  return (next && next < 0x80 && strchr("<>!+-*/,)", next)) || scan_keyword(&text, "then") ||
         scan_keyword(&text, "in");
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
      return name_follows(*line) || (*kind != SYMBOL_OUTPUT && !continues_expression(*line));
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

bool scan_let(scanner *line) {
  scanner ahead = *line;
  if (!scan_keyword(&ahead, "let") || !name_follows(ahead))
    return false;
  *line = ahead;
  return true;
}

cm_status note_let(spec_draft *file, scanner line) {
  slice label;
  short_text numbered;
  if (!scan_label(&line, &label) && scan_numbered(&line, "RY", &numbered))
    scan_symbol(&line, ":");
  if (scan_let(&line))
    PUSH(file->scratch, file->lets, line);
  return CM_OK;
}

/* What is wrong with a `let` is told when its statement is read. */
cm_status declare_lets(spec_draft *file) {
  for (size_t i = 0; i < file->lets.count; i++) {
    scanner line = file->lets.items[i], ahead = line;
    slice name;
    uint32_t index;
    file->job->muted++;
    cm_status status = read_name(file, &ahead, "a name", &name);
    file->job->muted--;
    if (status == CM_INVALID)
      continue;
    TRY(status);
    index = map_find(&file->names.exact, name);
    if (index == NO_INDEX) {
      TRY(name_find(&file->names, name, &index));
      if (index == NO_INDEX || file->symbols.items[index].kind != SYMBOL_OUTPUT)
        TRY(declare(file, &line, SYMBOL_LET));
    }
  }
  return CM_OK;
}

static cm_status read_dates(spec_draft *file, scanner *line, input *range) {
  short_text ends[2];
  int64_t *days[] = {&range->low, &range->high};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    location where = scan_location(line);
    if (!scan_date(line, &ends[i]))
      return expected(file->job, line, "the last day, written as 2027-12-31");
    TRY(day_of_date(file, ends[i].text, where, days[i]));
    if (i == 0)
      scan_symbol(line, "..");
  }
  if (range->low > range->high)
    return invalid(file->job, range->where, "the range of '%s' is empty; write it as %s..%s",
                   range->name, ends[1].text, ends[0].text);
  return read_line_end(file, line, "the end of the line");
}

static bool dates_follow(scanner line) {
  short_text date;
  return scan_date(&line, &date) && scan_symbol(&line, "..");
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
  short_text first, last;
  scanner dates = line;
  if (scan_date(&dates, &first) && (scan_symbol(&dates, "-") || scan_keyword(&dates, "to")) &&
      scan_date(&dates, &last) && at_line_end(dates))
    return invalid(file->job, where,
                   "write a range as %s..%s; if this is one value, put it in quotes", first.text,
                   last.text);
  if (!scan_loose_range(&line, &low, &high) || !at_line_end(line))
    return CM_OK;
  return invalid(file->job, where,
                 "write a range as %.*s..%.*s; if this is one value, put it in quotes",
                 SLICE_ARGS(low), SLICE_ARGS(high));
}

/* Other languages have a type's name here. */
static void warn_of_type_name(spec_draft *file, scanner line) {
  static const char *const types[] = {"int",  "integer", "number", "float",  "double", "decimal",
                                      "bool", "boolean", "date",   "string", "text"};
  location where = scan_location(&line);
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    scanner after = line;
    if (scan_keyword(&after, types[i]) && at_line_end(after))
      warn(file->job, "doubtful-value", where,
           "'%s' is taken as the only value; write the values themselves, such as 0..120 or free, "
           "plus, pro, or declare a cause for yes or no",
           types[i]);
  }
}

static cm_status read_choices(spec_draft *file, scanner *line, symbol *named, input *choice) {
  TRY(reject_mistyped_range(file, *line));
  warn_of_type_name(file, *line);
  /* In "100,200,300" the commas are all alike. */
  bool spaced = memmem(line->rest.start, line->rest.size, ", ", 2) != NULL;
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
           "'%s' is taken as one value; a range stands alone and has plain numbers or dates, as in "
           "0..120 (if one value is meant, put it in quotes)",
           text);
    if (!quoted && spaced)
      warn_of_thousands(file, where, typed, *line);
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

/* An input or an output. */
static cm_status read_ranged(spec_draft *file, scanner *line, symbol_kind kind) {
  TRY(declare(file, line, kind));
  symbol *named = &file->symbols.items[file->symbols.count - 1];
  named->broken = true;
  if (!scan_symbol(line, ":"))
    return expected(file->job, line, "':' and the values, such as 0..120 or free, plus, pro");
  ALLOC(file->scratch, named->values, 1);
  *named->values = (input){.name = named->name, .where = named->where};
  named->dates = dates_follow(*line);
  file->computes |= named->dates || kind == SYMBOL_OUTPUT;
  slice low;
  TRY(named->dates                   ? read_dates(file, line, named->values)
      : scan_range_start(line, &low) ? read_range(file, line, low, named->values)
                                     : read_choices(file, line, named, named->values));
  if (kind == SYMBOL_INPUT && file->input_count == LIMIT_CAUSES)
    return refuse(file->job, named->where, "this is past the limit of %s inputs; split the spec",
                  grouped(LIMIT_CAUSES).text);
  named->broken = false;
  if (kind == SYMBOL_INPUT)
    named->index = (uint32_t)file->input_count++;
  return CM_OK;
}

cm_status read_declaration(spec_draft *file, scanner line) {
  symbol_kind kind;
  scan_kind(&line, &kind);
  if (kind == SYMBOL_INPUT || kind == SYMBOL_OUTPUT)
    return read_ranged(file, &line, kind);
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
