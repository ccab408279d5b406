#include "io/read/spec/rules/headings.h"

#include "io/read/spec/rules/vocabulary.h"
#include "io/syntax/scanner.h"

static const char *const words[] = {
    [HEADING_CONDITIONS] = "condition,conditions,condition stub,cause,causes,input,inputs,if,when,"
                           "given,条件,条件桩,原因,输入",
    [HEADING_ACTIONS] = "action,actions,action stub,effect,effects,output,outputs,outcome,outcomes,"
                        "result,results,expected,expected result,then,动作,动作桩,结果,输出",
    [HEADING_RULES] = "rule,rules,rule id,rule no,rule no.,rule #,rule name,id,#,no,no.,case,"
                      "test case,scenario,规则,序号,编号",
    [HEADING_NOTES] = "note,notes,comment,comments,remark,remarks,annotation,annotations,"
                      "description,rationale,备注,说明,注释",
    [HEADING_ELSE] = "else,otherwise,all other cases,all others,否则"};

heading heading_of_word(slice text) {
  for (heading part = HEADING_CONDITIONS; part < COUNT_OF(words); part++)
    if (is_among(text, words[part]))
      return part;
  return HEADING_NONE;
}

/* Takes the text up to a colon, and the colon. */
static slice take_to_colon(scanner *text) {
  scanner start = *text, end = *text;
  while (!scan_end(text) && scanner_take(text) != ':')
    end = *text;
  return scanner_between(&start, &end);
}

heading heading_of(const char *text) {
  scanner rest = {.rest = slice_of(text)};
  slice word = take_to_colon(&rest);
  return scan_end(&rest) ? heading_of_word(word) : HEADING_NONE;
}

heading take_heading(const char **name) {
  scanner rest = {.rest = slice_of(*name)}, plain = rest;
  heading part = heading_of_word(take_to_colon(&rest));
  if (part != HEADING_CONDITIONS && part != HEADING_ACTIONS) {
    bool condition =
        scan_keyword(&plain, "if") || scan_keyword(&plain, "when") || scan_keyword(&plain, "given");
    part = condition                      ? HEADING_CONDITIONS
           : scan_keyword(&plain, "then") ? HEADING_ACTIONS
                                          : HEADING_NONE;
    rest = plain;
  }
  if (part != HEADING_NONE && !scan_end(&rest))
    *name = rest.rest.start;
  return part;
}

heading heading_of_code(const char *text) {
  if (!*text || !strchr("CAEcae", *text))
    return HEADING_NONE;
  const char *digits = text + 1 + (text[1] == '[');
  if (!is_ascii_digit(*digits))
    return HEADING_NONE;
  return *text == 'C' || *text == 'c' ? HEADING_CONDITIONS : HEADING_ACTIONS;
}

bool is_policy_line(const char *first, const char *second, slice *policy) {
  scanner line = {.rest = slice_of(first)};
  scan_symbol(&line, "#");
  if (!scan_keyword(&line, "hit") || !scan_keyword(&line, "policy"))
    return false;
  if (!scan_symbol(&line, ":"))
    scan_symbol(&line, "=");
  *policy = scan_end(&line) ? slice_of(second) : scan_rest(&line);
  return true;
}

const char *table_name_in(const char *text) {
  scanner line = {.rest = slice_of(text)};
  bool named = scan_keyword(&line, "table") && scan_symbol(&line, ":") && !scan_end(&line);
  return named ? line.rest.start : NULL;
}

cm_status set_hit_policy(rule_table *table, slice name, uint32_t line) {
  static const char *const names[][2] = {
      [HIT_ANY] = {"any", "a"}, [HIT_UNIQUE] = {"unique", "u"}, [HIT_FIRST] = {"first", "f"}};
  for (hit_policy policy = 0; policy < COUNT_OF(names); policy++) {
    if (slice_is_word(name, names[policy][0]) || slice_is_word(name, names[policy][1])) {
      table->policy = policy;
      return CM_OK;
    }
  }
  return invalid(table->job, table_line(table, line),
                 "the hit policy '%.*s' is not supported; use UNIQUE, ANY or FIRST",
                 SLICE_ARGS(name));
}
