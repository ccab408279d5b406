#include "kernel/machine/abstraction.h"

#include <math.h>

#include "model/term.h"

typedef struct abstraction_builder {
  arena *arena;
  const machine *machine;
  abstraction *abstract;
  uint64_t *largest;  /* for each variable, the magnitude of its values */
  bool *has_negative; /* for each variable */
} abstraction_builder;

static void mark_reads(const abstraction *abstract, const term *tree, uint64_t *live) {
  term_mark(tree, TERM_COUNTER, live);
  term_mark(tree, TERM_VARIABLE, live + abstract->counter_words);
}

/* Turns what is live after the transition into what is live before it. */
static void step_back(const abstraction *abstract, const transition *step, uint64_t *live) {
  for (size_t i = step->commands.count; i-- > 0;) {
    const command *update = &step->commands.items[i];
    if (update->value && bit_get(live, update->counter)) {
      bit_clear(live, update->counter);
      mark_reads(abstract, update->value, live);
    }
  }
  mark_reads(abstract, step->guard, live);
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
static cm_status find_live(job *job, const abstraction_builder *builder, const graph *states) {
  abstraction *abstract = builder->abstract;
  size_t count = states->nodes.count, words = abstract->words;
  uint32_t *pending;
  uint64_t *before;
  bool *settled;
  ALLOC(builder->arena, abstract->live, count * words);
  ALLOC(builder->arena, before, words);
  ALLOC(builder->arena, settled, count);
  ALLOC(builder->arena, pending, count);
  for (uint32_t i = 0; i < count; i++)
    pending[i] = i;
  while (count) {
    uint32_t at = pending[--count];
    settled[at] = true;
    for (uint32_t i = states->first_in[at]; i < states->first_in[at + 1]; i++) {
      const arc *step = &states->arcs.items[states->incoming[i]];
      memcpy(before, abstract->live + at * words, words * sizeof *before);
      step_back(abstract, &builder->machine->transitions.items[step->transition], before);
      if (absorb(abstract->live + step->from * words, before, words) && settled[step->from]) {
        settled[step->from] = false;
        pending[count++] = step->from;
      }
    }
    TRY(progress_at_turn(job, "following the guards", at));
  }
  return CM_OK;
}

static cm_status list_live(const abstraction_builder *builder) {
  abstraction *abstract = builder->abstract;
  uint64_t *ever;
  ALLOC(builder->arena, ever, abstract->words);
  for (size_t i = 0; i < builder->machine->states.count; i++)
    absorb(ever, abstract->live + i * abstract->words, abstract->words);
  for (uint32_t i = 0; i < builder->machine->counters.count; i++)
    if (bit_get(ever, i))
      PUSH(builder->arena, abstract->counters, i);
  for (uint32_t i = 0; i < builder->machine->variables.count; i++)
    if (bit_get(ever + abstract->counter_words, i))
      PUSH(builder->arena, abstract->variables, i);
  return CM_OK;
}

/* Through a requirement, a variable's value bears on every variable that it is tied to. */
static cm_status keep_tied_alive(const abstraction_builder *builder, const uint32_t *ties) {
  const abstraction *abstract = builder->abstract;
  const uint32_t *read = abstract->variables.items;
  uint32_t *alive_in;
  ALLOC(builder->arena, alive_in, builder->machine->variables.count);
  for (uint32_t state = 0; state < builder->machine->states.count; state++) {
    uint64_t *live = abstract->live + state * abstract->words + abstract->counter_words;
    for (size_t i = 0; i < abstract->variables.count; i++)
      if (ties[read[i]] != NO_INDEX && bit_get(live, read[i]))
        alive_in[ties[read[i]]] = state + 1;
    for (size_t i = 0; i < abstract->variables.count; i++)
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
static uint64_t magnitude(const abstraction_builder *builder, const term *tree) {
  if (!tree || tree->op == TERM_COUNTER)
    return 0;
  if (tree->op == TERM_VARIABLE)
    return builder->largest[tree->number];
  if (term_is_leaf(tree))
    return magnitude_of(tree->op == TERM_TEXT ? datum_of(tree->text) : (datum){tree->number, NULL});
  uint64_t left = magnitude(builder, tree->left), right = magnitude(builder, tree->right);
  return MAX(saturating_add(left, right), !term_adds(tree));
}

static size_t counters_in(const term *tree) {
  return tree ? (tree->op == TERM_COUNTER) + counters_in(tree->left) + counters_in(tree->right) : 0;
}

static void widen(const abstraction_builder *builder, const term *tree, uint64_t threshold,
                  bool coupled) {
  if (!tree)
    return;
  if (tree->op == TERM_COUNTER) {
    counter_range *range = &builder->abstract->ranges[tree->number];
    range->threshold = MAX(range->threshold, threshold);
    range->coupled |= coupled;
  }
  widen(builder, tree->left, threshold, coupled);
  widen(builder, tree->right, threshold, coupled);
}

static void measure_condition(const abstraction_builder *builder, const term *tree) {
  if (tree && (tree->op == TERM_NOT || tree->op == TERM_AND || tree->op == TERM_OR)) {
    measure_condition(builder, tree->left);
    measure_condition(builder, tree->right);
  } else {
    widen(builder, tree, magnitude(builder, tree), counters_in(tree) > 1);
  }
}

static bool is_counter(const term *tree, uint32_t counter) {
  return tree->op == TERM_COUNTER && tree->number == counter;
}

static void measure_update(const abstraction_builder *builder, uint32_t counter,
                           const term *value) {
  counter_range *range = &builder->abstract->ranges[counter];
  range->stride = MAX(range->stride, magnitude(builder, value));
  if (!term_is_leaf(value) && !term_adds(value)) {
    measure_condition(builder, value);
    return;
  }
  const term *change = NULL;
  if (term_adds(value) && is_counter(value->left, counter))
    change = value->right;
  else if (value->op == TERM_ADD && is_counter(value->right, counter))
    change = value->left;
  if (!change || (change->op != TERM_INTEGER && change->op != TERM_VARIABLE)) {
    widen(builder, value, 0, true);
    return;
  }
  bool varies = change->op == TERM_VARIABLE, adds = value->op == TERM_ADD;
  bool up = varies || change->number > 0;
  bool down = varies ? builder->has_negative[change->number] : change->number < 0;
  range->rises |= adds ? up : down;
  range->falls |= adds ? down : up;
}

/* Splits the variable's classes of like values by a comparison with a constant. */
static cm_status split_values(const abstraction_builder *builder, const term *comparison,
                              bool on_left) {
  const term *constant = on_left ? comparison->right : comparison->left;
  size_t index = (size_t)(on_left ? comparison->left : comparison->right)->number;
  const text_list *values = &builder->machine->variables.items[index].values;
  datum fixed =
      constant->op == TERM_TEXT ? datum_of(constant->text) : (datum){constant->number, NULL};
  cell *representatives = builder->abstract->representatives[index];
  arena *scratch = arena_child(builder->arena);
  NEED(scratch);
  uint32_t *firsts; /* for each class and answer, one more than its first value */
  ALLOC(scratch, firsts, 2 * values->count);
  for (uint32_t i = 0; i < values->count; i++) {
    datum own = datum_of(values->items[i]);
    datum holds = datum_apply(comparison->op, on_left ? own : fixed, on_left ? fixed : own);
    uint32_t *first = &firsts[2 * representatives[i] + holds.number];
    *first = *first ? *first : i + 1;
    representatives[i] = (cell)(*first - 1);
  }
  arena_free(scratch);
  return CM_OK;
}

static bool is_constant(const term *tree) {
  return tree->op == TERM_INTEGER || tree->op == TERM_TEXT;
}

static cm_status tell_values_apart(const abstraction_builder *builder, const term *tree) {
  if (!tree)
    return CM_OK;
  if (term_compares(tree) && tree->left->op == TERM_VARIABLE && is_constant(tree->right))
    return split_values(builder, tree, true);
  if (term_compares(tree) && tree->right->op == TERM_VARIABLE && is_constant(tree->left))
    return split_values(builder, tree, false);
  if (tree->op == TERM_VARIABLE)
    for (size_t i = 0; i < builder->machine->variables.items[tree->number].values.count; i++)
      builder->abstract->representatives[tree->number][i] = (cell)i;
  TRY(tell_values_apart(builder, tree->left));
  return tell_values_apart(builder, tree->right);
}

static cm_status measure_variables(abstraction_builder *builder) {
  size_t count = builder->machine->variables.count;
  ALLOC(builder->arena, builder->largest, count);
  ALLOC(builder->arena, builder->has_negative, count);
  ALLOC(builder->arena, builder->abstract->representatives, count);
  for (size_t i = 0; i < count; i++) {
    const text_list *values = &builder->machine->variables.items[i].values;
    ALLOC(builder->arena, builder->abstract->representatives[i], values->count);
    for (size_t j = 0; j < values->count; j++) {
      datum value = datum_of(values->items[j]);
      builder->largest[i] = MAX(builder->largest[i], magnitude_of(value));
      builder->has_negative[i] |= value.number < 0;
    }
  }
  return CM_OK;
}

static cm_status measure_terms(job *job, abstraction_builder *builder) {
  const machine *machine = builder->machine;
  TRY(measure_variables(builder));
  ALLOC(builder->arena, builder->abstract->ranges, machine->counters.count);
  for (size_t i = 0; i < machine->requirements.count; i++)
    TRY(tell_values_apart(builder, machine->requirements.items[i].condition));
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    measure_condition(builder, step->guard);
    TRY(tell_values_apart(builder, step->guard));
    for (size_t j = 0; j < step->commands.count; j++) {
      const command *update = &step->commands.items[j];
      if (update->value)
        measure_update(builder, update->counter, update->value);
      TRY(tell_values_apart(builder, update->value));
    }
    TRY(progress_at_turn(job, "following the guards", i));
  }
  return CM_OK;
}

cm_status abstraction_open(job *job, arena *arena, const machine *machine, const graph *states,
                           const uint32_t *ties, abstraction *abstract) {
  *abstract = (abstraction){.counter_words = words_for(machine->counters.count)};
  abstract->words = abstract->counter_words + words_for(machine->variables.count);
  abstraction_builder builder = {.arena = arena, .machine = machine, .abstract = abstract};
  TRY(find_live(job, &builder, states));
  TRY(list_live(&builder));
  TRY(keep_tied_alive(&builder, ties));
  return measure_terms(job, &builder);
}

int64_t counter_capped(const counter_range *range, int64_t value) {
  if (range->coupled || range->threshold >= INT64_MAX)
    return value;
  int64_t beyond = (int64_t)range->threshold + 1;
  if (value > beyond && !range->falls)
    return beyond;
  return value < -beyond && !range->rises ? -beyond : value;
}
