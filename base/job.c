#include "base/job.h"

#include <assert.h>
#include <stdio.h>
#include <time.h>

#include "base/text.h"

/* Messages are made on the stack, so that running out of memory can be told too. */
enum { LONGEST_MESSAGE = 4000, EXCERPT_BEFORE = 100, EXCERPT_CHARACTERS = 160 };

/* Copies the line, or of a long one the part around the column, with controls as spaces. */
static void add_excerpt(location where, char *excerpt, cm_message *message) {
  const source *file = where.source;
  if (!where.line || where.line > file->line_starts.count)
    return;
  const char *start = file->text + file->line_starts.items[where.line - 1];
  slice rest = {start, (size_t)(file->text + file->size - start)};
  uint32_t column = 1;
  for (; column + EXCERPT_BEFORE < where.column && rest.size && *rest.start != '\n'; column++)
    slice_next(&rest);
  size_t size = 0;
  for (size_t i = 0; i < EXCERPT_CHARACTERS && rest.size && *rest.start != '\n'; i++, column++) {
    const char *before = rest.start;
    int32_t character = slice_next(&rest);
    slice shown = {before, (size_t)(rest.start - before)};
    if (character < ' ' || (character >= 0x7F && character < 0xA0))
      shown = slice_of(" ");
    memcpy(excerpt + size, shown.start, shown.size);
    size += shown.size;
    if (column < where.column)
      message->indent += (uint32_t)text_width(shown);
  }
  excerpt[size] = '\0';
  message->excerpt = excerpt;
}

static cm_status copy_in_place(arena *arena, const char **text) {
  if (*text)
    NEED(*text = text_copy(arena, slice_of(*text)));
  return CM_OK;
}

cm_status message_copy(arena *arena, cm_message *message) {
  const char **texts[] = {&message->kind, &message->text, &message->file, &message->excerpt};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    TRY(copy_in_place(arena, texts[i]));
  if (!message->subject_count)
    return CM_OK;
  cm_subject *subjects;
  NEED(subjects = arena_copy(arena, message->subjects, message->subject_count, sizeof *subjects));
  message->subjects = subjects;
  for (size_t i = 0; i < message->subject_count; i++) {
    TRY(copy_in_place(arena, &subjects[i].name));
    TRY(copy_in_place(arena, &subjects[i].detail));
  }
  return CM_OK;
}

bool job_allows(const job *job, const char *kind) {
  for (size_t i = 0; i < job->allowed.count; i++)
    if (!strcmp(job->allowed.items[i], kind))
      return true;
  return false;
}

size_t most_shown(const job *job) {
  return job->lists_findings ? LIMIT_ALIKE_IN_CHECK : LIMIT_ALIKE;
}

static message_tally *tally_of(job *job, const char *kind) {
  size_t index = message_kind_index(kind);
  assert(message_kind_at(index) && "add this kind to base/message_kind.c");
  return &job->alike[index];
}

/* Counts a message, and says whether it is shown. */
static bool admit(job *job, cm_level level, const char *kind) {
  job->errors += level == CM_ERROR;
  job->warnings += level == CM_WARNING && !job_allows(job, kind);
  if (level == CM_ERROR || !strcmp(kind, "verbose"))
    return true;
  message_tally *tally = tally_of(job, kind);
  /* A note among warnings of its kind explains the one before it, and goes where that goes. */
  if (level == CM_NOTE && tally->warnings)
    return tally->warnings <= most_shown(job);
  bool shown = ++*(level == CM_WARNING ? &tally->warnings : &tally->notes) <= most_shown(job);
  tally->unshown += !shown;
  return shown;
}

static void deliver(job *job, const cm_message *message) {
  pthread_mutex_lock(&job->lock);
  if (job->on_message)
    job->on_message(job->message_context, message);
  pthread_mutex_unlock(&job->lock);
}

void count_unshown(job *job, const char *kind, size_t count) {
  pthread_mutex_lock(&job->lock);
  tally_of(job, kind)->unshown += job->muted ? 0 : count;
  pthread_mutex_unlock(&job->lock);
}

