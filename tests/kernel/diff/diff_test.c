#include <jansson.h>

#include "base/random.h"
#include "model/test_values.h"
#include "tests/support/harness.h"
#include "tests/support/random_params.h"
#include "tests/support/random_rules.h"

static void release_model(void *model) { cm_model_free(model); }
static void release_json(void *json) { json_decref(json); }

static cm_model *parse(harness *bench, const char *name, const char *text) {
  cm_model *parsed;
  if (cm_model_parse(bench->handle, name, text, strlen(text), &parsed) != CM_OK)
    fail_msg("%s%s", text, harness_messages(bench));
  assert_ok(arena_defer(bench->arena, release_model, parsed));
  return parsed;
}

/* The report as a table, for two texts in the format of this extension. */
static const char *diff(harness *bench, const char *extension, const char *old, const char *new,
                        cm_status status) {
  cm_model *before = parse(bench, text_format(bench->arena, "old.%s", extension), old);
  cm_model *after = parse(bench, text_format(bench->arena, "new.%s", extension), new);
  bench->written.size = bench->messages.size = 0;
  if (cm_diff(bench->handle, before, after, &bench->output) != status)
    fail_msg("%s---\n%s---\n%s%s", old, new, buffer_string(&bench->written),
             harness_messages(bench));
  return text_copy(bench->arena, slice_of(buffer_string(&bench->written)));
}

static json_t *diff_json(harness *bench, const char *extension, const char *old, const char *new,
                         bool differ) {
  harness_set(bench, "format=json");
  json_t *report =
      json_loads(diff(bench, extension, old, new, differ ? CM_NEGATIVE : CM_OK), 0, NULL);
  assert_ok(arena_defer(bench->arena, release_json, report));
  assert_true(json_is_true(json_object_get(report, "complete")));
  return report;
}

static const char *text_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static void use_suite(harness *bench, const char *text) {
  harness_set(bench, text_format(bench->arena, "suite=%s", harness_file(bench, "s.csv", text)));
}

/* ---- Specs ---- */

#define DISCOUNT(age)                                                     \
  "input age: 0..120\ncause member\neffect discount\nD-1: if age >= " age \
  " or member then discount\n"

static void two_spellings_are_proven_alike(void **state) {
  harness *bench = *state;
  assert_string_equal(diff(bench, "ceg", DISCOUNT("65"),
                           "cause Member\ninput age: 0..120\neffect discount\n"
                           "if not (age <= 64 and not Member) then discount\n",
                           CM_OK),
                      "");
  assert_contains(cm_job_summary(bench->handle), "old.ceg and new.ceg behave alike");
}

static void moved_threshold_is_told_with_condition_example_and_both_results(void **state) {
  assert_string_equal(diff(*state, "ceg", DISCOUNT("65"), DISCOUNT("66"), CM_NEGATIVE),
                      "discount\n"
                      "  when       age = 65 and not member\n"
                      "  example    age = 65, member = false\n"
                      "  old        true, by D-1 (line 4)\n"
                      "  new        false\n");
}

#define FINE(compare, rate)                                                                     \
  "input due: 0..99\ninput back: 0..199\ncause member\noutput fine: 0..999\nlet late = back - " \
  "due\nif late <= 0 then fine = 0\nelse if member and late <= 3 then fine = 0\n"               \
  "else if late " compare " 60 then fine = 500\nelse fine = late * " rate "\n"

static void conditions_say_nothing_twice(void **state) {
  const char *told = diff(*state, "ceg", FINE(">", "2"), FINE(">=", "3"), CM_NEGATIVE);
  assert_contains(told, "  when       late = 60\n");
  const char *second = strstr(told, "or when");
  assert_non_null(second);
  assert_null(strstr(second + 1, "or when"));
}

static void boolean_specs_need_no_inputs(void **state) {
  const char *told = diff(*state, "ceg", "cause a, b\neffect e\nif a or b then e\n",
                          "cause a, b\neffect e\nif a xor b then e\n", CM_NEGATIVE);
  assert_contains(told, "when       a and b\n");
}

