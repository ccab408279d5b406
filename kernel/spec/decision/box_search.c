/* Davis, Logemann and Loveland's backtracking, on sets of steps: it splits the box along the
   entries of the rules that stand in the way, until none is left or one holds all of it. */
#include "kernel/spec/decision/box_search.h"

#include <stdlib.h>

#include "kernel/spec/decision/knobs.h"
#include "kernel/suite/effort.h"
#include "partition/workers.h"

/* A rule, or an excluded box, that meets the box. */
struct live_rule {
  const input_entry *entries;
  int32_t rule;         /* negative for an excluded box */
  uint32_t open;        /* the inputs in which the box passes its entry */
  uint32_t open_inputs; /* their XOR, which names the last one */
  bool wanted, unwanted;
};

struct box_halves {
  step_set outside, inside;
};

cm_status box_search_open(const request *request, arena *arena, const rule_index *index,
                          box_search *search) {
  search_budget effort = {.effort = MAX(request->settings->effort, 1)};
  *search =
      (box_search){request->job, arena, index, .most_work = budget_work(&effort, BOX_MOST_WORK)};
  ALLOC(arena, search->box, index->inputs);
  ALLOC(arena, search->steps, index->inputs);
  NEED(search->wanted = new_column(arena, index));
  NEED(search->unwanted = new_column(arena, index));
  NEED(search->meeting = new_column(arena, index));
  NEED(search->spare = new_column(arena, index));
  return match_open(arena, index, &search->match);
}

cm_status open_box_searches(const request *request, arena *arena, const rule_index *index,
                            box_search **searches, size_t *workers) {
  *workers = index->rules < RULES_WORTH_THREADS ? 1 : usable_workers(request->job);
  ALLOC(arena, *searches, *workers);
  for (size_t i = 0; i < *workers; i++) {
    struct arena *own;
    NEED(own = arena_child(arena));
    TRY(box_search_open(request, own, index, &(*searches)[i]));
  }
  return CM_OK;
}

void search_within(box_search *search, uint32_t rule) {
  const decision_table *table = search->index->table;
  for (size_t i = 0; i < table->inputs.count; i++)
    search->box[i] = rule < table->rules.count ? entry_of(table, rule, i)->steps
                                               : table->inputs.items[i].allowed;
}

void ask_to_avoid(box_search *search, uint32_t end) {
  const rule_index *index = search->index;
  memset(search->wanted, 0, index->words * sizeof *search->wanted);
  copy_rules(index, search->unwanted, index->all);
  keep_rules_between(index, search->unwanted, 0, end);
  search->gap_wanted = true;
}

void ask_to_matter(box_search *search, uint32_t rule) {
  const rule_index *index = search->index;
  ask_to_avoid(search, rank_start(index, rule));
  unite_rules(index, search->unwanted, rules_alike(index, rule));
  copy_rules(index, search->wanted, index->all);
  remove_rules(index, search->wanted, search->unwanted);
  bit_clear(search->unwanted, rule);
  search->gap_wanted = index->outcomes[index->rules] != index->outcomes[rule];
}

/* ---- The rules that meet the box ----------------------------------------------------------- */

static cm_status add_live(box_search *search, live_rule added) {
  for (uint32_t i = 0; i < search->index->inputs; i++) {
    const input_entry *entry = &added.entries[i];
    if (!entry->text || step_set_within(&search->box[i], &entry->steps))
      continue;
    if (!step_sets_meet(&search->box[i], &entry->steps))
      return CM_OK;
    added.open++;
    added.open_inputs ^= i;
  }
  search->work += (uint64_t)search->index->inputs * BOX_TICKS_PER_RULE;
  PUSH(search->arena, search->live, added);
  return CM_OK;
}

static bool must_avoid_conflicts(const box_search *search) {
  return search->index->has_rivals && !search->conflict_allowed;
}

