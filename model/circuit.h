/* The one logic: relations and constraints of every kind of model are gates of a circuit. */
#pragma once

#include <assert.h>

#include "base/job.h"

/* A gate's output, plain or negated: 2 * gate + negated. Gate 0 is the constant false. */
typedef uint32_t wire;
typedef LIST(wire) wire_list;

enum { WIRE_FALSE = 0, WIRE_TRUE = 1 };

static inline wire gate_wire(size_t gate) { return (wire)(2 * gate); }
static inline uint32_t wire_gate(wire signal) { return signal / 2; }
static inline bool wire_negated(wire signal) { return signal & 1; }
static inline wire wire_not(wire signal) { return signal ^ 1; }
static inline wire wire_is(wire signal, bool value) { return signal ^ !value; }

typedef enum gate_op { GATE_INPUT, GATE_AND, GATE_OR, GATE_XOR } gate_op;

/* A gate comes after its operands. */
typedef struct gate {
  gate_op op;
  uint32_t first, count; /* in the circuit's operands; of an input, its number and 0 */
} gate;

/* Once adding a gate fails, the rest give WIRE_FALSE, so a builder checks `status` once. */
typedef struct circuit {
  arena *arena;
  LIST(gate) gates;
  wire_list operands;
  size_t input_count;
  cm_status status;
} circuit;

cm_status circuit_open(arena *arena, circuit *logic);

/* A model's circuit never changes: add gates to a copy, in which its wires mean the same. */
cm_status circuit_copy(arena *arena, const circuit *original, circuit *copy);

static inline const wire *gate_operands(const circuit *logic, const gate *gate) {
  return logic->operands.items + gate->first;
}

wire circuit_input(circuit *logic);

/* Adds exactly this gate, as faults need it. In all of these, `operands` may point into the
   circuit itself. */
wire circuit_gate(circuit *logic, gate_op op, const wire *operands, size_t count);

/* These fold constants and lone operands, so they may add no gate. */
wire circuit_fold(circuit *logic, gate_op op, const wire *operands, size_t count);
wire circuit_and(circuit *logic, wire a, wire b);
wire circuit_or(circuit *logic, wire a, wire b);
wire circuit_xor(circuit *logic, wire a, wire b);
wire circuit_at_most_one(circuit *logic, const wire *operands, size_t count);
wire circuit_exactly_one(circuit *logic, const wire *operands, size_t count);

/* `image` has a wire for each gate of some circuit: what that gate has become in another. */
static inline wire wire_image(const wire *image, wire signal) {
  return image[wire_gate(signal)] ^ wire_negated(signal);
}

/* Folds a gate of `source`, which is no input, over the images of its operands. */
wire circuit_fold_image(circuit *logic, const circuit *source, size_t gate, const wire *image);

/* `marks` has an item for each gate. Marks also every gate that a marked one depends on. */
void circuit_mark_cone(const circuit *logic, bool *marks);

/* Evaluates 64 cases at once. `words` has one for each gate; the caller sets those of inputs. */
void circuit_evaluate(const circuit *logic, uint64_t *words);

static inline uint64_t wire_word(const uint64_t *words, wire signal) {
  return words[wire_gate(signal)] ^ (0 - (uint64_t)wire_negated(signal));
}

/* A condition that every test keeps. */
typedef struct constraint {
  const char *label; /* how messages name it: "Y[2]", or "line 7" */
  const char *text;  /* in the kind's own language, without the label; NULL if it has none */
  location where;
  wire holds;
} constraint;

typedef LIST(constraint) constraint_list;
