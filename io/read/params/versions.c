#include "io/read/params/versions.h"

static const char DIGITS[] = "0123456789";

bool is_version(const char *text) {
  for (;; text++) {
    size_t run = strspn(text, DIGITS);
    text += run;
    if (!run || *text != '.')
      return run && !*text;
  }
}

/* The next run, without leading zeros; empty past the last. */
static slice take_run(const char **text) {
  *text += strspn(*text, "0");
  slice run = {*text, strspn(*text, DIGITS)};
  *text += run.size + ((*text)[run.size] == '.');
  return run;
}

int compare_versions(const char *a, const char *b) {
  while (*a || *b) {
    slice left = take_run(&a), right = take_run(&b);
    if (left.size != right.size)
      return left.size < right.size ? -1 : 1;
    int order = memcmp(left.start, right.start, left.size);
    if (order)
      return order;
  }
  return 0;
}

/* Nobody writes the decimal 3.10 beside the decimal 3.9. */
static bool has_telling_zero(const char *const *texts, size_t count) {
  size_t shortest = SIZE_MAX, longest_with_zero = 0;
  for (size_t i = 0; i < count; i++) {
    const char *dot = strchr(texts[i], '.');
    if (!dot)
      continue;
    size_t digits = strlen(dot + 1);
    shortest = MIN(shortest, digits);
    if (dot[digits] == '0' && dot[1] != '0')
      longest_with_zero = MAX(longest_with_zero, digits);
  }
  return longest_with_zero > shortest;
}

/* As 3.9, 3.11, 3.12 do. Decimals below 1, such as 0.5, 0.25, 0.75, often do by chance. */
static bool sorted_only_as_versions(const char *const *texts, size_t count) {
  bool up = false, down = false, up_as_version = false, down_as_version = false;
  for (size_t i = 1; i < count; i++) {
    double before, after;
    if (!slice_to_real(slice_of(texts[i - 1]), &before) ||
        !slice_to_real(slice_of(texts[i]), &after) || after < 1)
      return false;
    up |= before < after;
    down |= before > after;
    up_as_version |= compare_versions(texts[i - 1], texts[i]) < 0;
    down_as_version |= compare_versions(texts[i - 1], texts[i]) > 0;
  }
  return up && down && up_as_version != down_as_version;
}

version_evidence look_like_versions(const char *const *texts, size_t count) {
  bool several_dots = false;
  for (size_t i = 0; i < count; i++) {
    if (!is_version(texts[i]))
      return NOT_VERSIONS;
    several_dots |= strchr(texts[i], '.') != strrchr(texts[i], '.');
  }
  if (several_dots || has_telling_zero(texts, count))
    return ONLY_VERSIONS;
  return sorted_only_as_versions(texts, count) ? PERHAPS_VERSIONS : NOT_VERSIONS;
}
