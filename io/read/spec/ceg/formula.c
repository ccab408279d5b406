/* Expressions as operations of the dataflow graph, with a check of their kinds and their digits. */
#include "io/read/spec/ceg/lowering.h"
#include "model/date.h"

/* The text of a part of a longer sum or product is cut to its last operand. */
enum { LONGEST_PART = 200 };

cm_status push_node(ceg_lowering *lower, uint32_t node) {
  PUSH(lower->file->scratch, lower->stack, node);
  return lower->flow->status;
}

uint32_t reduce_nodes(ceg_lowering *lower, size_t base, operation added) {
  size_t count = lower->stack.count - base;
  lower->stack.count = base;
  return dataflow_add(lower->flow, added, lower->stack.items + base, count);
}

const char *type_with_article(term_type type) {
  static const char *const names[] = {[TYPE_BOOLEAN] = "a condition",
                                      [TYPE_NUMBER] = "a number",
                                      [TYPE_TEXT] = "a choice",
                                      [TYPE_DATE] = "a date"};
  return names[type];
}

static const char *quoted(const ceg_lowering *lower, const expression *typed) {
  const char *text = one_line_copy(lower->file->scratch, typed->span);
  return text ? text : "";
}

/* An output answers for its own values. */
static bool may_be_undefined(const ceg_lowering *lower, size_t node) {
  const operation *each = &lower->flow->nodes.items[node];
  const uint32_t *operands = node_operands(lower->flow, node);
  bool may = each->op == TERM_DIVIDE && may_be_zero(lower->bounds.items[operands[1]]);
  for (size_t i = 0; i < each->count; i++)
    may |= lower->divides.items[operands[i]];
  return may && each->type != TYPE_BOOLEAN && each->op != TERM_SELECT;
}

cm_status check_digits(ceg_lowering *lower, const expression *typed) {
  const dataflow *flow = lower->flow;
  TRY(flow->status);
  for (size_t node = lower->bounds.count; node < flow->nodes.count; node++) {
    term_type type = flow->nodes.items[node].type;
    number_bounds found = {0};
    if (type == TYPE_NUMBER || type == TYPE_DATE)
      found = bound_node(flow, lower->bounds.items, node);
    PUSH(lower->file->scratch, lower->bounds, found);
    PUSH(lower->file->scratch, lower->divides, may_be_undefined(lower, node));
  }
  if (!typed || bounds_fit(lower->bounds.items[flow->nodes.count - 1]))
    return CM_OK;
  return refuse(lower->file->job, typed->where,
                "to be exact, this may need more than the limit of %d digits; narrow the ranges, "
                "or give a part of it to an output, which rounds it",
                RATIONAL_DIGITS);
}

/* Completes an operation that stands for `typed`. Out of memory, it fails the graph. */
static operation written(ceg_lowering *lower, const expression *typed, operation added) {
  added.origin = added.origin ? MIN(added.origin, lower->origin) : lower->origin;
  added.where = typed->where;
  added.label = lower->label;
  added.text = added.text ? added.text : one_line_copy(lower->flow->arena, typed->span);
  if (!added.text)
    lower->flow->status = CM_NO_MEMORY;
  return added;
}

static cm_status add_written(ceg_lowering *lower, const expression *typed, size_t base,
                             operation added, uint32_t *node) {
  *node = reduce_nodes(lower, base, written(lower, typed, added));
  return lower->flow->status;
}

/* ---- Values -------------------------------------------------------------------------------- */

static cm_status read_constant(ceg_lowering *lower, const expression *typed, operation *constant) {
  int64_t day;
  if (looks_like_date(slice_of(typed->text))) {
    TRY(day_of_date(lower->file, typed->text, typed->where, &day));
    *constant = (operation){rational_of(day), TERM_DECIMAL, .type = TYPE_DATE};
    return CM_OK;
  }
  rational number = rational_from_text(slice_of(typed->text));
  int128 limit = power_of_ten(INPUT_DIGITS);
  if (rational_failed(number) || int128_abs(number.numerator) >= limit ||
      number.denominator > limit)
    return refuse(lower->file->job, typed->where,
                  "this number is past the limit of %d digits; round it, or use a larger unit",
                  INPUT_DIGITS);
  *constant = (operation){number, TERM_DECIMAL, .type = TYPE_NUMBER};
  return CM_OK;
}

