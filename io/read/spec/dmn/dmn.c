/* Models in OMG's Decision Model and Notation, versions 1.1 to 1.5. */
#include <assert.h>

#include "base/limits.h"
#include "io/formats.h"
#include "io/read/spec/dmn/builtins.h"
#include "io/read/spec/dmn/domains.h"
#include "io/read/spec/dmn/overflow.h"
#include "io/read/spec/dmn/plain_table.h"

/* A message names no more decisions than this. */
enum { MOST_LISTED = 12 };

/* Lowers the decisions into a graph that is open, and holds no more than symbols. */
static cm_status lower_decisions(dmn_lowering *in, dataflow *flow) {
  in->flow = flow;
  in->input_at.count = in->input_at.capacity = 0;
  in->input_at.items = NULL;
  in->last_table = NULL;
  in->has_untyped = in->has_mismatch = false;
  in->work = in->file->elements.count / 16;
  flow->rounds = true;
  NEED(in->trees = arena_child(in->scratch));
  ALLOC(in->scratch, in->outcomes, in->file->elements.count);
  dmn_declare_inputs(in);
  dmn_add_results(in);
  dmn_try(in, CM_OK);
  return in->status;
}

/* Leaves a graph in `in->scratch` in which each input has a type. */
static cm_status survey_inputs(dmn_lowering *in) {
  NEED(in->scratch = arena_child(in->arena));
  for (in->is_survey = true;; in->guesses_types = true) {
    dataflow *flow;
    arena_clear(in->scratch);
    ALLOC(in->scratch, flow, 1);
    TRY(dataflow_open(in->scratch, flow));
    TRY(lower_decisions(in, flow));
    if (!in->has_untyped || in->guesses_types)
      return CM_OK;
  }
}

static cm_status build_model(dmn_lowering *in, model *model) {
  decision_table *table;
  dataflow *flow;
  TRY(survey_inputs(in));
  TRY(dmn_find_domains(in));
  TRY(dmn_as_plain_table(in, &table));
  ALLOC(model->arena, flow, 1);
  TRY(dataflow_open(model->arena, flow));
  for (size_t i = 0; i < in->flow->symbols.count; i++)
    dataflow_symbol(flow, slice_of(in->flow->symbols.items[i]));
  arena_clear(in->scratch);
  TRY(flow->status);
  if (table)
    return model_from_table(flow, table, model);
  in->is_survey = false;
  model->kind = CM_SPEC;
  model->spec = (spec){.sort = SPEC_COMPUTED, flow};
  TRY(lower_decisions(in, flow));
  return exclude_overflow(in->scratch, flow);
}

static dmn_lowering start_lowering(job *job, dmn_definitions *file, const dmn_element *only,
                                   arena *arena) {
  dmn_lowering in = {job,
                     file,
                     only,
                     .arena = arena,
                     .lasting = arena,
                     .first_tested = only,
                     .inputs.member_by_key.arena = arena,
                     .warned.arena = arena};
  size_t tested = only != NULL;
  for (size_t i = only ? 0 : file->elements.count; i--;)
    if (dmn_is_decided(&file->elements.items[i])) {
      in.first_tested = &file->elements.items[i];
      tested++;
    }
  in.has_one_decision = tested == 1;
  return in;
}

/* ---- Saying what can be tested ---- */

static void put_name(buffer *out, size_t place, const char *name) {
  if (place < MOST_LISTED)
    buffer_format(out, "%s'%s'", place ? ", " : "", name);
  else if (place == MOST_LISTED)
    buffer_text(out, " and more");
}

/* Tries each decision on its own, within the work that one model may take. */
static cm_status list_testable(job *job, dmn_definitions *file, buffer *names) {
  arena *scratch;
  NEED(scratch = arena_child(file->arena));
  uint64_t work = 0;
  for (size_t i = 0, listed = 0;
       i < file->elements.count && listed <= MOST_LISTED && work < LIMIT_DMN_OPERATIONS; i++) {
    const dmn_element *decision = &file->elements.items[i];
    if (!dmn_is_decided(decision))
      continue;
    dmn_lowering trial = start_lowering(job, file, decision, scratch);
    job->muted++;
    cm_status status = survey_inputs(&trial);
    job->muted--;
    if (status == CM_NO_MEMORY || status == CM_CANCELLED)
      return status;
    if (status == CM_OK)
      put_name(names, listed++, decision->name);
    assert(trial.flow); /* before there is one, only memory can run out */
    work += trial.work + trial.flow->nodes.count;
    arena_clear(scratch);
  }
  return CM_OK;
}

static cm_status report_refusal(const dmn_lowering *in) {
  buffer names = {.arena = in->arena};
  if (in->only || !in->has_one_decision)
    TRY(list_testable(in->job, in->file, &names));
  NEED(buffer_string(&names));
  return invalid(in->job, in->refused, "%s%s%s", in->refusal,
                 names.size ? "; --decision can still test " : "", names.bytes);
}

/* By its name, or else by its id. */
static cm_status find_decision(job *job, const dmn_definitions *file, const char *wanted,
                               const dmn_element **found) {
  buffer names = {.arena = file->arena};
  NEED(wanted = feel_name_copy(file->arena, slice_of(wanted)));
  for (size_t i = 0, listed = 0; i < file->elements.count; i++) {
    const dmn_element *each = &file->elements.items[i];
    const char *id = xml_attribute(each->node, "id");
    if (!dmn_is_decided(each))
      continue;
    if (strcmp(each->name, wanted) == 0 || (!*found && id && strcmp(id, wanted) == 0))
      *found = each;
    put_name(&names, listed++, each->name);
  }
  NEED(buffer_string(&names));
  return *found || !names.size
             ? CM_OK
             : invalid(job, NOWHERE, "%s has no decision '%s' with logic to test; it has %s",
                       file->source->name, wanted, names.bytes);
}

cm_status read_dmn(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  arena *scratch;
  dmn_definitions file;
  const dmn_element *only = NULL;
  NEED(scratch = arena_child(job->arena));
  TRY(dmn_read_definitions(job, scratch, model->source, &file));
  TRY(feel_add_builtin_names(&file.names));
  if (settings->decision)
    TRY(find_decision(job, &file, settings->decision, &only));
  dmn_lowering in = start_lowering(job, &file, only, scratch);
  in.lasting = model->arena;
  if (!in.first_tested)
    return invalid(job, xml_location(file.source, file.root),
                   "the file has no <decision> with logic, such as a <decisionTable>");
  if (only)
    NEED(model->decision = text_copy(model->arena, slice_of(only->name)));
  cm_status status = build_model(&in, model);
  TRY(in.refusal ? report_refusal(&in) : status);
  arena_free(scratch);
  return CM_OK;
}
