#include "kernel/spec/decision/rule_index.h"

#include <assert.h>

#include "base/sort.h"

/* Unsigned words in the order of the steps. */
#define STEP_BIAS (UINT64_C(1) << 63)

static cm_status find_classes(arena *arena, const rule_index *index, size_t input,
                              class_columns *columns) {
  const value_domain *domain = &index->table->inputs.items[input].domain;
  struct arena *scratch;
  LIST(uint64_t) cuts = {0};
  NEED(scratch = arena_child(arena));
  PUSH(scratch, cuts, (uint64_t)domain->low + STEP_BIAS);
  PUSH(scratch, cuts, (uint64_t)(domain->high + 1) + STEP_BIAS);
  PUSH(scratch, cuts, (uint64_t)(domain_last_step(domain) + 1) + STEP_BIAS);
  for (uint32_t rule = 0; rule <= index->rules; rule++) {
    const step_set *steps = rule < index->rules ? &entry_of(index->table, rule, input)->steps
                                                : &index->table->inputs.items[input].allowed;
    for (size_t i = 0; i < steps->count; i++) {
      PUSH(scratch, cuts, (uint64_t)steps->items[i].low + STEP_BIAS);
      PUSH(scratch, cuts, (uint64_t)(steps->items[i].high + 1) + STEP_BIAS);
    }
  }
  sort_words(cuts.items, cuts.count);
  for (size_t i = 0; i < cuts.count; i++)
    if (i == 0 || cuts.items[i] != cuts.items[i - 1])
      PUSH(arena, columns->starts, (int64_t)(cuts.items[i] - STEP_BIAS));
  arena_free(scratch);
  return CM_OK;
}

/* Marks where each entry begins and ends; a running XOR then fills the classes between. */
static cm_status fill_columns(arena *arena, const rule_index *index, size_t input,
                              class_columns *columns) {
  size_t words = index->words, count = class_count(index, input);
  uint64_t *bits;
  ALLOC(arena, bits, (count + 1) * words);
  for (uint32_t rule = 0; rule < index->rules; rule++) {
    const step_set *steps = &entry_of(index->table, rule, input)->steps;
    for (size_t i = 0; i < steps->count; i++) {
      bit_set(bits + class_of_step(index, input, steps->items[i].low) * words, rule);
      bit_set(bits + (class_of_step(index, input, steps->items[i].high) + 1) * words, rule);
    }
  }
  for (uint64_t *column = bits + words; column < bits + count * words; column += words)
    combine_rules(index, TRUTH(TRUTH_A ^ TRUTH_B), column, column - words, column);
  columns->levels[0] = bits;
  for (size_t level = 1; level < COLUMN_LEVELS; level++) {
    count /= COLUMN_FAN_OUT;
    ALLOC(arena, columns->levels[level], count * words);
    for (size_t i = 0; i < count * COLUMN_FAN_OUT; i++)
      unite_rules(index, columns->levels[level] + i / COLUMN_FAN_OUT * words,
                  columns->levels[level - 1] + i * words);
  }
  return CM_OK;
}

static cm_status number_outcomes(arena *arena, rule_index *index) {
  size_t outputs = index->table->outputs.count;
  map known = {.arena = arena};
  rational *key;
  ALLOC(arena, key, outputs);
  ALLOC(arena, index->outcomes, index->rules + 1);
  for (uint32_t rule = 0; rule <= index->rules; rule++) {
    for (size_t i = 0; i < outputs; i++)
      key[i] = rational_reduce(output_of(index->table, rule, i));
    index->outcomes[rule] = (uint32_t)known.count;
    TRY(map_intern(&known, (slice){(char *)key, outputs * sizeof *key}, &index->outcomes[rule]));
  }
  ALLOC(arena, index->alike, known.count * index->words);
  for (uint32_t rule = 0; rule < index->rules; rule++)
    bit_set(index->alike + index->outcomes[rule] * index->words, rule);
  return CM_OK;
}

static cm_status look_for_rivals(job *job, arena *arena, rule_index *index) {
  uint64_t *rivals, *spare;
  NEED(rivals = new_column(arena, index));
  NEED(spare = new_column(arena, index));
  for (uint32_t rule = 0; rule < index->rules && !index->has_rivals; rule++) {
    TRY(job_poll(job));
    find_rival_rules(index, rule, rivals, spare);
    index->has_rivals = next_rule(index, rivals, 0) < index->rules;
  }
  return CM_OK;
}

cm_status index_rules(job *job, arena *arena, const decision_table *table, rule_index *index) {
  *index =
      (rule_index){table, simd_best(), (uint32_t)table->rules.count, (uint32_t)table->inputs.count,
                   .words = column_words(table->rules.count + 1)};
  NEED(index->all = new_column(arena, index));
  for (uint32_t rule = 0; rule < index->rules; rule++) {
    bit_set(index->all, rule);
    index->first_otherwise += !table->rules.items[rule].head.otherwise;
  }
  ALLOC(arena, index->columns, index->inputs);
  for (size_t i = 0; i < index->inputs; i++) {
    TRY(job_poll(job));
    TRY(find_classes(arena, index, i, &index->columns[i]));
    TRY(fill_columns(arena, index, i, &index->columns[i]));
  }
  TRY(number_outcomes(arena, index));
  return table->policy >= HIT_FIRST ? CM_OK : look_for_rivals(job, arena, index);
}

