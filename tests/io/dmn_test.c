/* Whole DMN models, and FEEL within them. */
#include "tests/support/harness.h"

#include "base/limits.h"
#include "io/read/source.h"
#include "model/date.h"
#include "model/test_values.h"

#define TEXT(feel) "<text><![CDATA[" feel "]]></text>"
#define LITERAL(feel) "<literalExpression>" TEXT(feel) "</literalExpression>"
#define DECISION(name, logic) "<decision id='" name "' name='" name "'>" logic "</decision>\n"
#define VARIABLE(name, type) "<variable name='" name "' typeRef='" type "'/>"
#define DATA(name, type) "<inputData name='" name "'>" VARIABLE(name, type) "</inputData>\n"
#define TYPE(name, base, values)                   \
  "<itemDefinition name='" name "'><typeRef>" base \
  "</typeRef><allowedValues>" TEXT(values) "</allowedValues></itemDefinition>\n"
#define MEMBER(name, type) \
  "<itemComponent name='" name "'><typeRef>" type "</typeRef></itemComponent>"
#define FUNCTION(name, parameter, logic)                                                         \
  "<businessKnowledgeModel name='" name "'><encapsulatedLogic><formalParameter name='" parameter \
  "'/>" logic "</encapsulatedLogic></businessKnowledgeModel>\n"
#define TABLE(attributes, inside) "<decisionTable " attributes ">" inside "</decisionTable>"
#define COLUMN(type, feel) \
  "<input><inputExpression typeRef='" type "'>" TEXT(feel) "</inputExpression></input>"
#define WHEN(feel) "<inputEntry>" TEXT(feel) "</inputEntry>"
#define THEN(feel) "<outputEntry>" TEXT(feel) "</outputEntry>"
#define RULE(when, then) "<rule>" WHEN(when) THEN(then) "</rule>\n"

static cm_status load(harness *bench, const char *inside) {
  return harness_load(bench, "m.dmn",
                      text_format(bench->arena, "<definitions>\n%s</definitions>\n", inside));
}

static void must_load(harness *bench, const char *inside) {
  if (load(bench, inside) != CM_OK)
    fail_msg("%s\n%s", inside, harness_messages(bench));
}

static const char *refusal(harness *bench, const char *inside) {
  assert_int_not_equal(load(bench, inside), CM_OK);
  return harness_messages(bench);
}

/* The effects that the model expects for causes in JSON, without their braces. */
static const char *effects(harness *bench, const char *causes) {
  const char *path =
      harness_file(bench, "in.jsonl", text_format(bench->arena, "{\"causes\": {%s}}\n", causes));
  harness_set(bench, "format=jsonl");
  bench->written.size = 0;
  if (cm_evaluate(bench->handle, bench->model, path, &bench->output) != CM_OK)
    fail_msg("%s", harness_messages(bench));
  const char *start =
      strstr(buffer_string(&bench->written), "\"effects\": {") + strlen("\"effects\": {");
  return text_copy(bench->arena, (slice){start, strlen(start) - strlen("}}\n")});
}

static const char *formula(harness *bench, const char *before, const char *feel) {
  return text_format(bench->arena, "%s" DECISION("r", LITERAL("%s")), before, feel);
}

static void assert_values(harness *bench, const char *inputs, const char *causes,
                          const char *const (*cases)[2], size_t count) {
  for (size_t i = 0; i < count; i++) {
    must_load(bench, formula(bench, inputs, cases[i][0]));
    const char *found = effects(bench, causes) + strlen("\"r\": ");
    if (strcmp(found, cases[i][1]) != 0)
      fail_msg("%s is %s, not %s\n", cases[i][0], found, cases[i][1]);
  }
}

static const value_domain *domain_of(harness *bench, size_t input) {
  return input_domain(bench->model->spec.flow, input);
}

/* ---- FEEL ---- */

