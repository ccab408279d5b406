/* From the circuit to clauses over columns. A small formula is multiplied out; a gate that is
   shared, or would multiply too far, gets a hidden column, as in Plaisted and Greenbaum's encoding.
 */
#include <string.h>

#include "kernel/array/space.h"

enum { MOST_COPIES = 64, MOST_COPIED_PARTS = 256, SHORT_CLAUSE = 3 };

/* An alternative of a clause: a wire; or, where it has a literal, that the row has it (WIRE_TRUE)
   or lacks it (WIRE_FALSE). */
typedef struct part {
  wire signal;
  literal literal;
} part;

typedef struct open_clause {
  size_t size;
  size_t copies; /* how often multiplying out has repeated its wires */
} open_clause;

typedef struct gate_use {
  uint32_t column; /* of a parameter's input or a hidden gate; else NO_INDEX */
  literal literal; /* the one that `meaning` stands for; NO_INDEX if that cannot occur */
  wire meaning;
  uint32_t readers;
  bool defined[2]; /* for each sign: clauses say that the hidden literal implies the wire */
} gate_use;

typedef struct deriver {
  arena *arena, *scratch;
  space *space;
  circuit *logic;
  wire *plain; /* for each of the first gates, the same function without XOR on top */
  size_t plain_count;
  gate_use *uses;
  LIST(open_clause) open;
  LIST(part) stacked, current;
  uint64_t *mask; /* the literals of the clause being written */
  index_list touched, excluded;
} deriver;

static cm_status rewrite_xors(deriver *work) {
  circuit *logic = work->logic;
  work->plain_count = logic->gates.count;
  ALLOC(work->scratch, work->plain, work->plain_count);
  for (size_t g = 0; g < work->plain_count; g++) {
    const gate each = logic->gates.items[g];
    wire sum = each.op == GATE_XOR ? WIRE_FALSE : gate_wire(g);
    for (size_t i = 0; each.op == GATE_XOR && i < each.count; i++) {
      wire next = gate_operands(logic, &each)[i];
      next = work->plain[wire_gate(next)] ^ wire_negated(next);
      wire either = circuit_or(logic, sum, next), both = circuit_and(logic, sum, next);
      sum = circuit_and(logic, either, wire_not(both));
    }
    work->plain[g] = sum;
  }
  return logic->status;
}

static wire without_xor(const deriver *work, wire signal) {
  return wire_gate(signal) < work->plain_count
             ? work->plain[wire_gate(signal)] ^ wire_negated(signal)
             : signal;
}

static cm_status survey_gates(deriver *work) {
  const space *space = work->space;
  const circuit *logic = work->logic;
  ALLOC(work->scratch, work->uses, logic->gates.count);
  ALLOC(work->scratch, work->mask, words_for(space->literals + 2 * logic->gates.count));
  for (size_t g = 0; g < logic->gates.count; g++) {
    const gate *each = &logic->gates.items[g];
    work->uses[g].column = NO_INDEX;
    for (size_t i = 0; i < each->count; i++)
      work->uses[wire_gate(without_xor(work, gate_operands(logic, each)[i]))].readers++;
  }
  for (uint32_t c = 0; c < space->shown; c++) {
    uint32_t f = space->factor_of[c];
    const factor *each = &space->task->factors.items[f];
    for (size_t v = 0; f < space->task->promise->model->parameters.count && v < each->count; v++) {
      wire holds = each->values[v].holds;
      work->uses[wire_gate(holds)] = (gate_use){c, space->literal_of[f][v], holds, 0, {true, true}};
    }
  }
  return CM_OK;
}

static const gate *gate_of(const deriver *work, wire signal) {
  return &work->logic->gates.items[wire_gate(signal)];
}

static wire operand_of(const deriver *work, wire signal, size_t index) {
  wire operand = gate_operands(work->logic, gate_of(work, signal))[index];
  return without_xor(work, operand) ^ wire_negated(signal);
}

static bool is_leaf(const deriver *work, wire signal) {
  return !wire_gate(signal) || gate_of(work, signal)->op == GATE_INPUT;
}

static bool is_conjunction(const deriver *work, wire signal) {
  return (gate_of(work, signal)->op == GATE_AND) != wire_negated(signal);
}

/* Opening a shared gate repeats it, which only a gate over inputs can afford. */
static bool may_open(const deriver *work, wire signal) {
  if (work->uses[wire_gate(signal)].readers > 1)
    for (size_t i = 0; i < gate_of(work, signal)->count; i++)
      if (!is_leaf(work, operand_of(work, signal, i)))
        return false;
  return true;
}

/* The column, if a conjunction does nothing but rule out values of one parameter; else NO_INDEX. */
static uint32_t sole_column(const deriver *work, wire signal) {
  uint32_t column = NO_INDEX;
  for (size_t i = 0; i < gate_of(work, signal)->count; i++) {
    wire operand = operand_of(work, signal, i);
    const gate_use *use = &work->uses[wire_gate(operand)];
    if (use->column >= work->space->shown || operand == use->meaning ||
        (i && use->column != column))
      return NO_INDEX;
    column = use->column;
  }
  return column;
}

