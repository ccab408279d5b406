#include "io/read/spec/rules/load.h"

#include "io/read/spec/rules/box.h"
#include "io/read/spec/rules/domain.h"
#include "io/read/spec/rules/translate.h"

cm_status load_rule_table(job *job, table_reader *read, model *model) {
  arena *scratch;
  NEED(scratch = arena_child(job->arena));
  rule_table table = {
      .job = job, .arena = scratch, .source = model->source, .input_names.arena = scratch};
  TRY(read(&table));
  TRY(infer_domains(&table));
  TRY(find_boxes(&table));
  TRY(translate_table(&table, model));
  arena_free(scratch);
  return CM_OK;
}
