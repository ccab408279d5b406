/* Rules with values, as a graph of typed operations: what a circuit is to logic alone.

   Every value is a `rational`. A boolean is 0 or 1, a date its day, a text its symbol, and a list a
   hash of its items. Null, as of a gap or a division by zero, is RATIONAL_UNDEFINED. It passes
   through arithmetic and ordering, equals only itself, and is the third value of Kleene's logic. */
#pragma once

#include "base/job.h"
#include "base/map.h"
#include "model/rational.h"
#include "model/step_set.h"
#include "model/term.h"

/* What an input or an output can be. A test gives each input a *step*: a number in units of its
   last decimal place, a day, 0 or 1, or the place of a text among the choices. */
typedef struct value_domain {
  term_type type;
  int64_t low, high; /* steps */
  unsigned decimals;
  index_list symbols;     /* of a choice, for each step from 0 */
  bool nullable;          /* the step after `high` is null */
  bool open;              /* its bounds, places or choices are assumed: a record may hold others */
  bool whole;             /* an open number has no fractions all the same */
  step_interval declared; /* the half steps of an open number or date that a record may hold */
  unsigned padded_digits; /* of a code such as 01999, which is text to all but the rules; else 0 */
} value_domain;

static inline int64_t domain_last_step(const value_domain *domain) {
  return domain->high + domain->nullable;
}

rational domain_value(const value_domain *domain, int64_t step);

/* False if no step has this value. */
bool domain_step(const value_domain *domain, rational value, int64_t *step);

/* Whether a number or a date keeps what is declared of an open domain. */
bool domain_admits(const value_domain *domain, rational value);

/* The last step of a number or a date that is at most the constant; `low` - 1 if there is none. */
int64_t domain_step_at_most(const value_domain *domain, rational constant);

/* Where an operation comes from, which tells the slips that it can have. */
typedef enum operation_origin {
  FROM_READER,  /* it joins what people wrote, and has none */
  FROM_TARGET,  /* an effect or a node, or a relation as one of its conditions: it can be stuck */
  FROM_FORMULA, /* one use of a name, a constant or an operator, as it was written */
  FROM_CELL     /* the same within a table's entry, whose logic nobody wrote */
} operation_origin;

/* A function that no solver can see into, such as a power. */
typedef rational opaque_function(const rational *operands, size_t count);

enum { MOST_CALL_OPERANDS = 8 };

/* An operation comes after its operands.

   op                      operands
   TERM_DECIMAL            none: it is `constant`, of any type, and null if that is undefined
   TERM_VARIABLE           none: it is input number `index`
   TERM_NAME               what it is one use of
   TERM_NOT, TERM_HOLDS    one; the second is false for null
   TERM_AND, _OR, _XOR     any number
   + - * /, comparisons    two
   TERM_MIN, TERM_MAX      one or more
   TERM_ABS, TERM_FLOOR    one
   TERM_ROUND              one, to `index` places, halves away from zero
   TERM_IN                 a value, then those that it may equal
   TERM_SELECT             pairs of a condition and a value: the first that holds, else null
   TERM_LIST               such pairs: all that hold. As a text, it is those values joined; with a
                           domain, it is an object, whose keys are the domain's texts
   TERM_CALL               those of `function` */
typedef struct operation {
  rational constant; /* its denominator is 10 to the places that were typed */
  term_op op;
  term_type type;
  operation_origin origin;
  uint32_t index;
  const value_domain *domain; /* of an input or an output, a use of one, or a text given to one */
  opaque_function *function;
  const char *text; /* as typed; NULL only if it is FROM_READER */
  location where;
  const char *label; /* of its line or rule, or NULL */

  /* Set by dataflow_add. */
  uint32_t first, count; /* in the graph's operands */
  uint32_t canonical;    /* the first operation that always has the same value by its form */
} operation;

/* An input, or a result that a test observes. */
typedef struct dataflow_port {
  const char *name;
  uint32_t node;
  const char *description; /* or NULL */
} dataflow_port;

/* A line of a spec, or a rule of a table. */
typedef struct dataflow_rule {
  const char *label;
  location where;
  uint32_t condition; /* its own, and used by no other rule; of a bare `else`, a constant */
  uint32_t applies;   /* the condition holds, and none above it in its chain does */
  bool is_else;       /* it follows the rule before it in a chain */
} dataflow_rule;

/* A constraint, which every test keeps; or a `test` line, which one test must meet. */
typedef struct dataflow_condition {
  const char *label, *text;
  location where;
  uint32_t holds;
} dataflow_condition;

