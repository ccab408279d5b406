#include "kernel/spec/decision/slips.h"

#include "base/limits.h"

typedef struct cell_slip_lister {
  arena *arena;
  cell_slips *list;
  cell_slip next;
  const input_clause *input;
  const input_entry *entry;
  step_set outside; /* the allowed steps that the entry lacks */
} cell_slip_lister;

/* Leaves out a slip that changes no allowed step. */
static cm_status add_slip(cell_slip_lister *lister, cell_slip_kind kind, int64_t low,
                          int64_t high) {
  cell_slip added = {lister->next.rule, lister->next.input, (uint8_t)kind, {low, high}};
  if (!(lister->list->kinds >> kind & 1) || low > high)
    return CM_OK;
  if (added.input < lister->list->index->inputs) {
    step_set changed = step_set_of(&added.steps);
    if (!step_sets_meet(&changed, slip_gains(&added) ? &lister->outside : &lister->entry->steps))
      return CM_OK;
  }
  PUSH(lister->arena, lister->list->slips, added);
  return CM_OK;
}

static cm_status add_far_gain(cell_slip_lister *lister, int64_t step) {
  bit_set(lister->list->far_gains + lister->next.input * lister->list->index->words,
          lister->next.rule);
  return add_slip(lister, CELL_VALUE_MORE, step, step);
}

static cm_status add_choice_slips(cell_slip_lister *lister) {
  const value_domain *domain = &lister->input->domain;
  const step_set *own = &lister->entry->steps, *outside = &lister->outside;
  uint64_t taken = step_set_size(own), left = step_set_size(outside);
  bool few = taken + left <= FEW_CHOICES;
  TRY(add_slip(lister, CELL_DASH, domain->low, domain_last_step(domain)));
  for (size_t i = 0; taken > 1 && i < own->count; i++) {
    step_interval run = own->items[i];
    for (int64_t step = run.low; step <= run.high; step++) {
      TRY(add_slip(lister, CELL_VALUE_LESS, step, step));
      step = few || taken <= left ? step : MAX(step, run.high - 1);
    }
  }
  for (size_t i = 0; left > 1 && i < outside->count; i++) {
    step_interval run = outside->items[i];
    if (few || left < taken) {
      for (int64_t step = run.low; step <= run.high; step++)
        TRY(add_far_gain(lister, step));
      continue;
    }
    bool after = step_set_holds(own, run.low - 1), before = step_set_holds(own, run.high + 1);
    if (after)
      TRY(add_slip(lister, CELL_VALUE_MORE, run.low, run.low));
    if (before && !(after && run.low == run.high))
      TRY(add_slip(lister, CELL_VALUE_MORE, run.high, run.high));
  }
  return CM_OK;
}

/* `room` is what the range could take in without its ends. */
static cm_status add_range_slips(cell_slip_lister *lister, step_interval halves,
                                 step_interval room) {
  step_interval typed = whole_steps(halves);
  step_interval own = {MAX(typed.low, room.low), MIN(typed.high, room.high)};
  bool has_low = own.low == typed.low, has_high = own.high == typed.high;
  if (own.low > own.high)
    return CM_OK;
  TRY(add_slip(lister, CELL_DASH, room.low, own.low - 1));
  TRY(add_slip(lister, CELL_DASH, own.high + 1, room.high));
  TRY(add_slip(lister, CELL_BOUND_OUT, MAX(own.low - 1, room.low), own.low - 1));
  TRY(add_slip(lister, CELL_BOUND_OUT, own.high + 1, MIN(own.high + 1, room.high)));
  if (!step_set_within(&lister->entry->steps, &(step_set){&own, 1, 1}))
    TRY(add_slip(lister, CELL_VALUE_LESS, own.low, own.high));
  if (own.low == own.high)
    return CM_OK;
  if (has_low)
    TRY(add_slip(lister, CELL_BOUND_IN, own.low, own.low));
  if (has_high)
    TRY(add_slip(lister, CELL_BOUND_IN, own.high, own.high));
  return CM_OK;
}