static void operators_bind_and_round_as_the_standard_has_it(void **state) {
  static const char *const cases[][2] = {{"1 + 2 * 3 - 4 / 8", "6.5"},
                                         {"-2 ** 2", "4"},
                                         {"2 ** 3 ** 2", "64"},
                                         {"2 ** -n", "0.125"},
                                         {"10-n-.5e1", "2"},
                                         {"1000 / n * 3 < 1000", "true"},
                                         {"2 / n", "0.6666666666666666666666666666666667"},
                                         {"n /* three */ + 1 // four", "4"},
                                         {"if n > 5 then 1 else if n > 2 then 2 else 3 + 1", "2"},
                                         {"n between 1 + 2 and 4 and true", "true"},
                                         {"n in (3..4]", "false"},
                                         {"n in ]2..3]", "true"},
                                         {"n in [1..3[", "false"},
                                         {"n in (1, > 2)", "true"},
                                         {"n in [1, 2]", "false"},
                                         {"{a: n, \"b c\": {d: a + 1}}.b c.d", "4"},
                                         {"[{a: 1}, {a: n}].a", "[1, 3]"}};
  assert_values(*state, DATA("n", "number"), "\"n\": 3", cases, COUNT_OF(cases));
}

static void null_is_neither_true_nor_false(void **state) {
  static const char *const cases[][2] = {{"b and true", "null"},
                                         {"b and false", "false"},
                                         {"b or true", "true"},
                                         {"not(b)", "null"},
                                         {"b = false", "false"},
                                         {"b = null", "true"},
                                         {"n < 1", "null"},
                                         {"n + 1", "null"},
                                         {"if b then 1 else 2", "2"},
                                         {"n != 1", "true"},
                                         {"get or else(n, 7)", "7"},
                                         {"sum(1, n)", "null"},
                                         {"\"a\" + string(n)", "null"}};
  assert_values(*state, DATA("b", "boolean") DATA("n", "number"), "", cases, COUNT_OF(cases));
}

static void functions_of_numbers_and_lists_give_their_values(void **state) {
  static const char *const cases[][2] = {
      {"[decimal(n, 0), decimal(n + 1, 0), decimal(n / 10, 1)]", "[-2, -2, -0.2]"},
      {"[floor(n), ceiling(n), round up(n, 0), round down(n, 0)]", "[-3, -2, -3, -2]"},
      {"[round half up(n, 0), round half down(scale: 0, n: n)]", "[-3, -2]"},
      {"[modulo(n, 2), abs(n), sqrt(n * n), sqrt(n)]", "[1.5, 2.5, 2.5, null]"},
      {"[even(2 * n), odd(2 * n)]", "[false, true]"},
      {"[min(n, 1), max([n, 1]), mean(n, 0.5), product(n, 2), count([])]", "[-2.5, 1, -1, -5, 0]"},
      {"[all([n < 0, true]), any([]), list contains([1, n], -2.5)]", "[true, false, true]"},
      {"flatten(append([[n]], 1, [2]))", "[-2.5, 1, 2]"},
      {"union([1, n], if n < 0 then [-2.5, 3] else [4])", "[1, -2.5, 3]"}};
  assert_values(*state, DATA("n", "number"), "\"n\": -2.5", cases, COUNT_OF(cases));
}

static void dates_move_by_days_and_by_months(void **state) {
  static const char *const cases[][2] = {
      {"d + duration(\"P1M\")", "\"2024-02-29\""},
      {"d - @\"P31D\"", "\"2023-12-31\""},
      {"(d - date(2024, 1, 1)).days", "30"},
      {"d - @\"2024-01-01\" >= duration(\"P10D\") * 3", "true"},
      {"[d.year, d.month, d.day, d.weekday, day of year(d)]", "[2024, 1, 31, 3, 31]"},
      {"[day of week(d), month of year(d)]", "[\"Wednesday\", \"January\"]"},
      {"years and months duration(date(\"2006-02-01\"), d).years", "17"}};
  assert_values(*state, DATA("d", "date"), "\"d\": \"2024-01-31\"", cases, COUNT_OF(cases));
}

