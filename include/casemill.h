/* libcasemill: small test suites with a guarantee, from cause-effect specs, parameter models and
   state machines.

   A *job* holds options and receives messages; a *model* is read once and never changes. Calls on
   different jobs may run at the same time, on the same model too. The library never prints, exits
   or keeps global state. All text is UTF-8.

   A struct that the library hands over alone, by a pointer, may gain members at its end. A function
   that ends in _at returns NULL past the last item. */
#ifndef CASEMILL_H
#define CASEMILL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CM_API __attribute__((visibility("default")))

/* Every failure but CM_CANCELLED also sends the job a message that says why. */
typedef enum cm_status {
  CM_OK,
  CM_STOP,       /* returned by a callback to end the work early; the call then succeeds */
  CM_NEGATIVE,   /* the answer is no: a finding, a gap in coverage, a failed test */
  CM_INVALID,    /* the model, a suite or an option is wrong */
  CM_IO_ERROR,   /* a file could not be read or written */
  CM_OVER_LIMIT, /* the job is past a stated limit */
  CM_NO_MEMORY,  /* the `memory` option's cap is reached, or the system has no more */
  CM_CANCELLED,
  CM_INTERNAL /* a self-check failed: a defect in the library */
} cm_status;

typedef enum cm_kind { CM_SPEC = 1, CM_PARAMS = 2, CM_MACHINE = 4 } cm_kind;

CM_API const char *cm_version(void);

/* The instruction set in use. The environment variable CASEMILL_SIMD caps it. */
CM_API const char *cm_instruction_set(void);

/* ---- Jobs ---------------------------------------------------------------------------------- */

typedef struct cm_job cm_job;

typedef enum cm_level { CM_NOTE, CM_WARNING, CM_ERROR } cm_level;

/* Something that a message is about, so that an editor need not read its text. */
typedef struct cm_subject {
  const char *role; /* such as "rule" or "state"; docs/library.md lists them */
  const char *name;
  const char *detail; /* or NULL */
} cm_subject;

/* Lives until the callback returns. */
typedef struct cm_message {
  cm_level level;
  const char *kind; /* a stable name such as "idle-cause", for the `allow` option; or "" */
  const char *text;
  const char *file;    /* NULL where the message is about no file */
  uint32_t line;       /* from 1; 0 where it is about no line */
  uint32_t column;     /* in characters, from 1; 0 where it is about the whole line */
  const char *excerpt; /* the line itself, or NULL */
  uint32_t indent;     /* the width on a terminal of the excerpt before the column */
  const cm_subject *subjects;
  size_t subject_count;
} cm_message;

/* Both may be called from any of the job's threads, but never from two at once. */
typedef void cm_message_callback(void *context, const cm_message *message);
typedef void cm_progress_callback(void *context, const char *stage, double fraction);

/* NULL when out of memory. */
CM_API cm_job *cm_job_new(void);
CM_API void cm_job_free(cm_job *job);

/* Sets an option by its command-line name without the dashes: ("strength", "3"). A switch takes
   "true" or "false". cm_option_at lists the options. */
CM_API cm_status cm_job_set(cm_job *job, const char *option, const char *value);

CM_API void cm_job_on_message(cm_job *job, cm_message_callback *callback, void *context);

/* `fraction` runs from 0 to 1 within a stage, and is negative where the end is unknown. */
CM_API void cm_job_on_progress(cm_job *job, cm_progress_callback *callback, void *context);

/* Makes the running call, and all later ones, end with CM_CANCELLED. Safe from any thread and
   from a signal handler. */
CM_API void cm_job_cancel(cm_job *job);

/* One line on the last call's result, such as "6 tests by merge"; valid until the next call. */
CM_API const char *cm_job_summary(const cm_job *job);

/* The number of tests that the last call generated. */
CM_API uint64_t cm_job_tests(const cm_job *job);

/* What a call leaves in its job, here and under "Answers as data", is valid until the next call. */

/* After a failure other than CM_CANCELLED: the first error that says why, with its place. */
CM_API const cm_message *cm_job_error(const cm_job *job);

/* The last call's messages, such as the findings of cm_check. The job keeps the first 10,000, and
   counts all; the callback gets all. */
CM_API const cm_message *cm_job_message_at(const cm_job *job, size_t index);
CM_API uint64_t cm_job_message_count(const cm_job *job);

/* ---- Models -------------------------------------------------------------------------------- */

typedef struct cm_model cm_model;

