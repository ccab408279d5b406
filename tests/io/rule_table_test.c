#include "tests/support/harness.h"

#include "io/formats.h"

/* The table as a spec. */
static const char *translate(harness *bench, const char *name, const char *text) {
  if (harness_load(bench, name, text) != CM_OK)
    fail_msg("%s\n%s", text, harness_messages(bench));
  buffer spec = {.arena = bench->arena};
  assert_ok(write_ceg(&bench->request, &spec));
  return buffer_string(&spec);
}

static const char *errors(harness *bench, const char *name, const char *text) {
  assert_int_equal(harness_load(bench, name, text), CM_INVALID);
  return harness_messages(bench);
}

static void every_usual_layout_gives_the_same_spec(void **state) {
  static const char *const layouts[] = {
      "Conditions,,Actions,\nAge,Member,Price,Mail\n<18,-,half,\n>=18,Y,half,X\n>=18,N,full,X\n",
      "if Age,Member,then Price,Mail\n<18,,half,N\n>=18,yes,half,Y\n>=18,no,full,Y\n",
      "Rule,Input: Age,Input: Member,Output: Price,Output: Mail,Notes\n"
      "1,<18,*,half,false,a child\n2,>=18,TRUE,half,true,\n3,>=18,FALSE,full,true,\n",
      "Conditions,1,2,3\nAge,<18,>=18,>=18\nMember,-,Y,N\nActions\nPrice,half,half,full\nMail,,x,"
      "x\n",
      "Prices;;;;\n;;;;\n;;Rules;;\n;;1;2;3\nConditions;Age;<18;>=18;>=18\n;Member;–;1;0\n;;;;\n"
      "Actions;Price;half;Ｈalf.;full\n;Mail;-;√;√\n\nValid from May;;;;\n",
      "3,2,1,Conditions\n>=18,>=18,<18,Age\nN,Y,-,Member\n,,,Actions\nfull,half,half,Price\nx,x,,"
      "Mail\n",
      "then Price,Mail,if Age,Member\nhalf,,<18,-\nhalf,X,>=18,Y\nfull,X,>=18,N\n",
      "Actions,,Conditions,\nPrice,Mail,Age,Member\nhalf,,<18,-\nhalf,X,>=18,Y\nfull,X,>=18,N\n",
      "Actions,1,2,3\nPrice,half,half,full\nMail,,x,x\nConditions\nAge,<18,>=18,>=18\n"
      "Member,-,Y,N\n",
      "C1,Age,<18,>=18,>=18\nC2,Member,-,T,F\nA1,Price,half,half,full\nA2,Mail,,X,X\n",
      ",,1,2,3\nC1,Age,<18,>=18,>=18\nC2,Member,-,T,F\nA1,Price,half,half,full\nA2,Mail,,X,X\n",
      ",,,,\n,条件,1,2,3\n,Age,＜18,≥18,≥１８\n,Member,－,是,否\n,动作,1,2,3\n,Price,half,half,"
      "full\n"
      ",Mail,,×,×\n",
      "A\tWhen\t\tThen\t\n\tAge\tMember\tPrice\tMail\n1\tunder "
      "18\tany\thalf\t\n2\t18+\tY\thalf\tX\n"
      "3\t18 or more\tN\tfull\tX\n"};
  harness *bench = *state;
  const char *first = translate(bench, "t.csv", layouts[0]);
  assert_contains(first, "R[2]: if Age >= 18 and Member then rule_2\n");
  assert_contains(first, "if rule_3 then Price = full, Mail\n");
  for (size_t i = 1; i < COUNT_OF(layouts); i++)
    assert_string_equal(translate(bench, "t.csv", layouts[i]), first);
}

static void unmarked_actions_are_found_only_where_one_reading_is_left(void **state) {
  harness *bench = *state;
  assert_contains(translate(bench, "t.csv", "a,b,c\nY,Y,1\nY,N,2\nN,-,3\n"), "cause b\n");
  assert_contains(harness_messages(bench), "the actions are taken to begin at 'c'");
  assert_contains(translate(bench, "t.csv", ",R1,R2\na,Y,N\nb,X,\nc,,X\n"), "effect b\neffect c\n");
  assert_contains(errors(bench, "t.csv", "a,b,c\nY,Y,N\nN,N,Y\n"),
                  "'b' may be a condition or an action");
  assert_contains(errors(bench, "t.csv", "Action,if a,then b\nadd,Y,N\n"),
                  "'Action' may be a condition or an action");
}