static void strings_keep_their_escapes_and_may_be_joined(void **state) {
  static const char *const cases[][2] = {
      {"\"caf\\u00e9 \\\"\\uD83D\\uDE00\\\"  \\d\"", "\"café \\\"😀\\\"  \\\\d\""},
      {"\"Dear \" + name + \", \" + string(1 / 4)", "\"Dear Ann, 0.25\""},
      {"[name + \"!\", name]", "[\"Ann!\", \"Ann\"]"},
      {"[starts with(tier, \"go\"), ends with(tier, \"x\"), contains(tier, \"l\")]",
       "[true, false, true]"},
      {"upper case(substring(tier, -3, 2)) = \"OL\"", "true"},
      {"[string length(tier), substring after(tier, \"o\")]", "[4, \"ld\"]"}};
  assert_values(*state,
                TYPE("t", "string", "\"gold\", \"tin\"") DATA("tier", "t") DATA("name", "string"),
                "\"tier\": \"gold\", \"name\": \"Ann\"", cases, COUNT_OF(cases));
}

static void a_declared_name_may_hold_keywords_and_operators(void **state) {
  static const char *const cases[][2] = {{"a-b", "10"},
                                         {"a - b", "-1"},
                                         {"Years  in\nservice + 1", "6"},
                                         {"if paid?", "true"},
                                         {"`a` + b", "3"}};
  assert_values(*state,
                DATA("a", "number") DATA("b", "number") DATA("a-b", "number")
                    DATA("Years in service", "number") DATA("if paid?", "boolean"),
                "\"a\": 1, \"b\": 2, \"a-b\": 10, \"Years in service\": 5, \"if paid?\": true",
                cases, COUNT_OF(cases));
}

static void a_decision_named_after_its_formula_is_no_input(void **state) {
  must_load(*state, DECISION("a and b", LITERAL("a and b")));
  assert_string_equal(effects(*state, "\"a\": true, \"b\": false"), "\"a and b\": false");
}

/* ---- Models ---- */

static void load_example(harness *bench) {
  const source *file;
  assert_ok(
      source_load(bench->job, bench->arena, SOURCE_FOLDER "/examples/car-hire.dmn", NULL, &file));
  assert_ok(harness_load(bench, "car-hire.dmn", file->text));
}

static void decisions_feed_each_other_through_knowledge_models(void **state) {
  load_example(*state);
  assert_string_equal(
      effects(*state,
              "\"Driver.Age\": 24, \"Driver.Has claims\": false, \"Car\": \"van\", \"Days\": 7"),
      "\"Risk\": \"high\", \"Checks\": [\"licence\", \"deposit\"], \"Price\": 372");
  const char *tests = harness_generate(*state, "format=csv");
  assert_contains(tests, ",24,0,");
  assert_contains(tests, ",25,0,");
}

static void a_saved_document_remembers_its_one_decision(void **state) {
  harness *bench = *state;
  harness_set(bench, "decision=price");
  load_example(bench);
  const char *document = harness_generate(bench, "format=xml");
  void *fresh;
  assert_int_equal(harness_setup(&fresh), 0);
  bench = fresh;
  assert_ok(harness_load(bench, "saved.xml", document));
  assert_string_equal(effects(bench, "\"Risk\": \"low\", \"Car\": \"sports\", \"Days\": 1"),
                      "\"Price\": 119");
  harness_teardown(&fresh);
}

static void camunda_calls_a_required_decision_by_its_outputs(void **state) {
  must_load(
      *state,
      DECISION("size",
               TABLE("", COLUMN("integer", "parcel.kg") "<output name='pack'/><output name='days'/>"
                                                        "<rule>" WHEN("cellInput < 30")
                                                            THEN("\"box\"") THEN("1") "</rule>"))
          DECISION("fee", "<informationRequirement><requiredDecision "
                          "href='#size'/></informationRequirement>" LITERAL(
                              "if pack = \"box\" then size.days * 5 else 40")));
  assert_string_equal(effects(*state, "\"parcel.kg\": 2"),
                      "\"size.pack\": \"box\", \"size.days\": 1, \"fee\": 5");
  assert_string_equal(effects(*state, "\"parcel.kg\": 50"),
                      "\"size.pack\": null, \"size.days\": null, \"fee\": 40");
}

