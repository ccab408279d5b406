/* The bound of SampLNS (Krupke et al.): a set of mutually exclusive tuples. They are sought among
   the witnesses, the tuples that only one row holds.

   A witness for every row proves the suite minimal. That is a constraint problem, solved by
   backtracking with forward checking, the tightest row first. Where it fails, a greedy choice of
   the heaviest witnesses still gives a bound. */
#include "kernel/params/search/clique.h"

#include "base/heap.h"
#include "kernel/params/encoding/domains.h"
#include "kernel/params/search/knobs.h"
#include "kernel/params/search/rare_tuples.h"

typedef struct witness_list {
  index_list places; /* in `tuples`; those that are ruled out lie beyond its count */
  bool chosen;
} witness_list;

/* A list's count before a choice cut it. */
typedef struct pruning {
  size_t list, count;
} pruning;

typedef struct witness_choice {
  size_t list, next;
  size_t prunings; /* made before it */
} witness_choice;

typedef struct clique_search {
  arena *arena;
  size_t rows;
  tuple_walk walk;
  domains domains;
  uint64_t work;
  cm_status status;
  index_list tuples;   /* each its size and its literals */
  witness_list *lists; /* for each row; that of a frozen one counts as chosen */
  size_t frozen;
  const tuple_weights *weights;
  word_heap heaviest; /* each a weight above a place */
  LIST(pruning) prunings;
  LIST(witness_choice) choices;
} clique_search;

static uint64_t work_done(const clique_search *state) {
  return state->work + state->walk.work + state->domains.work;
}

static cm_status add_witness(clique_search *state, size_t row, const literal *tuple, size_t size,
                             uint64_t weight) {
  PUSH(state->arena, state->lists[row].places, (uint32_t)state->tuples.count);
  TRY(heap_push(state->arena, &state->heaviest, weight << 32 | state->tuples.count));
  if (state->heaviest.count > GREEDY_WITNESSES)
    heap_pop(&state->heaviest);
  PUSH(state->arena, state->tuples, (uint32_t)size);
  for (size_t i = 0; i < size; i++)
    PUSH(state->arena, state->tuples, tuple[i]);
  state->work += 20;
  return CM_OK;
}

/* Of the witnesses that have never been missing, each row keeps only its share. */
static void note_witness(void *context, const rare_tuple *tuple) {
  clique_search *state = context;
  const witness_list *own = &state->lists[tuple->holder];
  uint32_t weight = tuple_weight(state->weights, tuple->key);
  bool has_room = own->places.count * tuple->size * state->rows < MOST_WITNESS_LITERALS;
  if (state->status == CM_OK && !own->chosen && (has_room || weight > 1))
    state->status = add_witness(state, tuple->holder, tuple->literals, tuple->size, weight);
}

static bool is_possible(const domains *forced, const uint32_t *tuple) {
  bool possible = true;
  for (size_t i = 1; i <= tuple[0]; i++)
    possible &= bit_get(forced->possible, tuple[i]);
  return possible;
}

static bool assume_tuple(domains *forced, const uint32_t *tuple) {
  return is_possible(forced, tuple) && domains_assume_all(forced, tuple + 1, tuple[0]);
}

/* Keeps, in their order, the witnesses that propagation shows not to fit with what is assumed. */
static void keep_incompatible(clique_search *state, index_list *places) {
  domains *forced = &state->domains;
  checkpoint before = forced->now;
  size_t kept = 0;
  for (size_t i = 0; i < places->count; i++) {
    uint32_t own = places->items[i];
    if (!assume_tuple(forced, state->tuples.items + own)) {
      places->items[i] = places->items[kept];
      places->items[kept++] = own;
    }
    domains_undo(forced, before);
  }
  state->work += 5 * places->count;
  places->count = kept;
}

/* ---- A witness for every row --------------------------------------------------------------- */

static cm_status take_witness(clique_search *state, uint32_t witness, bool *viable) {
  domains *forced = &state->domains;
  assume_tuple(forced, state->tuples.items + witness);
  *viable = true;
  for (size_t i = 0; i < state->rows && *viable; i++) {
    index_list *places = &state->lists[i].places;
    size_t count = places->count;
    if (state->lists[i].chosen)
      continue;
    keep_incompatible(state, places);
    if (places->count < count)
      PUSH(state->arena, state->prunings, (pruning){i, count});
    *viable = places->count > 0;
  }
  domains_undo(forced, forced->root);
  return CM_OK;
}