static void rules_may_have_names_of_their_own(void **state) {
  static const char *const layouts[] = {
      "Conditions,Child,Adult\nAge,<18,>=18\nActions\nx,,X\n",
      "Fares,Child,Adult\nConditions\nAge,<18,>=18\nActions\nx,,X\n",
      ",Child,Adult\nAge,<18,>=18\nthen x,,X\n", "Scenario,Age,then x\nChild,<18,\nAdult,>=18,X\n"};
  for (size_t i = 0; i < COUNT_OF(layouts); i++)
    assert_contains(translate(*state, "t.csv", layouts[i]), "R[2]: if Age >= 18 then Adult\n");
}

static void values_that_count_up_are_not_taken_for_labels(void **state) {
  assert_contains(translate(*state, "t.csv", "A,B,then x\n1,Y,X\n2,N,\n"), "input A: 1, 2\n");
  assert_contains(translate(*state, "t.csv", "a,b,then x\n1,0,X\n,1,\n"), "cause a\n");
  assert_contains(translate(*state, "t.csv", "Plan,v1,v2\nthen x,X,\n"), "input Plan: v1, v2\n");
}

static const char *one_entry(harness *bench, const char *entry) {
  return text_format(bench->arena, "if n,then x\n\"%s\",X\n", entry);
}

/* Each with the condition that it stands for. */
static const char *const ENTRIES[][2] = {{"[1..5)", "n >= 1 and n < 5"},
                                         {"]1..5]", "n > 1 and n <= 5"},
                                         {"(1, 5]", "n > 1 and n <= 5"},
                                         {"18 – 64", "n >= 18 and n <= 64"},
                                         {"-5 to -1", "n >= -5 and n <= -1"},
                                         {">= 2 and < 3", "n >= 2 and n < 3"},
                                         {"< 0,5", "n < 0.5"},
                                         {"> $1,000.50", "n > 1000.50"},
                                         {">= $1,000", "n >= 1000"},
                                         {"£2,500", "n = \"£2,500\""},
                                         {"> 1.250", "n > 1.250"},
                                         {"n != gold", "not (n = gold)"},
                                         {"N >= 18", "n >= 18"},
                                         {"18 ≤ n < 65", "n >= 18 and n < 65"},
                                         {"between 1 and 5", "n >= 1 and n <= 5"},
                                         {"18 or older", "n >= 18"},
                                         {"5 kg and under", "n <= 5"},
                                         {"greater than 5", "n > 5"},
                                         {"upper or lower", "(n = upper or n = lower)"},
                                         {"10-20 kg", "n >= 10 and n <= 20"},
                                         {"<1, 7; >9", "(n < 1 or n = 7 or n > 9)"},
                                         {"1,2,3", "(n = 1 or n = 2 or n = 3)"},
                                         {"gold or silver", "(n = gold or n = silver)"},
                                         {"not(a, b)", "not (n = a or n = b)"},
                                         {"<> gold", "not (n = gold)"},
                                         {"2024-01", "n = \"2024-01\""},
                                         {"10k-50k", "n >= 10000 and n <= 50000"},
                                         {"500-2k", "n >= 500 and n <= 2000"},
                                         {"> $1.5m", "n > 1500000"},
                                         {"< 5m", "n < 5"},
                                         {"over 2 million EUR", "n > 2000000"},
                                         {"< 3万", "n < 30000"},
                                         {"> 1 000", "n > 1000"},
                                         {"> 1'000.5", "n > 1000.5"},
                                         {"> 1.234,5", "n > 1234.5"},
                                         {"> ₹1,00,000", "n > 100000"},
                                         {"< 2.0E+02", "n < 200"},
                                         {"EUR 10 — EUR 20", "n >= 10 and n <= 20"},
                                         {"< -$5", "n < -5"},
                                         {"5%‑10%", "n >= 5 and n <= 10"},
                                         {"[1,5)", "n >= 1 and n < 5"},
                                         {"[65, ∞)", "n >= 65"},
                                         {"65..", "n >= 65"},
                                         {"=< 5", "n <= 5"},
                                         {"18+ years", "n >= 18"},
                                         {"up to 5", "n <= 5"},
                                         {"5 or more items", "n >= 5"},
                                         {"no more than 5", "n <= 5"},
                                         {"not under 5", "n >= 5"},
                                         {"less than or equal to 5", "n <= 5"},
                                         {"equal to or greater than 5", "n >= 5"},
                                         {"max. 5", "n <= 5"},
                                         {"18 to under 65", "n >= 18 and n < 65"},
                                         {"over 5 up to 10", "n > 5 and n <= 10"},
                                         {">=18 <65", "n >= 18 and n < 65"},
                                         {"< 65 and >= 18", "n >= 18 and n < 65"},
                                         {"18 <= x < 65", "n >= 18 and n < 65"},
                                         {"under 18 or over 65", "(n < 18 or n > 65)"},
                                         {"over 5 years old", "n > 5"},
                                         {"1 day to 3 days", "n >= 1 and n <= 3"},
                                         {"3-5 working days", "n >= 3 and n <= 5"},
                                         {"18岁以上", "n >= 18"},
                                         {"不超过5", "n <= 5"},
                                         {"不满18", "n < 18"},
                                         {"all except a, b", "not (n = a or n = b)"},
                                         {"in (a, b)", "(n = a or n = b)"},
                                         {"not in {a, b}", "not (n = a or n = b)"},
                                         {"NA, EU", "(n = NA or n = EU)"},
                                         {"“ALL”, few", "(n = ALL or n = few)"},
                                         {"mail, both", "(n = mail or n = both)"},
                                         {"―", "true"},
                                         {"don’t care", "true"}};

