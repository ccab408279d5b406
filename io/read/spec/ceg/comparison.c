/* Comparisons of an input with a constant. Each different one becomes a cause. */
#include "io/read/spec/ceg/draft.h"

cm_status read_compared(parser *in, const expression *left, expression *read) {
  spec_draft *file = in->reader;
  location where = scan_location(in->text);
  if (left->op == TERM_DECIMAL) {
    read->op = TERM_VARIABLE;
    TRY(read_symbol(file, in->text, "an input", &read->index));
    const symbol *named = &file->symbols.items[read->index];
    if (named->kind != SYMBOL_INPUT)
      return invalid(file->job, where, "'%s' is no input, so it cannot be compared with a number",
                     named->name);
    return named->broken ? CM_INVALID : CM_OK;
  }
  const symbol *named = &file->symbols.items[left->index];
  slice typed;
  if (named->broken)
    return CM_INVALID;
  if (named->choices)
    TRY(read_value(file, in->text, "a value", &typed));
  else if (!scan_number(in->text, &typed))
    return expected(file->job, in->text, "a number");
  read->op = named->choices ? TERM_TEXT : TERM_DECIMAL;
  NEED(read->text = (named->choices ? text_copy : syntax_copy)(in->arena, typed));
  return CM_OK;
}

static cm_status find_choice(spec_draft *file, const symbol *named, const expression *typed,
                             cause *compared) {
  if (!is_equality(compared->compare))
    return invalid(file->job, compared->where,
                   "the values of '%s' have no order; compare it with = or !=", named->name);
  uint32_t index;
  TRY(name_find(named->choices, slice_of(typed->text), &index));
  if (index == NO_INDEX)
    return invalid(file->job, typed->where, "'%s' is not among the values of '%s' on line %u%s",
                   typed->text, named->name, named->where.line,
                   name_hint(named->choices, slice_of(typed->text)));
  compared->constant = index;
  return CM_OK;
}

cm_status resolve_comparison(spec_draft *file, expression *typed) {
  bool mirrored = typed->first->op != TERM_VARIABLE;
  const expression *with = mirrored ? typed->first : typed->first->next;
  symbol *named = &file->symbols.items[(mirrored ? typed->first->next : typed->first)->index];
  const input *domain = &file->spec->inputs.items[named->index];
  cause compared = {.where = typed->where,
                    .input = named->index,
                    .compare = mirrored ? comparison_mirror(typed->op) : typed->op};
  if (named->choices)
    TRY(find_choice(file, named, with, &compared));
  else if (!steps_from_text(slice_of(with->text), domain->decimals, &compared.constant))
    return invalid(file->job, with->where,
                   "'%s' counts in steps of %s, in up to %d digits; round this number, or declare "
                   "the range with more decimal places",
                   domain->name, steps_text(1, domain->decimals).text, INPUT_DIGITS);

  int64_t key[] = {compared.input, compared.compare, compared.constant};
  typed->index = (uint32_t)file->comparisons.count;
  TRY(map_intern(&file->comparison_keys, (slice){(const char *)key, sizeof key}, &typed->index));
  if (typed->index < file->comparisons.count)
    return CM_OK;
  const char *constant = input_text(file->scratch, domain, compared.constant);
  NEED(constant);
  NEED(compared.name = text_format(file->kept, "%s %s %s", domain->name,
                                   comparison_symbol(compared.compare), constant));
  PUSH(file->scratch, file->comparisons, compared);
  PUSH(file->scratch, named->comparisons, typed->index);
  return CM_OK;
}
