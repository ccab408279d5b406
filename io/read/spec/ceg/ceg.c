#include "io/read/spec/ceg/ceg.h"

#include "io/formats.h"
#include "io/read/spec/ceg/draft.h"

/* Reads the lines that are declarations, or those that are not. An error ends only its statement.
 */
static cm_status read_lines(spec_draft *file, const source *text, bool declarations) {
  scanner lines = scanner_of(text), line;
  file->spec->continued_lines.count = 0;
  while (scanner_line(&lines, &line)) {
    if (scan_end(&line) || comment_follows(&line))
      continue;
    bool declares = is_declaration(line);
    if (declares || !declarations)
      TRY(take_continuation(file, &lines, &line, declares));
    if (declarations && !declares)
      TRY(note_let(file, line));
    if (declares != declarations)
      continue;
    cm_status status = declarations ? read_declaration(file, line) : read_statement(file, line);
    if (status != CM_OK && status != CM_INVALID)
      return status;
    if (draft_gives_up(file))
      return CM_INVALID;
    TRY(job_poll(file->job));
  }
  return CM_OK;
}

static cm_status read_draft(spec_draft *file, const source *text) {
  index_list order = {0};
  size_t needed;
  TRY(read_lines(file, text, true));
  TRY(declare_lets(file));
  TRY(read_lines(file, text, false));
  TRY(order_targets(file, &order, &needed));
  if (file->job->errors > file->errors_before)
    return CM_INVALID;
  file->spec->sort = file->computes ? SPEC_COMPUTED : SPEC_PLAIN;
  TRY(label_statements(file));
  TRY(list_members(file));
  if (!file->computes)
    TRY(build_gates(file, &order, needed));
  return file->computes || file->input_count > 0 || file->wants_flow
             ? lower_to_dataflow(file, &order)
             : CM_OK;
}

static cm_status read_spec(job *job, const source *text, bool wants_flow, model *model) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  model->kind = CM_SPEC;
  model->spec.text = text->text;
  spec_draft file = {.job = job,
                     .scratch = scratch,
                     .kept = model->arena,
                     .spec = &model->spec,
                     .source = model->source,
                     .errors_before = job->errors,
                     .names = name_table_in(scratch),
                     .labels.arena = scratch,
                     .last_relation = NO_INDEX,
                     .wants_flow = wants_flow,
                     .comparison_keys.arena = scratch};
  cm_status status = read_draft(&file, text);
  arena_free(scratch);
  return status;
}

cm_status read_ceg(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  return read_spec(job, model->source, false, model);
}

cm_status read_ceg_flow(job *job, arena *arena, const model *plain, const dataflow **flow) {
  source text = {plain->source->name, plain->spec.text, .size = strlen(plain->spec.text)};
  model again = {arena, .source = plain->source};
  if (text.text != plain->source->text)
    NEED(again.source = arena_copy(arena, &text, 1, sizeof text));
  job->muted++;
  cm_status status = read_spec(job, again.source, true, &again);
  job->muted--;
  *flow = again.spec.flow;
  return status;
}
