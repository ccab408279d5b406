#include "io/syntax/ceg_words.h"

const quoting CEG_QUOTES = {'"', '"', '"', .escaped = "\""};

bool ceg_reserved_word_follows(scanner text) {
  static const char *const words[] = {"and", "or",   "xor",     "not",  "neg",
                                      "if",  "then", "require", "true", "false"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (scan_keyword(&text, words[i]))
      return true;
  return false;
}

void put_ceg_name(buffer *out, const char *name) {
  if (is_one_word(name) && !ceg_reserved_word_follows(scanner_on(name)))
    buffer_text(out, name);
  else
    put_enclosed(out, &CEG_QUOTES, name);
}