static cm_status add_number_slips(cell_slip_lister *lister) {
  const value_domain *domain = &lister->input->domain;
  const step_set *stated = &lister->entry->stated;
  for (size_t i = 0; i < stated->count; i++) {
    step_interval room = {domain->low, domain->high};
    if (i > 0)
      room.low = MAX(room.low, whole_steps(stated->items[i - 1]).high + 1);
    if (i + 1 < stated->count)
      room.high = MIN(room.high, whole_steps(stated->items[i + 1]).low - 1);
    TRY(add_range_slips(lister, stated->items[i], room));
  }
  int64_t null = domain->high + 1;
  if (stated->count == 0)
    return add_slip(lister, CELL_DASH, domain->low, domain->high);
  if (!domain->nullable)
    return CM_OK;
  return lister->entry->takes_null ? add_slip(lister, CELL_VALUE_LESS, null, null)
                                   : add_far_gain(lister, null);
}

static cm_status add_rule_slips(cell_slip_lister *lister, uint32_t rule) {
  cell_slips *list = lister->list;
  const rule_index *index = list->index;
  const decision_table *table = index->table;
  uint32_t *firsts = list->firsts + (size_t)rule * (index->inputs + 1);
  for (uint16_t i = 0; i < index->inputs; i++) {
    firsts[i] = (uint32_t)list->slips.count;
    lister->next = (cell_slip){.rule = rule, .input = i};
    lister->input = &table->inputs.items[i];
    lister->entry = entry_of(table, rule, i);
    if (!lister->entry->text || list->kinds == RULE_SLIPS)
      continue;
    TRY(step_set_split(lister->arena, &lister->input->allowed, &lister->entry->steps, NULL,
                       &lister->outside));
    TRY(is_ordered(&lister->input->domain) ? add_number_slips(lister) : add_choice_slips(lister));
  }
  firsts[index->inputs] = (uint32_t)list->slips.count;
  lister->next = (cell_slip){.rule = rule, .input = (uint16_t)index->inputs};
  if (table->policy == HIT_FIRST && rule + 1 < index->first_otherwise)
    TRY(add_slip(lister, CELL_WRONG_ORDER, 0, 0));
  TRY(add_slip(lister, CELL_LOST_RULE, 0, 0));
  TRY(add_slip(lister, CELL_WRONG_OUTPUT, 0, 0));
  firsts[index->inputs + 1] = (uint32_t)list->slips.count;
  return CM_OK;
}

cm_status list_cell_slips(job *job, arena *arena, const rule_index *index, unsigned kinds,
                          cell_slips *list) {
  *list = (cell_slips){index, .kinds = kinds};
  ALLOC(arena, list->firsts, (size_t)index->rules * (index->inputs + 1) + 1);
  ALLOC(arena, list->far_gains, index->inputs * index->words);
  cell_slip_lister lister = {arena, .list = list};
  for (uint32_t rule = 0; rule < index->rules; rule++) {
    TRY(job_poll(job));
    TRY(add_rule_slips(&lister, rule));
    if (list->slips.count > LIMIT_FAULTS)
      return refuse(job, index->table->where,
                    "the table is past the limit of %s faults; use --strategy rules",
                    grouped(LIMIT_FAULTS).text);
  }
  return CM_OK;
}

/* ---- From a slip to a test ----------------------------------------------------------------- */

/* Keeps the steps within an interval, in place. */
static void clip(step_set *steps, step_interval within) {
  size_t kept = 0;
  for (size_t i = 0; i < steps->count; i++) {
    step_interval each = {MAX(steps->items[i].low, within.low),
                          MIN(steps->items[i].high, within.high)};
    if (each.low <= each.high)
      steps->items[kept++] = each;
  }
  steps->count = kept;
}

cm_status narrow_to_slip(arena *arena, const rule_index *index, const cell_slip *slip, size_t input,
                         const step_set *steps, step_set *room) {
  const step_set *own = &entry_of(index->table, slip->rule, input)->steps;
  bool outside = input == slip->input && slip_gains(slip);
  TRY(step_set_split(arena, steps, own, outside ? NULL : room, outside ? room : NULL));
  if (input == slip->input)
    clip(room, slip->steps);
  if (slip->kind != CELL_WRONG_ORDER)
    return CM_OK;
  return step_set_intersect(arena, room, &entry_of(index->table, slip->rule + 1, input)->steps);
}

cm_status find_revealing_test(box_search *search, arena *arena, const cell_slip *slip, rng *random,
                              bool *found) {
  const rule_index *index = search->index;
  search_within(search, slip->rule);
  for (size_t i = 0; i < index->inputs; i++) {
    if (i != slip->input && slip->kind != CELL_WRONG_ORDER)
      continue;
    search->box[i] = (step_set){0};
    TRY(narrow_to_slip(arena, index, slip, i, &index->table->inputs.items[i].allowed,
                       &search->box[i]));
  }
  if (slip->kind == CELL_WRONG_OUTPUT)
    ask_to_avoid(search, rank_start(index, slip->rule));
  else
    ask_to_matter(search, slip->rule);
  return find_test(search, random, found);
}