static cm_status push_clause(deriver *work, part guard, wire holds) {
  PUSH(work->scratch, work->stacked, guard);
  PUSH(work->scratch, work->stacked, (part){without_xor(work, holds), NO_INDEX});
  PUSH(work->scratch, work->open, (open_clause){2, 1});
  return CM_OK;
}

/* Replaces a wire by a hidden literal that implies it. */
static cm_status hide(deriver *work, part *hidden) {
  space *space = work->space;
  wire signal = hidden->signal, plain = gate_wire(wire_gate(signal));
  gate_use *use = &work->uses[wire_gate(signal)];
  if (use->column == NO_INDEX) {
    use->column = (uint32_t)space->columns;
    use->literal = (literal)space->literals;
    use->meaning = plain;
    TRY(space_add_column(work->arena, space, (wire[]){plain, wire_not(plain)}, 2));
  }
  *hidden = (part){WIRE_TRUE, use->literal + wire_negated(signal)};
  if (use->defined[wire_negated(signal)] || is_leaf(work, signal))
    return CM_OK;
  use->defined[wire_negated(signal)] = true;
  part guard = {WIRE_FALSE, hidden->literal};
  size_t count = gate_of(work, signal)->count;
  if (is_conjunction(work, signal)) {
    for (size_t i = 0; i < count; i++)
      TRY(push_clause(work, guard, operand_of(work, signal, i)));
    return CM_OK;
  }
  PUSH(work->scratch, work->stacked, guard);
  for (size_t i = 0; i < count; i++)
    PUSH(work->scratch, work->stacked, (part){operand_of(work, signal, i), NO_INDEX});
  PUSH(work->scratch, work->open, (open_clause){count + 1, 1});
  return CM_OK;
}

static bool is_gate(const deriver *work, part each) {
  return each.literal == NO_INDEX && !is_leaf(work, each.signal);
}

static bool needs_multiplying(const deriver *work, part each) {
  return is_gate(work, each) && sole_column(work, each.signal) == NO_INDEX;
}

