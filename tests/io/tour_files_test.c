/* A machine's suites, written and read back. */
#include "api/produce.h"
#include "tests/support/toy_machine.h"

static const char DOOR[] =
    "variable key: brass, steel\ntoken turn(which)\nentry shut\nexit open\n"
    "shut -> shut: knock => echo\nshut -> open: unlock => click / turn(key)\n";

static suite read_back(harness *bench, const char *name, const char *text) {
  suite tests;
  assert_ok(produce_read(&bench->request, harness_file(bench, name, text), NULL, &tests));
  return tests;
}

static void assert_same_tests(const suite *read, const suite *wanted) {
  assert_int_equal(read->tests.count, wanted->tests.count);
  for (size_t i = 0; i < read->tests.count; i++) {
    const test *got = &read->tests.items[i], *original = &wanted->tests.items[i];
    assert_true(same_steps(got, original->steps, original->step_count));
    assert_int_equal(memcmp(got->cells, original->cells, read->width * sizeof(cell)), 0);
    assert_int_equal(got->id, original->id);
    assert_null(got->flaw);
  }
}

static void assert_round_trips(harness *bench) {
  static const char *const formats[] = {"format=jsonl", "format=csv", "format=tsv"};
  suite made = harness_suite(bench, "");
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    suite read = read_back(bench, "suite", harness_generate(bench, formats[i]));
    assert_same_tests(&read, &made);
  }
}

static void names_match_however_their_accents_are_encoded(void **state) {
  assert_ok(harness_load(*state, "m.fsm", "entry a\na -> b: \"caf\u00e9\" => \"pr\u00eat\"\n"));
  suite read = read_back(*state, "s.csv", "test,action,output\n1,CAFE\u0301,pre\u0302t\n");
  assert_int_equal(read.tests.items[0].step_count, 1);
  assert_null(read.tests.items[0].flaw);
  read = read_back(*state, "s.csv", "test,action,output\n1,cafe\u0301,pret\n");
  assert_non_null(read.tests.items[0].flaw);
}

static void random_suites_come_back_from_every_format(void **state) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    toy_machine toy = toy_load(*state, seed);
    if (toy_has_test(&toy, TOY_LENGTH))
      assert_round_trips(*state);
  }
}

static void twins_and_awkward_names_come_back(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "counter n = 0\nentry a\na -> a: go\na -> a: go / n = 1\na -> a: Go\n"
                         "a -> \"=é\": \"\\\"x\\\", y\" [n = 1]\n"));
  harness_set(bench, "strategy=tours max-length=4");
  assert_round_trips(bench);
  assert_contains(harness_generate(bench, "format=csv"),
                  "\xEF\xBB\xBFid,step,from,action,to,edge\n");
  assert_contains(harness_generate(bench, "format=csv"), ",'=é,");
  assert_ok(harness_load(bench, "m.fsm",
                         "variable to: x, y\nvariable name: p, \"\"\ntoken t(a, b)\nentry a\n"
                         "a -> b: go / t(to, name)\na -> c: skip\n"));
  assert_round_trips(bench);
}

static void shared_prefixes_and_counted_ids_match_the_plain_way(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.fsm", "entry a\nexit a\na -> a: x\na -> a: longer\na -> a: y\n"));
  suite made = harness_suite(bench, "strategy=tours max-length=7 max-repeat=7");
  buffer wanted = {.arena = bench->arena};
  for (const test *each = made.tests.items; each < made.tests.items + made.tests.count; each++) {
    buffer_format(&wanted, "{\"id\": %zu, \"steps\": [", (size_t)each->id);
    for (size_t i = 0; i < each->step_count; i++)
      buffer_format(&wanted, "%s{\"from\": \"a\", \"action\": \"%s\", \"to\": \"a\"}",
                    i ? ", " : "", bench->model->machine.transitions.items[each->steps[i]].action);
    buffer_text(&wanted, "]}\n");
  }
  assert_true(strcmp(harness_generate(bench, "format=jsonl"), buffer_string(&wanted)) == 0);
}