static cm_status lower_leaf(ceg_lowering *lower, const expression *typed,
                            const value_domain *domain, uint32_t *node) {
  size_t base = lower->stack.count;
  operation added = {rational_of(typed->index), TERM_DECIMAL, .type = TYPE_BOOLEAN};
  if (typed->op == TERM_DECIMAL) {
    TRY(read_constant(lower, typed, &added));
  } else if (typed->op == TERM_TEXT) {
    added = (operation){rational_of(dataflow_symbol(lower->flow, slice_of(typed->text))),
                        TERM_DECIMAL, TYPE_TEXT, .domain = domain, .text = typed->text};
  } else if (typed->op != TERM_INTEGER) {
    if (lower->node_of[typed->index] == NODE_NULL)
      return CM_INVALID;
    added = (operation){.op = TERM_NAME, .text = lower->file->symbols.items[typed->index].name};
    TRY(push_node(lower, lower->node_of[typed->index]));
  }
  return add_written(lower, typed, base, added, node);
}

static bool is_whole(const ceg_lowering *lower, uint32_t node) {
  return lower->bounds.items[node].grid == 1;
}

/* TYPE_UNKNOWN if the kinds do not fit. */
static term_type result_type(term_op op, term_type left, term_type right) {
  if (left == TYPE_NUMBER && right == TYPE_NUMBER)
    return TYPE_NUMBER;
  if (op == TERM_SUBTRACT && left == TYPE_DATE && right == TYPE_DATE)
    return TYPE_NUMBER;
  bool moves_date = left == TYPE_DATE && right == TYPE_NUMBER;
  if (op == TERM_ADD)
    moves_date |= left == TYPE_NUMBER && right == TYPE_DATE;
  return moves_date && (op == TERM_ADD || op == TERM_SUBTRACT) ? TYPE_DATE : TYPE_UNKNOWN;
}

static cm_status check_kinds(ceg_lowering *lower, const expression *right, const uint32_t sides[2],
                             term_type *type) {
  job *job = lower->file->job;
  term_type kinds[] = {node_type(lower, sides[0]), node_type(lower, sides[1])};
  *type = result_type(right->infix->op, kinds[0], kinds[1]);
  if (*type == TYPE_UNKNOWN)
    return invalid(job, right->where, "%s %s %s has no meaning; %s", type_with_article(kinds[0]),
                   right->infix->spelling, type_with_article(kinds[1]),
                   kinds[0] == TYPE_DATE || kinds[1] == TYPE_DATE
                       ? "a date less a date is days, and a date plus or less days is a date"
                       : "arithmetic takes numbers");
  TRY(check_digits(lower, NULL));
  if (*type == TYPE_DATE && !is_whole(lower, sides[kinds[0] == TYPE_DATE]))
    return invalid(job, right->where, "a date moves by whole days; put floor( ) around them");
  return CM_OK;
}

/* The text of a run of operators up to this operand; NULL when out of memory. */
static const char *text_up_to(ceg_lowering *lower, const expression *run, const expression *last) {
  arena *arena = lower->flow->arena;
  slice part = {run->span.start, (size_t)(last->span.start - run->span.start) + last->span.size};
  if (last->next && part.size > LONGEST_PART)
    return text_format(arena, "... %s %s", last->infix->spelling, quoted(lower, last));
  size_t open = 0, size = 0;
  for (; size < run->span.size && (size < part.size || open > 0); size++)
    open += (size_t)((part.start[size] == '(') - (part.start[size] == ')' && open > 0));
  return one_line_copy(arena, last->next ? (slice){part.start, size} : run->span);
}

static cm_status lower_arithmetic(ceg_lowering *lower, const expression *run, uint32_t *node) {
  TRY(lower_value(lower, run->first, NULL, node));
  for (const expression *right = run->first->next; right; right = right->next) {
    uint32_t sides[] = {*node, NO_INDEX};
    operation added = {.op = right->infix->op};
    TRY(lower_value(lower, right, NULL, &sides[1]));
    TRY(check_kinds(lower, right, sides, &added.type));
    NEED(added.text = text_up_to(lower, run, right));
    *node = dataflow_add(lower->flow, written(lower, run, added), sides, 2);
    TRY(check_digits(lower, right));
  }
  return CM_OK;
}