static cm_status list_live_rules(box_search *search) {
  const rule_index *index = search->index;
  copy_rules(index, search->meeting, must_avoid_conflicts(search) ? index->all : search->wanted);
  unite_rules(index, search->meeting, search->unwanted);
  for (size_t i = 0; i < index->inputs; i++) {
    find_rules_meeting(index, i, &search->box[i], search->spare);
    intersect_rules(index, search->meeting, search->spare);
  }
  search->live.count = 0;
  search->work = 0;
  for (size_t i = 0; i < search->excluded.count; i++)
    TRY(add_live(search, (live_rule){search->excluded.items[i], -1, .unwanted = true}));
  FOR_EACH_RULE(rule, index, search->meeting)
  TRY(add_live(search, (live_rule){index->table->rules.items[rule].entries, (int32_t)rule,
                                   .wanted = bit_get(search->wanted, rule),
                                   .unwanted = bit_get(search->unwanted, rule)}));
  return CM_OK;
}

/* Counts the input as closed where it is now within an entry (`change` is -1), or undoes that. */
static void count_open(live_rule *rule, uint32_t input, const step_set *whole, const step_set *part,
                       int change) {
  const step_set *steps = &rule->entries[input].steps;
  if (step_set_within(part, steps) && !step_set_within(whole, steps)) {
    rule->open += (uint32_t)change;
    rule->open_inputs ^= input;
  }
}

/* Moves to the front those of the first `count` rules that meet the part, and says how many. */
static size_t keep_meeting(box_search *search, size_t count, uint32_t input, const step_set *part) {
  live_rule *live = search->live.items;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    live_rule each = live[i];
    if (each.entries[input].text) {
      if (!step_sets_meet(part, &each.entries[input].steps))
        continue;
      count_open(&each, input, &search->box[input], part, -1);
    }
    live[i] = live[kept];
    live[kept++] = each;
  }
  search->work += (count + part->count) * BOX_TICKS_PER_RULE;
  return kept;
}

/* ---- Splitting ----------------------------------------------------------------------------- */

/* What is left to search: the box, which the first `count` live rules meet. */
typedef struct box_node {
  size_t count, depth;
  const live_rule *goal;   /* the first wanted rule, or NULL */
  const live_rule *holder; /* for a valid test: a rule that applies in all of the box, or NULL */
} box_node;

static cm_status explore(box_search *search, size_t count, size_t depth);

static bool has_first_rank(const rule_index *index, const live_rule *rule) {
  return rule->rule >= 0 && (uint32_t)rule->rule < rank_end(index, 0);
}

/* The test must lie outside it: no wanted rule can come before it, or it would be in conflict. */
static bool is_in_the_way(const rule_index *index, const box_node *node, const live_rule *rule) {
  if (rule->unwanted && (!node->goal || rule->rule < node->goal->rule))
    return true;
  return node->holder && rule != node->holder && has_first_rank(index, rule) &&
         (index->table->policy == HIT_UNIQUE ||
          index->outcomes[rule->rule] != index->outcomes[node->holder->rule]);
}

static cm_status explore_part(box_search *search, const box_node *node, uint32_t input,
                              step_set part) {
  if (part.count == 0)
    return CM_OK;
  step_set whole = search->box[input];
  size_t kept = keep_meeting(search, node->count, input, &part);
  search->box[input] = part;
  cm_status status = explore(search, kept, node->depth + 1);
  search->box[input] = whole;
  TRY(status);
  for (size_t i = 0; i < kept; i++)
    if (search->live.items[i].entries[input].text)
      count_open(&search->live.items[i], input, &whole, &part, 1);
  return CM_OK;
}

