/* The casemill program. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/terminal.h"

/* What a signal handler needs. */
static cm_job *running_job;
static timer_t grace_timer;
static struct itimerspec grace;
static volatile sig_atomic_t received_signal;

static void die_by(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

/* The job gets a moment to clean up, in case it is stuck where it cannot poll. */
static void on_signal(int number) {
  if (received_signal) {
    die_by(received_signal);
    return;
  }
  received_signal = number;
  cm_job_cancel(running_job);
  timer_settime(grace_timer, 0, &grace, NULL);
}

static void catch_signals(cm_job *job, bool has_report) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
  running_job = job;
  grace.it_value = has_report ? (struct timespec){10, 0} : (struct timespec){0, 200000000};
  timer_create(CLOCK_MONOTONIC, NULL, &grace_timer);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction old;
    if (!sigaction(numbers[i], NULL, &old) && old.sa_handler != SIG_IGN)
      sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
  }
  /* A closed pipe or a full quota then fails the write, and the job ends in order. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

/* Wipes the progress line before results go to the same screen. */
typedef struct shared_screen {
  terminal *screen;
  const cm_output *inner;
} shared_screen;

static cm_status write_to_screen(void *context, const void *bytes, size_t size) {
  const shared_screen *shared = context;
  terminal_clear_progress(shared->screen);
  return shared->inner->write(shared->inner->context, bytes, size);
}

static cm_status write_differences(cm_job *job, const cm_model *old, const char *path,
                                   const cm_output *output) {
  cm_model *new;
  cm_status status = cm_model_load(job, path, &new);
  if (status == CM_OK)
    status = cm_diff(job, old, new, output);
  cm_model_free(new);
  return status;
}

static cm_status write_result(const invocation *call, cm_job *job, const cm_model *const *models,
                              const cm_output *output) {
  const char *name = call->command->name;
  const cm_model *model = *models;
  if (call->matrix)
    return cm_reduce_matrix(job, call->matrix, output);
  if (!strcmp(name, "reduce"))
    return cm_reduce(job, model, call->operands[1], output);
  if (!strcmp(name, "generate"))
    return cm_generate(job, model, output);
  if (!strcmp(name, "count"))
    return cm_count(job, model, output);
  if (!strcmp(name, "compare"))
    return cm_compare_models(job, models, (size_t)call->operand_count, output);
  if (!strcmp(name, "coverage"))
    return cm_coverage(job, model, call->operands[1], output);
  if (!strcmp(name, "trace"))
    return cm_trace(job, model, call->operands[1], output);
  if (!strcmp(name, "evaluate"))
    return cm_evaluate(job, model, call->operands[1], output);
  if (!strcmp(name, "diff"))
    return write_differences(job, model, call->operands[1], output);
  if (!strcmp(name, "run"))
    return cm_run(job, model, (const char *const *)call->rest, output);
  return cm_convert(job, model, output);
}

static cm_status carry_out(const invocation *call, cm_job *job, const cm_model *const *models,
                           terminal *screen) {
  bool to_output = !strcmp(call->output, "-");
  if (!strcmp(call->command->name, "check"))
    return cm_check(job, *models);
  if (!strcmp(call->command->name, "scaffold"))
    return cm_scaffold(job, *models, to_output ? "." : call->output);
  cm_file *file;
  cm_status status = cm_file_open(job, call->output, &file);
  if (status != CM_OK)
    return status;
  shared_screen shared = {screen, cm_file_output(file)};
  cm_output on_screen = {write_to_screen, &shared, NULL, 0};
  status = write_result(call, job, models,
                        to_output && isatty(STDOUT_FILENO) ? &on_screen : shared.inner);
  if (status != CM_OK && status != CM_NEGATIVE) {
    cm_file_discard(file);
    return status;
  }
  cm_status saved = cm_file_commit(file);
  return saved == CM_OK ? status : saved;
}

static cm_status load_and_carry_out(const invocation *call, cm_job *job, terminal *screen) {
  int count = strstr(call->command->operands, "...") ? call->operand_count : !call->matrix;
  cm_model **models = calloc((size_t)count + 1, sizeof(cm_model *));
  cm_status status = models ? CM_OK : CM_NO_MEMORY;
  for (int i = 0; i < count && status == CM_OK; i++)
    status = cm_model_load(job, call->operands[i], &models[i]);
  if (status == CM_OK)
    status = carry_out(call, job, (const cm_model *const *)models, screen);
  for (int i = 0; models && i < count; i++)
    cm_model_free(models[i]);
  free((void *)models);
  return status;
}

static int work(const subcommand *command, int count, char **arguments, cm_job *job) {
  terminal screen;
  invocation call;
  terminal_attach(&screen, job);
  if (!read_arguments(command, count, arguments, job, &call))
    return 2;
  if (call.help) {
    print_command_help(command);
    return 0;
  }
  if (!check_invocation(&call))
    return 2;
  if (!strcmp(command->name, "check"))
    terminal_report_to_output(&screen, call.format && !strcmp(call.format, "json"));
  catch_signals(job, call.rest != NULL);
  cm_status status = load_and_carry_out(&call, job, &screen);
  terminal_clear_progress(&screen);
  if ((status == CM_OK || status == CM_NEGATIVE) && *cm_job_summary(job))
    fprintf(stderr, "%s\n", cm_job_summary(job));
  if (received_signal)
    die_by(received_signal);
  if (screen.write_error)
    return usage_error("cannot write the output: %s", strerror(screen.write_error));
  return exit_status(status);
}

static int help(const char *topic) {
  if (!topic)
    print_overview();
  else if (!strcmp(topic, "man"))
    print_manual_page();
  else if (!strcmp(topic, "bash"))
    print_bash_completion();
  else if (!strcmp(topic, "zsh"))
    print_zsh_completion();
  else if (find_command(topic))
    print_command_help(find_command(topic));
  else
    return 2;
  return 0;
}

static int dispatch(int count, char **arguments) {
  if (!strcmp(program_invocation_short_name, "pict"))
    return pict_command(count - 1, arguments + 1);
  if (count < 2) {
    print_overview();
    return 2;
  }
  const char *name = arguments[1];
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help"))
    return help(arguments[2]);
  if (!strcmp(name, "--version")) {
    printf("casemill %s (%s)\n", cm_version(), cm_instruction_set());
    return 0;
  }
  if (!strcmp(name, "pict"))
    return pict_command(count - 2, arguments + 2);
  if (!strcmp(name, "serve"))
    return serve_command(count - 2, arguments + 2);
  const subcommand *command = find_command(name);
  if (!command)
    return 2;
  cm_job *job = cm_job_new();
  int status = job ? work(command, count - 1, arguments + 1, job) : exit_status(CM_NO_MEMORY);
  cm_job_free(job);
  return status;
}

int main(int count, char **arguments) {
  /* hwloc's plugins find graphics cards and parse XML, which takes longer than most jobs. */
  setenv("HWLOC_PLUGINS_PATH", "", 0);
  int status = dispatch(count, arguments);
  if (status < 2 && fflush(stdout) != 0 && errno != EPIPE)
    return usage_error("cannot write the output: %s", strerror(errno));
  return status;
}
