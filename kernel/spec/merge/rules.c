/* From a merged table's cubes to tests, each with valid values for its free causes. */
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/x_filling.h"
#include "kernel/spec/merge/table.h"
#include "kernel/spec/table/listed.h"
#include "kernel/suite/stream.h"

/* Rules of the table, each with an item for every cause. */
typedef struct rule_block {
  bool *values, *free_causes;
  size_t count;
} rule_block;

typedef struct rule_source {
  const merged_table *table;
  const spec *spec;
  rule_block tuned; /* the first rules, whose free causes are set to reveal faults */
} rule_source;

static cm_status make_rules(const merged_table *table, size_t first, size_t count, arena *arena,
                            rule_block *rules) {
  size_t causes = table->found.dd->variable_count, width = table->cubes.width;
  cube_query valid;
  uint64_t *point;
  TRY(cube_query_open(arena, &table->valid, &valid));
  ALLOC(arena, point, width);
  ALLOC(arena, rules->values, count * causes);
  ALLOC(arena, rules->free_causes, count * causes);
  rules->count = count;
  for (size_t i = 0; i < count; i++) {
    const uint64_t *cube = cube_at(&table->cubes, first + i);
    cube_copy(point, cube, width);
    query_narrow(&valid, point);
    for (size_t level = 0; level < causes; level++) {
      size_t item = i * causes + table->found.dd->variable_at[level];
      rules->values[item] = bit_get(point, literal_of(level, true));
      rules->free_causes[item] = cube_allows(cube, level, false) && cube_allows(cube, level, true);
    }
  }
  return CM_OK;
}

static size_t outcome_of(const merged_table *table, size_t cube) {
  size_t low = 0, high = table->found.outcomes.count - 1;
  while (low < high) {
    size_t middle = high - (high - low) / 2;
    if (table->found.outcomes.items[middle].first <= cube)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static void set_effects(const rule_source *source, size_t cube, cell *effects) {
  size_t count = source->spec->effects.count;
  const uint64_t *happens =
      source->table->found.effects.items + outcome_of(source->table, cube) * words_for(count);
  for (size_t i = 0; i < count; i++)
    effects[i] = bit_get(happens, i);
}

/* The self-check's second half: the circuit, not the diagram, confirms each test. */
static cm_status confirm(const rule_source *source, const rule_block *rules, const test *tests,
                         arena *scratch) {
  const spec *spec = source->spec;
  uint64_t *words;
  ALLOC(scratch, words, spec->logic.gates.count);
  for (size_t first = 0; first < rules->count; first += WORD_BITS) {
    size_t lanes = MIN(rules->count - first, WORD_BITS);
    spec_evaluate_rules(spec, rules->values + first * spec->causes.count, lanes, words);
    uint64_t wrong = ~wire_word(words, spec->valid);
    for (size_t i = 0; i < spec->effects.count; i++) {
      uint64_t happens = wire_word(words, spec->effects.items[i].value);
      for (size_t lane = 0; lane < lanes; lane++)
        happens ^= (uint64_t)tests[first + lane].cells[spec->first_effect + i] << lane;
      wrong |= happens;
    }
    if (wrong & low_ones(lanes))
      return fail(source->table->request->job, CM_INTERNAL,
                  "self-check: a merged rule is invalid or expects the wrong effects");
  }
  return CM_OK;
}

static cm_status fill_tests(const void *context, uint64_t first, size_t count, arena *scratch,
                            test *tests) {
  const rule_source *source = context;
  const spec *spec = source->spec;
  size_t causes = spec->causes.count;
  rule_block rules;
  TRY(make_rules(source->table, first, count, scratch, &rules));
  if (first < source->tuned.count)
    memcpy(rules.values, source->tuned.values + first * causes,
           MIN(count, source->tuned.count - first) * causes * sizeof *rules.values);
  for (size_t i = 0; i < count; i++) {
    const bool *values = rules.values + i * causes;
    spec_set_cells(spec, values, tests[i].cells);
    TRY(spec_set_free(scratch, spec, values, rules.free_causes + i * causes, &tests[i]));
    set_effects(source, first + i, tests[i].cells + spec->first_effect);
  }
  return confirm(source, &rules, tests, scratch);
}

static cm_status stream_rules(void *context, const request *request, const sink *out) {
  const rule_source *source = context;
  return stream_tests(request, source->table->cubes.count, fill_tests, source, out);
}

cm_status stream_merged(const merged_table *table, const sink *out) {
  job *job = table->request->job;
  rule_source source = {.table = table, .spec = &table->request->model->spec};
  rule_block *tuned = &source.tuned;
  TRY(make_rules(table, 0, MIN(table->cubes.count, FILL_MOST_RULES), job->arena, tuned));
  TRY(fill_free_causes(job, source.spec, tuned->values, tuned->free_causes, tuned->count));
  return stream_listed(table->request, true, stream_rules, &source, out);
}
