/* What a .fsm file says beyond its meaning, for editors: where its names stand, and its
   statements before their groups of states were spelt out. */
#pragma once

#include "model/machine.h"
#include "model/name_use.h"

typedef struct written_call {
  name_use callee;
  uint32_t end_column; /* after its brackets */
  text_list arguments; /* as typed */
} written_call;

typedef struct written_group {
  const char *name;
  location where;
  text_list members;
} written_group;

typedef struct transition_statement {
  const char *from, *to; /* states or groups */
  const transition *rest;
} transition_statement;

typedef struct machine_text {
  name_use_list data_uses; /* in the order read; a constant that is no variable's has no name */
  LIST(written_call) calls;
  LIST(written_group) groups;

  /* Only where there are groups. */
  name_use_list group_uses;
  LIST(transition_statement) transitions;
  const char *entry; /* or NULL */
  text_list exits;
} machine_text;
