/* Only a tuple that no other row holds can stand for a row. Choosing one for each row is a
   constraint problem, solved by backtracking with forward checking, the tightest row first.
   The bound is that of SampLNS (Krupke et al.): a set of mutually exclusive tuples. */
#include "kernel/params/search/clique.h"

#include "kernel/params/search/cover_counts.h"
#include "kernel/params/search/knobs.h"

typedef struct witness_list {
  uint32_t *items; /* places in `tuples`; those still in question come first */
  uint32_t count;
  bool chosen;
} witness_list;

/* A list's count before a choice cut it. */
typedef struct pruning {
  uint32_t list, count;
} pruning;

typedef struct witness_choice {
  uint32_t list, next;
  size_t prunings; /* made before it */
} witness_choice;

typedef struct clique_search {
  arena *arena;
  cover_counts counts;
  domains domains;
  uint64_t work;
  index_list tuples; /* each its size and its literals */
  LIST(witness_list) lists;
  LIST(pruning) prunings;
  LIST(witness_choice) choices;
} clique_search;

static uint64_t work_done(const clique_search *state) {
  return state->work + state->counts.work + state->domains.work;
}

/* What goes missing without the row. */
static cm_status list_witnesses(clique_search *state, size_t row) {
  cover_counts *counts = &state->counts;
  const tuple_weights *weights = &counts->weights;
  cover_counts_lift(counts, row);
  TRY(counts->status);
  witness_list added = {.count = (uint32_t)weights->missing.count};
  ALLOC(state->arena, added.items, added.count);
  for (size_t i = 0; i < added.count; i++) {
    added.items[i] = (uint32_t)state->tuples.count;
    PUSH(state->arena, state->tuples, weights->missing.items[i].size);
    for (size_t k = 0; k < weights->missing.items[i].size; k++)
      PUSH(state->arena, state->tuples, missing_literals(weights, i)[k]);
  }
  PUSH(state->arena, state->lists, added);
  cover_counts_put_back(counts, row);
  return CM_OK;
}

static bool assume_tuple(domains *forced, const uint32_t *tuple) {
  for (size_t i = 1; i <= tuple[0]; i++)
    if (!bit_get(forced->possible, tuple[i]))
      return false;
  return domains_assume_all(forced, tuple + 1, tuple[0]);
}

/* Keeps the witnesses that propagation shows not to fit with what is assumed. */
static void keep_incompatible(clique_search *state, witness_list *list) {
  domains *forced = &state->domains;
  checkpoint before = forced->now;
  state->work += 5 * list->count;
  for (size_t i = list->count; i--;) {
    uint32_t own = list->items[i];
    if (assume_tuple(forced, state->tuples.items + own)) {
      list->items[i] = list->items[--list->count];
      list->items[list->count] = own;
    }
    domains_undo(forced, before);
  }
}

static cm_status take_witness(clique_search *state, uint32_t witness, bool *viable) {
  domains *forced = &state->domains;
  assume_tuple(forced, state->tuples.items + witness);
  *viable = true;
  for (uint32_t i = 0; i < state->lists.count && *viable; i++) {
    witness_list *list = &state->lists.items[i];
    uint32_t count = list->count;
    if (list->chosen)
      continue;
    keep_incompatible(state, list);
    if (list->count < count)
      PUSH(state->arena, state->prunings, (pruning){i, count});
    *viable = list->count > 0;
  }
  domains_undo(forced, forced->root);
  return CM_OK;
}

static cm_status open_choice(clique_search *state) {
  const witness_list *lists = state->lists.items;
  uint32_t tightest = NO_INDEX;
  for (uint32_t i = 0; i < state->lists.count; i++)
    if (!lists[i].chosen && (tightest == NO_INDEX || lists[i].count < lists[tightest].count))
      tightest = i;
  assert(tightest != NO_INDEX);
  state->lists.items[tightest].chosen = true;
  PUSH(state->arena, state->choices, (witness_choice){tightest, 0, state->prunings.count});
  return CM_OK;
}

static cm_status choose_witnesses(clique_search *state, uint64_t allowed, bool *found) {
  TRY(open_choice(state));
  while (state->choices.count && !*found && work_done(state) < allowed) {
    witness_choice *last = &state->choices.items[state->choices.count - 1];
    witness_list *list = &state->lists.items[last->list];
    while (state->prunings.count > last->prunings) {
      pruning undone = state->prunings.items[--state->prunings.count];
      state->lists.items[undone.list].count = undone.count;
    }
    if (last->next == list->count) {
      list->chosen = false;
      state->choices.count--;
      continue;
    }
    bool viable;
    TRY(take_witness(state, list->items[last->next++], &viable));
    *found = viable && state->choices.count == state->lists.count;
    if (viable && !*found)
      TRY(open_choice(state));
  }
  return CM_OK;
}

cm_status find_clique(const space *space, const rowset *rows, uint64_t allowed, uint64_t *work,
                      bool *found) {
  clique_search state = {.arena = arena_child(rows->arena), .work = 20 * space->clauses.count};
  NEED(state.arena);
  TRY(cover_counts_open(state.arena, space, rows->count, &state.counts));
  TRY(domains_open(state.arena, space, &state.domains));
  cover_counts_load(&state.counts, rows);
  size_t row = 0;
  for (; row < rows->count && work_done(&state) < allowed &&
         state.tuples.count < MOST_WITNESS_LITERALS;
       row++)
    if (!space_row_is_frozen(space, row))
      TRY(list_witnesses(&state, row));
  *found = false;
  if (row == rows->count)
    TRY(choose_witnesses(&state, allowed, found));
  *work += work_done(&state);
  arena_free(state.arena);
  return CM_OK;
}
