/* Valid rows found so far vouch for most tuples, a word of rows at a time. The solver is asked only
   about the rest, and each yes adds a row. */
#include <stdlib.h>

#include "base/bits.h"
#include "base/random.h"
#include "kernel/params/check.h"

enum {
  MOST_NOTES = 20,     /* tuples that are named */
  LONGEST_CHECKED = 6, /* whatever the strength */
  WITNESS_WORDS = 16,  /* of the valid rows that are remembered */
};

typedef struct witnessed_value {
  uint32_t parameter;
  const value *value;
  uint64_t rows[WITNESS_WORDS]; /* those that have it; the oldest make way */
} witnessed_value;

typedef struct tuple_search {
  params_checker *look;
  LIST(witnessed_value) candidates; /* the possible values of the constrained inputs, in order */
  index_list *naming;               /* for each parameter, the constraints that name it */
  size_t row_count, notes, size;
  const witnessed_value *chosen[LONGEST_CHECKED];
  wire wires[LONGEST_CHECKED + 1];
  rng random;
} tuple_search;

static cm_status list_candidates(tuple_search *search) {
  const params_checker *look = search->look;
  for (uint32_t p = 0; p < look->model->parameters.count; p++) {
    const parameter *each = &look->model->parameters.items[p];
    if (each->result || !parameter_is_marked(each, look->constrained))
      continue;
    for (size_t v = 0; v < each->values.count; v++)
      if (!look->impossible[p][v] && !each->values.items[v].absent)
        PUSH(look->arena, search->candidates,
             (witnessed_value){.parameter = p, .value = &each->values.items[v]});
  }
  return CM_OK;
}

static cm_status index_constraints(tuple_search *search) {
  const params *model = search->look->model;
  arena *arena = search->look->arena;
  uint32_t *owner, *last_visit;
  ALLOC(arena, owner, model->logic.gates.count);
  ALLOC(arena, last_visit, model->logic.gates.count);
  ALLOC(arena, search->naming, model->parameters.count);
  for (uint32_t p = 0; p < model->parameters.count; p++)
    for (size_t v = 0; v < model->parameters.items[p].values.count; v++)
      owner[wire_gate(params_holds(model, p, v))] = p;
  index_list pending = {0};
  for (uint32_t c = 0; c < model->constraints.count; c++) {
    PUSH(arena, pending, wire_gate(model->constraints.items[c].holds));
    while (pending.count) {
      uint32_t g = pending.items[--pending.count];
      const gate *each = &model->logic.gates.items[g];
      if (last_visit[g] == c + 1)
        continue;
      last_visit[g] = c + 1;
      index_list *list = &search->naming[owner[g]];
      if (each->op == GATE_INPUT && (!list->count || list->items[list->count - 1] != c))
        PUSH(arena, *list, c);
      for (size_t o = 0; o < each->count; o++)
        PUSH(arena, pending, wire_gate(gate_operands(&model->logic, each)[o]));
    }
  }
  return CM_OK;
}

static void add_witness(tuple_search *search) {
  solver *sat = search->look->sat;
  size_t row = search->row_count++ % ((size_t)WITNESS_WORDS * WORD_BITS);
  for (size_t i = 0; i < search->candidates.count; i++) {
    witnessed_value *each = &search->candidates.items[i];
    bit_clear(each->rows, row);
    if (solver_value(sat, each->value->holds))
      bit_set(each->rows, row);
  }
  for (size_t i = 0; i < search->candidates.count; i++)
    solver_prefer(sat,
                  wire_is(search->candidates.items[i].value->holds, rng_next(&search->random) & 1));
}

static bool has_witness(const tuple_search *search, size_t left_out) {
  for (size_t w = 0; w < WITNESS_WORDS; w++) {
    uint64_t rows = UINT64_MAX;
    for (size_t i = 0; i < search->size; i++)
      rows &= i == left_out ? UINT64_MAX : search->chosen[i]->rows[w];
    if (rows)
      return true;
  }
  return false;
}

/* Whether a valid row has the chosen values but for number `left_out`. */
static cm_status is_possible(tuple_search *search, size_t left_out, bool *possible) {
  *possible = has_witness(search, left_out);
  if (*possible)
    return CM_OK;
  size_t count = 0;
  for (size_t i = 0; i < search->size; i++)
    if (i != left_out)
      search->wires[count++] = search->chosen[i]->value->holds;
  TRY(solver_solve(search->look->sat, search->wires, count, possible));
  if (*possible)
    add_witness(search);
  return can_afford(search->look, 1) ? CM_OK : CM_STOP;
}

