#include "kernel/params/greedy/tuple_table.h"

#include <string.h>

#include "kernel/params/encoding/estimate.h"

static cm_status require_room_for_tables(arena *arena, const space *space, size_t longest) {
  double bytes = 0, most_stems = 0;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    size_t strength = MIN(each->strength, longest);
    double stems = layer_tuple_count(space, each, strength - 1);
    bytes += stems * (double)(each->words * sizeof(uint64_t) + (strength + 1) * sizeof(literal));
    most_stems = MAX(most_stems, stems);
  }
  return require_room(arena, space, bytes, most_stems);
}

/* Stems are ranked by their last literal first, so those within the first columns are a prefix. */
static cm_status number_stems(arena *arena, tuple_table *table) {
  const space *space = table->space;
  const tuple_layer *layer = table->layer;
  size_t before[MOST_STRENGTH] = {1}, width = layer->words * WORD_BITS;
  ALLOC(arena, table->rank_terms, table->stem_size * width);
  for (size_t i = 0; i < layer->columns.count; i++) {
    uint32_t column = layer->columns.items[i];
    for (size_t place = table->stem_size; place--;)
      for (literal l = space->first.items[column]; l < space->first.items[column + 1]; l++) {
        table->rank_terms[place * width + l] = (uint32_t)before[place + 1];
        before[place + 1] += before[place];
      }
  }
  table->stem_count = before[table->stem_size];
  return CM_OK;
}

/* Lists the stems that end as `stem` does from `places` on, and start below column number `end`. */
static literal *list_stems(const tuple_table *table, literal *stem, size_t places, size_t end,
                           literal *out) {
  if (!places) {
    memcpy(out, stem, table->stem_size * sizeof *stem);
    return out + table->stem_size;
  }
  const uint32_t *first = table->space->first.items;
  for (size_t i = places - 1; i < end; i++) {
    uint32_t column = table->layer->columns.items[i];
    for (stem[places - 1] = first[column]; stem[places - 1] < first[column + 1]; stem[places - 1]++)
      out = list_stems(table, stem, places - 1, i, out);
  }
  return out;
}

static cm_status open_table(arena *arena, const space *space, const tuple_layer *layer,
                            tuple_table *table) {
  *table = (tuple_table){space, layer, .stem_size = layer->strength - 1};
  TRY(number_stems(arena, table));
  table->row_stems = 1;
  for (size_t n = 1; n <= table->stem_size; n++)
    table->row_stems = table->row_stems * (layer->columns.count - table->stem_size + n) / n;
  ALLOC(arena, table->stems, table->stem_count * table->stem_size);
  ALLOC(arena, table->open, table->stem_count * layer->words);
  ALLOC(arena, table->finished, words_for(table->stem_count));
  ALLOC(arena, table->ranks, table->row_stems);
  RESERVE(arena, table->words, layer->words);
  ALLOC(arena, table->row, layer->words);
  literal stem[MOST_STRENGTH];
  list_stems(table, stem, table->stem_size, layer->columns.count, table->stems);
  return CM_OK;
}

cm_status tuple_tables_open(arena *arena, const space *space, size_t longest, table_list *tables) {
  TRY(require_room_for_tables(arena, space, longest));
  tuple_layer *layers = arena_copy(arena, space->layers.items, space->layers.count, sizeof *layers);
  NEED(layers);
  *tables = (table_list){0};
  RESERVE(arena, *tables, space->layers.count);
  for (size_t i = 0; i < space->layers.count; i++) {
    layers[i].strength = MIN(layers[i].strength, longest);
    TRY(open_table(arena, space, &layers[i], &tables->items[tables->count++]));
  }
  return CM_OK;
}

static void close_column(const space *space, uint32_t column, uint64_t *open) {
  for (size_t w = first_word(space, column); w < end_word(space, column); w++)
    open[w] &= ~column_mask(space, column, w);
}

static void close_unwanted(const tuple_table *table, const literal *stem, uint64_t *open) {
  literal tuple[MOST_STRENGTH];
  memcpy(tuple, stem, table->stem_size * sizeof *stem);
  for (size_t i = 0; i < table->layer->columns.count; i++) {
    uint32_t column = table->layer->columns.items[i];
    tuple[table->stem_size] = table->space->first.items[column];
    if (!space_wants(table->space, table->layer, tuple))
      close_column(table->space, column, open);
  }
}

