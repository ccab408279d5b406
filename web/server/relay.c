#include "web/server/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "web/bounds.h"
#include "web/job/worker.h"

enum { CHUNK_BYTES = 64 << 10 };

typedef struct relay {
  atomic_int *running;
  pid_t worker; /* 0 once it has been waited for */
  int answer;   /* its standard output */
  int browser;
} relay;

/* A file in memory, so that handing it over never waits for the worker. */
static int file_holding(const bytes *request) {
  int file = memfd_create("request", MFD_CLOEXEC);
  if (file >= 0 && pwrite(file, request->start, request->size, 0) != (ssize_t)request->size) {
    close(file);
    return -1;
  }
  return file;
}

static bool spawn_worker(pid_t *worker, int input, int output) {
  char program[] = "casemill-web", argument[] = WORKER_ARGUMENT;
  char *arguments[] = {program, argument, NULL};
  posix_spawn_file_actions_t streams;
  if (posix_spawn_file_actions_init(&streams) != 0)
    return false;
  bool spawned = posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO) == 0 &&
                 posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO) == 0 &&
                 posix_spawn(worker, "/proc/self/exe", &streams, NULL, arguments, environ) == 0;
  posix_spawn_file_actions_destroy(&streams);
  return spawned;
}

static bool start_worker(relay *job, const bytes *request) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  job->answer = ends[0];
  int input = file_holding(request);
  bool started = input >= 0 && spawn_worker(&job->worker, input, ends[1]);
  if (input >= 0)
    close(input);
  close(ends[1]);
  return started;
}

/* Ends the answer on behalf of a worker that did not live to. */
static ssize_t end_answer(relay *job, char *chunk, size_t room) {
  int ending = 0;
  waitpid(job->worker, &ending, 0);
  job->worker = 0;
  if (WIFEXITED(ending) && WEXITSTATUS(ending) == EXIT_SUCCESS)
    return MHD_CONTENT_READER_END_OF_STREAM;
  bool late = WIFSIGNALED(ending) && WTERMSIG(ending) == SIGALRM;
  int size = snprintf(chunk, room, "\n{\"status\":\"%s\"}\n", late ? "late" : "crashed");
  return (size_t)size < room ? size : MHD_CONTENT_READER_END_WITH_ERROR;
}

static ssize_t next_chunk(void *context, uint64_t position, char *chunk, size_t room) {
  (void)position;
  relay *job = context;
  if (!job->worker)
    return MHD_CONTENT_READER_END_OF_STREAM;
  struct pollfd watched[] = {{job->browser, POLLRDHUP, 0}, {job->answer, POLLIN, 0}};
  while (poll(watched, 2, -1) < 0)
    if (errno != EINTR)
      return MHD_CONTENT_READER_END_WITH_ERROR;
  if (watched[0].revents)
    return MHD_CONTENT_READER_END_WITH_ERROR;
  ssize_t size = read(job->answer, chunk, room);
  if (size < 0)
    return MHD_CONTENT_READER_END_WITH_ERROR;
  return size > 0 ? size : end_answer(job, chunk, room);
}

static void end_relay(void *context) {
  relay *job = context;
  if (job->worker) {
    kill(job->worker, SIGKILL);
    waitpid(job->worker, NULL, 0);
  }
  if (job->answer >= 0)
    close(job->answer);
  atomic_fetch_sub(job->running, 1);
  free(job);
}

reply relay_job(atomic_int *running, struct MHD_Connection *connection, const bytes *request) {
  relay *job = malloc(sizeof *job);
  if (!job)
    return MHD_NO;
  int browser = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
  *job = (relay){.running = running, .answer = -1, .browser = browser};
  /* A job may be silent for as long as it runs. */
  MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                            (unsigned)(JOB_SECONDS + IDLE_SECONDS));
  struct MHD_Response *response = NULL;
  if (atomic_fetch_add(running, 1) < JOBS_AT_ONCE && start_worker(job, request))
    response = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, CHUNK_BYTES, next_chunk, job,
                                                 end_relay);
  if (response)
    return reply_with(connection, MHD_HTTP_OK, TYPE_BYTES, response);
  end_relay(job);
  return reply_text(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                    "too many jobs are running; cancel one, or wait for it");
}
