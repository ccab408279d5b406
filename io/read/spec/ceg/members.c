/* From the draft's symbols to the spec's causes, effects and nodes. */
#include "base/sort.h"
#include "io/read/spec/ceg/draft.h"

/* A comparison that is marked NO_INDEX becomes a test comparison instead. */
static cm_status add_cause(spec_draft *file, cause added, uint32_t *index) {
  spec *built = file->spec;
  if (built->causes.count + built->test_comparisons.count == LIMIT_CAUSES)
    return refuse(file->job, added.where,
                  "this is past the limit of %s causes, comparisons included; split the spec",
                  grouped(LIMIT_CAUSES).text);
  if (added.input != NO_INDEX && *index == NO_INDEX) {
    *index = LIMIT_CAUSES + (uint32_t)built->test_comparisons.count;
    PUSH(file->kept, built->test_comparisons, added);
    return CM_OK;
  }
  *index = (uint32_t)built->causes.count;
  PUSH(file->kept, built->causes, added);
  return CM_OK;
}

/* In this order, the rules of the decision table run through a choice's values as declared. */
static int by_falling_constant(const void *context, uint32_t a, uint32_t b) {
  const cause *comparisons = context;
  return (comparisons[a].constant < comparisons[b].constant) -
         (comparisons[a].constant > comparisons[b].constant);
}

/* Sets `comparison_causes` to NO_INDEX for the comparisons that only `test` lines make. */
static void mark_test_comparisons(spec_draft *file) {
  for (size_t i = 0; i < file->comparisons.count; i++)
    file->comparison_causes[i] = NO_INDEX;
  for (size_t i = 0; i < file->statements.count; i++) {
    const spec_statement *line = &file->statements.items[i];
    for (size_t at = line->references.first; at < line->references.end; at++)
      if (line->kind != STATEMENT_TEST && is_comparison(file->references.items[at]->op))
        file->comparison_causes[file->references.items[at]->index] = 0;
  }
}

static cm_status add_comparisons(spec_draft *file, symbol *named) {
  spec *built = file->spec;
  PUSH(file->kept, built->inputs, *named->values);
  input *compared = &built->inputs.items[named->index];
  index_list *own = &named->comparisons;
  size_t first_tested = built->test_comparisons.count;
  sort_indexes(own->items, own->count, by_falling_constant, file->comparisons.items);
  compared->first_cause = (uint32_t)built->causes.count;
  RESERVE(file->kept, built->test_comparisons, 1);
  for (size_t i = 0; i < own->count; i++)
    TRY(add_cause(file, file->comparisons.items[own->items[i]],
                  &file->comparison_causes[own->items[i]]));
  compared->cause_count = (uint32_t)built->causes.count - compared->first_cause;
  return input_take_samples(file->kept, compared, built->causes.items,
                            built->test_comparisons.items + first_tested,
                            built->test_comparisons.count - first_tested);
}

static cm_status add_member(spec_draft *file, symbol *named) {
  spec *built = file->spec;
  target set = {.name = named->name, .description = named->description, .where = named->where};
  if (file->computes && !is_target(named))
    return CM_OK;
  switch (named->kind) {
  case SYMBOL_CAUSE:
    return add_cause(file,
                     (cause){.name = named->name,
                             .description = named->description,
                             .where = named->where,
                             .input = NO_INDEX},
                     &named->index);
  case SYMBOL_INPUT:
    return add_comparisons(file, named);
  case SYMBOL_EFFECT:
    if (built->effects.count == LIMIT_EFFECTS)
      return refuse(file->job, named->where, "this is past the limit of %s effects; split the spec",
                    grouped(LIMIT_EFFECTS).text);
    named->index = (uint32_t)built->effects.count;
    PUSH(file->kept, built->effects, set);
    break;
  default:
    named->index = (uint32_t)built->nodes.count;
    PUSH(file->kept, built->nodes, set);
    break;
  }
  return CM_OK;
}

cm_status list_members(spec_draft *file) {
  ALLOC(file->scratch, file->comparison_causes, file->comparisons.count);
  mark_test_comparisons(file);
  for (size_t i = 0; i < file->symbols.count; i++)
    TRY(add_member(file, &file->symbols.items[i]));
  return CM_OK;
}
