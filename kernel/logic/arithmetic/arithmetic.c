/* The loop between the two solvers: each assignment that the SAT solver finds is held against the
   integers, and where it fails there, a minimal part of it is forbidden. */
#include "base/union_find.h"
#include "kernel/logic/arithmetic/theory.h"

static const struct {
  int conflicts;          /* for one call of the SAT solver */
  uint64_t branches;      /* linear programs for one integer program */
  uint64_t core_branches; /* the same, while a conflict is made minimal */
  size_t unsettled;       /* assignments that are passed over before the answer is "unknown" */
} knobs = {.conflicts = 100000, .branches = 48, .core_branches = 1, .unsettled = 3};

cm_status arithmetic_open(job *job, arena *arena, circuit *logic, arithmetic **opened) {
  arithmetic *theory;
  ALLOC(arena, theory, 1);
  *theory =
      (arithmetic){job, arena, logic, .definitions.arena = arena, .family_of_addends.arena = arena};
  NEED(theory->scratch = arena_child(arena));
  TRY(integer_solver_open(arena, &theory->integers));
  *opened = theory;
  return solver_open(job, arena, logic, &theory->sat);
}

static cm_status require(arithmetic *theory, wire holds) {
  PUSH(theory->arena, theory->required, holds);
  solver_require(theory->sat, holds);
  return CM_OK;
}

void arithmetic_require(arithmetic *theory, wire holds) {
  if (theory->status == CM_OK)
    theory->status = require(theory, holds);
}

void arithmetic_prefer_value(arithmetic *theory, uint32_t unknown, int128 value) {
  if (theory->status != CM_OK)
    return;
  interval bounds = theory->bounds.items[unknown];
  theory->point.items[unknown] = MIN(MAX(value, bounds.low), bounds.high);
}

void arithmetic_prefer(arithmetic *theory, wire holds) { solver_prefer(theory->sat, holds); }

bool arithmetic_has_values(const arithmetic *theory) { return theory->solved; }

int128 arithmetic_value(const arithmetic *theory, uint32_t unknown) {
  return theory->point.items[unknown];
}

bool arithmetic_holds(const arithmetic *theory, wire input) {
  return solver_value(theory->sat, input);
}

bool arithmetic_blames(const arithmetic *theory, wire assumed) {
  return solver_blames(theory->sat, assumed);
}

/* ---- What an assignment asks of the integers ---- */

/* A constraint, and the wire that holds and asks for it. */
typedef struct implied_row {
  linear_constraint row;
  wire reason;
} implied_row;

typedef struct assignment_check {
  arithmetic *theory;
  arena *arena;
  uint64_t *words; /* for each gate, its value in bit 0 */
  bool *justified; /* for each gate */
  index_list open_gates, open_unknowns;
  uint32_t *parent; /* union-find over the unknowns; NO_INDEX for one that does not matter */
  LIST(implied_row) rows;
  bool guessed; /* the assignment rests on something opaque */
} assignment_check;

static bool is_true(const assignment_check *check, wire signal) {
  return wire_word(check->words, signal) & 1;
}

static wire as_assigned(const assignment_check *check, wire signal) {
  return wire_is(signal, is_true(check, signal));
}

static cm_status need_gate(assignment_check *check, wire signal) {
  if (!check->justified[wire_gate(signal)])
    PUSH(check->arena, check->open_gates, wire_gate(signal));
  check->justified[wire_gate(signal)] = true;
  return CM_OK;
}

static uint32_t component_of(assignment_check *check, uint64_t unknown) {
  return set_find(check->parent, (uint32_t)unknown);
}

static cm_status need_unknown(assignment_check *check, uint64_t unknown, uint64_t beside) {
  if (check->parent[unknown] == NO_INDEX) {
    check->parent[unknown] = (uint32_t)unknown;
    PUSH(check->arena, check->open_unknowns, (uint32_t)unknown);
  }
  set_unite(check->parent, (uint32_t)unknown, (uint32_t)beside);
  return CM_OK;
}

static cm_status imply(assignment_check *check, linear_form form, bool equality, wire reason) {
  TRY(check->theory->status);
  for (size_t i = 0; i < form.count; i++)
    TRY(need_unknown(check, form.addends[i].unknown, form.addends[0].unknown));
  if (form.count)
    PUSH(check->arena, check->rows, (implied_row){{form, equality}, reason});
  return CM_OK;
}

static linear_form difference(assignment_check *check, linear_form a, linear_form b) {
  return form_combine(check->arena, a, 1, b, -1, &check->theory->status);
}

static cm_status justify_input(assignment_check *check, size_t input) {
  const arithmetic *theory = check->theory;
  if (input >= theory->atom_of_input.count || !theory->atom_of_input.items[input])
    return CM_OK;
  const arithmetic_atom *atom = &theory->atoms.items[theory->atom_of_input.items[input] - 1];
  wire reason = as_assigned(check, atom->holds);
  check->guessed |= atom->form.opaque;
  if (atom->form.opaque)
    return CM_OK;
  bool holds = reason == atom->holds;
  return imply(check, holds ? atom->form : difference(check, form_of_constant(-1), atom->form),
               false, reason);
}

