/* From the circuit to clauses over columns. A small formula is multiplied out; a gate that is
   shared, or would multiply too far, gets a hidden column, as in Plaisted and Greenbaum's encoding.
 */
#include <string.h>

#include "kernel/params/encoding/gates.h"

enum {
  MOST_COPIES = 64,        /* of a gate that multiplying out may make */
  MOST_COPIED_PARTS = 256, /* that one conjunction may add to the clauses */
  SHORT_CLAUSE = 3,        /* a clause of no more parts is multiplied out whatever that adds */
};

/* An alternative of a clause: a wire; or, where it has a literal, that the row has it (WIRE_TRUE)
   or lacks it (WIRE_FALSE). */
typedef struct disjunct {
  wire signal;
  literal literal;
} disjunct;

typedef struct pending_clause {
  size_t size;
  size_t copies; /* how often multiplying out has repeated its wires */
} pending_clause;

typedef struct hidden_gate {
  literal first;   /* of its column, for the plain wire; 0 until it has one */
  bool defined[2]; /* for each sign: clauses say that the literal implies the wire */
} hidden_gate;

typedef struct clause_derivation {
  arena *arena, *scratch;
  space *space;
  gate_analysis gates;
  hidden_gate *hidden; /* for each gate */
  LIST(pending_clause) open;
  LIST(disjunct) stacked, current;
  uint64_t *mask;     /* the literals of the clause being written */
  index_list touched; /* their columns */
} clause_derivation;

/* A wire that is neither a constant nor a set of literals. */
static bool is_compound(const clause_derivation *work, disjunct each) {
  return each.literal == NO_INDEX && wire_gate(each.signal) &&
         work->gates.facts[wire_gate(each.signal)].column == NO_INDEX;
}

static size_t operand_count(const clause_derivation *work, wire signal) {
  return gates_at(&work->gates, signal)->count;
}

static disjunct operand_part(const clause_derivation *work, wire signal, size_t index) {
  return (disjunct){gates_operand(&work->gates, signal, index), NO_INDEX};
}

/* Opening a shared gate repeats it, which only a gate over sets of literals can afford. */
static bool may_open(const clause_derivation *work, wire signal) {
  bool shared = work->gates.facts[wire_gate(signal)].readers > 1;
  for (size_t i = 0; shared && i < operand_count(work, signal); i++)
    if (is_compound(work, operand_part(work, signal, i)))
      return false;
  return gates_at(&work->gates, signal)->op != GATE_INPUT;
}

static cm_status push_clause(clause_derivation *work, disjunct guard, disjunct other) {
  PUSH(work->scratch, work->stacked, guard);
  PUSH(work->scratch, work->stacked, other);
  PUSH(work->scratch, work->open, (pending_clause){2, 1});
  return CM_OK;
}

static cm_status define_hidden(clause_derivation *work, literal hidden, wire signal) {
  disjunct guard = {WIRE_FALSE, hidden};
  size_t count = operand_count(work, signal);
  if (gates_is_conjunction(&work->gates, signal)) {
    for (size_t i = 0; i < count; i++)
      TRY(push_clause(work, guard, operand_part(work, signal, i)));
    return CM_OK;
  }
  PUSH(work->scratch, work->stacked, guard);
  for (size_t i = 0; i < count; i++)
    PUSH(work->scratch, work->stacked, operand_part(work, signal, i));
  PUSH(work->scratch, work->open, (pending_clause){count + 1, 1});
  return CM_OK;
}

/* Replaces a wire by a hidden literal that implies it. */
static cm_status hide(clause_derivation *work, disjunct *replaced) {
  wire signal = replaced->signal, plain = gate_wire(wire_gate(signal));
  hidden_gate *own = &work->hidden[wire_gate(signal)];
  if (!own->first) {
    own->first = (literal)work->space->literals;
    TRY(space_add_column(work->arena, work->space, (wire[]){plain, wire_not(plain)}, 2));
  }
  *replaced = (disjunct){WIRE_TRUE, own->first + wire_negated(signal)};
  if (own->defined[wire_negated(signal)] || gates_at(&work->gates, signal)->op == GATE_INPUT)
    return CM_OK;
  own->defined[wire_negated(signal)] = true;
  return define_hidden(work, replaced->literal, signal);
}

/* Leaves no compound parts in the current clause but conjunctions that may be opened. */
static cm_status flatten(clause_derivation *work) {
  size_t kept = 0;
  for (size_t i = 0; i < work->current.count; i++) {
    disjunct each = work->current.items[i];
    if (is_compound(work, each) && !may_open(work, each.signal))
      TRY(hide(work, &each));
    if (is_compound(work, each) && !gates_is_conjunction(&work->gates, each.signal))
      for (size_t k = 0; k < operand_count(work, each.signal); k++)
        PUSH(work->scratch, work->current, operand_part(work, each.signal, k));
    else if (each.literal != NO_INDEX || each.signal != WIRE_FALSE)
      work->current.items[kept++] = each;
  }
  work->current.count = kept;
  return CM_OK;
}

