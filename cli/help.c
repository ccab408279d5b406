#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum { LABEL_WIDTH = 26 };

void print_overview(void) {
  puts("casemill turns business rules, parameters or a state machine into a small test suite.\n"
       "\nCommands:");
  const subcommand *each;
  for (size_t i = 0; (each = command_at(i)); i++)
    printf("  casemill %-8s %-18s %s\n", each->name, each->operands, each->help);
  puts("\nModels, by extension or --from:");
  const cm_choice *format;
  for (size_t i = 0; (format = cm_model_format_at(i)); i++)
    printf("  %-12s .%-10s %s\n", format->name, format->extension, format->help);
  puts("\n'casemill COMMAND --help' lists a command's options.\n"
       "Exit status: 0 done, 1 the answer is no, 2 wrong command or model, 3 past a limit.");
}

static void print_option(const char *dashes, const char *name, const char *value,
                         const char *help) {
  int width = printf("  %s%s %s", dashes, name, value ? value : "");
  printf("%*s%s\n", width < LABEL_WIDTH ? LABEL_WIDTH - width : 1, "", help);
}

static void print_choices(const char *title, const cm_choice *(*table)(size_t), unsigned kinds) {
  printf("\n%s:\n", title);
  const cm_choice *each;
  for (size_t i = 0; (each = table(i)); i++)
    if (each->kinds & kinds && !each->read_only)
      printf("  %-16s%s%s\n", each->name, each->help,
             each->default_for & kinds ? " (default)" : "");
}

void print_command_help(const subcommand *command) {
  printf("Usage: casemill %s %s\n  %s\n\nOptions:\n", command->name, command->operands,
         command->help);
  if (command->output)
    print_option("-", "o", strcmp(command->name, "scaffold") ? "FILE" : "FOLDER", command->output);
  bool has_strategy = false;
  const cm_option *option;
  for (size_t i = 0; (option = cm_option_at(i)); i++)
    if (option_applies(option, command)) {
      print_option("--", option->name, option->value, option->help);
      has_strategy |= !strcmp(option->name, "strategy");
    }
  if (has_strategy) {
    print_choices("Strategies for specs", cm_strategy_at, CM_SPEC);
    print_choices("Strategies for parameter models", cm_strategy_at, CM_PARAMS);
    print_choices("Strategies for state machines", cm_strategy_at, CM_MACHINE);
  }
  if (!strcmp(command->name, "generate") || !strcmp(command->name, "reduce"))
    print_choices("Formats", cm_suite_format_at, ~0U);
  else if (!strcmp(command->name, "evaluate"))
    print_choices("Formats", cm_suite_format_at, CM_SPEC | CM_PARAMS);
  else if (!strcmp(command->name, "convert"))
    print_choices("Formats", cm_model_format_at, ~0U);
  else if (command->formats)
    printf("\nFormats: %s\n", command->formats);
}