size_t class_of_step(const rule_index *index, size_t input, int64_t step) {
  const int64_t *starts = index->columns[input].starts.items;
  size_t first = 0;
  assert(step >= starts[0] && step < starts[class_count(index, input)]);
  for (size_t left = class_count(index, input); left > 1; left -= left / 2)
    first += starts[first + left / 2] <= step ? left / 2 : 0;
  return first;
}

void keep_rules_between(const rule_index *index, uint64_t *set, uint32_t first, uint32_t end) {
  memset(set, 0, first / WORD_BITS * sizeof *set);
  set[first / WORD_BITS] &= ~low_ones(first % WORD_BITS);
  set[end / WORD_BITS] &= low_ones(end % WORD_BITS);
  memset(set + end / WORD_BITS + 1, 0, (index->words - end / WORD_BITS - 1) * sizeof *set);
}

uint32_t next_rule(const rule_index *index, const uint64_t *set, uint32_t from) {
  uint64_t ahead = ~low_ones(from % WORD_BITS);
  for (size_t word = from / WORD_BITS; word * WORD_BITS < index->rules; word++, ahead = UINT64_MAX)
    if (set[word] & ahead)
      return (uint32_t)(word * WORD_BITS + lowest_one(set[word] & ahead));
  return index->rules;
}

/* The classes from `first` to before `end`, by the fewest columns, as in a segment tree. */
static void add_classes(const rule_index *index, const class_columns *columns, size_t first,
                        size_t end, uint64_t *found) {
  for (size_t level = 0; first < end; level++, first /= COLUMN_FAN_OUT, end /= COLUMN_FAN_OUT) {
    while (first < end && (first % COLUMN_FAN_OUT || level + 1 == COLUMN_LEVELS))
      unite_rules(index, found, columns->levels[level] + first++ * index->words);
    while (first < end && end % COLUMN_FAN_OUT)
      unite_rules(index, found, columns->levels[level] + --end * index->words);
  }
}

void find_rules_meeting(const rule_index *index, size_t input, const step_set *steps,
                        uint64_t *found) {
  memset(found, 0, index->words * sizeof *found);
  for (size_t i = 0; i < steps->count; i++)
    add_classes(index, &index->columns[input], class_of_step(index, input, steps->items[i].low),
                class_of_step(index, input, steps->items[i].high) + 1, found);
}

void find_rival_rules(const rule_index *index, uint32_t rule, uint64_t *rivals, uint64_t *spare) {
  copy_rules(index, rivals, index->all);
  keep_rules_between(index, rivals, rank_start(index, rule), rank_end(index, rule));
  bit_clear(rivals, rule);
  if (index->table->policy == HIT_ANY)
    remove_rules(index, rivals, rules_alike(index, rule));
  for (size_t i = 0; i < index->inputs && next_rule(index, rivals, 0) < index->rules; i++) {
    find_rules_meeting(index, i, &entry_of(index->table, rule, i)->steps, spare);
    intersect_rules(index, rivals, spare);
  }
}

cm_status match_open(arena *arena, const rule_index *index, rule_match *match) {
  *match = (rule_match){.index = index};
  ALLOC(arena, match->classes, index->inputs);
  NEED(match->matching = new_column(arena, index));
  NEED(match->near = new_column(arena, index));
  return CM_OK;
}

static uint32_t find_rival(const rule_match *match) {
  const rule_index *index = match->index;
  uint32_t end = rank_end(index, match->first);
  for (uint32_t rule = match->first; rule < end;) {
    rule = next_rule(index, match->matching, rule + 1);
    if (rule < end && (index->table->policy == HIT_UNIQUE ||
                       index->outcomes[rule] != index->outcomes[match->first]))
      return rule;
  }
  return index->rules;
}

void match_test(rule_match *match, const int64_t *steps) {
  const rule_index *index = match->index;
  match->steps = steps;
  copy_rules(index, match->matching, index->all);
  copy_rules(index, match->near, index->all);
  for (size_t i = 0; i < index->inputs; i++) {
    match->classes[i] = (uint32_t)class_of_step(index, i, steps[i]);
    const uint64_t *column = class_column(index, i, match->classes[i]);
    combine_rules(index, TRUTH((TRUTH_A & TRUTH_B) | TRUTH_C), match->near, column,
                  match->matching);
    intersect_rules(index, match->matching, column);
  }
  match->first = next_rule(index, match->matching, 0);
  match->rival = index->has_rivals ? find_rival(match) : index->rules;
}