static void table_is_held_against_a_spec(void **state) {
  harness *bench = *state;
  cm_model *rules = parse(bench, "a.ceg", DISCOUNT("65"));
  for (int age = 65; age <= 66; age++) {
    const char *text = text_format(
        bench->arena,
        "Hit policy: first\nage (0..120),member,then discount\n>= %d,-,X\n-,Y,X\n-,-,\n", age);
    assert_int_equal(cm_diff(bench->handle, rules, parse(bench, "b.csv", text), NULL),
                     age == 65 ? CM_OK : CM_NEGATIVE);
  }
}

/* A table that collects "a" for every x, and "b" where the entry takes x. */
#define COLLECTING(type, values, entry)                                                            \
  "<definitions><decision name='d'><decisionTable hitPolicy='COLLECT'><input>"                     \
  "<inputExpression typeRef='" type "'><text>x</text></inputExpression><inputValues><text>" values \
  "</text></inputValues></input><output/><rule><inputEntry><text>>= 1</text></inputEntry>"         \
  "<outputEntry><text>\"a\"</text></outputEntry></rule><rule><inputEntry><text>" entry             \
  "</text></inputEntry><outputEntry><text>\"b\"</text></outputEntry></rule></decisionTable>"       \
  "</decision></definitions>"

static void collected_lists_are_compared_item_by_item(void **state) {
  harness *bench = *state;
  const char *old = COLLECTING("integer", "[0..9]", ">= 5");
  diff(bench, "dmn", old, COLLECTING("integer", "[0..9]", "[5..7], 8, 9"), CM_OK);
  const char *report = diff(bench, "dmn", old, COLLECTING("integer", "[0..9]", "> 5"), CM_NEGATIVE);
  assert_contains(report, "when       x = 5\n");
  assert_contains(report, "old        [a, b]");
}

static void declared_bounds_count_where_the_places_are_assumed(void **state) {
  harness *bench = *state;
  const char *old = COLLECTING("number", "[0..9]", ">= 5");
  diff(bench, "dmn", old, COLLECTING("number", "[0..9]", "[5..9]"), CM_OK);
  assert_contains(diff(bench, "dmn", old, COLLECTING("number", "[0..12]", ">= 5"), CM_NEGATIVE),
                  "when       x > 9\n");
  assert_contains(diff(bench, "dmn", old, COLLECTING("number", "(0..9]", ">= 5"), CM_NEGATIVE),
                  "when       x = 0");
  assert_contains(diff(bench, "dmn", old, COLLECTING("integer", "[0..9]", ">= 5"), CM_NEGATIVE),
                  "new        has no such x");
}

/* Rule i takes a square from i * 10 on, less the corner that the rule before has taken. */
static const char *stairs(harness *bench, int rules, int changed) {
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "Hit policy: first\nx (0..9999),y (0..9999),then fee\n");
  for (int i = 0; i < rules; i++)
    buffer_format(&text, "%d..%d,%d..%d,%d\n", 10 * i, 10 * i + 14, 10 * i, 10 * i + 14,
                  i % 7 + (i == changed));
  return buffer_string(&text);
}

static void one_change_in_a_long_table_is_found_and_bounded(void **state) {
  harness *bench = *state;
  const char *report =
      diff(bench, "csv", stairs(bench, 400, -1), stairs(bench, 400, 250), CM_NEGATIVE);
  assert_contains(report, "old        5, by rule_251");
  assert_contains(report, "new        6, by rule_251");
  assert_contains(report, "x <= 2514");
  assert_contains(report, "y >= 2500");
  assert_string_equal(cm_job_summary(bench->handle), "1 difference");
}

static void changed_formula_and_changed_name_are_told_apart(void **state) {
  const char *told = diff(
      *state, "ceg",
      "input n: 1..99\noutput fee: 0..999\nlet v = 2 * n\nif v > 50 then fee = n\nelse fee = 0\n",
      "input n: 1..99\noutput fee: 0..999\nlet v = 3 * n\nif v > 50 then fee = n + 1\nelse fee = "
      "0\n",
      CM_NEGATIVE);
  assert_contains(told, "old(v) <= 50 and new(v) > 50");
  assert_contains(told, " (n + 1)");
}

