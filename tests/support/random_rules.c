#include "tests/support/random_rules.h"

#include <stdlib.h>

#include "base/random.h"

enum { MOST_PARTS = 512, MOST_LINES = 16, GRADE = 2, AMOUNT = 3 };
enum { X, Y, Z, KIND, CAUSE_A };

typedef enum part_op {
  NUMBER,
  INPUT,
  LET,
  PLUS,
  MINUS,
  TIMES,
  OVER,
  LEAST,
  GREATEST,
  ABSOLUTE,
  FLOOR,
  COMPARE,
  KIND_IN, /* `number` has a bit for each value */
  GRADE_IS,
  CAUSE,
  NOT,
  AND,
  OR
} part_op;

typedef struct part {
  part_op op;
  int number; /* a constant in halves, an input, a sign, or a value */
  int bit;    /* of a comparison */
  const struct part *left, *right;
} part;

typedef struct line {
  bool is_else;
  const part *condition; /* NULL for a bare else */
  int result, grade;
  const part *amount;
} line;

typedef struct rule_book {
  rules_recipe recipe;
  rng random;
  part parts[MOST_PARTS];
  size_t part_count;
  int comparison_count;
  bool has_grade; /* so that conditions may read it */
  const part *let, *constraint;
  line lines[MOST_LINES];
  size_t line_count;
} rule_book;

static const char *const signs[] = {"<", "<=", ">", ">=", "=", "!="};
static const char *const grades[] = {"low", "middle", "high"};

/* ---- Making them ---- */

static int pick(rule_book *book, size_t bound) { return (int)rng_below(&book->random, bound); }

static const part *add(rule_book *book, part added) {
  if (book->part_count == MOST_PARTS || book->comparison_count == 64)
    abort();
  added.bit = added.op == COMPARE || added.op == KIND_IN ? book->comparison_count++ : 0;
  book->parts[book->part_count] = added;
  return &book->parts[book->part_count++];
}

static const part *make_constant(rule_book *book) {
  int halves = pick(book, 4) ? 2 * pick(book, 5) : pick(book, 7);
  return add(book, (part){NUMBER, .number = halves});
}

static const part *make_number(rule_book *book, int depth) {
  int way = depth ? pick(book, 10) : 0;
  if (way < 2)
    return add(book, book->let && !pick(book, 4) ? (part){.op = LET}
                                                 : (part){INPUT, .number = pick(book, 3)});
  static const part_op ops[] = {PLUS, MINUS, TIMES, OVER, LEAST, GREATEST, ABSOLUTE, FLOOR};
  part made = {ops[way - 2], .left = make_number(book, depth - 1)};
  bool may_vary = (made.op != TIMES && made.op != OVER) || book->recipe.products;
  if (made.op == OVER && !book->recipe.flawed)
    may_vary = false;
  if (made.op < ABSOLUTE)
    made.right = may_vary && pick(book, 4) ? make_number(book, depth - 1)
                                           : add(book, (part){NUMBER, .number = 1 + pick(book, 6)});
  return add(book, made);
}

static const part *make_condition(rule_book *book, int depth) {
  int way = pick(book, depth ? 16 : 8);
  if (way < 4) {
    part made = {COMPARE, pick(book, COUNT_OF(signs)), .left = make_number(book, way % 2)};
    /* An input alone is compared only with one of its steps. */
    made.right = way == 3                 ? make_number(book, 0)
                 : made.left->op == INPUT ? add(book, (part){NUMBER, .number = 2 * pick(book, 4)})
                                          : make_constant(book);
    return add(book, made);
  }
  if (way == 4)
    return add(book, (part){KIND_IN, .number = 1 + pick(book, 6)});
  if (way == 5 && book->has_grade)
    return add(book, (part){GRADE_IS, .number = pick(book, 3)});
  if (way < 8)
    return add(book, (part){CAUSE, .number = pick(book, 2)});
  part made = {way == 8 ? NOT : way % 2 ? AND : OR, .left = make_condition(book, depth - 1)};
  made.right = made.op == NOT ? NULL : make_condition(book, depth - 1);
  return add(book, made);
}

static void make_lines(rule_book *book, int result) {
  bool is_output = result >= GRADE;
  for (int i = 0, count = 1 + is_output + pick(book, 2); i < count; i++) {
    line made = {is_output && i && !(book->recipe.flawed && !pick(book, 5)), .result = result};
    bool closes = made.is_else && i + 1 == count && !(book->recipe.flawed && !pick(book, 3));
    made.condition = closes ? NULL : make_condition(book, is_output ? 1 : 2);
    made.grade = pick(book, 3);
    if (result == AMOUNT)
      made.amount = pick(book, 2) ? make_number(book, 1) : make_constant(book);
    book->lines[book->line_count++] = made;
  }
}

