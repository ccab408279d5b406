#include "io/read/suite/tour_draft.h"

#include "base/bits.h"
#include "base/limits.h"
#include "io/read/grid.h"
#include "io/read/suite/ids.h"
#include "model/refusals.h"

/* A spreadsheet may have changed the case of a name such as "true", and an editor the way in which
   its accents are encoded. */
static cm_status put_folded(tour_resolver *in, const char *name) {
  arena_clear(in->folding);
  const char *folded = text_fold(in->folding, slice_trim(slice_of(name)));
  NEED(folded);
  buffer_text(&in->key, folded);
  return buffer_status(&in->key);
}

static cm_status folded_key(tour_resolver *in, uint32_t state, const char *name, slice *key) {
  in->key.size = 0;
  buffer_add(&in->key, &state, sizeof state);
  TRY(put_folded(in, name));
  *key = (slice){in->key.bytes, in->key.size};
  return CM_OK;
}

cm_status texts_match(tour_resolver *resolver, const char *a, const char *b, bool *match) {
  if ((*match = strcmp(a, b) == 0))
    return CM_OK;
  buffer *both = &resolver->key;
  both->size = 0;
  TRY(put_folded(resolver, a));
  size_t first = both->size;
  TRY(put_folded(resolver, b));
  *match = both->size == 2 * first && (!first || !memcmp(both->bytes, both->bytes + first, first));
  return CM_OK;
}

static cm_status index_names(tour_resolver *in) {
  const machine *machine = in->machine;
  slice key;
  for (uint32_t i = 0; i < machine->states.count; i++) {
    TRY(map_intern(&in->states, slice_of(machine->states.items[i].name), &(uint32_t){i}));
    TRY(folded_key(in, 0, machine->states.items[i].name, &key));
    TRY(map_intern(&in->folded_states, key, &(uint32_t){i}));
  }
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    uint32_t first = i;
    TRY(folded_key(in, machine->transitions.items[i].from, machine->transitions.items[i].action,
                   &key));
    TRY(map_intern(&in->actions, key, &first));
    in->others[i] = first == i ? NO_INDEX : in->others[first];
    if (first != i)
      in->others[first] = i;
  }
  return CM_OK;
}

cm_status resolver_open(request *request, tour_resolver *resolver) {
  const machine *machine = &request->model->machine;
  arena *arena = request->job->arena;
  map empty = {.arena = arena};
  *resolver = (tour_resolver){request,
                              machine,
                              .states = empty,
                              .folded_states = empty,
                              .actions = empty,
                              .refusals = empty,
                              .now = {.machine = machine},
                              .key = {.arena = arena}};
  NEED(resolver->folding = arena_child(arena));
  TRY(machine_start(request->job, machine, request->settings->start, &resolver->start));
  TRY(machine_edges(arena, machine, &resolver->edges));
  TRY(machine_uses(arena, machine, &resolver->variables));
  TRY(cell_reader_open(request, request->job->arena, CELLS_OF_TESTS, &resolver->cells));
  ALLOC(arena, resolver->values, machine->variables.count);
  ALLOC(arena, resolver->others, machine->transitions.count);
  ALLOC(arena, resolver->uses, machine->transitions.count);
  ALLOC(arena, resolver->now.counters, machine->counters.count);
  return index_names(resolver);
}

/* Leaves `*state` as it is for "". */
static cm_status find_state(tour_resolver *in, const char *name, uint32_t *state) {
  slice key;
  if (!*name || (*state = map_find(&in->states, slice_of(name))) != NO_INDEX)
    return CM_OK;
  TRY(folded_key(in, 0, name, &key));
  *state = map_find(&in->folded_states, key);
  return CM_OK;
}

/* Of several transitions that a step may mean, the higher score wins. The least used breaks a
   tie, so that a suite which takes each of several twins gets the credit. */
static uint64_t score(tour_resolver *in, const step_draft *written, uint32_t index) {
  const transition *step = &in->machine->transitions.items[index];
  const char *edge = in->edges && in->edges[index] ? in->edges[index] : "";
  const bool merits[] = {true,
                         strcmp(step->action, written->action) == 0,
                         strcmp(step->condition ? step->condition : "", written->condition) == 0,
                         step->output && strcmp(step->output, written->output) == 0,
                         term_truth(&in->now, step->guard) != TRUTH_NO,
                         strcmp(edge, written->edge) == 0};
  uint64_t total = 0;
  for (size_t i = 0; i < COUNT_OF(merits); i++)
    total = 2 * total + merits[i];
  return total << 32 | (UINT32_MAX - in->uses[index]);
}

