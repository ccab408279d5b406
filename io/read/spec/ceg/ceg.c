#include "io/read/spec/ceg/ceg.h"

#include "io/formats.h"
#include "io/read/spec/ceg/draft.h"

/* Reads the lines that are declarations, or those that are not. An error ends only its line.
   For `origins`, see read_ceg_translation; they are NULL for a .ceg file. */
static cm_status read_lines(spec_draft *file, const source *text, const uint32_t *origins,
                            bool declarations) {
  scanner lines = scanner_of(text), line;
  while (scanner_line(&lines, &line)) {
    if (scan_end(&line) || scan_peek(&line) == '#' || is_declaration(line) != declarations)
      continue;
    if (origins)
      line.where = (location){file->source, origins[line.where.line - 1], 0};
    cm_status status = declarations ? read_declaration(file, line) : read_statement(file, line);
    if (status != CM_OK && status != CM_INVALID)
      return status;
    if (draft_gives_up(file))
      return CM_INVALID;
    TRY(job_poll(file->job));
  }
  return CM_OK;
}

static cm_status read_draft(spec_draft *file, const source *text, const uint32_t *origins) {
  index_list order = {0};
  size_t needed;
  TRY(read_lines(file, text, origins, true));
  TRY(read_lines(file, text, origins, false));
  TRY(order_targets(file, &order, &needed));
  if (file->job->errors > file->errors_before)
    return CM_INVALID;
  TRY(label_statements(file));
  TRY(list_members(file));
  return build_gates(file, &order, needed);
}

static cm_status read_spec(job *job, const source *text, const uint32_t *lines, model *model) {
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
                     .comparison_keys.arena = scratch};
  cm_status status = read_draft(&file, text, lines);
  arena_free(scratch);
  return status;
}

cm_status read_ceg(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  return read_spec(job, model->source, NULL, model);
}

cm_status read_ceg_translation(job *job, const char *text, const uint32_t *lines, model *model) {
  source translation = {.text = text, .size = strlen(text)};
  return read_spec(job, &translation, lines, model);
}
