#include "io/syntax/quoting.h"

static bool takes_escaped(scanner *text, const quoting *rules) {
  scanner after = *text;
  int32_t taken = scanner_take(&after);
  if (!taken || taken >= 0x80 || !strchr(rules->escaped, taken) ||
      (*text->rest.start != taken && !rules->strict))
    return false;
  *text = after;
  return true;
}

quoted_result scan_quoted(scanner *text, const quoting *rules, buffer *inside) {
  scan_location(text);
  scanner start = *text;
  bool ascii = *text->rest.start == rules->open;
  scanner_take(text);
  for (;;) {
    scanner at = *text;
    int32_t taken = scanner_take(text);
    const char *kept = at.rest.start;
    if (!taken || (taken == '\n' && !rules->joins_lines)) {
      *text = at;
      return QUOTED_UNCLOSED;
    }
    if (*kept == rules->escape && takes_escaped(text, rules)) {
      kept++;
    } else if (*kept == rules->close || (taken == rules->close && !ascii)) {
      scanner_mark(&start, text, rules->open == '[' ? WORD_LABEL : WORD_TEXT);
      return QUOTED_WHOLE;
    } else if (*kept == rules->escape && rules->strict) {
      *text = at;
      return QUOTED_BAD_ESCAPE;
    }
    if (taken != '\n')
      buffer_add(inside, kept, (size_t)(text->rest.start - kept));
  }
}

void put_enclosed(buffer *out, const quoting *rules, const char *text) {
  buffer_char(out, rules->open);
  for (; *text; text++) {
    if (*text == rules->escape || *text == rules->close)
      buffer_char(out, rules->escape);
    buffer_char(out, *text);
  }
  buffer_char(out, rules->close);
}
