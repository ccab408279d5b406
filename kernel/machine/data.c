#include "kernel/machine/data.h"

#include "base/bits.h"
#include "base/phase.h"
#include "base/sort.h"
#include "kernel/machine/tuple_set.h"
#include "kernel/params/array/array.h"
#include "model/term.h"

enum { CACHE_BYTES = 16 << 20, BYTES_OF_A_ROW = sizeof(test) + 16 };

/* How a transition bears on the data. */
enum {
  GUARDS_DATA = 1, /* its guard reads a variable */
  MIXES = 2,       /* a variable meets a counter in it, so the order of steps matters */
  COUNTS = 4       /* it updates a counter */
};

/* Many tours ask the same of their data, so arrays are kept under the signature of a tour: its
   variables, and those of its steps that bear on them. */
struct data_planner {
  reachability *reach;
  array_quality quality;
  uint8_t *effects; /* for each transition */
  LIST(uint64_t) signature;
  suite no_data;
  arena *cache;
  size_t cached_bytes;
  map signatures;
  LIST(suite) arrays;
};

static uint8_t effect_on_data(const transition *step) {
  uint8_t effect = 0;
  if (term_reads(step->guard, TERM_VARIABLE))
    effect |= term_reads(step->guard, TERM_COUNTER) ? GUARDS_DATA | MIXES : GUARDS_DATA;
  for (size_t i = 0; i < step->commands.count; i++) {
    const term *value = step->commands.items[i].value;
    effect |= (value ? COUNTS : 0) | (term_reads(value, TERM_VARIABLE) ? MIXES : 0);
  }
  return effect;
}

cm_status planner_open(reachability *reach, array_quality quality, data_planner **opened) {
  arena *arena = reach->job->arena;
  const machine *machine = reach->machine;
  data_planner *planner;
  ALLOC(arena, planner, 1);
  *planner = (data_planner){reach, quality,
                            .no_data = {.arena = arena, .width = machine->variables.count}};
  NEED(planner->signatures.arena = planner->cache = arena_child(arena));
  ALLOC(arena, planner->effects, machine_step_count(machine));
  for (size_t i = 0; i < machine_step_count(machine); i++)
    planner->effects[i] = effect_on_data(&machine->transitions.items[i]);
  RESERVE(arena, planner->signature, reach->words + 1);
  *opened = planner;
  return suite_add(&planner->no_data, &(test *){NULL});
}

static cm_status append_steps_to_signature(data_planner *planner, const test *tour) {
  const reachability *reach = planner->reach;
  bool ordered = false;
  for (size_t i = 0; i < tour->step_count; i++)
    ordered |= (planner->effects[tour->steps[i]] & MIXES) != 0;
  planner->signature.count = reach->words;
  for (size_t i = 0; i < tour->step_count; i++) {
    uint32_t step = tour->steps[i];
    if (ordered ? planner->effects[step] || reach->machine->transitions.items[step].guard
                : planner->effects[step] & GUARDS_DATA)
      PUSH(reach->job->arena, planner->signature, step);
  }
  if (ordered)
    return CM_OK;
  uint64_t *steps = planner->signature.items + reach->words;
  size_t count = planner->signature.count - reach->words, distinct = 0;
  sort_words(steps, count);
  for (size_t i = 0; i < count; i++)
    if (!i || steps[i] != steps[distinct - 1])
      steps[distinct++] = steps[i];
  planner->signature.count = reach->words + distinct;
  return CM_OK;
}

/* A requirement that also reads variables outside the model can still rule a row out. Adds a
   constraint against the least part of the row that is to blame. */
static cm_status forbid(reachability *reach, data_model *logic, cell *values) {
  circuit *gates = &logic->model.logic;
  wire all = WIRE_TRUE;
  for (size_t i = 0; i < reach->machine->variables.count; i++) {
    cell value = values[i];
    bool allowed = false;
    values[i] = CELL_NONE;
    if (value != CELL_NONE)
      TRY(requirements_allow(&reach->data, values, &allowed));
    if (allowed) {
      values[i] = value;
      all = circuit_and(gates, all, value_wire(logic, i, value));
    }
  }
  PUSH(gates->arena, logic->model.constraints,
       (constraint){.label = "the requirements", .holds = wire_not(all)});
  return gates->status;
}

/* Widens the model's rows to all variables; `*stands` unless one had to be forbidden. */
static cm_status adopt_rows(reachability *reach, data_model *logic, const suite *narrow,
                            suite *rows, bool *stands) {
  rows->tests.count = 0;
  *stands = true;
  for (size_t r = 0; r < narrow->tests.count; r++) {
    test *row;
    bool allowed;
    TRY(suite_add(rows, &row));
    for (size_t i = 0; i < rows->width; i++)
      if (logic->parameters[i] != NO_INDEX)
        row->cells[i] = narrow->tests.items[r].cells[logic->parameters[i]];
    TRY(requirements_allow(&reach->data, row->cells, &allowed));
    if (!allowed)
      TRY(forbid(reach, logic, row->cells));
    *stands &= allowed;
  }
  return CM_OK;
}

