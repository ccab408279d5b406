/* The strategies and analyses of a plain spec, run on the abstraction of rules with values. */
#include "kernel/spec/computed/abstraction/concretion.h"
#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/flow_tests.h"
#include "kernel/spec/strategies.h"
#include "model/test_values.h"

/* A strategy's work on an abstraction, in memory of its own. */
typedef struct delegation {
  arena *arena;
  spec_abstraction view;
  suite starts, start_rules;
  map start_of_id;
  const sink *out;
} delegation;

static cm_status delegation_open(const request *request, const suite *known, delegation *work) {
  NEED(work->arena = arena_child(request->job->arena));
  return spec_abstraction_open(request, work->arena, known, &work->view);
}

static cm_status delegation_close(const delegation *work, cm_status status) {
  arena_free(work->arena);
  return status;
}

cm_status computed_count(const request *request, figure_list *figures) {
  delegation work = {.arena = request->job->arena}; /* the figures keep its names */
  TRY(spec_abstraction_open(request, work.arena, NULL, &work.view));
  work.view.model.spec.effects.count = work.view.named_effects;
  return spec_count(&work.view.request, figures);
}

cm_status computed_full_size(const request *request, natural *size) {
  delegation work;
  TRY(delegation_open(request, NULL, &work));
  return delegation_close(&work, spec_full_size(&work.view.request, size));
}

/* ---- Tables ---- */

static slice id_key(const uint64_t *id) { return (slice){(const char *)id, sizeof *id}; }

/* To the plain kernels all starting tests are kept ones, and are known again by their ids. */
static cm_status open_with_starts(const request *request, delegation *work) {
  *work = (delegation){.starts = {request->job->arena, .width = request->columns->count}};
  if (request->kept || request->model->spec.flow->hand_tests.count)
    TRY(flow_starting_tests(request, &work->starts));
  TRY(delegation_open(request, &work->starts, work));
  work->start_of_id.arena = work->arena;
  for (uint32_t i = 0; i < work->starts.tests.count; i++) {
    test *start = &work->starts.tests.items[i];
    start->id = start->id ? start->id : ++work->view.request.last_id;
    start->any = NULL;
    TRY(map_intern(&work->start_of_id, id_key(&start->id), &(uint32_t){i}));
  }
  TRY(abstract_suite(&work->view, &work->starts, &work->start_rules));
  work->view.request.kept = request->kept || work->starts.tests.count ? &work->start_rules : NULL;
  return CM_OK;
}

/* A batch of rules as tests, and the bytes that the next sink has made of those. */
typedef struct concrete_batch {
  const delegation *work;
  concretion room;
  suite tests;
  batch batch;
  buffer bytes;
} concrete_batch;

static cm_status add_rule(void *context, const test *rule) {
  concrete_batch *made = context;
  uint32_t start = map_find(&made->work->start_of_id, id_key(&rule->id));
  /* A visitor's test holds only until the next one. */
  suite copy = {made->tests.arena, .width = made->work->view.model.columns.count};
  TRY(suite_add_copy(&copy, rule));
  return make_concrete(&made->room, copy.tests.items,
                       start == NO_INDEX ? NULL : &made->work->starts.tests.items[start],
                       &made->tests);
}

/* What it encodes is only the address of its work, which lasts until the commit. */
static cm_status encode_rules(const void *context, const batch *rules, arena *scratch,
                              buffer *bytes) {
  const delegation *work = context;
  concrete_batch *made;
  ALLOC(scratch, made, 1);
  *made = (concrete_batch){work, .tests = {scratch, .width = work->starts.width},
                           .bytes.arena = scratch};
  TRY(concretion_open(&work->view, scratch, &made->room));
  TRY(batch_visit(rules, &work->view.model.columns, scratch, add_rule, made));
  made->batch = (batch){made->tests.tests.count, rules->first_id, made->tests.tests.items,
                        .expected = rules->expected};
  buffer_add(bytes, (const void *)&made, sizeof(concrete_batch *));
  if (work->out->encode)
    TRY(work->out->encode(work->out->context, &made->batch, scratch, &made->bytes));
  return buffer_status(&made->bytes);
}

static cm_status commit_rules(void *context, const batch *rules, arena *scratch,
                              const buffer *bytes) {
  (void)rules;
  const sink *out = ((const delegation *)context)->out;
  const concrete_batch *made;
  memcpy((void *)&made, bytes->bytes, sizeof(concrete_batch *));
  return out->commit(out->context, &made->batch, scratch, &made->bytes);
}

static cm_status stream_table(const request *request, suite_streamer *stream, const sink *out) {
  delegation work;
  TRY(open_with_starts(request, &work));
  work.out = out;
  sink front = {&work, encode_rules, commit_rules, out->unhurried, out->part};
  return delegation_close(&work, stream(&work.view.request, &front));
}

cm_status computed_full(const request *request, const sink *out) {
  return stream_table(request, spec_full, out);
}

cm_status computed_bubble(const request *request, const sink *out) {
  return stream_table(request, spec_bubble, out);
}