/* The format follows the `from` option, else the extension. The path "-" is standard input. */
CM_API cm_status cm_model_load(cm_job *job, const char *path, cm_model **model);

/* Builds a model from a file's bytes; `name` stands for the path. Opens no file. */
CM_API cm_status cm_model_parse(cm_job *job, const char *name, const void *bytes, size_t size,
                                cm_model **model);

CM_API void cm_model_free(cm_model *model);
CM_API cm_kind cm_model_kind(const cm_model *model);

typedef enum cm_type {
  CM_NULL,
  CM_TEXT,
  CM_BOOL,
  CM_INTEGER,
  CM_DECIMAL,
  CM_DATE,
  CM_JSON /* its text is JSON: a list, a structure, or a number too long for a CM_DECIMAL */
} cm_type;

typedef struct cm_value {
  const char *text; /* as suites show it */
  cm_type type;     /* CM_NULL where a parameter does not apply, or an output is empty */
  /* 0 or 1 for CM_BOOL; number / 10^decimals is a CM_INTEGER or a CM_DECIMAL, exactly; a CM_DATE
     is so many days after 1970-01-01. */
  uint32_t decimals;
  int64_t number;
  uint32_t stands_for; /* the index of the model's value that it counts as */
  bool negative;       /* the system must reject it */
} cm_value;

/* A cause, effect, input, output, parameter or variable. A test holds an index into `values`, or
   else a value of its own, such as any number or date of a spec: see cm_test_value. */
typedef struct cm_column {
  const char *name;
  const char *description; /* or NULL */
  cm_type type;            /* of its values, but for null ones and negative ones that do not fit */
  bool expected;           /* a result to expect, not an input to give */
  /* First the model's own values, in order; then aliases, and numbers that a suite has brought. */
  const cm_value *values;
  size_t value_count, own_value_count;
} cm_column;

/* In place of an index: a variable that a tour does not use, a cell that is left open, null, or a
   value of the test's own. */
#define CM_NO_VALUE UINT32_MAX

CM_API const cm_column *cm_model_column_at(const cm_model *model, size_t index);

typedef struct cm_parameter {
  const char *name;
  const char *const *values; /* distinct, and taken as they are: no character has a meaning */
  size_t value_count;
  const bool *negative;    /* for each value; or NULL for none */
  const uint32_t *weights; /* for each value, from 1 to 1,000,000; or NULL for 1 */
} cm_parameter;

/* A constraint that lists the allowed combinations of some parameters, or the forbidden ones. */
typedef struct cm_combinations {
  const uint32_t *parameters; /* their indexes */
  size_t width;
  const uint32_t *rows; /* `width` indexes of values for each combination */
  size_t row_count;
  bool forbidden;
  const char *label; /* what messages call it; NULL for "table" and its index */
} cm_combinations;

/* Builds a parameter model whose columns and values have the indexes given here. `statements` is
   NULL, or sub-models and constraints in PICT's language, which messages place in the file `name`.
   Everything is copied. */
CM_API cm_status cm_model_build(cm_job *job, const char *name, const cm_parameter *parameters,
                                size_t parameter_count, const cm_combinations *tables,
                                size_t table_count, const char *statements, cm_model **model);

/* ---- Output -------------------------------------------------------------------------------- */

/* Where a result's bytes go. `write` is called in order, by one thread at a time. */
typedef struct cm_output {
  cm_status (*write)(void *context, const void *bytes, size_t size);
  void *context;
  const char *name; /* a file name whose extension picks the format unless `format` is set */
  uint64_t room;    /* a suite known to need more bytes is refused; 0 for no bound */
} cm_output;

/* Writes a file's bytes as the UTF-8 text that cm_model_parse would read, for an editor. */
CM_API cm_status cm_decode(cm_job *job, const char *name, const void *bytes, size_t size,
                           const cm_output *output);

/* An output that replaces `path` only once it is complete. It writes straight into a FIFO or a
   device, and to standard output for "-". */
typedef struct cm_file cm_file;

CM_API cm_status cm_file_open(cm_job *job, const char *path, cm_file **file);
CM_API const cm_output *cm_file_output(const cm_file *file);

/* Both free `file`. Discarding leaves `path` as it was. */
CM_API cm_status cm_file_commit(cm_file *file);
CM_API void cm_file_discard(cm_file *file);

/* ---- Suites -------------------------------------------------------------------------------- */

