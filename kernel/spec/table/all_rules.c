#include "kernel/spec/table/all_rules.h"

#include "kernel/spec/table/tile.h"
#include "kernel/suite/stream.h"

typedef struct all_rules_source {
  const request *request;
  rule_judge *survives;
  const void *context;
} all_rules_source;

static void spell_rules(size_t causes, uint64_t first, size_t count, bool *rules) {
  for (size_t i = 0; i < count; i++, rules += causes)
    for (size_t bit = 0; bit < MIN(causes, WORD_BITS); bit++)
      rules[causes - 1 - bit] = (first + i) >> bit & 1;
}

static void read_lane(const spec *spec, const uint64_t *words, size_t lane, test *made) {
  for (size_t i = 0; i < spec->effects.count; i++)
    made->cells[spec->first_effect + i] =
        wire_word(words, spec->effects.items[i].value) >> lane & 1;
  for (size_t i = spec->constraints.count; i-- > 0;)
    if (!(wire_word(words, spec->constraints.items[i].holds) >> lane & 1))
      made->validity = RULE_EXCLUDED + (uint32_t)i;
}

/* Where an input's comparisons contradict each other, no value can stand for them. */
static void blank_impossible_inputs(const request *request, const bool *rule, bool *shown,
                                    test *made) {
  const spec *spec = &request->model->spec;
  spec_get_rule(spec, request->columns, made->cells, shown);
  for (size_t i = 0; i < spec->causes.count; i++)
    if (shown[i] != rule[i])
      made->cells[spec->causes.items[i].column] = CELL_NONE;
}

static cm_status fill_rules(const void *context, uint64_t first, size_t count, arena *scratch,
                            test *tests) {
  const all_rules_source *list = context;
  const spec *spec = &list->request->model->spec;
  size_t causes = spec->causes.count;
  uint64_t *words;
  bool *rules, *shown, *free_causes;
  ALLOC(scratch, words, spec->logic.gates.count);
  ALLOC(scratch, rules, count * causes);
  ALLOC(scratch, shown, causes);
  ALLOC(scratch, free_causes, causes);
  spell_rules(causes, first, count, rules);
  for (size_t i = 0; i < count; i++) {
    const bool *rule = rules + i * causes;
    if (i % WORD_BITS == 0)
      spec_evaluate_rules(spec, rule, MIN(count - i, WORD_BITS), words);
    TRY(rule_to_test(scratch, spec, rule, &tests[i]));
    read_lane(spec, words, i % WORD_BITS, &tests[i]);
    memset(free_causes, false, causes);
    if (tests[i].validity != RULE_VALID)
      blank_impossible_inputs(list->request, rule, shown, &tests[i]);
    else if (list->survives && !list->survives(list->context, rule, free_causes))
      tests[i].validity = RULE_ABSORBED;
    if (list->survives)
      TRY(spec_set_free(scratch, spec, rule, free_causes, &tests[i]));
  }
  return CM_OK;
}

cm_status require_shardable(job *job, suite_part part, uint64_t total) {
  if (part.shard.count <= 1 || MIN(total, part_limit(part)) < UINT64_MAX)
    return CM_OK;
  return refuse(job, NOWHERE,
                "this table has 2^64 rules or more, too many to number in shards; add --limit, or "
                "use --strategy mcdc");
}

cm_status stream_all_rules(const request *request, rule_judge *survives, const void *context,
                           const sink *out) {
  uint64_t total = saturating_add(low_ones(request->model->spec.causes.count), 1);
  TRY(require_shardable(request->job, out->part, total));
  return stream_tests(request, total, fill_rules, &(all_rules_source){request, survives, context},
                      out);
}