static void each_hit_policy_decides_among_the_rules_that_match(void **state) {
  static const char *const cases[][3] = {{"hitPolicy='FIRST'", "2", "9"},
                                         {"hitPolicy='PRIORITY'", "3", "9"},
                                         {"hitPolicy='COLLECT'", "[2, 3, 2]", "[9]"},
                                         {"hitPolicy='RULE ORDER'", "[2, 3, 2]", "[9]"},
                                         {"hitPolicy='OUTPUT ORDER'", "[3, 2, 2]", "[9]"},
                                         {"hitPolicy='COLLECT' aggregation='SUM'", "7", "9"},
                                         {"hitPolicy='COLLECT' aggregation='MIN'", "2", "9"},
                                         {"hitPolicy='COLLECT' aggregation='MAX'", "3", "9"},
                                         {"hitPolicy='COLLECT' aggregation='COUNT'", "3", "9"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    must_load(
        bench,
        text_format(
            bench->arena,
            DECISION(
                "r",
                TABLE(
                    "%s",
                    COLUMN("number", "n") "<output><outputValues>" TEXT(
                        "1, 3, 2, 9") "</outputValues><defaultOutputEntry>" TEXT("9") "</"
                                                                                      "defaultOutpu"
                                                                                      "tEntry></"
                                                                                      "output"
                                                                                      ">" RULE(
                                                                                          "> "
                                                                                          "9",
                                                                                          "1") RULE("> 1",
                                                                                                    "2")
                                                                                          RULE(
                                                                                              "[2.."
                                                                                              "5]",
                                                                                              "3")
                                                                                              RULE(
                                                                                                  "not(< 3)",
                                                                                                  "2"))),
            cases[i][0]));
    assert_string_equal(effects(bench, "\"n\": 4") + strlen("\"r\": "), cases[i][1]);
    assert_string_equal(effects(bench, "\"n\": 0") + strlen("\"r\": "), cases[i][2]);
  }
}

static void several_outputs_are_collected_as_objects(void **state) {
  must_load(*state, DECISION("r", TABLE("hitPolicy='COLLECT'",
                                        COLUMN("number", "n") "<output name='a'/><output name='b'/>"
                                                              "<rule>" WHEN("> 0") THEN("n")
                                                                  THEN("\"x\"") "</rule>")));
  assert_string_equal(effects(*state, "\"n\": 1"), "\"r\": [{\"a\": 1, \"b\": \"x\"}]");
  assert_string_equal(effects(*state, "\"n\": 0"), "\"r\": null");
}

/* A second decision keeps the same table from being a plain one. */
static void a_plain_table_means_what_its_formulas_do(void **state) {
  static const char *const entries[] = {
      "< 2",  "not(> 2)",        "(1..2], 3.5", "not(1, 2)",   "not(null)",           "null, >= 3",
      "!= 2", "? > 1 and ? < 3", "2 < ?",       "not([1..2))", "not(? = 1 or ? > 3)", "< null"};
  static const char *const values[] = {"null", "-7", "1", "1.999", "2", "2.001", "3", "3.5", "1e9"};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(entries); i++) {
    const char *table = text_format(
        bench->arena,
        DECISION("r", TABLE("hitPolicy='FIRST'",
                            COLUMN("number", "n") "<output/>" RULE("%s", "1") RULE("-", "0"))),
        entries[i]);
    buffer found[2] = {{.arena = bench->arena}, {.arena = bench->arena}};
    for (size_t plain = 0; plain < 2; plain++) {
      must_load(bench,
                text_format(bench->arena, "%s%s", table, plain ? "" : DECISION("s", LITERAL("1"))));
      assert_true(!strcmp(entries[i], "< null") ||
                  bench->model->spec.sort == (plain ? SPEC_TABLE : SPEC_COMPUTED));
      for (size_t k = 0; k < COUNT_OF(values); k++)
        buffer_add(&found[plain], effects(bench, text_format(bench->arena, "\"n\": %s", values[k])),
                   strlen("\"r\": 1"));
    }
    assert_string_equal(buffer_string(&found[0]), buffer_string(&found[1]));
  }
}

