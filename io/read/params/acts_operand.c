#include "io/read/params/acts_operand.h"

enum { MOST_OPERAND_PAIRS = 1 << 20 };

/* Up to here a double holds every whole number. */
static const double LARGEST_EXACT = 9007199254740992.0;

/* ---- From one kind of operand to another ----------------------------------------------------- */

static bool truth_of(const char *text, bool *truth) {
  *truth = slice_is_word(slice_of(text), "true");
  return *truth || slice_is_word(slice_of(text), "false");
}

static bool is_condition(declarations *declared, const operand *given, wire *holds) {
  bool truth, other;
  *holds = given->holds;
  if (given->kind == WORD && truth_of(given->typed.text, &truth)) {
    *holds = truth ? WIRE_TRUE : WIRE_FALSE;
    return true;
  }
  if (given->kind != PARAMETER)
    return given->kind == CONDITION;
  const parameter *flag = &declared->model->parameters.items[given->parameter];
  const value *values = flag->values.items;
  if (flag->values.count > 2 || !truth_of(values[0].names.items[0], &truth))
    return false;
  *holds = wire_is(values[0].holds, truth);
  return flag->values.count == 1 || (truth_of(values[1].names.items[0], &other) && other != truth);
}

static cm_status mismatch(declarations *declared, const operand *given, const char *wanted) {
  uint32_t unknown;
  if (given->kind == WORD)
    TRY(require_parameter(declared, slice_of(given->typed.text), KIND_CONSTRAINT,
                          given->typed.where, &unknown));
  return bad_constraint(declared->job, given->typed.where, "expected %s here", wanted);
}

cm_status operand_condition(declarations *declared, const operand *given, wire *holds) {
  return is_condition(declared, given, holds) ? CM_OK : mismatch(declared, given, "a condition");
}

static cm_status to_numbers(declarations *declared, const operand *given, scale *numbers) {
  arena *scratch = declared->scratch;
  if (given->kind == NUMBERS) {
    *numbers = given->numbers;
    return CM_OK;
  }
  *numbers = (scale){.numeric = true, .count = 1};
  if (given->kind == PARAMETER) {
    domain *values;
    TRY(domain_of(declared, given->parameter, &values));
    if (!values->numeric)
      return mismatch(declared, given, "a parameter whose values are numbers");
    numbers->count = values->numbers.count;
    NEED(numbers->points =
             arena_copy(scratch, values->numbers.points, numbers->count, sizeof(scale_point)));
  } else if (given->kind == CONSTANT && given->typed.numeric) {
    ALLOC(scratch, numbers->points, 1);
    numbers->points[0] = (scale_point){.number = given->typed.number, .holds = WIRE_TRUE};
  } else {
    return mismatch(declared, given, "a number");
  }
  for (size_t i = 0; i < numbers->count; i++)
    numbers->points[i].key = "";
  return scale_sort(scratch, SIZE_MAX, numbers);
}

/* ---- Operations ---------------------------------------------------------------------------- */

static bool is_whole(double number) {
  return number > -LARGEST_EXACT && number < LARGEST_EXACT && number == (double)(int64_t)number;
}

static double calculate(int32_t symbol, double a, double b) {
  if (symbol == '/' || symbol == '%') {
    int64_t whole = symbol == '/' ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b;
    return (double)whole;
  }
  return symbol == '+' ? a + b : symbol == '-' ? a - b : a * b;
}

/* Joins the points of a sorted scale that have the same number. */
static void join_equal_numbers(circuit *logic, scale *numbers) {
  size_t kept = 0;
  for (const scale_point *each = numbers->points; each < numbers->points + numbers->count; each++)
    if (kept && numbers->points[kept - 1].number == each->number)
      numbers->points[kept - 1].holds =
          circuit_or(logic, numbers->points[kept - 1].holds, each->holds);
    else
      numbers->points[kept++] = *each;
  numbers->count = kept;
}

cm_status operand_calculate(declarations *declared, operand *left, int32_t symbol,
                            const operand *right) {
  scale a, b, result = {.numeric = true};
  TRY(to_numbers(declared, left, &a));
  TRY(to_numbers(declared, right, &b));
  if (a.count * b.count > MOST_OPERAND_PAIRS)
    return refuse(declared->job, right->typed.where,
                  "arithmetic may combine %s pairs of values; give the parameters fewer",
                  grouped(MOST_OPERAND_PAIRS).text);
  ALLOC(declared->scratch, result.points, a.count * b.count);
  for (const scale_point *x = a.points; x < a.points + a.count; x++)
    for (const scale_point *y = b.points; y < b.points + b.count; y++) {
      if (y->number == 0 && (symbol == '/' || symbol == '%'))
        continue;
      if (!is_whole(x->number) || !is_whole(y->number) ||
          !is_whole(calculate(symbol, x->number, y->number)))
        return bad_constraint(declared->job, left->typed.where,
                              "arithmetic is for whole numbers of at most 15 digits");
      result.points[result.count++] =
          (scale_point){.key = "",
                        .number = calculate(symbol, x->number, y->number),
                        .holds = circuit_and(&declared->model->logic, x->holds, y->holds)};
    }
  TRY(scale_sort(declared->scratch, SIZE_MAX, &result));
  join_equal_numbers(&declared->model->logic, &result);
  *left = (operand){.kind = NUMBERS, .numbers = result, .typed.where = left->typed.where};
  return job_poll(declared->job);
}

/* ACTS lets a constant go with or without quotes, whatever the parameter's type. */
static cm_status compare_with_typed(declarations *declared, uint32_t index, comparator wanted,
                                    const operand *with, wire *holds) {
  domain *values;
  TRY(domain_of(declared, index, &values));
  constant typed = with->typed;
  typed.numeric = values->numeric && slice_to_real(slice_of(typed.text), &typed.number);
  stretch same = scale_find(&values->texts, &(scale_point){.key = typed.text});
  if (with->kind == WORD && same.first == same.end)
    return bad_constraint(declared->job, typed.where,
                          "'%s' is neither a parameter nor a value of '%s'", typed.text,
                          declared->model->parameters.items[index].name);
  return compare_with_constant(declared, index, wanted, &typed, holds);
}

static bool is_typed(const operand *given) {
  return given->kind == CONSTANT || given->kind == WORD;
}

cm_status operand_compare(declarations *declared, const operand *left, comparator wanted,
                          const operand *right, wire *holds) {
  wire a, b;
  if ((wanted == IS_EQUAL || wanted == IS_UNEQUAL) && is_condition(declared, left, &a) &&
      is_condition(declared, right, &b)) {
    *holds = wire_is(circuit_xor(&declared->model->logic, a, b), wanted == IS_UNEQUAL);
    return CM_OK;
  }
  if (left->kind == PARAMETER && right->kind == PARAMETER)
    return compare_parameters(declared, left->parameter, wanted, right->parameter,
                              right->typed.where, holds);
  if (left->kind == PARAMETER && is_typed(right))
    return compare_with_typed(declared, left->parameter, wanted, right, holds);
  if (right->kind == PARAMETER && is_typed(left))
    return compare_with_typed(declared, right->parameter, comparator_mirror(wanted), left, holds);
  scale first, second;
  TRY(to_numbers(declared, left, &first));
  TRY(to_numbers(declared, right, &second));
  return compare_scales(declared, &first, wanted, &second, holds);
}
