#include "kernel/params/encoding/gates.h"

void add_other_literals(const space *space, uint32_t column, literal excluded, uint64_t *words) {
  for (size_t w = first_word(space, column); w < end_word(space, column); w++) {
    uint64_t left_out = (uint64_t)(excluded / WORD_BITS == w) << (excluded % WORD_BITS);
    *words++ |= column_mask(space, column, w) & ~left_out;
  }
}

void gates_add_literals(const gate_analysis *gates, wire with_column, uint64_t *words) {
  const space *space = gates->space;
  const gate_facts *facts = &gates->facts[wire_gate(with_column)];
  size_t first = first_word(space, facts->column);
  if (facts->literals) {
    for (size_t w = first; w < end_word(space, facts->column); w++)
      words[w - first] |= column_mask(space, facts->column, w) &
                          (facts->literals[w - first] ^ (0 - (uint64_t)wire_negated(with_column)));
  } else if (with_column != facts->holds) {
    add_other_literals(space, facts->column, facts->literal, words);
  } else if (facts->literal != NO_INDEX) {
    bit_set(words, facts->literal - first * WORD_BITS);
  }
}

static wire expand_xor(circuit *logic, gate each, const wire *plain) {
  wire sum = WIRE_FALSE;
  for (size_t i = 0; i < each.count; i++) {
    wire next = wire_image(plain, gate_operands(logic, &each)[i]);
    wire either = circuit_or(logic, sum, next), both = circuit_and(logic, sum, next);
    sum = circuit_and(logic, either, wire_not(both));
  }
  return sum;
}

static cm_status replace_xors(arena *arena, circuit *logic, gate_analysis *made) {
  size_t count = logic->gates.count;
  ALLOC(arena, made->plain, count);
  for (size_t g = 0; g < count; g++) {
    const gate each = logic->gates.items[g];
    bool changed = false;
    for (size_t i = 0; i < each.count; i++)
      changed |=
          wire_image(made->plain, gate_operands(logic, &each)[i]) != gate_operands(logic, &each)[i];
    made->plain[g] = each.op == GATE_XOR ? expand_xor(logic, each, made->plain)
                     : changed           ? circuit_fold_image(logic, logic, g, made->plain)
                                         : gate_wire(g);
  }
  ALLOC(arena, made->facts, logic->gates.count);
  for (size_t g = 0; g < logic->gates.count; g++)
    made->facts[g].column = NO_INDEX;
  return logic->status;
}

static void note_inputs(gate_analysis *made) {
  const space *space = made->space;
  const params *model = space->task->criterion->model;
  for (uint32_t c = 0; c < space->shown; c++) {
    uint32_t p = space->factor_of[c];
    for (size_t v = 0; p < model->parameters.count && v < model->parameters.items[p].values.count;
         v++) {
      gate_facts *facts = &made->facts[wire_gate(params_holds(model, p, v))];
      facts->column = c;
      facts->holds = params_holds(model, p, v);
      facts->literal = space->literal_of[p][v];
    }
  }
}

static cm_status note_column(arena *arena, gate_analysis *made, wire signal) {
  const space *space = made->space;
  size_t count = gates_at(made, signal)->count;
  uint32_t column =
      count ? made->facts[wire_gate(gates_operand(made, signal, 0))].column : NO_INDEX;
  for (size_t i = 1; i < count && column != NO_INDEX; i++)
    if (made->facts[wire_gate(gates_operand(made, signal, i))].column != column)
      return CM_OK;
  if (column == NO_INDEX)
    return CM_OK;
  gate_facts *facts = &made->facts[wire_gate(signal)];
  size_t words = end_word(space, column) - first_word(space, column);
  wire disjunction = signal ^ gates_is_conjunction(made, signal);
  ALLOC(arena, facts->literals, words);
  for (size_t i = 0; i < count; i++)
    gates_add_literals(made, gates_operand(made, disjunction, i), facts->literals);
  for (size_t w = 0; wire_negated(disjunction) && w < words; w++)
    facts->literals[w] = ~facts->literals[w];
  facts->column = column;
  return CM_OK;
}

static void count_readers(gate_analysis *made) {
  const array_task *task = made->space->task;
  gate_facts *facts = made->facts;
  for (size_t i = 0; i < task->required.count; i++)
    facts[wire_gate(wire_image(made->plain, task->required.items[i]))].readers++;
  for (size_t f = task->criterion->model->parameters.count; f < task->factors.count; f++)
    for (size_t v = 0; v < task->factors.items[f].count; v++)
      facts[wire_gate(wire_image(made->plain, task->factors.items[f].values[v].holds))].readers++;
  for (size_t g = made->logic->gates.count; g--;)
    for (size_t i = 0; facts[g].readers && i < made->logic->gates.items[g].count; i++)
      facts[wire_gate(gates_operand(made, gate_wire(g), i))].readers++;
}

cm_status gates_analyse(arena *arena, const space *space, gate_analysis *made) {
  array_task *task = space->task;
  *made = (gate_analysis){space, .logic = &task->logic};
  TRY(replace_xors(arena, &task->logic, made));
  note_inputs(made);
  count_readers(made);
  for (size_t g = 0; g < task->logic.gates.count; g++)
    if (made->facts[g].readers)
      TRY(note_column(arena, made, gate_wire(g)));
  return CM_OK;
}
