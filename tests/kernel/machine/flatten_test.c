/* Flat machines, and their refusals, against an interpreter of the nested ones. */
#include "base/random.h"
#include "tests/support/toy_chart.h"

enum { CHARTS = 150, MOST_SITUATIONS = 400, MOST_COUNTERS = 2 * CHART_NODES };

typedef struct twin_situation {
  toy_situation nested;
  uint32_t state;
  int64_t counters[MOST_COUNTERS];
} twin_situation;

typedef struct twin_search {
  harness *bench;
  arena *arena;
  toy_chart chart;
  LIST(twin_situation) found;
  map seen, refused; /* the second has "state: action" where no truth of the words helps */
} twin_search;

static bool meets(const transition *step, bool w) {
  if (step->condition && strcmp(step->condition, "w") != 0)
    assert_string_equal(step->condition, "not w");
  return !step->condition || (*step->condition == 'w') == w;
}

/* At most one transition is open. */
static bool flat_send(const machine *flat, twin_situation *now, const char *action, bool w) {
  valuation values = {flat, .counters = now->counters};
  const transition *open = NULL;
  for (size_t i = 0; i < flat->transitions.count; i++) {
    const transition *step = &flat->transitions.items[i];
    if (step->from == now->state && !strcmp(step->action, action) && meets(step, w) &&
        term_truth(&values, step->guard) == TRUTH_YES) {
      assert_null(open);
      open = step;
    }
  }
  if (open) {
    valuation_update(&values, open);
    now->state = open->to;
  }
  return open != NULL;
}

static cm_status visit(twin_search *search, const twin_situation *next) {
  const machine *flat = &search->bench->model->machine;
  assert_string_equal(flat->states.items[next->state].name,
                      toy_situation_name(search->arena, &search->chart, &next->nested));
  uint32_t index = (uint32_t)search->found.count;
  TRY(map_intern(&search->seen, (slice){(const char *)&next->nested, sizeof next->nested}, &index));
  if (index == search->found.count)
    PUSH(search->arena, search->found, *next);
  return CM_OK;
}

static bool is_raised(const toy_chart *chart, int event) {
  for (int a = 0; a < chart->arrow_count; a++)
    if (chart->arrows[a].raises && event == CHART_EVENTS - 1)
      return true;
  return false;
}

static void run_side_by_side(twin_search *search) {
  const machine *flat = &search->bench->model->machine;
  twin_situation first = {toy_chart_start(&search->chart), .state = flat->entry};
  valuation_reset(&(valuation){flat, .counters = first.counters});
  if (flat->states.items[flat->entry].before_start)
    assert_true(flat_send(flat, &first, flat->transitions.items[0].action, false));
  assert_ok(visit(search, &first));
  for (size_t head = 0; head < MIN(search->found.count, MOST_SITUATIONS); head++)
    for (int event = 0; event < CHART_EVENTS && !is_raised(&search->chart, event); event++) {
      const char *action = text_format(search->arena, "e%d", event);
      int accepted = 0;
      for (int w = 0; w < 2; w++) {
        twin_situation next = search->found.items[head];
        bool taken = toy_chart_send(&search->chart, &next.nested, event, w);
        assert_int_equal(flat_send(flat, &next, action, w), taken);
        assert_ok(visit(search, &next));
        accepted += taken;
      }
      const char *pair =
          text_format(search->arena, "%s: %s",
                      flat->states.items[search->found.items[head].state].name, action);
      if (!accepted)
        assert_ok(map_intern(&search->refused, slice_of(pair), &(uint32_t){0}));
    }
}

static twin_search search_chart(harness *bench, uint64_t seed, bool scxml) {
  arena *arena = arena_child(bench->arena);
  twin_search search = {bench, arena, .seen.arena = arena, .refused.arena = arena};
  if (toy_chart_load(bench, seed, scxml, &search.chart) != CM_OK)
    fail_msg("seed %d: %s", (int)seed, harness_messages(bench));
  run_side_by_side(&search);
  return search;
}

static void flattening_agrees_with_the_interpreter(void **state) {
  size_t situations = 0;
  for (uint64_t seed = 0; seed < 2 * CHARTS; seed++) {
    twin_search search = search_chart(*state, seed / 2, seed % 2);
    situations += search.found.count;
    arena_free(search.arena);
  }
  assert_true(situations > 20 * CHARTS);
}

/* Each step does in the nested machine what it says. Enters the refusals in `tried`. */
static void replay(twin_search *search, const cm_test *test, map *tried) {
  toy_situation now = toy_chart_start(&search->chart);
  for (size_t i = 0; i < test->step_count; i++) {
    const cm_step *step = &test->steps[i];
    const cm_step_detail *detail = &test->details[i];
    bool w = detail->condition && *detail->condition == 'w';
    assert_int_equal(toy_chart_send(&search->chart, &now, step->action[1] - '0', w),
                     !detail->refused);
    assert_string_equal(toy_situation_name(search->arena, &search->chart, &now), step->to);
    const char *pair = text_format(search->arena, "%s: %s", step->from, step->action);
    if (detail->refused)
      assert_ok(map_intern(tried, slice_of(pair), &(uint32_t){0}));
  }
}

