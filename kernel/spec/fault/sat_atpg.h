/* Test generation by SAT (Larrabee, 1992): a rule that reveals a fault, or the proof that none
   does. */
#pragma once

#include "kernel/spec/fault/fault.h"
#include "model/request.h"

typedef struct sat_atpg {
  const request *request;
  const fault_list *list;
  arena *arena;
  bool *hidden;      /* for each fault: no valid rule reveals it */
  uint8_t *attempts; /* for each place, the searches that ran out of conflicts */
  uint64_t round;
} sat_atpg;

cm_status sat_atpg_open(const request *request, arena *arena, const fault_list *list,
                        sat_atpg *atpg);

/* Works on some of the `open` faults, which must be rising. Takes out those that it proves hidden,
   and appends rules that reveal others. Refuses a fault that stays unsettled past the limit. */
cm_status sat_atpg_settle_some(sat_atpg *atpg, index_list *open, rule_list *found);

void drop_hidden(const sat_atpg *atpg, index_list *open);
