/* A .ceg file between its text and its circuit. The declarations are read first, so that any line
   may use any name; then the statements; then the gates are built. */
#pragma once

#include "base/limits.h"
#include "io/read/spec/ceg/names.h"
#include "io/syntax/expression.h"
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

/* In an expression, the index of a TERM_NAME or a TERM_VARIABLE is its symbol, and that of a
   comparison its place among the draft's. That of a TERM_CALL, AND, OR or XOR is one of these. */
typedef enum connective {
  CONNECTIVE_AND,
  CONNECTIVE_OR,
  CONNECTIVE_XOR,
  CONNECTIVE_NAND,
  CONNECTIVE_NOR,
  CONNECTIVE_EXCLUSIVE, /* E */
  CONNECTIVE_INCLUSIVE, /* I */
  CONNECTIVE_ONE,       /* O */
  CONNECTIVE_REQUIRES,  /* R */
  CONNECTIVE_CONFLICT   /* M */
} connective;

typedef enum statement_kind {
  STATEMENT_RELATION,
  STATEMENT_MASK,
  STATEMENT_CONSTRAINT,
  STATEMENT_COMPLETE,
  STATEMENT_TEST
} statement_kind;

typedef struct spec_statement {
  statement_kind kind;
  uint32_t index; /* in the spec's list of its kind */
  const expression *condition;
  size_t first_reference, end_reference; /* of the condition, in the draft's list */
} spec_statement;

typedef struct spec_draft {
  job *job;
  arena *scratch; /* for the draft */
  arena *kept;    /* for the spec */
  spec *spec;
  const source *source;
  size_t errors_before; /* the job's, when reading began */
  name_table names;
  LIST(symbol) symbols; /* one for each name */
  map labels;           /* of relations, constraints and tests, to their lines */
  map comparison_keys;
  LIST(cause) comparisons;             /* as first met */
  uint32_t *comparison_causes;         /* each one's cause, or LIMIT_CAUSES + its test comparison */
  LIST(const expression *) references; /* each use of a name, and each comparison */
  LIST(spec_statement) statements;
} spec_draft;

static inline bool is_target(const symbol *named) {
  return named->kind == SYMBOL_EFFECT || named->kind == SYMBOL_NODE;
}

static inline bool draft_gives_up(const spec_draft *file) {
  return file->job->errors - file->errors_before >= LIMIT_ERRORS;
}

/* words.c */

/* Takes a name such as C[1], if its letter is one of `letters`, and gives it in ASCII capitals. */
bool scan_numbered(scanner *text, const char *letters, short_text *name);

/* Whether `and`, `or` or `xor` comes next. */
bool infix_follows(scanner text);

/* A name is a word, a numbered name, or any text in quotes. A value may also hold punctuation, as
   in en-US. `what` says what is expected. The results live as long as the draft. */
cm_status read_name(spec_draft *file, scanner *text, const char *what, slice *name);
cm_status read_value(spec_draft *file, scanner *text, const char *what, slice *value);

/* Only a full stop, a semicolon or a comment may follow. */
bool at_line_end(scanner text);
cm_status read_line_end(spec_draft *file, scanner *text, const char *what);

/* declarations.c */

bool is_declaration(scanner line);
cm_status read_declaration(spec_draft *file, scanner line);

/* Takes a keyword that starts a statement, unless it is a name at the start of an expression. */
bool scan_opening(scanner *line, const char *keyword);

/* expression.c, comparison.c */

/* Takes a declared name; CM_INVALID if there is none. */
cm_status read_symbol(spec_draft *file, scanner *text, const char *what, uint32_t *index);

cm_status read_expression(spec_draft *file, scanner *text, expression **read);

/* Reads "a, b, c)" as the operands of `call`. */
cm_status read_operands(spec_draft *file, scanner *text, expression *call);

/* For the parser: the other side of a comparison with an input or with a number. */
operand_reader read_compared;

/* Checks a comparison of an input with a constant, and sets its index. */
cm_status resolve_comparison(spec_draft *file, expression *typed);

/* statements.c */

cm_status read_statement(spec_draft *file, scanner line);

/* Labels the relations and constraints that have no label of their own. */
cm_status label_statements(spec_draft *file);

/* order.c */

/* Lists the symbols of effects and nodes, each after those that it depends on; the first `needed`
   of them are the effects and what these depend on. CM_INVALID if there is a cycle. */
cm_status order_targets(spec_draft *file, index_list *order, size_t *needed);

/* members.c, gates.c */

/* Lists the spec's causes, effects and nodes. An input's comparisons stand where it is declared. */
cm_status list_members(spec_draft *file);
cm_status build_gates(spec_draft *file, const index_list *order, size_t needed);