/* A cause, effect, input, parameter or variable, with its value in one test. */
typedef struct cm_field {
  const char *name;
  const char *value; /* "0" or "1" for a cause or an effect; "" where a parameter does not apply */
  bool expected;     /* a result to expect, not an input to give */
  bool any;          /* a merged rule holds for the other values too */
  bool negative;     /* a value that the system must reject */
} cm_field;

typedef struct cm_step {
  const char *from;
  const char *action;
  const char *to;
  const char *output; /* NULL unless the machine is a Mealy machine */
} cm_step;

/* What else a step says. */
typedef struct cm_step_detail {
  const char *condition; /* what the test must bring about first, in the model's words; or NULL */
  bool refused;          /* the system must refuse the action, and stay in its state */
} cm_step_detail;

/* Lives until the callback returns. */
typedef struct cm_test {
  uint64_t id;
  const char *name; /* NULL unless it was written by hand */
  const cm_field *fields;
  size_t field_count;
  const cm_step *steps;
  size_t step_count;
  const cm_step_detail *details; /* one for each step; may be NULL in a test that you give */
} cm_test;

/* The value of `test->fields[field]`, for a test that the library has handed over. It lives as long
   as the test. A result that is left open is CM_NULL. */
CM_API cm_value cm_test_value(const cm_test *test, size_t field);

/* Called in order, by one thread at a time. Any result but CM_OK ends the suite. */
typedef cm_status cm_test_callback(void *context, const cm_test *test);

/* Writes the suite of the job's `strategy` in its `format`. */
CM_API cm_status cm_generate(cm_job *job, const cm_model *model, const cm_output *output);

/* Hands over the same suite one test at a time, generating no further ahead than it must. */
CM_API cm_status cm_generate_each(cm_job *job, const cm_model *model, cm_test_callback *callback,
                                  void *context);

/* A machine's states and transitions, in the model's order. The second is false past the last. */
CM_API const char *cm_model_state_at(const cm_model *model, size_t index);
CM_API bool cm_model_transition(const cm_model *model, size_t index, cm_step *transition);

/* ---- Suites in memory ---------------------------------------------------------------------- */

/* Tests of one model, which must outlive them. Any number of threads may use a const suite. */
typedef struct cm_suite cm_suite;

/* An empty one; one from a file, as cm_coverage reads it; and that of the job's `strategy`. */
CM_API cm_status cm_suite_new(cm_job *job, const cm_model *model, cm_suite **suite);
CM_API cm_status cm_suite_load(cm_job *job, const cm_model *model, const char *path,
                               cm_suite **suite);
CM_API cm_status cm_generate_suite(cm_job *job, const cm_model *model, cm_suite **suite);

CM_API void cm_suite_free(cm_suite *suite);

/* Appends tests, all or none. They are read as a file's are: a field may be left out, and a step
   needs only its action. An id of 0 takes the next free one. A name or a value that the model
   lacks is an error; a broken constraint or a wrong result is for cm_coverage_of to find. */
CM_API cm_status cm_suite_add(cm_job *job, cm_suite *suite, const cm_test *tests, size_t count);

/* The same by index, for any model but a machine: `cells` has one for each column, row by row. */
CM_API cm_status cm_suite_add_rows(cm_job *job, cm_suite *suite, const uint32_t *cells,
                                   size_t count);

CM_API size_t cm_suite_size(const cm_suite *suite);

/* The model's column, with any values that the tests have brought. Valid until tests are added. */
CM_API const cm_column *cm_suite_column_at(const cm_suite *suite, size_t index);

/* Copies the ids and the cells of at most `most` tests from `first` on, and returns how many.
   Either array may be NULL. */
CM_API size_t cm_suite_rows(const cm_suite *suite, size_t first, size_t most, uint64_t *ids,
                            uint32_t *cells);

/* Whether those ids and cells tell all: no test has a name, steps, or an input that is free. */
CM_API bool cm_suite_is_tabular(const cm_suite *suite);

/* A tour's steps, as indexes for cm_suite_step; none past the last test. */
CM_API const uint32_t *cm_suite_steps(const cm_suite *suite, size_t index, size_t *count);

/* The machine's transitions, as cm_model_transition has them, and then any refusals that the suite
   may hold. False past the last. `detail` may be NULL. */
CM_API bool cm_suite_step(const cm_suite *suite, size_t index, cm_step *step,
                          cm_step_detail *detail);

/* A test by its names. Valid until the next call of this on the same suite. */
CM_API const cm_test *cm_suite_test_at(cm_suite *suite, size_t index);