static void wider_range_finer_steps_and_new_choice_are_differences(void **state) {
  const char *rule = "effect e\nif n > 3 or kind = p then e\n";
  harness *bench = *state;
  const char *told = diff(
      bench, "ceg", text_format(bench->arena, "input n: 0..9\ninput kind: p, q\n%s", rule),
      text_format(bench->arena, "input n: 0.0..9.0\ninput kind: r, q, p\n%s", rule), CM_NEGATIVE);
  assert_contains(told, "old        has no such n\n");
  assert_contains(told, "when       kind = r\n");
  assert_null(strstr(told, "e\n  when"));
}

static void input_of_one_version_matters_only_where_it_changes_a_result(void **state) {
  harness *bench = *state;
  diff(bench, "ceg", DISCOUNT("65"), DISCOUNT("65") "cause idle\n", CM_OK);
  assert_contains(harness_messages(bench), "only new.ceg has the input idle");
  assert_contains(diff(bench, "ceg", DISCOUNT("65"),
                       DISCOUNT("65") "cause vip\nif vip then discount\n", CM_NEGATIVE),
                  "age < 65 and not member and vip");
}

static void result_of_one_version_is_a_difference_unless_allowed(void **state) {
  const char *new = DISCOUNT("65") "effect gift\nif member then gift\n";
  assert_contains(diff(*state, "ceg", DISCOUNT("65"), new, CM_NEGATIVE),
                  "gift\n  old        no such result");
  harness_set(*state, "allow=one-sided");
  diff(*state, "ceg", DISCOUNT("65"), new, CM_OK);
}

static void input_of_two_types_and_models_of_two_kinds_are_errors(void **state) {
  harness *bench = *state;
  diff(bench, "ceg", DISCOUNT("65"), "cause age\neffect discount\nif age then discount\n",
       CM_INVALID);
  assert_contains(harness_messages(bench), "age is true or false here, but a number in old.ceg");
  assert_int_equal(cm_diff(bench->handle, parse(bench, "a.ceg", DISCOUNT("65")),
                           parse(bench, "b.pict", "A: 1, 2\n"), NULL),
                   CM_INVALID);
}

static void likeness_that_is_not_proven_is_not_claimed(void **state) {
  const char *head = "input a: 1..999\ninput b: 1..999\ninput c: 1..999\neffect odd\n";
  harness *bench = *state;
  diff(bench, "ceg",
       text_format(bench->arena, "%sif a * a * a + b * b * b = c * c * c then odd\n", head),
       text_format(bench->arena, "%sif a + b < 0 then odd\n", head), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "it is not proven");
}

static void limit_cuts_the_list_and_says_so(void **state) {
  harness *bench = *state;
  harness_set(bench, "limit=1");
  diff(bench, "ceg", "cause a\neffect e\nif a then e\n", "cause a\neffect e\nif not a then e\n",
       CM_NEGATIVE);
  assert_contains(cm_job_summary(bench->handle), "more than 1 difference");
}

static void tests_to_rerun_are_those_that_change_for_some_new_input(void **state) {
  harness *bench = *state;
  use_suite(bench, "id,age,member\n4,65,0\n5,65,1\n6,20,0\n7,3,0\n8,99,0\n");
  const char *told =
      diff(bench, "ceg", DISCOUNT("65"),
           DISCOUNT("66") "cause vip\nif vip and age = 20 then discount\nrequire age > 9\n",
           CM_NEGATIVE);
  assert_contains(told, "discount was false and is true, if vip = true");
  assert_contains(told, "it is no longer valid: it breaks Y[1]");
  assert_contains(told, "--only 4,6,7\n");
}

/* ---- Random specs ---- */

typedef struct spec_pair {
  random_rules rules[2];
  rules_outcome outcomes[2][RULE_POINTS];
} spec_pair;

static const char *const result_names[RULE_RESULTS] = {"e", "f", "grade", "amount"};

static const char *result_text(arena *arena, size_t result, int64_t value) {
  static const char *const grades[] = {"low", "middle", "high"};
  if (value == NO_VALUE || result < 3)
    return value == NO_VALUE ? "null" : result == 2 ? grades[value] : value ? "true" : "false";
  return text_copy(arena, slice_of(steps_text(value, 1).text));
}