static void add_slip(rule_book *book) {
  for (;;) {
    part *changed = &book->parts[pick(book, book->part_count)];
    if (changed->op == NUMBER)
      changed->number += 2;
    else if (changed->op == COMPARE)
      changed->number = (changed->number + 1 + pick(book, 5)) % (int)COUNT_OF(signs);
    else if (changed->op == AND || changed->op == OR)
      changed->op = AND + OR - changed->op;
    else
      continue;
    return;
  }
}

/* ---- Writing them ---- */

static void put_part(buffer *out, const part *each) {
  static const char *const names[] = {
      [PLUS] = "+",    [MINUS] = "-",      [TIMES] = "*",      [OVER] = "/",
      [LEAST] = "min", [GREATEST] = "max", [ABSOLUTE] = "abs", [FLOOR] = "floor",
      [NOT] = "not ",  [AND] = "and",      [OR] = "or"};
  static const char *const kinds[] = {"", "p", "q", "p, q", "r", "p, r", "q, r"};
  if (!each->left) {
    if (each->op == NUMBER)
      buffer_format(out, each->number % 2 ? "%d.5" : "%d", each->number / 2);
    else if (each->op == KIND_IN)
      buffer_format(out, "kind in (%s)", kinds[each->number]);
    else if (each->op == GRADE_IS)
      buffer_format(out, "grade = %s", grades[each->number]);
    else
      buffer_char(out,
                  each->op == LET ? 'v' : (char)((each->op == INPUT ? 'x' : 'a') + each->number));
    return;
  }
  bool is_call = (each->op >= LEAST && each->op <= FLOOR) || each->op == NOT;
  buffer_format(out, "%s(", is_call ? names[each->op] : "");
  put_part(out, each->left);
  if (each->right) {
    buffer_format(out, is_call ? ", %.0s" : " %s ",
                  each->op == COMPARE ? signs[each->number] : names[each->op]);
    put_part(out, each->right);
  }
  buffer_char(out, ')');
}

static const char *write_book(arena *arena, const rule_book *book) {
  buffer out = {.arena = arena};
  buffer_format(&out,
                "input x: 0..5\ninput y: -2..2\ninput z: 0.0..0.4\ninput kind: p, q, r\n"
                "cause a, b\neffect e, f\noutput grade: low, middle, high\noutput amount: %s\n"
                "let v = ",
                book->recipe.flawed ? "-2.0..6.0" : "-9999.0..9999.0");
  put_part(&out, book->let);
  buffer_text(&out, "\nK: require a or ");
  put_part(&out, book->constraint);
  for (size_t i = 0; i < book->line_count; i++) {
    const line *each = &book->lines[i];
    buffer_format(&out, "\nL%zu: %s%s", i, each->is_else ? "else " : "",
                  each->condition ? "if " : "");
    if (each->condition) {
      put_part(&out, each->condition);
      buffer_text(&out, " then ");
    }
    if (each->result == GRADE)
      buffer_format(&out, "grade = %s", grades[each->grade]);
    else
      buffer_text(&out, each->amount ? "amount = " : each->result ? "f" : "e");
    if (each->amount)
      put_part(&out, each->amount);
  }
  buffer_char(&out, '\n');
  return buffer_string(&out);
}

random_rules make_random_rules(arena *arena, uint64_t seed, rules_recipe recipe) {
  rule_book *book = arena_alloc(arena, 1, sizeof *book);
  /* The named quantity and the constraint never divide by zero. */
  book->recipe.products = recipe.products;
  book->random = rng_stream(seed, 0);
  book->let = make_number(book, 1);
  book->constraint = make_condition(book, 0);
  book->recipe = recipe;
  make_lines(book, GRADE);
  book->has_grade = true;
  make_lines(book, 0);
  make_lines(book, 1);
  make_lines(book, AMOUNT);
  for (unsigned i = 0; i < recipe.slips; i++)
    add_slip(book);
  return (random_rules){write_book(arena, book), book};
}

size_t random_rule_count(const random_rules *rules) { return rules->book->line_count; }

void rules_point(size_t point, int64_t steps[RULE_INPUTS]) {
  static const size_t sizes[RULE_INPUTS] = {6, 5, 5, 3, 2, 2};
  for (size_t i = 0; i < RULE_INPUTS; point /= sizes[i++])
    steps[i] = (int64_t)(point % sizes[i]) - (i == Y ? 2 : 0);
}

