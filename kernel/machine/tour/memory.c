#include "kernel/machine/tour/memory.h"

#include <math.h>

#include "model/term.h"

typedef struct planner {
  arena *arena;
  const machine *machine;
  memory *plan;
  uint64_t *largest;  /* for each variable, the magnitude of its values */
  bool *has_negative; /* for each variable */
} planner;

static void mark_reads(const memory *plan, const term *tree, uint64_t *live) {
  term_mark(tree, TERM_COUNTER, live);
  term_mark(tree, TERM_VARIABLE, live + plan->counter_words);
}

/* Turns what is live after the transition into what is live before it. */
static void step_back(const memory *plan, const transition *step, uint64_t *live) {
  for (size_t i = step->commands.count; i-- > 0;) {
    const command *update = &step->commands.items[i];
    if (update->value && bit_get(live, update->counter)) {
      bit_clear(live, update->counter);
      mark_reads(plan, update->value, live);
    }
  }
  mark_reads(plan, step->guard, live);
}

static bool absorb(uint64_t *into, const uint64_t *from, size_t words) {
  uint64_t added = 0;
  for (size_t i = 0; i < words; i++) {
    added |= from[i] & ~into[i];
    into[i] |= from[i];
  }
  return added;
}

/* A compiler's liveness analysis, backwards from the guards. */
static cm_status find_live(job *job, const planner *work, const graph *states) {
  memory *plan = work->plan;
  size_t count = states->nodes.count, words = plan->words;
  uint32_t *pending;
  uint64_t *before;
  bool *settled;
  ALLOC(work->arena, plan->live, count * words);
  ALLOC(work->arena, before, words);
  ALLOC(work->arena, settled, count);
  ALLOC(work->arena, pending, count);
  for (uint32_t i = 0; i < count; i++)
    pending[i] = i;
  while (count) {
    uint32_t at = pending[--count];
    settled[at] = true;
    for (uint32_t i = states->first_in[at]; i < states->first_in[at + 1]; i++) {
      const arc *step = &states->arcs.items[states->incoming[i]];
      memcpy(before, plan->live + at * words, words * sizeof *before);
      step_back(plan, &work->machine->transitions.items[step->transition], before);
      if (absorb(plan->live + step->from * words, before, words) && settled[step->from]) {
        settled[step->from] = false;
        pending[count++] = step->from;
      }
    }
    TRY(job_poll(job));
  }
  return CM_OK;
}

static cm_status list_remembered(const planner *work) {
  memory *plan = work->plan;
  uint64_t *ever;
  ALLOC(work->arena, ever, plan->words);
  for (size_t i = 0; i < work->machine->states.count; i++)
    absorb(ever, plan->live + i * plan->words, plan->words);
  for (uint32_t i = 0; i < work->machine->counters.count; i++)
    if (bit_get(ever, i))
      PUSH(work->arena, plan->counters, i);
  for (uint32_t i = 0; i < work->machine->variables.count; i++)
    if (bit_get(ever + plan->counter_words, i))
      PUSH(work->arena, plan->variables, i);
  return CM_OK;
}

/* Through a requirement, a variable's value bears on every variable that it is tied to. */
static cm_status keep_tied_alive(const planner *work, const uint32_t *ties) {
  const memory *plan = work->plan;
  const uint32_t *read = plan->variables.items;
  uint32_t *alive_in;
  ALLOC(work->arena, alive_in, work->machine->variables.count);
  for (uint32_t state = 0; state < work->machine->states.count; state++) {
    uint64_t *live = plan->live + state * plan->words + plan->counter_words;
    for (size_t i = 0; i < plan->variables.count; i++)
      if (ties[read[i]] != NO_INDEX && bit_get(live, read[i]))
        alive_in[ties[read[i]]] = state + 1;
    for (size_t i = 0; i < plan->variables.count; i++)
      if (ties[read[i]] != NO_INDEX && alive_in[ties[read[i]]] == state + 1)
        bit_set(live, read[i]);
  }
  return CM_OK;
}

static uint64_t magnitude_of(datum value) {
  double real = 0;
  if (value.text)
    return slice_to_real(slice_of(value.text), &real) ? (uint64_t)fmin(fabs(real) + 1, 1e19) : 0;
  return value.number < 0 ? 0 - (uint64_t)value.number : (uint64_t)value.number;
}

/* A bound on what all but the counters contribute to the tree's value. */
static uint64_t magnitude(const planner *work, const term *tree) {
  if (!tree || tree->op == TERM_COUNTER)
    return 0;
  if (tree->op == TERM_VARIABLE)
    return work->largest[tree->number];
  if (term_is_leaf(tree))
    return magnitude_of(tree->op == TERM_TEXT ? datum_of(tree->text) : (datum){tree->number, NULL});
  uint64_t left = magnitude(work, tree->left), right = magnitude(work, tree->right);
  return MAX(saturating_add(left, right), !term_adds(tree));
}

static size_t counters_in(const term *tree) {
  return tree ? (tree->op == TERM_COUNTER) + counters_in(tree->left) + counters_in(tree->right) : 0;
}

static void widen(const planner *work, const term *tree, uint64_t reach, bool tangled) {
  if (!tree)
    return;
  if (tree->op == TERM_COUNTER) {
    counter_range *range = &work->plan->ranges[tree->number];
    range->reach = MAX(range->reach, reach);
    range->tangled |= tangled;
  }
  widen(work, tree->left, reach, tangled);
  widen(work, tree->right, reach, tangled);
}