/* Whether the versions differ at this input in the way that is told. Of a formula, or of a reason
   for being invalid, that is not known here, and any will do. */
static bool differs_so(arena *arena, const spec_pair *pair, size_t point, const json_t *told) {
  bool valid[2], fits = true;
  for (size_t side = 0; side < 2; side++)
    valid[side] = outcome_is_valid(&pair->outcomes[side][point]);
  size_t result = 0;
  while (result < RULE_RESULTS && strcmp(result_names[result], text_at(told, "subject")) != 0)
    result++;
  for (size_t side = 0; side < 2; side++) {
    const json_t *does = json_object_get(told, side ? "new" : "old");
    if (result == RULE_RESULTS)
      fits &= valid[side] == !strcmp(text_at(does, "value"), "valid");
    else
      fits &= valid[side] &&
              (text_at(does, "formula") ||
               !strcmp(text_at(does, "value"),
                       result_text(arena, result, pair->outcomes[side][point].results[result])));
  }
  return fits && (result == RULE_RESULTS || pair->outcomes[0][point].results[result] !=
                                                pair->outcomes[1][point].results[result]);
}

static size_t example_point(const json_t *told) {
  const json_t *example = json_object_get(told, "example");
  size_t point = *text_at(example, "b") == 't';
  point = 2 * point + (*text_at(example, "a") == 't');
  point = 3 * point + (size_t)(*text_at(example, "kind") - 'p');
  point = 5 * point + (size_t)(text_at(example, "z")[2] - '0');
  point = 5 * point + (size_t)(strtol(text_at(example, "y"), NULL, 10) + 2);
  return 6 * point + (size_t)(*text_at(example, "x") - '0');
}

/* The conditions are in the spec's language, so a spec can tell where they hold. False for those
   that name a quantity which has changed. */
static bool mark_conditions(harness *bench, const spec_pair *pair, const json_t *told,
                            bool *holds) {
  buffer text = {.arena = bench->arena};
  const json_t *conditions = json_object_get(told, "conditions");
  buffer_format(&text, "%seffect told\n", pair->rules[0].text);
  size_t head = text.size;
  for (size_t i = 0; i < json_array_size(conditions); i++) {
    const char *each = json_string_value(json_array_get(conditions, i));
    buffer_format(&text, "if %s then told\n", *each ? each : "true");
  }
  const char *added = buffer_string(&text) + head;
  if (!*added || strstr(added, "old(") || strstr(added, "new(") || strstr(added, "grade") ||
      strchr(added, 'v'))
    return false;
  const dataflow *flow = parse(bench, "told.ceg", text.bytes)->spec.flow;
  rational *values = arena_alloc(bench->arena, evaluation_size(flow), sizeof *values);
  for (size_t i = 0; i < RULE_POINTS; i++) {
    int64_t steps[RULE_INPUTS];
    rules_point(i, steps);
    dataflow_evaluate_steps(flow, steps, values);
    holds[i] = value_holds(values[flow->results.items[RULE_RESULTS].node]);
  }
  return true;
}

static void check_difference(harness *bench, const spec_pair *pair, const json_t *told,
                             uint8_t *explained) {
  bool holds[RULE_POINTS], exact = json_is_true(json_object_get(told, "exact"));
  size_t result = 0;
  while (result < RULE_RESULTS && strcmp(result_names[result], text_at(told, "subject")) != 0)
    result++;
  assert_true(differs_so(bench->arena, pair, example_point(told), told));
  bool has_conditions = mark_conditions(bench, pair, told, holds);
  for (size_t i = 0; i < RULE_POINTS; i++) {
    bool differs = differs_so(bench->arena, pair, i, told);
    bool compared =
        outcome_is_valid(&pair->outcomes[0][i]) && outcome_is_valid(&pair->outcomes[1][i]);
    if (has_conditions && exact && holds[i] && compared)
      assert_true(differs);
    if (differs && (!has_conditions || holds[i]))
      explained[i] |= (uint8_t)(1 << result);
  }
}

