/* Tests into a suite in memory, and out of it into a call. Both ways they pass as rows of text
   through the reader of suites, so that they mean just what a file's would. */
#include <inttypes.h>

#include "api/options.h"
#include "api/suite.h"
#include "io/read/source.h"
#include "io/write/suite/sheet.h"
#include "model/refusals.h"

const char SUITE_IN_MEMORY[] = "<suite>";

static const source in_memory = {SUITE_IN_MEMORY, .text = ""};

/* A suite's sheet, which no option of the job bears on, and its header as the first row. */
typedef struct suite_grid {
  settings defaults;
  request request;
  suite_sheet sheet;
  grid rows;
} suite_grid;

static cm_status open_grid(job *job, const cm_suite *own, suite_shape shape, suite_grid *opened) {
  *opened = (suite_grid){.defaults = default_settings()};
  opened->request = (request){job, own->model, &opened->defaults, .columns = own->columns};
  TRY(sheet_open(&opened->request, &shape, &opened->sheet));
  grid_row header = {0};
  for (size_t i = 0; i < opened->sheet.headings.count; i++)
    PUSH(job->arena, header.cells, opened->sheet.headings.items[i].name);
  PUSH(job->arena, opened->rows, header);
  return CM_OK;
}

/* ---- In place of a path -------------------------------------------------------------------- */

cm_status cm_job_set_suite(cm_job *job, const char *option, const cm_suite *suite) {
  bool keep = !strcmp(option, "keep");
  if (!keep && strcmp(option, "suite") != 0)
    return invalid(&job->job, NOWHERE, "only --keep and --suite take a suite, not --%s", option);
  *(keep ? &job->kept_suite : &job->given_suite) = suite;
  *(keep ? &job->settings.keep : &job->settings.suite) = suite ? SUITE_IN_MEMORY : NULL;
  return CM_OK;
}

cm_status cm_coverage_of(cm_job *job, const cm_model *model, const cm_suite *suite,
                         const cm_output *output) {
  const cm_suite *for_run = job->given_suite;
  job->given_suite = suite;
  cm_status status = cm_coverage(job, model, SUITE_IN_MEMORY, output);
  job->given_suite = for_run;
  return status;
}

static cm_status read_from_memory(request *request, const cm_suite *given, suite_use use,
                                  coverage *found, suite *tests) {
  job *job = request->job;
  suite_grid all;
  TRY(open_grid(job, given, given->shape, &all));
  size_t width = all.sheet.headings.count;
  for (uint32_t t = 0; t < cm_suite_size(given); t++) {
    text_list cells;
    TRY(sheet_rows(&all.sheet, job->arena, &given->tests.tests.items[t], &cells));
    for (size_t first = 0; first < cells.count; first += width)
      PUSH(job->arena, all.rows, (grid_row){{cells.items + first, width, width}, t + 1});
    TRY(job_poll(job));
  }
  return read_suite_rows(request, &in_memory, &all.rows, use, found, tests);
}

cm_status read_given_suite(request *request, const char *path, suite_use use, coverage *found,
                           suite *tests) {
  job *job = request->job;
  const cm_job *handle = handle_of(job);
  const source *file;
  if (path == SUITE_IN_MEMORY)
    return read_from_memory(request,
                            use == SUITE_TO_KEEP ? handle->kept_suite : handle->given_suite, use,
                            found, tests);
  TRY(source_load(job, job->arena, path, request->settings->encoding, &file));
  return read_suite(request, file, use, found, tests);
}

/* ---- Adding tests -------------------------------------------------------------------------- */

/* A tour that the machine contradicts cannot be held, as its steps are the machine's own. */
static cm_status append_read(const request *request, const char *path, const suite *read,
                             cm_suite *into) {
  for (size_t t = 0; t < read->tests.count; t++) {
    const test *each = &read->tests.items[t];
    if (each->flaw)
      return invalid(request->job, ((location){&(source){.name = path}, each->line, 0}),
                     "test %" PRIu64 ": %s", each->id, each->flaw);
  }
  TRY(suite_adopt(into, request));
  for (size_t t = 0; t < read->tests.count; t++)
    TRY(suite_append(into, &read->tests.items[t]));
  return CM_OK;
}

