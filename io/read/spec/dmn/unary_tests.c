/* Unary tests: the entries of a table, allowed values, and the right side of `in`. */
#include <assert.h>

#include "io/read/numeral.h"
#include "io/read/spec/dmn/feel_parse.h"
#include "io/read/spec/dmn/lowering.h"

/* A test as it would read with its subject. */
static void describe(dmn_lowering *in, const char *joint, slice text) {
  in->at.text = slice_of(
      dmn_format(in, "%s %s %.*s", in->at.subject->text, joint, SLICE_ARGS(dmn_excerpt(text))));
}

static feel_value connect(dmn_lowering *in, term_op op, index_list operands) {
  if (operands.count == 1 && op != TERM_NOT)
    return feel_scalar(FEEL_BOOLEAN, operands.items[0]);
  return feel_scalar(FEEL_BOOLEAN,
                     dmn_written(in, (operation){.op = op}, operands.items, operands.count));
}

static uint32_t equals(dmn_lowering *in, feel_value other) {
  return feel_node(in, feel_compare(in, TERM_EQUAL, in->at.subject->value, other), FEEL_BOOLEAN);
}

/* A list holds the subject or not: an item of another kind just differs from it. */
uint32_t feel_list_contains(dmn_lowering *in, feel_value list, feel_value sought) {
  uint32_t found = NODE_FALSE;
  for (size_t i = 0; i < list.count && dmn_spend(in, 1); i++) {
    feel_value item = list.members[i].value;
    feel_kind kind = feel_kind_of(item), wanted = feel_kind_of(sought);
    uint32_t same =
        kind && wanted && kind != wanted
            ? dmn_unless(in, dmn_either(in, feel_is_present(in, item), feel_is_present(in, sought)))
            : feel_compare(in, TERM_EQUAL, sought, item).node;
    found = dmn_either(in, found, dmn_both(in, list.members[i].guard, dmn_holds(in, same)));
  }
  return found;
}

/* An expression is a condition if it speaks of the subject, or if it cannot be its value. */
static feel_value lower_value_test(dmn_lowering *in, const expression *tree) {
  feel_subject *subject = in->at.subject;
  subject->is_mentioned = false;
  feel_value value = feel_lower(in, tree);
  feel_kind kind = feel_kind_of(subject->value);
  bool is_literal = tree->index == FORM_TRUE || tree->index == FORM_FALSE;
  bool is_condition = subject->is_mentioned || (!is_literal && kind && kind != FEEL_BOOLEAN);
  if (feel_kind_of(value) == FEEL_BOOLEAN && is_condition)
    return feel_settle(in, value, FEEL_BOOLEAN);
  if (value.kind == FEEL_NULL && subject->is_mentioned)
    return value;
  describe(in, value.kind == FEEL_LIST ? "in" : "=", tree->span);
  if (feel_kind_of(value) == FEEL_LIST && kind != FEEL_LIST)
    return feel_scalar(FEEL_BOOLEAN,
                       feel_list_contains(in, feel_settle(in, value, FEEL_NULL), subject->value));
  return feel_scalar(FEEL_BOOLEAN, equals(in, value));
}

/* Whether each test is a literal of the subject's kind. */
static bool lists_values(dmn_lowering *in, const expression *first) {
  if (first->op != TERM_TEXT && first->op != TERM_DECIMAL)
    return false;
  for (const expression *each = first; each; each = each->next)
    if (each->op != first->op || each->index != FORM_NONE)
      return false;
  feel_kind kind = first->op == TERM_TEXT ? FEEL_TEXT : FEEL_NUMBER;
  feel_value subject = in->at.subject->value;
  dmn_suggest_type(in, subject, (dmn_type){.kind = kind});
  return first->next && feel_kind_of(subject) == kind && !subject.joined;
}

static feel_value lower_alternatives(dmn_lowering *in, const expression *first, slice text) {
  index_list operands = {0};
  bool are_values = first && lists_values(in, first);
  if (are_values) {
    uint32_t subject = feel_settle(in, in->at.subject->value, FEEL_NULL).node;
    (void)DMN_PUSH(in, operands, subject);
  }
  for (const expression *each = first; each && !dmn_failed(in); each = each->next) {
    uint32_t operand = are_values ? feel_lower(in, each).node
                                  : feel_node(in, feel_lower_test(in, each), FEEL_BOOLEAN);
    (void)DMN_PUSH(in, operands, operand);
  }
  if (operands.count != 1)
    describe(in, "in", text);
  return connect(in, are_values ? TERM_IN : TERM_OR, operands);
}