static void random_specs_differ_just_as_every_input_shows(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    spec_pair *pair = arena_alloc(bench->arena, 1, sizeof *pair);
    uint8_t differing[RULE_POINTS] = {0}, explained[RULE_POINTS] = {0};
    bool any = false;
    for (unsigned side = 0; side < 2; side++)
      pair->rules[side] = make_random_rules(
          bench->arena, seed, (rules_recipe){false, seed % 2, side * (1 + (unsigned)seed % 3)});
    for (size_t i = 0; i < RULE_POINTS; i++) {
      int64_t steps[RULE_INPUTS];
      rules_point(i, steps);
      const rules_outcome *old = &pair->outcomes[0][i], *new = &pair->outcomes[1][i];
      for (size_t side = 0; side < 2; side++)
        pair->outcomes[side][i] = evaluate_rules_at(&pair->rules[side], steps);
      differing[i] = (uint8_t)((outcome_is_valid(old) != outcome_is_valid(new)) << RULE_RESULTS);
      for (size_t r = 0; r < RULE_RESULTS && outcome_is_valid(old) && outcome_is_valid(new); r++)
        differing[i] |= (uint8_t)((old->results[r] != new->results[r]) << r);
      any |= differing[i];
    }
    const json_t *all = json_object_get(
        diff_json(bench, "ceg", pair->rules[0].text, pair->rules[1].text, any), "differences");
    for (size_t i = 0; i < json_array_size(all); i++)
      check_difference(bench, pair, json_array_get(all, i), explained);
    assert_memory_equal(differing, explained, sizeof differing);
  }
}

/* ---- Parameters ---- */

static void rows_gained_and_lost_are_counted_and_told(void **state) {
  harness *bench = *state;
  use_suite(bench, "OS,Browser\nLinux,Safari\nMac,Safari\nBeOS,Edge\n");
  const char *told = diff(bench, "pict", "OS: Linux, Mac, BeOS\nBrowser: Edge, Safari\n",
                          "Browser: Safari, Edge, Opera\nOS: Linux, Mac\nIF [OS] = \"Linux\" THEN "
                          "[Browser] <> \"Safari\";\n",
                          CM_NEGATIVE);
  assert_contains(told, "when       OS = Linux and Browser = Safari\n");
  assert_contains(told, "new        OS has no value BeOS\n");
  assert_contains(told, "rows lost    3\nrows gained  2\n");
  assert_contains(told, "--only 1,3\n");
}

static size_t count_missing(arena *arena, const params *from, const params *in) {
  suite rows[] = {every_assignment(arena, in), every_assignment(arena, from)};
  map known = {.arena = arena};
  for (size_t k = 0; k < 2; k++)
    for (size_t i = 0; i < rows[k].tests.count; i++)
      assert_ok(map_intern(
          &known, (slice){(const char *)rows[k].tests.items[i].cells, rows[k].width * sizeof(cell)},
          &(uint32_t){0}));
  return known.count - rows[0].tests.count;
}

/* The text without its constraint number `index`, if it has one. */
static const char *without_constraint(arena *arena, const char *text, size_t index) {
  buffer kept = {.arena = arena};
  for (slice rest = slice_of(text), line; slice_split(&rest, '\n', &line);)
    if (!line.size || line.start[line.size - 1] != ';' || index-- != 0)
      buffer_format(&kept, "%.*s\n", SLICE_ARGS(line));
  return buffer_string(&kept);
}

static void random_parameter_models_gain_and_lose_what_listing_shows(void **state) {
  harness *bench = *state;
  size_t differing = 0;
  for (uint64_t seed = 0; seed < 80; seed++) {
    const char *text = random_params_text(bench->arena, seed,
                                          WITH_CONSTRAINTS | WITH_NEGATIVES |
                                              (seed % 2 ? WITH_CONDITIONS : WITH_RESULTS));
    const char *old = without_constraint(bench->arena, text, 0),
               *new = without_constraint(bench->arena, text, 1);
    const params *before = &parse(bench, "a.pict", old)->params,
                 *after = &parse(bench, "b.pict", new)->params;
    size_t lost = count_missing(bench->arena, before, after),
           gained = count_missing(bench->arena, after, before);
    const json_t *report = diff_json(bench, "pict", old, new, lost + gained);
    assert_int_equal(strtol(text_at(report, "rows lost"), NULL, 10), lost);
    assert_int_equal(strtol(text_at(report, "rows gained"), NULL, 10), gained);
    differing += lost && gained;
  }
  assert_true(differing > 5);
}