/* Hides the conjunctions that are too costly to multiply out, and finds one of the others. */
static cm_status choose_conjunction(clause_derivation *work, size_t copies, size_t *chosen) {
  size_t size = work->current.count;
  *chosen = SIZE_MAX;
  for (size_t i = size; i--;) {
    disjunct *each = &work->current.items[i];
    if (!is_compound(work, *each))
      continue;
    size_t count = operand_count(work, each->signal);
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

static cm_status multiply_out(clause_derivation *work, size_t copies, size_t chosen) {
  wire conjunction = work->current.items[chosen].signal;
  size_t count = operand_count(work, conjunction), size = work->current.count;
  bool repeats_gates = false;
  for (size_t i = 0; i < size; i++)
    repeats_gates |= i != chosen && is_compound(work, work->current.items[i]);
  for (size_t k = 0; k < count; k++) {
    work->current.items[chosen] = operand_part(work, conjunction, k);
    for (size_t i = 0; i < size; i++)
      PUSH(work->scratch, work->stacked, work->current.items[i]);
    PUSH(work->scratch, work->open,
         (pending_clause){size, repeats_gates ? copies * count : copies});
  }
  return CM_OK;
}

static cm_status add_to_mask(clause_derivation *work, disjunct each) {
  const space *space = work->space;
  uint32_t column = each.literal == NO_INDEX ? work->gates.facts[wire_gate(each.signal)].column
                                             : space->column_of.items[each.literal];
  uint64_t *words = work->mask + first_word(space, column);
  if (each.literal == NO_INDEX)
    gates_add_literals(&work->gates, each.signal, words);
  else if (each.signal == WIRE_TRUE)
    bit_set(work->mask, each.literal);
  else
    add_other_literals(space, column, each.literal, words);
  PUSH(work->scratch, work->touched, column);
  return CM_OK;
}

/* Moves the column's literals from the mask into terms. */
static cm_status write_terms(clause_derivation *work, uint32_t column, bool *always_true) {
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

static cm_status write_clause(clause_derivation *work) {
  domain_clauses *clauses = &work->space->clauses;
  bool always_true = false;
  work->touched.count = 0;
  for (size_t i = 0; i < work->current.count; i++) {
    disjunct each = work->current.items[i];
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
static cm_status derive(clause_derivation *work, disjunct guard, wire holds) {
  TRY(push_clause(work, guard, (disjunct){wire_image(work->gates.plain, holds), NO_INDEX}));
  while (work->open.count) {
    pending_clause next = work->open.items[--work->open.count];
    RESERVE(work->scratch, work->current, next.size);
    work->stacked.count -= next.size;
    work->current.count = next.size;
    memcpy(work->current.items, work->stacked.items + work->stacked.count,
           next.size * sizeof(disjunct));
    size_t chosen;
    TRY(flatten(work));
    TRY(choose_conjunction(work, next.copies, &chosen));
    TRY(chosen == SIZE_MAX ? write_clause(work) : multiply_out(work, next.copies, chosen));
  }
  return job_poll(work->space->task->job);
}

static cm_status tie_derived_factors(clause_derivation *work) {
  const space *space = work->space;
  const array_task *task = space->task;
  for (size_t f = task->criterion->model->parameters.count; f < task->factors.count; f++) {
    const factor *each = &task->factors.items[f];
    for (size_t v = 0; v < each->count; v++) {
      literal own = space->literal_of[f][v];
      if (own != NO_INDEX)
        TRY(derive(work, (disjunct){WIRE_FALSE, own}, each->values[v].holds));
      if (each->exclusive)
        TRY(derive(work, (disjunct){own == NO_INDEX ? WIRE_FALSE : WIRE_TRUE, own},
                   wire_not(each->values[v].holds)));
    }
  }
  return CM_OK;
}

cm_status space_derive_clauses(arena *arena, space *space) {
  const array_task *task = space->task;
  clause_derivation work = {arena, arena_child(arena), .space = space};
  NEED(work.scratch);
  PUSH(arena, space->clauses.starts, 0);
  TRY(gates_analyse(work.scratch, space, &work.gates));
  ALLOC(work.scratch, work.hidden, task->logic.gates.count);
  ALLOC(work.scratch, work.mask, words_for(space->literals + 2 * task->logic.gates.count));
  for (size_t i = 0; i < task->required.count; i++)
    TRY(derive(&work, (disjunct){WIRE_FALSE, NO_INDEX}, task->required.items[i]));
  TRY(tie_derived_factors(&work));
  arena_free(work.scratch);
  return CM_OK;
}