static void columns_of_one_input_are_intersected(void **state) {
  must_load(
      *state,
      DECISION("r", TABLE("", COLUMN("double", "n")
                                  COLUMN("double", "n") "<output><defaultOutputEntry>" TEXT(
                                      "true") "</defaultOutputEntry></output><rule>" WHEN("> 1")
                                      WHEN("< 7") THEN("false") "</rule>")));
  assert_string_equal(effects(*state, "\"n\": 6.99"), "\"r\": false");
  assert_string_equal(effects(*state, "\"n\": 7"), "\"r\": true");
  assert_string_equal(effects(*state, "\"n\": 1"), "\"r\": true");
}

static void a_long_table_is_read_in_little_memory(void **state) {
  harness *bench = *state;
  buffer rules = {.arena = bench->arena};
  for (int i = 0; i < 1000; i++)
    buffer_format(&rules, RULE("[%d..%d)", "%d"), i, i + 1, i);
  harness_set(bench, "memory=64M");
  must_load(bench, text_format(bench->arena,
                               DECISION("r", TABLE("", COLUMN("number", "n / 2") "<output/>%s")),
                               buffer_string(&rules)));
  assert_string_equal(effects(bench, "\"n\": 1999"), "\"r\": 999");
}

/* ---- Inputs ---- */

static void assumed_ranges_reach_past_each_threshold(void **state) {
  must_load(*state,
            formula(*state, "", "[a <= 100, b * 0.01 > 5000, c / 12 < -0.25, d = 7, 2 ** e]"));
  static const int64_t expected[][2] = {{1000, 1}, {1000000, 2}, {1000, 2}, {100, 0}, {1000, 0}};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    const value_domain *domain = domain_of(*state, i);
    assert_true(domain->open && domain->low == -domain->high);
    assert_int_equal(domain->decimals, expected[i][1]);
    assert_true(domain->high == expected[i][0] * power_of_ten(domain->decimals));
  }
}

static void allowed_values_limit_the_tests(void **state) {
  harness *bench = *state;
  must_load(bench, formula(bench,
                           TYPE("odd", "integer", "1, [3..3], 5, null") DATA("n", "odd")
                               TYPE("t", "string", "\"a\", \"b\"") DATA("s", "t"),
                           "[n > 3, s = \"c\"]"));
  assert_true(domain_of(bench, 0)->low == 1 && domain_of(bench, 0)->high == 5 &&
              domain_of(bench, 0)->nullable);
  assert_true(!domain_of(bench, 1)->open && domain_of(bench, 1)->symbols.count == 2);
  const char *tests = harness_generate(bench, "format=jsonl");
  assert_contains(tests, "\"n\": 5");
  assert_null(strstr(tests, "\"n\": 4"));
}

static cm_status evaluate_csv(harness *bench, const char *records) {
  harness_set(bench, "format=csv");
  bench->written.size = bench->messages.size = 0;
  return cm_evaluate(bench->handle, bench->model, harness_file(bench, "in.csv", records),
                     &bench->output);
}

