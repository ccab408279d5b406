/* Building a parameter model from a file: what the readers of all its formats share. */
#pragma once

#include "io/syntax/scanner.h"
#include "model/model.h"

/* The kind of every error in a constraint. PICT has an exit status for those. */
#define KIND_CONSTRAINT "constraint"

#define bad_constraint(job, where, ...) \
  (send_error_of_kind(job, KIND_CONSTRAINT, where, __VA_ARGS__), CM_INVALID)

enum { HEAVIEST_WEIGHT = 1000000, MOST_GUESSES = 200 };

typedef struct declarations {
  job *job;
  const source *source;
  params *model;
  arena *arena;   /* the model's */
  arena *scratch; /* for as long as the file is read */
  arena *trees;   /* for the syntax of one constraint */
  bool as_pict;
  bool untyped; /* as in ACTS: quotes are optional, and true and false make conditions */
  size_t errors, guesses;
  map names;
  size_t spellings;             /* of the last parameter's values */
  uint32_t groups, *last_group; /* those begun so far; for each parameter, the last that has it */
  struct domain *domains;       /* for io/read/params/compare.h */
} declarations;

cm_status declare_model(job *job, model *read, bool case_sensitive, declarations *declared);

/* Equal for texts that the model does not tell apart; NULL when out of memory. */
const char *declared_key(const declarations *declared, slice text);

/* Both copy the name. A value goes to the last parameter, an alias to its last value. */
cm_status declare_parameter(declarations *declared, slice name, location where);
cm_status declare_value(declarations *declared, slice name, bool negative);
cm_status declare_alias(declarations *declared, slice name);

static inline parameter *last_parameter(const declarations *declared) {
  return &declared->model->parameters.items[declared->model->parameters.count - 1];
}

static inline value *last_value(const declarations *declared) {
  const parameter *last = last_parameter(declared);
  return &last->values.items[last->values.count - 1];
}

/* Joins repeated values and wires the parameters; fails if any error has been counted. */
cm_status declare_end_of_parameters(declarations *declared);

/* Whether a warning may look for the name that was meant. Errors end the reading soon, but with a
   search for each of thousands of warnings it would take quadratic time. */
static inline bool may_guess(declarations *declared) { return declared->guesses++ < MOST_GUESSES; }

/* Sets NO_INDEX for a name that is not declared. */
cm_status find_parameter(const declarations *declared, slice name, uint32_t *index);

/* As above, but such a name is an error of this kind. */
cm_status require_parameter(const declarations *declared, slice name, const char *kind,
                            location where, uint32_t *index);

/* Adds the parameter of this name to a group that is being read. */
cm_status declare_member(declarations *declared, group *read, slice name);

/* Adds the group, if it has enough members for `order`, which is 0 where it has none. */
cm_status declare_group(declarations *declared, group *read, int64_t order);

/* Labels it by its line. `text` is in PICT's language, and has no start where there is none. */
cm_status declare_constraint(declarations *declared, wire holds, slice text, location where);

/* Counts CM_INVALID and turns it into CM_OK, so that reading goes on, up to LIMIT_ERRORS. */
cm_status read_on(declarations *declared, cm_status status);

/* Takes a whole number, as the functions of scanner.h do. */
bool scan_integer(scanner *text, int64_t *number);

/* The reader's result. */
cm_status declare_end(declarations *declared);
