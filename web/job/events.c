#include "web/job/events.h"

#include <stdarg.h>
#include <time.h>

#include "web/bounds.h"

enum { PROGRESS_MILLISECONDS = 100 };

void send_event(json_t *event) {
  json_dumpf(event, stdout, JSON_COMPACT);
  json_decref(event);
  putchar('\n');
  fflush(stdout);
}

static void send_message(void *context, const cm_message *message) {
  static const char *const levels[] = {
      [CM_NOTE] = "note", [CM_WARNING] = "warning", [CM_ERROR] = "error"};
  size_t *sent = context;
  if (++*sent > MESSAGES_SHOWN && message->level != CM_ERROR)
    return;
  send_event(json_pack("{s{ss ss si si}}", "message", "level", levels[message->level], "text",
                       message->text, "line", (int)message->line, "column", (int)message->column));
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
  send_message(&(size_t){0}, &(cm_message){.level = CM_ERROR, .text = text});
  return status;
}
