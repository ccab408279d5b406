/* A row holds one tuple of any set of columns, so the set with the most tuples bounds the rows. */
#include "kernel/params/search/lower_bound.h"

#include "kernel/params/algebra/algebra.h"
#include "kernel/params/search/knobs.h"

typedef struct tuple_bound {
  const space *space;
  const rowset *rows;
  const tuple_layer *layer;
  index_list frozen; /* their tuples need no further row */
  index_list counted;
  literal tuple[MOST_STRENGTH]; /* a literal of each column of the set */
  uint32_t needed;              /* a column that the set must have, or NO_INDEX */
  size_t most;
  uint64_t work;
  arena *arena;
  LIST(uint64_t) seen;
} tuple_bound;

/* Marks the set's tuples in these rows, and returns how many were new. */
static size_t mark_tuples(tuple_bound *count, const index_list *rows) {
  const space *space = count->space;
  size_t found = 0;
  for (size_t i = 0; i < rows->count; i++) {
    const literal *cells = rowset_row(count->rows, rows->items[i]);
    size_t rank = 0;
    bool wanted = true;
    for (size_t place = 0; place < count->layer->strength; place++) {
      uint32_t column = space->column_of.items[count->tuple[place]];
      rank = rank * space_size(space, column) + cells[column] - count->tuple[place];
      wanted &= bit_get(count->layer->literals, cells[column]);
    }
    found += wanted && !bit_get(count->seen.items, rank);
    bit_set(count->seen.items, rank);
  }
  count->work += rows->count * count->layer->strength;
  return found;
}

static cm_status count_set(tuple_bound *count, size_t product) {
  if (!space_wants(count->space, count->layer, count->tuple))
    return CM_OK;
  RESERVE(count->arena, count->seen, words_for(product));
  for (size_t w = 0; w < words_for(product); w++)
    count->seen.items[w] = 0;
  mark_tuples(count, &count->frozen);
  size_t found = mark_tuples(count, &count->counted);
  count->most = MAX(count->most, found);
  return CM_OK;
}

/* Tries the sets that go on from column number `next`. The columns get narrower, so the search ends
   at the first that is too narrow. `reach` is `product` without the needed column. */
static cm_status try_sets(tuple_bound *count, size_t place, size_t next, size_t product,
                          size_t reach) {
  const space *space = count->space;
  const index_list *columns = &count->layer->columns;
  size_t left = count->layer->strength - place;
  if (!left)
    return count_set(count, product);
  for (size_t i = next; i + left <= columns->count; i++) {
    size_t size = space_size(space, columns->items[i]), hope = reach;
    for (size_t k = 0; k < left; k++)
      hope = saturating_multiply(hope, space_size(space, columns->items[i + k]));
    if (MIN(hope, count->counted.count) <= count->most || (count->most && count->work > BOUND_WORK))
      break;
    if (columns->items[i] == count->needed)
      continue;
    count->tuple[place] = space->first.items[columns->items[i]];
    TRY(try_sets(count, place + 1, i + 1, product * size, reach * size));
  }
  return CM_OK;
}

/* Of the rows that are not frozen, counts those with `held`, or all for NO_INDEX. */
static cm_status bound_by_tuples(tuple_bound *count, literal held) {
  const space *space = count->space;
  count->needed = held == NO_INDEX ? NO_INDEX : space->column_of.items[held];
  count->most = count->frozen.count = count->counted.count = 0;
  for (uint32_t r = 0; r < count->rows->count; r++) {
    index_list *list = space_row_is_frozen(space, r) ? &count->frozen : &count->counted;
    if (held == NO_INDEX || rowset_row(count->rows, r)[count->needed] == held)
      PUSH(count->arena, *list, r);
  }
  for (size_t i = 0; i < space->layers.count; i++) {
    count->layer = &space->layers.items[i];
    if (held == NO_INDEX) {
      TRY(try_sets(count, 0, 0, 1, 1));
    } else if (bit_get(count->layer->literals, held)) {
      count->tuple[0] = space->first.items[count->needed];
      TRY(try_sets(count, 1, 0, space_size(space, count->needed), 1));
    }
  }
  return CM_OK;
}

/* The rows with given values in the first columns must hold all pairs of the rest. */
static size_t fewest_without_constraints(const space *space) {
  size_t most = 0;
  for (size_t i = 0; i < space->layers.count && !space->clauses.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    if (each->strength < 2 || each->capped)
      continue;
    size_t rows = binary_pair_rows(each->columns.count - each->strength + 2);
    for (size_t c = 0; c < each->columns.count; c++) {
      literal last = space->first.items[each->columns.items[c] + 1] - 1;
      if (space_value(space, last)->absent)
        rows = 0;
      rows *= c + 2 < each->strength ? space_size(space, each->columns.items[c]) : 1;
    }
    most = MAX(most, rows);
  }
  return most;
}

cm_status fewest_rows(const space *space, const rowset *rows, size_t *fewest) {
  tuple_bound count = {space, rows, .arena = arena_child(rows->arena)};
  NEED(count.arena);
  TRY(bound_by_tuples(&count, NO_INDEX));
  size_t frozen = count.frozen.count, of_one_set = count.most, of_negatives = 0;
  /* No row has two negative values, so their needs add up. */
  for (literal l = 0; l < space->first.items[space->shown]; l++)
    if (space_value(space, l)->negative) {
      TRY(bound_by_tuples(&count, l));
      of_negatives += count.most;
    }
  arena_free(count.arena);
  *fewest = MAX(frozen + MAX(of_one_set, of_negatives), fewest_without_constraints(space));
  *fewest = MAX(*fewest, MAX(space->given.count, 1));
  return CM_OK;
}
