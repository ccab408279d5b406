#include "kernel/spec/table/tile.h"

size_t low_causes_for(const spec *spec, size_t cells, size_t most) {
  size_t low = MIN(spec->causes.count, most);
  while (low > 0 && (spec->causes.count + spec->effects.count) << low > cells)
    low--;
  return low;
}

cm_status tiling_make(arena *arena, const spec *spec, size_t low_causes, size_t effect_count,
                      tiling *shape) {
  wire *outputs;
  ALLOC(arena, outputs, 1 + effect_count);
  outputs[0] = spec->valid;
  for (size_t i = 0; i < effect_count; i++)
    outputs[1 + i] = spec->effects.items[i].value;
  *shape = (tiling){.high_causes = spec->causes.count - low_causes,
                    .low_causes = low_causes,
                    .effect_count = effect_count,
                    .words = column_words((size_t)1 << low_causes)};
  return program_compile(arena, &spec->logic, outputs, 1 + effect_count, &shape->logic);
}

cm_status tile_open(arena *arena, const tiling *shape, tile *opened) {
  size_t words = shape->words;
  opened->shape = shape;
  ALLOC(arena, opened->columns, shape->logic.column_count * words + LINE_WORDS);
  ALLOC(arena, opened->effect, shape->effect_count);
  for (size_t bit = 0; bit < shape->low_causes; bit++)
    column_fill_counting(tile_low_cause(opened, bit), words, bit);
  opened->valid = program_output(&shape->logic, opened->columns, words, 0);
  for (size_t i = 0; i < shape->effect_count; i++)
    opened->effect[i] = program_output(&shape->logic, opened->columns, words, 1 + i);
  return CM_OK;
}

size_t tile_evaluate(tile *tile, const bool *high) {
  const tiling *shape = tile->shape;
  for (size_t cause = 0; cause < shape->high_causes; cause++) {
    uint64_t *column = tile->columns + cause * shape->words;
    if (shape->logic.reads[cause] && (column[0] & 1) != high[cause])
      memset(column, high[cause] ? 0xff : 0, shape->words * sizeof *column);
  }
  program_run(&shape->logic, tile->columns, shape->words);
  size_t rules = (size_t)1 << shape->low_causes;
  for (size_t at = rules / WORD_BITS; at < shape->words; at++)
    tile->valid[at] &= at == 0 ? low_ones(rules) : 0;
  return shape->logic.simd->count(tile->valid, shape->words);
}

void tile_place_rule(const tiling *shape, size_t position, bool *rule) {
  for (size_t bit = 0; bit < shape->low_causes; bit++)
    rule[shape->high_causes + shape->low_causes - 1 - bit] = position >> bit & 1;
}

cm_status rule_to_test(arena *arena, const spec *spec, const bool *rule, test *made) {
  enum { MOST_DIGITS = 20 };
  spec_set_cells(spec, rule, made->cells);
  if (spec->causes.count >= WORD_BITS) {
    NEED(made->rule = spec_rule_number(arena, spec, rule));
    return CM_OK;
  }
  uint64_t number = 0;
  for (size_t i = 0; i < spec->causes.count; i++)
    number = 2 * number + rule[i];
  char *digit;
  ALLOC(arena, digit, MOST_DIGITS + 1);
  digit += MOST_DIGITS;
  for (number++; number; number /= 10)
    *--digit = (char)('0' + number % 10);
  made->rule = digit;
  return CM_OK;
}
