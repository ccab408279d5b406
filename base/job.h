/* What every long computation needs: memory, messages, progress and a way to be cancelled. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/message_kind.h"

/* A file's text: valid UTF-8 without a BOM or NULs, every line ending in "\n" alone. */
typedef struct source {
  const char *name;
  const char *text;
  size_t size;
  index_list line_starts; /* offsets into the text; without them, messages show no excerpt */
  char *word_classes;     /* NULL, or a byte for each of the text's: see io/syntax/scanner.h */
} source;

/* Zero parts are unknown. */
typedef struct location {
  const source *source;
  uint32_t line, column;
} location;

#define NOWHERE ((location){0})

/* Of the warnings of one kind, a call shows this many and counts the rest; so too of notes. */
enum { LIMIT_ALIKE = 20, LIMIT_ALIKE_IN_CHECK = 1000 };

typedef struct message_tally {
  size_t warnings, notes, unshown;
} message_tally;

/* Processor time in nanoseconds: of all threads, and of the longest chain of steps in which each
   must wait for the one before. No number of cores does a job faster than its chain. */
typedef struct cpu_time {
  uint64_t work, chain;
} cpu_time;

typedef struct job {
  arena *arena;   /* lives until the public call returns; for the calling thread only */
  arena *lasting; /* lives as long as the job */
  const struct topology *topology; /* see partition/topology.h */
  size_t threads;    /* as the user set it, or 0: ask partition/ for the number to use */
  bool has_had_team; /* of threads */
  bool is_metered;   /* see partition/chain.h */
  cpu_time clock_offset;
  buffer summary;
  uint64_t results;        /* how many the call has handed over */
  bool stopped_at_limit;   /* a strategy that streams was not run past --limit */
  size_t errors, warnings; /* sent so far; allowed warnings do not count */
  text_list allowed;       /* kinds of warning that are sent as notes */
  unsigned muted;          /* while above 0, messages and summaries are dropped */
  bool verbose;            /* see base/phase.h */
  bool lists_findings;     /* its messages are its result: LIMIT_ALIKE_IN_CHECK holds */
  message_tally alike[MOST_MESSAGE_KINDS];
  atomic_bool cancelled;
  struct job *parent;   /* whose cancelling cancels this one too; or NULL */
  pthread_mutex_t lock; /* around the callbacks */
  cm_message_callback *on_message;
  void *message_context;
  cm_progress_callback *on_progress;
  void *progress_context;
  _Atomic(const char *) stage;  /* the last one reported; NULL once a phase has ended */
  double fraction;              /* of that stage; under the lock */
  _Atomic uint64_t reported_at; /* in milliseconds */
} job;

/* Between these two, the job's arena is a child of the one before, and leaving frees it. For work
   that is done many times, and allocates as if it were the whole call. */
cm_status job_enter_arena(job *job);
void job_leave_arena(job *job);

/* Messages start in lower case, have no full stop, and say what to do. Any thread may send one. */

typedef LIST(cm_subject) subject_list;

/* As in ABOUT({"state", name}). */
#define ABOUT(...) \
  ((subject_list){(cm_subject[]){__VA_ARGS__}, .count = COUNT_OF(((cm_subject[]){__VA_ARGS__}))})
#define NO_SUBJECTS ((subject_list){0})

/* `kind` names a warning or note for --allow, and stands in base/message_kind.c. */
PRINTF_LIKE(6, 7)
void job_send(job *job, cm_level level, const char *kind, location where, subject_list about,
              const char *format, ...);

#define warn_about(job, ...) job_send(job, CM_WARNING, __VA_ARGS__)
#define note_about(job, ...) job_send(job, CM_NOTE, __VA_ARGS__)
#define send_error_about(job, ...) job_send(job, CM_ERROR, __VA_ARGS__)

PRINTF_LIKE(4, 5) void warn(job *job, const char *kind, location where, const char *format, ...);
PRINTF_LIKE(4, 5) void note(job *job, const char *kind, location where, const char *format, ...);

PRINTF_LIKE(4, 5)
void send_error_of_kind(job *job, const char *kind, location where, const char *format, ...);
#define send_error(job, where, ...) send_error_of_kind(job, "", where, __VA_ARGS__)

/* Points a message at copies of its texts and subjects, so that it outlives its callback. */
cm_status message_copy(arena *arena, cm_message *message);

bool job_allows(const job *job, const char *kind);

/* For findings that are costly to word: how many of a kind are shown, and that there are more. */
size_t most_shown(const job *job);
void count_unshown(job *job, const char *kind, size_t count);

/* Says how many messages of each kind were not shown, and counts afresh. */
void report_unshown(job *job);

/* Each sends an error and gives a status, for `return`. CM_NO_MEMORY needs no message. */
#define fail(job, status, ...) (send_error(job, NOWHERE, __VA_ARGS__), (status))
#define invalid(job, where, ...) (send_error(job, where, __VA_ARGS__), CM_INVALID)
#define invalid_about(job, ...) (send_error_about(job, __VA_ARGS__), CM_INVALID)
#define refuse(job, where, ...) (send_error(job, where, __VA_ARGS__), CM_OVER_LIMIT)

/* Adds a clause to the summary line; for the calling thread only. */
PRINTF_LIKE(2, 3) void summarize(job *job, const char *format, ...);

/* Reports progress again if the job has been silent for a while. */
void job_heartbeat(job *job);

/* CM_CANCELLED once the job is. Long loops call this, or `progress`, many times a second. */
static inline cm_status job_poll(job *job) {
  struct job *whole = job->parent ? job->parent : job;
  if (whole->on_progress)
    job_heartbeat(whole);
  return atomic_load_explicit(&whole->cancelled, memory_order_relaxed) ? CM_CANCELLED : CM_OK;
}

/* Reports how far a stage such as "counting" has come, and polls. Any thread may call it. The
   stage's text must outlive the call. */
cm_status progress(job *job, const char *stage, double fraction);

/* For each turn of a loop of small steps: polls, and now and then shows that the stage goes on. */
static inline cm_status progress_at_turn(job *job, const char *stage, size_t turn) {
  enum { TURNS_BETWEEN_REPORTS = 1024 };
  return (turn + 1) % TURNS_BETWEEN_REPORTS ? job_poll(job) : progress(job, stage, -1);
}

/* Seconds since some fixed moment. No result but that of --time may depend on it. */
double clock_seconds(void);
