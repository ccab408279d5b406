/* Where a request's tests can go, and why they cannot go elsewhere. */
#pragma once

#include "kernel/machine/unfold.h"
#include "model/request.h"

/* How near a state or a transition comes to being in a test, from the worst to the best. */
typedef enum feasibility {
  INFEASIBLE_UNREACHED,
  INFEASIBLE_BLOCKED,  /* a transition whose state is reached, but whose guard never holds there */
  INFEASIBLE_DEAD_END, /* no exit can follow */
  INFEASIBLE_TOO_LONG, /* for --max-length */
  FEASIBLE
} feasibility;

/* All of it is in the job's arena. It must not move once it is open. */
typedef struct reachability {
  const request *request;
  job *job;
  const machine *machine;
  bool has_exits;
  uint32_t max_length; /* FAR unless it is set */
  requirement_solver data;
  graph states;   /* the machine's own, rooted where tests start */
  size_t words;   /* of a set of variables */
  uint64_t *uses; /* for each transition, the variables that it reads or passes on */

  /* Set by reachability_explore */
  graph product;
  cutoff cut;
  feasibility *of_states, *of_transitions;
} reachability;

cm_status reachability_open(const request *request, reachability *reach);
cm_status reachability_explore(reachability *reach);

/* Between those two: makes loops of the machine's refusals. Only one with a guard needs an arc,
   unless tests have a greatest length; any other can be taken wherever its state is passed. */
cm_status reachability_add_refusals(reachability *reach);
bool is_arc(const reachability *reach, uint32_t refusal);

/* Sets `used` to the variables that the tour's steps use; false if there are none. */
bool tour_variables(const reachability *reach, const test *tour, uint64_t *used);

/* Warns of each state and transition that no test can include. CM_INVALID if there is no test. */
cm_status reachability_report(const reachability *reach);

/* Warns that the reachability analysis was cut short, if it was. */
void reachability_report_cut(const reachability *reach);

/* Findings of one kind, of which the job shows only so many. The others are not even worded. */
typedef struct gap_count {
  const char *kind;
  size_t count;
} gap_count;

/* Whether this further gap is still to be named. If not, the job counts it. */
bool gap_is_named(job *job, gap_count *gaps);
