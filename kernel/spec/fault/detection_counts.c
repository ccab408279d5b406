/* The counts are bit-sliced, so that one pass of an adder serves 64 faults. Beside each count lies
   the XOR of its rules' numbers, which names the rule once there is only one. */
#include "kernel/spec/fault/detection_counts.h"

#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/parallel_fault.h"
#include "kernel/spec/gate_word.h"

/* Where a fault is listed, while it is essential or lost; and the weight that it had gained when it
   was last lost. */
typedef struct fault_record {
  uint32_t position, weight;
} fault_record;

/* The counts of a word's faults in two digits, where 3 stands for any more too. */
typedef struct capped_counts {
  uint64_t low, high;
} capped_counts;

static uint64_t revealed_never(capped_counts word) { return ~(word.low | word.high); }
static uint64_t revealed_once(capped_counts word) { return word.low & ~word.high; }
static uint64_t revealed_often(capped_counts word) { return word.low & word.high; }

/* One binary digit of 64 counts, and of their XORs. */
typedef struct digit_slice {
  uint64_t count, rules;
} digit_slice;

static digit_slice *slices_of(const detection_counts *counts, size_t word) {
  return counts->slices + word * counts->digits;
}

static uint32_t xor_of_rules(const detection_counts *counts, uint32_t bit) {
  const digit_slice *slices = slices_of(counts, bit / WORD_BITS);
  uint32_t rules = 0;
  for (size_t digit = counts->digits; digit-- > 0;)
    rules = 2 * rules + (slices[digit].rules >> bit % WORD_BITS & 1);
  return rules;
}

static void count_change(const detection_counts *counts, uint32_t rule, word_change change) {
  digit_slice *slices = slices_of(counts, change.word);
  uint64_t changed = change.gained | change.lost, carry = changed, many = 0;
  for (size_t digit = 0, digits = counts->digits; digit < digits; digit++, rule /= 2) {
    uint64_t before = slices[digit].count;
    slices[digit].count = before ^ carry;
    slices[digit].rules ^= changed & all_or_none(rule & 1);
    many |= digit > 1 ? before ^ carry : 0;
    carry &= before ^ change.lost;
  }
  capped_counts after = {slices[0].count | many, slices[1].count | many};
  capped_counts *capped = &counts->capped[change.word];
  /* Other cores read these, and would have to fetch them again after any store. */
  if ((after.low ^ capped->low) | (after.high ^ capped->high))
    *capped = after;
}

static weighted_fault unlisted_fault(const detection_counts *counts, uint32_t bit) {
  return (weighted_fault){fault_bit_at(counts->rows, bit),
                          counts->records[bit].weight + REDUCE_FIRST_WEIGHT};
}

static cm_status add_essential(detection_counts *counts, uint32_t rule, weighted_fault added) {
  essential_faults *own = &counts->essentials[rule];
  counts->records[added.at.bit].position = (uint32_t)own->faults.count;
  own->weight += added.weight;
  own->at_stems += added.at.stem != NO_STEM;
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
  own->at_stems -= taken.at.stem != NO_STEM;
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
  counts->records[bit].weight = taken.weight - REDUCE_FIRST_WEIGHT;
  return taken;
}

static cm_status apply_change(detection_counts *counts, uint32_t rule, word_change change) {
  const capped_counts *capped = &counts->capped[change.word];
  uint64_t was_once = revealed_once(*capped);
  count_change(counts, rule, change);
  for (uint64_t bits = was_once ^ revealed_once(*capped); bits; bits &= bits - 1) {
    unsigned low = lowest_one(bits);
    uint32_t bit = change.word * WORD_BITS + low;
    bool is_gained = change.gained >> low & 1, was_essential = was_once >> low & 1;
    if (is_gained && was_essential)
      take_essential(counts, xor_of_rules(counts, bit) ^ rule, bit);
    else if (is_gained)
      TRY(add_essential(counts, rule, take_lost(counts, bit)));
    else if (was_essential)
      TRY(add_lost(counts, rule, take_essential(counts, rule, bit)));
    else
      TRY(add_essential(counts, xor_of_rules(counts, bit), unlisted_fault(counts, bit)));
    counts->work += 20;
  }
  return CM_OK;
}

static cm_status apply_changes(detection_counts *counts, uint32_t rule,
                               const change_list *changes) {
  for (size_t i = 0; i < changes->count; i++)
    TRY(apply_change(counts, rule, changes->items[i]));
  counts->work += 10 * changes->count;
  return CM_OK;
}

cm_status replace_rule(detection_counts *counts, uint32_t rule, simulated_rule after,
                       const change_list *changes) {
  TRY(apply_changes(counts, rule, changes));
  rule_copy(&counts->rules, rule, after.rule);
  memcpy(matrix_row(&counts->met, rule), after.met, counts->met.stride * sizeof *after.met);
  return CM_OK;
}

/* Lists the changes that put the rule into the suite, or take it out. */
static cm_status list_whole(detection_counts *counts, uint32_t rule, bool is_in) {
  simulated_rule in = counted_rule(counts, rule), out = {in.rule, counts->nothing};
  return list_changes(counts->arena, counts->rows, is_in ? out : in, is_in ? in : out,
                      &counts->changes);
}

cm_status count_rule(detection_counts *counts, uint32_t rule, bool is_in) {
  TRY(list_whole(counts, rule, is_in));
  return apply_changes(counts, rule, &counts->changes);
}

