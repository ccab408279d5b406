/* An open tuple goes into the row that lacks the fewest of its literals, of those that have nothing
   in its way. Only the rows with its value of the new column, or none, can take it, so the tuples
   are placed value by value. */
#include <string.h>

#include "kernel/params/ipog/growth.h"

enum { NEARNESSES = 4 }; /* rows lack 0, 1, 2 or more of a tuple's literals */

typedef struct open_tuple {
  const set_group *group;
  size_t index;
} open_tuple;

typedef LIST(open_tuple) open_list;

/* The rows that can take the tuples of one value. */
typedef struct host_rows {
  array_growth *growth;
  const column_tuples *tuples;
  arena *arena;
  index_list rows;
  size_t words;      /* of a set of them, with room for one more for each tuple */
  uint64_t *holders; /* for each literal, the hosts that have it fixed */
  uint64_t *vacant;  /* for each column, those that leave it free */
  uint64_t *near[NEARNESSES];
} host_rows;

/* Records an impossible tuple less the literals that make no difference, which closes many. */
static cm_status excuse_core(array_growth *growth, literal *tuple, size_t size) {
  size_t core = size;
  for (size_t i = size; i--;) {
    literal left_out = tuple[i];
    bool possible;
    tuple[i] = tuple[core - 1];
    TRY(row_builder_start(growth->builder, tuple, core - 1, &possible));
    tuple[i] = left_out;
    if (!possible)
      memmove(tuple + i, tuple + i + 1, (--core - i) * sizeof *tuple);
  }
  return core < size ? add_excuse(growth->arena, &growth->excuses, tuple, core) : CM_OK;
}

/* Appends each of the group's open tuples that is possible to the list of its value. */
static cm_status list_open(array_growth *growth, const column_tuples *tuples, set_group *group,
                           arena *scratch, open_list *lists) {
  const uint8_t *counts = tuples->counts + group->first;
  const uint8_t *end = counts + group->lines * group->width;
  apply_excuses(tuples, group, &growth->excuses);
  for (const uint8_t *at = counts; (at = memchr(at, 0, (size_t)(end - at))); at++) {
    size_t index = (size_t)(at - counts);
    literal tuple[MOST_STRENGTH];
    bool possible = true;
    spell_counted_tuple(tuples, group, index, tuple);
    if (tuples->space->clauses.count)
      TRY(row_builder_start(growth->builder, tuple, tuples->layer->strength, &possible));
    growth->work += 50;
    if (possible) {
      PUSH(scratch, lists[index % tuples->values], (open_tuple){group, index});
      continue;
    }
    TRY(excuse_core(growth, tuple, tuples->layer->strength));
    apply_excuses(tuples, group, &growth->excuses);
  }
  return construction_progress(tuples->space->task, growth->done + growth->step);
}

static void index_host(host_rows *hosts, size_t host) {
  const column_tuples *tuples = hosts->tuples;
  const literal *fixed = rowset_row(&hosts->growth->rows.fixed, hosts->rows.items[host]);
  for (size_t p = 0; p <= tuples->position; p++) {
    uint32_t column = tuples->layer->columns.items[p];
    if (fixed[column] == NO_INDEX) {
      bit_set(hosts->vacant + column * hosts->words, host);
    } else {
      bit_clear(hosts->vacant + column * hosts->words, host);
      bit_set(hosts->holders + fixed[column] * hosts->words, host);
    }
  }
  hosts->growth->work += 3 * tuples->position;
}

static cm_status open_hosts(host_rows *hosts, size_t value, size_t tuple_count) {
  const column_tuples *tuples = hosts->tuples;
  const rowset *fixed = &hosts->growth->rows.fixed;
  uint32_t column = tuples->layer->columns.items[tuples->position];
  literal wanted = first_literal(tuples, tuples->position) + (literal)value;
  for (uint32_t r = 0; r < fixed->count; r++)
    if (rowset_row(fixed, r)[column] == wanted || rowset_row(fixed, r)[column] == NO_INDEX)
      PUSH(hosts->arena, hosts->rows, r);
  hosts->growth->work += fixed->count;
  hosts->words = words_for(hosts->rows.count + tuple_count);
  ALLOC(hosts->arena, hosts->holders, (wanted + 1) * hosts->words);
  ALLOC(hosts->arena, hosts->vacant, (column + 1) * hosts->words);
  for (size_t n = 0; n < NEARNESSES; n++)
    ALLOC(hosts->arena, hosts->near[n], hosts->words);
  for (size_t host = 0; host < hosts->rows.count; host++)
    index_host(hosts, host);
  return CM_OK;
}

