#include "io/write/model/javascript.h"

#include <ctype.h>
#include <inttypes.h>

#include "io/write/escape.h"
#include "model/term.h"

enum { TIGHTEST = 6 };

static const struct {
  const char *symbol;
  unsigned precedence;
} operators[] = {
    [TERM_OR] = {"||", 1},      [TERM_AND] = {"&&", 2},       [TERM_EQUAL] = {"==", 3},
    [TERM_UNEQUAL] = {"!=", 3}, [TERM_LESS] = {"<", 4},       [TERM_AT_MOST] = {"<=", 4},
    [TERM_GREATER] = {">", 4},  [TERM_AT_LEAST] = {">=", 4},  [TERM_ADD] = {"+", 5},
    [TERM_SUBTRACT] = {"-", 5}, [TERM_NOT] = {"!", TIGHTEST},
};

static void put_leaf(buffer *out, const machine *machine, const term *leaf) {
  slice typed = slice_of(leaf->text ? leaf->text : "");
  if (leaf->op == TERM_COUNTER)
    buffer_text(out, machine->counters.items[leaf->number].name);
  else if (leaf->op != TERM_INTEGER)
    put_json(out, typed.start);
  else if (slice_is_word(typed, "true") || slice_is_word(typed, "false"))
    buffer_text(out, leaf->number ? "true" : "false");
  else
    buffer_format(out, "%" PRId64, leaf->number);
}

/* In brackets, if its operator binds less tightly than `least`. */
static void put_within(buffer *out, const machine *machine, const term *tree, unsigned least) {
  if (term_is_leaf(tree)) {
    put_leaf(out, machine, tree);
    return;
  }
  unsigned precedence = operators[tree->op].precedence;
  buffer_text(out, precedence < least ? "(" : "");
  buffer_text(out, tree->op == TERM_NOT ? "!" : "");
  put_within(out, machine, tree->left, precedence);
  if (tree->op != TERM_NOT) {
    buffer_format(out, " %s ", operators[tree->op].symbol);
    put_within(out, machine, tree->right, precedence + 1);
  }
  buffer_text(out, precedence < least ? ")" : "");
}

void put_javascript(buffer *out, const machine *machine, const term *tree) {
  put_within(out, machine, tree, 0);
}

void put_javascript_update(buffer *out, const machine *machine, const command *update) {
  buffer_format(out, "%s = ", machine->counters.items[update->counter].name);
  put_javascript(out, machine, update->value);
  buffer_char(out, ';');
}

void put_javascript_initial(buffer *out, const counter *counter) {
  buffer_format(out, "%s = ", counter->name);
  if (counter->boolean)
    buffer_text(out, counter->initial ? "true;" : "false;");
  else
    buffer_format(out, "%" PRId64 ";", counter->initial);
}

bool is_javascript_name(const char *name) {
  static const char *const reserved[] = {
      "break",  "case",     "catch",     "class", "const",  "continue", "debugger",   "default",
      "delete", "do",       "else",      "enum",  "export", "extends",  "false",      "finally",
      "for",    "function", "global",    "if",    "import", "in",       "instanceof", "let",
      "new",    "null",     "return",    "super", "switch", "this",     "throw",      "true",
      "try",    "typeof",   "undefined", "var",   "void",   "while",    "with"};
  for (size_t i = 0; i < COUNT_OF(reserved); i++)
    if (strcmp(name, reserved[i]) == 0)
      return false;
  for (const unsigned char *at = (const unsigned char *)name; *at; at++)
    if (!isalnum(*at) && *at != '_' && *at != '$' && *at < 0x80)
      return false;
  return *name && !isdigit((unsigned char)*name);
}