static void entries_are_read_as_people_type_them(void **state) {
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(ENTRIES); i++)
    assert_contains(translate(bench, "t.csv", one_entry(bench, ENTRIES[i][0])),
                    text_format(bench->arena, "R[1]: if %s then", ENTRIES[i][1]));
}

static void an_ambiguous_entry_gets_a_message_that_names_its_cause(void **state) {
  static const char *const cases[][2] = {{"> 1,000", "may mark thousands or decimals"},
                                         {"> 1.000 €", "may mark thousands or decimals"},
                                         {"Y, N/A", "may be a value or mean any"},
                                         {"1,5", "one number or two"},
                                         {"X", "X may mean yes, no or any"},
                                         {"< 5 kg, > 9 g", "differ in their unit"},
                                         {"< 5, heavy", "'heavy' is no number or range"},
                                         {"> limit", "not a number"},
                                         {"[5..1]", "is empty"},
                                         {"#REF!", "a spreadsheet's error"},
                                         {"open, shut, not open", "may be a value or deny one"},
                                         {"gold, ALL", "may be a value or mean any"},
                                         {"gold, n.a.", "may be a value or mean any"},
                                         {"gold, silver, X", "may be a value or mean any"},
                                         {"< 5, N/A", "write - for any"},
                                         {"gold, gold/silver", "may be a value or a list"},
                                         {"a, b, a and b", "may be a value or a list"},
                                         {"before 1/2/2024", "may be a value or a range"},
                                         {"18 to 65 exclusive", "or a range"},
                                         {"10-50k", "may hold for the first too"},
                                         {"> 2700K", "kelvins or thousands"},
                                         {"500k-600k, > 1m", "differ in their unit"},
                                         {"1%-9%, > 0.5", "differ in their unit"},
                                         {"0-999, > 1.250", "thousands or decimals"},
                                         {"> 2.000", "thousands or decimals"},
                                         {"100,200,300", "one number or two"},
                                         {">= 18, < 65", "take in every number"},
                                         {"ditto", "write the entry out"},
                                         {"#####", "widen its column"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_contains(errors(bench, "t.csv", one_entry(bench, cases[i][0])), cases[i][1]);
    assert_contains(harness_messages(bench), "t.csv:2:");
  }
}

static void a_heading_may_declare_the_values(void **state) {
  harness *bench = *state;
  const char *text = translate(bench, "t.csv", "Age (16..99),\"Plan (a, b, c)\",then x\n>20,B,X\n");
  assert_contains(text, "input Age: 16..99\ninput Plan: a, b, c\n");
  assert_contains(errors(bench, "t.csv", "\"Plan (gold, silver)\",then x\nglod,X\n"),
                  "did you mean 'gold'?");
}

static void a_sheet_may_run_from_right_to_left(void **state) {
  assert_contains(
      translate(*state, "t.csv", "Notes,then Fare,Age （0..99）,Rule\nnew,half,<18,A\n"),
      "input Age: 0..99\n\noutput Fare: half\n");
}

static void an_action_is_typed_by_all_of_its_values(void **state) {
  static const char *const cases[][3] = {{"5", "12.5", "5.0..12.5"},
                                         {"-1", "1.2E+01", "-1..12"},
                                         {"５", "\"1 200,25\"", "5.00..1200.25"},
                                         {"2027-03-01", "2026-01-31", "2026-01-31..2027-03-01"},
                                         {"007", "8", "007, 8"},
                                         {"1E5", "8", "1E5, 8"},
                                         {"5", "free", "5, free"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(
        translate(bench, "t.csv",
                  text_format(bench->arena, "a,then x\nY,%s\nN,%s\n", cases[i][0], cases[i][1])),
        text_format(bench->arena, "output x: %s\n", cases[i][2]));
  translate(bench, "t.csv", "n (0..9),then x\n<5,5\n-,5.0\n");
  assert_ok(cm_check(bench->handle, bench->model));
}

static void cells_may_hold_dates(void **state) {
  static const char *const cases[][2] = {
      {"< 2027-03-01", "n < 2027-03-01"},
      {"before 2027-03-01", "n < 2027-03-01"},
      {"on or after 2027-03-01", "n >= 2027-03-01"},
      {"2027-03-01 or later", "n >= 2027-03-01"},
      {"until 2027-03-01", "n <= 2027-03-01"},
      {"2027-03-01 - 2027-03-31", "n >= 2027-03-01 and n <= 2027-03-31"},
      {"[2027-03-01..2027-04-01)", "n >= 2027-03-01 and n < 2027-04-01"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(translate(bench, "t.csv", one_entry(bench, cases[i][0])),
                    text_format(bench->arena, "R[1]: if %s then", cases[i][1]));
  assert_contains(harness_generate(bench, "format=csv"), ",2027-02-28,0");
  assert_contains(errors(bench, "t.csv", "n,then x\n< 2027-03-01,a\n> 5,b\n"),
                  "both dates and numbers");
  assert_contains(errors(bench, "t.csv", one_entry(bench, "< 2027-02-30")), "nor a date");
}

static void tables_are_chained_by_the_names_of_their_actions(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "t.csv",
                         "Table: Fees\nRate,Kg,then Fee\n<2,-,5\n>=2,<50,8\n>=2,>=50,9\n"
                         "Table: Rates\nKg (1..99),then Rate\n<30,1.5\n>=30,2\n"));
  const char *tests = harness_generate(bench, "format=csv");
  assert_contains(tests, "id,Kg,Rate,Fee\n");
  assert_contains(tests, ",29,1.5,5\n");
  assert_contains(tests, ",50,2.0,9\n");
  assert_contains(errors(bench, "t.csv", "Table: A\nx,then y\np,q\nTable: B\ny,then x\nq,p\n"),
                  "in a circle");
  assert_contains(
      errors(bench, "t.csv", "Table: A\nx,then y\nY,gold\nTable: B\ny,then z\nglod,p\n"),
      "did you mean 'gold'?");
}

static void a_suite_with_a_column_for_each_value_keeps_its_results(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "Age (0..99),then Fare\n<18,child\n>=21,adult\n");
  const char *saved = harness_file(
      bench, "s.csv", "id,Age,Fare = child,Fare = adult\n1,17,1,0\n2,19,0,0\n3,21,1,0\n");
  assert_int_equal(cm_coverage(bench->handle, bench->model, saved, &bench->output), CM_NEGATIVE);
  const char *report = buffer_string(&bench->written);
  assert_contains(report, "test 3 (line 4) expects Fare = child, but the spec says adult");
  assert_null(strstr(report, "2 (line 3) expects"));
  assert_null(strstr(report, "1 (line 2) expects"));
}

static void an_else_rule_applies_where_no_other_does(void **state) {
  const char *text = translate(*state, "t.csv", "plan,n,then x\ngold,<5,1\nsilver,-,2\nElse,,3\n");
  assert_contains(text, "input plan: gold, silver, \"(other)\"\n");
  assert_contains(text, "R[3]: if not rule_1 and not rule_2 then rule_3\n");
}

static void check_shows_gaps_and_conflicts_on_the_tables_own_lines(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "Age (0..99),then Fare\n<18,child\n19-65,adult\n>=65,senior\n");
  assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "Age = 18");
  assert_contains(harness_messages(bench), "Age = 65");
  assert_contains(harness_messages(bench), "t.csv:4:");
  translate(bench, "t.csv", "Age,then Admit\n[0..18),\n>=18,X\n");
  assert_ok(cm_check(bench->handle, bench->model));
}

