#include "kernel/spec/check/inspection.h"

cm_status spec_check(const request *request) {
  arena *scratch;
  spec_inspection look;
  NEED(scratch = arena_child(request->job->arena));
  TRY(inspection_open(request, scratch, &look));
  bool sound = true;
  TRY(look.is_table ? check_table_rules(&look, &sound) : check_conflicts(&look));
  TRY(check_gaps(&look));
  /* In a table, the other findings would only follow from a rule that has been named. */
  if (sound) {
    TRY(find_hidden_faults(request, &look));
    TRY(check_effects(&look));
    TRY(check_causes(&look));
    TRY(check_relations(&look));
  }
  arena_free(scratch);
  return CM_OK;
}
