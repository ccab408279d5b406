#include "cli/arguments.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/terminal.h"

#define TO_FILE "write to FILE, which only a complete result replaces"

static const command commands[] = {
    {"generate", "MODEL", "write a suite", 1, TO_FILE, NULL},
    {"count", "MODEL", "exact numbers, without writing the suite", 1, TO_FILE, "table json"},
    {"check", "MODEL", "what is wrong or suspicious in the model", 1, NULL, "text json"},
    {"compare", "MODEL", "every strategy side by side", 1, TO_FILE, "table csv json html"},
    {"coverage", "MODEL SUITE", "what an existing suite covers, misses and gets wrong", 2, TO_FILE,
     "table json"},
    {"run", "MODEL -- COMMAND", "run a command for each test, and report", 1, NULL, NULL},
    {"scaffold", "MODEL --for KIND", "test code with stubs to fill in", 1,
     "the folder to write into", NULL},
    {"convert", "MODEL -o FILE", "the model in another format", 1, TO_FILE, NULL},
    {"serve", "[MODEL] [--port N]", "the workbench, in a browser", 0, NULL, NULL},
    {"pict", "MODEL [/o:3 ...]", "PICT's command line", 0, NULL, NULL},
};

const command *command_at(size_t index) {
  return index < sizeof commands / sizeof *commands ? &commands[index] : NULL;
}

const command *find_command(const char *name) {
  for (size_t i = 0; command_at(i); i++)
    if (!strcmp(name, commands[i].name))
      return &commands[i];
  const char *similar = NULL;
  for (size_t i = 0; command_at(i) && !similar; i++)
    if (!strncmp(name, commands[i].name, 3))
      similar = commands[i].name;
  if (strchr(name, '.'))
    usage_error("a command comes before the model, as in 'casemill generate %s'", name);
  else if (similar)
    usage_error("unknown command '%s'; did you mean '%s'?", name, similar);
  else
    usage_error("unknown command '%s'; 'casemill --help' lists the commands", name);
  return NULL;
}

bool option_applies(const cm_option *option, const command *command) {
  /* No command's name is part of another's. */
  return strstr(option->commands, command->name) != NULL;
}

static const cm_option *find_option(const char *name) {
  const cm_option *option;
  for (size_t i = 0; (option = cm_option_at(i)) && strcmp(option->name, name) != 0; i++) {
  }
  return option;
}

/* The options that the program itself must know of. */
static void remember(invocation *call, const char *name, const char *value) {
  const struct {
    const char *name, **value;
  } known[] = {{"output", &call->output}, {"format", &call->format}, {"suite", &call->suite},
               {"keep", &call->keep},     {"junit", &call->junit},   {"html", &call->html}};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (!strcmp(name, known[i].name))
      *known[i].value = value;
  call->sharded |= !strcmp(name, "shard");
}

/* Reads "--name value", "--name=value" or "-o value", and moves past it. */
static bool read_option(char ***cursor, cm_job *job, invocation *call) {
  static const cm_option output = {"output", "FILE", "", ""};
  char *name = *(*cursor)++;
  name += name[1] == '-' ? 2 : 1;
  const char *value = NULL;
  char *equals = strchr(name, '=');
  if (equals) {
    *equals = '\0';
    value = equals + 1;
  }
  bool is_output = !strcmp(name, "o") || !strcmp(name, output.name);
  const cm_option *option = is_output ? &output : find_option(name);
  if (!option)
    return cm_job_set(job, name, "") == CM_OK;
  if (is_output ? !call->command->output : !option_applies(option, call->command))
    return !usage_error("--%s does not apply to %s; see 'casemill %s --help'", option->name,
                        call->command->name, call->command->name);
  if (!value)
    value = !option->value ? "true" : **cursor ? *(*cursor)++ : "";
  if (!*value && option->value)
    return !usage_error("--%s needs a value: --%s %s", option->name, option->name, option->value);
  remember(call, option->name, value);
  return is_output || cm_job_set(job, name, value) == CM_OK;
}

bool read_arguments(const command *command, char **arguments, cm_job *job, invocation *call) {
  *call = (invocation){command, .output = "-"};
  bool takes_rest = strstr(command->operands, "-- "), options_ended = false;
  int count = 0;
  while (*arguments && !call->rest) {
    const char *next = *arguments;
    bool is_option = !options_ended && next[0] == '-' && next[1];
    if (is_option && (!strcmp(next, "--help") || !strcmp(next, "-h")))
      return call->help = true;
    if (is_option && !strcmp(next, "--")) {
      options_ended = true;
      arguments++;
      call->rest = takes_rest ? arguments : NULL;
    } else if (is_option) {
      if (!read_option(&arguments, job, call))
        return false;
    } else if (count < command->operand_count) {
      call->operands[count++] = *arguments++;
    } else {
      return !usage_error("unexpected '%s'; the usage is: casemill %s %s", next, command->name,
                          command->operands);
    }
  }
  if (count < command->operand_count || (takes_rest && (!call->rest || !*call->rest)))
    return !usage_error("too few arguments; the usage is: casemill %s %s", command->name,
                        command->operands);
  return true;
}

static bool same_file(const char *a, const char *b) {
  struct stat first, second;
  return a && b && !stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Only -o may replace the suite of --keep, which renews it. */
static bool spares_inputs(const invocation *call, const char *option, const char *path) {
  const char *inputs[] = {call->operands[0], call->operands[1], call->suite,
                          path == call->output ? NULL : call->keep};
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
    if (same_file(inputs[i], path))
      return !usage_error("%s would replace %s, which this command reads; name another file",
                          option, path);
  return true;
}

bool check_invocation(const invocation *call) {
  const char *format = call->format ? call->format : "";
  if (!spares_inputs(call, "-o", call->output) || !spares_inputs(call, "--junit", call->junit) ||
      !spares_inputs(call, "--html", call->html))
    return false;
  if (call->junit && call->html && !strcmp(call->junit, call->html))
    return !usage_error("--junit and --html both name %s; give each a file of its own", call->html);
  if (!strcmp(format, "xlsx") && !strcmp(call->output, "-") && isatty(STDOUT_FILENO))
    return !usage_error("a workbook is not for a terminal; write it with -o suite.xlsx");
  if (!strcmp(call->command->name, "check") && *format && strcmp(format, "text") != 0 &&
      strcmp(format, "json") != 0)
    return !usage_error("'%s' is no format for this report; choose from text, json", format);
  return true;
}
