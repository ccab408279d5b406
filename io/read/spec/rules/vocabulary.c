#include "io/read/spec/rules/vocabulary.h"

#include <strings.h>

#include <utf8proc.h>

static const char *const phrases[] = {
    [PHRASE_ANY] = "*,＊,○,any,(any),<any>,any value,anything,don't care,don’t care,dont care,"
                   "do not care,doesn't matter,doesn’t matter,does not matter,irrelevant,"
                   "regardless,任意,任何,不限,无关",
    [PHRASE_ALL] = "all,(all),all values,every,全部,所有",
    [PHRASE_BOTH] = "both,either",
    [PHRASE_NOT_APPLICABLE] = "n/a,n.a.,n.a,n. a.,na,not applicable,?,tbd,不适用",
    [PHRASE_ELSE] = "else,otherwise,all other,all others,any other,anything else,everything else,"
                    "all the rest,the rest,否则",
    [PHRASE_OTHER] = "other,others,rest,remaining,default,其他,其它,其余",
    [PHRASE_DITTO] = "\",'',“,”,„,″,〃,↑,-\"-,ditto,do.,idem,as above,same as above,同上"};

bool is_among(slice text, const char *words) {
  for (slice rest = slice_of(words), word; slice_split(&rest, ',', &word);)
    if (word.size == text.size && strncasecmp(word.start, text.start, word.size) == 0)
      return true;
  return false;
}

/* A spreadsheet's user may put an apostrophe first, lest a dash start a formula. */
static bool only_dashes(const char *text) {
  for (slice rest = slice_of(text + (strcmp(text, "'-") == 0)); rest.size > 0;) {
    int32_t next = slice_next(&rest);
    if (utf8proc_category(next) != UTF8PROC_CATEGORY_PD && next != U'−' && next != U'─')
      return false;
  }
  return true;
}

stock_phrase stock_phrase_of(const char *text) {
  if (only_dashes(text))
    return PHRASE_DASH;
  if (strchr("0123456789>[", *text))
    return PHRASE_NONE; /* most cells of a large table, which are spared the search */
  for (stock_phrase kind = PHRASE_ANY; kind < COUNT_OF(phrases); kind++)
    if (is_among(slice_of(text), phrases[kind]))
      return kind;
  return PHRASE_NONE;
}
