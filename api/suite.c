/* Making a suite in memory, and looking into it. */
#include "api/suite.h"

#include <assert.h>

#include "api/produce.h"
#include "model/refusals.h"

cm_status suite_open(cm_job *handle, const model *model, cm_suite **made) {
  arena *memory = arena_new(call_memory_cap(handle));
  if (!memory || !(*made = arena_alloc(memory, 1, sizeof **made))) {
    arena_free(memory);
    return CM_NO_MEMORY;
  }
  **made = (cm_suite){memory,
                      model,
                      "hand",
                      .tests = {arena_child(memory), .width = model->columns.count},
                      .columns = &model->columns,
                      .public_columns = model->public_columns,
                      .view.arena = memory};
  NEED((*made)->tests.arena);
  return CM_OK;
}

void cm_suite_free(cm_suite *suite) {
  if (suite)
    arena_free(suite->arena);
}

cm_status suite_end_call(cm_job *handle, cm_status status, cm_suite **made) {
  status = call_end(handle, status);
  if (status != CM_OK) {
    cm_suite_free(*made);
    *made = NULL;
  }
  return status;
}

void widen_shape(suite_shape *shape, const test *test) {
  shape->last_id = MAX(shape->last_id, test->id);
  shape->named |= test->name != NULL;
  shape->merged |= test->any != NULL;
  shape->numbered &= test->rule != NULL;
}

cm_status suite_append(void *context, const test *test) {
  cm_suite *into = context;
  assert(test->id > 0);
  TRY(view_reserve(&into->view, into->tests.width, test->step_count));
  TRY(suite_add_copy(&into->tests, test));
  into->last_id = MAX(into->last_id, test->id);
  widen_shape(&into->shape, test);
  return CM_OK;
}

static cm_status copy_columns(const cm_suite *into, const layout *grown, arena *memory,
                              layout **copy) {
  ALLOC(memory, *copy, 1);
  for (size_t i = 0; i < grown->count; i++) {
    column own = grown->items[i];
    own.entries.capacity = own.entries.count;
    NEED(own.entries.items =
             arena_copy(memory, own.entries.items, own.entries.count, sizeof *own.entries.items));
    for (size_t k = into->columns->items[i].entries.count; k < own.entries.count; k++)
      NEED(own.entries.items[k].text = text_copy(into->arena, slice_of(own.entries.items[k].text)));
    PUSH(memory, **copy, own);
  }
  return CM_OK;
}

cm_status suite_adopt(cm_suite *into, const request *request) {
  const layout *grown = request->columns;
  if (request->model->machine.has_refusals)
    TRY(add_refusals(request->job, into->arena, &into->model));
  assert(grown->count == into->columns->count);
  bool same = true;
  for (size_t i = 0; i < grown->count; i++)
    same &= grown->items[i].entries.count == into->columns->items[i].entries.count;
  if (same)
    return CM_OK;
  arena *memory;
  layout *copy;
  NEED(memory = arena_child(into->arena));
  TRY(copy_columns(into, grown, memory, &copy));
  TRY(view_columns(memory, into->model, copy, &into->public_columns));
  arena_free(into->column_arena);
  into->column_arena = memory;
  into->columns = copy;
  return CM_OK;
}

static cm_status open_empty(cm_job *handle, const model *model, cm_suite **made) {
  TRY(call_begin(handle, model, &(request){0}));
  return suite_open(handle, model, made);
}

cm_status cm_suite_new(cm_job *job, const cm_model *model, cm_suite **suite) {
  *suite = NULL;
  return suite_end_call(job, open_empty(job, model, suite), suite);
}

/* ---- Generating ---------------------------------------------------------------------------- */

cm_status suite_open_for_strategy(cm_job *handle, const model *model, request *request,
                                  cm_suite **made) {
  TRY(call_begin(handle, model, request));
  if (request->settings->all_rules)
    return invalid(
        request->job, NOWHERE,
        "a suite in memory would pass excluded rules off as tests; leave out --all-rules");
  TRY(suite_open(handle, model, made));
  TRY(produce_prepare(request, &(*made)->shape));
  (*made)->strategy = request->strategy;
  return suite_adopt(*made, request);
}

static cm_status append_batch(void *context, const batch *batch, arena *scratch,
                              const buffer *bytes) {
  (void)bytes;
  return batch_visit(batch, ((cm_suite *)context)->columns, scratch, suite_append, context);
}

static cm_status generate(cm_job *handle, const model *model, cm_suite **made) {
  request request;
  TRY(suite_open_for_strategy(handle, model, &request, made));
  uint64_t least_bytes = sizeof(test) + model->columns.count * sizeof(cell);
  TRY(produce_check_size(&request, call_memory_cap(handle) / least_bytes, "the memory"));
  return produce_stream(&request, &(sink){*made, .commit = append_batch});
}

cm_status cm_generate_suite(cm_job *job, const cm_model *model, cm_suite **suite) {
  *suite = NULL;
  return suite_end_call(job, generate(job, model, suite), suite);
}

/* ---- Looking into it ----------------------------------------------------------------------- */

size_t cm_suite_size(const cm_suite *suite) { return suite->tests.tests.count; }

const cm_column *cm_suite_column_at(const cm_suite *suite, size_t index) {
  return index < suite->columns->count ? &suite->public_columns[index] : NULL;
}

size_t cm_suite_rows(const cm_suite *suite, size_t first, size_t most, uint64_t *ids,
                     uint32_t *cells) {
  size_t size = cm_suite_size(suite), count = MIN(most, size - MIN(first, size));
  for (size_t t = 0; t < count; t++) {
    const test *each = &suite->tests.tests.items[first + t];
    if (ids)
      ids[t] = each->id;
    for (size_t i = 0; cells && i < suite->tests.width; i++)
      *cells++ = each->cells[i] >= CELL_NULL || own_text(each, i) ? CM_NO_VALUE : each->cells[i];
  }
  return count;
}

bool cm_suite_is_tabular(const cm_suite *suite) {
  for (size_t t = 0; t < cm_suite_size(suite); t++) {
    const test *each = &suite->tests.tests.items[t];
    if (each->name || each->step_count || each->any || each->texts)
      return false;
    for (size_t i = 0; suite->model->spec.sort != SPEC_PLAIN && i < suite->tests.width; i++)
      if (each->cells[i] == CELL_NULL)
        return false;
  }
  return true;
}

const uint32_t *cm_suite_steps(const cm_suite *suite, size_t index, size_t *count) {
  const test *tour = index < cm_suite_size(suite) ? &suite->tests.tests.items[index] : NULL;
  *count = tour ? tour->step_count : 0;
  return tour ? tour->steps : NULL;
}

bool cm_suite_step(const cm_suite *suite, size_t index, cm_step *step, cm_step_detail *detail) {
  const machine *machine = &suite->model->machine;
  if (index >= machine_step_count(machine))
    return false;
  *step = view_step(machine, index);
  if (detail)
    *detail = view_step_detail(machine, index);
  return true;
}

const cm_test *cm_suite_test_at(cm_suite *suite, size_t index) {
  if (index >= cm_suite_size(suite))
    return NULL;
  return view_test(&suite->view, suite->model, suite->columns, &suite->tests.tests.items[index]);
}