static void records_keep_what_is_declared_and_pass_what_is_assumed(void **state) {
  static const char *const cases[][4] = {
      {"number", "(0..100]", "x\n0.00001\n100\n", "x\n0\n"},
      {"number", "[0..100)", "x\n0\n99.99999\n", "x\n100\n"},
      {"number", ">= -5", "x\n-5\n123456789.25\n", "x\n-5.00001\n"},
      {"integer", "< 7", "x\n6\n-123456789\n", "x\n1.5\n"},
      {"date", ">= date(\"2020-01-01\")", "x\n2020-01-01\n2999-01-01\n", "x\n2019-12-31\n"}};
  static const char *const hints[] = {"over 0 and at most 100", "at least 0 and under 100",
                                      "at least -5", "whole and under 7", "at least 2020-01-01"};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    must_load(bench, text_format(bench->arena,
                                 TYPE("t", "%s", "%s") DATA("x", "t") DECISION("r", LITERAL("x")),
                                 cases[i][0], cases[i][1]));
    assert_ok(evaluate_csv(bench, cases[i][2]));
    assert_int_equal(evaluate_csv(bench, cases[i][3]), CM_INVALID);
    assert_contains(harness_messages(bench), hints[i]);
  }
}

static void null_and_the_empty_string_stay_apart_in_a_saved_suite(void **state) {
  harness *bench = *state;
  must_load(bench, DATA("x", "number") DATA("s", "string")
                       DECISION("r", LITERAL("if x > 1 then \"\" else if x < 0 then s else null")));
  assert_ok(evaluate_csv(bench, "x,s\n2,a\n0,a\n-1,null\n"));
  assert_string_equal(buffer_string(&bench->written),
                      "id,x,s,r\n1,2,a,\n2,0,a,null\n3,-1,null,null\n");
  const char *saved = harness_generate(bench, "format=xml");
  char *flag = strstr(saved, "null=\"true\"");
  assert_non_null(flag);
  harness_set(bench, "format=table");
  assert_ok(cm_coverage(bench->handle, bench->model, harness_file(bench, "s.xml", saved),
                        &bench->output));
  memset(flag, ' ', strlen("null=\"true\""));
  assert_int_equal(
      cm_coverage(bench->handle, bench->model, harness_file(bench, "s.xml", saved), &bench->output),
      CM_NEGATIVE);
}

static void a_table_lines_up_after_a_list(void **state) {
  harness *bench = *state;
  load_example(bench);
  const char *table = harness_generate(bench, "format=table");
  size_t price = (size_t)(strstr(table, "Price") - table);
  for (const char *line = table; *line; line = strchr(line, '\n') + 1)
    assert_ptr_equal(memrchr(line, ' ', strcspn(line, "\n")), line + price - 1);
}

static void a_slip_that_changes_no_operand_of_a_list_or_a_power_is_harmless(void **state) {
  harness *bench = *state;
  load_example(bench);
  harness_generate(bench, "");
  assert_string_equal(harness_messages(bench), "");
  must_load(bench, TYPE("t", "integer", "[1..9]") DATA("x", "t") DATA("y", "t")
                       DECISION("r", LITERAL("(if x > 5 then x else 5) ** y + y")));
  harness_generate(bench, "");
  assert_string_equal(harness_messages(bench), "");
}

static void an_open_string_gets_a_value_that_no_rule_names(void **state) {
  must_load(*state, formula(*state, "", "s in (\"(other)\", \"b\")"));
  assert_contains(harness_generate(*state, "format=csv"), ",(other 2),0");
}

static void only_the_members_that_are_read_are_inputs(void **state) {
  must_load(*state, formula(*state,
                            "<itemDefinition name='t'>" MEMBER("a", "time") MEMBER("b", "number")
                                MEMBER("next", "t") "</itemDefinition>" DATA("x", "t")
                                    FUNCTION("f", "p", LITERAL("p.next.b + p.b")),
                            "f(x)"));
  assert_contains(harness_generate(*state, "format=csv"), "id,x.b,x.next.b,r\n");
}

static void a_value_outside_its_type_is_null_and_a_finding(void **state) {
  harness *bench = *state;
  must_load(bench,
            TYPE("t", "number", "[0..10]") DECISION("r", VARIABLE("r", "t") LITERAL("n + 1")));
  assert_string_equal(effects(bench, "\"n\": 10"), "\"r\": null");
  assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "[out-of-range]");
}

