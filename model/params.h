/* A parameter model. Specs and machines build one too, when they need a covering array. */
#pragma once

#include "model/circuit.h"
#include "model/name_use.h"
#include "model/suite.h"

typedef struct value {
  text_list names; /* the first is the one that constraints use; the others are aliases */
  wire holds;      /* an input of the circuit; of two values, one input and its negation */
  uint32_t weight;
  cell first_alias; /* among its column's entries */
  bool negative;
  bool absent; /* the last value of a parameter with WHEN, named "": it counts for no tuple */
} value;

/* The entry that shows value number `index` when its names have taken `turn` turns. */
static inline cell value_entry(const value *shown, cell index, size_t turn) {
  size_t name = turn % shown->names.count;
  return name ? (cell)(shown->first_alias + name - 1) : index;
}

typedef struct parameter {
  const char *name;
  location where;
  LIST(value) values;
  text_list typed;  /* the items of its line in a PICT model, such as "~a | b (3)"; else empty */
  uint32_t order;   /* as in "A @ 3", or 0 */
  bool result;      /* its name starts with "$" */
  const char *when; /* the condition after WHEN, or NULL */
  wire applies;     /* that condition, or WIRE_TRUE */
  uint32_t when_constraint; /* the one that makes it absent elsewhere, or NO_INDEX */
} parameter;

/* A sub-model, or a COVER line. */
typedef struct group {
  index_list members;
  uint32_t order; /* or 0 */
  bool plain;     /* COVER: mixed strength and nothing more */
  location where;
} group;

typedef struct params {
  circuit logic;
  LIST(parameter) parameters;
  LIST(group) groups;
  constraint_list constraints;
  name_use_list uses; /* in the conditions of a PICT model */
  wire well_formed;   /* each parameter has one value, and at most one of them is negative */
  uint32_t strength;  /* where the file names one, as CASA's does; else 0 */
  bool case_sensitive;
} params;

/* To build one: open it, add parameters and their values, wire them, then add constraints. */
cm_status params_open(arena *arena, params *model);
cm_status params_add_parameter(params *model, const char *name, location where);

/* Adds a plain value of weight 1 to the last parameter. */
cm_status params_add_value(params *model, const char *name);

/* Gives every value its wire, and sets `well_formed`. */
cm_status params_wire(params *model);

/* A column's entries are the values, then the aliases of each value in turn. */
cm_status params_layout(arena *arena, const params *model, layout *columns);

/* A row that is well formed and keeps every constraint. `logic` is a copy of the model's. */
wire params_valid(const params *model, circuit *logic);

/* Some parameter has a negative value. `logic` is the model's, or a copy. */
wire params_any_negative(const params *model, circuit *logic);

bool parameter_has_negative(const parameter *checked);

size_t params_result_count(const params *model);

static inline wire params_holds(const params *model, size_t parameter, size_t value) {
  return model->parameters.items[parameter].values.items[value].holds;
}

/* The first constraint that a row breaks, or NO_INDEX. Every cell must be a value. `words` has a
   word for each gate, and is left holding the row's evaluation. */
uint32_t params_first_broken(const params *model, const cell *values, uint64_t *words);
