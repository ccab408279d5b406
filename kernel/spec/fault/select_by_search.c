/* The suite of a spec whose valid rules are too many to list. */
#include "kernel/spec/fault/atpg.h"
#include "kernel/spec/fault/dynamic_compaction.h"
#include "kernel/spec/fault/knobs.h"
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

/* Replaces the rules by packed ones, if those are fewer. */
static cm_status try_dynamic_compaction(const request *request, const fault_list *list,
                                        const index_list *faults, rule_list *rules) {
  index_list open;
  rule_list packed = rule_list_of(rules->arena, &list->space), rest = packed;
  TRY(copy_faults(rules->arena, faults, &open));
  TRY(compact_dynamically(request, list, rules, &open, &packed));
  TRY(rules_add_all(&rest, rules));
  TRY(drop_superseded(request->job, list, &open, &rest));
  TRY(rules_add_all(&packed, &rest));
  TRY(drop_superseded(request->job, list, faults, &packed));
  if (rule_count(&packed) < rule_count(rules))
    *rules = packed;
  return CM_OK;
}

cm_status select_by_search(const request *request, arena *arena, const fault_list *list,
                           const start_list *starts, rule_selection *chosen) {
  atpg_result found;
  TRY(run_atpg(request, arena, list, NULL, &found));
  TRY(drop_superseded(request->job, list, &found.revealable, &found.rules));
  if (rule_count(&found.rules) > DYNAMIC_LEAST_RULES)
    TRY(try_dynamic_compaction(request, list, &found.revealable, &found.rules));
  *chosen = (rule_selection){rule_list_of(arena, &list->space), found.revealable, false};
  TRY(rules_add_all(&chosen->rules, &starts->rules));
  TRY(rules_add_all(&chosen->rules, &found.rules));
  TRY(compact_statically(request, request->budget, list, starts, chosen));
  return CM_OK;
}
