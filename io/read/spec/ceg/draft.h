/* A .ceg file between its text and its model. The declarations are read first, so that any line
   may use any name; then the statements. From those come a plain spec's circuit, and the dataflow
   graph of a spec with values. */
#pragma once

#include "base/limits.h"
#include "io/read/spec/ceg/names.h"
#include "io/syntax/expression.h"
#include "model/spec.h"

typedef enum symbol_kind {
  SYMBOL_CAUSE,
  SYMBOL_INPUT,
  SYMBOL_EFFECT,
  SYMBOL_NODE,
  SYMBOL_OUTPUT,
  SYMBOL_LET
} symbol_kind;

/* A stretch of the draft's references. */
typedef struct reference_span {
  size_t first, end;
} reference_span;

/* A statement that sets a name. */
typedef struct setter {
  uint32_t statement;
  const expression *value;   /* NULL for an effect or a node */
  reference_span references; /* of the value */
} setter;

/* A declared name. */
typedef struct symbol {
  symbol_kind kind;
  const char *name, *description;
  location where;
  uint32_t index;         /* in the spec's list of its kind, once that is made */
  bool broken;            /* an input or an output whose declaration has an error */
  bool dates;             /* its range is of days */
  input *values;          /* of an input or an output */
  name_table *choices;    /* if those are choices */
  index_list comparisons; /* of an input, with constants */
  LIST(setter) setters;   /* the relations, masks or `let` */
} symbol;

/* In an expression, a TERM_NAME is a cause, an effect or a node, and a TERM_VARIABLE any other
   name; the index of both is the symbol. A TERM_DECIMAL is a number or a date. A comparison has
   its first operand and the next, and in a plain spec its place among the draft's as its index.
   That of a TERM_CALL, AND, OR or XOR is one of these. */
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
  STATEMENT_TEST,
  STATEMENT_LET
} statement_kind;

typedef struct spec_statement {
  statement_kind kind;
  uint32_t index;              /* in the spec's list of its kind */
  const expression *condition; /* NULL for a `let`, and for an `else` without one */
  reference_span references;   /* of the condition */
  uint32_t before;             /* the statement above it in its chain, or NO_INDEX */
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
  LIST(scanner) lets; /* each at its name */
  size_t input_count;
  uint32_t last_relation;                              /* its statement, or NO_INDEX */
  enum { CHAIN_NONE, CHAIN_OPEN, CHAIN_CLOSED } chain; /* whether an `else` may come next */
  bool wants_flow;                                     /* even if it is Boolean */
  bool computes; /* it says something that a plain spec cannot */
} spec_draft;

static inline bool is_target(const symbol *named) {
  return named->kind == SYMBOL_EFFECT || named->kind == SYMBOL_NODE;
}

static inline bool draft_gives_up(const spec_draft *file) {
  return file->job->errors - file->errors_before >= LIMIT_ERRORS;
}

/* lines.c */

/* `line` was just taken from `lines`. If its statement goes on, this takes those lines too, and
   makes `line` a scanner of them all without their comments. */
cm_status take_continuation(spec_draft *file, scanner *lines, scanner *line, bool is_declaration);

/* A copy of a statement's text on one line; NULL when out of memory. */
const char *one_line_copy(arena *arena, slice text);

/* words.c */

/* Takes a label such as UW-1.2 with its colon. */
bool scan_label(scanner *text, slice *label);

/* Takes what has the form of a date, be there such a day or not. */
bool scan_date(scanner *text, short_text *date);
cm_status day_of_date(spec_draft *file, const char *date, location where, int64_t *day);

/* Whether a name comes next, and not an operator that would make a name of the word before. */
bool name_follows(scanner text);

/* Takes a choice's value without quotes. */
bool scan_value(scanner *text, slice *value);

/* Takes a name such as C[1], if its letter is one of `letters`, and gives it in ASCII capitals. */
bool scan_numbered(scanner *text, const char *letters, short_text *name);

/* Whether `and`, `or` or `xor` comes next. */
bool infix_follows(scanner text);

/* A name is a word, a numbered name, or any text in quotes. A value may also hold punctuation, as
   in en-US. `what` says what is expected. The results live as long as the draft. */
cm_status read_name(spec_draft *file, scanner *text, const char *what, slice *name);
cm_status read_value(spec_draft *file, scanner *text, const char *what, slice *value);

/* In a list, "1,000" is two values. `after` is right behind the first. */
void warn_of_thousands(spec_draft *file, location where, slice value, scanner after);

/* Only a full stop, a semicolon or a comment may follow. */
bool at_line_end(scanner text);
cm_status read_line_end(spec_draft *file, scanner *text, const char *what);

/* declarations.c */

bool is_declaration(scanner line);
cm_status read_declaration(spec_draft *file, scanner line);

/* Takes `let`, if a name follows. */
bool scan_let(scanner *line);

/* A `let` declares its name, unless that is an output's. So the first of these is called for each
   line that is no declaration, and the second once all declarations are read. */
cm_status note_let(spec_draft *file, scanner line);
cm_status declare_lets(spec_draft *file);

/* Takes a keyword that starts a statement, unless it is a name at the start of an expression. */
bool scan_opening(scanner *line, const char *keyword);

/* expression.c, comparison.c */

/* Takes a declared name; CM_INVALID if there is none. */
cm_status read_symbol(spec_draft *file, scanner *text, const char *what, uint32_t *index);

cm_status read_expression(spec_draft *file, scanner *text, expression **read);

/* Reads "a, b, c)" as the operands of `call`. */
cm_status read_operands(spec_draft *file, scanner *text, expression *call);

/* Reads what an output or a `let` is given. */
cm_status read_assigned(spec_draft *file, scanner *text, const symbol *named, expression **read);

/* Sets `*plain` if it compares an input with a constant that is one of its steps, and then its
   index. */
cm_status resolve_comparison(spec_draft *file, expression *typed, bool *plain);

/* statements.c */

cm_status read_statement(spec_draft *file, scanner line);

/* Labels the relations and constraints that have no label of their own. */
cm_status label_statements(spec_draft *file);

/* order.c */

/* Lists the symbols that statements set, each after those that it depends on; the first `needed`
   of them are the effects, the outputs and what these depend on. CM_INVALID if there is a cycle. */
cm_status order_targets(spec_draft *file, index_list *order, size_t *needed);

/* members.c, gates.c, lowering.c */

/* Lists the spec's effects and nodes, and a plain spec's inputs and causes. An input's comparisons
 * stand where it is declared. */
cm_status list_members(spec_draft *file);
cm_status build_gates(spec_draft *file, const index_list *order, size_t needed);

/* Checks the kinds of all values, and sets the spec's `flow`. */
cm_status lower_to_dataflow(spec_draft *file, const index_list *order);
