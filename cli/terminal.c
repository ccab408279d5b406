#include "cli/terminal.h"

#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool takes_colour(FILE *stream) { return isatty(fileno(stream)) && !getenv("NO_COLOR"); }

void terminal_clear_progress(terminal *screen) {
  if (screen->showing)
    dprintf(STDERR_FILENO, "\r\033[K");
  screen->showing = false;
}

/* A model's text must not steer the terminal. */
static void print_escaped(FILE *stream, const char *text, bool as_json) {
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    bool wide_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
    at += wide_control;
    if (wide_control || *at == 0x7F || (*at < ' ' && *at != '\n'))
      fprintf(stream, as_json ? "\\u%04x" : "\\x%02x", *at);
    else
      fputc(*at, stream);
  }
}

void terminal_print(FILE *stream, const char *text) { print_escaped(stream, text, false); }

static const char *const level_names[] = {"note", "warning", "error"};

/* A file's name need not be UTF-8, as JSON must. */
static json_t *valid_string(const char *text) {
  json_t *string = json_string(text);
  char *ascii = string ? NULL : strdup(text);
  for (char *at = ascii; at && *at; at++)
    if (*at & 0x80)
      *at = '?';
  string = string ? string : json_string(ascii);
  free(ascii);
  return string;
}

static void print_json(FILE *stream, const cm_message *message) {
  json_t *object = json_pack(
      "{ss ss so sI sI so}", "level", level_names[message->level], "kind", message->kind, "file",
      valid_string(message->file ? message->file : ""), "line", (json_int_t)message->line, "column",
      (json_int_t)message->column, "text", valid_string(message->text));
  char *line = json_dumps(object, 0);
  if (!line)
    exit(exit_status(CM_NO_MEMORY));
  print_escaped(stream, line, true);
  fputc('\n', stream);
  free(line);
  json_decref(object);
}

static void print_text(FILE *stream, bool colour, const cm_message *message) {
  static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
  print_escaped(stream, message->file ? message->file : "casemill", false);
  if (message->file && message->line)
    fprintf(stream, message->column ? ":%u:%u" : ":%u", message->line, message->column);
  fprintf(stream, ": %s%s:%s ", colour ? colours[message->level] : "", level_names[message->level],
          colour ? "\033[0m" : "");
  print_escaped(stream, message->text, false);
  if (*message->kind && message->level == CM_WARNING)
    fprintf(stream, " [%s]", message->kind);
  fputc('\n', stream);
  if (message->excerpt && *message->excerpt) {
    fprintf(stream, "%5u | %s\n", message->line, message->excerpt);
    if (message->column)
      fprintf(stream, "      | %*s^\n", (int)message->indent, "");
  }
}

static void show_message(void *context, const cm_message *message) {
  terminal *screen = context;
  if (screen->errors_only && message->level != CM_ERROR)
    return;
  terminal_clear_progress(screen);
  if (screen->as_json)
    print_json(screen->messages, message);
  else
    print_text(screen->messages, screen->colour, message);
  if (fflush(screen->messages) != 0 && screen->messages == stdout && errno != EPIPE)
    screen->write_error = errno;
}

static void print_estimate(double seconds) {
  static const struct {
    double seconds;
    const char *name;
  } units[] = {{31557600, "years"}, {86400, "days"}, {3600, "h"}, {60, "min"}, {1, "s"}};
  size_t unit = 0;
  while (units[unit].seconds > 1 && seconds < 2 * units[unit].seconds)
    unit++;
  fprintf(stderr, ", about %.0f %s left", seconds / units[unit].seconds + 0.5, units[unit].name);
}

static void show_progress(void *context, const char *stage, double fraction) {
  terminal *screen = context;
  double time = now();
  if (!screen->stage || strcmp(stage, screen->stage) != 0) {
    screen->stage = stage;
    screen->stage_started = time;
  }
  if (time - screen->started < 1 || time - screen->last_shown < 0.1)
    return;
  double spent = time - screen->stage_started;
  screen->last_shown = time;
  screen->showing = true;
  if (fraction < 0)
    fprintf(stderr, "\r%s: %.0f s", stage, time - screen->started);
  else
    fprintf(stderr, "\r%s: %.0f%%", stage, 100 * fraction);
  /* A stage's first steps say little about its pace. */
  if (fraction > 0 && spent > (fraction < 0.1 ? 3 : 0.5))
    print_estimate(spent * (1 - fraction) / fraction);
  fputs("\033[K", stderr);
  fflush(stderr);
}

void terminal_attach(terminal *screen, cm_job *job) {
  *screen = (terminal){stderr, .colour = takes_colour(stderr), .started = now()};
  setvbuf(stderr, NULL, _IOLBF, 0);
  cm_job_on_message(job, show_message, screen);
  if (isatty(STDERR_FILENO))
    cm_job_on_progress(job, show_progress, screen);
}

void terminal_report_to_output(terminal *screen, bool as_json) {
  screen->messages = stdout;
  screen->colour = takes_colour(stdout);
  screen->as_json = as_json;
}

int usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("casemill: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return 2;
}

int exit_status(cm_status status) {
  switch (status) {
  case CM_OK:
  case CM_STOP:
    return 0;
  case CM_NEGATIVE:
    return 1;
  case CM_INVALID:
  case CM_IO_ERROR:
    return 2;
  case CM_OVER_LIMIT:
  case CM_NO_MEMORY:
    return 3;
  case CM_CANCELLED:
    return 130;
  default:
    return 70;
  }
}