void report_unshown(job *job) {
  for (size_t i = 0; message_kind_at(i); i++) {
    size_t unshown = job->alike[i].unshown;
    job->alike[i] = (message_tally){0};
    if (!unshown)
      continue;
    char text[100];
    snprintf(text, sizeof text, "%s more of this kind %s not shown", grouped(unshown).text,
             unshown == 1 ? "is" : "are");
    char count[sizeof(short_text)];
    snprintf(count, sizeof count, "%zu", unshown);
    deliver(job,
            &(cm_message){CM_NOTE, message_kind_at(i), text,
                          .subjects = &(cm_subject){"unshown", .name = count}, .subject_count = 1});
  }
}

PRINTF_LIKE(6, 0)
static void send(job *job, cm_level level, const char *kind, location where, subject_list about,
                 const char *format, va_list arguments) {
  if (job->muted)
    return;
  pthread_mutex_lock(&job->lock);
  bool shown = admit(job, level, kind);
  pthread_mutex_unlock(&job->lock);
  if (!shown)
    return;
  char text[LONGEST_MESSAGE + sizeof "..."], excerpt[4 * EXCERPT_CHARACTERS + 1];
  if (vsnprintf(text, LONGEST_MESSAGE + 1, format, arguments) > LONGEST_MESSAGE) {
    size_t end = LONGEST_MESSAGE - 1;
    while (end && (text[end] & 0xC0) == 0x80)
      end--;
    memcpy(text + end, "...", sizeof "...");
  }
  cm_message message = {level,
                        kind,
                        text,
                        .line = where.line,
                        .column = where.column,
                        .subjects = about.items,
                        .subject_count = about.count};
  if (level == CM_WARNING && job_allows(job, kind))
    message.level = CM_NOTE;
  if (where.source) {
    message.file = where.source->name;
    add_excerpt(where, excerpt, &message);
  }
  deliver(job, &message);
}

void job_send(job *job, cm_level level, const char *kind, location where, subject_list about,
              const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  send(job, level, kind, where, about, format, arguments);
  va_end(arguments);
}

void warn(job *job, const char *kind, location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  send(job, CM_WARNING, kind, where, NO_SUBJECTS, format, arguments);
  va_end(arguments);
}

void note(job *job, const char *kind, location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  send(job, CM_NOTE, kind, where, NO_SUBJECTS, format, arguments);
  va_end(arguments);
}

void send_error_of_kind(job *job, const char *kind, location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  send(job, CM_ERROR, kind, where, NO_SUBJECTS, format, arguments);
  va_end(arguments);
}

void summarize(job *job, const char *format, ...) {
  if (job->muted)
    return;
  if (job->summary.size)
    buffer_text(&job->summary, "; ");
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&job->summary, format, arguments);
  va_end(arguments);
}

cm_status job_enter_arena(job *job) {
  arena *inner;
  NEED(inner = arena_child(job->arena));
  job->arena = inner;
  return CM_OK;
}

void job_leave_arena(job *job) {
  arena *inner = job->arena;
  job->arena = arena_parent(inner);
  arena_free(inner);
}

/* Cheap enough for every poll. */
static uint64_t coarse_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* A NULL stage repeats the last. A worker never waits to report: another one is doing it. */
static void report_progress(job *job, const char *stage, double fraction) {
  if (pthread_mutex_trylock(&job->lock))
    return;
  if (stage) {
    job->stage = stage;
    job->fraction = fraction;
  }
  stage = job->stage;
  job->reported_at = coarse_milliseconds();
  job->on_progress(job->progress_context, stage ? stage : "working", stage ? job->fraction : -1);
  pthread_mutex_unlock(&job->lock);
}

void job_heartbeat(job *job) {
  enum { LONGEST_SILENCE = 250 };
  if (coarse_milliseconds() > job->reported_at + LONGEST_SILENCE)
    report_progress(job, NULL, -1);
}

cm_status progress(job *job, const char *stage, double fraction) {
  if (job->on_progress)
    report_progress(job, stage, fraction);
  return job_poll(job);
}

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
