/* Tours as GraphWalker and AltWalker list them: the names of edges and vertices, in turn. Neither
   knows of more than one walk, so a step of its own asks for the reset between two tests. */
#include "io/formats.h"
#include "io/title.h"
#include "io/write/escape.h"
#include "io/write/model/elements.h"
#include "io/write/suite/each.h"

#define RESET_STEP "reset_system"
#define REFUSAL_STEP "expect_refusal"

typedef struct walk_writer walk_writer;

/* `test` is set on a test's first element, and `step` on an edge. */
typedef void element_writer(const walk_writer *w, const element *passed, const test *test,
                            const transition *step, buffer *out);

struct walk_writer {
  const machine *machine;
  const layout *columns;
  element_writer *put_element;
  const char *model_name; /* for a machine that is not from GraphWalker */
  bool several_models;
  uint64_t first_id; /* of the test that needs no reset */
};

static element stand_in(const walk_writer *w, const element *known, const char *name) {
  return known ? *known : (element){.model = w->model_name, .id = name, .name = name};
}

static void put_reset(const walk_writer *w, const test *walk, const char *model, buffer *out) {
  if (walk->id != w->first_id)
    w->put_element(w, &(element){model, RESET_STEP, .name = RESET_STEP}, NULL, NULL, out);
}

/* The test code has no method for an edge that is not there, so one step stands for them all. The
   vertex after it checks that nothing has changed. */
static void put_refusal(const walk_writer *w, const test *walk, uint32_t place,
                        const test **announced, element *at, buffer *out) {
  const transition *step = &w->machine->transitions.items[walk->steps[place]];
  if (place == 0) {
    const element *start = step->from == w->machine->entry ? w->machine->start_vertex : NULL;
    *at = stand_in(w, start, w->machine->states.items[step->from].name);
    put_reset(w, walk, at->model, out);
    w->put_element(w, at, *announced, NULL, out);
    *announced = NULL;
  }
  w->put_element(w, &(element){at->model, REFUSAL_STEP, .name = REFUSAL_STEP}, NULL, step, out);
  w->put_element(w, at, NULL, NULL, out);
}

static void put_walk(const walk_writer *w, const test *walk, buffer *out) {
  const machine *m = w->machine;
  const test *announced = walk;
  element at = {0};
  for (uint32_t i = 0; i < walk->step_count; i++) {
    const transition *step = &m->transitions.items[walk->steps[i]];
    if (step->refused) {
      put_refusal(w, walk, i, &announced, &at, out);
      continue;
    }
    element source = stand_in(w, step->source, m->states.items[step->from].name);
    element edge = stand_in(w, step->self, step->action);
    const element *start = i == 0 ? start_before(m, step) : NULL;
    if (i == 0)
      put_reset(w, walk, start ? start->model : step->self ? edge.model : source.model, out);
    if (start)
      w->put_element(w, start, NULL, NULL, out);
    /* A start edge has no source. A shared vertex's twin is passed after the vertex itself. */
    bool has_source = step->source || !step->self;
    if (has_source && (i == 0 || !same_element(&source, &at))) {
      w->put_element(w, &source, announced, NULL, out);
      announced = NULL;
    }
    if (step->self || !step->source)
      w->put_element(w, &edge, announced, step, out);
    announced = NULL;
    at = stand_in(w, step->target, m->states.items[step->to].name);
    w->put_element(w, &at, NULL, NULL, out);
  }
}

static cm_status open_writer(const request *request, element_writer *put_element, walk_writer *w) {
  const machine *m = &request->model->machine;
  const suite *kept = request->kept;
  *w = (walk_writer){m, request->columns, put_element,
                     .first_id = kept && kept->tests.count ? kept->tests.items[0].id : 1};
  NEED(w->model_name = text_copy(request->job->arena, model_title(request->model)));
  w->several_models = has_several_models(m);
  return CM_OK;
}

/* Writes nothing for a test without data. */
static void put_data(const walk_writer *w, const test *test, const char *open, const char *between,
                     const char *close, buffer *out) {
  bool any = false;
  for (size_t c = 0; test && c < w->columns->count; c++) {
    if (test->cells[c] == CELL_NONE)
      continue;
    put_json_after(out, any ? between : open, w->columns->items[c].name);
    put_json_after(out, ":", column_text(&w->columns->items[c], test->cells[c]));
    any = true;
  }
  buffer_text(out, any ? close : "");
}

static void put_properties(const transition *step, const char *open, const char *between,
                           const char *close, buffer *out) {
  const char *const names[] = {"action", "condition", "output"};
  const char *const values[] = {step->refused ? step->action : NULL, step->condition,
                                step->refused ? NULL : step->output};
  bool any = false;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (values[i]) {
      put_json_after(out, any ? between : open, names[i]);
      put_json_after(out, ":", values[i]);
      any = true;
    }
  buffer_text(out, any ? close : "");
}

/* ---- GraphWalker's offline lines ----------------------------------------------------------- */

static void put_line(const walk_writer *w, const element *passed, const test *test,
                     const transition *step, buffer *out) {
  put_json_after(out, "{\"currentElementName\":", passed->name);
  if (w->several_models) {
    put_json_after(out, ",\"modelName\":", passed->model);
  }
  put_data(w, test, ",\"data\":[{", "},{", "}]", out);
  if (step)
    put_properties(step, ",\"properties\":[{", "},{", "}]", out);
  buffer_text(out, "}\n");
}

static cm_status put_lines(const void *writer, const test *test, arena *scratch, buffer *out) {
  (void)scratch;
  put_walk(writer, test, out);
  return CM_OK;
}

cm_status open_graphwalker_lines(const request *request, const suite_shape *shape, encoder *out) {
  (void)shape;
  walk_writer *w;
  ALLOC(request->job->arena, w, 1);
  TRY(open_writer(request, put_line, w));
  return encode_each(request, put_lines, w, out);
}

/* ---- AltWalker's steps file ---------------------------------------------------------------- */

static void put_step(const walk_writer *w, const element *passed, const test *test,
                     const transition *step, buffer *out) {
  put_json_after(out, out->size > strlen("[") ? ",\n  {\"id\":" : "\n  {\"id\":", passed->id);
  put_json_after(out, ",\"name\":", passed->name);
  put_json_after(out, ",\"modelName\":", passed->model);
  put_data(w, test, ",\"data\":{", ",", "}", out);
  if (step)
    put_properties(step, ",\"properties\":{", ",", "}", out);
  buffer_char(out, '}');
}

cm_status write_altwalker(const request *request, const suite_shape *shape, const suite *tests,
                          buffer *out) {
  (void)shape;
  walk_writer w;
  TRY(open_writer(request, put_step, &w));
  w.first_id = tests->tests.count ? tests->tests.items[0].id : 0;
  buffer_char(out, '[');
  for (size_t t = 0; t < tests->tests.count; t++) {
    put_walk(&w, &tests->tests.items[t], out);
    TRY(job_poll(request->job));
  }
  buffer_text(out, "\n]\n");
  return buffer_status(out);
}
