/* Comparisons of an input with a constant. In a plain spec, each different one is a cause. */
#include "io/read/spec/ceg/draft.h"
#include "model/date.h"

cm_status resolve_comparison(spec_draft *file, expression *typed, bool *plain) {
  bool mirrored = typed->first->op != TERM_VARIABLE;
  const expression *with = mirrored ? typed->first : typed->first->next;
  const expression *subject = mirrored ? typed->first->next : typed->first;
  symbol *named = subject->op == TERM_VARIABLE ? &file->symbols.items[subject->index] : NULL;
  *plain = named && named->kind == SYMBOL_INPUT && !named->dates && !named->broken &&
           (named->choices ? with->op == TERM_TEXT && is_equality(typed->op)
                           : with->op == TERM_DECIMAL && !looks_like_date(slice_of(with->text)));
  if (!*plain)
    return CM_OK;
  const input *domain = named->values;
  cause compared = {.where = typed->where,
                    .input = named->index,
                    .compare = mirrored ? comparison_mirror(typed->op) : typed->op,
                    .constant = with->index};
  *plain =
      named->choices || steps_from_text(slice_of(with->text), domain->decimals, &compared.constant);
  if (!*plain && is_equality(typed->op))
    return invalid(file->job, with->where,
                   "'%s' counts in steps of %s, in up to %d digits; round this number, or declare "
                   "the range with more decimal places",
                   domain->name, steps_text(1, domain->decimals).text, INPUT_DIGITS);
  if (!*plain)
    return CM_OK;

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
