/* The figures of `count`, which are those of the table's Boolean abstraction: each comparison is a
   cause, and a valid rule is a combination of them that some inputs have. Here each such class of
   an input has one step that stands for it, and a table's rule adds up the boxes that it decides.
 */
#include <stdlib.h>

#include "base/sort.h"
#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/decision/box_search.h"
#include "kernel/spec/decision/knobs.h"
#include "kernel/spec/decision/strategies.h"
#include "model/test_values.h"
#include "partition/workers.h"

typedef struct counted_input {
  size_t causes;
  LIST(int64_t) representatives;
} counted_input;

typedef struct table_counter {
  const request *request;
  arena *arena;
  rule_index index;
  counted_input *inputs;
  box_search *searches;
  natural *decided; /* for each rule, and then the gap */
  natural *volumes; /* for each worker */
  atomic_uint_fast64_t work;
} table_counter;

/* ---- The classes of an input ---- */

/* Each step stands for a comparison and its opposite. */
typedef struct comparison_list {
  arena *arena;
  const value_domain *domain;
  map known;
  step_set named;  /* by an equality; in any order */
  step_set starts; /* where a threshold lies below the step */
} comparison_list;

/* One that no value can vary is no cause. */
static cm_status add_comparison(comparison_list *list, bool threshold, int64_t step) {
  size_t known = list->known.count;
  if (step < list->domain->low + threshold || step > list->domain->high)
    return CM_OK;
  TRY(map_intern(&list->known, (slice){(char *)(int64_t[]){threshold, step}, 2 * sizeof step},
                 &(uint32_t){0}));
  if (list->known.count > known)
    PUSH(list->arena, *(threshold ? &list->starts : &list->named), (step_interval){step, step});
  return CM_OK;
}

static cm_status add_comparisons(comparison_list *list, const input_entry *entry) {
  const value_domain *domain = list->domain;
  step_set listed = entry->stated;
  if (entry->takes_others) {
    listed = step_set_of(&(step_interval){domain->low, domain->high});
    TRY(step_set_subtract(list->arena, &listed, &entry->stated));
  }
  for (size_t i = 0; i < listed.count; i++) {
    step_interval each = listed.items[i], steps = is_ordered(domain) ? whole_steps(each) : each;
    if (!is_ordered(domain) || (each.low == each.high && each.low % 2 == 0)) {
      for (int64_t step = steps.low; step <= steps.high; step++)
        TRY(add_comparison(list, false, step));
      continue;
    }
    TRY(add_comparison(list, true, steps.low));
    TRY(add_comparison(list, true, steps.high + 1));
  }
  return CM_OK;
}

static bool lists_step(const step_set *sorted, size_t *at, int64_t step) {
  while (*at < sorted->count && sorted->items[*at].low < step)
    ++*at;
  return *at < sorted->count && sorted->items[*at].low == step;
}

/* Each named step is a class; so is all the rest between two starts. */
static cm_status find_representatives(table_counter *work, size_t input, comparison_list *list) {
  const value_domain *domain = &work->index.table->inputs.items[input].domain;
  counted_input *counted = &work->inputs[input];
  size_t named = 0, start = 0;
  bool has_rest = false;
  RESERVE(list->arena, list->named, 1);
  RESERVE(list->arena, list->starts, 1);
  qsort(list->named.items, list->named.count, sizeof(step_interval), compare_low_ends);
  qsort(list->starts.items, list->starts.count, sizeof(step_interval), compare_low_ends);
  for (int64_t step = domain->low; step <= domain->high;) {
    has_rest &= !lists_step(&list->starts, &start, step);
    bool is_named = lists_step(&list->named, &named, step);
    if (is_named || !has_rest)
      PUSH(work->arena, counted->representatives, step);
    has_rest |= !is_named;
    lists_step(&list->starts, &start, ++step);
    if (!is_named)
      step = MIN(named < list->named.count ? list->named.items[named].low : INT64_MAX,
                 start < list->starts.count ? list->starts.items[start].low : INT64_MAX);
  }
  return CM_OK;
}

