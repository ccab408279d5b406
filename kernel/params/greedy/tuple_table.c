#include "kernel/params/greedy/tuple_table.h"

#include <string.h>

double layer_tuple_count(const space *space, const tuple_layer *layer, size_t length) {
  double of_length[MOST_STRENGTH + 1] = {1};
  for (size_t i = 0; i < layer->columns.count; i++)
    for (size_t n = length; n; n--)
      of_length[n] += of_length[n - 1] * (double)space_size(space, layer->columns.items[i]);
  return of_length[length];
}

static const char WAY_FORWARD[] =
    "lower the strength, or keep it for the parameters that need it with a COVER line";

static cm_status check_size(arena *arena, const space *space) {
  if (!space->layers.count)
    return CM_OK;
  job *job = space->task->job;
  const tuple_layer *top = &space->layers.items[0];
  if (top->strength > MOST_STRENGTH)
    return refuse(job, NOWHERE,
                  "strength %zu means at least 2^%zu tuples, and the limit is strength %d; %s",
                  top->strength, top->strength, MOST_STRENGTH, WAY_FORWARD);
  double bytes = 0, most_stems = 0, rows = 1;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    double stems = layer_tuple_count(space, each, each->strength - 1), product = 1;
    bytes +=
        stems * (double)(each->words * sizeof(uint64_t) + (each->strength + 1) * sizeof(literal));
    most_stems = MAX(most_stems, stems);
    for (size_t c = 0; c < each->strength && !space->clauses.count && !each->capped; c++)
      product *= (double)space_size(space, each->columns.items[c]);
    rows = MAX(rows, product);
  }
  bytes += rows * (double)(4 * space->columns * sizeof(literal) + space->words * sizeof(uint64_t) +
                           sizeof(test));
  double room = (double)arena_room(arena), tuples = layer_tuple_count(space, top, top->strength);
  if (bytes > room)
    return refuse(
        job, NOWHERE,
        "strength %zu means about %.3g tuples, whose table and rows need %s, and the memory "
        "limit leaves %s; %s",
        top->strength, tuples, byte_size(bytes).text, byte_size(room).text, WAY_FORWARD);
  if (most_stems > UINT32_MAX || rows > INT32_MAX)
    return refuse(job, NOWHERE,
                  "strength %zu means about %.3g tuples, more than a table can number; %s",
                  top->strength, tuples, WAY_FORWARD);
  return CM_OK;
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

cm_status tuple_table_open(arena *arena, const space *space, const tuple_layer *layer,
                           tuple_table *table) {
  *table = (tuple_table){space, layer, .stem_size = layer->strength - 1};
  TRY(number_stems(arena, table));
  table->row_stems = 1;
  for (size_t n = 1; n <= table->stem_size; n++)
    table->row_stems = table->row_stems * (layer->columns.count - table->stem_size + n) / n;
  ALLOC(arena, table->stems, table->stem_count * table->stem_size);
  ALLOC(arena, table->open, table->stem_count * layer->words);
  ALLOC(arena, table->ranks, table->row_stems);
  RESERVE(arena, table->words, layer->words);
  ALLOC(arena, table->row, layer->words);
  literal stem[MOST_STRENGTH];
  list_stems(table, stem, table->stem_size, layer->columns.count, table->stems);
  return CM_OK;
}

cm_status tuple_tables_open(arena *arena, const space *space, table_list *tables) {
  TRY(check_size(arena, space));
  *tables = (table_list){0};
  RESERVE(arena, *tables, space->layers.count);
  while (tables->count < space->layers.count) {
    size_t i = tables->count++;
    TRY(tuple_table_open(arena, space, &space->layers.items[i], &tables->items[i]));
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
    *out++ = rank + terms[literals[needed]];
  } else if (places == 1) {
    for (size_t i = 0; i < end; i++)
      *out++ = rank + terms[literals[i]];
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
    for (size_t k = 0; k < used; k++)
      open[words[k]] &= ~row[k];
  }
}

uint64_t tuple_table_count(tuple_table *table, const literal *literals, size_t count,
                           size_t rank_count) {
  pack_row(table, literals, count);
  uint64_t total = 0;
  for (size_t i = 0; i < rank_count; i++) {
    const uint64_t *open = open_literals(table, table->ranks[i]);
    for (size_t k = 0; k < table->words.count; k++)
      total += count_ones(open[table->words.items[k]] & table->row[k]);
  }
  return total;
}