/* A function, or a minus sign. */
static cm_status lower_function(ceg_lowering *lower, const expression *call, uint32_t *node) {
  size_t base = lower->stack.count;
  bool takes_dates = call->op == TERM_MIN || call->op == TERM_MAX;
  term_type type = TYPE_NUMBER;
  if (call->op == TERM_SUBTRACT)
    TRY(push_node(lower, dataflow_constant(lower->flow, TYPE_NUMBER, rational_of(0))));
  for (const expression *operand = call->first; operand; operand = operand->next) {
    TRY(lower_value(lower, operand, NULL, node));
    term_type own = node_type(lower, *node);
    type = takes_dates && operand == call->first && own == TYPE_DATE ? own : type;
    if (own != type)
      return invalid(lower->file->job, operand->where, "'%s' is %s, where %s must stand",
                     quoted(lower, operand), type_with_article(own), type_with_article(type));
    TRY(push_node(lower, *node));
  }
  TRY(add_written(lower, call, base, (operation){.op = call->op, .type = type}, node));
  return check_digits(lower, call);
}

/* ---- Conditions ---------------------------------------------------------------------------- */

/* Pushes what is compared with the value on the stack at `base`. */
static cm_status push_compared(ceg_lowering *lower, const expression *comparison, size_t base,
                               const expression *side) {
  job *job = lower->file->job;
  uint32_t node;
  TRY(lower_value(lower, side, NULL, &node));
  term_type left = node_type(lower, lower->stack.items[base]), right = node_type(lower, node);
  if (left != right || left == TYPE_BOOLEAN)
    return invalid(job, side->where, "'%s' is %s, and cannot be compared with '%s', which is %s%s",
                   quoted(lower, comparison->first), type_with_article(left), quoted(lower, side),
                   type_with_article(right),
                   left == TYPE_DATE || right == TYPE_DATE ? "; a date is written as 2027-03-01"
                                                           : "");
  if (left == TYPE_TEXT && comparison->op != TERM_IN && !is_equality(comparison->op))
    return invalid(job, comparison->where,
                   "the values of '%s' have no order; compare it with =, != or in",
                   quoted(lower, comparison->first));
  return push_node(lower, node);
}

/* In the graph null differs from every number, but a division by zero is to leave an equality
   undecided, as it does an order. "x < x" is false, or else null. */
static cm_status pass_on_undefined(ceg_lowering *lower, uint32_t *equality) {
  dataflow *flow = lower->flow;
  uint32_t typed = *equality;
  TRY(check_digits(lower, NULL));
  for (size_t i = 0; i < flow->nodes.items[typed].count; i++) {
    uint32_t side = node_operands(flow, typed)[i];
    if (lower->divides.items[side])
      *equality =
          dataflow_join(flow, TERM_XOR, *equality, dataflow_join(flow, TERM_LESS, side, side));
  }
  return CM_OK;
}

static cm_status lower_comparison(ceg_lowering *lower, const expression *typed, uint32_t *node) {
  size_t base = lower->stack.count;
  const expression *right = typed->first->next;
  TRY(lower_value(lower, typed->first, NULL, node));
  TRY(push_node(lower, *node));
  if (typed->op != TERM_IN)
    TRY(push_compared(lower, typed, base, right));
  for (const expression *item = typed->op == TERM_IN ? right->first : NULL; item; item = item->next)
    TRY(push_compared(lower, typed, base, item));
  operation added = {.op = typed->op};
  if (right->infix->negated)
    NEED(added.text = text_format(lower->flow->arena, "%s in %s", quoted(lower, typed->first),
                                  quoted(lower, right)));
  TRY(add_written(lower, typed, base, added, node));
  if (typed->op == TERM_IN || is_equality(typed->op))
    TRY(pass_on_undefined(lower, node));
  if (!right->infix->negated)
    return CM_OK;
  TRY(push_node(lower, *node));
  return add_written(lower, typed, base, (operation){.op = TERM_NOT}, node);
}

