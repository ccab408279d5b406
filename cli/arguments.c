#include "cli/arguments.h"

#include <assert.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/terminal.h"

#define TO_FILE "write to FILE, which only a complete result replaces"

static const subcommand commands[] = {
    {"generate", "MODEL", "write a suite", 1, TO_FILE, NULL},
    {"count", "MODEL", "exact numbers, without writing the suite", 1, TO_FILE, "table json"},
    {"check", "MODEL", "what is wrong or suspicious in the model", 1, NULL, "text json"},
    {"compare", "MODEL...", "strategies, suites and other tools side by side", INT_MAX, TO_FILE,
     "table csv tidy json html"},
    {"coverage", "MODEL SUITE", "what an existing suite covers, misses and gets wrong", 2, TO_FILE,
     "table json"},
    {"trace", "MODEL [SUITE]", "each requirement with its tests", 2, TO_FILE,
     "table csv json xlsx html"},
    {"reduce", "MODEL SUITE", "the fewest of these tests that cover as much", 2, TO_FILE, NULL},
    {"evaluate", "MODEL INPUTS", "these inputs, with the results that the model expects", 2,
     TO_FILE, NULL},
    {"diff", "OLD NEW", "where two models behave differently", 2, TO_FILE, "table json"},
    {"run", "MODEL -- COMMAND", "run a command for each test, and report", 1, NULL, NULL},
    {"scaffold", "MODEL --for KIND", "test code with stubs to fill in", 1,
     "the folder to write into", NULL},
    {"convert", "MODEL -o FILE", "the model in another format", 1, TO_FILE, NULL},
    {"serve", "[MODEL] [--port N]", "the workbench, in a browser", 0, NULL, NULL},
    {"pict", "MODEL [/o:3 ...]", "PICT's command line", 0, NULL, NULL},
};

const subcommand *command_at(size_t index) {
  return index < sizeof commands / sizeof *commands ? &commands[index] : NULL;
}

