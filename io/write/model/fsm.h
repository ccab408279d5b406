/* The parts of a machine, in the .fsm language. */
#pragma once

#include "io/syntax/fsm_words.h"
#include "model/machine.h"

void put_fsm_names(buffer *out, const text_list *names);
void put_fsm_values(buffer *out, const variable *data);

void put_fsm_weight(buffer *out, double weight);
void put_fsm_term(buffer *out, const machine *machine, const term *tree);

/* A function's calls, or a transition's calls and updates, with commas between them. */
void put_fsm_calls(buffer *out, const machine *machine, const routine *function);
void put_fsm_commands(buffer *out, const machine *machine, const transition *step);
