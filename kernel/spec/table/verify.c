/* The second check of a table: matches each probe against every rule, literal by literal. */
#include "kernel/spec/verify.h"
#include "kernel/spec/strategies.h"

typedef struct table_matcher {
  const suite *tests;
  /* Its rules take in no excluded probe, and none overlap but for kept and hand-written ones. */
  bool is_partition;
  wire_list literals; /* of the causes that each rule fixes, one rule after another */
  size_t *ends;       /* of each rule's */
} table_matcher;

static cm_status list_literals(const request *request, arena *arena, table_matcher *table) {
  const spec *spec = &request->model->spec;
  bool *values;
  ALLOC(arena, values, spec->causes.count);
  ALLOC(arena, table->ends, table->tests->tests.count);
  for (size_t i = 0; i < table->tests->tests.count; i++) {
    const test *rule = &table->tests->tests.items[i];
    if (rule->validity == RULE_VALID) {
      spec_get_rule(spec, request->columns, rule->cells, values);
      for (size_t cause = 0; cause < spec->causes.count; cause++)
        if (!spec_leaves_free(spec, rule, cause))
          PUSH(arena, table->literals, wire_is(cause_wire(cause), values[cause]));
    } else {
      PUSH(arena, table->literals, WIRE_FALSE);
    }
    table->ends[i] = table->literals.count;
  }
  return CM_OK;
}

static uint64_t probes_under(const table_matcher *table, size_t rule, const test_block *probes) {
  uint64_t under = table->is_partition ? low_ones(probes->count) : probes->valid;
  for (size_t at = rule ? table->ends[rule - 1] : 0; under && at < table->ends[rule]; at++)
    under &= wire_word(probes->words, table->literals.items[at]);
  return under;
}

static cm_status match_probes(void *context, const test_block *probes) {
  const table_matcher *table = context;
  const spec *spec = probes->spec;
  const request *request = probes->request;
  size_t kept = request->kept ? request->kept->tests.count : 0;
  uint64_t matched = 0, taken = 0, wrong = 0;
  for (size_t i = 0; i < table->tests->tests.count; i++) {
    const test *rule = &table->tests->tests.items[i];
    uint64_t under = probes_under(table, i, probes);
    matched |= under;
    for (size_t k = 0; k < spec->effects.count && under; k++)
      wrong |= under & wire_word(probes->words, wire_is(spec->effects.items[k].value,
                                                        !rule->cells[spec->first_effect + k]));
    if (table->is_partition && i >= kept && !rule->name) {
      wrong |= under & taken;
      taken |= under;
    }
  }
  if (wrong || matched != probes->valid)
    return fail(request->job, CM_INTERNAL, "self-check: the table's rules differ from the spec");
  return CM_OK;
}

static cm_status verify_table(const request *request, const suite *tests, bool is_partition) {
  table_matcher table = {.tests = tests, .is_partition = is_partition};
  arena *scratch;
  NEED(scratch = arena_child(request->job->arena));
  TRY(spec_verify_tests(request, tests));
  TRY(list_literals(request, scratch, &table));
  TRY(visit_probes(request, tests, match_probes, &table));
  arena_free(scratch);
  return CM_OK;
}

cm_status spec_verify_partition(const request *request, const suite *tests) {
  return verify_table(request, tests, true);
}

cm_status spec_verify_cover(const request *request, const suite *tests) {
  return verify_table(request, tests, false);
}