/* ---- Evaluating them ---- */

/* With a positive denominator, or 0 after a division by zero. A truth is 0 or 1. */
typedef struct fraction {
  int64_t top, bottom;
} fraction;

typedef struct book_evaluation {
  const rule_book *book;
  const int64_t *steps;
  rules_outcome outcome;
} book_evaluation;

static const fraction UNDEFINED = {0, 0};

static fraction truth(bool holds) { return (fraction){holds, 1}; }

static int64_t round_down(fraction number) {
  return number.top / number.bottom - (number.top % number.bottom < 0);
}

static fraction combine(const part *each, fraction a, fraction b) {
  int64_t left = a.top * b.bottom, right = b.top * a.bottom, both = a.bottom * b.bottom;
  switch (each->op) {
  case PLUS:
    return (fraction){left + right, both};
  case MINUS:
    return (fraction){left - right, both};
  case TIMES:
    return (fraction){a.top * b.top, both};
  case OVER:
    return right < 0 ? (fraction){-left, -right} : (fraction){left, right};
  case LEAST:
    return left < right ? a : b;
  case GREATEST:
    return left > right ? a : b;
  case AND:
    return truth(a.top && b.top);
  case OR:
    return truth(a.top || b.top);
  default: {
    const bool holds[] = {left<right, left <= right, left> right, left >= right, left == right,
                          left != right};
    return truth(holds[each->number]);
  }
  }
}

static fraction value_of_leaf(const book_evaluation *at, const part *each) {
  switch (each->op) {
  case NUMBER:
    return (fraction){each->number, 2};
  case INPUT:
    return (fraction){at->steps[each->number], each->number == Z ? 10 : 1};
  case KIND_IN:
    return truth(each->number >> at->steps[KIND] & 1);
  case GRADE_IS:
    return truth(at->outcome.results[GRADE] == each->number);
  default:
    return truth(at->steps[CAUSE_A + each->number]);
  }
}

static fraction value_of(book_evaluation *at, const part *each) {
  if (each->op == LET)
    return value_of(at, at->book->let);
  fraction a = each->left ? value_of(at, each->left) : value_of_leaf(at, each), result = a;
  fraction b = each->right ? value_of(at, each->right) : a;
  bool settles = each->op == OR; /* an operand with this value does, even beside an undefined one */
  if ((each->op == AND || each->op == OR) &&
      ((a.bottom && a.top == settles) || (b.bottom && b.top == settles)))
    result = truth(settles);
  else if (!a.bottom || !b.bottom)
    result = UNDEFINED;
  else if (each->right)
    result = combine(each, a, b);
  else if (each->op == NOT)
    result = truth(!a.top);
  else if (each->op == ABSOLUTE || each->op == FLOOR)
    result = each->op == FLOOR ? (fraction){round_down(a), 1} : (fraction){llabs(a.top), a.bottom};
  if ((each->op == COMPARE || each->op == KIND_IN) && result.top)
    at->outcome.comparisons |= UINT64_C(1) << each->bit;
  return result;
}

static void apply_line(book_evaluation *at, size_t index) {
  const line *each = &at->book->lines[index];
  int64_t value = each->result == GRADE ? each->grade : 1;
  int64_t *result = &at->outcome.results[each->result];
  if (each->amount) {
    fraction exact = value_of(at, each->amount);
    at->outcome.divides_by_zero |= !exact.bottom;
    if (!exact.bottom)
      return;
    value = round_down((fraction){20 * llabs(exact.top) + exact.bottom, 2 * exact.bottom});
    value = exact.top < 0 ? -value : value;
  }
  if (at->outcome.givers[each->result])
    at->outcome.conflict |= *result != value;
  else
    *result = value;
  at->outcome.givers[each->result] |= 1U << index;
}

rules_outcome evaluate_rules_at(const random_rules *rules, const int64_t steps[RULE_INPUTS]) {
  book_evaluation at = {rules->book, steps, {.results = {0, 0, NO_VALUE, NO_VALUE}}};
  at.outcome.allowed = value_of(&at, at.book->constraint).top || steps[CAUSE_A];
  bool taken = false;
  for (size_t i = 0; i < at.book->line_count; i++) {
    const line *each = &at.book->lines[i];
    fraction holds = each->condition ? value_of(&at, each->condition) : truth(true);
    taken &= each->is_else;
    at.outcome.divides_by_zero |= !taken && !holds.bottom;
    if (!taken && holds.top)
      apply_line(&at, i);
    taken |= holds.top != 0;
  }
  return at.outcome;
}
