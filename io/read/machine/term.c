#include "io/read/machine/term.h"

#include "base/limits.h"

typedef struct term_maker {
  const parser *in;
  arena *arena;
  operator_check *check;
} term_maker;

typedef struct subterm {
  term *root;
  location where;
  size_t depth;
} subterm;

static cm_status make_leaf(const term_maker *maker, const expression *typed, subterm *made) {
  term leaf = {.op = typed->op, .number = typed->index, .text = typed->text};
  if (leaf.op == TERM_INTEGER && !slice_to_integer(slice_of(leaf.text), &leaf.number))
    leaf.number = datum_of(leaf.text).number;
  *made = (subterm){arena_copy(maker->arena, &leaf, 1, sizeof leaf), typed->where, 0};
  return made->root ? CM_OK : CM_NO_MEMORY;
}

/* Replaces `left` with the operator's result. */
static cm_status apply(const term_maker *maker, term_op op, subterm *left, subterm right) {
  term tree = {.op = op, .left = left->root, .right = right.root};
  NEED(left->root = arena_copy(maker->arena, &tree, 1, sizeof tree));
  left->depth = MAX(left->depth, right.depth) + 1;
  if (left->depth >= LIMIT_NESTING)
    return refuse_nesting(maker->in, left->where);
  return maker->check ? maker->check(maker->in, &tree, left->where, right.where) : CM_OK;
}

static cm_status make_term(const term_maker *maker, const expression *typed, subterm *made) {
  if (is_leaf(typed->op))
    return make_leaf(maker, typed, made);
  TRY(make_term(maker, typed->first, made));
  if (typed->op == TERM_NOT)
    return apply(maker, TERM_NOT, made, (subterm){0});
  subterm right = *made;
  if (!typed->first->next) { /* a minus sign */
    TRY(make_leaf(maker, &(expression){TERM_INTEGER, .text = "0", .where = typed->where}, made));
    return apply(maker, TERM_SUBTRACT, made, right);
  }
  for (const expression *operand = typed->first->next; operand; operand = operand->next) {
    TRY(make_term(maker, operand, &right));
    TRY(apply(maker, operand->infix->op, made, right));
  }
  return CM_OK;
}

cm_status term_of_expression(const parser *in, arena *arena, const expression *typed, term **made) {
  subterm whole;
  TRY(make_term(&(term_maker){in, arena, NULL}, typed, &whole));
  *made = whole.root;
  return CM_OK;
}

cm_status read_term(parser *in, arena *arena, operator_check *check, term **read) {
  expression *typed;
  subterm made;
  TRY(parse_expression(in, &typed));
  TRY(make_term(&(term_maker){in, arena, check}, typed, &made));
  *read = made.root;
  return CM_OK;
}
