#include "tests/support/harness.h"

#include "base/limits.h"
#include "base/random.h"
#include "io/read/machine/term.h"
#include "io/syntax/fsm_words.h"
#include "io/syntax/javascript_words.h"

static cm_status read_word(parser *in, const expression *left, expression *read) {
  (void)left;
  read->op = TERM_NAME;
  return read_atom(in->job, in->arena, in->text, "a word", &read->text);
}

static const grammar WORDS = {FSM_OPERATORS, read_word, .after_operand = "')'"};

static parser parser_of(harness *bench, const grammar *language, scanner *text) {
  return (parser){language, bench->job, bench->arena, text, .remedy = "split it"};
}

static cm_status parse(harness *bench, const char *typed, expression **read) {
  scanner text = {slice_of(typed), {.line = 1, .column = 1}};
  parser in = parser_of(bench, &WORDS, &text);
  return parse_expression(&in, read);
}

static void put_tree(buffer *out, const expression *tree) {
  if (is_leaf(tree->op)) {
    buffer_text(out, tree->text);
    return;
  }
  buffer_text(out, tree->first->next ? "[" : "[~");
  for (const expression *operand = tree->first; operand; operand = operand->next) {
    buffer_text(out, operand->infix ? operand->infix->spelling : "");
    put_tree(out, operand);
  }
  buffer_char(out, ']');
}

static void a_run_of_one_precedence_is_one_node(void **state) {
  static const char *const cases[][2] = {{"a - b + c", "[a-b+c]"},
                                         {"(a - b) + c", "[[a-b]+c]"},
                                         {"a || b && c <= d + e || f", "[a||[b&&[c<=[d+e]]]||f]"},
                                         {"NOT a = b && c", "[[~[a=b]]&&c]"},
                                         {"!a = b", "[[~a]=b]"},
                                         {"-a - -1", "[[~a]--1]"},
                                         {"nothing order", "nothing"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    expression *read;
    buffer shown = {.arena = bench->arena};
    assert_ok(parse(bench, cases[i][0], &read));
    put_tree(&shown, read);
    assert_string_equal(buffer_string(&shown), cases[i][1]);
  }
}

static void each_node_has_its_span_and_place(void **state) {
  expression *read;
  assert_ok(parse(*state, " (ä + b)\n  < \"c d\"  ; e", &read));
  assert_true(slice_is(read->span, "(ä + b)\n  < \"c d\""));
  assert_true(slice_is(read->first->span, "ä + b"));
  assert_int_equal(read->first->first->next->where.column, 7);
  assert_true(slice_is(read->first->next->span, "\"c d\""));
  assert_int_equal(read->first->next->where.line, 2);
}

static const char *repeated(harness *bench, const char *before, const char *after, size_t times) {
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < 2 * times + 1; i++)
    buffer_text(&text, i < times ? before : i == times ? "a" : after);
  return buffer_string(&text);
}

static void only_nesting_is_limited(void **state) {
  harness *bench = *state;
  expression *read;
  assert_ok(parse(bench, repeated(bench, "a + ", " - a", 50000), &read));
  assert_ok(parse(bench, repeated(bench, "not (", ")", LIMIT_NESTING), &read));
  assert_int_equal(parse(bench, repeated(bench, "(", ")", LIMIT_NESTING + 1), &read),
                   CM_OVER_LIMIT);
  assert_int_equal(parse(bench, repeated(bench, "!", "", LIMIT_NESTING + 1), &read), CM_OVER_LIMIT);
}

static const term *random_term(arena *memory, rng *random, unsigned depth) {
  static const term_op ops[] = {TERM_NAME, TERM_NOT,      TERM_AND,   TERM_OR,
                                TERM_ADD,  TERM_SUBTRACT, TERM_EQUAL, TERM_AT_MOST};
  term made = {depth ? ops[rng_below(random, COUNT_OF(ops))] : TERM_NAME, .text = "a"};
  if (made.op != TERM_NAME)
    made.left = random_term(memory, random, depth - 1);
  if (made.op != TERM_NAME && made.op != TERM_NOT)
    made.right = random_term(memory, random, depth - 1);
  return arena_copy(memory, &made, 1, sizeof made);
}

static bool same_shape(const term *a, const term *b) {
  if (!a || !b)
    return a == b;
  return a->op == b->op && same_shape(a->left, b->left) && same_shape(a->right, b->right);
}

static void put_name(buffer *out, const void *model, const term *leaf) {
  (void)model;
  buffer_text(out, leaf->text);
}

static void a_written_term_reads_back_the_same(void **state) {
  const notation languages[] = {{FSM_OPERATORS, FSM_SUM, put_name},
                                {JAVASCRIPT_OPERATORS, 0, put_name}};
  harness *bench = *state;
  rng random = rng_stream(1, 0);
  for (size_t i = 0; i < 1000; i++) {
    const notation *language = &languages[i % 2];
    const term *written = random_term(bench->arena, &random, 4);
    buffer out = {.arena = bench->arena};
    put_term(&out, language, NULL, written);
    scanner text = scanner_on(buffer_string(&out));
    grammar words = {language->operators, read_word, .after_operand = "')'"};
    parser in = parser_of(bench, &words, &text);
    term *read;
    assert_ok(read_term(&in, bench->arena, NULL, &read));
    if (!scan_end(&text) || !same_shape(written, read))
      fail_msg("%s\n", out.bytes);
  }
}

static void comparisons_mirror_and_negate(void **state) {
  (void)state;
  for (int64_t left = 0; left < 3; left++) {
    const bool holds[] = {left<1, left == 1, left <= 1, left> 1, left != 1, left >= 1};
    for (term_op op = TERM_LESS; op <= TERM_AT_LEAST; op++) {
      assert_int_equal(comparison_holds(op, left, 1), holds[op - TERM_LESS]);
      assert_int_equal(comparison_holds(comparison_mirror(op), 1, left), holds[op - TERM_LESS]);
      assert_int_equal(comparison_holds(comparison_negation(op), left, 1), !holds[op - TERM_LESS]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {HARNESS_TEST(a_run_of_one_precedence_is_one_node),
                                     HARNESS_TEST(each_node_has_its_span_and_place),
                                     HARNESS_TEST(only_nesting_is_limited),
                                     HARNESS_TEST(a_written_term_reads_back_the_same),
                                     HARNESS_TEST(comparisons_mirror_and_negate)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
