/* Symbolic execution by replay: a computation is run once for each of its cases. Where it needs to
   know what only a test can settle, it asks here, and gets another answer in a later run. */
#pragma once

#include "model/machine.h"

/* What a case rests on: a formula over the counters as they stood at first, or else words. */
typedef struct case_premise {
  const term *formula;
  const char *words;
  const char *topic; /* these three as in chart_guard */
  bool denies;
  uint64_t reads;
  bool holds;
  bool given; /* it is so in all cases, and goes without saying */
  bool stale; /* what its words read has been assigned since */
  bool again; /* they were asked anew after that, and then hold for the rest of the step */
} case_premise;

typedef struct case_decision {
  uint32_t taken, count;
} case_decision;

typedef struct case_split {
  job *job;
  arena *lasting, *scratch; /* the second is cleared for each run */
  LIST(case_decision) trail;
  size_t decided; /* in this run */
  LIST(case_premise) premises;
  const term **values; /* for each counter: in terms of the first values, or NULL if unchanged */
  command_list updates;
  location where; /* of what is being run, for messages */
  uint64_t work;
} case_split;

cm_status cases_open(job *job, arena *arena, size_t counters, case_split *cases);

/* Starts a run. The first of a computation follows `cases_open`, or a false `cases_next`. */
void cases_begin(case_split *cases);

/* After a run, finished or not: whether there is a further case. */
bool cases_next(case_split *cases);

/* Each number below `count`, in turn. */
cm_status cases_choose(case_split *cases, uint32_t count, uint32_t *taken);

/* Whether the formula holds now, or the words do. Where that is open and `wanted` is not, it is
   the only case. */
cm_status cases_decide(case_split *cases, case_premise asked, tribool wanted, bool *holds);

/* Makes the premise a given. */
cm_status cases_assume(case_split *cases, case_premise assumed);

/* Words that were given may no longer hold. */
void cases_doubt_words(case_split *cases);

/* Words that read any of these names are open once more. */
void cases_outdate_words(case_split *cases, uint64_t written);

/* `value` must last. */
cm_status cases_update(case_split *cases, uint32_t counter, const term *value);
