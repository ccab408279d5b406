/* The suite of a spec whose valid rules are too many to list. */
#include "kernel/spec/fault/atpg.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/fault/static_compaction.h"

/* A rule that was found late, for a hard fault, often reveals what earlier ones were kept for. */
static cm_status drop_superseded(job *job, const fault_list *list, const index_list *faults,
                                 rule_list *rules) {
  bool *needed;
  TRY(mark_last_revealers(job, rules->arena, list, rules, faults, &needed));
  rules_keep(rules, needed);
  return CM_OK;
}

cm_status select_by_search(const request *request, arena *arena, const fault_list *list,
                           const start_list *starts, rule_selection *chosen) {
  atpg_result found;
  TRY(run_atpg(request, arena, list, NULL, &found));
  TRY(drop_superseded(request->job, list, &found.revealable, &found.rules));
  *chosen = (rule_selection){rule_list_of(arena, &list->space), found.revealable, 0};
  TRY(rules_add_all(&chosen->rules, &starts->rules));
  TRY(rules_add_all(&chosen->rules, &found.rules));
  TRY(compact_statically(request, request->budget, list, starts, chosen));
  return CM_OK;
}