/* Explores what lies outside the steps, and then perhaps what lies inside. */
static cm_status split_box(box_search *search, const box_node *node, uint32_t input,
                           const step_set *by, bool both) {
  if (node->depth == search->halves.count)
    PUSH(search->arena, search->halves, (box_halves){0});
  box_halves *room = &search->halves.items[node->depth];
  TRY(step_set_split(search->arena, &search->box[input], by, both ? &room->inside : NULL,
                     &room->outside));
  box_halves parts = *room;
  TRY(explore_part(search, node, input, parts.outside));
  return both ? explore_part(search, node, input, parts.inside) : CM_OK;
}

/* Unit propagation: leaves out at once all rules in the way that have only this input open. */
static cm_status avoid_units(box_search *search, const box_node *node, uint32_t input) {
  step_set *cuts = &search->cuts, *merged = &search->merged;
  cuts->count = merged->count = 0;
  for (size_t i = 0; i < node->count; i++) {
    const live_rule *rule = &search->live.items[i];
    if (rule->open != 1 || rule->open_inputs != input || !is_in_the_way(search->index, node, rule))
      continue;
    for (size_t k = 0; k < rule->entries[input].steps.count; k++)
      PUSH(search->arena, *cuts, rule->entries[input].steps.items[k]);
  }
  qsort(cuts->items, cuts->count, sizeof *cuts->items, compare_low_ends);
  for (size_t i = 0; i < cuts->count; i++)
    TRY(step_set_append(search->arena, merged, cuts->items[i]));
  return split_box(search, node, input, merged, false);
}

static bool is_open(const box_search *search, const live_rule *rule, uint32_t input) {
  const input_entry *entry = &rule->entries[input];
  return entry->text && !step_set_within(&search->box[input], &entry->steps);
}

/* Of the rule's open inputs, the one whose split leaves the fewest rules on both sides. */
static uint32_t choose_input(const box_search *search, const box_node *node,
                             const live_rule *pivot) {
  size_t stride = divide_up(node->count, BOX_SAMPLED_RULES), least = SIZE_MAX;
  uint32_t best = 0;
  for (uint32_t input = 0; input < search->index->inputs; input++) {
    if (!is_open(search, pivot, input))
      continue;
    const step_set *by = &pivot->entries[input].steps;
    size_t cut = 0;
    for (size_t i = 0; i < node->count; i += stride) {
      const step_set *steps = &search->live.items[i].entries[input].steps;
      cut += step_sets_meet(steps, by) && !step_set_within(steps, by);
    }
    best = cut < least ? input : best;
    least = MIN(least, cut);
  }
  return best;
}

/* Among rules as promising, it takes the lowest entry: a sweep leaves the sets in few pieces. */
static cm_status split_at(box_search *search, const box_node *node, const live_rule *pivot) {
  uint32_t input = choose_input(search, node, pivot);
  const step_set *by = &pivot->entries[input].steps;
  for (size_t i = 0; node->count > BOX_SAMPLED_RULES && i < node->count; i++) {
    const live_rule *rule = &search->live.items[i];
    const step_set *steps = &rule->entries[input].steps;
    if (rule->open == pivot->open && lowest_step(steps) < lowest_step(by) &&
        is_open(search, rule, input))
      by = steps;
  }
  search->work += (uint64_t)pivot->open * MIN(node->count, BOX_SAMPLED_RULES) * BOX_TICKS_PER_RULE;
  return split_box(search, node, input, by, true);
}

static cm_status explore(box_search *search, size_t count, size_t depth) {
  if (search->work > search->most_work)
    return CM_OVER_LIMIT;
  TRY(job_poll(search->job));
  box_node node = {count, depth, NULL, NULL};
  const live_rule *live = search->live.items, *pivot = NULL;
  for (size_t i = 0; i < count; i++)
    if (live[i].wanted && (!node.goal || live[i].rule < node.goal->rule))
      node.goal = &live[i];
  if (!node.goal && !search->gap_wanted)
    return CM_OK;
  for (size_t i = 0; !search->context && must_avoid_conflicts(search) && i < count; i++)
    if (live[i].open == 0 && has_first_rank(search->index, &live[i]))
      node.holder = &live[i];
  for (size_t i = 0; i < count; i++)
    if (is_in_the_way(search->index, &node, &live[i]) && (!pivot || live[i].open < pivot->open))
      pivot = &live[i];
  if (!pivot)
    return search->visit(search, search->context ? search->context : &node);
  if (pivot->open == 0)
    return CM_OK;
  return pivot->open == 1 ? avoid_units(search, &node, pivot->open_inputs)
                          : split_at(search, &node, pivot);
}

