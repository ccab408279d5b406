/* Each test as calls of the adapter's stubs, whatever the language. */
#pragma once

#include "io/scaffold/stubs.h"

/* A call of a stub, or else a comment. */
typedef struct statement {
  const stub *callee;
  const char *const *arguments;
  const char *text; /* the result to expect, "0" or "1" for a flag; or the comment */
} statement;

typedef LIST(statement) statement_list;

/* Sets `body` to the test's statements, all in `scratch`. */
cm_status plan_test(const plan *plan, const test *test, arena *scratch, statement_list *body);

/* "test_7", with the name of a test written by hand; NULL when out of memory. */
const char *test_identifier(const plan *plan, const test *test, arena *scratch);

/* What a test gives for a column that is not expected; NULL where that does not apply. */
const char *given_text(const plan *plan, const test *test, size_t column);

/* `first`, "given" and the call's strings, with commas between those that there are. */
void put_arguments(buffer *out, const statement *call, const char *first, const language *language);

typedef void call_writer(const statement *call, buffer *out);

/* Returns whether there is any call among them. */
bool put_statements(buffer *out, const statement_list *body, const language *language,
                    const char *comment_lead, call_writer *put_call);

/* Comment lines that list the inputs and their values, each after `lead`. */
void put_input_list(buffer *out, const plan *plan, const char *lead);
