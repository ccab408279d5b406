/* Lowering DMN's logic to a dataflow graph, by partial evaluation: contexts, lists and calls are
   worked out while the file is read, so that only operations on single values remain.

   Once anything fails, all these functions give null, so a caller checks `status` once. */
#pragma once

#include "io/read/spec/dmn/definitions.h"
#include "io/syntax/expression.h"
#include "model/decision_table.h"

/* ---- Values ---- */

typedef enum feel_kind {
  FEEL_NULL, /* as a type: any */
  FEEL_BOOLEAN,
  FEEL_NUMBER,
  FEEL_TEXT,
  FEEL_DATE,
  FEEL_DAYS, /* the two kinds of duration, as numbers */
  FEEL_MONTHS,
  FEEL_LIST,
  FEEL_CONTEXT,
  FEEL_FUNCTION,
  FEEL_TIME, /* of a day, with a date or without: only ever a type */
  FEEL_INPUT /* one that is passed on, and so need not be part of a test yet */
} feel_kind;

static inline bool feel_is_scalar(feel_kind kind) { return kind > FEEL_NULL && kind < FEEL_LIST; }

typedef struct feel_value {
  feel_kind kind;
  uint32_t node;        /* of a scalar; of a list or a context, one that holds unless it is null */
  bool joined;          /* a text that may be made of parts, and so cannot be compared */
  uint32_t depth, size; /* of what is nested or joined in it */
  size_t count;
  const struct feel_member *members; /* of a list or a context */
  struct dmn_input *input;           /* also of the context that a structured input is */
  const struct feel_function *function;
} feel_value;

#define NULL_VALUE ((feel_value){.kind = FEEL_NULL, NODE_NULL})

static inline feel_value feel_scalar(feel_kind kind, uint32_t node) {
  return (feel_value){.kind = kind, node};
}

typedef struct feel_member {
  const char *name; /* NULL in a list */
  uint32_t guard;   /* holds where a list has this item, or where this choice is to be taken */
  feel_value value;
} feel_member;

typedef LIST(feel_member) feel_member_list;

typedef struct feel_scope {
  const char *name;
  feel_value value;
  const struct feel_scope *outer;
} feel_scope;

/* Where its body is. */
typedef struct feel_function {
  const char *name;
  const xmlNode *definition;
  const dmn_element *owner;
  const feel_scope *scope;
} feel_function;

/* ---- Types and inputs ---- */

/* An element whose text has the unary tests that a value must pass. */
typedef struct dmn_restriction {
  const xmlNode *tests;
  const struct dmn_restriction *next;
} dmn_restriction;

typedef struct dmn_type {
  feel_kind kind;
  bool is_whole, is_collection, is_imported;
  const xmlNode *structure; /* the parent of a context's itemComponents, or NULL */
  const dmn_restriction *restrictions;
} dmn_type;

/* Input data, a member of it, or a name that nothing declares. */
typedef struct dmn_input {
  const char *key; /* the last part of its name */
  dmn_type type;   /* what is not declared follows from its first use */
  input_clause clause;
  LIST(struct dmn_input *) members;
  map member_by_key;
  unsigned depth;
  bool is_read;  /* some operation needs it */
  uint32_t node; /* in the graph at hand; NODE_NULL before its first use there */
} dmn_input;

/* ---- The work ---- */

/* The value that unary tests are about, which `?` stands for. */
typedef struct feel_subject {
  feel_value value;
  const char *text;
  const char *alias; /* another name for it, or NULL */
  bool is_mentioned;
} feel_subject;

/* The functions that are being inlined. */
typedef struct dmn_caller {
  const xmlNode *definition;
  const struct dmn_caller *outer;
} dmn_caller;

/* What the logic at hand is part of. Whoever changes it puts it back. */
typedef struct dmn_place {
  const dmn_element *owner;
  const feel_scope *scope;
  feel_subject *subject;
  const dmn_caller *caller;
  const char *title; /* of the decision, knowledge model or context entry */
  const char *label; /* of the rule, or NULL */
  location where;
  slice text;
  operation_origin origin;
  uint32_t reached; /* holds where an engine evaluates it */
} dmn_place;

typedef struct dmn_lowering {
  job *job;
  dmn_definitions *file;
  const dmn_element *only; /* the decision that is tested, or NULL for all */
  arena *lasting;          /* the model's */
  const dmn_element *first_tested;
  bool has_one_decision; /* to be tested */

  /* What the passes over the logic have learnt. It lives in `arena`. */
  arena *arena;
  dmn_input inputs; /* as the members of one structure */
  map warned;
  bool guesses_types; /* an input that nothing has given a type is text */
  bool has_untyped;   /* one was needed while that was false */
  bool has_mismatch;  /* of types */

  /* One pass. A survey makes a graph only to learn the inputs' types and domains from it. */
  bool is_survey;
  arena *scratch, *trees;
  dataflow *flow;
  LIST(dmn_input *) input_at;   /* for each of the graph's */
  struct dmn_outcome *outcomes; /* for each element */
  const struct dmn_cells *last_table;
  dmn_place at;
  size_t depth, open_trees;
  uint64_t work;

  cm_status status;
  const char *refusal; /* set with CM_INVALID, in place of a message, for what is not supported */
  location refused;
} dmn_lowering;

