/* The counts are bit-sliced, so that one pass of an adder serves 64 faults. Beside each count lies
   the XOR of its rules' numbers, which names the rule once there is only one. */
#include "kernel/spec/fault/detection_counts.h"

#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/gate_word.h"

/* Where a fault is listed, while it is essential or lost; and the weight that it had gained when it
   was last lost. */
typedef struct fault_record {
  uint32_t position, weight;
} fault_record;

/* A word's slices: the faults with a count above 1, the digits of the counts, those of the XORs. */
enum { SEVERAL, COUNT_DIGITS };

static uint64_t *slices_of(const detection_counts *counts, size_t word) {
  return counts->slices + word * (COUNT_DIGITS + 2 * counts->digits);
}

static uint64_t revealed_once(const uint64_t *slices) {
  return slices[COUNT_DIGITS] & ~slices[SEVERAL];
}

static uint64_t revealed_never(const uint64_t *slices) {
  return ~(slices[COUNT_DIGITS] | slices[SEVERAL]);
}

static uint32_t xor_of_rules(const detection_counts *counts, const uint64_t *slices, unsigned bit) {
  uint32_t rules = 0;
  for (size_t digit = counts->digits; digit-- > 0;)
    rules = 2 * rules + (slices[COUNT_DIGITS + counts->digits + digit] >> bit & 1);
  return rules;
}

static void count_change(const detection_counts *counts, uint32_t rule, word_change change) {
  size_t digits = counts->digits;
  uint64_t *slices = slices_of(counts, change.word), *count = slices + COUNT_DIGITS;
  uint64_t changed = change.gained | change.lost, carry = changed, several = 0;
  for (size_t digit = 0; digit < digits; digit++) {
    uint64_t before = count[digit];
    count[digit] = before ^ carry;
    several |= digit > 0 ? before ^ carry : 0;
    carry &= before ^ change.lost;
    count[digits + digit] ^= changed & all_or_none(rule >> digit & 1);
  }
  slices[SEVERAL] = several;
}

static weighted_fault unlisted_fault(const detection_counts *counts, uint32_t bit) {
  return (weighted_fault){fault_bit_at(counts->rows, bit),
                          counts->records[bit].weight + STATIC_FIRST_WEIGHT};
}

static bool is_at_stem(const detection_counts *counts, weighted_fault each) {
  return counts->rows->conditions.items[each.at.condition].stem != NO_STEM;
}

static cm_status add_essential(detection_counts *counts, uint32_t rule, weighted_fault added) {
  essential_faults *own = &counts->essentials[rule];
  counts->records[added.at.bit].position = (uint32_t)own->faults.count;
  own->weight += added.weight;
  own->at_stems += is_at_stem(counts, added);
  PUSH(counts->arena, own->faults, added);
  return CM_OK;
}

static weighted_fault take_essential(detection_counts *counts, uint32_t rule, uint32_t bit) {
  essential_faults *own = &counts->essentials[rule];
  uint32_t position = counts->records[bit].position;
  weighted_fault taken = own->faults.items[position], last = own->faults.items[--own->faults.count];
  assert(taken.at.bit == bit);
  own->faults.items[position] = last;
  own->weight -= taken.weight;
  own->at_stems -= is_at_stem(counts, taken);
  counts->records[last.at.bit].position = position;
  return taken;
}

static cm_status add_lost(detection_counts *counts, uint32_t rule, weighted_fault added) {
  counts->records[added.at.bit].position = (uint32_t)counts->lost.count;
  PUSH(counts->arena, counts->lost, (lost_fault){added, rule, counts->round});
  return rules_add(&counts->guides, rule_at(&counts->rules, rule));
}

static weighted_fault take_lost(detection_counts *counts, uint32_t bit) {
  uint32_t position = counts->records[bit].position;
  weighted_fault taken = counts->lost.items[position].fault;
  assert(taken.at.bit == bit);
  lost_fault last = counts->lost.items[position] = counts->lost.items[--counts->lost.count];
  rule_copy(&counts->guides, position, rule_at(&counts->guides, --counts->guides.matrix.rows));
  counts->records[last.fault.at.bit].position = position;
  counts->records[bit].weight = taken.weight - STATIC_FIRST_WEIGHT;
  return taken;
}

