#include "tests/support/harness.h"

#include "api/options.h"
#include "api/tables.h"

typedef cm_status public_call(cm_job *job, const cm_model *model, const cm_output *output);

static const char SPEC[] = "cause a, b\neffect x\nif a and b then x\n";
static const char PARAMS[] = "A: 1, 2\nB: x, y\nC: p, q\n";
static const char MACHINE[] = "entry a\na -> b: go\nb -> a: back\n";

static cm_status check(cm_job *job, const cm_model *model, const cm_output *output) {
  (void)output;
  return cm_check(job, model);
}

static void an_option_that_does_nothing_gets_a_warning(void **state) {
  (void)state;
  static const struct {
    const char *name, *model;
    public_call *run;
    const char *options, *warning;
  } cases[] = {
      {"m.fsm", MACHINE, cm_generate, "extra-states=2", "nothing under --strategy transitions"},
      {"m.fsm", MACHINE, cm_generate, "highlight=1", "nothing with --format table"},
      {"m.fsm", MACHINE, cm_generate, "highlight=1 format=dot explain=false", NULL},
      {"m.fsm", MACHINE, cm_generate, "explain max-length=4 seed=2", NULL},
      {"m.pict", PARAMS, cm_generate, "strategy=full strength=1", "nothing under --strategy full"},
      {"m.pict", PARAMS, cm_generate, "strategy=full seed=0 effort=1", NULL},
      {"m.pict", PARAMS, cm_generate, "effort=2 time=0.001", "--effort does nothing with --time"},
      {"m.pict", PARAMS, cm_generate, "joined format=csv", "nothing without --shard"},
      {"m.pict", PARAMS, cm_generate, "joined format=csv shard=1/1 case-sensitive", NULL},
      {"m.pict", PARAMS, cm_count, "max-length=3", "nothing for a parameter model"},
      {"m.pict", PARAMS, cm_count, "seed=3", NULL},
      {"m.pict", PARAMS, check, "strength=3", NULL},
      {"m.ceg", SPEC, check, "strength=3", "--strength does nothing for a spec"},
      {"m.ceg", SPEC, cm_generate, "case-sensitive", "nothing for a model in the format ceg"},
      {"m.ceg", SPEC, cm_generate, "all-causes format=csv", "nothing with --format csv"},
      {"m.ceg", SPEC, cm_generate, "all-causes explain format=text", NULL},
      {"m.ceg", SPEC, cm_compare, "start=a", "--start does nothing for a spec"},
      {"m.ceg", SPEC, cm_compare, "strength=1", NULL},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    void *fresh;
    harness_setup(&fresh);
    assert_ok(harness_load(fresh, cases[i].name, cases[i].model));
    harness_call(fresh, cases[i].options, cases[i].run);
    if (cases[i].warning)
      assert_contains(harness_messages(fresh), cases[i].warning);
    else if (strstr(harness_messages(fresh), "idle-option"))
      fail_msg("%s: %s", cases[i].options, harness_messages(fresh));
    harness_teardown(&fresh);
  }
}

static void assert_names_options(const char *list) {
  for (slice rest = slice_of(list ? list : ""), name; slice_split(&rest, ' ', &name);) {
    size_t i = 0;
    while (option_at(i) && !slice_is(name, option_at(i)->option.name))
      i++;
    if (name.size && !option_at(i))
      fail_msg("'%s' holds a name that is no option", list);
  }
}

static void rows_name_only_options_that_exist(void **state) {
  (void)state;
  for (size_t i = 0; strategy_at(i); i++)
    assert_names_options(strategy_at(i)->options);
  for (size_t i = 0; suite_format_at(i); i++)
    assert_names_options(suite_format_at(i)->options);
  for (size_t i = 0; model_format_at(i); i++)
    assert_names_options(model_format_at(i)->options);
  for (size_t i = 0; option_at(i); i++) {
    assert_names_options(option_at(i)->needs);
    assert_names_options(option_at(i)->yields_to);
    assert_names_options(option_at(i)->serves);
  }
}

static void every_default_is_a_value_that_its_option_takes(void **state) {
  harness *bench = *state;
  for (size_t i = 0; option_at(i); i++)
    if (option_at(i)->usual)
      assert_ok(cm_job_set(bench->handle, option_at(i)->option.name, option_at(i)->usual));
}

static void allow_refuses_an_unknown_kind_and_names_the_nearest(void **state) {
  harness *bench = *state;
  assert_ok(cm_job_set(bench->handle, "allow", "gap, dropped-ids"));
  assert_int_equal(cm_job_set(bench->handle, "allow", "conflict,gapp"), CM_INVALID);
  assert_contains(harness_messages(bench), "'gapp' is no kind of warning; did you mean 'gap'?");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_option_that_does_nothing_gets_a_warning),
      cmocka_unit_test(rows_name_only_options_that_exist),
      HARNESS_TEST(every_default_is_a_value_that_its_option_takes),
      HARNESS_TEST(allow_refuses_an_unknown_kind_and_names_the_nearest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
