#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/buffer.h"

enum { REPLACEMENT = 0xFFFD, LONGEST_NUMBER = 400, LONGEST_GUESS = 64 };

int32_t slice_next(slice *text) {
  if (!text->size)
    return 0;
  int32_t character = (unsigned char)*text->start;
  utf8proc_ssize_t size = 1;
  if (character >= 0x80)
    size = utf8proc_iterate((const uint8_t *)text->start, (utf8proc_ssize_t)text->size, &character);
  text->start += MAX(size, 1);
  text->size -= (size_t)MAX(size, 1);
  return size > 0 ? character : REPLACEMENT;
}

bool is_blank(int32_t character) {
  if (character < 0x80)
    return character == ' ' || (character >= '\t' && character <= '\r');
  /* The zero-width space and the BOM come along with text pasted from pages. */
  return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS || character == 0x200B ||
         character == 0xFEFF;
}

slice slice_trim(slice text) {
  for (slice rest = text; rest.size && is_blank(slice_next(&rest));)
    text = rest;
  while (text.size) {
    size_t last = text.size - 1;
    while (last && (text.start[last] & 0xC0) == 0x80)
      last--;
    if (!is_blank(slice_next(&(slice){text.start + last, text.size - last})))
      break;
    text.size = last;
  }
  return text;
}

bool slice_is(slice text, const char *word) {
  return strlen(word) == text.size && (!text.size || !memcmp(text.start, word, text.size));
}

static char lower(char byte) { return (char)(byte >= 'A' && byte <= 'Z' ? byte + 32 : byte); }

bool slice_is_word(slice text, const char *word) {
  for (size_t i = 0; i < text.size; i++)
    if (!word[i] || lower(text.start[i]) != lower(word[i]))
      return false;
  return !word[text.size];
}

bool slice_split(slice *rest, char separator, slice *part) {
  if (!rest->start)
    return false;
  const char *end = memchr(rest->start, separator, rest->size);
  *part = (slice){rest->start, end ? (size_t)(end - rest->start) : rest->size};
  *rest = end ? (slice){end + 1, rest->size - part->size - 1} : (slice){0};
  return true;
}

static bool terminate(slice text, char copy[static LONGEST_NUMBER]) {
  if (!text.size || text.size >= LONGEST_NUMBER || is_blank((unsigned char)*text.start))
    return false;
  memcpy(copy, text.start, text.size);
  copy[text.size] = '\0';
  return true;
}

bool slice_to_integer(slice text, int64_t *number) {
  char copy[LONGEST_NUMBER], *end;
  if (!terminate(text, copy))
    return false;
  errno = 0;
  *number = strtoll(copy, &end, 10);
  return !*end && !errno;
}

bool slice_to_real(slice text, double *number) {
  char copy[LONGEST_NUMBER], *end;
  if (!terminate(text, copy))
    return false;
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  *number = strtod_l(copy, &end, plain);
  freelocale(plain);
  return !*end;
}

char *text_copy(arena *arena, slice text) {
  char *copy = arena_alloc(arena, text.size + 1, 1);
  return copy && text.size ? memcpy(copy, text.start, text.size) : copy;
}

char *text_vformat(arena *arena, const char *format, va_list arguments) {
  buffer out = {.arena = arena};
  buffer_vformat(&out, format, arguments);
  return buffer_string(&out) ? out.bytes : NULL;
}

char *text_format(arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = text_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

static char *normalized(arena *arena, slice text, bool fold) {
  char *key = text_copy(arena, text);
  bool ascii = true;
  for (size_t i = 0; key && i < text.size; i++) {
    ascii &= !(key[i] & 0x80);
    if (fold)
      key[i] = lower(key[i]);
  }
  if (ascii)
    return key;
  uint8_t *folded;
  utf8proc_ssize_t size =
      utf8proc_map((const uint8_t *)key, (utf8proc_ssize_t)text.size, &folded,
                   UTF8PROC_STABLE | UTF8PROC_COMPOSE | (fold ? UTF8PROC_CASEFOLD : 0));
  if (size < 0)
    return size == UTF8PROC_ERROR_NOMEM ? NULL : key;
  key = text_copy(arena, (slice){(const char *)folded, (size_t)size});
  free(folded);
  return key;
}

char *text_compose(arena *arena, slice text) { return normalized(arena, text, false); }

char *text_fold(arena *arena, slice text) { return normalized(arena, text, true); }

size_t text_width(slice text) {
  size_t width = 0;
  while (text.size) {
    int32_t character = slice_next(&text);
    width += character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
  }
  return width;
}

short_text grouped(uint64_t number) {
  char digits[24];
  int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
  short_text out = {0};
  for (int i = 0, size = 0; i < count; i++) {
    if (i && (count - i) % 3 == 0)
      out.text[size++] = ',';
    out.text[size++] = digits[i];
  }
  return out;
}

short_text byte_size(double bytes) {
  static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
    bytes /= 1024;
  short_text out;
  snprintf(out.text, sizeof out.text, "%.*g %s", bytes < 999 ? 3 : 4, bytes, units[unit]);
  return out;
}

short_text seconds_text(double seconds) {
  uint64_t milliseconds = (uint64_t)(seconds * 1000 + 0.5);
  short_text out;
  snprintf(out.text, sizeof out.text, "%" PRIu64 ".%03" PRIu64, milliseconds / 1000,
           milliseconds % 1000);
  return out;
}

static size_t spell_out(slice text, int32_t letters[static LONGEST_GUESS]) {
  size_t count = 0;
  while (text.size && count < LONGEST_GUESS)
    letters[count++] = utf8proc_tolower(slice_next(&text));
  return count;
}

/* Edits from one to the other, a swap of neighbours being one. */
static size_t edit_distance(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count) {
  uint8_t cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
  for (size_t i = 0; i <= a_count; i++)
    for (size_t j = 0; j <= b_count; j++) {
      size_t best = i + j;
      if (i && j) {
        best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1U;
        best = MIN(best, (size_t)cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = MIN(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  return cost[a_count][b_count];
}

void nearest_offer(nearest *guess, const char *name) {
  int32_t wanted[LONGEST_GUESS], offered[LONGEST_GUESS];
  size_t wanted_count = spell_out(guess->wanted, wanted);
  size_t offered_count = spell_out(slice_of(name), offered);
  size_t distance = edit_distance(wanted, wanted_count, offered, offered_count);
  size_t longer = MAX(wanted_count, offered_count);
  bool close = distance < longer && distance <= MAX(1, (longer + 1) / 3);
  if (close && (!guess->best || distance < guess->distance)) {
    guess->best = name;
    guess->distance = distance;
  }
}

const char *nearest_hint(arena *arena, const nearest *guess) {
  const char *hint = guess->best ? text_format(arena, "; did you mean '%s'?", guess->best) : NULL;
  return hint ? hint : "";
}