cm_status list_critical(arena *arena, const detection_counts *counts, const change_list *changes,
                        change_list *critical) {
  size_t count = 0;
  RESERVE(arena, *critical, changes->count + 1);
  for (size_t i = 0; i < changes->count; i++) {
    word_change change = critical->items[count] = changes->items[i];
    capped_counts capped = counts->capped[change.word];
    count +=
        ((change.gained & revealed_never(capped)) | (change.lost & ~revealed_often(capped))) != 0;
  }
  critical->count = count;
  return CM_OK;
}

int64_t weigh_changes(const detection_counts *counts, const change_list *changes) {
  int64_t gain = 0;
  for (size_t i = 0; i < changes->count; i++) {
    const word_change *change = &changes->items[i];
    capped_counts capped = counts->capped[change->word];
    const fault_record *records = counts->records + (size_t)change->word * WORD_BITS;
    for (uint64_t bits = change->gained & revealed_never(capped); bits; bits &= bits - 1)
      gain += counts->lost.items[records[lowest_one(bits)].position].fault.weight;
    for (uint64_t bits = change->lost & revealed_once(capped); bits; bits &= bits - 1)
      gain -= records[lowest_one(bits)].weight + REDUCE_FIRST_WEIGHT;
  }
  return gain;
}

void end_round(detection_counts *counts) {
  for (size_t i = 0; i < counts->lost.count; i++)
    counts->lost.items[i].fault.weight +=
        (uint32_t)divide_up(REDUCE_ROUND_WEIGHT, counts->lost.count);
  counts->round++;
  counts->work += counts->lost.count;
}

static cm_status list_essentials(job *job, detection_counts *counts) {
  for (uint32_t word = 0; word < counts->rows->words.count; word++) {
    if (counts->rows->words.items[word] & revealed_never(counts->capped[word]))
      return fail(job, CM_INTERNAL, "a fault was lost on the way to the search");
    for (uint64_t bits = revealed_once(counts->capped[word]); bits; bits &= bits - 1) {
      uint32_t bit = word * WORD_BITS + lowest_one(bits);
      TRY(add_essential(counts, xor_of_rules(counts, bit), unlisted_fault(counts, bit)));
    }
  }
  return CM_OK;
}

static cm_status make_room(arena *arena, const fault_rows *rows, const rule_list *rules,
                           detection_counts *counts) {
  rule_list none = rules_like(arena, rules);
  *counts = (detection_counts){arena, rows, none, .guides = none, .digits = 2};
  while (rule_count(rules) >> counts->digits)
    counts->digits++;
  TRY(rules_add_all(&counts->rules, rules));
  TRY(matrix_open(arena, rule_count(rules), rows->conditions.count, &counts->met));
  ALLOC(arena, counts->essentials, rule_count(rules));
  ALLOC(arena, counts->slices, rows->words.count * counts->digits);
  ALLOC(arena, counts->capped, rows->words.count);
  ALLOC(arena, counts->records, rows->words.count * WORD_BITS);
  ALLOC(arena, counts->nothing, counts->met.stride);
  return CM_OK;
}

cm_status detection_counts_open(job *job, arena *arena, size_t workers, const fault_rows *rows,
                                const rule_list *rules, detection_counts *counts) {
  TRY(make_room(arena, rows, rules, counts));
  TRY(simulate_conditions(job, arena, workers, rows, rules, &counts->met));
  for (uint32_t rule = 0; rule < rule_count(rules); rule++) {
    TRY(progress(job, "counting detections", (double)rule / (double)rule_count(rules)));
    TRY(list_whole(counts, rule, true));
    for (size_t i = 0; i < counts->changes.count; i++)
      count_change(counts, rule, counts->changes.items[i]);
  }
  return list_essentials(job, counts);
}

size_t counts_bytes(const detection_counts *counts) {
  return counts->rows->words.count *
             (counts->digits * sizeof *counts->slices + WORD_BITS * sizeof *counts->records) +
         counts->met.rows * counts->met.stride * sizeof *counts->met.words;
}

cm_status copy_counts(arena *arena, const detection_counts *original, detection_counts *copy) {
  size_t words = original->rows->words.count, rules = rule_count(&original->rules);
  if (!copy->arena)
    TRY(make_room(arena, original->rows, &original->rules, copy));
  copy->rules.matrix.rows = copy->guides.matrix.rows = 0;
  TRY(rules_add_all(&copy->rules, &original->rules));
  TRY(rules_add_all(&copy->guides, &original->guides));
  COPY_LIST(arena, copy->lost, original->lost);
  for (size_t rule = 0; rule < rules; rule++) {
    COPY_LIST(arena, copy->essentials[rule].faults, original->essentials[rule].faults);
    copy->essentials[rule].weight = original->essentials[rule].weight;
    copy->essentials[rule].at_stems = original->essentials[rule].at_stems;
  }
  memcpy(copy->met.words, original->met.words, rules * copy->met.stride * sizeof *copy->met.words);
  memcpy(copy->slices, original->slices, words * copy->digits * sizeof *copy->slices);
  memcpy(copy->capped, original->capped, words * sizeof *copy->capped);
  memcpy(copy->records, original->records, words * WORD_BITS * sizeof *copy->records);
  copy->round = original->round;
  copy->work += counts_bytes(copy) / 16;
  return CM_OK;
}