void tuple_table_reset(tuple_table *table) {
  const tuple_layer *layer = table->layer;
  memset(table->finished, 0, words_for(table->stem_count) * sizeof *table->finished);
  for (size_t rank = 0; rank < table->stem_count; rank++) {
    const literal *stem = table->stems + rank * table->stem_size;
    uint64_t *open = open_literals(table, rank);
    bool counted = true;
    for (size_t i = 0; i < table->stem_size; i++)
      counted &= bit_get(layer->literals, stem[i]);
    for (size_t w = 0; w < layer->words; w++)
      open[w] = counted ? layer->literals[w] : 0;
    for (size_t i = 0; i < table->stem_size; i++)
      close_column(table->space, table->space->column_of.items[stem[i]], open);
    if (layer->capped)
      close_unwanted(table, stem, open);
  }
}

/* Fills the first `places` of a stem from the literals below `end`. */
static uint32_t *add_ranks(const tuple_table *table, const literal *literals, size_t places,
                           size_t end, size_t needed, uint32_t rank, uint32_t *out) {
  const uint32_t *terms = table->rank_terms + (places - 1) * table->layer->words * WORD_BITS;
  if (places == 1 && needed != SIZE_MAX) {
    *out = rank + terms[literals[needed]];
    out += !bit_get(table->finished, *out);
  } else if (places == 1) {
    for (size_t i = 0; i < end; i++) {
      *out = rank + terms[literals[i]];
      out += !bit_get(table->finished, *out);
    }
  } else {
    for (size_t i = needed == SIZE_MAX ? places - 1 : MAX(needed, places - 1); i < end; i++)
      out = add_ranks(table, literals, places - 1, i, i == needed ? SIZE_MAX : needed,
                      rank + terms[literals[i]], out);
  }
  return out;
}

size_t tuple_table_ranks(const tuple_table *table, const literal *literals, size_t count,
                         size_t needed, uint32_t *ranks) {
  if (table->stem_size)
    return (size_t)(add_ranks(table, literals, table->stem_size, count, needed, 0, ranks) - ranks);
  if (needed != SIZE_MAX)
    return 0;
  ranks[0] = 0;
  return 1;
}

/* Sets `words`, and in `row` the literals within each. */
static void pack_row(tuple_table *table, const literal *literals, size_t count) {
  index_list *words = &table->words;
  words->count = 0;
  for (size_t i = 0; i < count; i++) {
    if (!i || literals[i] / WORD_BITS != words->items[words->count - 1]) {
      table->row[words->count] = 0;
      words->items[words->count++] = literals[i] / WORD_BITS;
    }
    table->row[words->count - 1] |= UINT64_C(1) << (literals[i] % WORD_BITS);
  }
}

void tuple_table_close(tuple_table *table, const literal *literals, size_t count,
                       size_t rank_count) {
  pack_row(table, literals, count);
  const uint32_t *words = table->words.items;
  const uint64_t *row = table->row;
  for (size_t i = 0, used = table->words.count; i < rank_count; i++) {
    uint64_t *open = open_literals(table, table->ranks[i]);
    uint64_t left = 0;
    for (size_t k = 0; k < used; k++)
      left |= open[words[k]] &= ~row[k];
    for (size_t w = 0; !left && used < table->layer->words && w < table->layer->words; w++)
      left = open[w];
    if (!left)
      bit_set(table->finished, table->ranks[i]);
  }
}

uint64_t tuple_table_count(tuple_table *table, const literal *literals, size_t count,
                           size_t rank_count) {
  pack_row(table, literals, count);
  uint64_t total = 0;
  for (size_t i = 0; i < rank_count; i++) {
    const uint64_t *open = open_literals(table, table->ranks[i]);
    for (size_t k = 0; k < table->words.count; k++) {
      uint64_t both = open[table->words.items[k]] & table->row[k];
      total += both ? count_ones(both) : 0;
    }
  }
  return total;
}
