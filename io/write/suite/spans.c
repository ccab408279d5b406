#include "io/write/suite/spans.h"

/* The samples hold both sides of every threshold, so a run of them gives a range's exact ends. */
void put_span(buffer *out, const spec *spec, const input *shown, const test *merged) {
  const int64_t *samples = shown->samples.items;
  size_t start = out->size;
  for (size_t i = 0; i < shown->samples.count; i++) {
    if (!input_allows(shown, spec->causes.items, merged->pattern, samples[i]))
      continue;
    buffer_text(out, out->size > start ? ", " : "");
    if (shown->choices.count > 0) {
      buffer_text(out, shown->choices.items[i]);
      continue;
    }
    size_t first = i;
    while (i + 1 < shown->samples.count &&
           input_allows(shown, spec->causes.items, merged->pattern, samples[i + 1]))
      i++;
    buffer_text(out, input_number_text(shown, samples[first]).text);
    if (i > first)
      buffer_format(out, "..%s", input_number_text(shown, samples[i]).text);
  }
  if (out->size == start)
    buffer_text(out, "none");
}
