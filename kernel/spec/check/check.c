#include "kernel/spec/check/inspection.h"

cm_status spec_check(const request *request) {
  arena *scratch;
  spec_inspection look;
  NEED(scratch = arena_child(request->job->arena));
  TRY(inspection_open(request, scratch, &look));
  TRY(check_conflicts(&look));
  TRY(check_gaps(&look));
  TRY(find_hidden_faults(request, &look));
  TRY(check_effects(&look));
  TRY(check_causes(&look));
  TRY(check_relations(&look));
  arena_free(scratch);
  return CM_OK;
}
