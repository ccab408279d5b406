#include "io/read/spec/dmn/feel_names.h"

/* A longer name is still found if it is made of plain words. */
enum { LONGEST_DECLARED_NAME = 256 };

char *feel_name_copy(arena *arena, slice name) {
  name = slice_trim(name);
  char *copy = arena_alloc(arena, name.size + 1, 1), *end = copy;
  while (copy && name.size) {
    const char *start = name.start;
    if (!is_blank(slice_next(&name)))
      end = mempcpy(end, start, (size_t)(name.start - start));
    else if (end > copy && end[-1] != ' ')
      *end++ = ' ';
  }
  return copy;
}

/* Takes one piece of a word, and skips nothing. */
static bool take_piece(scanner *text, bool first) {
  scanner ahead = *text;
  slice letters;
  int32_t next = scanner_take(&ahead);
  if (next == '?' || (next == '\'' && !first)) {
    *text = ahead;
    return true;
  }
  return !is_blank(next) && scan_word(text, &letters);
}

bool feel_scan_word(scanner *text, slice *word) {
  scan_end(text);
  scanner start = *text;
  for (bool first = true; take_piece(text, first);)
    first = false;
  *word = scanner_between(&start, text);
  return word->size > 0;
}

/* Takes a word or else one character, and appends it to a name that has room. */
static bool extend_name(scanner *text, char *name, size_t *size) {
  const char *before = text->rest.start;
  slice token;
  if (scan_end(text))
    return false;
  scanner start = *text;
  if (!feel_scan_word(text, &token))
    scanner_take(text);
  token = scanner_between(&start, text);
  if (*size + 1 + token.size > LONGEST_DECLARED_NAME)
    return false;
  if (*size && start.rest.start > before)
    name[(*size)++] = ' ';
  memcpy(name + *size, token.start, token.size);
  *size += token.size;
  return true;
}

cm_status feel_names_add(feel_names *names, const char *name) {
  char beginning[LONGEST_DECLARED_NAME];
  size_t size = 0;
  for (scanner rest = scanner_on(name); extend_name(&rest, beginning, &size);) {
    uint32_t index = (uint32_t)names->is_whole.count;
    TRY(map_intern(&names->beginnings, (slice){beginning, size}, &index));
    if (index == names->is_whole.count)
      PUSH(names->beginnings.arena, names->is_whole, false);
    names->is_whole.items[index] |= !rest.rest.size;
  }
  return CM_OK;
}

bool feel_scan_declared(const feel_names *names, scanner *text, feel_name_filter *is_visible,
                        void *context) {
  char beginning[LONGEST_DECLARED_NAME];
  size_t size = 0;
  bool found = false;
  for (scanner rest = *text; extend_name(&rest, beginning, &size);) {
    slice name = {beginning, size};
    uint32_t index = map_find(&names->beginnings, name);
    if (index == NO_INDEX)
      break;
    if (names->is_whole.items[index] && (!is_visible || is_visible(context, name))) {
      *text = rest;
      found = true;
    }
  }
  return found;
}
