/* The code that scaffolds have in common, spelt by their framework's templates. Running out of
   memory marks `out` as failed. */
#pragma once

#include "io/scaffold/framework.h"

/* Appends `template` with the first of the texts for each $1, and so on. */
#define put_template(out, template, ...) \
  put_filled_template(out, template, (const char *const[]){__VA_ARGS__})
void put_filled_template(buffer *out, const char *template, const char *const *texts);

/* NULL when out of memory. */
const char *stub_signature(const scaffold *s, const stub *stub);

/* `template` for each stub, with its signature, its identifier, and its help as a line of comment.
 */
void put_stubs(const scaffold *s, const char *template, buffer *out);

/* If stubs take inputs: `heading`, then a comment line for each input, after `lead`. */
void put_input_list(const scaffold *s, const char *heading, const char *lead, buffer *out);

/* "test_7", with the name of a test written by hand; NULL when out of memory. */
const char *test_identifier(const scaffold *s, const test *test);

/* A test's value in a column, as source code; NULL when out of memory. */
const char *cell_literal(const scaffold *s, const test *test, size_t index);

/* The column whose value the system must reject, or NULL. */
const column *negative_column(const layout *columns, const test *row);

/* The test's inputs, then its calls of stubs. Each statement is a line. */
cm_status put_test_body(const scaffold *s, const test *test, buffer *out);
