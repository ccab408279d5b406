/* From a circuit to diagrams, one operation at a time, so that the work can stop at a budget and
   go on later. */
#pragma once

#include "kernel/logic/diagram.h"

/* What is to be built; the same for every variable order. */
typedef struct gate_schedule {
  const circuit *logic;
  const wire *wires;
  size_t wire_count;
  index_list gates;   /* in the order of building */
  uint32_t *last_use; /* for each gate, the last place in that order that needs it */
  size_t widest;      /* the most operands of one gate */
} gate_schedule;

typedef struct diagram_translation {
  const gate_schedule *plan;
  diagram *dd;
  /* The function of each gate, then the parts of the gate under way: all that is still needed. */
  bdd *functions;
  size_t function_count;
  uint64_t *sorted;
  size_t place, gap, part; /* the gate under way, and the next two of its parts to join */
  uint64_t operations;     /* finished so far */
} diagram_translation;

cm_status schedule_gates(arena *arena, const circuit *logic, const wire *wires, size_t count,
                         gate_schedule *plan);

cm_status translation_open(arena *arena, const gate_schedule *plan, diagram *dd,
                           diagram_translation *work);

/* Goes on until it is done, or the diagram's status stops it. */
cm_status translation_advance(diagram_translation *work);

/* Once it is done: the function of each of the schedule's wires. */
void translation_collect(const diagram_translation *work, bdd *functions);