static void words_for_the_rest_take_what_like_rules_leave(void **state) {
  harness *bench = *state;
  assert_contains(translate(bench, "t.csv", "n,then x\n0-17,a\n18-64,b\nother,c\n"),
                  "R[3]: if not rule_1 and not rule_2 then");
  const char *text =
      translate(bench, "t.csv", "m,n (0..99),then x\nY,<18,a\nY,other,b\nN,10-25,a\nN,else,b\n");
  assert_contains(text, "R[2]: if m and n >= 18 then");
  assert_contains(text, "R[4]: if not m and (n < 10 or n > 25) then");
  assert_contains(translate(bench, "t.csv", "m,p,then x\nY,gold,a\nY,else,b\nN,tin,c\n"),
                  "R[2]: if m and not (p = gold) then");
  assert_contains(translate(bench, "t.csv", "m,n,then x\nY,<5,a\nN,all,b\n"),
                  "R[2]: if not m then");
  assert_contains(translate(bench, "t.csv", "p,then x\ngold,a\nother,b\n"),
                  "input p: gold, other\n");
}

static void remarks_dittos_and_repeated_headings_change_nothing(void **state) {
  static const char *const layouts[] = {
      "p,n,then x\ngold,<5,X\ngold,>=5,\ntin,-,X\n",
      "p,n,then x\ngold,<5,X\n〃,>=5,N/A\np,n,then x\ntin,-,X\n",
      "p,n,then x\ngold,<5,X\n\"\"\"\",>=5,\ntin,-,X\n",
      "p,n,then x\n,(kg),\ngold,<5,X\ngold,>=5,\ntin,-,X\n",
      "Conditions,1,2,3,Remarks\np,gold,gold,tin,ok\nn,<5,>=5,-,ok\nActions,,,,ok\nx,X,,X,ok\n"};
  const char *first = translate(*state, "t.csv", layouts[0]);
  for (size_t i = 1; i < COUNT_OF(layouts); i++)
    assert_string_equal(translate(*state, "t.csv", layouts[i]), first);
  assert_contains(translate(*state, "t.csv", "a,then Comment\nY,hello\n"), "Comment = hello");
}