static void flaws_count_only_where_they_are_reached(void **state) {
  harness *bench = *state;
  must_load(bench,
            formula(bench,
                    FUNCTION("f", "p", TABLE("", COLUMN("", "p") "<output/>" RULE("> 0", "1 / p"))),
                    "if n > 0 then f(n) else if m != 0 and n / m > 1 then 0 else 2"));
  cm_check(bench->handle, bench->model);
  assert_null(strstr(harness_messages(bench), "[gap]"));
  assert_null(strstr(harness_messages(bench), "[division-by-zero]"));
  must_load(bench, formula(bench, "", "n / m"));
  assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "[division-by-zero]");
}

static void no_test_has_a_number_out_of_range(void **state) {
  must_load(*state, formula(*state, "", "a * (1 + b) ** c * d"));
  assert_contains(harness_generate(*state, "format=csv"), "id,a,b,c,d,r\n1,");
}

/* ---- Messages ---- */

static void likely_mistakes_draw_a_warning(void **state) {
  static const char *const cases[][2] = {
      {DATA("amount", "number") DECISION("r", LITERAL("amuont + 1")), "did you mean 'amount'?"},
      {DECISION("r", TABLE("", COLUMN("string", "s") "<output/>" RULE("gold", "1"))),
       "a string needs double quotes"},
      {DECISION("r", TABLE("", COLUMN("number", "n") "<output/>" RULE("\"5\"", "1"))),
       "has a string in place of a number"},
      {DECISION("r", TABLE("", COLUMN("number", "n") "<output/>" RULE("18-64", "1"))),
       "'18-64' is a subtraction; write a range as [18..64]"},
      {DECISION("r", TABLE("", COLUMN("number", "n") "<output/>" RULE("> 1,500", "1"))),
       "a comma within a number"},
      {DECISION("r", VARIABLE("r", "date") LITERAL("1")), "declared as a date and given a number"},
      {"<itemDefinition name='t'>" MEMBER("a", "number") "</itemDefinition>" DECISION(
           "r", VARIABLE("r", "t") LITERAL("{b: 1}")),
       "lacks the member 'a'"},
      {DECISION("r", "<literalExpression typeRef='string'>" TEXT("1") "</literalExpression>"),
       "declared as a string"},
      {DECISION("r", LITERAL("{size: 1}.sise")), "no member 'sise'"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    must_load(*state, cases[i][0]);
    assert_contains(harness_messages(*state), cases[i][1]);
  }
  ((harness *)*state)->messages.size = 0;
  must_load(*state, DECISION("r", TABLE("", COLUMN("number", "n") "<output/>" RULE(
                                                "100,200, -5, 9-n, > 1, 500", "1"))));
  assert_string_equal(harness_messages(*state), "");
}

static void what_is_not_supported_is_refused_by_name(void **state) {
  static const char *const cases[][2] = {
      {"for x in [1] return x", "a loop with 'for'"},
      {"[1, 2][1]", "a filter"},
      {"[1] in [[1]]", "a comparison of lists"},
      {"today() > d", "the day on which it runs"},
      {"t", "the input 't', a time of day"},
      {"matches(s, \"a\")", "the function 'matches'"},
      {"starts with(s, \"a\")", "without a list of allowed values"},
      {"s + \"a\" = \"ba\"", "joined from parts"},
      {"if b then 1 else \"a\"", "a number in one case and a string in another"},
      {"f(1)", "recursion"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *message =
        refusal(*state, formula(*state,
                                DATA("t", "time") FUNCTION("f", "p", LITERAL("f(p)"))
                                    DECISION("fine", LITERAL("r")),
                                cases[i][0]));
    assert_contains(message, cases[i][1]);
    assert_contains(message, "; --decision can still test 'fine'");
  }
}

static void errors_name_their_line_and_cause(void **state) {
  static const char *const cases[][2] = {
      {DECISION("r", LITERAL("1 +\n* 2")), "m.dmn:3:"},
      {DECISION("r", LITERAL("\"a")), "no closing \""},
      {DECISION("r", LITERAL("date(\"2023-02-29\")")), "is no date"},
      {DECISION("r", LITERAL("abs(1, 2)")), "do not fit the function 'abs'"},
      {DECISION("a", LITERAL("b")) DECISION("b", LITERAL("a")), "depends on itself"},
      {DECISION("r", TABLE("hitPolicy='LAST'", "<output/>")), "'LAST' is no hit policy"},
      {DECISION("r", TABLE("", COLUMN("", "n") "<output/><rule/>")), "needs 1 <inputEntry>"},
      {DECISION("r", ""), "no <decision> with logic"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(refusal(*state, cases[i][0]), cases[i][1]);
}

static void a_model_that_grows_past_the_limits_is_refused(void **state) {
  harness *bench = *state;
  buffer doubling = {.arena = bench->arena}, chain = doubling, brackets = doubling;
  for (int i = 0; i < 40; i++)
    buffer_format(&doubling, DECISION("d%d", LITERAL("[d%d, d%d]")), i, i, i + 1, i + 1);
  for (int i = 0; i < LIMIT_DMN_DEPTH; i++)
    buffer_format(&chain, DECISION("d%d", LITERAL("d%d")), i, i, i + 1);
  buffer_repeat(&brackets, '(', LIMIT_NESTING + 1);
  assert_contains(refusal(bench, buffer_string(&doubling)), "operations");
  assert_contains(refusal(bench, buffer_string(&chain)), "1,000 levels");
  assert_contains(refusal(bench, formula(bench, "", buffer_string(&brackets))), "200 levels");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(operators_bind_and_round_as_the_standard_has_it),
      HARNESS_TEST(null_is_neither_true_nor_false),
      HARNESS_TEST(functions_of_numbers_and_lists_give_their_values),
      HARNESS_TEST(dates_move_by_days_and_by_months),
      HARNESS_TEST(strings_keep_their_escapes_and_may_be_joined),
      HARNESS_TEST(a_declared_name_may_hold_keywords_and_operators),
      HARNESS_TEST(a_decision_named_after_its_formula_is_no_input),
      HARNESS_TEST(decisions_feed_each_other_through_knowledge_models),
      HARNESS_TEST(a_saved_document_remembers_its_one_decision),
      HARNESS_TEST(camunda_calls_a_required_decision_by_its_outputs),
      HARNESS_TEST(each_hit_policy_decides_among_the_rules_that_match),
      HARNESS_TEST(several_outputs_are_collected_as_objects),
      HARNESS_TEST(a_plain_table_means_what_its_formulas_do),
      HARNESS_TEST(columns_of_one_input_are_intersected),
      HARNESS_TEST(a_long_table_is_read_in_little_memory),
      HARNESS_TEST(assumed_ranges_reach_past_each_threshold),
      HARNESS_TEST(allowed_values_limit_the_tests),
      HARNESS_TEST(records_keep_what_is_declared_and_pass_what_is_assumed),
      HARNESS_TEST(null_and_the_empty_string_stay_apart_in_a_saved_suite),
      HARNESS_TEST(a_table_lines_up_after_a_list),
      HARNESS_TEST(a_slip_that_changes_no_operand_of_a_list_or_a_power_is_harmless),
      HARNESS_TEST(an_open_string_gets_a_value_that_no_rule_names),
      HARNESS_TEST(only_the_members_that_are_read_are_inputs),
      HARNESS_TEST(a_value_outside_its_type_is_null_and_a_finding),
      HARNESS_TEST(flaws_count_only_where_they_are_reached),
      HARNESS_TEST(no_test_has_a_number_out_of_range),
      HARNESS_TEST(likely_mistakes_draw_a_warning),
      HARNESS_TEST(what_is_not_supported_is_refused_by_name),
      HARNESS_TEST(errors_name_their_line_and_cause),
      HARNESS_TEST(a_model_that_grows_past_the_limits_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
