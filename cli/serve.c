/* `casemill serve`. The workbench is a program of its own, so that the other commands do not pay
   for loading its libraries. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"

enum { MOST_ARGUMENTS = 16, EXIT_UNABLE = 2 };

static const char program[] = "casemill-web";

int serve_command(int count, char **arguments) {
  if (count > MOST_ARGUMENTS) {
    fputs("casemill: error: too many arguments; see 'casemill serve --help'\n", stderr);
    return EXIT_UNABLE;
  }
  char path[PATH_MAX + sizeof program] = "";
  if (readlink("/proc/self/exe", path, PATH_MAX) > 0) {
    memcpy(strrchr(path, '/') + 1, program, sizeof program);
    char *command[MOST_ARGUMENTS + 2] = {path};
    memcpy(command + 1, arguments, (size_t)count * sizeof *arguments);
    execv(path, command);
  }
  fprintf(stderr,
          "casemill: error: cannot start %s: %s; build and install it beside casemill, with "
          "-DCASEMILL_WORKBENCH=ON\n",
          *path ? path : program, strerror(errno));
  return EXIT_UNABLE;
}
