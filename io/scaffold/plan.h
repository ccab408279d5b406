/* A scaffold, whatever its language: the stubs of the adapter, and each test as calls of them. */
#pragma once

#include "io/scaffold/language.h"
#include "model/request.h"

typedef enum stub_result { RESULT_NONE, RESULT_FLAG, RESULT_TEXT } stub_result;

typedef struct stub {
  const char *key;  /* its kind and its name in the model: "token insert_card" */
  const char *help; /* what it is to do, as a sentence */
  const char *identifier;
  bool takes_given;     /* the test's inputs, by name, before any parameters */
  text_list parameters; /* identifiers; the arguments are text */
  stub_result result;
} stub;

/* A call of a stub, or else a comment. */
typedef struct statement {
  const stub *callee;
  const char *const *arguments;
  const char *text; /* the result to expect, "0" or "1" for a flag; or the comment */
} statement;

typedef LIST(statement) statement_list;

typedef struct plan {
  const request *request;
  const language *language;
  const char *title; /* an ASCII identifier, from the model's file name */
  LIST(stub) stubs;  /* of the whole model, whichever tests there are */
  map by_key;
  bool has_given;
  bool several_models; /* of GraphWalker's, whose elements' names may recur */
} plan;

cm_status plan_open(const request *request, const language *language, plan *opened);

/* Sets `body` to the test's statements, all in `scratch`. */
cm_status plan_test(const plan *plan, const test *test, arena *scratch, statement_list *body);

/* "test_7", with the name of a test written by hand; NULL when out of memory. */
const char *test_identifier(const plan *plan, const test *test, arena *scratch);

/* What a test gives for a column that is not expected; NULL where that does not apply. */
const char *given_text(const plan *plan, const test *test, size_t column);

/* `first`, "given" and the call's strings, with commas between those that there are. */
void put_arguments(buffer *out, const statement *call, const char *first, const language *language);

/* Comment lines that list the inputs and their values, each after `lead`. */
void put_input_list(buffer *out, const plan *plan, const char *lead);
