#include "io/scaffold/language.h"

#include <utf8proc.h>

#include "base/map.h"

enum { LONGEST_IDENTIFIER = 60, ASCII_END = 0x80 };

static bool is_ascii_letter_or_digit(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/* Letters that C and Python both allow in names, and that no normal form changes. */
static bool is_wide_letter(int32_t c) {
  static const int32_t ranges[][2] = {
      {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x131},   {0x141, 0x148},   {0x14A, 0x17E},
      {0x391, 0x3A1},   {0x3A3, 0x3CE},   {0x400, 0x45F},  {0x3041, 0x3096}, {0x30A1, 0x30FA},
      {0x30FC, 0x30FC}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
  for (size_t i = 0; i < COUNT_OF(ranges); i++)
    if (c >= ranges[i][0] && c <= ranges[i][1])
      return true;
  return false;
}

/* FNV-1a. It is spelt out here because adapters depend on it for good. */
static uint32_t fingerprint(const char *text) {
  uint32_t hash = 0x811c9dc5;
  for (; *text; text++)
    hash = (hash ^ (unsigned char)*text) * 0x01000193;
  return hash >> 8;
}

char *identifier_for(arena *arena, const language *language, const char *name) {
  buffer out = {.arena = arena};
  bool gap = false, lossy = false;
  for (slice rest = slice_of(name); rest.size > 0 && out.size < LONGEST_IDENTIFIER;) {
    const char *start = rest.start;
    int32_t c = slice_next(&rest);
    bool kept = is_ascii_letter_or_digit(c) || (!language->ascii && is_wide_letter(c));
    lossy |= (!kept && c >= ASCII_END) || (out.size + 4 >= LONGEST_IDENTIFIER && rest.size > 0);
    if (kept && out.size == 0 && c >= '0' && c <= '9')
      buffer_char(&out, 'n');
    if (kept && gap && out.size > 0)
      buffer_char(&out, '_');
    if (kept)
      buffer_add(&out, start, (size_t)(rest.start - start));
    gap = !kept;
  }
  if (lossy || out.size == 0)
    buffer_format(&out, "%s_%06x", out.size ? "" : "name", fingerprint(name));
  const char *padded = buffer_string(&out) ? text_format(arena, " %s ", out.bytes) : NULL;
  if (padded && strstr(language->reserved, padded))
    buffer_char(&out, '_');
  return padded && buffer_string(&out) ? out.bytes : NULL;
}

cm_status resolve_clashes(arena *arena, const char **identifiers, const char *const *keys,
                          size_t count) {
  for (uint32_t round = 0, clashes = 1; clashes > 0; round++) {
    map taken = {.arena = arena};
    bool *clashing;
    ALLOC(arena, clashing, count);
    clashes = 0;
    for (uint32_t i = 0; i < count; i++) {
      uint32_t first = i;
      TRY(map_intern(&taken, slice_of(identifiers[i]), &first));
      clashing[first] = clashing[i] = first != i;
      clashes += first != i;
    }
    /* Only where the keys' fingerprints clash too does the order count. */
    for (uint32_t i = 0; i < count; i++)
      if (clashing[i])
        NEED(identifiers[i] = text_format(arena, "%s_%06x", identifiers[i],
                                          round == 0 ? fingerprint(keys[i]) : i));
  }
  return CM_OK;
}

static bool is_visible(int32_t c) {
  utf8proc_category_t category = utf8proc_category(c);
  return c == ' ' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_SO);
}

static void put_escaped(buffer *out, const language *language, slice text, bool quoted) {
  for (int32_t before = 0; text.size > 0;) {
    const char *start = text.start;
    int32_t c = slice_next(&text);
    if (c == '\\' || (c == '"' && quoted))
      buffer_format(out, "\\%c", c);
    else if (c == '\n' || c == '\r' || c == '\t')
      buffer_text(out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
    else if (!is_visible(c) || (c >= ASCII_END && language->ascii) || (c == '?' && before == '?'))
      language->put_escape(out, c); /* two question marks begin a trigraph in C */
    else
      buffer_add(out, start, (size_t)(text.start - start));
    before = c;
  }
}

static void put_piece(buffer *out, const language *language, slice *text) {
  slice rest = *text;
  while (rest.size > 0 &&
         (!language->longest_string || text->size - rest.size < language->longest_string))
    slice_next(&rest);
  buffer_char(out, '"');
  put_escaped(out, language, (slice){text->start, text->size - rest.size}, true);
  buffer_char(out, '"');
  *text = rest;
}

void put_string(buffer *out, const language *language, slice text) {
  put_piece(out, language, &text);
  while (text.size > 0) {
    buffer_format(out, ".%s(", language->string_joint);
    put_piece(out, language, &text);
    buffer_char(out, ')');
  }
}

void put_comment(buffer *out, const language *language, const char *text) {
  slice trimmed = slice_trim(slice_of(text));
  put_escaped(out, language, trimmed, false);
  /* In C, a backslash at the end would take the next line into the comment. */
  buffer_text(out, trimmed.size > 0 && trimmed.start[trimmed.size - 1] == '\\' ? ".\n" : "\n");
}
