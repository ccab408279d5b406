#include "kernel/spec/start.h"

#include <assert.h>

#include "kernel/spec/hand_test.h"
#include "kernel/spec/screen.h"
#include "kernel/spec/strategies.h"

typedef struct kept_rules_check {
  screened_tests *screened;
  const wire *conditions; /* for each `test` line */
  size_t evaluated;       /* the first of the 64 tests whose words `screened` has */
} kept_rules_check;

static bool meets_line(void *context, size_t kept, size_t line) {
  kept_rules_check *check = context;
  size_t first = kept - kept % WORD_BITS;
  if (check->evaluated != first)
    screened_evaluate(check->screened, first);
  check->evaluated = first;
  return wire_word(check->screened->words, check->conditions[line]) >> (kept - first) & 1;
}

/* The effects that a test expects, as a wire. Tests that expect the same share one. */
static cm_status expected_outcome(const screened_tests *screened, rule_space *space,
                                  const test *kept, map *outcomes, wire *outcome) {
  const spec *spec = space->spec;
  slice key = {(const char *)(kept->cells + spec->first_effect),
               spec->effects.count * sizeof(cell)};
  if ((*outcome = map_find(outcomes, key)) != NO_INDEX)
    return CM_OK;
  wire_list expected = {0};
  for (size_t i = 0; i < spec->effects.count; i++) {
    size_t column = spec->first_effect + i;
    cell value = column_value(&screened->request->columns->items[column], kept->cells[column]);
    if (value != CELL_NONE)
      PUSH(screened->arena, expected, wire_is(spec->effects.items[i].value, value));
  }
  *outcome = circuit_fold(&space->logic, GATE_AND, expected.items, expected.count);
  return map_intern(outcomes, key, outcome);
}

/* What a kept test lacks, as after a cause is added, should not change what it expects. */
static cm_status keep_outcomes(screened_tests *screened, rule_space *space, start_list *starts) {
  map outcomes = {.arena = screened->arena};
  for (size_t i = 0; i < starts->tests.count; i++) {
    start *open = &starts->tests.items[i];
    wire outcome;
    bool possible;
    if (screened_is_whole(screened, i))
      continue;
    TRY(expected_outcome(screened, space, open->kept, &outcomes, &outcome));
    wire both = circuit_and(&space->logic, open->condition, outcome);
    TRY(screened_fill(screened, i, both, &possible));
    open->condition = possible ? both : open->condition;
  }
  return CM_OK;
}

cm_status find_starts(const request *request, arena *arena, rule_space *space, start_list *starts) {
  const spec *spec = space->spec;
  screened_tests screened;
  hand_test_owners matched;
  wire *conditions;
  *starts = (start_list){0};
  TRY(rule_space_add_tests(arena, space, &conditions));
  TRY(screen_tests(request, arena, space, request->kept, &screened));
  TRY(match_hand_tests(request, arena, meets_line,
                       &(kept_rules_check){&screened, conditions, SIZE_MAX}, &matched));
  for (size_t i = 0; i < rule_count(&screened.rules); i++) {
    assert(screened.valid[i]);
    PUSH(arena, starts->tests,
         (start){&request->kept->tests.items[i], matched.names[i], WIRE_TRUE});
  }
  for (size_t i = 0; i < spec->hand_tests.count; i++)
    if (matched.owners[i] != NO_INDEX) {
      assert(matched.owners[i] < starts->tests.count);
      start *owner = &starts->tests.items[matched.owners[i]];
      owner->condition = circuit_and(&space->logic, owner->condition, conditions[i]);
    }
  TRY(keep_outcomes(&screened, space, starts));
  for (size_t i = 0; i < spec->hand_tests.count; i++) {
    const hand_test *written = &spec->hand_tests.items[i];
    bool possible;
    if (matched.owners[i] != NO_INDEX)
      continue;
    TRY(rules_add(&screened.rules, NULL));
    TRY(rules_add(&screened.given, NULL));
    TRY(screened_fill(&screened, starts->tests.count, conditions[i], &possible));
    if (!possible)
      return CM_INTERNAL; /* spec_validate has passed */
    PUSH(arena, starts->tests, (start){NULL, written->name, conditions[i]});
  }
  starts->rules = screened.rules;
  starts->given = screened.given;
  return CM_OK;
}

static cm_status restore_start(const spec *spec, const start *from, arena *arena, test *made) {
  if (from->name)
    NEED(made->name = text_copy(arena, slice_of(from->name)));
  if (!from->kept)
    return CM_OK;
  made->id = from->kept->id;
  for (size_t i = 0; i < spec->first_effect; i++)
    if (from->kept->cells[i] != CELL_NONE)
      made->cells[i] = from->kept->cells[i];
  return CM_OK;
}

cm_status add_rule_tests(const request *request, const rule_space *space, const start_list *starts,
                         const rule_list *rules, suite *tests) {
  const spec *spec = space->spec;
  size_t first = tests->tests.count, start_count = starts ? starts->tests.count : 0;
  arena *scratch;
  bool *causes;
  NEED(scratch = arena_child(request->job->arena));
  ALLOC(scratch, causes, spec->causes.count);
  for (size_t i = 0; i < rule_count(rules); i++) {
    test *made;
    TRY(suite_add(tests, &made));
    rule_to_cells(space, rule_at(rules, i), space->boundaries_matter || i < start_count, causes,
                  made->cells);
    if (i < start_count)
      TRY(restore_start(spec, &starts->tests.items[i], tests->arena, made));
  }
  if (rule_count(rules) > 0)
    TRY(spec_set_effects(scratch, spec, request->columns, &tests->tests.items[first],
                         rule_count(rules)));
  arena_free(scratch);
  return CM_OK;
}

cm_status spec_starting_tests(const request *request, suite *tests) {
  arena *scratch;
  rule_space space;
  start_list starts;
  NEED(scratch = arena_child(request->job->arena));
  TRY(rule_space_open(scratch, &request->model->spec, false, &space));
  TRY(find_starts(request, scratch, &space, &starts));
  TRY(add_rule_tests(request, &space, &starts, &starts.rules, tests));
  arena_free(scratch);
  return CM_OK;
}
