#include "kernel/diff/machine_pair.h"

#include <assert.h>
#include <inttypes.h>

#include "base/limits.h"
#include "base/sort.h"
#include "kernel/machine/requirements.h"

static const machine *original(const machine_pair *pair, version side) {
  return &pair->task->of[side]->model->machine;
}

/* ---- Shared data ---- */

/* `values` are those that it lists. No variable at all takes anything. */
static bool takes_value(const variable *own, const map *values, const char *text) {
  int64_t units;
  if (!own || map_find(values, slice_of(text)) != NO_INDEX)
    return true;
  return own->range && range_units(own->range, text, &units) && units >= own->range->low &&
         units <= own->range->high;
}

static const char *values_text(arena *arena, const variable *own) {
  const text_list *values = &own->values;
  buffer text = {.arena = arena};
  if (own->range)
    buffer_format(&text, "%s..%s", values->items[0], values->items[values->count - 1]);
  for (size_t i = 0; !own->range && i < values->count; i++)
    buffer_format(&text, "%s%s", i ? ", " : "", values->items[i]);
  return buffer_string(&text);
}

/* The values that either lists; and in a range, those of the suite, which the old guards may treat
   alike and the new ones not. */
static cm_status list_candidates(const machine_pair *pair, const variable *own[VERSIONS],
                                 uint32_t old, map listed[VERSIONS], text_list *candidates) {
  const diff_task *task = pair->task;
  arena *arena = task->job->arena;
  for (version side = 0; side < VERSIONS; side++)
    for (size_t i = 0; own[side] && i < own[side]->values.count; i++) {
      TRY(map_intern(&listed[side], slice_of(own[side]->values.items[i]), &(uint32_t){0}));
      PUSH(arena, *candidates, own[side]->values.items[i]);
    }
  if (!task->tests || !own[OLD_VERSION] || !own[OLD_VERSION]->range)
    return CM_OK;
  for (size_t i = 0; i < task->tests->tests.count; i++) {
    const test *each = &task->tests->tests.items[i];
    if (each->cells[old] != CELL_NONE)
      PUSH(arena, *candidates, test_text(task->of[OLD_VERSION]->columns, each, old));
  }
  return CM_OK;
}

static cm_status join_values(machine_pair *pair, const variable *own[VERSIONS], uint32_t old,
                             variable *joined) {
  arena *arena = pair->task->job->arena;
  map listed[VERSIONS] = {{.arena = arena}, {.arena = arena}}, places = {.arena = arena};
  text_list candidates = {0};
  bool differ = false;
  TRY(list_candidates(pair, own, old, listed, &candidates));
  for (size_t i = 0; i < candidates.count; i++) {
    const char *text = candidates.items[i];
    bool shared = takes_value(own[OLD_VERSION], &listed[OLD_VERSION], text) &&
                  takes_value(own[NEW_VERSION], &listed[NEW_VERSION], text);
    differ |= !shared;
    if (shared)
      TRY(map_intern(&places, slice_of(text), &(uint32_t){(uint32_t)places.count}));
    if (places.count > joined->values.count)
      PUSH(arena, joined->values, text);
  }
  if (places.count > LIMIT_VALUES)
    return refuse(pair->task->job, joined->where, "%s takes more than the limit of %s values",
                  joined->name, grouped(LIMIT_VALUES).text);
  PUSH(arena, pair->value_places, places);
  if (!differ || !own[OLD_VERSION] || !own[NEW_VERSION])
    return CM_OK;
  return add_plain_difference(pair->task, joined->name, values_text(arena, own[OLD_VERSION]),
                              values_text(arena, own[NEW_VERSION]));
}

/* `at` has its index in each version, or NO_INDEX in the one that lacks it. */
static cm_status add_variable(machine_pair *pair, const uint32_t at[VERSIONS]) {
  arena *arena = pair->task->job->arena;
  const variable *own[VERSIONS] = {0};
  for (version side = 0; side < VERSIONS; side++)
    own[side] = at[side] == NO_INDEX ? NULL : &original(pair, side)->variables.items[at[side]];
  version owner = own[OLD_VERSION] ? OLD_VERSION : NEW_VERSION;
  assert(own[owner]);
  variable joined = {own[owner]->name, .where = own[owner]->where};
  if (!own[other_version(owner)])
    note_one_sided(pair->task, owner, joined.where, "variable", joined.name);
  TRY(join_values(pair, own, at[OLD_VERSION], &joined));
  PUSH(arena, joined.values, joined.name);
  for (version side = 0; side < VERSIONS; side++)
    if (own[side]) {
      pair->of[side].variable_at[at[side]] = (uint32_t)pair->variables.count;
      pair->of[side].own.variables.items[at[side]] = joined;
    }
  joined.values.count--;
  PUSH(arena, pair->variables, joined);
  return CM_OK;
}

