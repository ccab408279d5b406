/* A program written for 0.1.0, whose header stands beside it. Never change either. */
#include <casemill.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void show_message(void *context, const cm_message *message) {
  (void)context;
  printf("message %d [%s] %s:%u:%u %s\n", (int)message->level, message->kind,
         message->file ? message->file : "", message->line, message->column,
         message->excerpt ? message->excerpt : "");
}

static cm_status show_bytes(void *context, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, context) == size ? CM_OK : CM_IO_ERROR;
}

static cm_status show_test(void *context, const cm_test *test) {
  (void)context;
  printf("test %d", (int)test->id);
  for (const cm_field *each = test->fields; each < test->fields + test->field_count; each++)
    printf(" %s%s%s=%s", each->expected ? ">" : "", each->negative ? "~" : "", each->name,
           each->value);
  for (const cm_step *each = test->steps; each < test->steps + test->step_count; each++)
    printf(" %s-%s-%s", each->from, each->action, each->to);
  puts("");
  return test->id == 3 ? CM_STOP : CM_OK;
}

static void need(cm_status status) {
  if (status != CM_OK)
    exit(EXIT_FAILURE);
}

static void use(const char *name, const char *text, const char *strategy) {
  cm_job *job = cm_job_new();
  cm_output screen = {show_bytes, stdout, NULL, 0};
  cm_model *model;
  cm_file *file;
  cm_plan plan;
  cm_job_on_message(job, show_message, NULL);
  need(cm_model_parse(job, name, text, strlen(text), &model));
  need(cm_job_set(job, "strategy", strategy));
  printf("kind %d\n", (int)cm_model_kind(model));
  need(cm_generate_each(job, model, show_test, NULL));
  need(cm_generate_plan(job, model, "suite.csv", &plan));
  need(cm_file_open(job, "suite.csv", &file));
  need(cm_generate(job, model, cm_file_output(file)));
  need(cm_file_commit(file));
  printf("%s: %d tests\n", plan.strategy, (int)cm_job_tests(job));
  need(cm_run(job, model, (const char *[]){"true", NULL}, &screen));
  need(cm_job_set(job, "format", "json"));
  need(cm_count(job, model, &screen));
  cm_output nowhere = {show_bytes, fopen("report.json", "w"), NULL, 0};
  need(cm_coverage(job, model, "suite.csv", &nowhere));
  fclose(nowhere.context);
  printf("check %d\n", (int)cm_check(job, model));
  cm_model_free(model);
  printf("wrong model %d\n",
         (int)cm_model_parse(job, "bad.ceg", "effect e\nif x then e", 20, &model));
  cm_job_free(job);
}

int main(void) {
  use("m.ceg", "cause a\ncause b\neffect e\nif a and b then e\n", "full");
  use("m.pict", "A: ~0, 1\nB: x, y\n", "full");
  use("m.fsm", "entry a\na -> b: go\nb -> a: back\n", "transitions");
  for (size_t i = 0; cm_option_at(i); i++)
    if (!strcmp(cm_option_at(i)->name, "strength"))
      printf("strength %s\n", cm_option_at(i)->value);
  for (size_t i = 0; cm_suite_format_at(i); i++)
    if (!strcmp(cm_suite_format_at(i)->name, "csv"))
      printf("csv %s %u\n", cm_suite_format_at(i)->extension, cm_suite_format_at(i)->kinds);
  return 0;
}