static cm_status load(cm_job *handle, const model *model, const char *path, cm_suite **made) {
  request request;
  suite read;
  TRY(call_begin(handle, model, &request));
  TRY(suite_open(handle, model, made));
  TRY(read_given_suite(&request, path, SUITE_AS_IT_IS, NULL, &read));
  return append_read(&request, path, &read, *made);
}

cm_status cm_suite_load(cm_job *job, const cm_model *model, const char *path, cm_suite **suite) {
  *suite = NULL;
  return suite_end_call(job, load(job, model, path, suite), suite);
}

static cm_status unknown_field(const request *request, location where, const char *name) {
  nearest guess = {.wanted = slice_of(name)};
  for (size_t i = 0; i < request->columns->count; i++)
    nearest_offer(&guess, request->columns->items[i].name);
  return invalid(request->job, where, "the model has no '%s'%s", name,
                 nearest_hint(request->job->arena, &guess));
}

/* The cells that all of a test's rows share. The name is the first remark, and `any` the second. */
static cm_status fill_row(const suite_grid *all, const map *columns, const cm_test *given,
                          location where, const char **cells) {
  const suite_sheet *sheet = &all->sheet;
  size_t remarks = sheet->headings.count - sheet->remark_count;
  buffer any = {.arena = all->request.job->arena};
  for (size_t i = 0; i < sheet->headings.count; i++)
    cells[i] = "";
  for (size_t i = 0; i < given->field_count; i++) {
    const cm_field *each = &given->fields[i];
    uint32_t index = map_find(columns, slice_of(each->name));
    if (index == NO_INDEX)
      return unknown_field(&all->request, where, each->name);
    if (*cells[sheet->first_column + index])
      return invalid(all->request.job, where, "'%s' has two values; remove one", each->name);
    cells[sheet->first_column + index] = each->value ? each->value : "";
    if (each->any)
      buffer_format(&any, "%s%s", any.size ? " " : "", each->name);
  }
  cells[remarks] = given->name ? given->name : "";
  if (sheet->remark_count > 1)
    NEED(cells[remarks + 1] = buffer_string(&any));
  return CM_OK;
}

/* Its cells are the last of a step's. */
static void put_detail(const suite_sheet *sheet, cm_step_detail detail, const char **cells) {
  const char **end = cells + sheet->first_column;
  if (sheet->request->model->machine.has_refusals)
    *--end = detail.refused ? "yes" : "";
  if (sheet->conditions)
    *--end = detail.condition ? detail.condition : "";
}

static cm_status add_rows_of(suite_grid *all, const map *columns, const cm_test *given, uint64_t id,
                             uint32_t line) {
  job *job = all->request.job;
  const model *model = all->request.model;
  location where = {&in_memory, line, 0};
  size_t width = all->sheet.headings.count;
  const char **cells;
  if ((model->kind == CM_MACHINE) != (given->step_count > 0))
    return invalid(job, where, "a machine's tests need steps, and no others have any");
  ALLOC(job->arena, cells, width);
  TRY(fill_row(all, columns, given, where, cells));
  NEED(cells[0] = text_format(job->arena, "%" PRIu64, id));
  if (!given->step_count)
    PUSH(job->arena, all->rows, (grid_row){{cells, width, width}, line});
  for (size_t i = 0; i < given->step_count; i++) {
    const cm_step *step = &given->steps[i];
    const char *parts[] = {step->from, step->action, step->to, step->output};
    NEED(cells = arena_copy(job->arena, cells, width, sizeof *cells));
    NEED(cells[1] = text_format(job->arena, "%zu", i + 1));
    for (size_t k = 0; k < COUNT_OF(parts) - !model->machine.mealy; k++)
      cells[2 + k] = parts[k] ? parts[k] : "";
    put_detail(&all->sheet, given->details ? given->details[i] : (cm_step_detail){0}, cells);
    if (!*cells[3] && !*cells[4])
      return invalid(job, where, "step %zu needs an action, or the state that it leads to", i + 1);
    PUSH(job->arena, all->rows, (grid_row){{cells, width, width}, line});
  }
  return CM_OK;
}

