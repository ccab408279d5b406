/* cm_outline: a model as an editor needs it. It may be unfinished, so it is not validated. */
#include "api/call.h"
#include "api/tables.h"
#include "io/syntax/scanner.h"
#include "kernel/params/criterion.h"

enum { MOST_PARAMETERS_PAIRED = 1000 };

static model_reader *language_reader(const char *format) {
  return !strcmp(format, "ceg")    ? read_ceg
         : !strcmp(format, "pict") ? read_pict
         : !strcmp(format, "fsm")  ? read_fsm
                                   : NULL;
}

/* Reads the text once more, so that no other use of a model pays for this. */
static cm_status classify_words(cm_job *handle, const model *known, const char **classes) {
  job *job = &handle->job;
  model_reader *reader = language_reader(known->format);
  if (!reader)
    return CM_OK;
  source text = *known->source;
  ALLOC(job->arena, text.word_classes, text.size + 1);
  *classes = memset(text.word_classes, WORD_PLAIN, text.size);
  settings reading = handle->settings;
  reading.value_separator = known->syntax.value_separator;
  reading.alias_separator = known->syntax.alias_separator;
  reading.negative_prefix = known->syntax.negative_prefix;
  model again = {arena_child(job->arena), &text, .format = known->format};
  NEED(again.arena);
  job->muted++;
  cm_status status = reader(job, &reading, false, &again);
  job->muted--;
  arena_free(again.arena);
  return status == CM_INVALID ? CM_OK : status;
}

static cm_status find_unpaired(arena *arena, const params *model, const index_list **found) {
  tuple_criterion pairs;
  index_list *unpaired;
  if (model->parameters.count < 2 || model->parameters.count > MOST_PARAMETERS_PAIRED)
    return CM_OK;
  TRY(criterion_open(arena, model, 2, &pairs));
  if (pairs.even)
    return CM_OK;
  ALLOC(arena, unpaired, model->parameters.count);
  for (uint32_t later = 0; later < model->parameters.count; later++)
    for (uint32_t earlier = 0; earlier < later; earlier++)
      if (!criterion_includes(&pairs, (uint32_t[]){earlier, later}, 2))
        PUSH(arena, unpaired[later], earlier);
  *found = unpaired;
  return CM_OK;
}

static cm_status outline(cm_job *handle, const model *model, const cm_output *output) {
  outline_extras extras = {0};
  TRY(call_open(handle));
  buffer text = {.arena = handle->job.arena};
  TRY(classify_words(handle, model, &extras.word_classes));
  if (model->kind == CM_PARAMS)
    TRY(find_unpaired(text.arena, &model->params, &extras.unpaired));
  TRY(write_outline(model, &extras, &text));
  return call_write(output, &text);
}

cm_status cm_outline(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, outline(job, model, output));
}