static void other_ways_of_keeping_rules_are_refused_by_name(void **state) {
  static const char *const cases[][2] = {
      {"RuleSet,fares\nRuleTable Fares,\nCONDITION,ACTION\n1,2\n", "Drools"},
      {"Min age,Max age,then x\n0,17,a\n18,64,b\n", "the ends of one range"},
      {"p,then x\ngold,a\ntin,b\nValid from May\n", "may be a footnote"},
      {"Age >=,then x\n18,a\n65,b\n", "ends in a comparison"},
      {"p,n,then x\ngold,<5,a\n,>=5,b\ntin,<5,c\n,>=5,d\n", "merged with the entry before"},
      {"p,n,then x\ngold,1,a\n\",2,b\n\",3,c\n", "if it is a ditto mark"},
      {"\"p (any, some)\",then x\nany,a\n", "may also stand for several"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(errors(*state, "t.csv", cases[i][0]), cases[i][1]);
}

static void codes_keep_their_zeros(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "Zip,then Zone\n01000-01999,east\n02000-99999,west\n");
  assert_contains(harness_generate(bench, "format=csv"), ",01999,");
  assert_contains(harness_generate(bench, "format=jsonl"), "\"Zip\": \"02000\"");
  const char *saved = harness_file(bench, "s.csv", "Zip\n1500\n");
  assert_contains(harness_generate(bench, text_format(bench->arena, "format=csv keep=%s", saved)),
                  "1,01500,");
}

static void a_suite_may_spell_its_numbers_as_a_spreadsheet_does(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "km (0.1..9000.0),then far\n>200,X\n");
  const char *saved = harness_file(bench, "s.csv", "km;far\n2.0E+02;0\n1E-01;0\n1.234,5;1\n");
  assert_contains(harness_generate(bench, text_format(bench->arena, "format=csv keep=%s", saved)),
                  "\n1,200.0,0\n2,0.1,0\n3,1234.5,1\n");
}

static void a_mark_in_a_suites_number_is_read_only_where_one_reading_fits(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "n (0..9000),then far\n>200,X\n");
  const char *saved = harness_file(bench, "s.csv", "n;far\n1,501;1\n1.502;1\n2.000;1\n");
  assert_contains(harness_generate(bench, text_format(bench->arena, "format=csv keep=%s", saved)),
                  "\n1,1501,1\n2,1502,1\n");
  assert_contains(harness_messages(bench), "may part thousands or decimals");
}

