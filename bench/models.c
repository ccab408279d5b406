#include "bench/models.h"

#include "base/random.h"

enum { EFFECTS = 4, TANGLE_REACH = 24, TOPIC_CAUSES = 4, MACHINE_INPUTS = 8 };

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