/* ---- From a test to its slips -------------------------------------------------------------- */

/* Whether the outputs would change without the rule that decides. */
static bool first_matters(const rule_match *match) {
  const rule_index *index = match->index;
  return match->first < index->rules &&
         index->outcomes[next_rule(index, match->matching, match->first + 1)] !=
             index->outcomes[match->first];
}

static bool changes_step(const rule_match *match, const cell_slip *slip) {
  return slip->input == match->index->inputs || (match->steps[slip->input] >= slip->steps.low &&
                                                 match->steps[slip->input] <= slip->steps.high);
}

/* For a slip of the rule that decides, given that this rule matters. */
static bool loses_test(const rule_match *match, const cell_slip *slip) {
  if (slip->kind == CELL_WRONG_ORDER)
    return bit_get(match->matching, slip->rule + 1);
  return slip->kind != CELL_WRONG_OUTPUT && !slip_gains(slip) && changes_step(match, slip);
}

bool match_reveals(const rule_match *match, const cell_slip *slip) {
  const rule_index *index = match->index;
  if (slip->kind == CELL_WRONG_OUTPUT)
    return rule_applies(match, slip->rule);
  if (!slip_gains(slip))
    return slip->rule == match->first && loses_test(match, slip) && first_matters(match);
  return changes_step(match, slip) && bit_get(match->near, slip->rule) &&
         !bit_get(class_column(index, slip->input, match->classes[slip->input]), slip->rule) &&
         slip->rule < rank_end(index, match->first) &&
         index->outcomes[slip->rule] != index->outcomes[match->first];
}

static cm_status list_losses(arena *arena, const cell_slips *list, const rule_match *match,
                             index_list *revealed) {
  const rule_index *index = list->index;
  for (uint32_t rule = match->first; rule < rank_end(index, match->first);
       rule = next_rule(index, match->matching, rule + 1))
    PUSH(arena, *revealed, first_slip(list, rule + 1, 0) - 1);
  if (!first_matters(match))
    return CM_OK;
  for (uint32_t i = first_slip(list, match->first, 0); i < first_slip(list, match->first + 1, 0);
       i++)
    if (loses_test(match, &list->slips.items[i]))
      PUSH(arena, *revealed, i);
  return CM_OK;
}

/* Of the rules in one word of `match->near`, those that miss the test by this input. */
static cm_status list_gains(arena *arena, const cell_slips *list, const rule_match *match,
                            const uint64_t *dashes, size_t word, size_t input,
                            index_list *revealed) {
  const rule_index *index = list->index;
  size_t class = match->classes[input], at = input * index->words + word;
  uint64_t missing = match->near[word] & ~class_column(index, input, class)[word];
  if (!missing)
    return CM_OK;
  uint64_t beside = class_column(index, input, class - (class > 0))[word] |
                    class_column(index, input, MIN(class + 1, class_count(index, input) - 1))[word];
  for (missing &= beside | list->far_gains[at] | dashes[at]; missing; missing &= missing - 1) {
    size_t rule = word * WORD_BITS + lowest_one(missing);
    for (uint32_t i = first_slip(list, rule, input); i < first_slip(list, rule, input + 1); i++) {
      const cell_slip *slip = &list->slips.items[i];
      if (slip_gains(slip) && changes_step(match, slip))
        PUSH(arena, *revealed, i);
    }
  }
  return CM_OK;
}

cm_status list_revealed(arena *arena, const cell_slips *list, rule_match *match,
                        const uint64_t *dashes, index_list *revealed) {
  const rule_index *index = list->index;
  revealed->count = 0;
  TRY(list_losses(arena, list, match, revealed));
  if (list->kinds == RULE_SLIPS)
    return CM_OK;
  remove_rules(index, match->near, rules_alike(index, match->first));
  keep_rules_between(index, match->near, 0, rank_end(index, match->first));
  for (size_t word = 0; word < index->words; word++)
    for (size_t input = 0; match->near[word] && input < index->inputs; input++)
      TRY(list_gains(arena, list, match, dashes, word, input, revealed));
  return CM_OK;
}