cm_status visit_boxes(box_search *search, box_visitor *visit, void *context) {
  for (size_t i = 0; i < search->index->inputs; i++)
    if (search->box[i].count == 0)
      return CM_OK;
  search->visit = visit;
  search->context = context;
  TRY(list_live_rules(search));
  return explore(search, search->live.count, 0);
}

/* ---- One test ------------------------------------------------------------------------------ */

int64_t random_class_end(const rule_index *index, size_t input, const step_set *steps,
                         rng *random) {
  step_interval among = steps->items[rng_below(random, steps->count)];
  if (!is_ordered(&index->table->inputs.items[input].domain))
    return among.low + rng_below(random, (size_t)(among.high - among.low) + 1);
  size_t first = class_of_step(index, input, among.low);
  size_t end = rng_below(random, 2 * (class_of_step(index, input, among.high) - first + 1));
  step_interval class = class_steps(index, input, first + end / 2);
  return end % 2 ? MIN(class.high, among.high) : MAX(class.low, among.low);
}

/* No unwanted rule is in the way. Takes a test, unless it is in conflict: then it splits further,
   until that holds for all of a part. */
static cm_status take_test(box_search *search, void *context) {
  const box_node *node = context;
  const rule_index *index = search->index;
  for (size_t i = 0; i < index->inputs; i++) {
    const step_set *steps = node->goal ? &node->goal->entries[i].steps : &search->box[i];
    TRY(step_set_split(search->arena, &search->box[i], steps, &search->merged, NULL));
    search->steps[i] = lowest_step(&search->merged);
  }
  const rule_match *match = &search->match;
  match_test(&search->match, search->steps);
  if (!must_avoid_conflicts(search) || !in_conflict(match))
    return CM_STOP;
  for (size_t i = 0; i < node->count; i++) {
    const live_rule *each = &search->live.items[i];
    uint32_t rule = (uint32_t)each->rule;
    if (each->open > 0 &&
        (rule == match->first || rule == match->rival || rule < rank_start(index, match->first)))
      return split_at(search, node, each);
  }
  return CM_OK;
}

static bool probe(box_search *search, rng *random) {
  const rule_index *index = search->index;
  const rule_match *match = &search->match;
  for (size_t i = 0; i < index->inputs; i++) {
    if (search->box[i].count == 0)
      return false;
    search->steps[i] = random_class_end(index, i, &search->box[i], random);
  }
  match_test(&search->match, search->steps);
  if (in_conflict(match) && !search->conflict_allowed)
    return false;
  for (uint32_t rule = match->first; rule < index->rules;
       rule = next_rule(index, match->matching, rule + 1))
    if (bit_get(search->wanted, rule) || bit_get(search->unwanted, rule))
      return bit_get(search->wanted, rule);
  return search->gap_wanted;
}

cm_status find_test(box_search *search, rng *random, bool *found) {
  *found = true;
  for (size_t i = 0; random && search->excluded.count == 0 && i < BOX_PROBES; i++)
    if (probe(search, random))
      return CM_OK;
  cm_status status = visit_boxes(search, take_test, NULL);
  *found = status == CM_STOP;
  return *found ? CM_OK : status;
}

cm_status explain_refusal(const request *request, cm_status status) {
  if (status != CM_OVER_LIMIT)
    return status;
  return refuse(request->job, request->model->spec.table->where,
                "the rules of this table overlap in too many ways to tell where each applies; "
                "raise --effort, or split the table");
}
