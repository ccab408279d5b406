/* The stubs that a model's adapter must have, whatever its language. */
#pragma once

#include "io/scaffold/language.h"
#include "model/request.h"

/* The keys, and the names, of the stubs that stand for nothing in the model. */
#define STUB_RUN "run"
#define STUB_RUN_INVALID "run_invalid"
#define STUB_PREPARE "prepare"
#define STUB_LAST_OUTPUT "last_output"
#define STUB_STATE "state"
#define STUB_BRING_ABOUT "bring_about"
#define STUB_REFUSES "refuses"
#define STUB_PASSED "passed"

/* What the stub `state` returns for a system that does not show its state. */
#define STATE_UNSEEN "cannot be seen"

typedef enum stub_result {
  RESULT_NONE,
  RESULT_FLAG,
  RESULT_TEXT,
  RESULT_STATE,
  /* Those of rules with values, which may be null. Unless a framework spells one in its own way, it
     is as RESULT_TEXT. */
  RESULT_CHOICE,
  RESULT_TRUTH,
  RESULT_NUMBER,
  RESULT_DATE,
  RESULT_KINDS
} stub_result;

typedef struct stub {
  const char *key;  /* its kind and its name in the model: "token insert_card" */
  const char *help; /* what it is to do, as a sentence */
  const char *identifier;
  bool takes_given;     /* the test's inputs, by name, before any parameters */
  text_list parameters; /* identifiers; the arguments are text */
  stub_result result;
} stub;

/* The stubs of the whole model, whichever tests there are. */
typedef struct stub_set {
  const request *request;
  const language *language;
  LIST(stub) list;
  map by_key;
  bool has_given;
  bool several_models; /* of GraphWalker's, whose elements' names may recur */
} stub_set;

cm_status find_stubs(const request *request, const language *language, stub_set *stubs);

static inline bool has_stub(const stub_set *stubs, const char *key) {
  return map_find(&stubs->by_key, slice_of(key)) != NO_INDEX;
}

/* Whether the step calls a stub for its action. It does not if it calls tokens, nor where
   GraphWalker would call nothing: for an edge without a name, or a jump between shared vertices. */
bool has_action(const transition *step);

/* These return NULL when out of memory, or if `name` is NULL. */
const char *stub_key(arena *arena, const char *kind, const char *name);
const char *action_name(const stub_set *stubs, arena *arena, const transition *step);
const char *element_name(const stub_set *stubs, arena *arena, const element *known);