/* An AND that is false needs one false operand, and an OR that is true one true one: the integers
   are asked nothing about the others. */
static cm_status justify_gate(assignment_check *check, uint32_t index) {
  const circuit *logic = check->theory->logic;
  const gate *each = &logic->gates.items[index];
  const wire *operands = gate_operands(logic, each);
  bool value = is_true(check, gate_wire(index));
  if (each->op == GATE_INPUT)
    return justify_input(check, each->first);
  if (each->op == GATE_XOR || value == (each->op == GATE_AND)) {
    for (size_t i = 0; i < each->count; i++)
      TRY(need_gate(check, operands[i]));
    return CM_OK;
  }
  wire deciding = WIRE_FALSE;
  for (size_t i = each->count; i--;)
    if (is_true(check, operands[i]) == value) {
      if (check->justified[wire_gate(operands[i])])
        return CM_OK;
      deciding = operands[i];
    }
  return need_gate(check, deciding);
}

static cm_status justify_unknown(assignment_check *check, uint32_t unknown) {
  const unknown_definition *defined = &check->theory->unknowns.items[unknown];
  switch (defined->kind) {
  case UNKNOWN_FREE:
    break;
  case UNKNOWN_CHOICE: {
    linear_form chosen = defined->forms[!is_true(check, defined->condition)];
    linear_form itself = form_of_unknown(check->arena, unknown, &check->theory->status);
    TRY(need_gate(check, defined->condition));
    return imply(check, difference(check, itself, chosen), true,
                 as_assigned(check, defined->condition));
  }
  case UNKNOWN_PRODUCT:
    TRY(need_unknown(check, defined->factors[0], unknown));
    return need_unknown(check, defined->factors[1], unknown);
  case UNKNOWN_QUOTIENT:
    TRY(imply(check, defined->remainder[0], false, WIRE_TRUE));
    return imply(check, defined->remainder[1], false, WIRE_TRUE);
  }
  return CM_OK;
}

static cm_status justify(assignment_check *check, const wire *assumed, size_t count) {
  const arithmetic *theory = check->theory;
  const circuit *logic = theory->logic;
  ALLOC(check->arena, check->words, logic->gates.count);
  ALLOC(check->arena, check->justified, logic->gates.count);
  ALLOC(check->arena, check->parent, theory->unknowns.count);
  memset(check->parent, 0xff, theory->unknowns.count * sizeof *check->parent);
  for (size_t index = 0; index < logic->gates.count; index++)
    if (logic->gates.items[index].op == GATE_INPUT)
      check->words[index] = solver_value(theory->sat, gate_wire(index));
  circuit_evaluate(logic, check->words);
  for (size_t i = 0; i < theory->required.count; i++)
    TRY(need_gate(check, theory->required.items[i]));
  for (size_t i = 0; i < count; i++)
    TRY(need_gate(check, assumed[i]));
  while (check->open_gates.count || check->open_unknowns.count)
    TRY(check->open_gates.count
            ? justify_gate(check, check->open_gates.items[--check->open_gates.count])
            : justify_unknown(check, check->open_unknowns.items[--check->open_unknowns.count]));
  return CM_OK;
}

/* ---- Solving the unknowns that constraints tie together ---- */

typedef struct component_program {
  integer_program program;
  index_list unknowns; /* for each of the program's */
  LIST(int128) point;
  wire_list reasons; /* for each row */
} component_program;

/* Moves each row and product into the program of its component, in that program's numbers. */
static cm_status split_components(assignment_check *check, component_program *parts) {
  const arithmetic *theory = check->theory;
  arena *arena = check->arena;
  uint32_t *local;
  ALLOC(arena, local, theory->unknowns.count);
  for (uint32_t unknown = 0; unknown < theory->unknowns.count; unknown++) {
    if (check->parent[unknown] == NO_INDEX)
      continue;
    component_program *part = &parts[component_of(check, unknown)];
    const unknown_definition *defined = &theory->unknowns.items[unknown];
    local[unknown] = (uint32_t)part->unknowns.count;
    PUSH(arena, part->unknowns, unknown);
    PUSH(arena, part->point, theory->point.items[unknown]);
    PUSH(arena, part->program.bounds, theory->bounds.items[unknown]);
    if (defined->kind == UNKNOWN_PRODUCT)
      PUSH(arena, part->program.products,
           (product_constraint){local[unknown], local[defined->factors[0]],
                                local[defined->factors[1]]});
  }
  for (size_t r = 0; r < check->rows.count; r++) {
    linear_constraint row = check->rows.items[r].row;
    component_program *part = &parts[component_of(check, row.form.addends[0].unknown)];
    addend *addends;
    NEED(addends = arena_copy(arena, row.form.addends, row.form.count, sizeof *addends));
    for (size_t i = 0; i < row.form.count; i++)
      addends[i].unknown = local[addends[i].unknown];
    row.form.addends = addends;
    PUSH(arena, part->program.rows, row);
    PUSH(arena, part->reasons, check->rows.items[r].reason);
  }
  return CM_OK;
}

