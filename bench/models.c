#include "bench/models.h"

#include "base/random.h"

enum { EFFECTS = 4, TANGLE_REACH = 24, TOPIC_CAUSES = 4, MACHINE_INPUTS = 8 };
enum { WIDE_CAUSES = 30, TABLE_INPUTS = 6, TABLE_VALUES = 1000 };

static void declare(const char *kind, char letter, size_t first, size_t end, buffer *out) {
  for (size_t i = first; i < end; i++)
    buffer_format(out, "%s %c%zu\n", kind, letter, i);
}

/* Draws in a fixed order, which a call's arguments would not have. */
static void put_operand(rng *random, const char *before, char letter, size_t first, size_t count,
                        buffer *out) {
  buffer_format(out, "%s%s", before, rng_below(random, 2) ? "not " : "");
  buffer_format(out, "%c%zu", letter, first + rng_below(random, count));
}

void tangled_spec(size_t size, buffer *out) {
  rng random = rng_stream(size, 0);
  size_t end = 6 * size, reach = MIN(size, TANGLE_REACH);
  declare("cause", 's', 0, size, out);
  declare("node", 's', size, end - EFFECTS, out);
  declare("effect", 's', end - EFFECTS, end, out);
  for (size_t i = size; i < end; i++) {
    buffer_format(out, "if s%zu xor ", i - size);
    put_operand(&random, "(", 's', i - reach, reach, out);
    put_operand(&random, rng_below(&random, 2) ? " and " : " or ", 's', i - reach, reach, out);
    buffer_format(out, ") then s%zu\n", i);
  }
  buffer_text(out, "E(s0, s1)\n");
}

void structured_spec(size_t size, buffer *out) {
  rng random = rng_stream(size, 1);
  size_t topics = size / TOPIC_CAUSES;
  declare("cause", 'c', 0, size, out);
  declare("node", 'n', 0, topics, out);
  declare("effect", 'e', 0, divide_up(topics, 2), out);
  for (size_t i = 0; i < topics; i++) {
    size_t c = i * TOPIC_CAUSES;
    buffer_format(out, "if c%zu and not c%zu or c%zu and c%zu then n%zu\n", c, c + 1, c + 2, c + 3,
                  i);
    buffer_format(out, "if n%zu", i);
    put_operand(&random, " and ", 'c', c ? c - TOPIC_CAUSES : 0, TOPIC_CAUSES, out);
    buffer_format(out, " then e%zu\nE(c%zu, c%zu)\n", i / 2, c, c + 2);
  }
}

void wide_spec(size_t size, buffer *out) {
  rng random = rng_stream(size, 4);
  declare("cause", 'c', 0, WIDE_CAUSES, out);
  declare("effect", 'e', 0, size, out);
  for (size_t i = 0; i < 2 * size; i++) {
    for (size_t third = 0; third < 3; third++)
      put_operand(&random, third ? " and " : "if ", 'c', third * WIDE_CAUSES / 3, WIDE_CAUSES / 3,
                  out);
    buffer_format(out, " then e%zu\n", i / 2);
  }
}

/* Cuts a box of inputs into so many rules, along its longest side. */
static void put_rules(rng *random, uint32_t box[TABLE_INPUTS][2], size_t first, size_t count,
                      buffer *out) {
  size_t cut = rng_below(random, TABLE_INPUTS);
  if (count == 1) {
    buffer_format(out, "%zu", first + 1);
    for (size_t i = 0; i < TABLE_INPUTS; i++)
      buffer_format(out, ",[%u..%u]", box[i][0], box[i][1]);
    buffer_format(out, ",class%u\n", rng_below(random, 5));
    return;
  }
  for (size_t i = 0; i < TABLE_INPUTS; i++)
    cut = box[i][1] - box[i][0] > box[cut][1] - box[cut][0] ? i : cut;
  uint32_t low = box[cut][0], high = box[cut][1], third = (high - low) / 3;
  box[cut][1] = low + third + rng_below(random, third);
  put_rules(random, box, first, count / 2, out);
  box[cut][0] = box[cut][1] + 1;
  box[cut][1] = high;
  put_rules(random, box, first + count / 2, count - count / 2, out);
  box[cut][0] = low;
}

void decision_table(size_t size, buffer *out) {
  rng random = rng_stream(size, 5);
  uint32_t box[TABLE_INPUTS][2];
  buffer_text(out, "Hit policy: unique\nRule");
  for (size_t i = 0; i < TABLE_INPUTS; i++) {
    box[i][0] = 0;
    box[i][1] = TABLE_VALUES - 1;
    buffer_format(out, ",In%zu (0..%d)", i, TABLE_VALUES - 1);
  }
  buffer_text(out, ",then Out\n");
  put_rules(&random, box, 0, size, out);
}

void price_book(size_t size, buffer *out) {
  rng random = rng_stream(size, 6);
  buffer_text(out, "cause member\ninput age: 0..120\n");
  for (size_t i = 0; i < size; i++) {
    buffer_format(out, "input amount%zu: 0..5000\noutput price%zu: 0..20000\n", i, i);
    buffer_format(out, "if age < %u then price%zu = amount%zu\n", 10 + rng_below(&random, 20), i,
                  i);
    buffer_format(out,
                  "else if member and amount%zu + 10 * age >= %u then price%zu = 2 * amount%zu\n",
                  i, 1000 + rng_below(&random, 3000), i, i);
    buffer_format(out, "else price%zu = 3 * amount%zu + 50\n", i, i);
  }
}

void uniform_params(size_t size, buffer *out) {
  for (size_t i = 0; i < size; i++)
    buffer_format(out, "P%zu: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\n", i);
}

void constrained_params(size_t size, buffer *out) {
  rng random = rng_stream(size, 2);
  for (size_t i = 0; i < size; i++)
    buffer_format(out, "P%zu: 0, 1%s\n", i, i % 16 == 0 ? ", 2, 3, 4" : i % 4 == 0 ? ", 2" : "");
  for (size_t i = 0; i + 1 < size; i += 3)
    buffer_format(out, "IF [P%zu] = 1 THEN [P%zu] <> 0;\n", i,
                  i + 1 + rng_below(&random, size - i - 1));
}

void mealy_machine(size_t size, buffer *out) {
  rng random = rng_stream(size, 3);
  buffer_text(out, "entry s0\n");
  for (size_t state = 0; state < size; state++)
    for (size_t input = 0; input < MACHINE_INPUTS; input++) {
      size_t target = input ? rng_below(&random, size) : (state + 1) % size;
      buffer_format(out, "s%zu -> s%zu: in%zu => out%u\n", state, target, input,
                    rng_below(&random, 3));
    }
}
