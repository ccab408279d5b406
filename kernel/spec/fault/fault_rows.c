#include "kernel/spec/fault/fault_rows.h"

#include "kernel/spec/gate_word.h"

static bool is_in_row(fault each) {
  return each.class == FAULT_REPLACED || each.class == FAULT_EXTRA;
}

static cm_status add_condition(arena *arena, const fault_list *list, uint32_t at, wire holds,
                               fault_rows *rows) {
  const region_graph *regions = &rows->regions;
  PUSH(arena, rows->conditions,
       (fault_condition){holds, regions->edge_of[at],
                         regions->stem_of[list->places.items[at].gate]});
  return CM_OK;
}

/* Holds where the place has the other value than this. An extra operand shows only where no other
   decides its gate. */
static wire differs_from(const fault_list *list, const xag *graph, const place *at, bool value) {
  if (at->operand != list->space.logic.gates.items[at->gate].count)
    return wire_is(xag_wire(graph, at->right), !value);
  bool idle = at->right == WIRE_TRUE;
  return value == idle ? WIRE_FALSE : wire_is(graph->image[at->gate], idle);
}

static cm_status add_single(arena *arena, const fault_list *list, fault single, fault_rows *rows) {
  xag *graph = &rows->regions.graph;
  const place *at = &list->places.items[single.place];
  wire differs = differs_from(list, graph, at, single.wrong == WIRE_TRUE);
  if (single.class != FAULT_STUCK)
    TRY(xag_add_node(graph, xag_wire(graph, at->right), xag_wire(graph, single.wrong), true,
                     &differs));
  if (rows->conditions.count % WORD_BITS == 0)
    PUSH(arena, rows->words, 0);
  bit_set(rows->words.items, rows->conditions.count);
  return add_condition(arena, list, single.place, differs, rows);
}

static cm_status add_singles(arena *arena, const fault_list *list, const index_list *faults,
                             fault_rows *rows) {
  LIST(fault) singles = {0};
  wire_list wrong = {0};
  for (size_t i = 0; i < faults->count; i++)
    if (!is_in_row(list->faults.items[faults->items[i]])) {
      PUSH(arena, singles, list->faults.items[faults->items[i]]);
      PUSH(arena, wrong, list->faults.items[faults->items[i]].wrong);
    }
  TRY(xag_add_cones(&rows->regions.graph, wrong.items, wrong.count));
  for (size_t i = 0; i < singles.count; i++)
    TRY(add_single(arena, list, singles.items[i], rows));
  rows->single_words = rows->words.count;
  while (rows->conditions.count % WORD_BITS != 0)
    PUSH(arena, rows->conditions, (fault_condition){WIRE_FALSE, NO_EDGE, NO_STEM});
  return CM_OK;
}

static cm_status add_row(arena *arena, const fault_list *list, fault first, fault_rows *rows) {
  for (int value = 0; value < 2; value++) {
    wire differs = differs_from(list, &rows->regions.graph, &list->places.items[first.place],
                                value != wire_negated(first.wrong));
    TRY(add_condition(arena, list, first.place, differs, rows));
  }
  for (size_t i = 0; i < rows->row_words; i++)
    PUSH(arena, rows->words, 0);
  return CM_OK;
}

cm_status fault_rows_open(arena *arena, const fault_list *list, const index_list *faults,
                          fault_rows *rows) {
  *rows = (fault_rows){.row_words = words_for(list->space.spec->causes.count)};
  TRY(find_regions(arena, list, &rows->regions));
  TRY(add_singles(arena, list, faults, rows));
  /* A place has a row for plain causes, and one for negated ones. */
  uint32_t place_of[2] = {NO_INDEX, NO_INDEX};
  size_t first_word[2] = {0, 0};
  for (size_t i = 0; i < faults->count; i++) {
    fault each = list->faults.items[faults->items[i]];
    bool negated = wire_negated(each.wrong);
    if (!is_in_row(each))
      continue;
    if (place_of[negated] != each.place) {
      place_of[negated] = each.place;
      first_word[negated] = rows->words.count;
      TRY(add_row(arena, list, each, rows));
    }
    bit_set(rows->words.items + first_word[negated], wire_gate(each.wrong) - 1);
  }
  return CM_OK;
}

fault_bit fault_bit_at(const fault_rows *rows, uint32_t bit) {
  uint32_t singles = (uint32_t)rows->single_words * WORD_BITS;
  uint32_t width = (uint32_t)rows->row_words * WORD_BITS;
  bool is_single = bit < singles;
  uint32_t condition = is_single ? bit : singles + 2 * ((bit - singles) / width);
  const fault_condition *ways = &rows->conditions.items[condition];
  return (fault_bit){bit,
                     condition,
                     is_single ? WIRE_FALSE : xag_input((bit - singles) % width),
                     {ways[0].holds, ways[!is_single].holds},
                     ways->edge,
                     ways->stem};
}

/* The list must have room. */
static void add_change(const fault_rows *rows, size_t word, uint64_t before, uint64_t after,
                       change_list *changes) {
  uint64_t changed = (before ^ after) & rows->words.items[word];
  changes->items[changes->count] = (word_change){changed & after, changed & before, (uint32_t)word};
  changes->count += changed != 0;
}

static uint64_t revealed_in_row(simulated_rule by, size_t condition, size_t word) {
  uint64_t pair = by.met[condition / WORD_BITS] >> condition % WORD_BITS;
  return (all_or_none(pair & 1) & ~by.rule[word]) | (all_or_none(pair & 2) & by.rule[word]);
}

cm_status list_changes(arena *arena, const fault_rows *rows, simulated_rule before,
                       simulated_rule after, change_list *changes) {
  static const uint64_t FIRST_OF_PAIRS = 0x5555555555555555;
  size_t singles = rows->single_words, width = rows->row_words;
  changes->count = 0;
  RESERVE(arena, *changes, singles);
  for (size_t word = 0; word < singles; word++)
    add_change(rows, word, before.met[word], after.met[word], changes);
  for (size_t at = singles; at < words_for(rows->conditions.count); at++) {
    uint64_t met = before.met[at] | after.met[at];
    RESERVE(arena, *changes, changes->count + WORD_BITS / 2 * width);
    for (met = (met | met >> 1) & FIRST_OF_PAIRS; met; met &= met - 1) {
      size_t condition = at * WORD_BITS + lowest_one(met);
      size_t first = singles + (condition - singles * WORD_BITS) / 2 * width;
      for (size_t word = 0; word < width; word++)
        add_change(rows, first + word, revealed_in_row(before, condition, word),
                   revealed_in_row(after, condition, word), changes);
    }
  }
  return CM_OK;
}