static bool passes_counter(const call *made) {
  for (size_t i = 0; i < made->arguments.count; i++)
    if (made->arguments.items[i].op == TERM_COUNTER)
      return true;
  return false;
}

static bool passes_counters(const machine *own) {
  bool passes = false;
  for (size_t i = 0; i < own->transitions.count; i++)
    for (size_t k = 0; k < own->transitions.items[i].commands.count; k++)
      passes |= passes_counter(&own->transitions.items[i].commands.items[k].call);
  for (size_t i = 0; i < own->functions.count; i++)
    for (size_t k = 0; k < own->functions.items[i].calls.count; k++)
      passes |= passes_counter(&own->functions.items[i].calls.items[k]);
  return passes;
}

static cm_status open_side(machine_pair *pair, version side) {
  job *job = pair->task->job;
  const machine *own = original(pair, side);
  paired_machine *opened = &pair->of[side];
  requirement_solver *data;
  *opened = (paired_machine){*own, .passes_counters = pair->sees_calls && passes_counters(own)};
  ALLOC(job->arena, opened->own.variables.items, own->variables.count);
  ALLOC(job->arena, opened->variable_at, own->variables.count);
  ALLOC(job->arena, opened->values, own->variables.count);
  ALLOC(job->arena, data, 1);
  TRY(machine_uses(job->arena, own, &opened->uses));
  TRY(graph_of_states(pair->task->of[side], job->arena, &opened->states));
  TRY(requirements_open(job, own, data));
  return abstraction_open(job, job->arena, own, &opened->states, data->ties, &opened->forgetting);
}

/* What only one version records cannot tell them apart. */
static bool both_have(const machine_pair *pair, bool old, bool new, const char *what) {
  if (old != new)
    note(pair->task->job, "one-sided", NOWHERE, "only %s has %s, so they are not compared",
         version_name(pair->task, old ? OLD_VERSION : NEW_VERSION), what);
  return old && new;
}

cm_status pair_machines(const diff_task *task, machine_pair *pair) {
  arena *arena = task->job->arena;
  text_list names[VERSIONS] = {0};
  uint32_t *partners[VERSIONS];
  *pair = (machine_pair){.task = task};
  const machine *old = original(pair, OLD_VERSION), *new = original(pair, NEW_VERSION);
  pair->sees_outputs = both_have(pair, old->mealy, new->mealy, "outputs");
  pair->sees_calls = both_have(pair, old->tokens.count, new->tokens.count, "calls");
  for (version side = 0; side < VERSIONS; side++) {
    TRY(open_side(pair, side));
    for (size_t i = 0; i < original(pair, side)->variables.count; i++)
      PUSH(arena, names[side], original(pair, side)->variables.items[i].name);
  }
  TRY(pair_names(arena, names, partners));
  for (uint32_t i = 0; i < old->variables.count; i++)
    TRY(add_variable(pair, (uint32_t[]){i, partners[OLD_VERSION][i]}));
  for (uint32_t i = 0; i < new->variables.count; i++)
    if (partners[NEW_VERSION][i] == NO_INDEX)
      TRY(add_variable(pair, (uint32_t[]){NO_INDEX, i}));
  for (version side = 0; side < VERSIONS; side++)
    TRY(machine_layout(arena, &pair->of[side].own, &pair->of[side].columns));
  return CM_OK;
}

/* ---- Terms as they are written ---- */

static void put_term_key(buffer *key, const paired_machine *side, const term *tree) {
  if (!tree)
    return;
  bool named = tree->op == TERM_COUNTER || tree->op == TERM_VARIABLE;
  buffer_format(key, "(%d %" PRId64 " %s", (int)tree->op,
                tree->op == TERM_VARIABLE ? side->variable_at[tree->number] : tree->number,
                tree->text && !named ? tree->text : "");
  put_term_key(key, side, tree->left);
  put_term_key(key, side, tree->right);
  buffer_char(key, ')');
}