/* Sets `near[n]` to the hosts that could take the tuple, and lack at least n of its literals. */
static void find_near_hosts(host_rows *hosts, const literal *tuple, size_t words) {
  const uint32_t *column_of = hosts->tuples->space->column_of.items;
  size_t size = hosts->tuples->layer->strength;
  uint64_t *restrict fitting = hosts->near[0];
  memset(fitting, 0xff, words * sizeof *fitting);
  for (size_t i = 0; i < size; i++) {
    const uint64_t *holders = hosts->holders + tuple[i] * hosts->words;
    const uint64_t *vacant = hosts->vacant + column_of[tuple[i]] * hosts->words;
    for (size_t w = 0; w < words; w++)
      fitting[w] &= holders[w] | vacant[w];
  }
  for (size_t w = 0; w < words; w++) {
    uint64_t lacking[NEARNESSES] = {fitting[w]};
    for (size_t i = 0; fitting[w] && i < size; i++)
      for (size_t n = NEARNESSES; --n;)
        lacking[n] |= lacking[n - 1] & hosts->vacant[column_of[tuple[i]] * hosts->words + w];
    for (size_t n = 1; n < NEARNESSES; n++)
      hosts->near[n][w] = lacking[n];
  }
  hosts->growth->work += 50 + words * size;
}

/* The host that has taken the tuple, or NO_INDEX. */
static uint32_t find_host(host_rows *hosts, const literal *tuple) {
  array_growth *growth = hosts->growth;
  size_t words = words_for(hosts->rows.count), tries = 0;
  find_near_hosts(hosts, tuple, words);
  for (size_t n = 0; n < NEARNESSES; n++)
    for (size_t w = 0; w < words; w++) {
      uint64_t further = n + 1 < NEARNESSES ? hosts->near[n + 1][w] : 0;
      for (uint64_t left = hosts->near[n][w] & ~further; left; left &= left - 1) {
        uint32_t host = (uint32_t)(w * WORD_BITS + lowest_one(left));
        if (fix_cells(growth->fixers[0], &growth->rows, hosts->rows.items[host], tuple,
                      hosts->tuples->layer->strength))
          return host;
        if (++tries == MOST_HOSTS)
          return NO_INDEX;
      }
    }
  return NO_INDEX;
}

static cm_status add_host(host_rows *hosts, const literal *tuple, uint32_t *host) {
  array_growth *growth = hosts->growth;
  size_t size = hosts->tuples->layer->strength;
  bool possible;
  TRY(row_builder_start(growth->builder, tuple, size, &possible));
  assert(possible);
  *host = (uint32_t)hosts->rows.count;
  PUSH(hosts->arena, hosts->rows, (uint32_t)growth->rows.fixed.count);
  return partial_rows_add(&growth->rows, growth->builder, tuple, size);
}

/* The counts only have to tell which tuples are open from here on, so the row's old ones may count
   twice. */
static cm_status place_tuple(host_rows *hosts, open_tuple open) {
  const column_tuples *tuples = hosts->tuples;
  literal tuple[MOST_STRENGTH];
  stem_cell view[MOST_POSITIONS];
  spell_counted_tuple(tuples, open.group, open.index, tuple);
  uint32_t host = find_host(hosts, tuple), value = (uint32_t)(open.index % tuples->values);
  if (host == NO_INDEX)
    TRY(add_host(hosts, tuple, &host));
  index_host(hosts, host);
  view_row(tuples, rowset_row(&hosts->growth->rows.fixed, hosts->rows.items[host]), view);
  for (const set_group *group = open.group; group < tuples->groups.items + tuples->groups.count;
       group++)
    recount_row(tuples, group, tuples->position, view, NO_INDEX, value);
  hosts->growth->work += tuples->sets;
  return CM_OK;
}

static cm_status place_value(array_growth *growth, const column_tuples *tuples, size_t value,
                             const open_list *list) {
  host_rows hosts = {growth, tuples, .arena = arena_child(growth->arena)};
  NEED(hosts.arena);
  TRY(open_hosts(&hosts, value, list->count));
  for (size_t i = 0; i < list->count; i++) {
    const open_tuple *each = &list->items[i];
    if (!tuples->counts[each->group->first + each->index])
      TRY(place_tuple(&hosts, *each));
  }
  arena_free(hosts.arena);
  return construction_progress(tuples->space->task, growth->done + growth->step);
}

cm_status grow_vertically(array_growth *growth, column_tuples *tuples) {
  arena *scratch = arena_child(growth->arena);
  NEED(scratch);
  open_list *lists;
  ALLOC(scratch, lists, tuples->values);
  for (size_t g = 0; g < tuples->groups.count; g++)
    TRY(list_open(growth, tuples, &tuples->groups.items[g], scratch, lists));
  for (size_t value = 0; value < tuples->values; value++)
    if (lists[value].count)
      TRY(place_value(growth, tuples, value, &lists[value]));
  arena_free(scratch);
  return CM_OK;
}
