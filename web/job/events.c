#include "web/job/events.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "web/bounds.h"

enum { PROGRESS_MILLISECONDS = 100 };

void send_event(json_t *event) {
  json_dumpf(event, stdout, JSON_COMPACT);
  json_decref(event);
  putchar('\n');
  fflush(stdout);
}

static struct { const char *path, *name; } renamed;

void name_in_messages(const char *path, const char *name) {
  renamed.path = path;
  renamed.name = name;
}

static json_t *text_of(const cm_message *message) {
  const char *text = message->text, *path = renamed.path ? strstr(text, renamed.path) : NULL;
  return path ? json_sprintf("%.*s%s%s", (int)(path - text), text, renamed.name,
                             path + strlen(renamed.path))
              : json_string(text);
}

/* The page marks each such test, and the library bounds their number. */
static bool is_about_kept_test(const cm_message *message) {
  return strcmp(message->kind, "corrected-test") == 0 || strcmp(message->kind, "dropped-test") == 0;
}

static json_t *subjects_of(const cm_message *message) {
  json_t *all = json_array();
  for (size_t i = 0; i < message->subject_count; i++) {
    const cm_subject *each = &message->subjects[i];
    json_array_append_new(all, json_pack("{ss ss? ss*}", "role", each->role, "name", each->name,
                                         "detail", each->detail));
  }
  return all;
}

static void send_message(void *context, const cm_message *message) {
  static const char *const levels[] = {
      [CM_NOTE] = "note", [CM_WARNING] = "warning", [CM_ERROR] = "error"};
  size_t *sent = context;
  if (strcmp(message->kind, "verbose") == 0)
    return;
  if (message->level != CM_ERROR && !is_about_kept_test(message) && ++*sent > MESSAGES_SHOWN)
    return;
  /* Lines and columns are always the model's. */
  bool of_suite = renamed.path && message->file && strcmp(message->file, renamed.path) == 0;
  json_t *text = text_of(message);
  if (of_suite && text && !is_about_kept_test(message)) {
    json_t *bare = text;
    text = message->line ? json_sprintf("%s, line %u: %s", renamed.name, message->line,
                                        json_string_value(bare))
                         : json_sprintf("%s: %s", renamed.name, json_string_value(bare));
    json_decref(bare);
  }
  bool names_suite = of_suite || (renamed.path && strstr(message->text, renamed.path));
  send_event(json_pack("{s{ss ss so si si so sb}}", "message", "level", levels[message->level],
                       "kind", message->kind, "text", text, "line",
                       of_suite ? 0 : (int)message->line, "column",
                       of_suite ? 0 : (int)message->column, "subjects", subjects_of(message),
                       "ofSuite", names_suite));
}

static void send_progress(void *context, const char *stage, double fraction) {
  int64_t *last_tick = context;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t tick = (now.tv_sec * 1000 + now.tv_nsec / 1000000) / PROGRESS_MILLISECONDS;
  if (tick != *last_tick)
    send_event(json_pack("{s{ss sf}}", "progress", "stage", stage, "fraction", fraction));
  *last_tick = tick;
}

void send_events_of(cm_job *job) {
  static size_t messages_sent;
  static int64_t last_tick;
  cm_job_on_message(job, send_message, &messages_sent);
  cm_job_on_progress(job, send_progress, &last_tick);
}

cm_status refuse(cm_status status, const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  send_message(&(size_t){0}, &(cm_message){.level = CM_ERROR, .kind = "", .text = text});
  return status;
}
