/* The manual page, in troff. */
#include <stdio.h>

#include "cli/help.h"

static void print_text(const char *text) {
  for (; *text; text++)
    printf(*text == '-' ? "\\%c" : "%c", *text);
}

static void print_item(const char *dashes, const char *name, const char *value, const char *help) {
  printf(".TP\n\\fB");
  print_text(dashes);
  print_text(name);
  printf("\\fR \\fI");
  print_text(value ? value : "");
  printf("\\fR\n\\&");
  print_text(help);
  putchar('\n');
}

static void print_choices(const char *heading, const cm_choice *(*table)(size_t), unsigned kinds) {
  puts(heading);
  for (size_t i = 0; table(i); i++)
    if (table(i)->kinds & kinds)
      print_item("", table(i)->name, table(i)->default_for & kinds ? "(default)" : "",
                 table(i)->help);
}

void print_manual_page(void) {
  printf(".TH CASEMILL 1 \"\" \"casemill %s\"\n", cm_version());
  puts(".SH NAME\ncasemill \\- small test suites with a guarantee\n"
       ".SH SYNOPSIS\n.B casemill\n.I command model\n.RI [ options ]\n"
       ".SH DESCRIPTION\nA model describes a system as causes and effects, as parameters, or as a "
       "state machine.\nResults go to standard output; messages, progress and one summary line go "
       "to standard error.\n.SH COMMANDS");
  for (size_t i = 0; command_at(i); i++)
    print_item("", command_at(i)->name, command_at(i)->operands, command_at(i)->help);
  puts(".SH OPTIONS");
  print_item("-", "o", "FILE", command_at(0)->output);
  const cm_option *option;
  for (size_t i = 0; (option = cm_option_at(i)); i++) {
    print_item("--", option->name, option->value, option->help);
    printf(".br\nFor: %s\n", option->commands);
  }
  print_choices(".SH STRATEGIES\n.SS Specs", cm_strategy_at, CM_SPEC);
  print_choices(".SS Parameter models", cm_strategy_at, CM_PARAMS);
  print_choices(".SS State machines", cm_strategy_at, CM_MACHINE);
  print_choices(".SH SUITE FORMATS", cm_suite_format_at, ~0U);
  puts(".SH MODEL FORMATS");
  for (size_t i = 0; cm_model_format_at(i); i++)
    print_item("", cm_model_format_at(i)->name, NULL, cm_model_format_at(i)->help);
  puts(".SH ENVIRONMENT");
  print_item("", "CASEMILL_SIMD", NULL, "caps the instruction set: portable, avx2, avx512 or neon");
  print_item("", "NO_COLOR", NULL, "turns off the colours of messages");
  puts(".SH EXIT STATUS");
  print_item("", "0", NULL, "done");
  print_item("", "1", NULL, "the answer is no: a finding, a gap in coverage, a failed test");
  print_item("", "2", NULL,
             "the command or the model is wrong, or a file cannot be read or written");
  print_item("", "3", NULL, "the job is past a stated limit");
}