static void a_table_that_contradicts_itself_gets_no_suite_unless_allowed(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "Age (0..99),then Fare\n<18,child\n18-70,adult\n>=60,senior\n");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "rule_2 and rule_3 conflict");
  assert_contains(harness_messages(bench), "--allow conflict");
  const char *saved = harness_file(bench, "s.csv", "Age\n5\n");
  assert_int_equal(cm_coverage(bench->handle, bench->model, saved, &bench->output), CM_INVALID);
  assert_contains(harness_generate(bench, "allow=conflict format=csv"), ",59,");
  assert_contains(cm_job_summary(bench->handle), "rules conflict have no test");
}

static void rules_that_meet_only_outside_the_allowed_values_agree(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "\"n (0..2, 7..9)\",then x\n<=5,a\n>=4,b\n");
  assert_ok(cm_generate(bench->handle, bench->model, &bench->output));
  translate(bench, "t.csv", "n,n,then x\n>=0,<5,a\n>=5,-,b\n");
  assert_ok(cm_generate(bench->handle, bench->model, &bench->output));
}

static void one_mistake_is_one_finding(void **state) {
  static const char *const cases[][2] = {
      {"Plan,then Fee\ngold,0\ngold,5\ntin,9\n", "rule_1 and rule_2 conflict"},
      {"Plan,then Fee\n-,7\ngold,0\ntin,9\n", "rule_1 conflicts with rule_2 and rule_3"},
      {"Rule,n,then x\n1,<5,a\nelse,,b\nelse,,c\n", "else and else_3 conflict"},
      {"Hit policy: first\nRule,n,then x\nA,<5,a\nB,5-9,b\nC,2-7,c\nD,-,d\n",
       "C never applies: it is hidden by A and B"},
      {"n (0..9),then x\n<=9,a\n>20,b\n", "rule_2 never applies: no allowed values"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    translate(bench, "t.csv", cases[i][0]);
    assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
    assert_contains(harness_messages(bench), cases[i][1]);
    assert_contains(cm_job_summary(bench->handle), "1 warning;");
  }
}

static void every_rule_that_can_apply_is_tested(void **state) {
  harness *bench = *state;
  translate(bench, "t.csv", "Rule,Zone,then Van,Bike\n1,north,X,\n2,south,,X\nelse,,,\n");
  assert_contains(harness_generate(bench, "format=csv"), "(other)");
  translate(bench, "t.csv", "Rule,p,q,then x\nWide,Y,-,X\nNarrow,Y,Y,X\nNo,N,-,\nelse,,,\n");
  const char *tests = harness_generate(bench, "format=csv explain");
  assert_contains(tests, ",1,1,1,");
  assert_null(strstr(tests, "else"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_usual_layout_gives_the_same_spec),
      HARNESS_TEST(unmarked_actions_are_found_only_where_one_reading_is_left),
      HARNESS_TEST(rules_may_have_names_of_their_own),
      HARNESS_TEST(values_that_count_up_are_not_taken_for_labels),
      HARNESS_TEST(entries_are_read_as_people_type_them),
      HARNESS_TEST(an_ambiguous_entry_gets_a_message_that_names_its_cause),
      HARNESS_TEST(a_heading_may_declare_the_values),
      HARNESS_TEST(a_sheet_may_run_from_right_to_left),
      HARNESS_TEST(an_action_is_typed_by_all_of_its_values),
      HARNESS_TEST(cells_may_hold_dates),
      HARNESS_TEST(tables_are_chained_by_the_names_of_their_actions),
      HARNESS_TEST(a_suite_with_a_column_for_each_value_keeps_its_results),
      HARNESS_TEST(an_else_rule_applies_where_no_other_does),
      HARNESS_TEST(check_shows_gaps_and_conflicts_on_the_tables_own_lines),
      HARNESS_TEST(words_for_the_rest_take_what_like_rules_leave),
      HARNESS_TEST(remarks_dittos_and_repeated_headings_change_nothing),
      HARNESS_TEST(other_ways_of_keeping_rules_are_refused_by_name),
      HARNESS_TEST(codes_keep_their_zeros),
      HARNESS_TEST(a_suite_may_spell_its_numbers_as_a_spreadsheet_does),
      HARNESS_TEST(a_mark_in_a_suites_number_is_read_only_where_one_reading_fits),
      HARNESS_TEST(a_table_that_contradicts_itself_gets_no_suite_unless_allowed),
      HARNESS_TEST(rules_that_meet_only_outside_the_allowed_values_agree),
      HARNESS_TEST(one_mistake_is_one_finding),
      HARNESS_TEST(every_rule_that_can_apply_is_tested)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
