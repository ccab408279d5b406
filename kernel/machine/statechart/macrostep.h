/* One event, run to completion, in each of its cases. This is SCXML's algorithm (W3C, "State Chart
   XML", appendix D), with the counters and the guards in words left open. */
#pragma once

#include "kernel/machine/statechart/cases.h"
#include "model/statechart.h"

/* Where a chart stands between two events, but for its counters. */
typedef struct chart_configuration {
  index_list active;  /* in document order, from the root on */
  uint32_t *memories; /* for each history in use, the number of what it remembers; 0 for nothing */
} chart_configuration;

/* What the parts of a macrostep share. It must not move once it is open. */
typedef struct macrostep {
  const statechart *chart;
  arena *arena;

  /* The case at hand. */
  chart_configuration now;
  case_split cases;
  text_list outputs;
  index_list taken, entered; /* transitions and states, in order */

  /* The histories that something leads to. Each has a counter, after those of the chart, which
     holds the number of its memory. */
  index_list histories;
  LIST(index_list) memories;
  map memory_numbers;

  uint32_t *first_out, *next_out; /* each state's transitions, as linked lists */
  map triggers;                   /* from a state and an event to the first such transition */
  uint32_t *next_alike;           /* for each transition, the next such one */
  uint32_t *history_of;           /* for each state, its place in `histories` */
  uint32_t *wanted_child;         /* for each state, while a microstep enters states */
  uint64_t *asked, selections;    /* for each state, the last selection that looked at it */
  index_list selected,
      domains;        /* the transitions of a microstep, and the state that each stays in */
  index_list settled; /* the last active states among which there was no choice */
  index_list queues[2], memory; /* events that were raised, and sent */
  size_t heads[2];
  uint32_t event;
} macrostep;

cm_status macrostep_open(job *job, arena *arena, const statechart *chart, macrostep *run);

/* Gets the macrostep with a case in it. */
typedef cm_status case_visitor(void *context, const macrostep *run);

/* Visits each way in which the chart can start: in `state`, or by default for CHART_ROOT. */
cm_status visit_starts(macrostep *run, uint32_t state, case_visitor *visit, void *context);

/* Visits each case in which the event makes the chart take a transition. */
cm_status visit_reactions(macrostep *run, const chart_configuration *from, uint32_t event,
                          case_visitor *visit, void *context);

/* Whether the active states hold the final ones of `state`. For the root, nothing can follow. */
bool is_complete(const statechart *chart, const index_list *active, uint32_t state);
