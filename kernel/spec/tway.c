/* Tuples of a spec's causes and inputs. The spec is seen as a parameter model, with a parameter for
   each column but the effects; an input's values are its samples. */
#include "kernel/params/array/tway.h"
#include "kernel/params/array/array.h"
#include "kernel/params/array/measure.h"
#include "kernel/params/validity.h"

#include "kernel/spec/coverage.h"
#include "kernel/spec/strategies.h"

static cm_status add_parameters(const spec *spec, const layout *columns, params *view) {
  for (size_t c = 0; c < spec->first_effect; c++) {
    const column *each = &columns->items[c];
    TRY(params_add_parameter(view, each->name, NOWHERE));
    for (size_t v = 0; v < each->value_count; v++)
      TRY(params_add_value(view, each->entries.items[v].text));
  }
  return params_wire(view);
}

/* A cause holds where its column has one of the values that make it true. */
static cm_status wire_causes(arena *scratch, const spec *spec, const layout *columns, params *view,
                             wire *image) {
  wire_list *making_true;
  cell *cells;
  bool *rule;
  ALLOC(scratch, making_true, spec->causes.count);
  ALLOC(scratch, cells, columns->count);
  ALLOC(scratch, rule, spec->causes.count);
  size_t widest = 0;
  for (size_t c = 0; c < spec->first_effect; c++)
    widest = MAX(widest, columns->items[c].value_count);
  for (size_t v = 0; v < widest; v++) {
    for (size_t c = 0; c < spec->first_effect; c++)
      cells[c] = v < columns->items[c].value_count ? (cell)v : 0;
    spec_get_rule(spec, columns, cells, rule);
    for (size_t i = 0; i < spec->causes.count; i++)
      if (rule[i] && cells[spec->causes.items[i].column] == v)
        PUSH(scratch, making_true[i], params_holds(view, spec->causes.items[i].column, v));
  }
  for (size_t i = 0; i < spec->causes.count; i++)
    image[wire_gate(cause_wire(i))] =
        circuit_fold(&view->logic, GATE_OR, making_true[i].items, making_true[i].count);
  return CM_OK;
}

/* Copies the gates that the constraints depend on. `image` has each gate's wire in the view. */
static cm_status copy_constraints(arena *scratch, const spec *spec, params *view, wire *image) {
  const circuit *logic = &spec->logic;
  bool *needed;
  ALLOC(scratch, needed, logic->gates.count);
  needed[wire_gate(spec->valid)] = true;
  circuit_mark_cone(logic, needed);
  for (size_t g = 1; g < logic->gates.count; g++)
    if (needed[g] && logic->gates.items[g].op != GATE_INPUT)
      image[g] = circuit_fold_image(&view->logic, logic, g, image);
  for (size_t i = 0; i < spec->constraints.count; i++) {
    constraint copy = spec->constraints.items[i];
    copy.holds = wire_image(image, copy.holds);
    PUSH(scratch, view->constraints, copy);
  }
  return view->logic.status;
}

cm_status view_as_params(const request *request, arena *scratch, params *view) {
  const spec *spec = &request->model->spec;
  wire *image;
  ALLOC(scratch, image, spec->logic.gates.count);
  TRY(params_open(scratch, view));
  TRY(add_parameters(spec, request->columns, view));
  TRY(wire_causes(scratch, spec, request->columns, view, image));
  return copy_constraints(scratch, spec, view, image);
}

cm_status spec_tway(const request *request, suite *tests) {
  const spec *spec = &request->model->spec;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  params view;
  suite rows;
  TRY(view_as_params(request, scratch, &view));

  TRY(input_values(scratch, request->columns, spec->first_effect, tests, &rows));
  size_t first = tests->tests.count;
  TRY(extend_to_array(request, &view, &rows));
  for (size_t r = first; r < rows.tests.count; r++) {
    test *added;
    TRY(suite_add(tests, &added));
    memcpy(added->cells, rows.tests.items[r].cells, rows.width * sizeof(cell));
  }
  tests->minimal = rows.minimal;
  tests->lower_bound = rows.lower_bound;
  if (first < tests->tests.count)
    TRY(spec_set_effects(scratch, spec, request->columns, tests->tests.items + first,
                         tests->tests.count - first));
  arena_free(scratch);
  return CM_OK;
}

cm_status measure_cause_tuples(const judgement *review, bool promised) {
  const request *request = review->request;
  params view;
  suite values;
  TRY(view_as_params(request, review->arena, &view));
  TRY(input_values(review->arena, request->columns, view.parameters.count, review->tests, &values));
  return measure_tuples(
      &(tuple_inquiry){request, &view, review->tests, &values, review->usable, promised},
      review->found);
}

static cm_status judge_tuples(const judgement *review) {
  return measure_cause_tuples(review, true);
}

cm_status spec_judge_tuples(const request *request, const suite *tests, coverage *found) {
  return judge_suite(request, tests, false, judge_tuples, found);
}