static void each_format_shows_data_outputs_and_calls(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", DOOR));
  assert_contains(harness_generate(bench, "format=jsonl"),
                  "\"data\": {\"key\": \"steel\"}, \"steps\": [{");
  assert_contains(
      harness_generate(bench, "format=jsonl"),
      "\"output\": \"click\", \"calls\": [{\"token\": \"turn\", \"args\": [\"steel\"]}]}]}\n");
  assert_contains(harness_generate(bench, "format=csv"),
                  "id,step,from,action,to,output,key,calls\n");
  assert_contains(harness_generate(bench, "format=csv"),
                  ",2,shut,unlock,open,click,brass,turn(brass)\n");
  assert_contains(harness_generate(bench, "format=table"),
                  "\n     2     shut  unlock  open  click          turn(brass)\n");
  assert_contains(harness_generate(bench, "format=text"),
                  "  2       in shut, unlock; expect click, then open\n            turn(steel)\n");
}

static void a_suite_reads_the_same_however_people_save_it(void **state) {
  static const char *const savings[] = {
      "Door tests\n\nID;Key;Action\n1;Brass;knock\n;;unlock\n2;steel;UNLOCK\nchecked in May\n",
      "step,id,action,key\n1,1,knock,brass\n1,2,unlock,steel\n2,1,unlock,brass\n",
      "step,action,key\n1,knock,brass\n2,unlock,\nstep,action,key\n1,unlock,steel\n",
      ("{\"data\": {\"key\": \"brass\"}, \"steps\": [\"knock\", {\"action\": \"unlock\"}]}\n\n"
       "{\"data\": {\"key\": \"steel\"}, \"steps\": [\" unlock \"]}\n"),
  };
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", DOOR));
  suite clean = read_back(bench, "s.csv",
                          "id,step,from,action,to,key\n1,1,shut,knock,shut,brass\n"
                          "1,2,shut,unlock,open,brass\n2,1,shut,unlock,open,steel\n");
  assert_int_equal(clean.tests.count, 2);
  for (size_t i = 0; i < COUNT_OF(savings); i++) {
    suite read = read_back(bench, "s.txt", savings[i]);
    assert_same_tests(&read, &clean);
  }
}

static void coverage_names_what_is_wrong_with_each_test(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", DOOR));
  const char *path =
      harness_file(bench, "s.csv",
                   "id,action,output,key\n1,kick,,\n2,knock,,\n3,unlock,clack,brass\n"
                   "4,unlock,,steal\n5,knock,,brass\n5,unlock,,steel\n");
  assert_int_equal(cm_coverage(bench->handle, bench->model, path, &bench->output), CM_NEGATIVE);
  const char *report = buffer_string(&bench->written);
  assert_contains(report, "test 1 (line 2): the machine has no step 1, 'shut -> ...: kick'");
  assert_contains(report, "test 2 (line 3): it ends in 'shut', which is no exit");
  assert_contains(report, "test 3 (line 4): step 1 expects 'clack', but the machine gives 'click'");
  assert_contains(report, "'steal' is no value of key; did you mean 'steel'?");
  assert_contains(report, "key is both 'brass' and 'steel'");
  assert_contains(report, "the transition 'shut -> shut: knock'");
  assert_contains(report, "the tour of test 3 with key = steel");
}

static void keep_holds_valid_tests_and_adds_only_what_is_missing(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", DOOR));
  const char *path =
      harness_file(bench, "s.csv", "id,action,output\n7,knock,\n7,unlock,clack\n9,kick,\n");
  suite tests = harness_suite(bench, text_format(bench->arena, "keep=%s", path));
  assert_int_equal(tests.tests.count, 2);
  assert_true(tests.tests.items[0].id == 7 && tests.tests.items[1].id == 10);
  assert_int_equal(tests.tests.items[0].cells[0] + tests.tests.items[1].cells[0], 1);
  assert_contains(harness_messages(bench), "kept test 7 (line 2) is corrected");
  assert_contains(harness_messages(bench), "kept test 9 (line 4) is dropped");
  tests = harness_suite(bench, "strategy=tours");
  assert_int_equal(tests.tests.count, 4);
  assert_true(tests.tests.items[0].id == 7 && tests.tests.items[3].id == 12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(names_match_however_their_accents_are_encoded),
      HARNESS_TEST(random_suites_come_back_from_every_format),
      HARNESS_TEST(twins_and_awkward_names_come_back),
      HARNESS_TEST(shared_prefixes_and_counted_ids_match_the_plain_way),
      HARNESS_TEST(each_format_shows_data_outputs_and_calls),
      HARNESS_TEST(a_suite_reads_the_same_however_people_save_it),
      HARNESS_TEST(coverage_names_what_is_wrong_with_each_test),
      HARNESS_TEST(keep_holds_valid_tests_and_adds_only_what_is_missing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
