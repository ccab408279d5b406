/* The one expression parser. A language is a `grammar`: a table of operators, and a function that
   reads its operands. The result is a syntax tree, to which the language's reader gives a meaning.
   Pratt, "Top down operator precedence" (1973). */
#pragma once

#include "io/syntax/scanner.h"
#include "model/term.h"

typedef struct parser parser;
typedef struct operator_row operator_row;

/* A run of infix operators of one precedence is one node with all their operands, so only nesting
   makes a tree deep. Its `op` is that of the first of them. */
typedef struct expression {
  term_op op;
  uint32_t index; /* what a name or a call stands for, as its language counts */
  union {
    const char *text;         /* of a leaf: without quotes and escapes */
    struct expression *first; /* of the rest: the first operand, if there is one */
  };
  struct expression *next;   /* the operand after this one */
  const operator_row *infix; /* the operator between this operand and the one before, or NULL */
  slice span;                /* in the source, without brackets around the whole */
  location where;
} expression;

/* Fills in a zeroed node; the parser adds its span and its place. `left` is the operand before the
   operator whose `read_right` this is, else NULL. */
typedef cm_status operand_reader(parser *in, const expression *left, expression *read);

struct operator_row {
  const char *spelling; /* symbols, or words in lower case; the longest that matches is taken */
  term_op op;
  unsigned precedence; /* from 1, the loosest; prefix and infix operators never share one */
  bool prefix;
  bool negated;               /* as NOT IN is */
  operand_reader *read_right; /* for an infix operator that no ordinary expression follows */
};

typedef struct grammar {
  const operator_row *operators; /* up to one without a spelling */
  operand_reader *read_operand;  /* whatever starts with no round bracket or prefix operator */
  const char *after_operand;     /* what is expected inside brackets: "an operator or ')'" */

  /* The rest may be NULL. */

  /* Whether an infix operator may follow this operand. If not, the expression ends before it. */
  bool (*admits)(const operator_row *infix, const expression *left);
  /* For a language whose comments, words or messages are not those of scanner.h. */
  bool (*skip)(scanner *text);
  bool (*take)(scanner *text, const char *spelling);
  cm_status (*unexpected)(const parser *in, const char *what);
} grammar;

struct parser {
  const grammar *grammar;
  job *job;
  arena *arena; /* for the tree */
  scanner *text;
  void *reader;       /* for the grammar's functions */
  const char *remedy; /* for an expression that is nested too deep: "split the constraint" */
  unsigned brackets, prefixes; /* that are open; each stays within LIMIT_NESTING */
};

/* Reads the longest expression, and leaves the scanner right behind its last word or symbol. */
cm_status parse_expression(parser *in, expression **read);

/* Reads the operands of `list`, with commas between them, and then `closer`. Each is read by
   `read_item`, or is any expression if that is NULL. */
cm_status parse_list(parser *in, operand_reader *read_item, char closer, expression *list);

/* The infix operator that comes next, which stays; or NULL. */
const operator_row *peek_infix(const parser *in);

void report_nesting(const parser *in, location where);
#define refuse_nesting(in, where) (report_nesting(in, where), CM_OVER_LIMIT)

/* How a language writes terms, with the operators that it reads. */
typedef struct notation {
  const operator_row *operators; /* the first row of an operation is the one that is written */
  /* What binds less tightly than this gets brackets under a comparison or a negation even where it
     needs none, since people misread `not a = b`. */
  unsigned plain_operand;
  void (*put_leaf)(buffer *out, const void *model, const term *leaf);
} notation;

void put_term(buffer *out, const notation *language, const void *model, const term *tree);