/* Leaves no gates in the current clause but conjunctions that may be opened. */
static cm_status flatten(deriver *work) {
  for (size_t i = 0; i < work->current.count; i++) {
    part each = work->current.items[i];
    bool free_input = each.literal == NO_INDEX && wire_gate(each.signal) &&
                      work->uses[wire_gate(each.signal)].column >= work->space->shown;
    if (is_gate(work, each) ? !may_open(work, each.signal) : free_input) {
      TRY(hide(work, &work->current.items[i]));
    } else if (is_gate(work, each) && !is_conjunction(work, each.signal)) {
      work->current.items[i].signal = WIRE_FALSE;
      for (size_t k = 0; k < gate_of(work, each.signal)->count; k++)
        PUSH(work->scratch, work->current, (part){operand_of(work, each.signal, k), NO_INDEX});
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < work->current.count; i++)
    if (work->current.items[i].literal != NO_INDEX || work->current.items[i].signal != WIRE_FALSE)
      work->current.items[kept++] = work->current.items[i];
  work->current.count = kept;
  return CM_OK;
}

/* Hides the conjunctions that are too costly to multiply out, and finds one of the others. */
static cm_status choose_conjunction(deriver *work, size_t copies, size_t *chosen) {
  size_t size = work->current.count;
  *chosen = SIZE_MAX;
  for (size_t i = size; i--;) {
    part *each = &work->current.items[i];
    if (!needs_multiplying(work, *each))
      continue;
    size_t count = gate_of(work, each->signal)->count;
    bool cheap = *chosen == SIZE_MAX ? size <= SHORT_CLAUSE || size * count <= MOST_COPIED_PARTS
                                     : copies * count <= MOST_COPIES;
    if (!cheap || size > MOST_COPIES) {
      TRY(hide(work, each));
      continue;
    }
    copies *= count;
    *chosen = *chosen == SIZE_MAX ? i : *chosen;
  }
  return CM_OK;
}

static cm_status multiply_out(deriver *work, size_t copies, size_t chosen) {
  wire conjunction = work->current.items[chosen].signal;
  size_t count = gate_of(work, conjunction)->count, size = work->current.count;
  bool repeats_gates = false;
  for (size_t i = 0; i < size; i++)
    repeats_gates |= i != chosen && needs_multiplying(work, work->current.items[i]);
  for (size_t k = 0; k < count; k++) {
    work->current.items[chosen].signal = operand_of(work, conjunction, k);
    for (size_t i = 0; i < size; i++)
      PUSH(work->scratch, work->stacked, work->current.items[i]);
    PUSH(work->scratch, work->open, (open_clause){size, repeats_gates ? copies * count : copies});
  }
  return CM_OK;
}

/* Adds to the mask all literals of the column but the excluded ones. */
static void allow_others(deriver *work, uint32_t column) {
  size_t absent = 0;
  for (size_t i = 0; i < work->excluded.count; i++)
    if (work->excluded.items[i] != NO_INDEX && !bit_get(work->mask, work->excluded.items[i]))
      work->excluded.items[absent++] = work->excluded.items[i];
  for (size_t w = first_word(work->space, column); w < end_word(work->space, column); w++)
    work->mask[w] |= column_mask(work->space, column, w);
  for (size_t i = 0; i < absent; i++)
    bit_clear(work->mask, work->excluded.items[i]);
}

static cm_status add_to_mask(deriver *work, part each) {
  uint32_t column;
  bool has = each.signal == WIRE_TRUE;
  work->excluded.count = 0;
  if (each.literal != NO_INDEX) {
    column = work->space->column_of.items[each.literal];
  } else if (is_leaf(work, each.signal)) {
    const gate_use *use = &work->uses[wire_gate(each.signal)];
    column = use->column;
    has = each.signal == use->meaning;
    each.literal = use->literal;
  } else {
    column = sole_column(work, each.signal);
    for (size_t i = 0; i < gate_of(work, each.signal)->count; i++)
      PUSH(work->scratch, work->excluded,
           work->uses[wire_gate(operand_of(work, each.signal, i))].literal);
  }
  PUSH(work->scratch, work->excluded, each.literal);
  PUSH(work->scratch, work->touched, column);
  if (!has)
    allow_others(work, column);
  else if (each.literal != NO_INDEX)
    bit_set(work->mask, each.literal);
  return CM_OK;
}

/* Moves the column's literals from the mask into terms. */
static cm_status write_terms(deriver *work, uint32_t column, bool *always_true) {
  space *space = work->space;
  bool whole = true;
  for (size_t w = first_word(space, column); w < end_word(space, column); w++) {
    uint64_t own = work->mask[w] & column_mask(space, column, w);
    if (own)
      PUSH(work->arena, space->clauses.terms, (clause_term){own, (uint32_t)w, column});
    whole &= own == column_mask(space, column, w);
    work->mask[w] &= ~own;
  }
  *always_true |= whole;
  return CM_OK;
}

static cm_status write_clause(deriver *work) {
  clause_set *clauses = &work->space->clauses;
  bool always_true = false;
  work->touched.count = 0;
  for (size_t i = 0; i < work->current.count; i++) {
    part each = work->current.items[i];
    if (each.literal == NO_INDEX && each.signal == WIRE_TRUE)
      always_true = true;
    else
      TRY(add_to_mask(work, each));
  }
  for (size_t i = 0; i < work->touched.count; i++)
    TRY(write_terms(work, work->touched.items[i], &always_true));
  if (always_true) {
    clauses->terms.count = clauses->starts.items[clauses->count];
    return CM_OK;
  }
  clauses->count++;
  PUSH(work->arena, clauses->starts, (uint32_t)clauses->terms.count);
  return CM_OK;
}

/* Writes the clauses of `guard` or `holds`. */
static cm_status derive(deriver *work, part guard, wire holds) {
  TRY(push_clause(work, guard, holds));
  while (work->open.count) {
    open_clause next = work->open.items[--work->open.count];
    RESERVE(work->scratch, work->current, next.size);
    work->stacked.count -= next.size;
    work->current.count = next.size;
    memcpy(work->current.items, work->stacked.items + work->stacked.count,
           next.size * sizeof(part));
    size_t chosen;
    TRY(flatten(work));
    TRY(choose_conjunction(work, next.copies, &chosen));
    TRY(chosen == SIZE_MAX ? write_clause(work) : multiply_out(work, next.copies, chosen));
  }
  return job_poll(work->space->task->job);
}

static cm_status tie_derived_factors(deriver *work) {
  const space *space = work->space;
  const task *task = space->task;
  for (size_t f = task->promise->model->parameters.count; f < task->factors.count; f++) {
    const factor *each = &task->factors.items[f];
    for (size_t v = 0; v < each->count; v++) {
      literal own = space->literal_of[f][v];
      if (own != NO_INDEX)
        TRY(derive(work, (part){WIRE_FALSE, own}, each->values[v].holds));
      if (each->exclusive)
        TRY(derive(work, (part){own == NO_INDEX ? WIRE_FALSE : WIRE_TRUE, own},
                   wire_not(each->values[v].holds)));
    }
  }
  return CM_OK;
}

cm_status space_derive_clauses(arena *arena, space *space) {
  task *task = space->task;
  deriver work = {arena, arena_child(arena), space, .logic = &task->logic};
  NEED(work.scratch);
  PUSH(arena, space->clauses.starts, 0);
  TRY(rewrite_xors(&work));
  TRY(survey_gates(&work));
  for (size_t i = 0; i < task->required.count; i++)
    TRY(derive(&work, (part){WIRE_FALSE, NO_INDEX}, task->required.items[i]));
  TRY(tie_derived_factors(&work));
  arena_free(work.scratch);
  return CM_OK;
}
