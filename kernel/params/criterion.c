#include "kernel/params/criterion.h"

#include "base/limits.h"

enum { USUAL_STRENGTH = 2 };

cm_status criterion_plain(arena *arena, const params *model, size_t strength,
                          tuple_criterion *made) {
  *made = (tuple_criterion){.model = model, .even = true};
  ALLOC(arena, made->orders, model->parameters.count);
  size_t inputs = 0;
  for (size_t p = 0; p < model->parameters.count; p++) {
    inputs += !model->parameters.items[p].result;
    made->has_negatives |= parameter_has_negative(&model->parameters.items[p]);
  }
  made->highest = made->strength = MIN(strength, inputs);
  for (size_t p = 0; p < model->parameters.count; p++)
    made->orders[p] = model->parameters.items[p].result ? 0 : (uint32_t)made->strength;
  return CM_OK;
}

bool criterion_row_is_negative(const tuple_criterion *criterion, const cell *values) {
  const params *model = criterion->model;
  for (size_t p = 0; criterion->has_negatives && p < model->parameters.count; p++)
    if (values[p] != CELL_NONE && model->parameters.items[p].values.items[values[p]].negative)
      return true;
  return false;
}

size_t criterion_group_order(const tuple_criterion *criterion, const group *group) {
  size_t inputs = 0;
  for (size_t i = 0; i < group->members.count; i++)
    inputs += criterion->orders[group->members.items[i]] != 0;
  return MIN(group->order ? group->order : criterion->strength, inputs);
}

/* The longest tuple whose parameters all have at least its length as their order. */
static cm_status find_highest_order(arena *arena, tuple_criterion *made) {
  size_t count = made->model->parameters.count, *of_order, at_least = 0;
  ALLOC(arena, of_order, count + 1);
  for (size_t p = 0; p < count; p++)
    of_order[MIN(made->orders[p], count)]++;
  for (made->highest = count; made->highest; made->highest--) {
    at_least += of_order[made->highest];
    if (at_least >= made->highest)
      break;
  }
  return CM_OK;
}

cm_status criterion_open(arena *arena, const params *model, size_t strength,
                         tuple_criterion *made) {
  TRY(criterion_plain(arena, model, strength, made));
  for (size_t g = 0; g < model->groups.count; g++)
    made->has_submodels |= !model->groups.items[g].plain;
  made->even = !model->groups.count;
  for (size_t p = 0; p < model->parameters.count && !made->has_submodels; p++)
    if (made->orders[p] && model->parameters.items[p].order) {
      made->orders[p] = model->parameters.items[p].order;
      made->even = false;
    }
  TRY(find_highest_order(arena, made));

  size_t words = words_for(model->parameters.count);
  ALLOC(arena, made->members, model->groups.count * words);
  for (size_t g = 0; g < model->groups.count; g++) {
    const group *each = &model->groups.items[g];
    size_t order = criterion_group_order(made, each);
    for (size_t i = 0; i < each->members.count; i++)
      bit_set(made->members + g * words, each->members.items[i]);
    made->highest = MAX(made->highest, order);
    made->capped |= !each->plain && order < MIN(made->strength, each->members.count);
  }
  return CM_OK;
}

bool criterion_in_submodel(const tuple_criterion *criterion, size_t parameter) {
  const params *model = criterion->model;
  size_t words = words_for(model->parameters.count);
  for (size_t g = 0; criterion->has_submodels && g < model->groups.count; g++)
    if (!model->groups.items[g].plain && bit_get(criterion->members + g * words, parameter))
      return true;
  return false;
}

size_t criterion_units(const tuple_criterion *criterion) {
  const params *model = criterion->model;
  size_t units = 0;
  for (size_t g = 0; g < model->groups.count; g++)
    units += !model->groups.items[g].plain;
  for (size_t p = 0; p < model->parameters.count; p++)
    units += criterion->orders[p] && !criterion_in_submodel(criterion, p);
  return units;
}

size_t requested_strength(const request *request, const params *model) {
  size_t asked = request->settings->strength ? request->settings->strength : model->strength;
  return asked ? asked : USUAL_STRENGTH;
}

cm_status criterion_of_request(const request *request, arena *arena, const params *model,
                               tuple_criterion *made) {
  size_t strength = requested_strength(request, model);
  TRY(criterion_open(arena, model, strength, made));
  if (request->settings->exact_strength && strength == LIMIT_PARAMETERS)
    return criterion_open(arena, model, criterion_units(made), made);
  return CM_OK;
}

bool criterion_includes(const tuple_criterion *criterion, const uint32_t *parameters,
                        size_t count) {
  bool included = true;
  for (size_t i = 0; i < count; i++) {
    if (!criterion->orders[parameters[i]])
      return false;
    included &= criterion->orders[parameters[i]] >= count;
  }
  const params *model = criterion->model;
  size_t words = words_for(model->parameters.count);
  for (size_t g = 0; criterion->members && g < model->groups.count; g++) {
    const group *each = &model->groups.items[g];
    size_t inside = 0, order = each->order ? each->order : criterion->strength;
    for (size_t i = 0; i < count; i++)
      inside += bit_get(criterion->members + g * words, parameters[i]);
    if (inside == count && count <= order)
      return true;
    included &= each->plain || inside <= order;
  }
  return included;
}