/* Writes all the tests in the job's `format`. */
CM_API cm_status cm_suite_write(cm_job *job, const cm_suite *suite, const cm_output *output);

/* Sets the option "keep" or "suite" to a suite in place of a path, or unsets it for NULL. The suite
   is not copied. It may be of another model, such as an earlier version, and is then matched by
   names as a file would be. In messages, a test's position stands for its line. */
CM_API cm_status cm_job_set_suite(cm_job *job, const char *option, const cm_suite *suite);

/* Pulls a suite of any size in batches, in flat memory. Nothing is generated between two calls.
   Until the cursor is closed, its job takes no other call and must not be freed. */
typedef struct cm_cursor cm_cursor;

CM_API cm_status cm_cursor_open(cm_job *job, const cm_model *model, cm_cursor **cursor);

/* Sets `batch` to the next tests, at least one, or to NULL at the end or on failure. The batch is
   the cursor's, to be read until the next call; it must not be added to or freed. */
CM_API cm_status cm_cursor_next(cm_cursor *cursor, cm_suite **batch);

/* At any time. Takes NULL too. */
CM_API void cm_cursor_close(cm_cursor *cursor);

/* ---- Questions ----------------------------------------------------------------------------- */

/* Writes exact counts: as a table, or as JSON. */
CM_API cm_status cm_count(cm_job *job, const cm_model *model, const cm_output *output);

/* Sends each finding as a message. CM_NEGATIVE if a warning that is not allowed is among them, or
   was among the model's when it was read. */
CM_API cm_status cm_check(cm_job *job, const cm_model *model);

/* Reports what the suite in the file `suite` covers, misses and gets wrong, by the promise of the
   job's `strategy`. CM_NEGATIVE if it falls short. */
CM_API cm_status cm_coverage(cm_job *job, const cm_model *model, const char *suite,
                             const cm_output *output);

/* The same for a suite in memory, of this model or another. */
CM_API cm_status cm_coverage_of(cm_job *job, const cm_model *model, const cm_suite *suite,
                                const cm_output *output);

/* Reports each requirement with its tests, and each condition with its independence pair: as a
   table, CSV, JSON, xlsx or HTML. With NULL for `suite`, the tests are those of the job's
   `strategy`. CM_NEGATIVE if a requirement has none. */
CM_API cm_status cm_trace(cm_job *job, const cm_model *model, const char *suite,
                          const cm_output *output);

/* Writes the records of the file at `path`, a suite of any size, with the results that the model
   expects of them, in the job's `format`. CM_INVALID for a record that the types do not allow. */
CM_API cm_status cm_evaluate(cm_job *job, const cm_model *model, const char *path,
                             const cm_output *output);

/* The same for records in memory. A field whose value is NULL is null, and one that the model lacks
   is passed over. In messages, a record's position stands for its line. */
CM_API cm_status cm_evaluate_tests(cm_job *job, const cm_model *model, const cm_test *records,
                                   size_t count, cm_suite **results);

/* Reports every strategy side by side: as a table, CSV, JSON or HTML. */
CM_API cm_status cm_compare(cm_job *job, const cm_model *model, const cm_output *output);

/* The same for several models, in parallel. The reports go by model, seed and strategy. */
CM_API cm_status cm_compare_models(cm_job *job, const cm_model *const *models, size_t count,
                                   const cm_output *output);

/* Writes the fewest tests of the file `suite` that cover as much for the job's `strategy`. */
CM_API cm_status cm_reduce(cm_job *job, const cm_model *model, const char *suite,
                           const cm_output *output);

/* The same for the cheapest rows of a CSV of tests against requirements: as a table, CSV or JSON.
 */
CM_API cm_status cm_reduce_matrix(cm_job *job, const char *path, const cm_output *output);

/* Reports each way in which two models of one kind behave differently, as a table or JSON, and with
   the job's `suite` the tests of `before` that are to be rerun. CM_OK is a proof that there is
   none, CM_NEGATIVE says that there is one, and CM_OVER_LIMIT that neither could be shown. `output`
   may be NULL; the number of "differences" is left as a figure. */
CM_API cm_status cm_diff(cm_job *job, const cm_model *before, const cm_model *after,
                         const cm_output *output);

/* Writes the model in another format of its kind; CM_INVALID where that would lose anything. */
CM_API cm_status cm_convert(cm_job *job, const cm_model *model, const cm_output *output);

/* Writes the model's parts, each with its line, as JSON for editors. */
CM_API cm_status cm_outline(cm_job *job, const cm_model *model, const cm_output *output);

