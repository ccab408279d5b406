/* The public interface, as a program that links the library uses it. */
#include "tests/support/harness.h"

#include "api/tables.h"

static const char cube[] = "A: 1, 2, 3\nB: 1, 2, 3\nC: 1, 2, ~3\n";
static const char gate_spec[] =
    "cause a\ncause b\ncause c\neffect x\nif a and b or c then x\nE(a, c)\n";
static const char door[] = "entry shut\nshut -> open: pull => creak\nopen -> shut: push => bang\n";

typedef struct listing {
  buffer text;
  uint64_t last_id;
  cm_job *cancelled; /* at the last id, in place of stopping */
} listing;

static cm_status list_test(void *context, const cm_test *test) {
  listing *seen = context;
  for (size_t i = 0; i < test->field_count; i++)
    buffer_format(&seen->text, "%s%s", test->fields[i].negative ? "~" : "", test->fields[i].value);
  for (size_t i = 0; i < test->step_count; i++)
    buffer_format(&seen->text, "%s>%s/%s,", test->steps[i].from, test->steps[i].action,
                  test->steps[i].output);
  buffer_char(&seen->text, ' ');
  if (test->id == seen->last_id && seen->cancelled)
    cm_job_cancel(seen->cancelled);
  return test->id == seen->last_id && !seen->cancelled ? CM_STOP : CM_OK;
}

static void a_callback_gets_each_test_and_may_stop(void **state) {
  harness *bench = *state;
  listing seen = {{.arena = bench->arena}, .last_id = 4};
  assert_ok(harness_load(bench, "m.fsm", door));
  assert_ok(cm_generate_each(bench->handle, bench->model, list_test, &seen));
  assert_ok(harness_load(bench, "m.pict", cube));
  harness_set(bench, "strategy=full");
  assert_ok(cm_generate_each(bench->handle, bench->model, list_test, &seen));
  assert_string_equal(buffer_string(&seen.text),
                      "shut>pull/creak,open>push/bang, 111 112 11~3 121 ");
}

static void a_cancelled_job_delivers_nothing_more(void **state) {
  harness *bench = *state;
  listing seen = {{.arena = bench->arena}, 2, bench->handle};
  assert_ok(harness_load(bench, "m.pict", cube));
  harness_set(bench, "strategy=full");
  assert_int_equal(cm_generate_each(bench->handle, bench->model, list_test, &seen), CM_CANCELLED);
  assert_string_equal(buffer_string(&seen.text), "111 112 ");
  assert_int_equal(cm_count(bench->handle, bench->model, &bench->output), CM_CANCELLED);
}

typedef struct caller {
  const cm_model *model;
  listing seen;
  cm_status status;
} caller;

static void *generate_alone(void *context) {
  caller *own = context;
  cm_job *job = cm_job_new();
  own->status = cm_generate_each(job, own->model, list_test, &own->seen);
  cm_job_free(job);
  return NULL;
}

static void threads_share_a_model_and_get_the_same_suite(void **state) {
  static const char *const models[][2] = {{"m.pict", cube}, {"m.ceg", gate_spec}, {"m.fsm", door}};
  harness *bench = *state;
  for (size_t m = 0; m < COUNT_OF(models); m++) {
    caller callers[4];
    pthread_t threads[COUNT_OF(callers)];
    assert_ok(harness_load(bench, models[m][0], models[m][1]));
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
      callers[i] = (caller){bench->model, .seen.text.arena = arena_child(bench->arena)};
      assert_false(pthread_create(&threads[i], NULL, generate_alone, &callers[i]));
    }
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
      pthread_join(threads[i], NULL);
      assert_ok(callers[i].status);
      assert_string_equal(buffer_string(&callers[i].seen.text),
                          buffer_string(&callers[0].seen.text));
    }
  }
}

static void a_wrong_option_is_named_with_what_would_be_right(void **state) {
  static const char *const cases[][3] = {{"strenght", "3", "did you mean --strength?"},
                                         {"limit", "0", "a whole number from 1"},
                                         {"effort", "nan", "a number from 0"},
                                         {"shard", "3/2", "a part such as"},
                                         {"memory", "12", "a size such as"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(cm_job_set(bench->handle, cases[i][0], cases[i][1]), CM_INVALID);
    assert_contains(harness_messages(bench), cases[i][2]);
  }
  assert_ok(harness_load(bench, "m.pict", cube));
  harness_set(bench, "strategy=mcdc");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "choose from tway, each, full, fast");
}

static void the_memory_cap_ends_a_job_with_a_message(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", gate_spec));
  harness_set(bench, "memory=1K");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_NO_MEMORY);
  assert_contains(harness_messages(bench), "cap of 1 KiB");
  assert_int_equal(bench->written.size, 0);
}

static void a_suite_too_large_for_its_output_is_refused_with_its_size(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 0,1,2,3,4,5,6,7,8,9\nB: <A>\nC: <A>\n"));
  harness_set(bench, "strategy=full format=github-matrix");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench),
                  "1,000 tests, and the github-matrix format holds at most 256");
  bench->output.room = 4096;
  harness_set(bench, "format=csv");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "4 KiB left on the disk");
  assert_contains(harness_generate(bench, "limit=100"), "100,0,9,9\n");
}

