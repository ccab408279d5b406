/* The faults of a spec's relations as written. Every fault puts a wrong wire at one place, so a
   rule reveals it if the two wires differ and a change at that place is seen at an effect. */
#pragma once

#include "kernel/spec/rules.h"

typedef enum fault_class {
  FAULT_STUCK,    /* a cause, an operator or one use of an operand is constant */
  FAULT_OPERATOR, /* AND for OR, or OR for AND */
  FAULT_NEGATED,  /* an operand is negated */
  FAULT_REPLACED, /* a cause stands in for another */
  FAULT_EXTRA,    /* an AND or OR has a further cause, plain or negated */
  FAULT_CLASSES
} fault_class;

/* Sets of classes, a bit for each. */
enum { STUCK_FAULTS = 1 << FAULT_STUCK, ALL_FAULTS = (1 << FAULT_CLASSES) - 1 };

/* A gate's output or one of its operands. Just past the last operand of an AND or OR lies the
   place of an extra one, whose right wire is the constant that changes nothing. */
typedef struct place {
  uint32_t gate;
  uint32_t operand; /* its position, or NO_INDEX for the output */
  wire right;
  uint32_t first_fault; /* the next place's first fault is the end */
} place;

typedef struct fault {
  uint32_t place : 29;
  uint32_t class : 3;
  wire wrong;
} fault;

typedef struct fault_list {
  rule_space space;
  size_t gate_count;     /* the gates that have faults: those of the causes and relations */
  LIST(place) places;    /* a gate's output and then its operands; one more ends the list */
  LIST(fault) faults;    /* in the order of their places */
  uint32_t *first_place; /* for each gate, and one more */
  index_list *uses;      /* for each gate, the places at which it is an operand */
  bool *is_effect;
} fault_list;

/* How many faults of these classes the spec has, at most. */
uint64_t count_faults(const spec *spec, unsigned classes);

/* Refuses a spec with more than LIMIT_FAULTS. */
cm_status list_faults(job *job, arena *arena, const spec *spec, unsigned classes, fault_list *list);

static inline size_t place_count(const fault_list *list) { return list->places.count - 1; }

static inline const place *fault_place(const fault_list *list, size_t index) {
  return &list->places.items[list->faults.items[index].place];
}

/* The fault that holds a place at this value. The extra operand's place has none. */
static inline uint32_t stuck_fault(const fault_list *list, size_t place, bool value) {
  return list->places.items[place].first_fault + value;
}

/* Copies a list of faults that is not to grow. */
cm_status copy_faults(arena *arena, const index_list *faults, index_list *copy);
