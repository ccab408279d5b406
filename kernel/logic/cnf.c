#include "kernel/logic/cnf.h"

#include "kernel/logic/subsumption.h"

static cm_status mark_counted(arena *arena, const tseitin *encoder, const wire_list *inputs,
                              cnf *made) {
  const circuit *logic = encoder->logic;
  bool *counted;
  ALLOC(arena, counted, logic->gates.count);
  for (size_t i = 0; i < inputs->count; i++)
    counted[wire_gate(inputs->items[i])] = true;
  for (size_t g = 0; g < logic->gates.count; g++) {
    const gate *each = &logic->gates.items[g];
    counted[g] |= each->op != GATE_INPUT;
    for (size_t i = 0; i < each->count; i++)
      counted[g] &= counted[wire_gate(gate_operands(logic, each)[i])];
  }
  ALLOC(arena, made->counted, made->variables);
  for (size_t v = 0; v < made->variables; v++)
    made->counted[v] = counted[encoder->gate_of.items[v]];
  return CM_OK;
}

static cm_status index_uses(arena *arena, cnf *made) {
  size_t literals = 2 * made->variables;
  ALLOC(arena, made->first_use, literals + 1);
  ALLOC(arena, made->uses, made->literals.count);
  for (size_t i = 0; i < made->literals.count; i++)
    made->first_use[made->literals.items[i]]++;
  for (size_t l = 0; l < literals; l++)
    made->first_use[l + 1] += made->first_use[l];
  for (uint32_t c = (uint32_t)made->starts.count - 1; c--;)
    for (size_t i = made->starts.items[c]; i < made->starts.items[c + 1]; i++)
      made->uses[--made->first_use[made->literals.items[i]]] = c;
  return CM_OK;
}

cm_status cnf_of_wire(arena *arena, const circuit *logic, wire holds, const wire_list *counted,
                      cnf *made) {
  tseitin encoder;
  TRY(tseitin_open(arena, logic, &encoder));
  TRY(tseitin_define(&encoder, counted->items, counted->count));
  TRY(tseitin_require(&encoder, holds));
  *made = (cnf){.variables = encoder.gate_of.count};
  TRY(mark_counted(arena, &encoder, counted, made));
  clause_list kept;
  TRY(remove_subsumed(arena, &encoder.clauses, &kept));
  made->literals = kept.literals;
  made->starts = kept.starts;
  return index_uses(arena, made);
}