static cm_status classify_input(table_counter *work, size_t input) {
  const value_domain *domain = &work->index.table->inputs.items[input].domain;
  comparison_list list = {.domain = domain};
  NEED(list.known.arena = list.arena = arena_child(work->arena));
  if (domain->type == TYPE_BOOLEAN)
    TRY(add_comparison(&list, false, 1));
  for (uint32_t rule = 0; domain->type != TYPE_BOOLEAN && rule < work->index.rules; rule++)
    TRY(add_comparisons(&list, entry_of(work->index.table, rule, input)));
  work->inputs[input].causes = list.known.count;
  TRY(find_representatives(work, input, &list));
  arena_free(list.arena);
  return CM_OK;
}

static size_t representatives_below(const counted_input *input, int64_t step) {
  return count_below(input->representatives.items, input->representatives.count, step);
}

/* ---- What each rule decides ---- */

typedef struct box_sum {
  const table_counter *work;
  natural *volume, *sum;
} box_sum;

static cm_status add_volume(box_search *search, void *context) {
  const box_sum *into = context;
  TRY(natural_set(search->arena, into->volume, 1));
  for (size_t i = 0; i < search->index->inputs; i++) {
    uint64_t classes = 0;
    for (size_t k = 0; k < search->box[i].count; k++)
      classes += representatives_below(&into->work->inputs[i], search->box[i].items[k].high + 1) -
                 representatives_below(&into->work->inputs[i], search->box[i].items[k].low);
    TRY(natural_multiply_word(search->arena, into->volume, classes));
  }
  search->work += (uint64_t)search->index->inputs * 4 * BOX_TICKS_PER_RULE;
  return natural_add(search->arena, into->sum, into->volume, 0);
}

/* Whether the sum of the work passes its limit does not depend on the order of the rules. */
static cm_status count_rule(void *context, size_t rule, size_t worker) {
  table_counter *work = context;
  box_search *search = &work->searches[worker];
  search_within(search, (uint32_t)rule);
  ask_to_avoid(search, (uint32_t)rule);
  search->work = 0;
  TRY(visit_boxes(search, add_volume,
                  &(box_sum){work, &work->volumes[worker], &work->decided[rule]}));
  uint64_t before = atomic_fetch_add(&work->work, search->work);
  return before + search->work > search->most_work ? CM_OVER_LIMIT : CM_OK;
}

/* ---- The figures ---- */

static cm_status add_figure(const table_counter *work, figure_list *figures, figure added,
                            const natural *value) {
  arena *arena = work->request->job->arena;
  NEED(added.name && (added.value = natural_text(arena, value)));
  PUSH(arena, *figures, added);
  return CM_OK;
}

/* A combination is excluded by the first input whose comparisons no value agrees with. */
static cm_status add_combinations(table_counter *work, figure_list *figures, natural *valid) {
  arena *arena = work->arena;
  size_t causes = 0, ties = 0;
  natural number = {0};
  for (size_t i = 0; i < work->index.inputs; i++)
    causes += work->inputs[i].causes;
  TRY(natural_set(arena, &number, causes));
  TRY(add_figure(work, figures, (figure){.name = "causes", .of_model = true}, &number));
  TRY(natural_set(arena, &number, 0));
  TRY(natural_add_word(arena, &number, 1, causes));
  TRY(add_figure(work, figures, (figure){.name = "rules"}, &number));
  size_t place = figures->count;
  TRY(natural_set(arena, valid, 1));
  TRY(add_figure(work, figures, (figure){.name = "valid"}, valid));
  for (size_t i = 0; i < work->index.inputs; i++) {
    const input_clause *input = &work->index.table->inputs.items[i];
    natural kept = {0};
    causes -= work->inputs[i].causes;
    TRY(natural_multiply_word(arena, valid, work->inputs[i].representatives.count));
    TRY(natural_add(arena, &kept, valid, causes));
    natural_subtract(&number, &kept);
    figure tie = {"excluded",
                  .name = text_format(work->request->job->arena, "input %s", input->name)};
    if (input->domain.type != TYPE_BOOLEAN && ++ties)
      TRY(add_figure(work, figures, tie, &number));
    number = kept;
  }
  if (ties == 0)
    PUSH(work->request->job->arena, *figures, (figure){.group = "excluded"});
  NEED(figures->items[place].value = natural_text(work->request->job->arena, valid));
  return CM_OK;
}

