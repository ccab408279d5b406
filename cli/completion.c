/* Completion scripts for bash and zsh. */
#include <stdio.h>
#include <string.h>

#include "cli/help.h"

static void print_names(const cm_choice *(*table)(size_t)) {
  for (size_t i = 0; table(i); i++) {
    size_t first = 0;
    while (strcmp(table(first)->name, table(i)->name) != 0)
      first++;
    if (first == i)
      printf("%s%s", i ? " " : "", table(i)->name);
  }
}

static bool has_choices(const cm_option *option) {
  return !strcmp(option->name, "strategy") || !strcmp(option->name, "format") ||
         !strcmp(option->name, "from") || !strcmp(option->name, "for");
}

static void print_choices(const subcommand *command, const cm_option *option) {
  if (!strcmp(option->name, "strategy"))
    print_names(cm_strategy_at);
  else if (!strcmp(option->name, "for"))
    fputs("pytest cmocka junit", stdout);
  else if (!strcmp(option->name, "from") || !strcmp(command->name, "convert"))
    print_names(cm_model_format_at);
  else if (command->formats)
    fputs(command->formats, stdout);
  else
    print_names(cm_suite_format_at);
}

void print_bash_completion(void) {
  const subcommand *each;
  const cm_option *option;
  puts("_casemill() {\n  local current=${COMP_WORDS[COMP_CWORD]} words=\n"
       "  case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$current in");
  for (size_t i = 0; (each = command_at(i)); i++) {
    for (size_t k = 0; (option = cm_option_at(k)); k++)
      if (option_applies(option, each) && has_choices(option)) {
        printf("  %s:--%s:*) words='", each->name, option->name);
        print_choices(each, option);
        puts("' ;;");
      }
    printf("  %s:*:-*) words='--help%s", each->name, each->output ? " -o" : "");
    for (size_t k = 0; each->operand_count && (option = cm_option_at(k)); k++)
      if (option_applies(option, each))
        printf(" --%s", option->name);
    puts("' ;;");
  }
  printf("  esac\n  ((COMP_CWORD == 1)) && words='--help --version");
  for (size_t i = 0; (each = command_at(i)); i++)
    printf(" %s", each->name);
  puts("'\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
       "complete -o default -F _casemill casemill");
}

static void print_quoted(const char *text) {
  for (; *text; text++)
    printf(*text == '\'' ? "'\\%c'" : *text == ':' ? "\\%c" : "%c", *text);
}

static void print_zsh_option(const subcommand *command, const cm_option *option) {
  printf(" \\\n    '--%s[", option->name);
  print_quoted(option->help);
  putchar(']');
  if (has_choices(option)) {
    printf(":%s:(", option->value);
    print_choices(command, option);
    putchar(')');
  } else if (option->value) {
    printf(":%s:_files", option->value);
  }
  putchar('\'');
}

void print_zsh_completion(void) {
  const subcommand *each;
  printf("#compdef casemill\nlocal -a subcommands=(");
  for (size_t i = 0; (each = command_at(i)); i++) {
    printf("\n  '%s:", each->name);
    print_quoted(each->help);
    putchar('\'');
  }
  puts(")\nif ((CURRENT == 2)); then\n  _describe command subcommands\n  return\nfi\n"
       "shift words\n((CURRENT--))\ncase $words[1] in");
  for (size_t i = 0; (each = command_at(i)); i++) {
    printf("%s)\n  _arguments '*:file:_files'%s", each->name,
           each->output ? " '-o:file:_files'" : "");
    for (size_t k = 0; each->operand_count && cm_option_at(k); k++)
      if (option_applies(cm_option_at(k), each))
        print_zsh_option(each, cm_option_at(k));
    puts(" ;;");
  }
  puts("esac");
}
