#include "kernel/spec/fault/detection_counts.h"

#include <assert.h>

enum { BEFORE = 1, AFTER = 2 };

static void give_owner(detection_counts *counts, uint32_t index, uint32_t owner) {
  fault_detection *own = &counts->detections[index];
  own->owner = owner;
  if (owner == REVEALED_BY_SEVERAL)
    return;
  essential_faults *held = &counts->essentials[owner];
  own->next = held->first;
  own->previous = NO_INDEX;
  if (held->first != NO_INDEX)
    counts->detections[held->first].previous = index;
  held->first = index;
  held->count++;
}

static void take_from_owner(detection_counts *counts, uint32_t index) {
  const fault_detection *own = &counts->detections[index];
  essential_faults *held = &counts->essentials[own->owner];
  assert(own->owner < REVEALED_BY_SEVERAL && held->count > 0);
  *(own->previous == NO_INDEX ? &held->first : &counts->detections[own->previous].next) = own->next;
  if (own->next != NO_INDEX)
    counts->detections[own->next].previous = own->previous;
  held->count--;
}

static void record_gain(detection_counts *counts, uint32_t index, uint32_t rule) {
  const fault_detection *own = &counts->detections[index];
  if (own->owner == NO_INDEX) {
    uint32_t last = counts->unrevealed.items[--counts->unrevealed.count];
    counts->unrevealed.items[own->next] = last;
    rule_copy(&counts->guides, own->next, rule_at(&counts->guides, --counts->guides.matrix.rows));
    counts->detections[last].next = own->next;
    give_owner(counts, index, rule);
  } else if (own->owner != REVEALED_BY_SEVERAL) {
    take_from_owner(counts, index);
    give_owner(counts, index, REVEALED_BY_SEVERAL);
  }
}

static cm_status record_loss(detection_counts *counts, uint32_t index, uint32_t rule) {
  fault_detection *own = &counts->detections[index];
  if (own->owner == REVEALED_BY_SEVERAL) {
    give_owner(counts, index, sole_revealer(&counts->sim, index, rule_count(&counts->rules)));
    return CM_OK;
  }
  assert(own->owner == rule);
  take_from_owner(counts, index);
  own->owner = NO_INDEX;
  own->next = (uint32_t)counts->unrevealed.count;
  PUSH(counts->arena, counts->unrevealed, index);
  return rules_add(&counts->guides, rule_at(&counts->rules, rule));
}

/* Sets a rule's bit in one row, and returns the bit before and after. */
static uint8_t overwrite(const bit_matrix *rows, size_t row, size_t rule, bool value) {
  uint64_t *word = &matrix_row(rows, row)[rule / WORD_BITS];
  bool before = *word >> (rule % WORD_BITS) & 1;
  *word ^= (uint64_t)(before != value) << (rule % WORD_BITS);
  return (uint8_t)(before * BEFORE + value * AFTER);
}

/* Gives a rule the simulation of another, or without `from` that of one that reveals nothing. */
static void overwrite_simulation(detection_counts *counts, size_t rule, const simulator *from,
                                 size_t other) {
  simulator *sim = &counts->sim;
  for (size_t gate = 0; gate < sim->values.rows; gate++) {
    bool value = from && bit_get(matrix_row(&from->values, gate), other);
    uint8_t both = overwrite(&sim->values, gate, rule, value);
    counts->both_values[gate_wire(gate)] = both;
    counts->both_values[wire_not(gate_wire(gate))] = both ^ (BEFORE | AFTER);
  }
  for (size_t at = 0; at < sim->seen.rows; at++)
    counts->both_seen[at] =
        overwrite(&sim->seen, at, rule, from && bit_get(matrix_row(&from->seen, at), other));
  sim->work += 3 * (sim->values.rows + sim->seen.rows);
}

static cm_status record_changes(detection_counts *counts, uint32_t rule) {
  const fault_list *list = counts->sim.list;
  const uint8_t *values = counts->both_values;
  for (size_t at = 0; at < place_count(list); at++) {
    uint8_t seen = counts->both_seen[at];
    if (!seen)
      continue;
    const place *here = &list->places.items[at];
    uint8_t right = values[here->right];
    counts->sim.work += 4 + here[1].first_fault - here->first_fault;
    for (uint32_t index = here->first_fault, end = here[1].first_fault; index < end; index++) {
      uint8_t revealed = seen & (right ^ values[list->faults.items[index].wrong]);
      if (revealed != BEFORE && revealed != AFTER)
        continue;
      counts->sim.work += 8;
      if (revealed == AFTER)
        record_gain(counts, index, rule);
      else
        TRY(record_loss(counts, index, rule));
    }
  }
  return CM_OK;
}

cm_status detection_counts_replace(detection_counts *counts, uint32_t rule, const simulator *trial,
                                   const uint64_t *lanes, size_t lane) {
  overwrite_simulation(counts, rule, trial, lane);
  TRY(record_changes(counts, rule));
  lane_to_rule(&counts->rules, lanes, lane, rule_at(&counts->rules, rule));
  return CM_OK;
}

cm_status detection_counts_drop(detection_counts *counts, uint32_t rule) {
  overwrite_simulation(counts, rule, NULL, 0);
  TRY(record_changes(counts, rule));
  assert(counts->essentials[rule].count == 0);
  size_t last = --counts->rules.matrix.rows;
  overwrite_simulation(counts, rule, &counts->sim, last);
  overwrite_simulation(counts, last, NULL, 0);
  rule_copy(&counts->rules, rule, rule_at(&counts->rules, last));
  counts->essentials[rule] = counts->essentials[last];
  for (uint32_t at = counts->essentials[rule].first; at != NO_INDEX;
       at = counts->detections[at].next)
    counts->detections[at].owner = rule;
  return CM_OK;
}

cm_status detection_counts_open(job *job, arena *arena, const fault_list *list,
                                const rule_list *rules, const index_list *revealable,
                                detection_counts *counts) {
  size_t count = rule_count(rules);
  *counts = (detection_counts){.arena = arena,
                               .rules = rule_list_of(arena, &list->space),
                               .guides = rule_list_of(arena, &list->space)};
  ALLOC(arena, counts->detections, list->faults.count);
  ALLOC(arena, counts->essentials, count);
  ALLOC(arena, counts->both_values, 2 * list->space.logic.gates.count);
  ALLOC(arena, counts->both_seen, place_count(list));
  for (size_t i = 0; i < count; i++) {
    TRY(rules_add(&counts->rules, rule_at(rules, i)));
    counts->essentials[i].first = NO_INDEX;
  }
  TRY(simulator_open(job, arena, list, count, &counts->sim));
  TRY(simulate_rules(&counts->sim, rules, 0));
  for (size_t i = 0; i < revealable->count; i++) {
    uint32_t index = revealable->items[i], owner = sole_revealer(&counts->sim, index, count);
    if (owner == NO_INDEX)
      return fail(job, CM_INTERNAL, "a fault was lost on the way to the search");
    give_owner(counts, index, owner);
    counts->detections[index].weight = 1;
  }
  counts->sim.work = 0;
  return job_poll(job);
}
