/* Comparisons of an input with a constant. Each different one becomes a cause. */
#include "io/read/spec/ceg/draft.h"

static bool scan_sign(scanner *text, comparison *compare) {
  static const struct {
    const char *symbol;
    comparison compare;
  } signs[] = {{"<=", COMPARE_AT_MOST}, {">=", COMPARE_AT_LEAST}, {"<>", COMPARE_UNEQUAL},
               {"!=", COMPARE_UNEQUAL}, {"==", COMPARE_EQUAL},    {"=", COMPARE_EQUAL},
               {"<", COMPARE_LESS},     {">", COMPARE_GREATER}};
  for (size_t i = 0; i < COUNT_OF(signs); i++) {
    *compare = signs[i].compare;
    if (scan_symbol(text, signs[i].symbol))
      return true;
  }
  int32_t next = scan_peek(text);
  *compare = next == U'≤' ? COMPARE_AT_MOST : next == U'≥' ? COMPARE_AT_LEAST : COMPARE_UNEQUAL;
  return (next == U'≤' || next == U'≥' || next == U'≠') && scanner_take(text);
}

static cm_status read_choice(draft *file, scanner *text, const symbol *named, cause *compared) {
  location where = draft_location(file, text);
  if (compared->compare != COMPARE_EQUAL && compared->compare != COMPARE_UNEQUAL)
    return invalid(file->job, compared->where,
                   "the values of '%s' have no order; compare it with = or !=", named->name);
  slice typed;
  uint32_t index;
  TRY(read_value(file, text, "a value", &typed));
  TRY(name_find(named->choices, typed, &index));
  if (index == NO_INDEX)
    return invalid(file->job, where, "'%.*s' is not among the values of '%s' on line %u%s",
                   SLICE_ARGS(typed), named->name, named->where.line,
                   name_hint(named->choices, typed));
  compared->constant = index;
  return CM_OK;
}

static cm_status read_number(draft *file, scanner *text, const input *range, cause *compared) {
  location where = draft_location(file, text);
  short_text number;
  if (!scan_decimal(text, &number))
    return expected(file->job, text, "a number");
  if (!steps_from_text(slice_of(number.text), range->decimals, &compared->constant))
    return invalid(file->job, where,
                   "'%s' counts in steps of %s, in up to %d digits; round this number, or declare "
                   "the range with more decimal places",
                   range->name, steps_text(1, range->decimals).text, INPUT_DIGITS);
  return CM_OK;
}

/* Reads the constant, and finds the comparison among the draft's or adds it. */
static cm_status read_constant(draft *file, scanner *text, uint32_t input_symbol, cause compared,
                               uint32_t *index) {
  symbol *named = &file->symbols.items[input_symbol];
  if (named->broken)
    return CM_INVALID;
  const input *domain = &file->spec->inputs.items[named->index];
  compared.input = named->index;
  TRY(named->choices ? read_choice(file, text, named, &compared)
                     : read_number(file, text, domain, &compared));

  int64_t key[] = {compared.input, compared.compare, compared.constant};
  *index = (uint32_t)file->comparisons.count;
  TRY(map_intern(&file->comparison_keys, (slice){(const char *)key, sizeof key}, index));
  if (*index < file->comparisons.count)
    return CM_OK;
  const char *constant = input_text(file->scratch, domain, compared.constant);
  NEED(constant);
  NEED(compared.name = text_format(file->kept, "%s %s %s", domain->name,
                                   comparison_symbol(compared.compare), constant));
  PUSH(file->scratch, file->comparisons, compared);
  PUSH(file->scratch, named->comparisons, *index);
  return CM_OK;
}

cm_status read_comparison(draft *file, scanner start, scanner *text, uint32_t input_symbol,
                          uint32_t *root) {
  cause compared = {.where = draft_location(file, &start)};
  if (!scan_sign(text, &compared.compare))
    return invalid(file->job, compared.where,
                   "'%s' is an input; compare it with a value, by =, !=, <, <=, > or >=",
                   file->symbols.items[input_symbol].name);
  uint32_t index;
  TRY(read_constant(file, text, input_symbol, compared, &index));
  return add_expression(file, EXPRESSION_COMPARISON, index, start, text, root);
}

bool mirrored_comparison_follows(const draft *file, scanner text) {
  slice number;
  comparison compare;
  return scan_number(&text, &number) && scan_sign(&text, &compare) &&
         map_find(&file->names.exact, number) == NO_INDEX;
}

cm_status read_mirrored_comparison(draft *file, scanner *text, uint32_t *root) {
  static const comparison mirrored[] = {
      [COMPARE_EQUAL] = COMPARE_EQUAL,  [COMPARE_UNEQUAL] = COMPARE_UNEQUAL,
      [COMPARE_LESS] = COMPARE_GREATER, [COMPARE_AT_MOST] = COMPARE_AT_LEAST,
      [COMPARE_GREATER] = COMPARE_LESS, [COMPARE_AT_LEAST] = COMPARE_AT_MOST};
  scanner start = *text, constant = *text;
  cause compared = {.where = draft_location(file, text)};
  slice number;
  scan_number(text, &number);
  constant.rest.size = (size_t)(text->rest.start - constant.rest.start);
  scan_sign(text, &compared.compare);
  compared.compare = mirrored[compared.compare];

  scanner name = *text;
  uint32_t named, index;
  TRY(read_symbol(file, text, "an input", &named));
  if (file->symbols.items[named].kind != SYMBOL_INPUT)
    return invalid(file->job, draft_location(file, &name),
                   "'%s' is no input, so it cannot be compared with a number",
                   file->symbols.items[named].name);
  TRY(read_constant(file, &constant, named, compared, &index));
  TRY(add_expression(file, EXPRESSION_COMPARISON, index, start, text, root));

  scanner ahead = *text;
  if (!scan_sign(&ahead, &compared.compare) || compared.compare == COMPARE_EQUAL)
    return CM_OK;
  uint32_t upper;
  TRY(read_comparison(file, name, text, named, &upper));
  file->expressions.items[*root].next = upper;
  return add_expression(file, EXPRESSION_AND, *root, start, text, root);
}