static cm_status solve_component(arithmetic *theory, component_program *part, uint64_t most,
                                 uint64_t *budget, linear_method *method, answer *found) {
  uint64_t given = MIN(most, *budget), left = given;
  TRY(integer_solve(theory->integers, &part->program, &left, method, part->point.items, found));
  *budget -= given - left;
  return CM_OK;
}

static void swap_rows(component_program *part, size_t a, size_t b) {
  linear_constraint *rows = part->program.rows.items, row = rows[a];
  wire *reasons = part->reasons.items, reason = reasons[a];
  rows[a] = rows[b];
  rows[b] = row;
  reasons[a] = reasons[b];
  reasons[b] = reason;
}

/* Drops rows without which the rest still has no solution, more at a time while that succeeds. The
   last ones go first: they were reached last from the question. No part is given a stronger method
   than refuted the whole. */
static cm_status minimize_conflict(arithmetic *theory, component_program *part,
                                   linear_method method, uint64_t *budget) {
  size_t *count = &part->program.rows.count;
  for (size_t needed = 0, stretch = *count / 2; needed < *count;) {
    stretch = MIN(MAX(stretch, 1), *count - needed);
    answer found;
    *count -= stretch;
    TRY(solve_component(theory, part, knobs.core_branches, budget, &(linear_method){method},
                        &found));
    if (found == ANSWER_NO) {
      stretch *= 2;
      continue;
    }
    *count += stretch;
    for (size_t r = *count - 1; stretch == 1 && r > needed; r--)
      swap_rows(part, r, r - 1);
    needed += stretch == 1;
    stretch /= 2;
  }
  part->reasons.count = *count;
  return CM_OK;
}

/* Adds the clause that one of these wires is false, unless `escape` holds. */
static cm_status forbid(assignment_check *check, wire_list *together, wire escape) {
  for (size_t i = 0; i < together->count; i++)
    together->items[i] = wire_not(together->items[i]);
  PUSH(check->arena, *together, escape);
  solver_require_any(check->theory->sat, together->items, together->count);
  return CM_OK;
}

/* An assignment that cannot be settled is forbidden only while `asking` is assumed. */
static cm_status check_assignment(assignment_check *check, wire asking, uint64_t *budget,
                                  answer *found) {
  arithmetic *theory = check->theory;
  component_program *parts;
  ALLOC(check->arena, parts, theory->unknowns.count);
  TRY(split_components(check, parts));
  wire_list *unsettled = NULL;
  *found = ANSWER_YES;
  for (component_program *part = parts; part < parts + theory->unknowns.count; part++) {
    if (!part->unknowns.count)
      continue;
    answer own;
    linear_method method = BY_ISL;
    TRY(solve_component(theory, part, knobs.branches, budget, &method, &own));
    for (size_t i = 0; own == ANSWER_YES && i < part->unknowns.count; i++)
      theory->point.items[part->unknowns.items[i]] = part->point.items[i];
    if (own == ANSWER_UNKNOWN)
      unsettled = &part->reasons;
    if (own == ANSWER_NO) {
      *found = ANSWER_NO;
      TRY(minimize_conflict(theory, part, method, budget));
      TRY(forbid(check, &part->reasons, WIRE_FALSE));
    }
  }
  if (*found == ANSWER_NO || !unsettled)
    return CM_OK;
  *found = ANSWER_UNKNOWN;
  return forbid(check, unsettled, wire_not(asking));
}

/* Comparisons that follow one real point contradict each other far less often than guesses. */
static void prefer_current_point(arithmetic *theory) {
  for (size_t i = 0; i < theory->atoms.count; i++) {
    const arithmetic_atom *atom = &theory->atoms.items[i];
    int128 value;
    if (form_value(atom->form, theory->point.items, &value))
      solver_prefer(theory->sat, wire_is(atom->holds, value >= 0));
  }
}

cm_status arithmetic_try(arithmetic *theory, const wire *assumed, size_t count, uint64_t *budget,
                         answer *found) {
  wire asking = circuit_input(theory->logic);
  TRY(theory->status);
  prefer_current_point(theory);
  theory->solved = false;
  for (size_t unsettled = 0; *budget && unsettled < knobs.unsettled;) {
    --*budget;
    arena_clear(theory->scratch);
    assignment_check check = {theory, .arena = theory->scratch};
    wire *all;
    ALLOC(check.arena, all, count + 1);
    for (size_t i = 0; i <= count; i++)
      all[i] = i < count ? assumed[i] : asking;
    TRY(solver_try(theory->sat, all, count + 1, knobs.conflicts, found));
    if (*found == ANSWER_NO && unsettled && solver_blames(theory->sat, asking))
      break;
    if (*found != ANSWER_YES)
      return CM_OK;
    TRY(justify(&check, assumed, count));
    TRY(check_assignment(&check, asking, budget, found));
    if (*found == ANSWER_YES) {
      theory->solved = true;
      *found = check.guessed ? ANSWER_UNKNOWN : ANSWER_YES;
      return CM_OK;
    }
    unsettled += *found == ANSWER_UNKNOWN;
  }
  *found = ANSWER_UNKNOWN;
  return CM_OK;
}
