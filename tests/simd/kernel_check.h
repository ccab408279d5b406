/* Checks an instruction set against the definition, bit by bit. It needs no library, so that it
   also runs under an emulator. */
#pragma once

#include "base/random.h"
#include "simd/simd.h"

enum { CHECKED_WORDS = 35 * LINE_WORDS };

static bool function_agrees(const simd *set, truth function, const uint64_t *inputs, size_t words) {
  const uint64_t *a = inputs, *b = a + words, *c = b + words;
  uint64_t out[CHECKED_WORDS + 1], in_place[CHECKED_WORDS], ones = 0;
  for (size_t at = 0; at < words; at++)
    in_place[at] = b[at];
  out[words] = 1;
  set->combine(function, out, a, b, c, words);
  set->combine(function, in_place, a, in_place, c, words);
  for (size_t bit = 0; bit < words * WORD_BITS; bit++) {
    bool expected = function >> (4 * bit_get(a, bit) + 2 * bit_get(b, bit) + bit_get(c, bit)) & 1;
    if (bit_get(out, bit) != expected || bit_get(in_place, bit) != expected)
      return false;
    ones += expected;
  }
  return out[words] == 1 && set->count(out, words) == ones;
}

/* Runs three steps, of which the second passes its result straight to the third. */
static bool program_agrees(const simd *set, truth function, const uint64_t *inputs, size_t words) {
  const column_step steps[] = {
      {.out = 3, .operands = {0, 1, 2}, .function = function},
      {.out = 4, .operands = {3, 2, 0}, .function = function, .chained = true, .fleeting = true},
      {.out = 1, .operands = {4, 3, 1}, .function = function, .chained = true, .weight = 5},
  };
  uint64_t columns[5 * CHECKED_WORDS], first[CHECKED_WORDS], second[CHECKED_WORDS], sums[] = {0, 1};
  for (size_t at = 0; at < 3 * words; at++)
    columns[at] = inputs[at];
  set->run(steps, 3, columns, words, sums);
  set->combine(function, first, inputs, inputs + words, inputs + 2 * words, words);
  set->combine(function, second, first, inputs + 2 * words, inputs, words);
  set->combine(function, second, second, first, inputs + words, words);
  set->combine(TRUTH_A ^ TRUTH_B, first, first, columns + 3 * words, first, words);
  return set->count(first, words) == 0 && sums[1] == 1 + 5 * set->count(second, words);
}

/* Takes the inputs as columns that lie `stride` apart, and chooses a few. */
static bool tally_agrees(const simd *set, const uint64_t *inputs, size_t stride, size_t words) {
  size_t columns = 3 * (size_t)CHECKED_WORDS / stride, chosen = 0;
  uint64_t bits[2] = {0}, once[2 * LINE_WORDS], twice[2 * LINE_WORDS];
  for (size_t c = 1; c < columns; c += columns / 4, chosen++)
    bit_set(bits, c);
  if (set->tally(&(column_choice){inputs, stride, bits, 2}, words, once, twice) != chosen)
    return false;
  for (size_t bit = 0; bit < words * WORD_BITS; bit++) {
    size_t ones = 0;
    for (size_t c = 0; c < columns; c++)
      ones += bit_get(bits, c) && bit_get(inputs + c * stride, bit);
    if (bit_get(once, bit) != (ones >= 1) || bit_get(twice, bit) != (ones >= 2))
      return false;
  }
  return true;
}

/* Each column has a few bits, in one word or in several; those of the second band have many. */
static bool scarce_agrees(const simd *set, const uint64_t *bits, size_t columns, size_t length) {
  uint64_t bands[3 * CHECKED_WORDS] = {0}, expected = 0;
  rng random = rng_stream(columns, length);
  for (size_t c = 0; c < columns; c++) {
    uint64_t *lane = bands + c / LINE_WORDS * length * LINE_WORDS + c % LINE_WORDS, ones = 0;
    for (size_t n = c / LINE_WORDS == 1 ? 30 : c % 5; n--;)
      lane[rng_below(&random, length) * LINE_WORDS] |= UINT64_C(1) << rng_below(&random, 6) * 12;
    for (size_t w = 0; w < length; w++)
      ones += count_ones(lane[w * LINE_WORDS] & bits[w]);
    expected |= (uint64_t)(ones < 2) << c;
  }
  return set->scarce(bands, columns, bits, length) == expected;
}

/* The first four lines are given. The gates take them in each way, and some are flipped. */
static bool simulation_agrees(const simd *set, const uint64_t *inputs) {
  enum { GIVEN = 4, GATES = 20 };
  line_gate gates[GATES];
  uint32_t flip_of[GATES];
  uint64_t lines[GATES][LINE_WORDS], flips[2][LINE_WORDS] = {{0}};
  for (size_t at = 0; at < (size_t)(GIVEN + 1) * LINE_WORDS; at++)
    (at / LINE_WORDS < GIVEN ? lines[at / LINE_WORDS] : flips[1])[at % LINE_WORDS] = inputs[at];
  for (uint32_t i = GIVEN; i < GATES; i++) {
    gates[i] = (line_gate){{2 * (i - 1) + i % 2, 2 * (i % GIVEN) + i / 2 % 2}, -(int)(i / 4 % 2)};
    flip_of[i] = i % 3 == 0;
  }
  set->simulate(&(line_circuit){gates, lines, flips, flip_of}, GIVEN, GATES);
  for (size_t i = GIVEN; i < GATES; i++)
    for (size_t bit = 0; bit < LINE_BITS; bit++) {
      bool a = bit_get(lines[gates[i].operands[0] / 2], bit) != gates[i].operands[0] % 2;
      bool b = bit_get(lines[gates[i].operands[1] / 2], bit) != gates[i].operands[1] % 2;
      bool result = gates[i].is_xor ? a != b : a && b;
      if (bit_get(lines[i], bit) != (result != bit_get(flips[flip_of[i]], bit)))
        return false;
    }
  return true;
}

/* Tries every function on a line and on a long column, at an address that is not a line's. */
static bool kernels_agree(const simd *set) {
  uint64_t inputs[3 * CHECKED_WORDS + 1];
  rng random = rng_stream(1, 0);
  for (size_t at = 0; at < sizeof inputs / sizeof *inputs; at++)
    inputs[at] = rng_next(&random);
  for (unsigned function = 0; function <= UINT8_MAX; function++)
    if (!function_agrees(set, (truth)function, inputs + 1, LINE_WORDS) ||
        !function_agrees(set, (truth)function, inputs + 1, CHECKED_WORDS) ||
        !program_agrees(set, (truth)function, inputs, CHECKED_WORDS) ||
        !program_agrees(set, (truth)function, inputs, RUN_WORDS))
      return false;
  return scarce_agrees(set, inputs, WORD_BITS, 1) && scarce_agrees(set, inputs, 61, 6) &&
         scarce_agrees(set, inputs, 19, 35) && simulation_agrees(set, inputs) &&
         tally_agrees(set, inputs + 1, LINE_WORDS, LINE_WORDS) &&
         tally_agrees(set, inputs + 1, 3 * (size_t)LINE_WORDS, 2 * (size_t)LINE_WORDS);
}