/* A system that wrongly accepts an action in a state fails just if a test tries it there. */
static void refusals_catch_every_wrongly_accepted_action(void **state) {
  harness *bench = *state;
  size_t caught = 0;
  harness_set(bench, "strategy=refusals effort=0");
  for (uint64_t seed = 0; seed < CHARTS; seed++) {
    twin_search search = search_chart(bench, seed, seed % 2);
    const machine *flat = &bench->model->machine;
    map tried = {.arena = search.arena};
    cm_suite *tests;
    if (flat->states.items[flat->entry].before_start) /* no event moves it */
      continue;
    if (cm_generate_suite(bench->handle, bench->model, &tests) != CM_OK) {
      assert_contains(harness_messages(bench), "no transition can be taken");
      continue;
    }
    for (size_t t = 0; t < cm_suite_size(tests); t++)
      replay(&search, cm_suite_test_at(tests, t), &tried);
    cm_suite_free(tests);
    for (size_t s = 0; s < flat->states.count; s++)
      for (size_t t = 0; t < flat->transitions.count; t++) {
        const char *pair = text_format(search.arena, "%s: %s", flat->states.items[s].name,
                                       flat->transitions.items[t].action);
        if (map_find(&search.refused, slice_of(pair)) != NO_INDEX)
          assert_int_not_equal(map_find(&tried, slice_of(pair)), NO_INDEX);
      }
    caught += tried.count;
    arena_free(search.arena);
  }
  assert_true(caught > 2 * CHARTS);
}

/* ---- The groups of .fsm -------------------------------------------------------------------- */

enum { GROUPED_NODES = 9, GROUPED_EVENTS = 3, WALK_LENGTH = 200 };

typedef struct twin_texts {
  rng random;
  buffer fsm, mermaid;
  int nodes;
} twin_texts;

/* A state, or a group of two or three of them. */
static void put_nested(twin_texts *texts, int depth) {
  int own = texts->nodes++, members[3], count = 0;
  if (depth && (depth > 2 || rng_below(&texts->random, 2))) {
    buffer_format(&texts->mermaid, "state s%d\n", own);
    return;
  }
  buffer_format(&texts->mermaid, "state s%d {\n[*] --> s%d\n", own, own + 1);
  while (count < 2 || (count < 3 && texts->nodes < GROUPED_NODES)) {
    members[count++] = texts->nodes;
    put_nested(texts, depth + 1);
  }
  buffer_text(&texts->mermaid, "}\n");
  buffer_format(&texts->fsm, "state s%d", own);
  for (int i = 0; i < count; i++)
    buffer_format(&texts->fsm, "%s s%d", i ? "," : ":", members[i]);
  buffer_text(&texts->fsm, "\n");
}

static void put_arrows(twin_texts *texts) {
  static const char *const guards[] = {"", "", " [n < 1]", " [n > 0]"};
  for (int from = 0; from < texts->nodes; from++)
    for (int event = 0; event < GROUPED_EVENTS; event++) {
      if (from + event && rng_below(&texts->random, 2))
        continue;
      int to = (int)rng_below(&texts->random, (uint32_t)texts->nodes);
      const char *guard = guards[rng_below(&texts->random, COUNT_OF(guards))];
      const char *update = rng_below(&texts->random, 2) ? "" : " / n = 1 - n";
      buffer_format(&texts->fsm, "s%d -> s%d: e%d%s%s\n", from, to, event, guard, update);
      buffer_format(&texts->mermaid, "s%d --> s%d: e%d%s%s\n", from, to, event, guard, update);
    }
}

static const char *walk_through(harness *bench, const char *name, buffer *text, rng random) {
  if (harness_load(bench, name, buffer_string(text)) != CM_OK)
    fail_msg("%s%s", text->bytes, harness_messages(bench));
  const machine *flat = &bench->model->machine;
  twin_situation now = {.state = flat->entry};
  buffer walk = {.arena = bench->arena};
  if (flat->states.items[flat->entry].before_start)
    flat_send(flat, &now, flat->transitions.items[0].action, false);
  for (int i = 0; i < WALK_LENGTH; i++) {
    char action[] = {'e', (char)('0' + rng_below(&random, GROUPED_EVENTS)), 0};
    bool taken = flat_send(flat, &now, action, false);
    buffer_format(&walk, "%s ", taken ? flat->states.items[now.state].name : "-");
  }
  return buffer_string(&walk);
}

static void groups_mean_what_nested_states_do(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < CHARTS; seed++) {
    twin_texts texts = {rng_stream(seed, 0), {.arena = bench->arena}, {.arena = bench->arena}, 0};
    buffer_text(&texts.fsm, "counter n = 0\nentry s0\n");
    buffer_text(&texts.mermaid, "stateDiagram-v2\n[*] --> s0 : / n = 0\n");
    put_nested(&texts, 0);
    put_arrows(&texts);
    const char *grouped_walk = walk_through(bench, "m.fsm", &texts.fsm, texts.random);
    assert_string_equal(walk_through(bench, "m.mmd", &texts.mermaid, texts.random), grouped_walk);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {HARNESS_TEST(flattening_agrees_with_the_interpreter),
                                     HARNESS_TEST(refusals_catch_every_wrongly_accepted_action),
                                     HARNESS_TEST(groups_mean_what_nested_states_do)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
