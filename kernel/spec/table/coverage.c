/* The valid rules that a suite's tests stand for, as a decision diagram. A test stands for every
   value of what it leaves free or empty. */
#include "kernel/spec/coverage.h"
#include "base/sort.h"
#include "kernel/logic/diagram.h"
#include "kernel/spec/strategies.h"

enum { ORDERING_BUDGET = 10000000, DIAGRAM_BUDGET = 2000000000, MILLION = 1000000 };

typedef struct rule_coverage {
  const judgement *review;
  const spec *spec;
  const screened_tests *screened;
  diagram *dd;
  bdd valid;
  bdd missing; /* the valid rules that no test so far stands for */
  solver *sat;
  wire_list assumed; /* the causes that the current test fixes */
  bool *rule;
  cell *cells;
} rule_coverage;

/* An order that suits the effects suits their rules; but the constraints alone will do. */
static cm_status open_diagram(rule_coverage *rules) {
  const spec *spec = rules->spec;
  job *job = rules->review->request->job;
  arena *arena = rules->review->arena;
  wire_list wires = {0};
  bdd *functions;
  PUSH(arena, wires, spec->valid);
  for (size_t i = 0; i < spec->effects.count; i++)
    PUSH(arena, wires, spec->effects.items[i].value);
  ALLOC(arena, functions, wires.count);
  cm_status status = diagram_build(job, arena, &spec->logic, wires.items, wires.count,
                                   ORDERING_BUDGET, &rules->dd, functions);
  if (status == CM_OVER_LIMIT)
    status = diagram_build(job, arena, &spec->logic, wires.items, 1, DIAGRAM_BUDGET / 10,
                           &rules->dd, functions);
  TRY(status);
  rules->dd->budget = DIAGRAM_BUDGET;
  rules->valid = rules->missing = functions[0];
  return CM_OK;
}

static bool leaves_free(const rule_coverage *rules, size_t index, size_t cause) {
  const test *merged = &rules->review->tests->tests.items[index];
  return !bit_get(rule_at(&rules->screened->given, index), cause) ||
         spec_leaves_free(rules->spec, merged, cause);
}

static void assume_fixed_causes(rule_coverage *rules, size_t index) {
  rules->assumed.count = 0;
  for (size_t cause = 0; cause < rules->spec->causes.count; cause++)
    if (!leaves_free(rules, index, cause))
      rules->assumed.items[rules->assumed.count++] =
          wire_is(cause_wire(cause), bit_get(rule_at(&rules->screened->rules, index), cause));
}

static bdd cube_of(const rule_coverage *rules, size_t index) {
  bdd cube = BDD_TRUE;
  for (uint32_t level = (uint32_t)rules->spec->causes.count; level-- > 0;) {
    size_t cause = rules->dd->variable_at[level];
    if (leaves_free(rules, index, cause))
      continue;
    bool value = bit_get(rule_at(&rules->screened->rules, index), cause);
    cube = diagram_branch(rules->dd, level, value ? BDD_FALSE : cube, value ? cube : BDD_FALSE);
  }
  return cube;
}

static cm_status describe_rule(const rule_coverage *rules, const char **text) {
  buffer out = {.arena = rules->review->arena};
  spec_set_cells(rules->spec, rules->rule, rules->cells);
  describe_cells(&out, rules->spec, rules->review->request->columns, rules->cells);
  NEED(*text = buffer_string(&out));
  return CM_OK;
}

static cm_status add_wrong(rule_coverage *rules, size_t index, const target *effect,
                           bool expected) {
  const judgement *review = rules->review;
  const char *example = "";
  for (size_t i = 0; i < rules->spec->causes.count; i++)
    rules->rule[i] = solver_value(rules->sat, cause_wire(i));
  if (coverage_lists(review->found, FINDING_WRONG))
    TRY(describe_rule(rules, &example));
  return coverage_add(review->found, FINDING_WRONG,
                      "%s stands for a rule in which %s %s, but expects otherwise: %s",
                      name_of_test(review->tests, index).text, effect->name,
                      expected ? "does not happen" : "happens", example);
}

/* What a test expects must hold in every valid rule that it stands for. Where it expects nothing,
   it stands for rules with the effects that its own values have. */
static cm_status check_outcome(rule_coverage *rules, size_t index, bool *holds) {
  const spec *spec = rules->spec;
  const layout *columns = rules->review->request->columns;
  const cell *cells = rules->review->tests->tests.items[index].cells;
  for (size_t i = 0; i < spec->effects.count && *holds; i++) {
    const target *effect = &spec->effects.items[i];
    size_t column = spec->first_effect + i;
    cell expected = column_value(&columns->items[column], cells[column]);
    bool own = wire_word(rules->screened->words, effect->value) >> (index % WORD_BITS) & 1,
         can_differ;
    /* A whole test's own values have been judged. */
    bool value =
        expected == CELL_NONE || screened_is_whole(rules->screened, index) ? own : expected;
    rules->assumed.items[rules->assumed.count] = wire_is(effect->value, !value);
    TRY(solver_solve(rules->sat, rules->assumed.items, rules->assumed.count + 1, &can_differ));
    if (can_differ)
      TRY(add_wrong(rules, index, effect, value));
    *holds = !can_differ;
  }
  return CM_OK;
}

