/* Reading a model, and writing it again. */
#include "api/build.h"
#include "api/call.h"
#include "api/choose.h"
#include "api/views.h"
#include "io/read/document.h"
#include "io/read/source.h"
#include "io/write/model/pict.h"
#include "kernel/spec/coverage.h"

static cm_status add_columns(model *model) {
  if (model->kind == CM_SPEC)
    return spec_layout(model->arena, &model->spec, &model->columns);
  if (model->kind == CM_PARAMS)
    return params_layout(model->arena, &model->params, &model->columns);
  return machine_layout(model->arena, &model->machine, &model->columns);
}

static cm_status finish_model(const job *job, model *model) {
  TRY(add_columns(model));
  model->warnings = job->warnings;
  return view_columns(model->arena, model, &model->columns, &model->public_columns);
}

static cm_status compose_source(job *job, model *model) {
  const source *file = model->source;
  const char *text = text_compose(job->arena, (slice){file->text, file->size});
  NEED(text);
  if (strcmp(text, file->text) == 0)
    return CM_OK;
  return source_decode(job, model->arena, file->name, slice_of(text), NULL, &model->source);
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
  model->diagram = reading.diagram;
  if (reading.set_by_test)
    NEED(model->set_by_test = text_copy(model->arena, slice_of(reading.set_by_test)));
  TRY(format->composed ? compose_source(job, model) : CM_OK);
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
  TRY(finish_model(job, model));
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

static cm_status build(cm_job *handle, const char *name, const model_parts *parts,
                       const char *statements, model *model) {
  job *job = &handle->job;
  TRY(call_open(handle));
  NEED(model);
  TRY(source_decode(job, model->arena, name, slice_of(statements), NULL, &model->source));
  TRY(build_params(job, &handle->settings, parts, model));
  return finish_model(job, model);
}

cm_status cm_model_build(cm_job *job, const char *name, const cm_parameter *parameters,
                         size_t parameter_count, const cm_combinations *tables, size_t table_count,
                         const char *statements, cm_model **model) {
  model_parts parts = {parameters, parameter_count, tables, table_count};
  arena *memory = arena_new(call_memory_cap(job));
  cm_model *built = memory ? arena_alloc(memory, 1, sizeof *built) : NULL;
  if (built)
    *built = (cm_model){memory, .format = FORMAT_IN_MEMORY};
  cm_status status = call_end(job, build(job, name, &parts, statements ? statements : "", built));
  if (status != CM_OK)
    arena_free(memory);
  *model = status == CM_OK ? built : NULL;
  return status;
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

/* What lies around a model may be left behind, but only when the user says so. */
static cm_status check_losses(job *job, const model *model, const model_format_row *format) {
  const char *name = format->choice.name;
  const machine *machine = &model->machine;
  bool has_ids = machine->transitions.count && machine->transitions.items[0].edge;
  if (!format->read)
    return CM_OK;
  if (model->document_with_tests && !job_allows(job, "dropped-tests"))
    return invalid_about(job, "dropped-tests", NOWHERE, NO_SUBJECTS,
                         "the %s format cannot hold the document's generated tests; "
                         "for the model alone, add --allow dropped-tests",
                         name);
  if (has_ids && strcmp(name, "graphwalker") != 0 && !job_allows(job, "dropped-ids"))
    return invalid_about(job, "dropped-ids", NOWHERE, NO_SUBJECTS,
                         "the %s format cannot hold GraphWalker's ids, layout and division into "
                         "models; for the machine alone, add --allow dropped-ids",
                         name);
  return CM_OK;
}

/* For tools that know only parameters. */
static cm_status write_spec_as_pict(const request *request, buffer *text) {
  job *job = request->job;
  params view;
  if (request->model->spec.sort != SPEC_PLAIN)
    return invalid(
        job, NOWHERE,
        "a .pict file can hold only a .ceg spec without outputs, in which each condition "
        "is a cause or compares an input with one constant");
  TRY(view_as_params(request, job->arena, &view));
  summarize(job, "converted the spec's causes and constraints to pict, which has no effects");
  return put_pict(job, &view, text);
}

static cm_status write_converted(const request *request, const char *file_name, buffer *text) {
  const model *model = request->model;
  const model_format_row *format;
  const char *extension = file_name ? strrchr(file_name, '.') : NULL;
  const char *wanted = request->settings->format ? request->settings->format
                       : extension               ? extension + 1
                                                 : "";
  if (model->kind == CM_SPEC && slice_is_word(slice_of(wanted), "pict"))
    return write_spec_as_pict(request, text);
  TRY(choose_model_writer(request, file_name, &format));
  /* In the format that it came in, a model keeps its text: comments, layout and all. */
  if (!strcmp(model->format, format->choice.name))
    buffer_add(text, model->source->text, model->source->size);
  else
    TRY(format->write(request, text));
  summarize(request->job, "converted %s from %s to %s", kind_of(model)->name, model->format,
            format->choice.name);
  return check_losses(request->job, model, format);
}

/* An unfinished or contradictory model can be saved, so it is not validated. */
static cm_status convert(cm_job *handle, const model *model, const cm_output *output) {
  request request = {&handle->job, model, &handle->settings, .columns = &model->columns};
  TRY(call_open(handle));
  buffer text = {.arena = request.job->arena};
  TRY(write_converted(&request, output->name, &text));
  return call_write(output, &text);
}

cm_status cm_convert(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, convert(job, model, output));
}