/* ---- Machines ---- */

#define LOCK(tries)                                                                              \
  "counter n = 0\nentry idle\nexit open, kept\nidle -> pin: card\npin -> pin: wrong [n < " tries \
  "] / n = n + 1\npin -> kept: wrong [n >= " tries "]\npin -> open: right\n"

static void shortest_tour_follows_the_counters(void **state) {
  assert_string_equal(diff(*state, "fsm", LOCK("2"), LOCK("3"), CM_NEGATIVE),
                      "tour\n"
                      "  1          card -> pin\n"
                      "  2          wrong -> pin\n"
                      "  3          wrong -> pin\n"
                      "  4          wrong\n"
                      "  old        -> kept\n"
                      "  new        -> pin\n");
}

static void mealy_machines_may_have_other_states(void **state) {
  diff(*state, "fsm", "entry a\na -> a: tick => ok\n",
       "entry p\np -> q: tick => ok\nq -> p: tick => ok\n", CM_OK);
}

static void counter_without_a_bound_is_settled_where_the_guards_read_alike(void **state) {
  const char *stack =
      "counter n = 0\nentry a\na -> a: push / n = n + 1\na -> a: pop [n > 0] / n = n - 1\n";
  harness *bench = *state;
  diff(bench, "fsm", stack, text_format(bench->arena, "# again\n%s", stack), CM_OK);
}

static void data_calls_and_exits_tell_machines_apart(void **state) {
  harness *bench = *state;
  assert_contains(diff(bench, "fsm", "variable sum: 0..99\nentry a\na -> b: pay [sum > 50]\n",
                       "variable sum: 0..99\nentry a\na -> b: pay [sum >= 50]\n", CM_NEGATIVE),
                  "given      sum = 50\n  1          pay\n  old        does not accept it\n");
  assert_contains(
      diff(bench, "fsm", "variable c: x, y\ntoken use(k)\nentry a\na -> b: go / use(c)\n",
           "variable c: x, y\ntoken use(k)\nentry a\na -> b: go / use(\"x\")\n", CM_NEGATIVE),
      "old        / use(y) -> b\n");
  assert_contains(diff(bench, "fsm", "entry a\nexit b, c\na -> b: go\nb -> c: go\n",
                       "entry a\nexit c\na -> b: go\nb -> c: go\n", CM_NEGATIVE),
                  "old        may end here\n");
  assert_contains(diff(bench, "fsm", "variable c: x, y\nentry a\na -> b: go\n",
                       "variable c: x, y\nrequire c = x\nentry a\na -> b: go\n", CM_NEGATIVE),
                  "validity\n  example    c = y\n");
}

static void tours_to_rerun_are_those_that_the_new_machine_leaves(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", LOCK("2")));
  use_suite(bench, harness_generate(bench, "format=csv"));
  harness_set(bench, "format=table");
  assert_contains(diff(bench, "fsm", LOCK("2"), LOCK("3"), CM_NEGATIVE),
                  "at step 4, wrong -> kept, the new version has -> pin");
  assert_contains(cm_job_summary(bench->handle), "1 of 2 tests to rerun");
}

enum { STATES = 4, ACTIONS = 2, WAYS = 2, DEEPEST = 7 };

/* For a state and an action, each of two ways is a target, an output, and whether it is there. */
typedef struct small_machine {
  struct small_way {
    uint32_t to, output;
    bool there;
  } ways[STATES][ACTIONS][WAYS];
} small_machine;

static const char *machine_text(arena *arena, const small_machine *toy) {
  buffer text = {.arena = arena};
  buffer_text(&text, "entry s0\n");
  for (size_t i = 0; i < (size_t)STATES * ACTIONS * WAYS; i++) {
    size_t from = i / WAYS / ACTIONS, action = i / WAYS % ACTIONS;
    if (toy->ways[from][action][i % WAYS].there)
      buffer_format(&text, "s%zu -> s%u: a%zu => o%u\n", from, toy->ways[from][action][i % WAYS].to,
                    action, toy->ways[from][action][i % WAYS].output);
  }
  return buffer_string(&text);
}

