/* Help, the manual page and shell completions, all read from the library's tables. */
#pragma once

#include "cli/arguments.h"

void print_overview(void);
void print_command_help(const subcommand *command);

void print_manual_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);
