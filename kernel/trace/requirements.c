#include "kernel/trace/requirements.h"

#include "base/sort.h"
#include "kernel/spec/slip/witness.h"
#include "model/test_values.h"

enum {
  RULE_CLASSES = 1 << SLIP_LOST_RULE | 1 << SLIP_UNAPPLIED,
  FORMULA_CLASSES = 1 << SLIP_STUCK | 1 << SLIP_CONSTANT | 1 << SLIP_ARITHMETIC
};

/* The faults whose revealing shows that a requirement decides a result, and that it applies. */
typedef struct requirement_faults {
  index_list deciding, applying;
} requirement_faults;

struct requirement_tracer {
  const request *request;
  arena *arena;
  requirement_list requirements;
  map labels;
  uint64_t *lanes; /* for each requirement, the loaded tests that bear on it */

  slip_list list; /* the rest is of a spec */
  slip_simulator sim;
  LIST(requirement_faults) faults;
  int64_t *steps;
};

static cm_status add_requirement(requirement_tracer *tracer, const char *label, uint32_t line,
                                 uint32_t *index) {
  *index = (uint32_t)tracer->requirements.count;
  TRY(map_intern(&tracer->labels, slice_of(label), index));
  if (*index == tracer->requirements.count) {
    PUSH(tracer->arena, tracer->requirements, (traced_requirement){.label = label});
    PUSH(tracer->arena, tracer->faults, (requirement_faults){0});
  }
  index_list *lines = &tracer->requirements.items[*index].lines;
  if (line && (!lines->count || lines->items[lines->count - 1] < line))
    PUSH(tracer->arena, *lines, line);
  return CM_OK;
}

/* ---- Machines ---- */

typedef cm_status tag_visitor(requirement_tracer *tracer, const char *tag, uint32_t detail);

static cm_status visit_tags(requirement_tracer *tracer, const transition *step, tag_visitor *visit,
                            uint32_t detail) {
  const element *passed[] = {step->source, step->self, step->target};
  for (size_t i = 0; i < COUNT_OF(passed); i++)
    for (size_t k = 0; passed[i] && k < passed[i]->tags.count; k++)
      TRY(visit(tracer, passed[i]->tags.items[k], detail));
  return CM_OK;
}

static cm_status add_tag(requirement_tracer *tracer, const char *tag, uint32_t line) {
  return add_requirement(tracer, tag, line, &(uint32_t){0});
}

static cm_status mark_tag(requirement_tracer *tracer, const char *tag, uint32_t lane) {
  tracer->lanes[map_find(&tracer->labels, slice_of(tag))] |= UINT64_C(1) << lane;
  return CM_OK;
}

/* ---- Specs ---- */

static cm_status list_labels(requirement_tracer *tracer, const dataflow *flow) {
  slip_list *list = &tracer->list;
  uint32_t index;
  TRY(list_slips(tracer->request->job, tracer->arena, flow, RULE_CLASSES | FORMULA_CLASSES, list));
  for (size_t fault = 0, rule = 0; fault < list->slips.count; fault++) {
    slip_class class = list->slips.items[fault].class;
    if (!(RULE_CLASSES >> class & 1))
      continue;
    TRY(add_requirement(tracer, flow->rules.items[rule].label, flow->rules.items[rule].where.line,
                        &index));
    requirement_faults *faults = &tracer->faults.items[index];
    PUSH(tracer->arena, *(class == SLIP_UNAPPLIED ? &faults->applying : &faults->deciding),
         (uint32_t)fault);
    rule += class == SLIP_LOST_RULE; /* the second of its two */
  }
  size_t of_rules = tracer->requirements.count;
  for (size_t node = 0; node < flow->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    if (each->label && each->origin == FROM_FORMULA &&
        map_find(&tracer->labels, slice_of(each->label)) >= of_rules)
      TRY(add_requirement(tracer, each->label, each->where.line, &index));
  }
  for (uint32_t fault = 0; fault < list->slips.count; fault++) {
    uint32_t site = list->slips.items[fault].site;
    const char *label = site < list->node_count ? node_at(list, site)->label : NULL;
    index = label ? map_find(&tracer->labels, slice_of(label)) : NO_INDEX;
    if (index != NO_INDEX && index >= of_rules)
      PUSH(tracer->arena, tracer->faults.items[index].deciding, fault);
  }
  for (size_t i = 0; i < flow->constraints.count; i++) {
    TRY(add_requirement(tracer, flow->constraints.items[i].label,
                        flow->constraints.items[i].where.line, &index));
    tracer->requirements.items[index].is_constraint = !tracer->faults.items[index].deciding.count;
  }
  ALLOC(tracer->arena, tracer->steps, WORD_BITS * flow->inputs.count);
  return slip_simulator_open(tracer->arena, list, &tracer->sim);
}

static uint64_t lanes_revealing_any(requirement_tracer *tracer, index_list faults, uint64_t mask) {
  uint64_t revealing = 0;
  for (size_t i = 0; i < faults.count && revealing != mask; i++)
    revealing |= revealing_lanes(&tracer->sim, faults.items[i], mask & ~revealing);
  return revealing;
}

/* ---- Either ---- */

cm_status tracer_open(const request *request, requirement_tracer **opened) {
  arena *arena = request->job->arena;
  const machine *machine = &request->model->machine;
  requirement_tracer *tracer;
  ALLOC(arena, tracer, 1);
  *tracer = (requirement_tracer){request, arena, .labels.arena = arena};
  if (request->model->kind == CM_SPEC)
    TRY(list_labels(tracer, request->model->spec.flow));
  for (size_t i = 0; i < machine->transitions.count; i++)
    TRY(visit_tags(tracer, &machine->transitions.items[i], add_tag,
                   machine->transitions.items[i].where.line));
  ALLOC(arena, tracer->lanes, tracer->requirements.count);
  *opened = tracer;
  return CM_OK;
}