/* The length of the shortest trace that only one has, from these sets of states; past `most` if
   there is none as short. */
static size_t shortest_parting(const small_machine toys[2], const unsigned at[2], size_t most) {
  size_t best = most + 1;
  for (uint32_t label = 0; label < 2 * ACTIONS && most; label++) {
    unsigned next[2] = {0};
    for (size_t i = 0; i < (size_t)2 * STATES * WAYS; i++) {
      size_t side = i % 2, from = i / 2 % STATES, way = i / 2 / STATES;
      if (at[side] >> from & 1 && toys[side].ways[from][label / 2][way].there &&
          toys[side].ways[from][label / 2][way].output == label % 2)
        next[side] |= 1U << toys[side].ways[from][label / 2][way].to;
    }
    if (!next[0] != !next[1])
      return 1;
    if (next[0])
      best = MIN(best, 1 + shortest_parting(toys, next, most - 1));
  }
  return best;
}

static void random_machines_part_after_as_few_steps_as_any_trace(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 120; seed++) {
    rng random = rng_stream(seed, 0);
    small_machine toys[2];
    for (size_t i = 0; i < (size_t)STATES * ACTIONS * WAYS; i++) {
      struct small_way *way = &toys[0].ways[i / WAYS / ACTIONS][i / WAYS % ACTIONS][i % WAYS];
      way->to = rng_below(&random, STATES);
      way->output = rng_below(&random, 4) == 0;
      way->there = i % WAYS == 0 || rng_below(&random, 5) == 0;
    }
    toys[1] = toys[0];
    toys[1].ways[rng_below(&random, STATES)][0][0].to = rng_below(&random, STATES);
    size_t shortest = shortest_parting(toys, (unsigned[]){1, 1}, DEEPEST);
    const json_t *report = diff_json(bench, "fsm", machine_text(bench->arena, &toys[0]),
                                     machine_text(bench->arena, &toys[1]), shortest <= DEEPEST);
    const json_t *told = json_array_get(json_object_get(report, "differences"), 0);
    if (told)
      assert_int_equal(json_array_size(json_object_get(told, "steps")), shortest);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(two_spellings_are_proven_alike),
      HARNESS_TEST(moved_threshold_is_told_with_condition_example_and_both_results),
      HARNESS_TEST(conditions_say_nothing_twice),
      HARNESS_TEST(boolean_specs_need_no_inputs),
      HARNESS_TEST(table_is_held_against_a_spec),
      HARNESS_TEST(collected_lists_are_compared_item_by_item),
      HARNESS_TEST(declared_bounds_count_where_the_places_are_assumed),
      HARNESS_TEST(one_change_in_a_long_table_is_found_and_bounded),
      HARNESS_TEST(changed_formula_and_changed_name_are_told_apart),
      HARNESS_TEST(wider_range_finer_steps_and_new_choice_are_differences),
      HARNESS_TEST(input_of_one_version_matters_only_where_it_changes_a_result),
      HARNESS_TEST(result_of_one_version_is_a_difference_unless_allowed),
      HARNESS_TEST(input_of_two_types_and_models_of_two_kinds_are_errors),
      HARNESS_TEST(likeness_that_is_not_proven_is_not_claimed),
      HARNESS_TEST(limit_cuts_the_list_and_says_so),
      HARNESS_TEST(tests_to_rerun_are_those_that_change_for_some_new_input),
      HARNESS_TEST(random_specs_differ_just_as_every_input_shows),
      HARNESS_TEST(rows_gained_and_lost_are_counted_and_told),
      HARNESS_TEST(random_parameter_models_gain_and_lose_what_listing_shows),
      HARNESS_TEST(shortest_tour_follows_the_counters),
      HARNESS_TEST(mealy_machines_may_have_other_states),
      HARNESS_TEST(counter_without_a_bound_is_settled_where_the_guards_read_alike),
      HARNESS_TEST(data_calls_and_exits_tell_machines_apart),
      HARNESS_TEST(tours_to_rerun_are_those_that_the_new_machine_leaves),
      HARNESS_TEST(random_machines_part_after_as_few_steps_as_any_trace),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