static void measure_condition(const planner *work, const term *tree) {
  if (tree && (tree->op == TERM_NOT || tree->op == TERM_AND || tree->op == TERM_OR)) {
    measure_condition(work, tree->left);
    measure_condition(work, tree->right);
  } else {
    widen(work, tree, magnitude(work, tree), counters_in(tree) > 1);
  }
}

static bool is_counter(const term *tree, uint32_t counter) {
  return tree->op == TERM_COUNTER && tree->number == counter;
}

static void measure_update(const planner *work, uint32_t counter, const term *value) {
  counter_range *range = &work->plan->ranges[counter];
  range->stride = MAX(range->stride, magnitude(work, value));
  if (!term_is_leaf(value) && !term_adds(value)) {
    measure_condition(work, value);
    return;
  }
  const term *change = NULL;
  if (term_adds(value) && is_counter(value->left, counter))
    change = value->right;
  else if (value->op == TERM_ADD && is_counter(value->right, counter))
    change = value->left;
  if (!change || (change->op != TERM_INTEGER && change->op != TERM_VARIABLE)) {
    widen(work, value, 0, true);
    return;
  }
  bool varies = change->op == TERM_VARIABLE, adds = value->op == TERM_ADD;
  bool up = varies || change->number > 0;
  bool down = varies ? work->has_negative[change->number] : change->number < 0;
  range->rises |= adds ? up : down;
  range->falls |= adds ? down : up;
}

/* Splits the variable's classes of like values by a comparison with a constant. */
static cm_status split_values(const planner *work, const term *comparison, bool on_left) {
  const term *constant = on_left ? comparison->right : comparison->left;
  size_t index = (size_t)(on_left ? comparison->left : comparison->right)->number;
  const text_list *values = &work->machine->variables.items[index].values;
  datum fixed =
      constant->op == TERM_TEXT ? datum_of(constant->text) : (datum){constant->number, NULL};
  cell *likes = work->plan->likes[index];
  arena *scratch = arena_child(work->arena);
  NEED(scratch);
  uint32_t *firsts; /* for each class and answer, one more than its first value */
  ALLOC(scratch, firsts, 2 * values->count);
  for (uint32_t i = 0; i < values->count; i++) {
    datum own = datum_of(values->items[i]);
    datum holds = datum_apply(comparison->op, on_left ? own : fixed, on_left ? fixed : own);
    uint32_t *first = &firsts[2 * likes[i] + holds.number];
    *first = *first ? *first : i + 1;
    likes[i] = (cell)(*first - 1);
  }
  arena_free(scratch);
  return CM_OK;
}

static bool is_constant(const term *tree) {
  return tree->op == TERM_INTEGER || tree->op == TERM_TEXT;
}

static cm_status tell_values_apart(const planner *work, const term *tree) {
  if (!tree)
    return CM_OK;
  if (term_compares(tree) && tree->left->op == TERM_VARIABLE && is_constant(tree->right))
    return split_values(work, tree, true);
  if (term_compares(tree) && tree->right->op == TERM_VARIABLE && is_constant(tree->left))
    return split_values(work, tree, false);
  if (tree->op == TERM_VARIABLE)
    for (size_t i = 0; i < work->machine->variables.items[tree->number].values.count; i++)
      work->plan->likes[tree->number][i] = (cell)i;
  TRY(tell_values_apart(work, tree->left));
  return tell_values_apart(work, tree->right);
}

static cm_status measure_variables(planner *work) {
  size_t count = work->machine->variables.count;
  ALLOC(work->arena, work->largest, count);
  ALLOC(work->arena, work->has_negative, count);
  ALLOC(work->arena, work->plan->likes, count);
  for (size_t i = 0; i < count; i++) {
    const text_list *values = &work->machine->variables.items[i].values;
    ALLOC(work->arena, work->plan->likes[i], values->count);
    for (size_t j = 0; j < values->count; j++) {
      datum value = datum_of(values->items[j]);
      work->largest[i] = MAX(work->largest[i], magnitude_of(value));
      work->has_negative[i] |= value.number < 0;
    }
  }
  return CM_OK;
}

static cm_status measure_terms(job *job, planner *work) {
  const machine *machine = work->machine;
  TRY(measure_variables(work));
  ALLOC(work->arena, work->plan->ranges, machine->counters.count);
  for (size_t i = 0; i < machine->requirements.count; i++)
    TRY(tell_values_apart(work, machine->requirements.items[i].condition));
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    measure_condition(work, step->guard);
    TRY(tell_values_apart(work, step->guard));
    for (size_t j = 0; j < step->commands.count; j++) {
      const command *update = &step->commands.items[j];
      if (update->value)
        measure_update(work, update->counter, update->value);
      TRY(tell_values_apart(work, update->value));
    }
    TRY(job_poll(job));
  }
  return CM_OK;
}

cm_status memory_plan(job *job, arena *arena, const machine *machine, const graph *states,
                      const uint32_t *ties, memory *plan) {
  *plan = (memory){.counter_words = words_for(machine->counters.count)};
  plan->words = plan->counter_words + words_for(machine->variables.count);
  planner work = {.arena = arena, .machine = machine, .plan = plan};
  TRY(find_live(job, &work, states));
  TRY(list_remembered(&work));
  TRY(keep_tied_alive(&work, ties));
  return measure_terms(job, &work);
}

int64_t counter_capped(const counter_range *range, int64_t value) {
  if (range->tangled || range->reach >= INT64_MAX)
    return value;
  int64_t beyond = (int64_t)range->reach + 1;
  if (value > beyond && !range->falls)
    return beyond;
  return value < -beyond && !range->rises ? -beyond : value;
}