/* Sets `tracer->lanes` for up to 64 tests. */
static cm_status load_tests(requirement_tracer *tracer, const test *const *tests, size_t count) {
  const request *request = tracer->request;
  const int64_t *steps[WORD_BITS];
  memset(tracer->lanes, 0, tracer->requirements.count * sizeof *tracer->lanes);
  for (uint32_t lane = 0; lane < count; lane++)
    for (size_t i = 0; i < tests[lane]->step_count; i++)
      TRY(visit_tags(tracer, &request->model->machine.transitions.items[tests[lane]->steps[i]],
                     mark_tag, lane));
  if (request->model->kind != CM_SPEC)
    return CM_OK;
  for (size_t lane = 0; lane < count; lane++) {
    int64_t *own = tracer->steps + lane * tracer->list.flow.inputs.count;
    test_get_steps(request, tests[lane], own, NULL);
    steps[lane] = own;
  }
  lanes_load(&tracer->sim.lanes, steps, count);
  for (size_t i = 0; i < tracer->requirements.count; i++)
    tracer->lanes[i] =
        lanes_revealing_any(tracer, tracer->faults.items[i].deciding, low_ones(count));
  return CM_OK;
}

cm_status trace_test(requirement_tracer *tracer, arena *arena, const test *test,
                     const char **labels) {
  buffer text = {.arena = arena};
  TRY(load_tests(tracer, &test, 1));
  for (size_t i = 0; i < tracer->requirements.count; i++)
    if (tracer->lanes[i])
      buffer_format(&text, "%s%s", text.size ? ", " : "", tracer->requirements.items[i].label);
  *labels = text.size ? buffer_string(&text) : NULL;
  return buffer_status(&text);
}

static cm_status add_tests(requirement_tracer *tracer, const suite *tests) {
  const test *block[WORD_BITS];
  for (size_t next = 0; next < tests->tests.count;) {
    size_t count = 0;
    TRY(progress(tracer->request->job, "tracing", (double)next / (double)tests->tests.count));
    for (; next < tests->tests.count && count < WORD_BITS; next++)
      block[count++] = &tests->tests.items[next];
    TRY(load_tests(tracer, block, count));
    for (size_t i = 0; i < tracer->requirements.count; i++)
      FOR_EACH_LANE (lane, tracer->lanes[i])
        PUSH(tracer->arena, tracer->requirements.items[i].tests, block[lane]->id);
  }
  return CM_OK;
}

static bool has_any(const uint64_t *set, index_list faults) {
  for (size_t i = 0; i < faults.count; i++)
    if (bit_get(set, faults.items[i]))
      return true;
  return false;
}

static const char *why_no_test(const slip_witnesses *possible, requirement_faults *faults) {
  if (has_any(possible->revealed, faults->deciding))
    return "no test of this suite shows it to decide a result, though one could";
  if (has_any(possible->unsettled, faults->deciding))
    return "no test is known that shows it to decide a result, nor a proof that there is none";
  if (!has_any(possible->revealed, faults->applying))
    return faults->applying.count ? "it never applies" : "it never bears on a result";
  faults->deciding = faults->applying;
  return "no result would change without it, so any test in which it applies counts";
}

/* A rule that can never decide, such as an `else` without an action, gets the tests that reach it.
 */
static cm_status explain_gaps(requirement_tracer *tracer, const suite *tests) {
  input_space space;
  slip_witnesses possible;
  uint64_t *wanted;
  ALLOC(tracer->arena, wanted, tracer->list.words);
  for (size_t i = 0; i < tracer->requirements.count; i++) {
    requirement_faults *faults = &tracer->faults.items[i];
    if (tracer->requirements.items[i].tests.count)
      *faults = (requirement_faults){0};
    for (size_t k = 0; k < faults->deciding.count; k++)
      bit_set(wanted, faults->deciding.items[k]);
    for (size_t k = 0; k < faults->applying.count; k++)
      bit_set(wanted, faults->applying.items[k]);
  }
  TRY(input_space_open(tracer->arena, &tracer->list, &space));
  TRY(find_slip_witnesses(tracer->request->job, tracer->arena, &space, wanted, 0, 1, &possible));
  for (size_t i = 0; i < tracer->requirements.count; i++) {
    traced_requirement *each = &tracer->requirements.items[i];
    if (!each->tests.count)
      each->remark = each->is_constraint ? "a constraint, which every test keeps"
                                         : why_no_test(&possible, &tracer->faults.items[i]);
  }
  return add_tests(tracer, tests);
}

static int by_first_line(const void *context, uint32_t a, uint32_t b) {
  const traced_requirement *all = context;
  uint32_t line_a = all[a].lines.count ? all[a].lines.items[0] : 0;
  uint32_t line_b = all[b].lines.count ? all[b].lines.items[0] : 0;
  return (line_a > line_b) - (line_a < line_b);
}

cm_status trace_requirements(requirement_tracer *tracer, const suite *tests,
                             requirement_list *found) {
  requirement_list *all = &tracer->requirements;
  uint32_t *order;
  TRY(add_tests(tracer, tests));
  if (tracer->request->model->kind == CM_SPEC)
    TRY(explain_gaps(tracer, tests));
  NEED(order = identity_indexes(tracer->arena, all->count));
  sort_indexes(order, all->count, by_first_line, all->items);
  for (size_t i = 0; i < all->count; i++) {
    traced_requirement each = all->items[order[i]];
    each.remark = each.remark || each.tests.count ? each.remark : "no tour of this suite passes it";
    PUSH(tracer->arena, *found, each);
  }
  return CM_OK;
}
