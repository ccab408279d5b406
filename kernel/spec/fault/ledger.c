#include "kernel/spec/fault/ledger.h"

enum { BEFORE = 1, AFTER = 2 };

static void give_owner(ledger *books, uint32_t index, uint32_t owner) {
  account *own = &books->accounts[index];
  own->owner = owner;
  if (owner == REVEALED_BY_SEVERAL)
    return;
  holding *held = &books->holdings[owner];
  own->next = held->first;
  own->previous = NO_INDEX;
  if (held->first != NO_INDEX)
    books->accounts[held->first].previous = index;
  held->first = index;
  held->count++;
}

static void take_from_owner(ledger *books, uint32_t index) {
  const account *own = &books->accounts[index];
  holding *held = &books->holdings[own->owner];
  *(own->previous == NO_INDEX ? &held->first : &books->accounts[own->previous].next) = own->next;
  if (own->next != NO_INDEX)
    books->accounts[own->next].previous = own->previous;
  held->count--;
}

static void record_gain(ledger *books, uint32_t index, uint32_t rule) {
  const account *own = &books->accounts[index];
  if (own->owner == NO_INDEX) {
    uint32_t last = books->unrevealed.items[--books->unrevealed.count];
    books->unrevealed.items[own->next] = last;
    rule_copy(&books->guides, own->next, rule_at(&books->guides, --books->guides.matrix.rows));
    books->accounts[last].next = own->next;
    give_owner(books, index, rule);
  } else if (own->owner != REVEALED_BY_SEVERAL) {
    take_from_owner(books, index);
    give_owner(books, index, REVEALED_BY_SEVERAL);
  }
}

static cm_status record_loss(ledger *books, uint32_t index, uint32_t rule) {
  account *own = &books->accounts[index];
  if (own->owner == REVEALED_BY_SEVERAL) {
    give_owner(books, index, sole_revealer(&books->sim, index, rule_count(&books->rules)));
    return CM_OK;
  }
  take_from_owner(books, index);
  own->owner = NO_INDEX;
  own->next = (uint32_t)books->unrevealed.count;
  PUSH(books->arena, books->unrevealed, index);
  return rules_add(&books->guides, rule_at(&books->rules, rule));
}

/* Sets a rule's bit in one row, and returns the bit before and after. */
static uint8_t overwrite(const bit_matrix *rows, size_t row, size_t rule, bool value) {
  uint64_t *word = &matrix_row(rows, row)[rule / WORD_BITS];
  bool before = *word >> (rule % WORD_BITS) & 1;
  *word ^= (uint64_t)(before != value) << (rule % WORD_BITS);
  return (uint8_t)(before * BEFORE + value * AFTER);
}

/* Gives a rule the simulation of another, or without `from` that of one that reveals nothing. */
static void overwrite_simulation(ledger *books, size_t rule, const simulator *from, size_t other) {
  simulator *sim = &books->sim;
  for (size_t gate = 0; gate < sim->values.rows; gate++) {
    bool value = from && bit_get(matrix_row(&from->values, gate), other);
    uint8_t both = overwrite(&sim->values, gate, rule, value);
    books->both_values[gate_wire(gate)] = both;
    books->both_values[wire_not(gate_wire(gate))] = both ^ (BEFORE | AFTER);
  }
  for (size_t at = 0; at < sim->seen.rows; at++)
    books->both_seen[at] =
        overwrite(&sim->seen, at, rule, from && bit_get(matrix_row(&from->seen, at), other));
  sim->work += 3 * (sim->values.rows + sim->seen.rows);
}

static cm_status record_changes(ledger *books, uint32_t rule) {
  const fault_list *list = books->sim.list;
  const uint8_t *values = books->both_values;
  for (size_t at = 0; at < place_count(list); at++) {
    uint8_t seen = books->both_seen[at];
    if (!seen)
      continue;
    const place *here = &list->places.items[at];
    uint8_t right = values[here->right];
    books->sim.work += 4 + here[1].first_fault - here->first_fault;
    for (uint32_t index = here->first_fault, end = here[1].first_fault; index < end; index++) {
      uint8_t revealed = seen & (right ^ values[list->faults.items[index].wrong]);
      if (revealed != BEFORE && revealed != AFTER)
        continue;
      books->sim.work += 8;
      if (revealed == AFTER)
        record_gain(books, index, rule);
      else
        TRY(record_loss(books, index, rule));
    }
  }
  return CM_OK;
}

cm_status ledger_replace(ledger *books, uint32_t rule, const simulator *trial,
                         const uint64_t *lanes, size_t lane) {
  overwrite_simulation(books, rule, trial, lane);
  TRY(record_changes(books, rule));
  lane_to_rule(&books->rules, lanes, lane, rule_at(&books->rules, rule));
  return CM_OK;
}

cm_status ledger_drop(ledger *books, uint32_t rule) {
  overwrite_simulation(books, rule, NULL, 0);
  TRY(record_changes(books, rule));
  size_t last = --books->rules.matrix.rows;
  overwrite_simulation(books, rule, &books->sim, last);
  overwrite_simulation(books, last, NULL, 0);
  rule_copy(&books->rules, rule, rule_at(&books->rules, last));
  books->holdings[rule] = books->holdings[last];
  for (uint32_t at = books->holdings[rule].first; at != NO_INDEX; at = books->accounts[at].next)
    books->accounts[at].owner = rule;
  return CM_OK;
}

cm_status ledger_open(job *job, arena *arena, const fault_list *list, const rule_list *rules,
                      const index_list *revealable, ledger *books) {
  size_t count = rule_count(rules);
  *books = (ledger){.arena = arena,
                    .rules = rule_list_of(arena, &list->space),
                    .guides = rule_list_of(arena, &list->space)};
  ALLOC(arena, books->accounts, list->faults.count);
  ALLOC(arena, books->holdings, count);
  ALLOC(arena, books->both_values, 2 * list->space.logic.gates.count);
  ALLOC(arena, books->both_seen, place_count(list));
  for (size_t i = 0; i < count; i++) {
    TRY(rules_add(&books->rules, rule_at(rules, i)));
    books->holdings[i].first = NO_INDEX;
  }
  TRY(simulator_open(job, arena, list, count, &books->sim));
  TRY(simulate_rules(&books->sim, rules, 0));
  for (size_t i = 0; i < revealable->count; i++) {
    uint32_t index = revealable->items[i], owner = sole_revealer(&books->sim, index, count);
    if (owner == NO_INDEX)
      return fail(job, CM_INTERNAL, "a fault was lost on the way to the search");
    give_owner(books, index, owner);
    books->accounts[index].weight = 1;
  }
  books->sim.work = 0;
  return job_poll(job);
}
