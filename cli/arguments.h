/* The commands, and reading a command line into a job. */
#pragma once

#include "casemill.h"

typedef struct subcommand {
  const char *name;
  const char *operands; /* as the help shows them */
  const char *help;
  int operand_count;   /* the most, before any "--" */
  const char *output;  /* the help for -o; NULL where it does not apply */
  const char *formats; /* of its report, separated by spaces; or NULL */
} subcommand;

/* NULL past the last. */
const subcommand *command_at(size_t index);

/* NULL, after a message, if there is none of this name. */
const subcommand *find_command(const char *name);

bool option_applies(const cm_option *option, const subcommand *command);

enum { MOST_SUITES = 1000 };

typedef struct invocation {
  const subcommand *command;
  const char **operands; /* in the first places of the arguments, and then NULL */
  int operand_count;
  const char *output; /* "-" unless given */
  const char *format; /* or NULL */
  const char *suites[MOST_SUITES];
  int suite_count;
  const char *keep, *junit, *html, *matrix; /* the files that these options name, or NULL */
  char **rest;                              /* what follows "--"; or NULL */
  bool help, sharded;
} invocation;

/* Reads `arguments`, which start with the command's name, once. False after a message. */
bool read_arguments(const subcommand *command, int count, char **arguments, cm_job *job,
                    invocation *call);

/* False, after a message, if carrying it out would destroy an input or fill a terminal with a
   workbook. */
bool check_invocation(const invocation *call);
