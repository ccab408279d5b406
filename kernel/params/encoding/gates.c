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

static cm_status replace_xors(arena *arena, circuit *logic, gate_analysis *made) {
  size_t count = logic->gates.count;
  wire *plain;
  ALLOC(arena, plain, count);
  for (size_t g = 0; g < count; g++) {
    const gate each = logic->gates.items[g];
    plain[g] = each.op == GATE_XOR ? WIRE_FALSE : gate_wire(g);
    for (size_t i = 0; each.op == GATE_XOR && i < each.count; i++) {
      wire next = gate_operands(logic, &each)[i];
      next = plain[wire_gate(next)] ^ wire_negated(next);
      wire either = circuit_or(logic, plain[g], next), both = circuit_and(logic, plain[g], next);
      plain[g] = circuit_and(logic, either, wire_not(both));
    }
  }
  ALLOC(arena, made->facts, logic->gates.count);
  for (size_t g = 0; g < logic->gates.count; g++)
    made->facts[g] = (gate_facts){g < count ? plain[g] : gate_wire(g), .column = NO_INDEX};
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

/* A gate whose operands are still being read. */
typedef struct gate_visit {
  wire signal;
  uint32_t next;
} gate_visit;

typedef LIST(gate_visit) visit_stack;

/* Takes in what the wire depends on, operands first. The gates that replace an XOR come after its
   readers, so the order of the circuit would not do. */
static cm_status read_wire(arena *arena, gate_analysis *made, visit_stack *open, wire signal) {
  for (wire next = gates_plain(made, signal);;) {
    if (!made->facts[wire_gate(next)].readers++)
      PUSH(arena, *open, (gate_visit){gate_wire(wire_gate(next)), 0});
    for (; open->count; open->count--) {
      const gate_visit *top = &open->items[open->count - 1];
      if (top->next < gates_at(made, top->signal)->count)
        break;
      TRY(note_column(arena, made, top->signal));
    }
    if (!open->count)
      return CM_OK;
    gate_visit *top = &open->items[open->count - 1];
    next = gates_operand(made, top->signal, top->next++);
  }
}

cm_status gates_analyse(arena *arena, const space *space, gate_analysis *made) {
  array_task *task = space->task;
  visit_stack open = {0};
  *made = (gate_analysis){space, .logic = &task->logic};
  TRY(replace_xors(arena, &task->logic, made));
  note_inputs(made);
  for (size_t i = 0; i < task->required.count; i++)
    TRY(read_wire(arena, made, &open, task->required.items[i]));
  for (size_t f = task->criterion->model->parameters.count; f < task->factors.count; f++)
    for (size_t v = 0; v < task->factors.items[f].count; v++)
      TRY(read_wire(arena, made, &open, task->factors.items[f].values[v].holds));
  return CM_OK;
}