static cm_status find_sound_tests(rule_coverage *rules, index_list *sound) {
  const judgement *review = rules->review;
  size_t count = review->tests->tests.count;
  for (size_t i = 0; i < count; i++) {
    if (i % WORD_BITS == 0) {
      TRY(progress(review->request->job, "judging rules", (double)i / (double)count));
      screened_evaluate(review->screened, i);
    }
    bool holds = review->usable[i];
    assume_fixed_causes(rules, i);
    if (holds && rules->assumed.count < rules->spec->causes.count)
      TRY(check_outcome(rules, i, &holds));
    if (holds)
      PUSH(review->arena, *sound, (uint32_t)i);
  }
  return CM_OK;
}

static int rank_of(const rule_coverage *rules, size_t index, size_t cause) {
  return leaves_free(rules, index, cause) ? -1
                                          : bit_get(rule_at(&rules->screened->rules, index), cause);
}

/* A free cause comes first, so a test follows those that take it in. */
static int by_path(const void *context, uint32_t a, uint32_t b) {
  const rule_coverage *rules = context;
  int order = 0;
  for (size_t level = 0; level < rules->dd->variable_count && !order; level++) {
    size_t cause = rules->dd->variable_at[level];
    order = rank_of(rules, a, cause) - rank_of(rules, b, cause);
  }
  return order;
}

/* Takes the tests off `missing` in the diagram's order: in any other, what is left can be huge. */
static cm_status take_off_tests(rule_coverage *rules, index_list *sound) {
  const judgement *review = rules->review;
  bool *needless;
  ALLOC(review->arena, needless, review->tests->tests.count);
  sort_indexes(sound->items, sound->count, by_path, rules);
  for (size_t i = 0; i < sound->count; i++) {
    TRY(progress(review->request->job, "joining rules", (double)i / (double)sound->count));
    bdd before = rules->missing;
    rules->missing = diagram_and(rules->dd, before, bdd_not(cube_of(rules, sound->items[i])));
    TRY(rules->dd->status);
    needless[sound->items[i]] = rules->missing == before;
  }
  for (size_t i = 0; i < review->tests->tests.count; i++)
    if (needless[i])
      TRY(add_needless_test(review, i, "stands for no further rule"));
  return CM_OK;
}

/* Sets `rule` to one of those in `missing`, and returns the others. */
static bdd take_rule(rule_coverage *rules, bdd missing) {
  diagram *dd = rules->dd;
  bdd rest = missing, taken = BDD_TRUE;
  for (uint32_t level = 0; level < dd->variable_count; level++) {
    bool value = diagram_cofactor(dd, rest, level, false) == BDD_FALSE;
    rules->rule[dd->variable_at[level]] = value;
    rest = diagram_cofactor(dd, rest, level, value);
  }
  for (uint32_t level = (uint32_t)dd->variable_count; level-- > 0;)
    taken = rules->rule[dd->variable_at[level]] ? diagram_branch(dd, level, BDD_FALSE, taken)
                                                : diagram_branch(dd, level, taken, BDD_FALSE);
  return diagram_and(dd, missing, bdd_not(taken));
}

/* Counts that pass 64 bits are given as a share. */
static measure measure_of(natural *valid, natural *missing) {
  if (natural_clamp(valid) < UINT64_MAX)
    return (measure){"valid rules", natural_clamp(valid) - natural_clamp(missing),
                     natural_clamp(valid), true, NULL};
  bool any_missing = natural_clamp(missing) > 0;
  while (natural_clamp(valid) > UINT64_MAX / MILLION) {
    natural_divide_word(valid, MILLION);
    natural_divide_word(missing, MILLION);
  }
  uint64_t share = divide_up(natural_clamp(missing) * MILLION, natural_clamp(valid));
  return (measure){"millionths of the valid rules", MILLION - MAX(share, any_missing), MILLION,
                   true, NULL};
}

static cm_status add_missing(rule_coverage *rules) {
  coverage *found = rules->review->found;
  bdd functions[] = {rules->valid, rules->missing};
  natural counts[COUNT_OF(functions)] = {0};
  TRY(diagram_count(rules->dd, functions, COUNT_OF(functions), rules->review->arena, counts));
  for (bdd left = rules->missing; left != BDD_FALSE && coverage_lists(found, FINDING_MISSING);) {
    const char *text;
    left = take_rule(rules, left);
    TRY(describe_rule(rules, &text));
    TRY(coverage_add(found, FINDING_MISSING, "the rule with %s", text));
  }
  found->counts[FINDING_MISSING] = natural_clamp(&counts[1]);
  PUSH(found->arena, found->measures, measure_of(&counts[0], &counts[1]));
  return rules->dd->status;
}

static cm_status judge_table(rule_coverage *rules) {
  index_list sound = {0};
  TRY(open_diagram(rules));
  TRY(find_sound_tests(rules, &sound));
  TRY(take_off_tests(rules, &sound));
  return add_missing(rules);
}

static cm_status judge_rules(const judgement *review) {
  job *job = review->request->job;
  const spec *spec = &review->request->model->spec;
  rule_coverage rules = {.review = review, .spec = spec, .screened = review->screened};
  RESERVE(review->arena, rules.assumed, spec->causes.count + 1);
  ALLOC(review->arena, rules.rule, spec->causes.count);
  ALLOC(review->arena, rules.cells, review->request->columns->count);
  TRY(solver_open(job, review->arena, &spec->logic, &rules.sat));
  solver_require(rules.sat, spec->valid);
  cm_status status = judge_table(&rules);
  if (status == CM_OVER_LIMIT)
    return refuse(job, NOWHERE,
                  "the rules that this suite stands for are past the limit of a decision diagram; "
                  "raise --memory, or judge it with --strategy mutation");
  return status;
}

cm_status spec_judge_rules(const request *request, const suite *tests, coverage *found) {
  return judge_suite(request, tests, true, judge_rules, found);
}
