/* The commands, and reading a command line into a job. */
#pragma once

#include "casemill.h"

typedef struct command {
  const char *name;
  const char *operands; /* as the help shows them */
  const char *help;
  int operand_count;   /* before any "--" */
  const char *output;  /* the help for -o; NULL where it does not apply */
  const char *formats; /* of its report, separated by spaces; or NULL */
} command;

/* NULL past the last. */
const command *command_at(size_t index);

/* NULL, after a message, if there is none of this name. */
const command *find_command(const char *name);

bool option_applies(const cm_option *option, const command *command);

typedef struct invocation {
  const command *command;
  const char *operands[2];
  const char *output;                      /* "-" unless given */
  const char *format;                      /* or NULL */
  const char *suite, *keep, *junit, *html; /* the files that these options name, or NULL */
  char **rest;                             /* what follows "--"; or NULL */
  bool help, sharded;
} invocation;

/* Reads the NULL-terminated `arguments` after the command's name. False after a message. */
bool read_arguments(const command *command, char **arguments, cm_job *job, invocation *call);

/* False, after a message, if carrying it out would destroy an input or fill a terminal with a
   workbook. */
bool check_invocation(const invocation *call);