static feel_value lower_range(dmn_lowering *in, const expression *range) {
  assert(range->first && range->first->next);
  uint32_t ends[2];
  ends[0] = feel_node(in, feel_lower_test(in, range->first), FEEL_BOOLEAN);
  ends[1] = feel_node(in, feel_lower_test(in, range->first->next), FEEL_BOOLEAN);
  describe(in, "in", range->span);
  return connect(in, TERM_AND, (index_list){.items = ends, 2});
}

static feel_value lower_test_form(dmn_lowering *in, const expression *tree) {
  if (tree->index == FORM_LIST && feel_kind_of(in->at.subject->value) == FEEL_LIST)
    return dmn_unsupported(in, "a comparison of lists, structures or functions");
  if (tree->index == FORM_TESTS ||
      (tree->index == FORM_LIST && tree->first && lists_values(in, tree->first)))
    return lower_alternatives(in, tree->first, tree->span);
  if (tree->index == FORM_LIST) /* it has the subject or not, whatever else it holds */
    return feel_scalar(FEEL_BOOLEAN,
                       dmn_holds(in, lower_alternatives(in, tree->first, tree->span).node));
  if (tree->index == FORM_RANGE)
    return lower_range(in, tree);
  if (tree->index != FORM_COMPARISON)
    return lower_value_test(in, tree);
  feel_value side = feel_lower(in, tree->first);
  describe(in, comparison_symbol(tree->op), tree->first->span);
  return feel_compare(in, tree->op, in->at.subject->value, side);
}

feel_value feel_lower_test(dmn_lowering *in, const expression *tree) {
  if (!dmn_descend(in))
    return NULL_VALUE;
  slice text = in->at.text;
  feel_value passes = lower_test_form(in, tree);
  in->at.text = text;
  in->depth--;
  return passes;
}

/* "100,200" may well be a list, but "1,000" and "> 1,500" are hardly one. */
static bool splits_number(const expression *test) {
  const expression *next = test->next;
  const char *end = test->span.start + test->span.size;
  return next && next->op == TERM_DECIMAL && next->span.start == end + 1 &&
         is_ascii_digit(end[-1]) && strspn(next->span.start, "0123456789") == 3 &&
         (test->index == FORM_COMPARISON || *next->span.start == '0');
}

/* What a spreadsheet's author would write is valid FEEL too, with another meaning. */
static void warn_of_doubtful_tests(dmn_lowering *in, const expression *tests) {
  for (const expression *test = tests->first; test; test = test->next) {
    scanner text = {.rest = test->span};
    slice low, high;
    if (test->op == TERM_SUBTRACT && scan_loose_range(&text, &low, &high) && scan_end(&text))
      dmn_warn(in, "doubtful-value", "'%.*s' is a subtraction; write a range as [%.*s..%.*s]",
               SLICE_ARGS(test->span), SLICE_ARGS(low), SLICE_ARGS(high));
    if (splits_number(test))
      dmn_warn(in, "doubtful-value",
               "a comma within a number splits it into two values; write 1,000 as 1000");
  }
}

/* All of an entry may stand in not(...). */
static feel_value lower_entry(dmn_lowering *in, const expression *tests) {
  warn_of_doubtful_tests(in, tests);
  const expression *only = tests->first->next ? NULL : tests->first;
  if (!only || only->index != FORM_CALL || strcmp(only->first->text, "not") != 0 ||
      !only->first->next)
    return feel_lower_test(in, tests);
  slice denied = {.start = only->first->next->span.start};
  denied.size = (size_t)(only->span.start + only->span.size - 1 - denied.start);
  uint32_t passes = feel_node(in, lower_alternatives(in, only->first->next, denied), FEEL_BOOLEAN);
  describe(in, "not in", denied);
  return connect(in, TERM_NOT, (index_list){.items = &passes, 1});
}

bool dmn_is_dash(const char *text) {
  scanner rest = scanner_on(text);
  scan_symbol(&rest, "-");
  return feel_is_empty(rest);
}

uint32_t dmn_lower_tests(dmn_lowering *in, const xmlNode *element, const char *text,
                         feel_subject *subject) {
  if (dmn_is_dash(text))
    return NODE_TRUE;
  dmn_place outer = in->at;
  in->at.subject = subject;
  uint32_t passes =
      feel_node(in, dmn_lower_text(in, element, text, true, lower_entry), FEEL_BOOLEAN);
  in->at = outer;
  return passes;
}