cm_status computed_merge(const request *request, const sink *out) {
  return stream_table(request, spec_merge, out);
}

/* The tests are taken back to rules, by their values and what they say is free. */
static cm_status verify_table(const request *request, const suite *tests, suite_verifier *verify) {
  delegation work;
  suite rules;
  request->job->muted++;
  cm_status status = open_with_starts(request, &work);
  request->job->muted--;
  TRY(status);
  TRY(abstract_suite(&work.view, tests, &rules));
  return delegation_close(&work, verify(&work.view.request, &rules));
}

cm_status computed_verify_partition(const request *request, const suite *tests) {
  return verify_table(request, tests, spec_verify_partition);
}

cm_status computed_verify_cover(const request *request, const suite *tests) {
  return verify_table(request, tests, spec_verify_cover);
}

/* ---- Suites that are built ---- */

static cm_status build_suite(const request *request, suite_builder *build, bool takes_samples,
                             suite *tests) {
  delegation work;
  suite rules;
  concretion room;
  TRY(delegation_open(request, tests, &work));
  TRY(abstract_suite(&work.view, tests, &rules));
  TRY(build(&work.view.request, &rules));
  TRY(concretion_open(&work.view, tests->arena, &room));
  room.takes_samples = takes_samples;
  for (size_t i = tests->tests.count; i < rules.tests.count; i++)
    TRY(make_concrete(&room, &rules.tests.items[i], NULL, tests));
  tests->minimal = rules.minimal;
  tests->lower_bound = rules.lower_bound;
  return delegation_close(&work, CM_OK);
}

cm_status computed_myers(const request *request, suite *tests) {
  return build_suite(request, spec_myers, false, tests);
}

cm_status computed_tway(const request *request, suite *tests) {
  return build_suite(request, spec_tway, true, tests);
}

cm_status computed_verify_tests(const request *request, const suite *tests) {
  coverage found = {.arena = request->job->arena};
  bool *usable;
  ALLOC(found.arena, usable, tests->tests.count);
  TRY(judge_flow_tests(request, tests, &found, usable));
  return found.findings.count
             ? fail(request->job, CM_INTERNAL, "self-check: %s", found.findings.items[0].text)
             : CM_OK;
}

/* ---- Judges ---- */

static bool leaves_input_empty(const request *request, const test *stated) {
  for (size_t i = 0; i < request->model->spec.first_effect; i++)
    if (stated->cells[i] == CELL_NONE)
      return true;
  return false;
}

/* The graph judges each test that has all of its inputs. Lists those that are usable, and if they
   `may_leave_open`, the others. `places` has the index in the suite of each that is listed. */
static cm_status list_usable(const request *request, const suite *tests, bool may_leave_open,
                             coverage *found, suite *listed, index_list *places) {
  suite whole = *listed;
  bool *usable, *open;
  ALLOC(listed->arena, usable, tests->tests.count);
  ALLOC(listed->arena, open, tests->tests.count);
  for (size_t i = 0; i < tests->tests.count; i++) {
    test named = tests->tests.items[i];
    named.id = named.id ? named.id : i + 1;
    open[i] = may_leave_open && leaves_input_empty(request, &named);
    if (!open[i])
      PUSH(whole.arena, whole.tests, named);
  }
  TRY(judge_flow_tests(request, &whole, found, usable));
  for (uint32_t i = 0, judged = 0; i < tests->tests.count; i++) {
    test named = tests->tests.items[i];
    named.id = named.id ? named.id : i + 1;
    if (!open[i] && !usable[judged++])
      continue;
    PUSH(listed->arena, listed->tests, named);
    PUSH(listed->arena, *places, i);
  }
  return CM_OK;
}

static cm_status spread_gains(coverage *found, const index_list *places, size_t count) {
  for (size_t i = 0; i < found->measures.count; i++) {
    measure *each = &found->measures.items[i];
    const uint64_t *gains = each->gains;
    if (gains)
      ALLOC(found->arena, each->gains, count);
    for (size_t k = 0; gains && k < places->count; k++)
      each->gains[places->items[k]] = gains[k];
  }
  return CM_OK;
}

static cm_status judge_abstractly(const request *request, const suite *tests, suite_judge *judge,
                                  bool may_leave_open, coverage *found) {
  suite usable = {request->job->arena, .width = tests->width}, rules;
  index_list places = {0};
  delegation work;
  TRY(list_usable(request, tests, may_leave_open, found, &usable, &places));
  TRY(delegation_open(request, &usable, &work));
  TRY(abstract_suite(&work.view, &usable, &rules));
  work.view.model.spec.hand_tests = request->model->spec.hand_tests; /* for their names */
  TRY(judge(&work.view.request, &rules, found));
  return delegation_close(&work, spread_gains(found, &places, tests->tests.count));
}

cm_status computed_judge_rules(const request *request, const suite *tests, coverage *found) {
  return judge_abstractly(request, tests, spec_judge_rules, true, found);
}

cm_status computed_judge_tuples(const request *request, const suite *tests, coverage *found) {
  return judge_abstractly(request, tests, spec_judge_tuples, false, found);
}