static void joined_shards_make_the_whole_under_every_strategy(void **state) {
  static const char *const models[][2] = {
      {"m.pict", cube},
      {"m.ceg", gate_spec},
      {"m.dot", "digraph { __start0 -> a; a -> b [label=\"x/1\"]; b -> a [label=\"x/0\"]; a -> a "
                "[label=\"y/0\"]; b -> b [label=\"y/0\"] }"}};
  harness *bench = *state;
  for (size_t m = 0; m < COUNT_OF(models); m++) {
    assert_ok(harness_load(bench, models[m][0], models[m][1]));
    for (size_t s = 0; cm_strategy_at(s); s++) {
      if (!(cm_strategy_at(s)->kinds & bench->model->kind))
        continue;
      const char *whole = harness_generate(
          bench, text_format(bench->arena, "format=csv joined shard=1/1 strategy=%s",
                             cm_strategy_at(s)->name));
      buffer parts = {.arena = bench->arena};
      for (int i = 1; i <= 3; i++)
        buffer_text(&parts, harness_generate(bench, text_format(bench->arena, "shard=%d/3", i)));
      assert_string_equal(buffer_string(&parts), whole);
    }
  }
}

static void counts_of_shards_add_up(void **state) {
  static const char *const models[][2] = {{"m.pict", cube}, {"m.ceg", gate_spec}, {"m.fsm", door}};
  harness *bench = *state;
  for (size_t m = 0; m < COUNT_OF(models); m++) {
    assert_ok(harness_load(bench, models[m][0], models[m][1]));
    const char *whole = harness_count(bench, "format=json shard=1/1");
    buffer parts = {.arena = bench->arena};
    for (int i = 1; i <= 5; i++)
      buffer_text(&parts, harness_count(bench, text_format(bench->arena, "shard=%d/5", i)));
    bench->written.size = 0;
    assert_ok(cm_count_join(bench->handle, parts.bytes, parts.size, &bench->output));
    assert_string_equal(buffer_string(&bench->written), whole);
  }
}

static void only_and_limit_say_what_they_leave(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 1, 2\nB: 1, 2\n"));
  harness_generate(bench, "format=csv limit=3");
  assert_contains(harness_messages(bench), "leaves uncovered 1 of 4 pairs");
  assert_string_equal(harness_generate(bench, "strategy=full limit=9 only=1,3-4"),
                      "id,A,B\n1,1,1\n3,2,1\n4,2,2\n");
  harness_set(bench, "only=7");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
}

static void compare_measures_each_strategy_and_counts_one_too_large(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(
      bench, "m.pict", "A: 0,1,2,3,4\nB: <A>\nC: <A>\nD: <A>\nE: <A>\nF: <A>\nG: 1,2,3,4,5,6,7\n"));
  const char *report = harness_call(bench, "format=json effort=0", cm_compare);
  assert_contains(report, "{\"name\": \"full\", \"tests\": \"109375\", \"note\"");
  assert_contains(report, "{\"name\": \"pairs\", \"covered\": 585, \"total\": 585, \"random\"");
  assert_contains(harness_call(bench, "format=html", cm_compare), "<polyline points=");
}

static void a_document_gives_back_its_model_to_the_letter(void **state) {
  static const char text[] = "# A <comment> & more\n\n  Größe: \"a\"; ]]>; !0\t\nB: 1; 2\n";
  harness *bench = *state;
  harness_set(bench, "value-separator=; negative-prefix=!");
  assert_ok(harness_load(bench, "m.pict", text));
  const char *tests = harness_generate(bench, "format=csv"),
             *with_tests = harness_generate(bench, "format=xml");
  harness_set(bench, "value-separator=, negative-prefix=~");
  assert_ok(harness_load(bench, "m.xml", with_tests));
  assert_string_equal(harness_generate(bench, "format=csv"), tests);
  assert_string_equal(harness_call(bench, "format=xml", cm_convert), with_tests);
  harness_set(bench, "format=pict");
  assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_string_equal(harness_call(bench, "allow=dropped-tests", cm_convert), text);
  assert_int_equal(harness_load(bench, "m.xml", "<casemill version=\"2\"/>"), CM_INVALID);
  assert_contains(harness_messages(bench), "needs a later casemill");
}

static void graphwalkers_ids_are_left_behind_only_on_request(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", "entry a\na -> b: go\n"));
  assert_ok(harness_load(bench, "m.json", harness_call(bench, "format=graphwalker", cm_convert)));
  harness_set(bench, "format=fsm");
  assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_call(bench, "allow=dropped-ids", cm_convert), "a -> b: go");
}

static void the_tables_agree_with_themselves(void **state) {
  (void)state;
  for (size_t i = 0; model_format_at(i); i++)
    assert_int_equal(model_format_at(i)->choice.read_only, !model_format_at(i)->write);
  for (size_t i = 0; suite_format_at(i); i++)
    assert_int_equal(!suite_format_at(i)->open,
                     suite_format_at(i)->write && suite_format_at(i)->most_tests);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_callback_gets_each_test_and_may_stop),
      HARNESS_TEST(a_cancelled_job_delivers_nothing_more),
      HARNESS_TEST(threads_share_a_model_and_get_the_same_suite),
      HARNESS_TEST(a_wrong_option_is_named_with_what_would_be_right),
      HARNESS_TEST(the_memory_cap_ends_a_job_with_a_message),
      HARNESS_TEST(a_suite_too_large_for_its_output_is_refused_with_its_size),
      HARNESS_TEST(joined_shards_make_the_whole_under_every_strategy),
      HARNESS_TEST(counts_of_shards_add_up),
      HARNESS_TEST(only_and_limit_say_what_they_leave),
      HARNESS_TEST(compare_measures_each_strategy_and_counts_one_too_large),
      HARNESS_TEST(a_document_gives_back_its_model_to_the_letter),
      HARNESS_TEST(graphwalkers_ids_are_left_behind_only_on_request),
      HARNESS_TEST(the_tables_agree_with_themselves),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
