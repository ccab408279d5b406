/* The strategies that tell a Mealy machine from every different system of a bounded size. */
#include <math.h>

#include "base/limits.h"
#include "kernel/machine/conformance/completeness.h"
#include "kernel/machine/conformance/multistart.h"
#include "kernel/machine/conformance/postamble.h"
#include "kernel/machine/conformance/wp.h"
#include "kernel/machine/data.h"
#include "kernel/machine/mutants.h"
#include "kernel/machine/strategies.h"
#include "kernel/machine/verify.h"

enum { LIMIT_CONFORMANCE_STEPS = 100000000, LIMIT_CONFORMANCE_COMPARISONS = 1000000000 };

static const state *state_of(const request *request, const mealy *m, uint32_t number) {
  return &request->model->machine.states.items[m->origin[number]];
}

static void note_equivalent_states(const request *request, const fault_domain *d) {
  size_t noted = 0;
  for (uint32_t s = 0; s < d->whole.states && noted < LIMIT_ERRORS; s++) {
    const state *own = state_of(request, &d->whole, s);
    const state *first = state_of(request, &d->minimal, d->class_of[s]);
    if (own == first)
      continue;
    note_about(
        request->job, "equivalent-states", own->where, ABOUT({"state", own->name, NULL}),
        "no inputs tell state '%s' from '%s', which costs as much as an extra state; merge the two "
        "for a smaller suite",
        own->name, first->name);
    noted++;
  }
}

static cm_status check_states(const request *request, const fault_domain *d) {
  size_t warned = 0;
  for (size_t s = 0; s < d->states.nodes.count; s++) {
    const state *own = &request->model->machine.states.items[s];
    const node *place = &d->states.nodes.items[s];
    if (place->depth != FAR && place->to_end == FAR)
      return invalid_about(
          request->job, "", own->where, ABOUT({"state", own->name, NULL}),
          "%s must test state '%s', but no way leads from it to an exit state; add one, "
          "or make it an exit",
          request->strategy, own->name);
    if (place->depth == FAR && warned++ < LIMIT_ERRORS)
      warn_about(request->job, "unreachable-state", own->where, ABOUT({"state", own->name, NULL}),
                 "no test can reach state '%s', so it is not counted among the system's states",
                 own->name);
  }
  return CM_OK;
}

static const char *way_to_shrink(const fault_domain *d) {
  return d->whole.states > d->minimal.states ? "merge the equivalent states"
         : d->extra > 0                      ? "lower --extra-states"
                                             : "test the machine's parts one by one";
}

/* The proof compares each node of each move's traversal set with each state. Choosing the words by
   their cost takes a few more such passes over the moves. */
static cm_status check_work(const request *request, const fault_domain *d, bool textbook) {
  enum { PASSES_TO_CHOOSE = 3 };
  double pass = (double)move_count(&d->minimal) * d->minimal.states;
  double proof = pass * pow(d->minimal.inputs, d->extra);
  double comparisons = textbook ? proof : proof + PASSES_TO_CHOOSE * pass;
  if (comparisons <= LIMIT_CONFORMANCE_COMPARISONS)
    return CM_OK;
  return refuse(request->job, NOWHERE,
                "a complete suite for systems of up to %u states takes %.1e comparisons of states, "
                "and the limit is %s; %s, or use --strategy %s",
                d->minimal.states + d->extra, comparisons,
                grouped(LIMIT_CONFORMANCE_COMPARISONS).text, way_to_shrink(d),
                proof <= LIMIT_CONFORMANCE_COMPARISONS ? "wp" : "pairs");
}

static cm_status check_size(const request *request, arena *arena, const fault_domain *d,
                            const characterization *w) {
  double steps;
  TRY(wp_steps(arena, d, w, &steps));
  if (steps <= LIMIT_CONFORMANCE_STEPS)
    return CM_OK;
  return refuse(
      request->job, NOWHERE,
      "a complete suite for systems of up to %u states may need %.1e steps, and the limit "
      "is %s; %s, or use --strategy pairs",
      d->minimal.states + d->extra, steps, grouped(LIMIT_CONFORMANCE_STEPS).text, way_to_shrink(d));
}

static cm_status check_lengths(const request *request, const suite *tests) {
  uint64_t allowed = request->settings->max_length;
  uint32_t longest = 0;
  for (size_t t = 0; t < tests->tests.count; t++)
    longest = MAX(longest, tests->tests.items[t].step_count);
  if (allowed && longest > allowed)
    return invalid(request->job, NOWHERE,
                   "%s cannot keep to --max-length %s, since it has a test of %s steps; wp has the "
                   "shortest tests",
                   request->strategy, grouped(allowed).text, grouped(longest).text);
  return CM_OK;
}

static cm_status build(const request *request, bool textbook, suite *tests) {
  arena *arena = arena_child(request->job->arena);
  NEED(arena);
  fault_domain d;
  characterization w;
  TRY(fault_domain_open(request, arena, &d));
  TRY(check_states(request, &d));
  note_equivalent_states(request, &d);
  TRY(check_work(request, &d, textbook));
  TRY(characterize(request->job, arena, &d, &w));
  TRY(check_size(request, arena, &d, &w));

  word_list words = {0};
  suite tours = {.arena = arena, .width = tests->width};

  TRY(textbook ? wp_tests(request, arena, &d, &w, tests, &words)
               : multistart_tests(request, arena, &d, tests, &words));
  TRY(add_with_postambles(arena, &d, &words, tests->width ? &tours : tests));
  if (tests->width)
    TRY(add_with_data(request, &tours, tests));
  TRY(check_lengths(request, tests));
  summarize(request->job, "complete for systems of up to %s states",
            grouped(d.minimal.states + d.extra).text);
  arena_free(arena);
  return CM_OK;
}

cm_status machine_wp(const request *request, suite *tests) { return build(request, true, tests); }

cm_status machine_conformance(const request *request, suite *tests) {
  return build(request, false, tests);
}

/* A suite that kills every mutant may still pass a system with several faults, or more states. */
cm_status judge_conformance(const request *request, const suite *tests, coverage *found) {
  completeness proof;
  TRY(judge_unfinished_walks(request, tests, found));
  TRY(judge_single_faults(request, tests, found));
  TRY(prove_complete(request, tests, &proof));
  PUSH(found->arena, found->measures,
       (measure){"confirmed transitions", proof.transitions - proof.unconfirmed.count,
                 proof.transitions, true, NULL});
  bool explained = found->counts[FINDING_MISSING] > 0;
  for (size_t i = 0; i < proof.unconfirmed.count && !explained; i++) {
    const char *text =
        transition_text(request->job->arena, &request->model->machine, proof.unconfirmed.items[i]);
    NEED(text);
    TRY(coverage_add(found, FINDING_MISSING,
                     "%s: the tests do not prove where it leads, in a system of up to %u states",
                     text, proof.most_states));
  }
  return CM_OK;
}

cm_status verify_conformance(const request *request, const suite *tests) {
  completeness proof;
  TRY(verify_walks(request, tests, false));
  TRY(prove_complete(request, tests, &proof));
  if (proof.unconfirmed.count > 0)
    return fail(request->job, CM_INTERNAL,
                "the suite failed its own check: %zu transitions are unconfirmed",
                proof.unconfirmed.count);
  return CM_OK;
}
