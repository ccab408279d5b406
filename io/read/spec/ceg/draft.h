/* A .ceg file between its text and its circuit. The declarations are read first, so that any line
   may use any name; then the statements; then the gates are built. */
#pragma once

#include "base/limits.h"
#include "io/read/spec/ceg/names.h"
#include "io/syntax/scanner.h"
#include "model/spec.h"

typedef enum symbol_kind { SYMBOL_CAUSE, SYMBOL_INPUT, SYMBOL_EFFECT, SYMBOL_NODE } symbol_kind;

/* A declared name. */
typedef struct symbol {
  symbol_kind kind;
  const char *name, *description;
  location where;
  uint32_t index;         /* in the spec's list of its kind, once that is made */
  bool broken;            /* an input whose declaration has an error */
  name_table *choices;    /* of an input that has them */
  index_list comparisons; /* of an input */
  index_list statements;  /* of an effect or a node: the relations and masks that set it */
} symbol;

typedef enum expression_op {
  EXPRESSION_TRUE,
  EXPRESSION_NAME,
  EXPRESSION_COMPARISON,
  EXPRESSION_NOT,
  EXPRESSION_AND,
  EXPRESSION_OR,
  EXPRESSION_XOR,
  EXPRESSION_NAND,
  EXPRESSION_NOR,
  EXPRESSION_EXCLUSIVE, /* E */
  EXPRESSION_INCLUSIVE, /* I */
  EXPRESSION_ONE,       /* O */
  EXPRESSION_REQUIRES,  /* R */
  EXPRESSION_CONFLICT   /* M */
} expression_op;

/* It comes after its operands in the draft's list. */
typedef struct expression {
  expression_op op;
  uint32_t index; /* the symbol, the comparison, or the first operand */
  uint32_t next;  /* the next operand of the same operator, or NO_INDEX */
  slice text;
  location where;
} expression;

typedef enum statement_kind {
  STATEMENT_RELATION,
  STATEMENT_MASK,
  STATEMENT_CONSTRAINT,
  STATEMENT_COMPLETE,
  STATEMENT_TEST
} statement_kind;

typedef struct statement {
  statement_kind kind;
  uint32_t index;                  /* in the spec's list of its kind */
  uint32_t first_expression, root; /* its condition's parts run from one to the other */
} statement;

typedef struct draft {
  job *job;
  arena *scratch; /* for the draft */
  arena *kept;    /* for the spec */
  spec *spec;
  const source *source;
  const uint32_t *lines; /* see read_ceg_translation; NULL for a .ceg file */
  size_t errors_before;  /* the job's, when reading began */
  name_table names;
  LIST(symbol) symbols; /* one for each name */
  map labels;           /* of relations, constraints and tests, to their lines */
  map comparison_keys;
  LIST(cause) comparisons;     /* as first met */
  uint32_t *comparison_causes; /* each one's cause, or LIMIT_CAUSES + its test comparison */
  LIST(expression) expressions;
  LIST(statement) statements;
} draft;

static inline bool is_target(const symbol *named) {
  return named->kind == SYMBOL_EFFECT || named->kind == SYMBOL_NODE;
}

static inline bool draft_gives_up(const draft *file) {
  return file->job->errors - file->errors_before >= LIMIT_ERRORS;
}

/* words.c */

/* The place in the source of the next word or symbol. */
location draft_location(const draft *file, scanner *text);

/* Takes a name such as C[1], if its letter is one of `letters`, and gives it in ASCII capitals. */
bool scan_numbered(scanner *text, const char *letters, short_text *name);

/* Whether `and`, `or` or `xor` comes next. */
bool infix_follows(scanner text);

/* Takes a number, and gives it in ASCII; an empty text if it is too long for any input. */
bool scan_decimal(scanner *text, short_text *number);

/* A name is a word, a numbered name, or any text in quotes. A value may also hold punctuation, as
   in en-US. `what` says what is expected. The results live as long as the draft. */
cm_status read_name(draft *file, scanner *text, const char *what, slice *name);
cm_status read_value(draft *file, scanner *text, const char *what, slice *value);

/* Only a full stop, a semicolon or a comment may follow. */
cm_status read_line_end(draft *file, scanner *text, const char *what);

/* declarations.c */

bool is_declaration(scanner line);
cm_status read_declaration(draft *file, scanner line);

/* Takes a keyword that starts a statement, unless it is a name at the start of an expression. */
bool scan_opening(scanner *line, const char *keyword);

/* expression.c, comparison.c */

/* Takes a declared name; CM_INVALID if there is none. */
cm_status read_symbol(draft *file, scanner *text, const char *what, uint32_t *index);

cm_status add_expression(draft *file, expression_op op, uint32_t index, scanner start,
                         const scanner *end, uint32_t *added);
cm_status read_expression(draft *file, scanner *text, uint32_t *root);

/* Reads "a, b, c)" as the operands of a new expression that began at `start`. */
cm_status read_operands(draft *file, scanner start, scanner *text, expression_op op,
                        uint32_t *root);

/* Reads what follows the name of an input, which began at `start`: ">= 18". */
cm_status read_comparison(draft *file, scanner start, scanner *text, uint32_t input_symbol,
                          uint32_t *root);

/* Whether a number and a comparison's sign come next, as in "18 <= age" or "18 <= age < 65". */
bool mirrored_comparison_follows(const draft *file, scanner text);
cm_status read_mirrored_comparison(draft *file, scanner *text, uint32_t *root);

/* statements.c */

cm_status read_statement(draft *file, scanner line);

/* Labels the relations and constraints that have no label of their own. */
cm_status label_statements(draft *file);

/* order.c */

/* Lists the symbols of effects and nodes, each after those that it depends on; the first `needed`
   of them are the effects and what these depend on. CM_INVALID if there is a cycle. */
cm_status order_targets(draft *file, index_list *order, size_t *needed);

/* members.c, gates.c */

/* Lists the spec's causes, effects and nodes. An input's comparisons stand where it is declared. */
cm_status list_members(draft *file);
cm_status build_gates(draft *file, const index_list *order, size_t needed);