typedef enum hazard_kind {
  HAZARD_CONFLICT, /* rules give one result different values, or overlap where they must not */
  HAZARD_GAP,      /* a result gets no value */
  HAZARD_DIVISION, /* a rule or a result depends on a division by zero */
  HAZARD_RANGE     /* a result leaves its declared range */
} hazard_kind;

/* What --all-rules says of a rule that a conflict, or else a division by zero, excludes. */
static inline const char *excluded_by_hazard(hazard_kind kind) {
  return kind == HAZARD_CONFLICT ? "conflict" : "division by zero";
}

/* A flaw that the rules may have. `check` asks whether it occurs for inputs that are allowed. */
typedef struct dataflow_hazard {
  hazard_kind kind;
  const char *subject; /* the result's name, or the division as typed */
  location where;
  uint32_t occurs;
  index_list rules; /* those that bear on it; the ones that apply to an example are to blame */
} dataflow_hazard;

/* Once adding fails, the rest give node 0, so a builder checks `status` once. */
typedef struct dataflow {
  arena *arena;
  LIST(operation) nodes;
  index_list operands;
  text_list symbols;
  LIST(dataflow_port) inputs, results;
  LIST(dataflow_rule) rules;
  LIST(dataflow_condition) constraints, hand_tests;
  LIST(dataflow_hazard) hazards;
  uint32_t allowed; /* all constraints hold */
  uint32_t valid;   /* they do, and no conflict or division by zero occurs: a test may be this */
  bool rounds; /* + - * / round as in model/decimal128.h, though a solver takes them as exact */
  map forms, symbol_of_text;
  cm_status status;
} dataflow;

enum { NODE_NULL, NODE_FALSE, NODE_TRUE };

/* Starts with the three constants above, and with every test valid. */
cm_status dataflow_open(arena *arena, dataflow *flow);

/* A model's graph never changes: add to a copy, in which its nodes mean the same. What is added
   there is canonical only among its like, and the copy takes nothing but nodes. */
cm_status dataflow_copy(arena *arena, const dataflow *original, dataflow *copy);

/* Adds exactly this operation. A TERM_NAME gets its operand's type and domain, and a connective or
   a comparison is a boolean. `operands` must not point into the graph. */
uint32_t dataflow_add(dataflow *flow, operation added, const uint32_t *operands, size_t count);

/* The same for a reader's own operations, of one or two operands; `b` may be NO_INDEX. They have
   the type of `a`, unless they are booleans. */
uint32_t dataflow_join(dataflow *flow, term_op op, uint32_t a, uint32_t b);
uint32_t dataflow_constant(dataflow *flow, term_type type, rational constant);

/* The name and the domain must last as long as the graph. */
uint32_t dataflow_input(dataflow *flow, const char *name, location where,
                        const value_domain *domain);

uint32_t dataflow_symbol(dataflow *flow, slice text);

/* Adds the nodes of another graph, with node `inputs[i]` for its input i, and sets `image` to the
   new number of each. Texts become symbols of `flow`, but the nodes' domains stay as they are. */
cm_status dataflow_append(dataflow *flow, const dataflow *other, const uint32_t *inputs,
                          uint32_t *image);

static inline const uint32_t *node_operands(const dataflow *flow, size_t node) {
  return flow->operands.items + flow->nodes.items[node].first;
}

/* As it was typed; of a reader's own node, what its first operand has. Never NULL. */
const char *node_text(const dataflow *flow, size_t node);

static inline const value_domain *input_domain(const dataflow *flow, size_t input) {
  return flow->nodes.items[flow->inputs.items[input].node].domain;
}

/* ---- The meaning of operations ---- */

static inline bool value_holds(rational value) { return value.denominator && value.numerator; }

static inline bool values_equal(rational a, rational b) {
  if (a.denominator == b.denominator)
    return a.numerator == b.numerator;
  return !rational_failed(a) && !rational_failed(b) && rational_compare(a, b) == 0;
}

/* An operation of two operands that is no connective, in a graph that does not round. */
rational apply_binary(term_op op, rational a, rational b);

typedef rational operand_value(const void *context, uint32_t node);

/* Any operation but an input. It asks only for the operands that it needs. RATIONAL_OVERFLOW passes
   through all of them, so it is never taken for null. */
rational apply_operation(const dataflow *flow, size_t node, operand_value *operand,
                         const void *context);

/* Marks all that the marked nodes are computed from. */
void dataflow_mark_cone(const dataflow *flow, bool *marks);

/* Sets a value for each node, given one for each input. */
void dataflow_evaluate(const dataflow *flow, const rational *inputs, rational *values);

/* The same, given a step for each input. `values` has room for each node and then each input. */
void dataflow_evaluate_steps(const dataflow *flow, const int64_t *steps, rational *values);
