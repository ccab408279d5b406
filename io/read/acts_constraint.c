/* The constraints of ACTS. From the loosest: `=>`, `||`, `&&`, `!`, the comparisons, `+ -` and
   `* / %`. Arithmetic is on whole numbers, as in C; a comparison with a division by zero fails. */
#include "base/limits.h"
#include "io/read/acts.h"
#include "io/read/compare.h"

enum { MOST_OPERAND_PAIRS = 1 << 20 };

/* Up to here a double holds every whole number. */
static const double LARGEST_EXACT = 9007199254740992.0;

typedef enum operand_kind { CONDITION, PARAMETER, CONSTANT, WORD, NUMBERS } operand_kind;

typedef struct operand {
  operand_kind kind;
  wire holds;         /* of a condition */
  uint32_t parameter; /* of a parameter */
  constant typed;     /* of a constant, or of a word that names no parameter; all have a place */
  scale numbers;      /* each number that arithmetic may give, and when it does */
} operand;

typedef struct parser {
  declarations *declared;
  scanner text;
  size_t depth;
} parser;

/* ---- From one kind of operand to another ----------------------------------------------------- */

static bool truth_of(const char *text, bool *truth) {
  *truth = slice_is_word(slice_of(text), "true");
  return *truth || slice_is_word(slice_of(text), "false");
}

static bool is_condition(const parser *parse, const operand *given, wire *holds) {
  bool truth, other;
  *holds = given->holds;
  if (given->kind == WORD && truth_of(given->typed.text, &truth)) {
    *holds = truth ? WIRE_TRUE : WIRE_FALSE;
    return true;
  }
  if (given->kind != PARAMETER)
    return given->kind == CONDITION;
  const parameter *flag = &parse->declared->model->parameters.items[given->parameter];
  const value *values = flag->values.items;
  if (flag->values.count > 2 || !truth_of(values[0].names.items[0], &truth))
    return false;
  *holds = wire_is(values[0].holds, truth);
  return flag->values.count == 1 || (truth_of(values[1].names.items[0], &other) && other != truth);
}

static cm_status mismatch(const parser *parse, const operand *given, const char *wanted) {
  uint32_t unknown;
  if (given->kind == WORD)
    TRY(require_parameter(parse->declared, slice_of(given->typed.text), KIND_CONSTRAINT,
                          given->typed.where, &unknown));
  return bad_constraint(parse->declared->job, given->typed.where, "expected %s here", wanted);
}

static cm_status to_condition(const parser *parse, const operand *given, wire *holds) {
  return is_condition(parse, given, holds) ? CM_OK : mismatch(parse, given, "a condition");
}

