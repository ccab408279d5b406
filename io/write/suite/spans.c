#include "io/write/suite/spans.h"

static bool allows(const spec *spec, const input *shown, const char *pattern, size_t sample) {
  for (size_t i = shown->first_cause; i < shown->first_cause + shown->cause_count; i++) {
    const cause *compared = &spec->causes.items[i];
    if (pattern[i] != '-' && comparison_holds(compared->compare, shown->samples.items[sample],
                                              compared->constant) != (pattern[i] == '1'))
      return false;
  }
  return true;
}

/* The samples hold both sides of every threshold, so a run of them gives a range's exact ends. */
void put_span(buffer *out, const spec *spec, const input *shown, const test *merged) {
  const int64_t *samples = shown->samples.items;
  size_t start = out->size;
  for (size_t i = 0; i < shown->samples.count; i++) {
    if (!allows(spec, shown, merged->pattern, i))
      continue;
    buffer_text(out, out->size > start ? ", " : "");
    if (shown->choices.count > 0) {
      buffer_text(out, shown->choices.items[i]);
      continue;
    }
    size_t first = i;
    while (i + 1 < shown->samples.count && allows(spec, shown, merged->pattern, i + 1))
      i++;
    buffer_text(out, input_number_text(shown, samples[first]).text);
    if (i > first)
      buffer_format(out, "..%s", input_number_text(shown, samples[i]).text);
  }
  if (out->size == start)
    buffer_text(out, "none");
}

bool span_crosses(const spec *spec, const cause *compared, const test *merged) {
  const input *shown = &spec->inputs.items[compared->input];
  bool found[2] = {false, false};
  for (size_t i = 0; i < shown->samples.count; i++) {
    bool side = comparison_holds(compared->compare, shown->samples.items[i], compared->constant);
    found[side] = found[side] || allows(spec, shown, merged->pattern, i);
  }
  return found[false] && found[true];
}