static cm_status find_transition(tour_resolver *in, uint32_t at, const step_draft *written,
                                 uint32_t *found) {
  uint32_t to = NO_INDEX;
  uint64_t best = 0;
  slice key;
  TRY(find_state(in, written->from, &at));
  TRY(find_state(in, written->to, &to));
  TRY(folded_key(in, at, written->action, &key));
  *found = NO_INDEX;
  for (uint32_t i = map_find(&in->actions, key); i != NO_INDEX; i = in->others[i]) {
    uint64_t merit =
        !*written->to || in->machine->transitions.items[i].to == to ? score(in, written, i) : 0;
    if (merit > best) {
      best = merit;
      *found = i;
    }
  }
  return CM_OK;
}

static cm_status index_refusals(tour_resolver *in) {
  arena *arena = in->request->job->arena;
  TRY(add_refusals(in->request->job, arena, &in->request->model));
  const machine *machine = in->now.machine = in->machine = &in->request->model->machine;
  TRY(machine_uses(arena, machine, &in->variables));
  for (uint32_t i = (uint32_t)machine->transitions.count; i < machine_step_count(machine); i++) {
    const transition *step = &machine->transitions.items[i];
    slice key;
    /* Under its very name too, in case another action differs from it only in case. */
    TRY(folded_key(in, step->from, step->action, &key));
    TRY(map_intern(&in->refusals, key, &(uint32_t){i}));
    if (map_find(&in->refusals, key) != i) {
      buffer_text(&in->key, step->action);
      TRY(buffer_status(&in->key));
      TRY(map_intern(&in->refusals, (slice){in->key.bytes, in->key.size}, &(uint32_t){i}));
    }
  }
  return map_intern(&in->refusals, slice_of("made"), &(uint32_t){NO_INDEX});
}

static cm_status find_refusal(tour_resolver *in, uint32_t at, const step_draft *written,
                              uint32_t *found) {
  slice key;
  TRY(in->refusals.count ? CM_OK : index_refusals(in));
  TRY(find_state(in, written->from, &at));
  uint32_t to = at;
  TRY(find_state(in, written->to, &to));
  TRY(folded_key(in, at, written->action, &key));
  *found = map_find(&in->refusals, key);
  buffer_text(&in->key, written->action);
  TRY(buffer_status(&in->key));
  uint32_t exact = map_find(&in->refusals, (slice){in->key.bytes, in->key.size});
  *found = to != at ? NO_INDEX : exact != NO_INDEX ? exact : *found;
  return CM_OK;
}

/* A step may be written as its label is, with a guard in brackets after its action. */
static cm_status find_step(tour_resolver *in, uint32_t at, step_draft written, bool refused,
                           uint32_t *found) {
  TRY((refused ? find_refusal : find_transition)(in, at, &written, found));
  const char *bracket = strchr(written.action, '[');
  if (*found != NO_INDEX || !bracket)
    return CM_OK;
  arena *arena = in->request->job->arena;
  NEED(written.condition = text_copy(arena, (slice){bracket + 1, strcspn(bracket + 1, "]")}));
  NEED(written.action = text_copy(
           arena, slice_trim((slice){written.action, (size_t)(bracket - written.action)})));
  if (!*written.action)
    NEED(written.action = text_format(arena, "to %s", written.to));
  return (refused ? find_refusal : find_transition)(in, at, &written, found);
}

static const char *unknown_step(const tour_resolver *in, uint32_t at, const step_draft *written,
                                bool refused, const test *tour) {
  arena *arena = in->request->job->arena;
  if (refused)
    return text_format(
        arena, "step %u expects '%s' to be refused in '%s', and the machine has no such refusal",
        tour->step_count + 1, written->action,
        *written->from ? written->from : in->machine->states.items[at].name);
  return text_format(arena, "the machine has no step %u, '%s -> %s: %s'", tour->step_count + 1,
                     *written->from ? written->from : in->machine->states.items[at].name,
                     *written->to ? written->to : "...", written->action);
}