typedef struct dmn_outcome {
  feel_value value;
  bool is_begun, is_done;
} dmn_outcome;

static inline bool dmn_failed(const dmn_lowering *in) {
  return in->status != CM_OK || in->flow->status != CM_OK;
}

static inline const operation *dmn_node(const dmn_lowering *in, uint32_t node) {
  return &in->flow->nodes.items[node];
}

/* What the node is a use of. */
static inline const operation *dmn_source(const dmn_lowering *in, uint32_t node) {
  return dmn_node(in, dmn_node(in, node)->canonical);
}

/* ---- lowering.c: failures, limits and nodes ---- */

/* Keeps the first failure, and returns whether there has been none. */
bool dmn_try(dmn_lowering *in, cm_status status);

/* Appends to a list in the pass's arena; false if that fails. */
#define DMN_PUSH(in, list, ...)                                                                 \
  (((list).count < (list).capacity ||                                                           \
    dmn_try(in, arena_reserve((in)->scratch, &(list).items, &(list).capacity, (list).count + 1, \
                              sizeof *(list).items))) &&                                        \
   ((list).items[(list).count] = (__VA_ARGS__), ++(list).count))

/* The pointer, which may be NULL for want of memory. */
void *dmn_need(dmn_lowering *in, void *pointer);

/* Zeroed, in the pass's arena; NULL on failure. */
void *dmn_allocate(dmn_lowering *in, size_t count, size_t size);

/* These last as long as the graph, and are "" on failure. The second reads an attribute. */
PRINTF_LIKE(2, 3) const char *dmn_format(dmn_lowering *in, const char *format, ...);
const char *dmn_name(dmn_lowering *in, const xmlNode *node, const char *attribute);

/* As much of an expression's text as any message quotes. */
slice dmn_excerpt(slice text);

/* All three are about the place at hand. `feature` fits before "is not supported". */
PRINTF_LIKE(2, 3) feel_value dmn_error(dmn_lowering *in, const char *format, ...);
feel_value dmn_unsupported(dmn_lowering *in, const char *feature);
PRINTF_LIKE(3, 4) void dmn_warn(dmn_lowering *in, const char *kind, const char *format, ...);

/* Counts work against the limit; false once anything has failed. */
bool dmn_spend(dmn_lowering *in, uint64_t work);

/* Goes one level deeper, unless it returns false. The caller comes back with `in->depth--`. */
bool dmn_descend(dmn_lowering *in);

/* An operation that was written at the place at hand. */
uint32_t dmn_written(dmn_lowering *in, operation added, const uint32_t *operands, size_t count);

/* Logic that nobody wrote, with constants folded away. */
uint32_t dmn_both(dmn_lowering *in, uint32_t a, uint32_t b);
uint32_t dmn_either(dmn_lowering *in, uint32_t a, uint32_t b);
uint32_t dmn_holds(dmn_lowering *in, uint32_t node);
uint32_t dmn_unless(dmn_lowering *in, uint32_t node); /* it is false or null */
uint32_t dmn_choose(dmn_lowering *in, uint32_t condition, uint32_t then, uint32_t otherwise);
uint32_t dmn_number(dmn_lowering *in, int whole);

/* A flaw of the place at hand, where that is reached. */
void dmn_hazard(dmn_lowering *in, hazard_kind kind, const char *subject, uint32_t occurs);

/* ---- value.c ---- */

term_type feel_term_type(feel_kind kind);

/* With its article: "a number". */
const char *feel_kind_name(feel_kind kind);

feel_value feel_constant(dmn_lowering *in, feel_kind kind, rational constant);
feel_value feel_text(dmn_lowering *in, slice text);

/* False unless the value is a scalar that is never anything but this, and not null. */
bool feel_as_constant(const dmn_lowering *in, feel_value value, rational *constant);

/* The members must last as long as the pass. */
feel_value feel_compound(dmn_lowering *in, feel_kind kind, uint32_t present,
                         feel_member_list members);

/* One use of a value that has a name. */
feel_value feel_use(dmn_lowering *in, feel_value value);

/* Warns that the expression at hand is null because of these kinds. */
feel_value feel_mismatch(dmn_lowering *in, feel_kind found, feel_kind wanted);

/* The node of a scalar of this kind, which is always null for any other value. */
uint32_t feel_node(dmn_lowering *in, feel_value value, feel_kind kind);

/* The first choice whose guard holds, else null. */
feel_value feel_select(dmn_lowering *in, const feel_member *choices, size_t count);

/* The value where the condition holds, else null. */
feel_value feel_where(dmn_lowering *in, uint32_t condition, feel_value value);

const feel_member *feel_find_member(dmn_lowering *in, const feel_member *members, size_t count,
                                    const char *name);
feel_value feel_member_of(dmn_lowering *in, feel_value owner, const char *name);

