#include "model/refusals.h"

#include "base/limits.h"
#include "base/sort.h"

bool is_request(const machine *machine, const transition *step, bool named) {
  bool jump = step->source && !step->self;
  return *step->action && !jump && !(named && step->unnamed) &&
         !machine->states.items[step->from].before_start;
}

bool machine_names_actions(const machine *machine) {
  for (size_t t = 0; t < machine->transitions.count; t++)
    if (is_request(machine, &machine->transitions.items[t], true))
      return true;
  return false;
}

typedef struct refusal_maker {
  arena *arena, *scratch;
  const machine *plain;
  machine *made;
  text_list actions;
  uint32_t *action_of; /* each transition, or NO_INDEX */
  LIST(const term *) denials;
} refusal_maker;

static cm_status number_actions(refusal_maker *maker) {
  const machine *plain = maker->plain;
  map numbers = {.arena = maker->scratch};
  bool named = machine_names_actions(plain);
  ALLOC(maker->scratch, maker->action_of, plain->transitions.count);
  for (size_t t = 0; t < plain->transitions.count; t++) {
    const transition *step = &plain->transitions.items[t];
    maker->action_of[t] =
        is_request(plain, step, named) ? (uint32_t)maker->actions.count : NO_INDEX;
    if (maker->action_of[t] != NO_INDEX)
      TRY(map_intern(&numbers, slice_of(step->action), &maker->action_of[t]));
    if (maker->action_of[t] == maker->actions.count)
      PUSH(maker->scratch, maker->actions, step->action);
  }
  return CM_OK;
}

static int by_state_and_action(const void *context, uint32_t a, uint32_t b) {
  const refusal_maker *maker = context;
  const transition *steps = maker->plain->transitions.items;
  uint64_t first = (uint64_t)steps[a].from << 32 | maker->action_of[a];
  uint64_t second = (uint64_t)steps[b].from << 32 | maker->action_of[b];
  return (first > second) - (first < second);
}

/* NULL when out of memory. */
static const char *denial_of(arena *arena, const char *words) {
  buffer denial = {.arena = arena};
  const char *rest = strncmp(words, "not ", strlen("not ")) == 0 ? words + strlen("not ") : NULL;
  if (rest && !strchr(rest, ' '))
    return rest;
  if (rest && *rest == '(' && strchr(rest, ')') == rest + strlen(rest) - 1)
    return text_copy(arena, (slice){rest + 1, strlen(rest) - 2});
  put_premise(&denial, words, false, true);
  return buffer_string(&denial);
}

/* `accepting` are the state's transitions for the action. One condition in words can be denied.
   Several different ones are taken to cover all cases, as [valid] and [invalid] do. */
static cm_status add_refusal(refusal_maker *maker, transition refusal, const uint32_t *accepting,
                             size_t count) {
  const transition *steps = maker->plain->transitions.items;
  const char *words = NULL;
  bool several = false;
  for (size_t i = 0; i < count; i++) {
    const char *own = steps[accepting[i]].condition;
    several |= words && own && strcmp(words, own) != 0;
    words = words ? words : own;
  }
  maker->denials.count = 0;
  for (size_t i = 0; i < count; i++) {
    const transition *step = &steps[accepting[i]];
    if (step->condition && !several)
      continue;
    if (!step->guard)
      return CM_OK;
    const term *denial = guard_negation(maker->arena, step->guard);
    NEED(denial);
    PUSH(maker->scratch, maker->denials, denial);
  }
  if (maker->denials.count)
    NEED(refusal.guard =
             guard_conjunction(maker->arena, maker->denials.items, maker->denials.count));
  if (words && !several)
    NEED(refusal.condition = denial_of(maker->arena, words));
  PUSH(maker->arena, maker->made->transitions, refusal);
  return CM_OK;
}

static cm_status add_all(job *job, refusal_maker *maker) {
  const machine *plain = maker->plain;
  size_t count = plain->transitions.count, next = 0;
  const transition *steps = plain->transitions.items;
  uint32_t *order = identity_indexes(maker->scratch, count);
  NEED(order);
  sort_indexes(order, count, by_state_and_action, maker);
  for (uint32_t s = 0; s < plain->states.count; s++) {
    const state *each = &plain->states.items[s];
    while (next < count && steps[order[next]].from < s)
      next++;
    for (uint32_t a = 0; a < maker->actions.count && !each->before_start; a++) {
      size_t first = next;
      while (next < count && steps[order[next]].from == s && maker->action_of[order[next]] == a)
        next++;
      transition refusal = {s,
                            s,
                            maker->actions.items[a],
                            plain->mealy ? "" : NULL,
                            .refused = true,
                            .where = each->where};
      TRY(add_refusal(maker, refusal, order + first, next - first));
    }
    TRY(job_poll(job));
  }
  return CM_OK;
}

cm_status add_refusals(job *job, arena *arena, const model **model) {
  const machine *plain = &(*model)->machine;
  if (plain->has_refusals)
    return CM_OK;
  struct cm_model *copy = arena_copy(arena, *model, 1, sizeof **model);
  NEED(copy);
  machine *made = &copy->machine;
  refusal_maker maker = {arena, arena_child(job->arena), plain, .made = made};
  NEED(maker.scratch);
  TRY(number_actions(&maker));
  size_t count = plain->transitions.count;
  if ((uint64_t)plain->states.count * maker.actions.count > LIMIT_REFUSALS + count)
    return refuse(job, NOWHERE,
                  "%s states and %s actions make more than %s refusals; split the machine",
                  grouped(plain->states.count).text, grouped(maker.actions.count).text,
                  grouped(LIMIT_REFUSALS).text);
  NEED(made->transitions.items =
           arena_copy(arena, plain->transitions.items, count, sizeof(transition)));
  made->transitions.capacity = count;
  TRY(add_all(job, &maker));
  made->has_refusals = true;
  made->refusals = made->transitions.count - count;
  made->transitions.count = count;
  arena_free(maker.scratch);
  *model = copy;
  return CM_OK;
}

cm_status without_refusals(arena *arena, const machine *machine, const test *whole,
                           index_list *steps, test *plain) {
  steps->count = 0;
  for (size_t i = 0; i < whole->step_count; i++)
    if (whole->steps[i] < machine->transitions.count)
      PUSH(arena, *steps, whole->steps[i]);
  *plain = *whole;
  plain->steps = steps->items;
  plain->step_count = (uint32_t)steps->count;
  return CM_OK;
}
