/* What the findings of a spec's `check` share: its stuck-at faults, a solver, and their wording. */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/spec/fault/miter.h"
#include "kernel/spec/strategies.h"
#include "model/request.h"

/* Past this many findings of a kind, the rest are only counted. */
enum { MOST_FINDINGS = 50 };

typedef struct spec_inspection {
  job *job;
  arena *arena;
  const spec *spec;
  const layout *columns;
  wire inputs_agree; /* each input has a value, whatever the constraints say */
  wire possible;     /* all constraints but the M ones hold */
  fault_list list;
  bool *hidden;    /* for each stuck-at fault: no valid rule reveals it */
  miter miter;     /* its circuit takes the wires that questions need */
  solver *sat;     /* requires no constraint */
  bool *rule;      /* the last example */
  uint64_t *words; /* all gates' values in it */
  cell *cells;     /* scratch */
} spec_inspection;

cm_status inspection_open(const request *request, arena *arena, spec_inspection *look);

/* Sets `hidden`, which takes far longer than all else. */
cm_status find_hidden_faults(const request *request, spec_inspection *look);

/* The effects, then the nodes. */
static inline size_t target_count(const spec *spec) {
  return spec->effects.count + spec->nodes.count;
}

static inline const target *target_at(const spec *spec, size_t index) {
  return index < spec->effects.count ? &spec->effects.items[index]
                                     : &spec->nodes.items[index - spec->effects.count];
}

/* Whether holding a place at this value changes no effect in any valid rule. */
static inline bool never_shows(const spec_inspection *look, size_t place, bool value) {
  return look->hidden[stuck_fault(&look->list, place, value)];
}

static inline size_t output_place(const spec_inspection *look, wire signal) {
  return look->list.first_place[wire_gate(signal)];
}

/* Looks for an example in which both wires hold. */
cm_status find_example(spec_inspection *look, wire given, wire wanted, bool *found);

static inline bool holds_in_example(const spec_inspection *look, wire signal) {
  return wire_word(look->words, signal) & 1;
}

typedef struct situation {
  const char *text; /* "when age < 18 and not member (such as age = 0)"; or "in every case" */
  wire holds;
} situation;

/* Keeps of the example only the causes that make `wanted` hold wherever `given` does. */
cm_status generalize_example(spec_inspection *look, wire given, wire wanted, situation *found);

/* The constraints that rule the wire out, as "Y[1] and Y[3]"; "" if it needs none. */
cm_status blame_constraints(spec_inspection *look, wire impossible, index_list *culprits,
                            const char **labels);

/* Shows the line of each such constraint. */
void show_constraints(const spec_inspection *look, const char *kind, const index_list *culprits);

/* Counts a finding, and says whether it is still to be told. */
static inline bool is_told(size_t *count) { return ++*count <= MOST_FINDINGS; }

void note_untold(const spec_inspection *look, const char *kind, size_t count);

/* Effects that never or always happen, and causes that are fixed or change nothing. */
cm_status check_effects(spec_inspection *look);
cm_status check_causes(spec_inspection *look);

/* Valid inputs with no outcome, and inputs with two that exclude each other. */
cm_status check_gaps(spec_inspection *look);
cm_status check_conflicts(spec_inspection *look);

/* Relations that never apply or change nothing, and such operands. */
cm_status check_relations(spec_inspection *look);