/* One node for any value that a test can hold. */
uint32_t feel_single_node(dmn_lowering *in, feel_value value);

/* ---- operators.c ---- */

feel_value feel_compare(dmn_lowering *in, term_op op, feel_value a, feel_value b);

/* TERM_CALL is `**`. */
feel_value feel_arithmetic(dmn_lowering *in, term_op op, feel_value a, feel_value b);
feel_value feel_negate(dmn_lowering *in, feel_value value);

/* The first is a question that the author asks, so tests try null for an input. */
uint32_t feel_is_null(dmn_lowering *in, feel_value value);
uint32_t feel_is_present(dmn_lowering *in, feel_value value);

feel_value feel_opaque(dmn_lowering *in, feel_kind kind, opaque_function *function,
                       const uint32_t *operands, size_t count);

/* A quotient that no rule may depend on where the divisor is 0. */
void feel_guard_division(dmn_lowering *in, uint32_t divisor);

/* ---- formula.c and unary_tests.c ---- */

/* The FEEL in the element's <text>, which lasts as long as the pass; "" if either is absent. */
const char *dmn_feel_text(dmn_lowering *in, const xmlNode *element);

/* Calls `lower` on the tree of the element's text. Null if that is empty. */
typedef feel_value feel_tree_lowering(dmn_lowering *in, const expression *tree);
feel_value dmn_lower_text(dmn_lowering *in, const xmlNode *element, const char *text,
                          bool are_tests, feel_tree_lowering *lower);

feel_tree_lowering feel_lower;

static inline feel_value dmn_lower_literal(dmn_lowering *in, const xmlNode *element) {
  return dmn_lower_text(in, element, dmn_feel_text(in, element), false, feel_lower);
}

/* Whether the subject at hand passes unary tests, or one of them. */
feel_tree_lowering feel_lower_test;

/* The same for the text of an element, which may be a dash. */
uint32_t dmn_lower_tests(dmn_lowering *in, const xmlNode *element, const char *text,
                         feel_subject *subject);
bool dmn_is_dash(const char *text);

uint32_t feel_list_contains(dmn_lowering *in, feel_value list, feel_value sought);

/* ---- names.c ---- */

feel_name_filter dmn_is_visible;

/* Adds a name to the scope at hand. */
void dmn_bind(dmn_lowering *in, const char *name, feel_value value);

/* A name that nothing declares is an input. */
feel_value dmn_resolve(dmn_lowering *in, const char *name);

/* False if neither the scope nor the file has the name. That of a built-in function is hidden only
   by another function. */
bool dmn_resolve_function(dmn_lowering *in, const char *name, bool is_builtin, feel_value *value);

dmn_place dmn_place_of(const dmn_lowering *in, const dmn_element *element);
feel_value dmn_element_value(dmn_lowering *in, const dmn_element *element);

/* ---- boxed.c ---- */

/* Null for NULL. */
feel_value dmn_lower_boxed(dmn_lowering *in, const xmlNode *box);

/* Arguments go by their names, if they have them. */
feel_value dmn_call(dmn_lowering *in, feel_value callee, const feel_member_list *arguments);

/* ---- types.c ---- */

/* Of an element with a typeRef, or of an itemComponent. Any, for NULL. */
dmn_type dmn_type_of(dmn_lowering *in, const xmlNode *typed);

/* The value as a variable of this type holds it: null if it does not conform. */
feel_value dmn_conform(dmn_lowering *in, feel_value value, dmn_type type, const char *name);

/* The same, but it narrows the node `conforms` in place of making the value null. */
feel_value dmn_check_type(dmn_lowering *in, feel_value value, dmn_type type, const char *name,
                          uint32_t *conforms);

/* Whether a scalar passes the element's tests, in nodes that have no slips. */
uint32_t dmn_lower_restriction(dmn_lowering *in, uint32_t node, feel_kind kind,
                               const xmlNode *tests, const char *name);

/* Notes that a value should pass the element's tests. For an input they limit what tests take; for
   the rest they are a hazard. Returns a node that holds where it passes or is null. */
uint32_t dmn_restrict(dmn_lowering *in, feel_value value, const xmlNode *tests, const char *name);

/* ---- inputs.c ---- */

/* The member of that name, which is added, of this type, if the structure lacks it. */
feel_value dmn_input_member(dmn_lowering *in, dmn_input *structure, const char *key, dmn_type type);

/* Gives an input the type, unless it has one. Any other value stays as it is. */
void dmn_suggest_type(dmn_lowering *in, feel_value value, dmn_type type);

/* Of the value, or of an input's type. */
feel_kind feel_kind_of(feel_value value);

/* Reads an input, as of the kind `hint` if it has no type. Any other value stays as it is. */
feel_value feel_settle(dmn_lowering *in, feel_value value, feel_kind hint);

/* Starts a graph with the inputs that earlier passes have read, in the order of their
   declarations. */
void dmn_declare_inputs(dmn_lowering *in);

/* ---- results.c ---- */

/* Lowers the decisions that are tested, as the graph's results. */
void dmn_add_results(dmn_lowering *in);
