/* A wire of a parameter model as a tree of AND and OR over sets of values, for writing it out. */
#pragma once

#include "base/bits.h"
#include "model/params.h"

typedef enum formula_kind { FORMULA_TERM, FORMULA_ALL, FORMULA_ANY } formula_kind;

/* No part is of its parent's kind. True and false are terms with every value and with none. */
typedef struct formula {
  formula_kind kind;
  LIST(struct formula) parts;
  uint32_t parameter;     /* a term holds where this parameter has one of the values */
  const uint64_t *values; /* a bit for each */
  size_t value_count;     /* of those that are set */
} formula;

typedef struct formula_maker formula_maker;

cm_status formula_open(job *job, arena *arena, const params *model, formula_maker **opened);

/* A tree repeats what a circuit shares, so it may be refused for its size, at `where`. */
cm_status formula_of(formula_maker *maker, wire holds, location where, formula *made);

/* How a language writes a formula. */
typedef struct dialect {
  const char *and_word, *or_word;
  /* `within` is the kind of the term's parent; FORMULA_TERM where it has none. */
  void (*put_membership)(buffer *out, const parameter *subject, const formula *term,
                         formula_kind within);
} dialect;

void put_formula(buffer *out, const params *model, const dialect *language, const formula *tree);
