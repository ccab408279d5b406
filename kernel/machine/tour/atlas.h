/* Where a request's tests can go, and why they cannot go elsewhere. */
#pragma once

#include "kernel/machine/tour/unfold.h"
#include "model/request.h"

/* How near a state or a transition comes to being in a test, from the worst to the best. */
typedef enum standing {
  STANDING_UNREACHED,
  STANDING_BLOCKED,  /* a transition whose state is reached, but whose guard never holds there */
  STANDING_DEAD_END, /* no exit can follow */
  STANDING_TOO_LONG, /* for --max-length */
  STANDING_USABLE
} standing;

/* All of it is in the job's arena. It must not move once it is open. */
typedef struct atlas {
  const request *request;
  job *job;
  const machine *machine;
  bool has_exits;
  uint32_t max_length; /* FAR unless it is set */
  rules data;
  graph states;   /* the machine's own, rooted where tests start */
  size_t words;   /* of a set of variables */
  uint64_t *uses; /* for each transition, the variables that it reads or passes on */

  /* Set by atlas_survey */
  graph situations;
  shortfall cut;
  standing *of_states, *of_transitions;
} atlas;

cm_status atlas_open(const request *request, atlas *land);
cm_status atlas_survey(atlas *land);

/* Sets `used` to the variables that the tour's steps use; false if there are none. */
bool tour_variables(const atlas *land, const test *tour, uint64_t *used);

/* Warns of each state and transition that no test can include. CM_INVALID if there is no test. */
cm_status atlas_report(const atlas *land);

/* Warns that the survey was cut short, if it was. */
void atlas_report_cut(const atlas *land);

/* Counts warnings of one kind, so that past LIMIT_NAMED_GAPS only their number is given. */
typedef struct gap_count {
  const char *kind, *things;
  size_t count;
} gap_count;

/* Whether this further gap is still to be named. */
bool gap_is_named(gap_count *gaps);
void gaps_close(job *job, const gap_count *gaps);