static cm_status build_array(data_planner *planner, suite *rows) {
  reachability *reach = planner->reach;
  const request *request = reach->request;
  bool for_suite = planner->quality == SUITE_ARRAYS;
  /* --effort lengthens the search for tours. Arrays are many, so each stays brief. */
  double effort = for_suite && request->settings->effort > 0;
  arena *scratch = arena_child(reach->job->arena);
  NEED(scratch);
  index_list steps = {0};
  for (size_t i = reach->words; i < planner->signature.count; i++)
    PUSH(scratch, steps, (uint32_t)planner->signature.items[i]);
  data_model logic;
  TRY(data_model_open(reach->job, scratch, reach->machine, planner->signature.items, &logic));
  TRY(guards_along(&logic, steps.items, steps.count, scratch, &logic.model.constraints));
  size_t width = logic.model.parameters.count, strength = MIN(data_strength(request), width);
  for (bool stands = false; !stands;) {
    suite narrow = {.arena = scratch, .width = width};
    TRY(for_suite && request->outside_arrays
            ? request->outside_arrays(request, &logic.model, strength, &narrow)
            : brief_array(reach->job, &logic.model, strength, request->settings->seed, effort,
                          &narrow));
    TRY(adopt_rows(reach, &logic, &narrow, rows, &stands));
  }
  arena_free(scratch);
  return rows->tests.count ? CM_OK
                           : fail(reach->job, CM_INTERNAL, "no data fits a tour that was built");
}

static void forget_arrays(data_planner *planner) {
  arena_clear(planner->cache);
  planner->signatures = (map){.arena = planner->cache};
  memset(&planner->arrays, 0, sizeof planner->arrays);
  planner->cached_bytes = 0;
}

cm_status tour_rows(data_planner *planner, const test *tour, const suite **rows) {
  *rows = &planner->no_data;
  if (!tour_variables(planner->reach, tour, planner->signature.items))
    return CM_OK;
  if (planner->cached_bytes > CACHE_BYTES)
    forget_arrays(planner);
  TRY(append_steps_to_signature(planner, tour));
  slice key = {(const char *)planner->signature.items, planner->signature.count * sizeof(uint64_t)};
  uint32_t index = (uint32_t)planner->arrays.count;
  TRY(map_intern(&planner->signatures, key, &index));
  if (index == planner->arrays.count) {
    suite array = {.arena = planner->cache, .width = planner->no_data.width};
    TRY(build_array(planner, &array));
    PUSH(planner->cache, planner->arrays, array);
    planner->cached_bytes +=
        key.size + array.tests.count * (BYTES_OF_A_ROW + array.width * sizeof(cell));
  }
  *rows = &planner->arrays.items[index];
  return CM_OK;
}

/* The test shares the tour's steps, if they are in the same arena. */
static cm_status add_row(suite *tests, const suite *tours, const test *tour, const test *row,
                         bool first) {
  test *added;
  TRY(suite_add(tests, &added));
  memcpy(added->cells, row->cells, tests->width * sizeof *added->cells);
  added->step_count = tour->step_count;
  added->purpose = first           ? tour->purpose
                   : tour->purpose ? "further data for an earlier tour"
                                   : NULL;
  added->steps = tour->steps;
  if (tours->arena != tests->arena)
    NEED(added->steps =
             arena_copy(tests->arena, tour->steps, tour->step_count, sizeof *tour->steps));
  return CM_OK;
}

static cm_status add_rows(data_planner *planner, const suite *tours, bool first, suite *tests) {
  for (size_t t = 0; t < tours->tests.count; t++) {
    const test *tour = &tours->tests.items[t];
    const suite *rows;
    TRY(tour_rows(planner, tour, &rows));
    for (size_t i = !first; i < (first ? 1 : rows->tests.count); i++)
      TRY(add_row(tests, tours, tour, &rows->tests.items[i], first));
    TRY(job_poll(planner->reach->job));
  }
  return CM_OK;
}

static cm_status complete_old_tours(data_planner *planner, size_t old_count, suite *tests) {
  tuple_set covered;
  size_t fresh;
  TRY(tuple_set_open(planner->reach, &covered));
  index_list firsts = {0};
  for (uint32_t i = 0; i < old_count; i++) {
    const test *old = &tests->tests.items[i];
    if (!tuple_set_has_tour(&covered, old))
      PUSH(planner->reach->job->arena, firsts, i);
    TRY(tuple_set_add(&covered, old, old->cells, NULL, NULL, &fresh));
  }
  for (size_t i = 0; i < firsts.count; i++) {
    test old = tests->tests.items[firsts.items[i]];
    const suite *rows;
    TRY(tour_rows(planner, &old, &rows));
    for (const test *row = rows->tests.items; row < rows->tests.items + rows->tests.count; row++) {
      TRY(tuple_set_add(&covered, &old, row->cells, NULL, NULL, &fresh));
      if (fresh)
        TRY(add_row(tests, tests, &old, row, false));
    }
  }
  return CM_OK;
}

cm_status add_with_data(const request *request, const suite *tours, suite *tests) {
  reachability reach;
  data_planner *planner;
  TRY(reachability_open(request, &reach));
  TRY(planner_open(&reach, SUITE_ARRAYS, &planner));
  phase timed = phase_begin(request->job, "data");
  size_t old_count = tests->tests.count;
  TRY(add_rows(planner, tours, true, tests));
  if (!tests->width)
    return CM_OK;
  TRY(complete_old_tours(planner, old_count, tests));
  TRY(add_rows(planner, tours, false, tests));
  phase_end(&timed, 0, "%s tests for %s new tours", grouped(tests->tests.count - old_count).text,
            grouped(tours->tests.count).text);
  return CM_OK;
}