/* E, M and O, over the stack from `base` on, which this replaces by the operands of an AND. */
static cm_status push_counting(ceg_lowering *lower, size_t base, bool at_least_one) {
  dataflow *flow = lower->flow;
  uint32_t some = lower->stack.items[base], several = NODE_FALSE;
  for (size_t i = base + 1; i < lower->stack.count; i++) {
    uint32_t next = lower->stack.items[i], pair = dataflow_join(flow, TERM_AND, some, next);
    several = i == base + 1 ? pair : dataflow_join(flow, TERM_OR, several, pair);
    some = dataflow_join(flow, TERM_OR, some, next);
  }
  lower->stack.count = base;
  TRY(push_node(lower, dataflow_join(flow, TERM_NOT, several, NO_INDEX)));
  return at_least_one ? push_node(lower, some) : CM_OK;
}

static cm_status lower_logic(ceg_lowering *lower, const expression *typed, uint32_t *node) {
  static const term_op ops[] = {[CONNECTIVE_AND] = TERM_AND,      [CONNECTIVE_OR] = TERM_OR,
                                [CONNECTIVE_XOR] = TERM_XOR,      [CONNECTIVE_NAND] = TERM_AND,
                                [CONNECTIVE_NOR] = TERM_OR,       [CONNECTIVE_EXCLUSIVE] = TERM_AND,
                                [CONNECTIVE_INCLUSIVE] = TERM_OR, [CONNECTIVE_ONE] = TERM_AND,
                                [CONNECTIVE_REQUIRES] = TERM_OR,  [CONNECTIVE_CONFLICT] = TERM_AND};
  size_t base = lower->stack.count;
  for (const expression *operand = typed->first; operand; operand = operand->next) {
    TRY(lower_condition(lower, operand, node));
    TRY(push_node(lower, *node));
  }
  if (typed->op == TERM_NOT)
    return add_written(lower, typed, base, (operation){.op = TERM_NOT}, node);
  connective kind = typed->index;
  /* Nobody wrote the operator within a constraint's notation, so it can only be stuck. */
  operation added = {.op = ops[kind], .origin = kind < CONNECTIVE_EXCLUSIVE ? 0 : FROM_TARGET};
  if (kind == CONNECTIVE_REQUIRES)
    lower->stack.items[base] =
        dataflow_join(lower->flow, TERM_NOT, lower->stack.items[base], NO_INDEX);
  else if (kind >= CONNECTIVE_EXCLUSIVE && kind != CONNECTIVE_INCLUSIVE)
    TRY(push_counting(lower, base, kind == CONNECTIVE_ONE));
  TRY(add_written(lower, typed, base, added, node));
  if (kind != CONNECTIVE_NAND && kind != CONNECTIVE_NOR)
    return CM_OK;
  TRY(push_node(lower, *node));
  return add_written(lower, typed, base, (operation){.op = TERM_NOT, .origin = FROM_TARGET}, node);
}

/* The depth of this recursion is bounded by LIMIT_NESTING. */
cm_status lower_value(ceg_lowering *lower, const expression *typed, const value_domain *domain,
                      uint32_t *node) {
  if (is_leaf(typed->op))
    return lower_leaf(lower, typed, domain, node);
  if (is_connective(typed->op) || typed->op == TERM_CALL)
    return lower_logic(lower, typed, node);
  if (is_comparison(typed->op) || typed->op == TERM_IN)
    return lower_comparison(lower, typed, node);
  return is_arithmetic(typed->op) && typed->first->next ? lower_arithmetic(lower, typed, node)
                                                        : lower_function(lower, typed, node);
}

cm_status lower_condition(ceg_lowering *lower, const expression *typed, uint32_t *node) {
  TRY(lower_value(lower, typed, NULL, node));
  if (node_type(lower, *node) == TYPE_BOOLEAN)
    return CM_OK;
  bool is_input =
      typed->op == TERM_VARIABLE && lower->file->symbols.items[typed->index].kind == SYMBOL_INPUT;
  return invalid(lower->file->job, typed->where,
                 "'%s' is %s; compare it with a value, by =, !=, <, <=, >, >= or in",
                 quoted(lower, typed),
                 is_input ? "an input" : type_with_article(node_type(lower, *node)));
}
