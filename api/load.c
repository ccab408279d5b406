/* Reading a model, and writing it again. */
#include "api/call.h"
#include "api/choose.h"
#include "io/read/document.h"
#include "io/read/source.h"

static cm_status add_columns(model *model) {
  if (model->kind == CM_SPEC)
    return spec_layout(model->arena, &model->spec, &model->columns);
  if (model->kind == CM_PARAMS)
    return params_layout(model->arena, &model->params, &model->columns);
  return machine_layout(model->arena, &model->machine, &model->columns);
}

static cm_status interpret(job *job, settings reading, const model_format_row *format, bool on_disk,
                           model *model) {
  bool wrapped = !format->read;
  if (wrapped) {
    TRY(unwrap_document(job, model, &reading));
    TRY(choose_model_reader(job, reading.from, model->source, &format));
  }
  model->format = format->choice.name;
  NEED(model->syntax.value_separator = text_copy(model->arena, slice_of(reading.value_separator)));
  NEED(model->syntax.alias_separator = text_copy(model->arena, slice_of(reading.alias_separator)));
  NEED(model->syntax.negative_prefix = text_copy(model->arena, slice_of(reading.negative_prefix)));
  TRY(format->read(job, &reading, on_disk && !wrapped, model));
  if (wrapped && reading.strength)
    model->params.strength = (uint32_t)reading.strength;
  return job->errors ? CM_INVALID : CM_OK;
}

/* Without `bytes`, the file is read. */
static cm_status read_model(cm_job *handle, const char *name, const slice *bytes, arena *memory,
                            model **read) {
  job *job = &handle->job;
  const settings *settings = &handle->settings;
  const model_format_row *format;
  model *model;
  TRY(call_open(handle));
  NEED(memory);
  ALLOC(memory, model, 1);
  model->arena = memory;
  TRY(bytes ? source_decode(job, memory, name, *bytes, settings->encoding, &model->source)
            : source_load(job, memory, name, settings->encoding, &model->source));
  TRY(choose_model_reader(job, settings->from, model->source, &format));
  TRY(interpret(job, *settings, format, !bytes && strcmp(name, "-") != 0, model));
  TRY(add_columns(model));
  model->warnings = job->warnings;
  *read = model;
  return CM_OK;
}

static cm_status load(cm_job *handle, const char *name, const slice *bytes, model **read) {
  arena *memory = arena_new(call_memory_cap(handle));
  *read = NULL;
  cm_status status = call_end(handle, read_model(handle, name, bytes, memory, read));
  if (status != CM_OK)
    arena_free(memory);
  return status;
}

cm_status cm_model_load(cm_job *job, const char *path, cm_model **model) {
  return load(job, path, NULL, model);
}

cm_status cm_model_parse(cm_job *job, const char *name, const void *bytes, size_t size,
                         cm_model **model) {
  return load(job, name, &(slice){bytes, size}, model);
}

void cm_model_free(cm_model *model) {
  if (model)
    arena_free(model->arena);
}

cm_kind cm_model_kind(const cm_model *model) { return model->kind; }

static cm_status decode(cm_job *handle, const char *name, slice bytes, const cm_output *output) {
  const source *file;
  TRY(call_open(handle));
  TRY(source_decode(&handle->job, handle->job.arena, name, bytes, handle->settings.encoding,
                    &file));
  return file->size ? output->write(output->context, file->text, file->size) : CM_OK;
}

cm_status cm_decode(cm_job *job, const char *name, const void *bytes, size_t size,
                    const cm_output *output) {
  return call_end(job, decode(job, name, (slice){bytes, size}, output));
}

/* An unfinished or contradictory model can be saved and outlined, so it is not validated. */
static cm_status rewrite(cm_job *handle, const model *model, model_writer *write,
                         const cm_output *output) {
  request request = {&handle->job, model, &handle->settings, .columns = &model->columns};
  TRY(call_open(handle));
  if (!write) {
    const model_format_row *format;
    TRY(choose_model_writer(&request, output->name, &format));
    write = format->write;
    if (model->document_with_tests && format->read && !job_allows(request.job, "dropped-tests"))
      return invalid(request.job, NOWHERE,
                     "the %s format cannot hold the document's generated tests; "
                     "for the model alone, add --allow dropped-tests",
                     format->choice.name);
    summarize(request.job, "converted %s from %s to %s", kind_of(model)->name, model->format,
              format->choice.name);
  }
  buffer text = {.arena = request.job->arena};
  TRY(write(&request, &text));
  return call_write(output, &text);
}

cm_status cm_convert(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, rewrite(job, model, NULL, output));
}

cm_status cm_outline(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, rewrite(job, model, write_outline, output));
}
