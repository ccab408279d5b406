#include "model/batch.h"

#include "base/bits.h"

static size_t next_one(const uint64_t *words, size_t from) {
  size_t at = from / WORD_BITS;
  uint64_t word = words[at] & ~low_ones(from % WORD_BITS);
  while (!word)
    word = words[++at];
  return at * WORD_BITS + lowest_one(word);
}

cm_status tile_first_rule(arena *arena, const rule_tile *tile, natural *number) {
  TRY(natural_set(arena, number, 1));
  for (size_t i = 0; i + tile->low_causes < tile->cause_count; i++)
    TRY(natural_add_word(arena, number, tile->high[i], tile->cause_count - 1 - i));
  return CM_OK;
}

/* Adds to a number in decimal, which has room before it to grow into. */
static char *count_on(char *digits, size_t size, size_t amount) {
  char *at = digits + size;
  while (amount) {
    at--;
    amount += at >= digits ? (size_t)(*at - '0') : 0;
    *at = (char)('0' + amount % 10);
    amount /= 10;
  }
  return MIN(at, digits);
}

static cm_status visit_rules(const batch *batch, arena *scratch, test *each, test_visitor *visit,
                             void *context) {
  const rule_tile *tile = batch->rules;
  natural first = {0};
  TRY(tile_first_rule(scratch, tile, &first));
  const char *first_text;
  char *digits;
  NEED(first_text = natural_text(scratch, &first));
  NEED(digits = text_format(scratch, "%20s%s", "", first_text));
  const char *end = digits + strlen(digits);
  digits += 20;
  size_t high_causes = tile->cause_count - tile->low_causes;
  for (size_t i = 0; i < high_causes; i++)
    each->cells[i] = tile->high[i];
  for (size_t done = 0, previous = 0; done < batch->count; done++, each->id++) {
    size_t rule = next_one(tile->valid, done ? previous + 1 : 0);
    each->rule = digits = count_on(digits, (size_t)(end - digits), rule - previous);
    previous = rule;
    for (size_t i = high_causes; i < tile->cause_count; i++)
      each->cells[i] = (rule >> (tile->cause_count - 1 - i)) & 1;
    for (size_t i = 0; i < tile->effect_count; i++)
      each->cells[tile->cause_count + i] = bit_get(tile->effect[i], rule);
    TRY(visit(context, each));
  }
  return CM_OK;
}

static cm_status visit_rows(const batch *batch, const layout *columns, test *each,
                            test_visitor *visit, void *context) {
  const row_block *block = batch->rows;
  memcpy(each->cells, block->fixed, columns->count * sizeof *each->cells);
  for (size_t done = 0, position = 0; done < batch->count; done++, position++, each->id++) {
    position = next_one(block->valid, position);
    for (size_t i = 0, rest = position; i < block->wheel_count; i++) {
      size_t values = columns->items[block->wheels[i]].value_count;
      each->cells[block->wheels[i]] = (cell)(rest % values);
      rest /= values;
    }
    TRY(visit(context, each));
  }
  return CM_OK;
}

cm_status batch_visit(const batch *batch, const layout *columns, arena *scratch,
                      test_visitor *visit, void *context) {
  test each = {.id = batch->first_id};
  if (batch->rules || batch->rows) {
    ALLOC(scratch, each.cells, columns->count);
    return batch->rules ? visit_rules(batch, scratch, &each, visit, context)
                        : visit_rows(batch, columns, &each, visit, context);
  }
  for (size_t i = 0; i < batch->count; i++) {
    each = batch->tests[i];
    each.id = each.id ? each.id : batch->first_id + i;
    TRY(visit(context, &each));
  }
  return CM_OK;
}
