#include "run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"

enum { READ_SIZE = 16384, READS_AT_ONCE = 64, POLL_MILLISECONDS = 50 };

static void close_all(const int *descriptors, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (descriptors[i] >= 0)
      close(descriptors[i]);
}

/* Returns an errno. */
static int spawn(child *slot, const char *const *arguments, int input, int output) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  /* In a mere process group, a child that asks the terminal for a password would stop for good. */
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  posix_spawn_file_actions_init(&files);
  int error = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  if (!error)
    error = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  if (!error && !slot->own_errors)
    error = posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  if (!error)
    error =
        posix_spawnp(&slot->id, *arguments, &files, &attributes, (char *const *)arguments, environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  return error;
}

cm_status child_start(job *job, child *slot, const char *const *arguments, slice input,
                      double timeout) {
  /* Input waits in a file in memory, so a child that never reads it cannot block us. */
  int ends[2] = {-1, -1}, in = memfd_create("input", MFD_CLOEXEC);
  bool ready = in >= 0 &&
               pwrite(in, input.size ? input.start : "", input.size, 0) == (ssize_t)input.size &&
               !pipe2(ends, O_CLOEXEC) && !fcntl(ends[0], F_SETFL, O_NONBLOCK);
  int error = ready ? spawn(slot, arguments, in, ends[1]) : errno;
  close_all((int[]){in, ends[1], error ? ends[0] : -1}, 3);
  if (error) {
    slot->id = 0;
    return fail(job, CM_IO_ERROR, "cannot run %s: %s", *arguments, strerror(error));
  }
  slot->pipe = ends[0];
  slot->exit_watch = (int)syscall(SYS_pidfd_open, slot->id, 0);
  slot->started = clock_seconds();
  slot->deadline = timeout > 0 ? slot->started + timeout : 0;
  slot->output.size = 0;
  slot->cut = false;
  return CM_OK;
}

static void drop_middle(child *slot) {
  static const char gap[] = "\n[...]\n";
  size_t half = slot->most_output / 2;
  char *bytes = slot->output.bytes;
  memcpy(bytes + half - (sizeof gap - 1), gap, sizeof gap - 1);
  memmove(bytes + half, bytes + slot->output.size - half, half);
  slot->output.size = 2 * half;
  slot->cut = true;
}

/* Takes what has come, but not so much that a flood could keep a timeout waiting. */
static cm_status take_output(child *slot) {
  for (int reads = 0; slot->pipe >= 0 && reads < READS_AT_ONCE; reads++) {
    char *end;
    NEED(end = buffer_room(&slot->output, READ_SIZE));
    ssize_t got = read(slot->pipe, end, READ_SIZE);
    if (got < 0)
      break;
    if (!got) {
      close(slot->pipe);
      slot->pipe = -1;
    }
    slot->output.size += (size_t)got;
    if (slot->output.size > slot->most_output)
      drop_middle(slot);
  }
  return CM_OK;
}

static void release(child *slot) {
  close_all((int[]){slot->pipe, slot->exit_watch}, 2);
  slot->seconds = clock_seconds() - slot->started;
  slot->id = 0;
}

static void kill_group(const child *slot) {
  kill(-slot->id, SIGKILL);
  kill(slot->id, SIGKILL);
  while (waitpid(slot->id, NULL, 0) < 0 && errno == EINTR) {
  }
}

static cm_status check_on(job *job, child *slot, bool *ended) {
  int status = 0;
  pid_t found = waitpid(slot->id, &status, WNOHANG);
  if (found < 0) {
    release(slot);
    return fail(job, CM_IO_ERROR, "cannot learn how a command ended: %s", strerror(errno));
  }
  bool late = !found && slot->deadline > 0 && clock_seconds() >= slot->deadline;
  if (late)
    kill_group(slot);
  cm_status taken = take_output(slot);
  *ended = found || late;
  if (*ended) {
    slot->ending = late ? ENDED_BY_TIMEOUT : WIFSIGNALED(status) ? ENDED_BY_SIGNAL : ENDED_BY_EXIT;
    slot->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    release(slot);
  }
  return taken;
}

cm_status child_await(job *job, child *slots, size_t count, size_t *ended) {
  struct pollfd watched[2 * LIMIT_THREADS];
  for (;;) {
    TRY(job_poll(job));
    int patience = POLL_MILLISECONDS;
    for (size_t i = 0; i < count; i++) {
      watched[2 * i] = (struct pollfd){slots[i].id ? slots[i].pipe : -1, POLLIN, 0};
      watched[2 * i + 1] = (struct pollfd){slots[i].id ? slots[i].exit_watch : -1, POLLIN, 0};
      patience = slots[i].id && slots[i].exit_watch < 0 ? 1 : patience;
    }
    poll(watched, 2 * count, patience);
    double now = clock_seconds();
    for (*ended = 0; *ended < count; ++*ended) {
      child *slot = &slots[*ended];
      bool stirred = watched[2 * *ended].revents || watched[2 * *ended + 1].revents, over = false;
      if (slot->id &&
          (stirred || slot->exit_watch < 0 || (slot->deadline > 0 && now >= slot->deadline)))
        TRY(check_on(job, slot, &over));
      if (over)
        return CM_OK;
    }
  }
}

void child_end_all(child *slots, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (slots[i].id) {
      kill_group(&slots[i]);
      release(&slots[i]);
    }
}

cm_status child_run(job *job, child *slot, const char *const *arguments, slice input,
                    double timeout) {
  TRY(child_start(job, slot, arguments, input, timeout));
  cm_status status = child_await(job, slot, 1, &(size_t){0});
  child_end_all(slot, 1);
  return status;
}

short_text child_ending_text(const child *slot) {
  short_text out = {"timed out"};
  if (slot->ending != ENDED_BY_TIMEOUT)
    snprintf(out.text, sizeof out.text, "%s %d",
             slot->ending == ENDED_BY_EXIT ? "exit status" : "killed by signal", slot->code);
  return out;
}
