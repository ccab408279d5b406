/* Those of FEEL's built-in functions that rules use; clause 10.3.4 of DMN 1.5 defines them. */
#pragma once

#include "io/read/spec/dmn/lowering.h"

typedef feel_value feel_builtin_lowering(dmn_lowering *in, const feel_value *arguments,
                                         size_t count);

/* A table of them ends with a row that has no name. */
typedef struct feel_builtin {
  const char *name;
  const char *parameters; /* their names, with commas between them; '|' parts other names for one */
  unsigned least, most;   /* arguments */
  feel_builtin_lowering *lower;
} feel_builtin;

enum { ANY_NUMBER = 1 << 30 };

extern const feel_builtin FEEL_NUMBER_FUNCTIONS[], FEEL_LIST_FUNCTIONS[], FEEL_TEXT_FUNCTIONS[],
    FEEL_DATE_FUNCTIONS[];

/* NULL if there is none of that name. */
const feel_builtin *feel_find_builtin(slice name);

/* Some of their names hold keywords. */
cm_status feel_add_builtin_names(feel_names *names);

feel_value feel_call_builtin(dmn_lowering *in, const feel_builtin *builtin,
                             const feel_member_list *arguments);

/* What operators and paths need of them. */

/* Rounds towards zero. */
uint32_t feel_truncate(dmn_lowering *in, uint32_t number);

/* Has the sign of the divisor. */
uint32_t feel_modulo(dmn_lowering *in, uint32_t dividend, uint32_t divisor);

/* Of texts, numbers and dates. */
feel_value feel_join_texts(dmn_lowering *in, const feel_value *parts, size_t count);

/* As in @"2027-03-01" and @"P30D". */
feel_value feel_temporal_literal(dmn_lowering *in, const char *text);

/* Such as a date's year. */
feel_value feel_temporal_property(dmn_lowering *in, feel_value owner, const char *name);