const subcommand *find_command(const char *name) {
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

bool option_applies(const cm_option *option, const subcommand *command) {
  /* No command's name is part of another's. */
  return strstr(option->commands, command->name) != NULL;
}

/* The options that the program itself must know of. */
static void remember(invocation *call, const char *name, const char *value) {
  const struct {
    const char *name, **value;
  } known[] = {{"output", &call->output}, {"format", &call->format}, {"keep", &call->keep},
               {"junit", &call->junit},   {"html", &call->html},     {"matrix", &call->matrix}};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (!strcmp(name, known[i].name))
      *known[i].value = value;
  call->sharded |= !strcmp(name, "shard");
  if (!strcmp(name, "suite"))
    call->suites[call->suite_count++] = value;
}

/* What getopt returns. The job's option number i is JOB_OPTION + i. */
enum {
  OPERAND = 1,
  NO_VALUE = ':',
  HELP = 'h',
  OUTPUT = 'o',
  JOB_OPTION = 256,
  MOST_OPTIONS = 128
};

static void list_options(struct option list[static MOST_OPTIONS]) {
  size_t count = 0;
  for (const cm_option *each; (each = cm_option_at(count)); count++) {
    assert(count + 5 < MOST_OPTIONS);
    list[count] = (struct option){each->name, each->value ? required_argument : optional_argument,
                                  NULL, JOB_OPTION + (int)count};
  }
  list[count++] = (struct option){"output", required_argument, NULL, OUTPUT};
  list[count++] = (struct option){"o", required_argument, NULL, OUTPUT};
  list[count++] = (struct option){"help", no_argument, NULL, HELP};
  list[count++] = (struct option){"h", no_argument, NULL, HELP};
  list[count] = (struct option){0};
}

/* getopt also takes a prefix of a name, which a later option could make ambiguous; we do not. */
static bool take_option(int code, char *typed, cm_job *job, invocation *call) {
  static const cm_option output = {"output", "FILE", "", ""};
  const char *value = code == NO_VALUE ? "" : optarg ? optarg : "true";
  code = code == NO_VALUE ? optopt : code;
  char *name = typed + (typed[1] == '-' ? 2 : 1);
  name[strcspn(name, "=")] = '\0';
  const cm_option *option = code == OUTPUT       ? &output
                            : code >= JOB_OPTION ? cm_option_at(code - JOB_OPTION)
                                                 : NULL;
  if (code == HELP)
    return call->help = true;
  if (!option || (strcmp(name, option->name) != 0 && strcmp(name, "o") != 0))
    return cm_job_set(job, name, "") == CM_OK; /* fails, and suggests a name */
  if (code == OUTPUT ? !call->command->output : !option_applies(option, call->command))
    return !usage_error("--%s does not apply to %s; see 'casemill %s --help'", option->name,
                        call->command->name, call->command->name);
  if (!*value && option->value)
    return !usage_error("--%s needs a value: --%s %s", option->name, option->name, option->value);
  if (call->suite_count == MOST_SUITES && !strcmp(option->name, "suite"))
    return !usage_error("--suite may be given at most %d times", MOST_SUITES);
  remember(call, option->name, value);
  return code == OUTPUT || cm_job_set(job, name, value) == CM_OK;
}

static bool take_operand(const char *operand, invocation *call) {
  const subcommand *command = call->command;
  if (call->operand_count == command->operand_count)
    return !usage_error("unexpected '%s'; the usage is: casemill %s %s", operand, command->name,
                        command->operands);
  call->operands[call->operand_count++] = operand;
  return true;
}

bool read_arguments(const subcommand *command, int count, char **arguments, cm_job *job,
                    invocation *call) {
  struct option options[MOST_OPTIONS];
  list_options(options);
  *call = (invocation){command, (const char **)arguments, .output = "-"};
  /* The "-" keeps operands in their places, and the ":" leaves the messages to us. */
  for (int at = optind, code;
       (code = getopt_long_only(count, arguments, "-:", options, NULL)) != -1; at = optind) {
    if (code == OPERAND ? !take_operand(optarg, call)
                        : !take_option(code, arguments[at], job, call))
      return false;
    if (call->help)
      return true;
  }
  call->rest = strstr(command->operands, "-- ") ? arguments + optind : NULL;
  for (int at = optind; at < count && !call->rest; at++)
    if (!take_operand(arguments[at], call))
      return false;
  call->operands[call->operand_count] = NULL;
  if (call->matrix)
    return !call->operand_count || !usage_error("--matrix stands in place of a model and a suite");
  int least = strpbrk(command->operands, "[.") ? 1 : command->operand_count;
  if (call->operand_count < least || (call->rest && !*call->rest))
    return !usage_error("too few arguments; the usage is: casemill %s %s", command->name,
                        command->operands);
  return true;
}

/* An input may name a sheet of a workbook, as "rules.xlsx#Fees". */
static bool same_file(const char *input, const char *output) {
  struct stat first, second;
  char file[PATH_MAX];
  if (!input || !output)
    return false;
  const char *sheet = strcasestr(input, ".xlsx#");
  snprintf(file, sizeof file, "%.*s", sheet ? (int)(strchr(sheet, '#') - input) : INT_MAX, input);
  return !stat(file, &first) && !stat(output, &second) && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Only -o may replace the suite of --keep, which renews it. */
static bool spares_inputs(const invocation *call, const char *option, const char *path) {
  bool is_read =
      same_file(call->matrix, path) || (path != call->output && same_file(call->keep, path));
  for (int i = 0; i < call->operand_count; i++)
    is_read |= same_file(call->operands[i], path);
  for (int i = 0; i < call->suite_count; i++)
    is_read |= same_file(call->suites[i], path);
  return !is_read ||
         !usage_error("%s would replace %s, which this command reads; name another file", option,
                      path);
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
