#include "kernel/logic/evaluate.h"

#include "kernel/logic/allocate.h"

static truth join_truths(gate_op op, truth a, truth b) {
  return op == GATE_AND ? a & b : op == GATE_OR ? a | b : a ^ b;
}

void evaluate_gate(const simd *simd, gate_op op, const wire *operands, size_t count,
                   const uint64_t *const *column_of, uint64_t *out, size_t words) {
  /* The first step takes three operands; each further one takes the result so far and two. */
  size_t taken = 0;
  do {
    const uint64_t *columns[3] = {out, out, out};
    truth function = taken ? TRUTH_A : op == GATE_AND ? TRUTH(~0) : 0;
    for (size_t position = taken ? 1 : 0; position < 3 && taken < count; position++) {
      wire operand = operands[taken++];
      truth plain = wire_gate(operand) ? truth_operand(position) : 0;
      function = join_truths(op, function, wire_negated(operand) ? TRUTH(~plain) : plain);
      if (wire_gate(operand))
        columns[position] = column_of[wire_gate(operand)];
    }
    simd->combine(function, out, columns[0], columns[1], columns[2], words);
  } while (taken < count);
}

static cm_status list_steps(arena *arena, struct arena *scratch, const network *net,
                            program *compiled) {
  index_list steps = {0};
  allocator columns;
  TRY(network_walk(scratch, net, &steps));
  RESERVE(arena, compiled->steps, steps.count + net->outputs.count);
  TRY(allocator_open(scratch, net, &steps, net->input_count + net->outputs.count, &compiled->steps,
                     &columns));
  for (size_t i = 0; i < net->outputs.count; i++)
    allocator_hold(&columns, wire_gate(net->outputs.items[i]));
  for (size_t input = 0; input < net->input_count; input++)
    compiled->reads[input] = columns.uses[input + 1] > 0;
  for (size_t i = 0; i < steps.count; i++)
    allocator_compute(&columns, steps.items[i]);
  for (size_t i = 0; i < net->outputs.count; i++)
    allocator_deliver(&columns, network_form_of(net->outputs.items[i]),
                      (uint32_t)(net->input_count + i), 0);
  compiled->column_count = columns.column_count;
  return CM_OK;
}

static cm_status compile(arena *arena, struct arena *scratch, const circuit *logic,
                         const wire *outputs, size_t count, program *compiled) {
  network plain, packed;
  TRY(network_from_circuit(scratch, logic, outputs, count, &plain));
  TRY(network_pack(scratch, &plain, NULL, &packed));
  return list_steps(arena, scratch, &packed, compiled);
}

cm_status program_compile(arena *arena, const circuit *logic, const wire *outputs, size_t count,
                          program *compiled) {
  *compiled = (program){.simd = simd_best(), .input_count = logic->input_count};
  ALLOC(arena, compiled->reads, logic->input_count);
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  cm_status status = compile(arena, scratch, logic, outputs, count, compiled);
  arena_free(scratch);
  return status;
}

void program_run(const program *compiled, uint64_t *columns, size_t words) {
  compiled->simd->run(compiled->steps.items, compiled->steps.count, columns, words, NULL);
}

void column_fill_counting(uint64_t *column, size_t words, size_t bit) {
  static const uint64_t within_word[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                         0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                         0xffff0000ffff0000, 0xffffffff00000000};
  size_t word_bits = COUNT_OF(within_word);
  for (size_t at = 0; at < words; at++)
    column[at] = bit < word_bits ? within_word[bit] : 0 - ((at >> (bit - word_bits)) & 1);
}