static cm_status apply_change(detection_counts *counts, uint32_t rule, word_change change) {
  const uint64_t *slices = slices_of(counts, change.word);
  uint64_t was_once = revealed_once(slices);
  count_change(counts, rule, change);
  for (uint64_t bits = was_once ^ revealed_once(slices); bits; bits &= bits - 1) {
    unsigned low = lowest_one(bits);
    uint32_t bit = change.word * WORD_BITS + low;
    bool is_gained = change.gained >> low & 1, was_essential = was_once >> low & 1;
    if (is_gained && was_essential)
      take_essential(counts, xor_of_rules(counts, slices, low) ^ rule, bit);
    else if (is_gained)
      TRY(add_essential(counts, rule, take_lost(counts, bit)));
    else if (was_essential)
      TRY(add_lost(counts, rule, take_essential(counts, rule, bit)));
    else
      TRY(add_essential(counts, xor_of_rules(counts, slices, low), unlisted_fault(counts, bit)));
    counts->work += 20;
  }
  return CM_OK;
}

cm_status replace_rule(detection_counts *counts, uint32_t rule, simulated_rule after,
                       const change_list *changes) {
  for (size_t i = 0; i < changes->count; i++)
    TRY(apply_change(counts, rule, changes->items[i]));
  rule_copy(&counts->rules, rule, after.rule);
  memcpy(matrix_row(&counts->met, rule), after.met, counts->met.stride * sizeof *after.met);
  counts->work += 10 * changes->count;
  return CM_OK;
}

cm_status drop_rule(detection_counts *counts, uint32_t rule) {
  simulated_rule before = counted_rule(counts, rule), after = {before.rule, counts->nothing};
  TRY(list_changes(counts->arena, counts->rows, before, after, &counts->changes));
  return replace_rule(counts, rule, after, &counts->changes);
}

int64_t weigh_changes(const detection_counts *counts, const change_list *changes) {
  int64_t gain = 0;
  for (size_t i = 0; i < changes->count; i++) {
    const word_change *change = &changes->items[i];
    const uint64_t *slices = slices_of(counts, change->word);
    const fault_record *records = counts->records + (size_t)change->word * WORD_BITS;
    for (uint64_t bits = change->gained & revealed_never(slices); bits; bits &= bits - 1)
      gain += counts->lost.items[records[lowest_one(bits)].position].fault.weight;
    for (uint64_t bits = change->lost & revealed_once(slices); bits; bits &= bits - 1)
      gain -= records[lowest_one(bits)].weight + STATIC_FIRST_WEIGHT;
  }
  return gain;
}

void end_round(detection_counts *counts) {
  for (size_t i = 0; i < counts->lost.count; i++)
    counts->lost.items[i].fault.weight +=
        (uint32_t)divide_up(STATIC_ROUND_WEIGHT, counts->lost.count);
  counts->round++;
  counts->work += counts->lost.count;
}

static cm_status list_essentials(job *job, detection_counts *counts) {
  for (uint32_t word = 0; word < counts->rows->words.count; word++) {
    const uint64_t *slices = slices_of(counts, word);
    if (counts->rows->words.items[word] & revealed_never(slices))
      return fail(job, CM_INTERNAL, "a fault was lost on the way to the search");
    for (uint64_t bits = revealed_once(slices); bits; bits &= bits - 1)
      TRY(add_essential(counts, xor_of_rules(counts, slices, lowest_one(bits)),
                        unlisted_fault(counts, word * WORD_BITS + lowest_one(bits))));
  }
  return CM_OK;
}

cm_status detection_counts_open(job *job, arena *arena, const fault_rows *rows,
                                const rule_list *rules, bit_matrix met, detection_counts *counts) {
  rule_list none = {arena, {.columns = rules->matrix.columns, .stride = rules->matrix.stride}, 0};
  *counts = (detection_counts){arena, rows, none, met, .guides = none, .digits = 1};
  while (rule_count(rules) >> counts->digits)
    counts->digits++;
  TRY(rules_add_all(&counts->rules, rules));
  ALLOC(arena, counts->essentials, rule_count(rules));
  ALLOC(arena, counts->slices, rows->words.count * (COUNT_DIGITS + 2 * counts->digits));
  ALLOC(arena, counts->records, rows->words.count * WORD_BITS);
  ALLOC(arena, counts->nothing, met.stride);
  for (uint32_t rule = 0; rule < rule_count(rules); rule++) {
    simulated_rule added = counted_rule(counts, rule), before = {added.rule, counts->nothing};
    TRY(progress(job, "counting detections", (double)rule / (double)rule_count(rules)));
    TRY(list_changes(arena, rows, before, added, &counts->changes));
    for (size_t i = 0; i < counts->changes.count; i++)
      count_change(counts, rule, counts->changes.items[i]);
  }
  return list_essentials(job, counts);
}
