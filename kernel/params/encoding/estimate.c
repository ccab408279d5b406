#include "kernel/params/encoding/estimate.h"

#include <math.h>

#include "kernel/params/binomial.h"

/* The rows for each tuple of a set, for each doubling of all tuples. */
static const double ROWS_PER_DOUBLING = 0.3;

static const char WAY_FORWARD[] =
    "lower the strength, or keep it for the parameters that need it with a COVER line";

double layer_tuple_count(const space *space, const tuple_layer *layer, size_t length) {
  double of_length[MOST_STRENGTH + 1] = {1};
  for (size_t i = 0; i < layer->columns.count; i++)
    for (size_t n = length; n; n--)
      of_length[n] += of_length[n - 1] * (double)space_size(space, layer->columns.items[i]);
  return of_length[length];
}

double layer_set_count(const tuple_layer *layer, size_t length) {
  return choose(layer->columns.count, length);
}

double space_tuple_count(const space *space) {
  double tuples = 0;
  for (size_t i = 0; i < space->layers.count; i++)
    tuples += layer_tuple_count(space, &space->layers.items[i], space->layers.items[i].strength);
  return tuples;
}

static double widest_tuples(const space *space, const tuple_layer *layer) {
  double product = 1;
  for (size_t c = 0; c < layer->strength; c++)
    product *= (double)space_size(space, layer->columns.items[c]);
  return product;
}

double expected_rows(const space *space) {
  double rows = 1;
  for (size_t i = 0; i < space->layers.count; i++) {
    const tuple_layer *each = &space->layers.items[i];
    double tuples = layer_tuple_count(space, each, each->strength);
    double per_set = tuples / layer_set_count(each, each->strength);
    rows = MAX(rows, widest_tuples(space, each));
    rows = MAX(rows, MIN(per_set * (1 + ROWS_PER_DOUBLING * ilogb(tuples)), tuples));
  }
  return rows;
}

double expected_breaks(const space *space) {
  double breaks = 0;
  for (size_t clause = 0; clause < space->clauses.count; clause++) {
    double chance = 1;
    const clause_term *each = clause_start(space, clause), *end = clause_start(space, clause + 1);
    while (each < end) {
      size_t column = each->column, lacking = space_size(space, column);
      for (; each < end && each->column == column; each++)
        lacking -= count_ones(each->mask);
      chance *= (double)lacking / (double)space_size(space, column);
    }
    breaks += chance;
  }
  return breaks;
}

cm_status require_bounded_strength(const space *space) {
  size_t strength = space->layers.count ? space->layers.items[0].strength : 0;
  if (strength <= MOST_STRENGTH)
    return CM_OK;
  return refuse(space->task->job, NOWHERE,
                "strength %zu means at least 2^%zu tuples, and the limit is strength %d; %s",
                strength, strength, MOST_STRENGTH, WAY_FORWARD);
}

cm_status require_room(const arena *arena, const space *space, double bytes, double entries) {
  if (!space->layers.count)
    return CM_OK;
  job *job = space->task->job;
  const tuple_layer *top = &space->layers.items[0];
  double rows = 1;
  for (size_t i = 0; i < space->layers.count && !space->clauses.count; i++)
    if (!space->layers.items[i].capped)
      rows = MAX(rows, widest_tuples(space, &space->layers.items[i]));
  bytes += rows * (double)(4 * space->columns * sizeof(literal) +
                           2 * space->words * sizeof(uint64_t) + sizeof(test));
  double room = (double)arena_room(arena), tuples = layer_tuple_count(space, top, top->strength);
  if (bytes > room)
    return refuse(
        job, NOWHERE,
        "strength %zu means about %.3g tuples, whose table and rows need %s, and the memory "
        "limit leaves %s; %s",
        top->strength, tuples, byte_size(bytes).text, byte_size(room).text, WAY_FORWARD);
  if (entries > UINT32_MAX || rows > INT32_MAX)
    return refuse(job, NOWHERE,
                  "strength %zu means about %.3g tuples, more than a table can number; %s",
                  top->strength, tuples, WAY_FORWARD);
  return CM_OK;
}