static cm_status add_tests(cm_job *handle, cm_suite *into, const cm_test *tests, size_t count) {
  job *job = &handle->job;
  TRY(call_open(handle));
  uint64_t last_id = into->last_id;
  suite_shape shape = {.named = true};
  for (size_t t = 0; t < count; t++) {
    const cm_test *each = &tests[t];
    last_id = MAX(last_id, each->id);
    for (size_t i = 0; i < each->field_count; i++)
      shape.merged |= each->fields[i].any && into->model->kind == CM_SPEC;
    for (size_t i = 0; each->details && i < each->step_count; i++)
      if (each->details[i].refused && into->model->kind == CM_MACHINE)
        TRY(add_refusals(job, into->arena, &into->model));
  }
  suite_grid all;
  map columns = {.arena = job->arena};
  TRY(open_grid(job, into, shape, &all));
  for (uint32_t i = 0; i < into->columns->count; i++)
    TRY(map_intern(&columns, slice_of(into->columns->items[i].name), &(uint32_t){i}));
  for (size_t t = 0; t < count; t++)
    TRY(add_rows_of(&all, &columns, &tests[t], tests[t].id ? tests[t].id : ++last_id,
                    (uint32_t)(cm_suite_size(into) + t + 1)));
  if (!count)
    return CM_OK;
  suite read;
  all.defaults.start = handle->settings.start;
  TRY(read_suite_rows(&all.request, &in_memory, &all.rows, SUITE_AS_IT_IS, NULL, &read));
  return append_read(&all.request, SUITE_IN_MEMORY, &read, into);
}

static cm_status add_rows(cm_job *handle, cm_suite *into, const uint32_t *cells, size_t count) {
  job *job = &handle->job;
  test added = {0};
  TRY(call_open(handle));
  if (into->model->kind == CM_MACHINE)
    return invalid(job, NOWHERE, "a machine's tests need steps; add them with cm_suite_add");
  ALLOC(job->arena, added.cells, into->tests.width);
  for (size_t t = 0; t < count; t++) {
    for (size_t i = 0; i < into->tests.width; i++, cells++) {
      const column *each = &into->columns->items[i];
      if (*cells != CM_NO_VALUE && *cells >= each->entries.count)
        return invalid(job, NOWHERE, "row %zu names value %u of '%s', which has %zu", t, *cells,
                       each->name, each->entries.count);
      added.cells[i] = *cells == CM_NO_VALUE ? CELL_NONE : (cell)*cells;
    }
    added.id = into->last_id + 1;
    TRY(suite_append(into, &added));
  }
  return CM_OK;
}

/* After a failure the suite has the tests that it had before. */
static cm_status end_adding(cm_job *handle, cm_status status, cm_suite before, cm_suite *into) {
  if (status != CM_OK) {
    into->tests.tests.count = cm_suite_size(&before);
    into->last_id = before.last_id;
    into->shape = before.shape;
  }
  return call_end(handle, status);
}

cm_status cm_suite_add(cm_job *job, cm_suite *suite, const cm_test *tests, size_t count) {
  cm_suite before = *suite;
  return end_adding(job, add_tests(job, suite, tests, count), before, suite);
}

cm_status cm_suite_add_rows(cm_job *job, cm_suite *suite, const uint32_t *cells, size_t count) {
  cm_suite before = *suite;
  return end_adding(job, add_rows(job, suite, cells, count), before, suite);
}
