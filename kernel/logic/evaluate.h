/* Evaluates a circuit on bit columns: a case for each bit. Columns lie one after another, each
   `words` long as column_words gives it. */
#pragma once

#include "model/circuit.h"
#include "simd/simd.h"

/* ---- As written, for those who look inside the circuit ---- */

/* Sets `out` to the gate that these operands would make. `column_of` is indexed by gate, so that
   a caller can point a few gates at other columns. `out` must be no operand's column. */
void evaluate_gate(const simd *simd, gate_op op, const wire *operands, size_t count,
                   const uint64_t *const *column_of, uint64_t *out, size_t words);

/* ---- Compiled, for those who want only some wires, many times over ---- */

typedef LIST(column_step) step_list;

/* Column i is the circuit's input i, and the outputs follow in the order asked for. The others
   are the program's own. Many threads may share a program, each with its own columns. */
typedef struct program {
  const simd *simd;
  step_list steps;
  size_t input_count, column_count;
  bool *reads; /* for each input, whether its column matters */
} program;

/* Simplifies the logic of `outputs` into three-operand steps over few columns. */
cm_status program_compile(arena *arena, const circuit *logic, const wire *outputs, size_t count,
                          program *compiled);

/* Leaves the inputs as they are. */
void program_run(const program *compiled, uint64_t *columns, size_t words);

static inline uint64_t *program_output(const program *compiled, uint64_t *columns, size_t words,
                                       size_t output) {
  return columns + (compiled->input_count + output) * words;
}

/* Fills a column with one bit of each case's number: bit 0 gives 0101..., bit 1 gives 0011... */
void column_fill_counting(uint64_t *column, size_t words, size_t bit);