cm_status declare_alike(const machine_pair *pair, arena *scratch, bool *alike) {
  buffer keys[VERSIONS] = {{.arena = scratch}, {.arena = scratch}};
  for (version side = 0; side < VERSIONS; side++) {
    const machine *own = &pair->of[side].own;
    for (size_t i = 0; i < own->requirements.count; i++)
      put_term_key(&keys[side], &pair->of[side], own->requirements.items[i].condition);
    for (size_t i = 0; i < own->counters.count; i++)
      buffer_format(&keys[side], "%" PRId64 " %d,", own->counters.items[i].initial,
                    own->counters.items[i].boolean);
    NEED(buffer_string(&keys[side]));
  }
  *alike = !strcmp(keys[OLD_VERSION].bytes, keys[NEW_VERSION].bytes);
  return CM_OK;
}

static void put_written_parts(buffer *key, const paired_machine *side, const transition *step) {
  put_term_key(key, side, step->guard);
  for (size_t i = 0; i < step->commands.count; i++) {
    const command *each = &step->commands.items[i];
    buffer_format(key, "/%" PRIu32, each->value ? each->counter : NO_INDEX);
    put_term_key(key, side, each->value);
    for (size_t k = 0; k < each->call.arguments.count; k++)
      put_term_key(key, side, &each->call.arguments.items[k]);
  }
}

/* ---- Moves ---- */

cm_status first_configuration(const machine_pair *pair, version side, arena *arena,
                              configuration_set *start) {
  valuation now = {.machine = &pair->of[side].own};
  int64_t *words;
  ALLOC(arena, words, configuration_size(pair, side));
  words[0] = pair->of[side].states.root;
  now.counters = words + 1;
  valuation_reset(&now);
  *start = (configuration_set){0};
  PUSH(arena, *start, words);
  return CM_OK;
}

static valuation valuation_of(paired_machine *side, const cell *data, int64_t *counters) {
  for (size_t i = 0; i < side->own.variables.count; i++)
    side->values[i] = data[side->variable_at[i]];
  return (valuation){&side->own, side->values, counters, NO_INDEX};
}

tribool requirements_hold(machine_pair *pair, version side, const cell *data, uint32_t *wanted) {
  valuation now = valuation_of(&pair->of[side], data, NULL);
  tribool all = TRUTH_YES;
  for (size_t i = 0; i < now.machine->requirements.count && all != TRUTH_NO; i++) {
    tribool holds = term_truth(&now, now.machine->requirements.items[i].condition);
    all = holds == TRUTH_YES ? all : holds;
  }
  if (all == TRUTH_OPEN)
    *wanted = pair->of[side].variable_at[now.wanted];
  return all;
}

/* The calls are those of a test of one step, in a machine whose counters start as they now are. */
static cm_status put_calls(const machine_pair *pair, version side, configuration from,
                           uint32_t step, buffer *out) {
  const paired_machine *own = &pair->of[side];
  machine here = own->own;
  test one = {.steps = &step, .step_count = 1};
  token_call_list calls = {0};
  ALLOC(out->arena, here.counters.items, here.counters.count);
  ALLOC(out->arena, one.cells, here.variables.count);
  for (size_t i = 0; i < here.counters.count; i++) {
    here.counters.items[i] = own->own.counters.items[i];
    /* By their text, counters are told apart by values that no constant has. */
    here.counters.items[i].initial =
        pair->by_text ? INT64_MIN / 2 + ((int64_t)i << 40) : from[1 + i];
    here.counters.items[i].boolean &= !pair->by_text;
  }
  for (size_t i = 0; i < here.variables.count; i++)
    one.cells[i] = own->values[i] != CELL_NONE ? own->values[i]
                                               : (cell)(here.variables.items[i].values.count - 1);
  TRY(machine_calls(out->arena, &here, &own->columns, &one, &calls));
  for (size_t i = 0; i < calls.count; i++) {
    const routine *token = &here.tokens.items[calls.items[i].token];
    buffer_format(out, "%s%s(", i ? ", " : " / ", token->name);
    for (size_t k = 0; k < token->parameters.count; k++)
      buffer_format(out, "%s%s", k ? ", " : "", calls.items[i].arguments[k]);
    buffer_char(out, ')');
  }
  return CM_OK;
}

static cm_status word_move(const machine_pair *pair, version side, configuration from, arena *arena,
                           machine_move *move) {
  const paired_machine *own = &pair->of[side];
  const transition *step = &own->own.transitions.items[move->transition];
  buffer response = {.arena = arena};
  move->action = step->action;
  if (step->condition)
    NEED(move->action = text_format(arena, "%s [%s]", step->action, step->condition));
  if (pair->sees_outputs)
    buffer_format(&response, " => %s", *step->output ? step->output : "nothing");
  if (pair->sees_calls && step->commands.count)
    TRY(put_calls(pair, side, from, move->transition, &response));
  /* Without outputs, a test can only ask the system for its state. */
  if (!pair->sees_outputs)
    buffer_format(&response, " -> %s", own->own.states.items[step->to].name);
  if (pair->by_text)
    put_written_parts(&response, own, step);
  NEED(move->response = buffer_string(&response));
  return CM_OK;
}