/* ---- Answers as data ----------------------------------------------------------------------- */

/* cm_count, cm_coverage, cm_coverage_of and cm_compare leave their answers in the job, and take
   NULL for an output. */

typedef struct cm_figure {
  const char *group; /* such as "effects", or NULL */
  const char *name;
  const char *value; /* in decimal, of any length */
} cm_figure;

CM_API const cm_figure *cm_job_figure_at(const cm_job *job, size_t index);

/* How many goals of one kind a suite reaches, of those that a valid test can. */
typedef struct cm_measure {
  const char *name; /* such as "pairs" */
  uint64_t covered, total;
  bool promised;         /* by the strategy; from cm_coverage only */
  uint64_t random;       /* covered by a random suite of the same size; from cm_compare only */
  const uint64_t *gains; /* for each test, the goals that it reaches first; from cm_compare only */
  size_t gain_count;
} cm_measure;

typedef enum cm_finding_kind {
  CM_INVALID_TEST, /* it breaks a constraint, or cannot be walked */
  CM_WRONG_RESULT,
  CM_MISSING_GOAL,
  CM_NEEDLESS_TEST /* it adds nothing to the promise, which is no fault */
} cm_finding_kind;

typedef struct cm_finding {
  cm_finding_kind kind;
  const char *text;
} cm_finding;

/* On one suite: that of cm_coverage, or each strategy's of cm_compare. */
typedef struct cm_report {
  const char *strategy;
  const char *tests; /* their number in decimal, of any length; NULL where it is unknown */
  /* From cm_coverage: */
  bool complete;
  uint64_t finding_counts[4]; /* by kind; the first 1,000 of each are listed */
  /* From cm_compare: */
  uint64_t steps;
  double seconds;   /* negative if it was not run */
  const char *note; /* why it was not run or not measured; else NULL */
  const cm_model *model;
  uint64_t seed;
} cm_report;

CM_API const cm_report *cm_job_report_at(const cm_job *job, size_t index);
CM_API const cm_measure *cm_report_measure_at(const cm_report *report, size_t index);
CM_API const cm_finding *cm_report_finding_at(const cm_report *report, size_t index);

/* ---- From a suite to a verdict ------------------------------------------------------------- */

/* Runs `command`, a NULL-terminated argument list, once for each test, and writes the failures
   and the totals. CM_NEGATIVE if a test failed. */
CM_API cm_status cm_run(cm_job *job, const cm_model *model, const char *const *command,
                        const cm_output *output);

/* Writes test code for the framework named by the `for` option into `folder`. */
CM_API cm_status cm_scaffold(cm_job *job, const cm_model *model, const char *folder);

/* ---- Past one machine ---------------------------------------------------------------------- */

typedef struct cm_plan {
  const char *strategy;
  uint64_t seed;
  /* The suite's size if each `shard` costs only its share of the work and the `joined` parts make
     the whole, byte for byte; else 0. */
  uint64_t divisible_tests;
} cm_plan;

/* How cm_generate would go about writing to a file of this name, which may be NULL. */
CM_API cm_status cm_generate_plan(cm_job *job, const cm_model *model, const char *name,
                                  cm_plan *plan);

/* Adds up what cm_count wrote as JSON for each shard, one to a line, and writes it as cm_count. */
CM_API cm_status cm_count_join(cm_job *job, const void *lines, size_t size,
                               const cm_output *output);

/* ---- What there is to choose from ---------------------------------------------------------- */

typedef struct cm_choice {
  const char *name;
  const char *help;
  unsigned kinds;        /* the cm_kind values that it applies to, ORed */
  const char *extension; /* of a format; else NULL */
  unsigned default_for;  /* the kinds for which it is chosen unless another is named */
  bool read_only;        /* a model format that cm_convert cannot write */
} cm_choice;

typedef struct cm_option {
  const char *name;
  const char *value; /* a placeholder such as "N"; NULL for a switch */
  const char *help;
  const char *commands; /* those that it applies to, separated by spaces */
} cm_option;

CM_API const cm_choice *cm_strategy_at(size_t index);
CM_API const cm_choice *cm_suite_format_at(size_t index);
CM_API const cm_choice *cm_model_format_at(size_t index);

/* Whether one of cm_strategy_at's choices searches for few tests, so that another `seed` may give
   fewer. */
CM_API bool cm_strategy_searches(const cm_choice *strategy);
CM_API const cm_option *cm_option_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
