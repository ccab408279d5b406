/* casemill-web: the workbench's server. It starts itself again, as a worker, for each job. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "web/job/worker.h"
#include "web/server/draft_file.h"
#include "web/server/server.h"

enum { EXIT_USAGE = 2, FIRST_PORT = 1024, LAST_PORT = 65535 };

static const char usage[] =
    "Usage: casemill serve [MODEL] [OPTIONS]\n"
    "\n"
    "Starts the workbench and prints its address, to open in a browser on this machine.\n"
    "Save writes to MODEL, which need not exist yet. Until then, a copy of your work is kept\n"
    "in ~/.local/state/casemill.\n"
    "\n"
    "Options:\n"
    "  --port N         the port to listen on; a free one unless told\n"
    "  --from NAME      the model's format, where its extension does not tell\n"
    "  --encoding NAME  for a file that is neither UTF-8 nor marked by a BOM\n"
    "  -h, --help       show this help\n";

static _Noreturn void give_up(const char *problem, const char *detail) {
  fprintf(stderr, "casemill: error: %s: %s\n", problem, detail);
  exit(EXIT_USAGE);
}

static uint16_t read_port(const char *text) {
  char *end;
  long port = strtol(text, &end, 10);
  if (*end || port < FIRST_PORT || port > LAST_PORT)
    give_up("--port takes a number from 1024 to 65535", text);
  return (uint16_t)port;
}

static void read_arguments(int count, char **arguments, server *workbench) {
  static const struct option options[] = {{"port", required_argument, NULL, 'p'},
                                          {"from", required_argument, NULL, 'f'},
                                          {"encoding", required_argument, NULL, 'e'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  for (int option; (option = getopt_long(count, arguments, ":h", options, NULL)) != -1;) {
    switch (option) {
    case 'p':
      workbench->guard.port = read_port(optarg);
      break;
    case 'f':
      workbench->file.format = optarg;
      break;
    case 'e':
      workbench->file.encoding = optarg;
      break;
    case 'h':
      fputs(usage, stdout);
      exit(EXIT_SUCCESS);
    case ':':
      give_up("this option needs a value", arguments[optind - 1]);
    default:
      give_up("see 'casemill serve --help' for the options; this is none", arguments[optind - 1]);
    }
  }
  if (count - optind > 1)
    give_up("serve takes one model; leave out the second", arguments[optind + 1]);
  workbench->file.path = arguments[optind];
}

int main(int count, char **arguments) {
  if (count == 2 && strcmp(arguments[1], WORKER_ARGUMENT) == 0)
    return worker_main();

  server workbench = {.file.lock = PTHREAD_MUTEX_INITIALIZER,
                      .draft.lock = PTHREAD_MUTEX_INITIALIZER};
  read_arguments(count, arguments, &workbench);
  const char *problem = workbench.file.path ? model_file_problem(&workbench.file) : NULL;
  if (problem)
    give_up(workbench.file.path, problem);
  char *draft_path = draft_file_path(workbench.file.path);
  workbench.draft.path = draft_path;

  /* Blocked before the server's threads start, so that only sigwait sees them. */
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  sigaddset(&stops, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &stops, NULL);

  if (!server_start(&workbench))
    give_up("cannot listen; choose another --port", strerror(errno));
  printf("http://127.0.0.1:%u/%s/\n", workbench.guard.port, workbench.guard.token);
  fflush(stdout);
  fputs("Open this address in your browser. Ctrl-C stops the workbench.\n", stderr);

  int stop;
  sigwait(&stops, &stop);
  server_stop(&workbench);
  free(draft_path);
  return EXIT_SUCCESS;
}