static cm_status open_choice(clique_search *state) {
  witness_list *lists = state->lists, *tightest = NULL;
  for (witness_list *each = lists; each < lists + state->rows; each++)
    if (!each->chosen && (!tightest || each->places.count < tightest->places.count))
      tightest = each;
  assert(tightest);
  tightest->chosen = true;
  state->work += state->rows;
  PUSH(state->arena, state->choices,
       (witness_choice){(size_t)(tightest - lists), 0, state->prunings.count});
  return CM_OK;
}

static cm_status choose_witnesses(clique_search *state, uint64_t allowed, bool *found) {
  TRY(open_choice(state));
  while (state->choices.count && !*found && work_done(state) < allowed) {
    witness_choice *last = &state->choices.items[state->choices.count - 1];
    witness_list *list = &state->lists[last->list];
    while (state->prunings.count > last->prunings) {
      pruning undone = state->prunings.items[--state->prunings.count];
      state->lists[undone.list].places.count = undone.count;
    }
    if (last->next == list->places.count) {
      list->chosen = false;
      state->choices.count--;
      continue;
    }
    bool viable;
    TRY(take_witness(state, list->places.items[last->next++], &viable));
    *found = viable && state->frozen + state->choices.count == state->rows;
    if (viable && !*found)
      TRY(open_choice(state));
  }
  return CM_OK;
}

/* ---- A greedy choice ----------------------------------------------------------------------- */

/* How many of the candidates have a literal that this one rules out. */
static size_t count_excluded(clique_search *state, const index_list *candidates, uint32_t witness) {
  domains *forced = &state->domains;
  size_t count = 0;
  assume_tuple(forced, state->tuples.items + witness);
  for (size_t i = 0; i < candidates->count; i++)
    count += !is_possible(forced, state->tuples.items + candidates->items[i]);
  domains_undo(forced, forced->root);
  state->work += 3 * candidates->count;
  return count;
}

/* Of a sample of the candidates, takes the one that excludes most, until none is left. */
static size_t choose_greedily(clique_search *state, index_list candidates, uint64_t allowed) {
  size_t size = 0;
  for (; candidates.count && work_done(state) < allowed; size++) {
    uint32_t best = candidates.items[0];
    for (size_t i = 0, most = 0; i < candidates.count; i += candidates.count / GREEDY_SAMPLE + 1) {
      size_t excluded = count_excluded(state, &candidates, candidates.items[i]);
      best = excluded > most ? candidates.items[i] : best;
      most = MAX(most, excluded);
    }
    assume_tuple(&state->domains, state->tuples.items + best);
    keep_incompatible(state, &candidates);
    domains_undo(&state->domains, state->domains.root);
  }
  return size;
}

cm_status find_clique(const rowset *rows, const space *space, const tuple_weights *weights,
                      uint64_t allowed, uint64_t *work, size_t *fewest) {
  clique_search state = {.arena = arena_child(weights->arena),
                         .rows = rows->count,
                         .work = 3 * rows->count * space->columns + 20 * space->clauses.count,
                         .weights = weights};
  NEED(state.arena);
  indexed_rows index;
  TRY(indexed_rows_open(state.arena, space, rows->count, &index));
  TRY(tuple_walk_open(state.arena, &index, &state.walk));
  TRY(domains_open(state.arena, space, &state.domains));
  ALLOC(state.arena, state.lists, rows->count);
  for (size_t r = 0; r < rows->count; r++)
    state.frozen += state.lists[r].chosen = space_row_is_frozen(space, r);
  indexed_rows_load(&index, rows);
  for (literal l = 0; l < space->first.items[space->shown]; l++) {
    visit_sole_tuples(&state.walk, rows->count, l, note_witness, &state);
    TRY(report_long_walks(&state.walk));
  }
  TRY(state.status);
  index_list candidates = {0};
  bool whole = false;
  while (state.heaviest.count)
    PUSH(state.arena, candidates, (uint32_t)heap_pop(&state.heaviest));
  size_t size = choose_greedily(&state, candidates, work_done(&state) + allowed / 2);
  TRY(choose_witnesses(&state, MAX(allowed, work_done(&state) + allowed / 2), &whole));
  *fewest = MAX(*fewest, whole ? rows->count : state.frozen + size);
  *work += work_done(&state);
  arena_free(state.arena);
  return CM_OK;
}