static cm_status resolve_steps(tour_resolver *in, const tour_draft *draft, test *tour) {
  uint32_t at = in->start;
  for (size_t i = 0; i < in->machine->variables.count; i++)
    in->values[i] = column_value(&in->cells.columns->items[i], tour->cells[i]);
  in->now.values = in->values;
  valuation_reset(&in->now);
  for (; tour->step_count < draft->steps.count; tour->step_count++) {
    const step_draft *written = &draft->steps.items[tour->step_count];
    uint32_t index;
    bool refused = *written->refused;
    read_boolean(slice_of(written->refused), &refused);
    TRY(progress_at_turn(in->request->job, "reading the suite", in->steps_read++));
    TRY(find_step(in, at, *written, refused, &index));
    if (index == NO_INDEX) {
      tour->validity = RULE_EXCLUDED;
      NEED(tour->flaw = unknown_step(in, at, written, refused, tour));
      return CM_OK;
    }
    const transition *step = &in->machine->transitions.items[index];
    bool fits = true;
    if (!tour->flaw && !refused && *written->output && step->output)
      TRY(texts_match(in, written->output, step->output, &fits));
    if (!fits)
      NEED(tour->flaw = text_format(in->request->job->arena,
                                    "step %u expects '%s', but the machine gives '%s'",
                                    tour->step_count + 1, written->output, step->output));
    valuation_update(&in->now, step);
    if (!refused)
      in->uses[index]++;
    tour->steps[tour->step_count] = index;
    at = step->to;
  }
  return CM_OK;
}

/* Another number of a range becomes an entry, for the value that it acts like. */
static cm_status read_from_range(tour_resolver *in, size_t index, const char *text, test *tour,
                                 bool *known) {
  const variable *data = &in->machine->variables.items[index];
  column *shown = &in->cells.columns->items[index];
  int64_t units, other;
  *known = data->range->interpolates && range_units(data->range, text, &units) &&
           units >= data->range->low && units <= data->range->high &&
           shown->entries.count < LIMIT_VALUES;
  if (!*known)
    return CM_OK;
  entry added = {.text = range_text(in->cells.arena, data->range, units)};
  NEED(added.text);
  while (added.value + 1U < data->values.count &&
         range_units(data->range, data->values.items[added.value + 1], &other) && other <= units)
    added.value++;
  uint32_t place = (uint32_t)shown->entries.count;
  TRY(map_intern(&in->cells.exact[index], slice_of(added.text), &place));
  if (place == shown->entries.count)
    PUSH(in->cells.arena, shown->entries, added);
  tour->cells[index] = (cell)place;
  in->request->columns = in->cells.columns;
  return CM_OK;
}

static cm_status resolve_data(tour_resolver *in, const tour_draft *draft, test *tour) {
  arena *arena = in->request->job->arena;
  for (size_t i = 0; i < in->machine->variables.count && !tour->flaw; i++) {
    const variable *data = &in->machine->variables.items[i];
    bool known = true;
    if (draft->data[i])
      TRY(read_cell(&in->cells, in->cells.arena, i, draft->data[i], tour, &known));
    if (!known && data->range)
      TRY(read_from_range(in, i, draft->data[i], tour, &known));
    if (known)
      continue;
    if (data->range) {
      NEED(tour->flaw =
               text_format(arena,
                           data->range->interpolates
                               ? "'%s' is no value of %s"
                               : "'%s' is none of the values that are taken from the range of %s",
                           draft->data[i], data->name));
      break;
    }
    nearest guess = {.wanted = slice_of(draft->data[i])};
    for (size_t value = 0; value < data->values.count; value++)
      nearest_offer(&guess, data->values.items[value]);
    NEED(tour->flaw = text_format(arena, "'%s' is no value of %s%s", draft->data[i], data->name,
                                  nearest_hint(arena, &guess)));
  }
  return CM_OK;
}

/* An empty cell is the value "" only where the tour uses the variable. */
static void clear_unused(const tour_resolver *in, const tour_draft *draft, test *tour) {
  size_t count = in->machine->variables.count;
  for (size_t i = 0; i < count; i++) {
    bool stays = !draft->data[i] || *draft->data[i];
    for (size_t step = 0; !stays && step < tour->step_count; step++)
      stays = bit_get(in->variables + tour->steps[step] * words_for(count), i);
    tour->cells[i] = stays ? tour->cells[i] : CELL_NONE;
  }
}

/* An id such as "TC-07" becomes the test's name. */
static cm_status identify(arena *arena, const tour_draft *draft, test *tour) {
  tour->id = read_id(draft->id);
  const char *name = *draft->name || tour->id ? draft->name : draft->id;
  if (*name)
    NEED(tour->name = text_copy(arena, slice_of(name)));
  return CM_OK;
}

cm_status resolve_tour(tour_resolver *resolver, const tour_draft *draft, suite *tests) {
  test *tour;
  TRY(suite_add(tests, &tour));
  TRY(identify(tests->arena, draft, tour));
  tour->line = draft->line;
  tour->flaw = draft->flaw;
  ALLOC(tests->arena, tour->steps, draft->steps.count);
  TRY(resolve_data(resolver, draft, tour));
  if (tour->flaw)
    tour->validity = RULE_EXCLUDED;
  else
    TRY(resolve_steps(resolver, draft, tour));
  clear_unused(resolver, draft, tour);
  return job_poll(resolver->request->job);
}