static int by_index(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool lists(const index_list *sorted, uint32_t wanted) {
  return sorted->count && bsearch(&wanted, sorted->items, sorted->count, sizeof wanted, by_index);
}

/* Whether one constraint forbids the chosen values by itself. It must name all their parameters. */
static cm_status is_stated(tuple_search *search, bool *stated) {
  TRY(open_unconstrained(&search->look->why));
  const index_list *suspects = &search->naming[search->chosen[0]->parameter];
  bool possible = true;
  for (size_t s = 0; s < suspects->count && possible; s++) {
    size_t named = 1;
    while (named < search->size &&
           lists(&search->naming[search->chosen[named]->parameter], suspects->items[s]))
      named++;
    if (named < search->size)
      continue;
    search->wires[search->size] = search->look->model->constraints.items[suspects->items[s]].holds;
    TRY(solver_solve(search->look->why.sat, search->wires, search->size + 1, &possible));
    if (!can_afford(search->look, 1))
      return CM_STOP;
  }
  *stated = !possible;
  return CM_OK;
}

static cm_status report_tuple(tuple_search *search) {
  params_checker *look = search->look;
  const parameter *parameters = look->model->parameters.items;
  if (search->notes++ == MOST_NOTES)
    return CM_STOP;
  const char *lines;
  TRY(explain_conflict(&look->why, search->wires, search->size, &lines));
  buffer values = {.arena = look->arena};
  for (size_t i = 0; i < search->size; i++)
    buffer_format(&values, "%s%s = %s",
                  !i                     ? ""
                  : i + 1 < search->size ? ", "
                                         : " and ",
                  parameters[search->chosen[i]->parameter].name,
                  search->chosen[i]->value->names.items[0]);
  NEED(buffer_string(&values));
  note(look->job, "impossible-tuple", parameters[search->chosen[0]->parameter].where,
       "%s can never occur together, because of %s", values.bytes, lines);
  return CM_OK;
}

static cm_status examine(tuple_search *search) {
  bool possible, stated;
  TRY(is_possible(search, SIZE_MAX, &possible));
  if (possible)
    return CM_OK;
  for (size_t left_out = 0; left_out < search->size && search->size > 2; left_out++) {
    TRY(is_possible(search, left_out, &possible));
    if (!possible)
      return CM_OK;
  }
  for (size_t i = 0; i < search->size; i++)
    search->wires[i] = search->chosen[i]->value->holds;
  TRY(is_stated(search, &stated));
  return stated ? CM_OK : report_tuple(search);
}

/* Chooses value number `place` of a tuple from candidate `first` on. */
static cm_status choose(tuple_search *search, size_t place, size_t first, bool has_negative) {
  if (place == search->size)
    return examine(search);
  params_checker *look = search->look;
  if (look->work_left <= search->candidates.count - first)
    return CM_STOP;
  look->work_left -= search->candidates.count - first;
  TRY(job_poll(look->job));
  for (size_t i = first; i < search->candidates.count; i++) {
    const witnessed_value *next = &search->candidates.items[i];
    if ((place && search->chosen[place - 1]->parameter == next->parameter) ||
        (has_negative && next->value->negative))
      continue;
    search->chosen[place] = next;
    TRY(choose(search, place + 1, i + 1, has_negative || next->value->negative));
  }
  return CM_OK;
}

cm_status find_impossible_tuples(params_checker *look, size_t strength) {
  tuple_search search = {.look = look, .random = rng_stream(0, 0)};
  TRY(list_candidates(&search));
  TRY(index_constraints(&search));
  cm_status status = CM_OK;
  for (search.size = 2; search.size <= MIN(strength, LONGEST_CHECKED) && status == CM_OK;
       search.size++)
    status = choose(&search, 0, 0, false);
  if (status == CM_STOP && search.notes > MOST_NOTES)
    note(look->job, "impossible-tuple", NOWHERE,
         "further combinations can never occur; only the first %d are named", MOST_NOTES);
  else if (status == CM_STOP)
    note(look->job, "unfinished-check", NOWHERE,
         "the model is large, so not every combination was checked for whether it can occur");
  return status == CM_STOP ? CM_OK : status;
}