static void forget_counters(const paired_machine *side, int64_t *words) {
  const abstraction *known = &side->forgetting;
  for (uint32_t i = 0; !side->passes_counters && i < side->own.counters.count; i++)
    words[1 + i] = counter_is_live(known, (uint32_t)words[0], i)
                       ? counter_capped(&known->ranges[i], words[1 + i])
                       : 0;
}

static cm_status add_moves(machine_pair *pair, version side, configuration from, const cell *data,
                           arena *arena, move_list *moves, uint32_t *wanted) {
  paired_machine *own = &pair->of[side];
  FOR_ARCS_FROM(way, &own->states, from[0]) {
    const transition *step = &own->own.transitions.items[way->transition];
    int64_t *to;
    NEED(to = arena_copy(arena, from, configuration_size(pair, side), sizeof *to));
    to[0] = step->to;
    valuation now = valuation_of(own, data, to + 1);
    tribool enabled = pair->by_text ? TRUTH_YES : term_truth(&now, step->guard);
    if (enabled == TRUTH_NO)
      continue;
    if (!pair->by_text && (enabled == TRUTH_OPEN || !valuation_update(&now, step))) {
      *wanted = own->variable_at[now.wanted];
      return CM_OK;
    }
    forget_counters(own, to);
    machine_move added = {.transition = way->transition, .to = to};
    TRY(word_move(pair, side, from, arena, &added));
    PUSH(arena, *moves, added);
  }
  return CM_OK;
}

int compare_moves(const machine_move *a, const machine_move *b) {
  int order = strcmp(a->action, b->action);
  return order ? order : strcmp(a->response, b->response);
}

typedef struct move_order {
  const machine_move *moves;
  size_t words;
} move_order;

static int by_label_and_target(const void *context, uint32_t a, uint32_t b) {
  const move_order *all = context;
  int order = compare_moves(&all->moves[a], &all->moves[b]);
  for (size_t i = 0; !order && i < all->words; i++)
    order =
        (all->moves[a].to[i] > all->moves[b].to[i]) - (all->moves[a].to[i] < all->moves[b].to[i]);
  return order;
}

cm_status list_moves(machine_pair *pair, version side, const configuration_set *from,
                     const cell *data, arena *arena, move_list *moves, uint32_t *wanted) {
  move_list found = {0};
  uint32_t *order;
  for (size_t i = 0; i < from->count; i++)
    TRY(add_moves(pair, side, from->items[i], data, arena, &found, wanted));
  move_order all = {found.items, configuration_size(pair, side)};
  NEED(order = identity_indexes(arena, found.count));
  sort_indexes(order, found.count, by_label_and_target, &all);
  *moves = (move_list){0};
  for (size_t i = 0; i < found.count; i++)
    if (!i || by_label_and_target(&all, order[i - 1], order[i]))
      PUSH(arena, *moves, found.items[order[i]]);
  return CM_OK;
}

const char *responses_to(arena *arena, const move_list *moves, const char *action) {
  buffer text = {.arena = arena};
  for (size_t i = 0; i < moves->count; i++) {
    const machine_move *each = &moves->items[i];
    if (!strcmp(each->action, action) && (!i || compare_moves(each - 1, each)))
      buffer_format(&text, "%s%s", text.size ? ", or " : "", each->response + 1);
  }
  buffer_text(&text, text.size ? "" : "does not accept it");
  return buffer_string(&text);
}

uint32_t open_argument(const machine_pair *pair, version side, const machine_move *move,
                       const cell *data) {
  const paired_machine *own = &pair->of[side];
  const uint64_t *used = own->uses + move->transition * words_for(own->own.variables.count);
  for (size_t i = 0; i < own->own.variables.count; i++)
    if (bit_get(used, i) && data[own->variable_at[i]] == CELL_NONE)
      return own->variable_at[i];
  return NO_INDEX;
}

bool may_end(const machine_pair *pair, version side, const configuration_set *at) {
  for (size_t i = 0; i < at->count; i++)
    if (pair->of[side].states.nodes.items[at->items[i][0]].final)
      return true;
  return false;
}
