#include "io/read/suite/tours.h"

#include "io/read/suite/ids.h"
#include "io/read/suite/json.h"
#include "io/read/suite/tour_rows.h"

typedef struct line_reader {
  tour_resolver *resolver;
  arena *scratch;
  suite *tests;
} line_reader;

static cm_status draft_step(arena *scratch, const json_t *step, step_draft *draft) {
  NEED(draft->from = json_scalar_text(scratch, json_object_get(step, "from")));
  NEED(draft->action = json_scalar_text(
           scratch, json_is_object(step) ? json_object_get(step, "action") : step));
  NEED(draft->to = json_scalar_text(scratch, json_object_get(step, "to")));
  NEED(draft->output = json_scalar_text(scratch, json_object_get(step, "output")));
  NEED(draft->edge = json_scalar_text(scratch, json_object_get(step, "edge")));
  NEED(draft->condition = json_scalar_text(scratch, json_object_get(step, "condition")));
  NEED(draft->refused = json_scalar_text(scratch, json_object_get(step, "refused")));
  return CM_OK;
}

static cm_status read_object(void *context, json_t *object, location where) {
  const line_reader *in = context;
  tour_resolver *resolver = in->resolver;
  arena *scratch = in->scratch;
  suite *tests = in->tests;
  arena_clear(scratch);
  const json_t *steps = json_object_get(object, "steps"), *data = json_object_get(object, "data");
  if (!json_is_array(steps))
    return invalid(resolver->request->job, where, "expected a test with a list of \"steps\"");
  tour_draft draft = {.line = where.line};
  NEED(draft.id = json_scalar_text(scratch, json_object_get(object, "id")));
  NEED(draft.name = json_scalar_text(scratch, json_object_get(object, "name")));
  ALLOC(scratch, draft.data, tests->width);
  for (size_t i = 0; i < tests->width; i++) {
    const json_t *value = json_object_get(data, resolver->machine->variables.items[i].name);
    if (value)
      NEED(draft.data[i] = json_scalar_text(scratch, value));
  }
  for (size_t i = 0; i < json_array_size(steps); i++) {
    step_draft step;
    TRY(draft_step(scratch, json_array_get(steps, i), &step));
    PUSH(scratch, draft.steps, step);
  }
  return resolve_tour(resolver, &draft, tests);
}

static cm_status read_lines(tour_resolver *resolver, const source *file, suite *tests) {
  job *job = resolver->request->job;
  line_reader in = {resolver, arena_child(job->arena), tests};
  NEED(in.scratch);
  return visit_json_tests(job, file, read_object, &in);
}

static cm_status number_tests(job *job, const source *file, suite *tests) {
  id_register ids = {job, file, .lines.arena = job->arena};
  for (size_t i = 0; i < tests->tests.count; i++)
    ids.last = MAX(ids.last, tests->tests.items[i].id);
  for (size_t i = 0; i < tests->tests.count; i++)
    TRY(settle_id(&ids, &tests->tests.items[i]));
  return CM_OK;
}

cm_status read_tours(request *request, const source *file, const grid *rows, suite *tests) {
  tour_resolver resolver;
  TRY(resolver_open(request, &resolver));
  TRY(rows ? read_tour_rows(&resolver, file, rows, tests) : read_lines(&resolver, file, tests));
  if (tests->tests.count)
    return number_tests(request->job, file, tests);
  warn(request->job, "empty-suite", (location){.source = file}, "the file holds no tests");
  return CM_OK;
}
