/* `casemill pict`: PICT's output, the prefixes of its messages, and its exit statuses. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cli/commands.h"
#include "cli/pict_options.h"
#include "cli/terminal.h"

typedef enum pict_status {
  PICT_DONE = 0,
  PICT_GENERATION_ERROR = 2,
  PICT_BAD_OPTION = 3,
  PICT_BAD_MODEL = 4,
  PICT_BAD_CONSTRAINTS = 5,
  PICT_BAD_SEED_FILE = 6
} pict_status;

typedef struct pict_run {
  pict_options options;
  bool loaded;
  bool named_lost_value;
  pict_status failure; /* by the first error */
  unsigned long long rows;
} pict_run;

/* ---- Messages ------------------------------------------------------------------------------ */

static bool is_kind(const cm_message *message, const char *kind) {
  return !strcmp(message->kind, kind);
}

static bool is_about_seeds(const pict_run *run, const cm_message *message) {
  const char *file = run->options.seed_rows;
  return run->loaded && file &&
         (message->file ? !strcmp(message->file, file)
                        : is_kind(message, "dropped-test") || strstr(message->text, file));
}

static pict_status status_of_error(const pict_run *run, const cm_message *message) {
  if (is_kind(message, "constraint") || is_kind(message, "contradiction"))
    return PICT_BAD_CONSTRAINTS;
  if (!run->loaded || is_kind(message, "model"))
    return PICT_BAD_MODEL;
  return is_about_seeds(run, message) ? PICT_BAD_SEED_FILE : PICT_GENERATION_ERROR;
}

static const char *prefix_of(const pict_run *run, const cm_message *message) {
  if (message->level == CM_ERROR) {
    pict_status status = status_of_error(run, message);
    return status == PICT_BAD_SEED_FILE      ? "Seeding Error"
           : status == PICT_GENERATION_ERROR ? "Generation Error"
                                             : "Input Error";
  }
  if (is_kind(message, "unknown-value") || is_kind(message, "version-order"))
    return "Constraints Warning";
  return is_about_seeds(run, message) ? "Seeding Warning" : "Input Warning";
}

static void show_message(void *context, const cm_message *message) {
  pict_run *run = context;
  if (message->level == CM_NOTE)
    return;
  if (message->level == CM_ERROR && run->failure == PICT_DONE)
    run->failure = status_of_error(run, message);
  if (is_kind(message, "impossible-value")) {
    if (!run->named_lost_value)
      fputs("Constraints Warning: Restrictive constraints. "
            "Output will not contain following values: \n",
            stderr);
    run->named_lost_value = true;
    fputs("  ", stderr);
  } else if (message->file && message->line) {
    fprintf(stderr, "%s: ", prefix_of(run, message));
    terminal_print(stderr, message->file);
    fprintf(stderr, ":%u: ", message->line);
  } else {
    fprintf(stderr, "%s: ", prefix_of(run, message));
  }
  terminal_print(stderr, message->text);
  fputc('\n', stderr);
}

/* ---- Output -------------------------------------------------------------------------------- */

static void put_json_text(const char *text) {
  for (; *text; text++)
    if ((unsigned char)*text < ' ')
      printf("\\u%04x", *text);
    else if (*text == '"' || *text == '\\')
      printf("\\%c", *text);
    else
      putchar(*text);
}

static void put_json_row(const pict_run *run, const cm_test *test) {
  fputs(run->rows ? ",\n  [\n" : "[\n  [\n", stdout);
  for (size_t f = 0; f < test->field_count; f++) {
    fputs("    {\n      \"key\": \"", stdout);
    put_json_text(test->fields[f].name);
    fputs("\",\n      \"value\": \"", stdout);
    put_json_text(test->fields[f].negative ? run->options.negative_prefix : "");
    put_json_text(test->fields[f].value);
    fputs(f + 1 < test->field_count ? "\"\n    },\n" : "\"\n    }\n  ]", stdout);
  }
}

static void put_text_row(const pict_run *run, const cm_test *test) {
  for (size_t f = 0; f < test->field_count && !run->rows; f++)
    printf("%s%c", test->fields[f].name, f + 1 < test->field_count ? '\t' : '\n');
  for (size_t f = 0; f < test->field_count; f++) {
    if (test->fields[f].negative)
      fputs(run->options.negative_prefix, stdout);
    fputs(test->fields[f].value, stdout);
    putchar(f + 1 < test->field_count ? '\t' : '\n');
  }
}

static cm_status put_row(void *context, const cm_test *test) {
  pict_run *run = context;
  if (!run->options.statistics)
    (run->options.json ? put_json_row : put_text_row)(run, test);
  run->rows++;
  return ferror(stdout) ? CM_STOP : CM_OK;
}

static cm_status put_statistics(const pict_run *run, cm_job *job, const cm_model *model,
                                long seconds) {
  fputs("Combinations:   ", stdout);
  cm_status status = cm_count(job, model, NULL);
  /* Under `as-pict`, the count is one figure. */
  if (status == CM_OK)
    fputs(cm_job_figure_at(job, 0)->value, stdout);
  printf("\nGenerated tests:%llu\nGeneration time:%ld:%02ld:%02ld\n", run->rows, seconds / 3600,
         seconds / 60 % 60, seconds % 60);
  return status;
}

/* ---- The command --------------------------------------------------------------------------- */

static cm_status generate(pict_run *run, cm_job *job) {
  time_t start = time(NULL);
  cm_model *model;
  cm_status status = cm_model_load(job, run->options.model, &model);
  if (status != CM_OK)
    return status;
  run->loaded = true;
  status = cm_generate_each(job, model, put_row, run);
  if (status == CM_OK && run->options.randomized)
    fprintf(stderr, "Used seed: %u\n", run->options.seed);
  if (status == CM_OK && run->options.statistics)
    status = put_statistics(run, job, model, (long)(time(NULL) - start));
  else if (status == CM_OK && run->options.json)
    fputs("\n]\n", stdout);
  cm_model_free(model);
  return status;
}

static pict_status run_job(int count, char **arguments, cm_job *job) {
  pict_run run = {.failure = PICT_DONE};
  if (!pict_read_options(count, arguments, job, &run.options))
    return PICT_BAD_OPTION;
  cm_job_on_message(job, show_message, &run);
  cm_status status = generate(&run, job);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    fprintf(stderr, "System Error: cannot write the rows: %s\n", strerror(errno));
    return PICT_GENERATION_ERROR;
  }
  if (status == CM_OK)
    return PICT_DONE;
  return run.failure == PICT_DONE || status == CM_NO_MEMORY ? PICT_GENERATION_ERROR : run.failure;
}

int pict_command(int count, char **arguments) {
  cm_job *job = cm_job_new();
  if (!job) {
    fputs("Generation Error: out of memory\n", stderr);
    return PICT_GENERATION_ERROR;
  }
  pict_status status = run_job(count, arguments, job);
  cm_job_free(job);
  return (int)status;
}
