#include "tests/support/tangled_spec.h"

#include "base/buffer.h"
#include "base/random.h"

enum { EFFECTS = 4 };

static void put_name(buffer *text, size_t layer, size_t layers, size_t index) {
  if (layer == 0 || layer == layers)
    buffer_format(text, "%c%zu", layer ? 'n' : 'c', index);
  else
    buffer_format(text, "n%zu_%zu", layer, index);
}

const char *tangled_spec(arena *arena, uint64_t seed, size_t causes, size_t layers) {
  buffer text = {.arena = arena};
  rng random = rng_stream(seed, 0);
  for (size_t i = 0; i < causes; i++)
    buffer_format(&text, "cause c%zu\n", i);
  for (size_t layer = 1; layer <= layers; layer++)
    for (size_t i = 0; i < causes; i++) {
      buffer_text(&text, "node ");
      put_name(&text, layer, layers, i);
      buffer_text(&text, "\nif ");
      put_name(&text, layer - 1, layers, (i + 1) % causes);
      buffer_text(&text, " xor (");
      put_name(&text, layer - 1, layers, rng_below(&random, causes));
      buffer_text(&text, rng_below(&random, 2) ? " and not " : " or ");
      put_name(&text, layer - 1, layers, rng_below(&random, causes));
      buffer_text(&text, ") then ");
      put_name(&text, layer, layers, i);
      buffer_char(&text, '\n');
    }
  for (size_t i = 0; i < EFFECTS; i++)
    buffer_format(&text, "effect e%zu\nif n%zu then e%zu\n", i, i * causes / EFFECTS, i);
  buffer_format(&text, "R(c%zu, c3)\nI(c0, c%zu, c5)\nI(c1, n1, n2)\n", causes - 1, causes - 2);
  return buffer_string(&text);
}
