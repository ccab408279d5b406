/* From one test to the situation that it stands for. */
#include "kernel/spec/decision/box_search.h"

/* Sets `search->meeting` to the unwanted rules that meet the box in all other inputs. */
static void find_bounding_rules(box_search *search, size_t input) {
  const rule_index *index = search->index;
  copy_rules(index, search->meeting, search->unwanted);
  for (size_t i = 0; i < index->inputs; i++) {
    if (i == input)
      continue;
    find_rules_meeting(index, i, &search->box[i], search->spare);
    intersect_rules(index, search->meeting, search->spare);
  }
}

/* The steps within the bounds that none of those rules takes. */
static cm_status find_free_steps(box_search *search, arena *arena, size_t input,
                                 const step_set *bounds, step_set *unclaimed) {
  const rule_index *index = search->index;
  *unclaimed = (step_set){0};
  for (size_t class = 0; class < class_count(index, input); class ++) {
    copy_rules(index, search->spare, search->meeting);
    intersect_rules(index, search->spare, class_column(index, input, class));
    if (next_rule(index, search->spare, 0) == index->rules)
      TRY(step_set_append(arena, unclaimed, class_steps(index, input, class)));
  }
  return step_set_intersect(arena, unclaimed, bounds);
}

static cm_status widen_input(box_search *search, arena *arena, size_t input, const step_set *bounds,
                             bool only_wholly) {
  const value_domain *domain = &search->index->table->inputs.items[input].domain;
  int64_t step = search->steps[input];
  step_set wider;
  find_bounding_rules(search, input);
  TRY(find_free_steps(search, arena, input, bounds, &wider));
  if (step_set_within(bounds, &wider)) {
    search->box[input] = *bounds;
  } else if (!only_wholly && !is_ordered(domain)) {
    search->box[input] = wider;
  } else if (!only_wholly && step <= domain->high) {
    while (wider.items->high < step)
      wider.items++;
    wider.items->high = MIN(wider.items->high, domain->high);
    search->box[input] = step_set_of(wider.items);
  }
  return job_poll(search->job);
}

/* An input that can be left out goes first, since that makes the shortest description. */
cm_status widen_example(box_search *search, arena *arena) {
  size_t inputs = search->index->inputs;
  const step_set *bounds;
  step_interval *points;
  NEED(bounds = arena_copy(arena, search->box, inputs, sizeof *bounds));
  ALLOC(arena, points, inputs);
  for (size_t i = 0; i < inputs; i++) {
    points[i] = (step_interval){search->steps[i], search->steps[i]};
    search->box[i] = step_set_of(&points[i]);
  }
  for (size_t i = 0; i < 2 * inputs; i++)
    TRY(widen_input(search, arena, i % inputs, &bounds[i % inputs], i < inputs));
  return CM_OK;
}
