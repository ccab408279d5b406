/* What every test program needs: cmocka, and a job whose messages and output can be read. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka and base/job.h both define it; tests use fail_msg. */
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__))

#include "api/call.h"

typedef struct harness {
  cm_job *handle;
  job *job;
  arena *arena;
  cm_model *model;  /* the last one loaded */
  request request;  /* on that model, for calling a kernel directly */
  buffer messages;  /* "file:line:column: level: text [kind]", one to a line */
  buffer written;   /* what `output` has received */
  cm_output output; /* for the public calls */
} harness;

/* A test that finds a fresh harness in `*state`. */
#define HARNESS_TEST(name) cmocka_unit_test_setup_teardown(name, harness_setup, harness_teardown)
int harness_setup(void **state);
int harness_teardown(void **state);

#define assert_ok(call) assert_int_equal(call, CM_OK)
#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, const char *file, int line);

/* Sets options typed as "strategy=full format=csv all-rules". They stay until set again. */
void harness_set(harness *bench, const char *options);

/* Reads a model whose format follows `name`, and forgets earlier messages. */
cm_status harness_load(harness *bench, const char *name, const char *text);

/* Sets options and returns what the public call writes; the call must succeed. */
const char *harness_call(harness *bench, const char *options,
                         cm_status (*call)(cm_job *, const cm_model *, const cm_output *));
const char *harness_generate(harness *bench, const char *options);
const char *harness_count(harness *bench, const char *options);

/* Sets options and returns the suite; the call must succeed. */
suite harness_suite(harness *bench, const char *options);

const char *harness_messages(harness *bench);

/* Writes a file that is removed with the harness, and returns its path. */
const char *harness_file(harness *bench, const char *name, const char *text);