typedef struct value_total {
  rational value;
  natural rules;
} value_total;

static cm_status add_output(table_counter *work, size_t index, figure_list *figures) {
  const output_clause *output = &work->index.table->outputs.items[index];
  bool boolean = output->domain.type == TYPE_BOOLEAN;
  map places = {.arena = work->arena};
  LIST(value_total) totals = {0};
  for (uint32_t rule = 0; rule <= work->index.rules; rule++) {
    rational value = rational_reduce(output_of(work->index.table, rule, index));
    uint32_t place = (uint32_t)totals.count;
    if (!boolean && rational_failed(value))
      continue;
    if (boolean)
      place = 0;
    else
      TRY(map_intern(&places, (slice){(char *)&value, sizeof value}, &place));
    if (place == totals.count)
      PUSH(work->arena, totals, (value_total){.value = value});
    if (!boolean || value_holds(value))
      TRY(natural_add(work->arena, &totals.items[place].rules, &work->decided[rule], 0));
  }
  for (size_t i = 0; i < totals.count; i++) {
    buffer name = {.arena = work->request->job->arena};
    buffer_format(&name, "%s%s", output->name, boolean ? "" : " = ");
    if (!boolean)
      put_value(&name, work->request->model->spec.flow, output->domain.type, &output->domain,
                totals.items[i].value);
    TRY(add_figure(work, figures, (figure){"effects", .name = buffer_string(&name)},
                   &totals.items[i].rules));
  }
  return CM_OK;
}

/* CM_OVER_LIMIT, in silence, if the rules overlap in too many ways. */
static cm_status count_boxes(table_counter *work, figure_list *figures) {
  const rule_index *index = &work->index;
  size_t workers;
  ALLOC(work->arena, work->inputs, index->inputs);
  ALLOC(work->arena, work->decided, index->rules + 1);
  for (size_t i = 0; i < index->inputs; i++)
    TRY(classify_input(work, i));
  TRY(open_box_searches(work->request, work->arena, index, &work->searches, &workers));
  ALLOC(work->arena, work->volumes, workers);
  TRY(parallel_for(work->request->job, workers, index->rules, count_rule, work));
  natural *gap = &work->decided[index->rules];
  TRY(add_combinations(work, figures, gap));
  for (uint32_t rule = 0; rule < index->rules; rule++)
    natural_subtract(gap, &work->decided[rule]);
  for (size_t i = 0; i < index->table->outputs.count; i++)
    TRY(add_output(work, i, figures));
  return CM_OK;
}

/* Whether nothing is excluded but what the comparisons of one input rule out. */
static bool is_unconstrained(const rule_index *index) {
  for (size_t i = 0; i < index->inputs; i++) {
    const input_clause *input = &index->table->inputs.items[i];
    if (input->domain.nullable || !allows_every_step(input))
      return false;
  }
  return !index->has_rivals;
}

cm_status table_count(const request *request, figure_list *figures) {
  table_counter work = {.request = request};
  cm_status status = CM_OVER_LIMIT;
  if (request->model->spec.table->rules.count < RULES_WORTH_BOXES)
    return computed_count(request, figures);
  NEED(work.arena = arena_child(request->job->arena));
  TRY(index_rules(request->job, work.arena, request->model->spec.table, &work.index));
  if (is_unconstrained(&work.index) && request->settings->shard.count == 1)
    status = count_boxes(&work, figures);
  arena_free(work.arena);
  return status == CM_OVER_LIMIT ? computed_count(request, figures) : status;
}