static cm_status to_numbers(const parser *parse, const operand *given, scale *numbers) {
  arena *scratch = parse->declared->scratch;
  if (given->kind == NUMBERS) {
    *numbers = given->numbers;
    return CM_OK;
  }
  *numbers = (scale){.numeric = true, .count = 1};
  if (given->kind == PARAMETER) {
    domain *values;
    TRY(domain_of(parse->declared, given->parameter, &values));
    if (!values->numeric)
      return mismatch(parse, given, "a parameter whose values are numbers");
    numbers->count = values->numbers.count;
    NEED(numbers->points =
             arena_copy(scratch, values->numbers.points, numbers->count, sizeof(scale_point)));
  } else if (given->kind == CONSTANT && given->typed.numeric) {
    ALLOC(scratch, numbers->points, 1);
    numbers->points[0] = (scale_point){.number = given->typed.number, .holds = WIRE_TRUE};
  } else {
    return mismatch(parse, given, "a number");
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

static cm_status combine(const parser *parse, operand *left, int32_t symbol, const operand *right) {
  declarations *declared = parse->declared;
  scale a, b, result = {.numeric = true};
  TRY(to_numbers(parse, left, &a));
  TRY(to_numbers(parse, right, &b));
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
static cm_status compare_with_typed(const parser *parse, uint32_t index, comparator wanted,
                                    const operand *with, wire *holds) {
  domain *values;
  TRY(domain_of(parse->declared, index, &values));
  constant typed = with->typed;
  typed.numeric = values->numeric && slice_to_real(slice_of(typed.text), &typed.number);
  stretch same = scale_find(&values->texts, &(scale_point){.key = typed.text});
  if (with->kind == WORD && same.first == same.end)
    return bad_constraint(parse->declared->job, typed.where,
                          "'%s' is neither a parameter nor a value of '%s'", typed.text,
                          parse->declared->model->parameters.items[index].name);
  return compare_with_constant(parse->declared, index, wanted, &typed, holds);
}

static bool is_typed(const operand *given) {
  return given->kind == CONSTANT || given->kind == WORD;
}

static cm_status compare(const parser *parse, const operand *left, comparator wanted,
                         const operand *right, wire *holds) {
  wire a, b;
  if ((wanted == IS_EQUAL || wanted == IS_UNEQUAL) && is_condition(parse, left, &a) &&
      is_condition(parse, right, &b)) {
    *holds = wire_is(circuit_xor(&parse->declared->model->logic, a, b), wanted == IS_UNEQUAL);
    return CM_OK;
  }
  if (left->kind == PARAMETER && right->kind == PARAMETER)
    return compare_parameters(parse->declared, left->parameter, wanted, right->parameter,
                              right->typed.where, holds);
  if (left->kind == PARAMETER && is_typed(right))
    return compare_with_typed(parse, left->parameter, wanted, right, holds);
  if (right->kind == PARAMETER && is_typed(left))
    return compare_with_typed(parse, right->parameter, comparator_mirror(wanted), left, holds);
  scale first, second;
  TRY(to_numbers(parse, left, &first));
  TRY(to_numbers(parse, right, &second));
  return compare_scales(parse->declared, &first, wanted, &second, holds);
}

/* ---- Grammar ------------------------------------------------------------------------------- */

static cm_status read_implication(parser *parse, operand *read);

static cm_status read_quoted(parser *parse, slice *text) {
  location opened = scan_location(&parse->text);
  int32_t mark = scanner_take(&parse->text);
  text->start = parse->text.rest.start;
  for (int32_t taken = 0; taken != mark;) {
    text->size = (size_t)(parse->text.rest.start - text->start);
    if (!(taken = scanner_take(&parse->text)))
      return bad_constraint(parse->declared->job, opened, "this is not closed by a %c", mark);
  }
  return CM_OK;
}

static cm_status read_primary(parser *parse, operand *read) {
  job *job = parse->declared->job;
  *read = (operand){.kind = CONSTANT, .typed.where = scan_location(&parse->text)};
  if (scan_symbol(&parse->text, "(")) {
    if (++parse->depth > LIMIT_NESTING)
      return refuse(job, read->typed.where, "brackets may nest %d deep; split the constraint",
                    LIMIT_NESTING);
    TRY(read_implication(parse, read));
    parse->depth--;
    return scan_symbol(&parse->text, ")") ? CM_OK : expected(job, &parse->text, "')'");
  }
  slice text;
  if (scan_peek(&parse->text) == '"' || scan_peek(&parse->text) == '\'') {
    TRY(read_quoted(parse, &text));
  } else if (scan_number(&parse->text, &text)) {
    read->typed.numeric = slice_to_real(text, &read->typed.number);
  } else if (scan_word(&parse->text, &text)) {
    TRY(find_parameter(parse->declared, text, &read->parameter));
    read->kind = read->parameter == NO_INDEX ? WORD : PARAMETER;
  } else {
    return expected(job, &parse->text, "a parameter or a value");
  }
  NEED(read->typed.text = text_copy(parse->declared->scratch, text));
  return CM_OK;
}

static cm_status read_arithmetic(parser *parse, bool sum, operand *read) {
  TRY(sum ? read_arithmetic(parse, false, read) : read_primary(parse, read));
  for (;;) {
    int32_t symbol = scan_peek(&parse->text);
    if (sum ? symbol != '+' && symbol != '-' : symbol != '*' && symbol != '/' && symbol != '%')
      return CM_OK;
    scanner_take(&parse->text);
    operand right;
    TRY(sum ? read_arithmetic(parse, false, &right) : read_primary(parse, &right));
    TRY(combine(parse, read, symbol, &right));
  }
}

static cm_status read_comparison(parser *parse, operand *read) {
  static const struct {
    const char *symbol;
    comparator meaning;
  } comparators[] = {{"==", IS_EQUAL},    {"=", IS_EQUAL}, {"!=", IS_UNEQUAL}, {"<=", IS_AT_MOST},
                     {">=", IS_AT_LEAST}, {"<", IS_LESS},  {">", IS_GREATER}};
  TRY(read_arithmetic(parse, true, read));
  scanner ahead = parse->text;
  if (scan_symbol(&ahead, "=>"))
    return CM_OK;
  for (size_t c = 0; c < COUNT_OF(comparators); c++)
    if (scan_symbol(&parse->text, comparators[c].symbol)) {
      operand right;
      TRY(read_arithmetic(parse, true, &right));
      wire holds;
      TRY(compare(parse, read, comparators[c].meaning, &right, &holds));
      *read = (operand){.kind = CONDITION, .holds = holds, .typed.where = read->typed.where};
      break;
    }
  return CM_OK;
}

static cm_status read_negation(parser *parse, operand *read) {
  size_t negations = 0;
  while (scan_symbol(&parse->text, "!"))
    negations++;
  TRY(read_comparison(parse, read));
  if (!negations)
    return CM_OK;
  TRY(to_condition(parse, read, &read->holds));
  read->holds = wire_is(read->holds, negations % 2 == 0);
  read->kind = CONDITION;
  return CM_OK;
}

typedef cm_status operand_reader(parser *parse, operand *read);

/* `a => b => c` is `!a || !b || c`. */
static cm_status read_chain(parser *parse, operand_reader *read_link, const char *symbol,
                            operand *read) {
  TRY(read_link(parse, read));
  wire_list links = {0};
  for (bool more = scan_symbol(&parse->text, symbol); more || links.count;) {
    wire holds;
    TRY(to_condition(parse, read, &holds));
    PUSH(parse->declared->scratch, links, wire_is(holds, !more || symbol[0] != '='));
    if (!more) {
      read->kind = CONDITION;
      read->holds = circuit_fold(&parse->declared->model->logic,
                                 symbol[0] == '&' ? GATE_AND : GATE_OR, links.items, links.count);
      break;
    }
    TRY(read_link(parse, read));
    more = scan_symbol(&parse->text, symbol);
  }
  return CM_OK;
}

static cm_status read_conjunction(parser *parse, operand *read) {
  return read_chain(parse, read_negation, "&&", read);
}

static cm_status read_disjunction(parser *parse, operand *read) {
  return read_chain(parse, read_conjunction, "||", read);
}

static cm_status read_implication(parser *parse, operand *read) {
  return read_chain(parse, read_disjunction, "=>", read);
}

cm_status acts_read_constraint(declarations *declared, scanner text, location where) {
  parser parse = {declared, text, 0};
  operand read;
  wire holds;
  TRY(read_implication(&parse, &read));
  scan_symbol(&parse.text, ";");
  if (!scan_end(&parse.text))
    return expected(declared->job, &parse.text, "'&&', '||', '=>' or the end of the constraint");
  TRY(to_condition(&parse, &read, &holds));
  return declare_constraint(declared, holds, (slice){0}, where);
}
