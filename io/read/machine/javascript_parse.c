#include "io/read/machine/javascript_parse.h"

#include <ctype.h>

#include "base/limits.h"

typedef struct parser {
  javascript *js;
  script script;
  uint32_t scope;
  const char *end;
  slice token; /* empty at the end */
  bool starts_line;
  unsigned nesting;
} parser;

typedef struct tree {
  term *root;
  unsigned depth;
} tree;

static const struct infix {
  const char *symbol;
  term_op op;
  unsigned precedence;
} infixes[] = {
    {"||", TERM_OR, 1},       {"&&", TERM_AND, 2},     {"==", TERM_EQUAL, 3},
    {"===", TERM_EQUAL, 3},   {"!=", TERM_UNEQUAL, 3}, {"!==", TERM_UNEQUAL, 3},
    {"<", TERM_LESS, 4},      {"<=", TERM_AT_MOST, 4}, {">", TERM_GREATER, 4},
    {">=", TERM_AT_LEAST, 4}, {"+", TERM_ADD, 5},      {"-", TERM_SUBTRACT, 5},
};

/* ---- Tokens -------------------------------------------------------------------------------- */

static bool in_word(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

static const char *skip_blanks(const char *at, const char *end) {
  for (;;) {
    slice rest = {at, (size_t)(end - at)}, first = rest;
    slice_next(&rest);
    first.size -= rest.size;
    const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    if (close)
      at = close + 2;
    else if (strncmp(at, "//", 2) == 0)
      at += strcspn(at, "\n");
    else if (first.size > 0 && slice_trim(first).size == 0)
      at = rest.start;
    else
      return at;
  }
}

static size_t token_size(const char *at) {
  static const char *const symbols[] = {"===", "!==", "==", "!=", "<=", ">=", "&&",
                                        "||",  "++",  "--", "+=", "-=", "<<", ">>"};
  size_t size = 0;
  while (in_word(at[size]) || (at[size] == '.' && isdigit((unsigned char)*at)))
    size++;
  for (size_t i = 0; i < COUNT_OF(symbols) && size == 0; i++)
    if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
      size = strlen(symbols[i]);
  return size ? size : *at != '\0';
}

static void advance(parser *p) {
  const char *after = p->token.start + p->token.size, *at = skip_blanks(after, p->end);
  p->starts_line = memchr(after, '\n', (size_t)(at - after));
  p->token = (slice){at, token_size(at)};
}

static bool accept(parser *p, const char *token) {
  bool found = slice_is(p->token, token);
  if (found)
    advance(p);
  return found;
}

static bool is_reserved(slice word) {
  static const char *const words[] = {"if",       "else",   "for",   "while", "do",        "switch",
                                      "function", "return", "new",   "null",  "undefined", "typeof",
                                      "delete",   "try",    "throw", "this",  "true",      "false"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (slice_is(word, words[i]))
      return true;
  return false;
}

/* A leading zero would make it octal. */
static bool is_integer(slice token, int64_t *number) {
  return (token.size == 1 || *token.start != '0') && slice_to_integer(token, number);
}

/* What the token at hand begins, if that is JavaScript beyond our part of it. */
static const char *foreign_feature(const parser *p) {
  static const struct {
    const char *starts, *name;
  } features[] = {{"\"'`", "a string"}, {"[", "an array"},      {"{", "a block or an object"},
                  {"(", "a call"},      {".", "a property"},    {"*", "multiplication"},
                  {"/%", "division"},   {"?", "a conditional"}, {"&|^~", "a bit operation"}};
  int64_t number;
  if (isdigit((unsigned char)*p->token.start) && !is_integer(p->token, &number))
    return "a number that is no 64-bit decimal integer";
  if (slice_is(p->token, "<<") || slice_is(p->token, ">>"))
    return "a shift";
  if (slice_is(p->token, "=") || slice_is(p->token, "++") || slice_is(p->token, "--"))
    return "an assignment inside an expression";
  for (size_t i = 0; i < COUNT_OF(features) && p->token.size == 1; i++)
    if (strchr(features[i].starts, *p->token.start))
      return features[i].name;
  return is_reserved(p->token) ? "a keyword" : NULL;
}

static cm_status unexpected(const parser *p, const char *wanted) {
  const script *s = &p->script;
  const char *feature = foreign_feature(p);
  if (feature)
    return invalid(p->js->job, s->where,
                   "%s: '%.200s' uses %s ('%.*s'); only booleans and integers, with assignment, "
                   "comparison, + - ! && and ||, can be followed",
                   s->owner, s->text, feature, SLICE_ARGS(p->token));
  if (p->token.size == 0)
    return invalid(p->js->job, s->where, "%s: '%.200s' ends where %s should follow", s->owner,
                   s->text, wanted);
  return invalid(p->js->job, s->where, "%s: '%.200s' has '%.*s' in place of %s", s->owner, s->text,
                 SLICE_ARGS(p->token), wanted);
}

/* ---- Expressions --------------------------------------------------------------------------- */

static cm_status too_deep(const parser *p) {
  return refuse(p->js->job, p->script.where,
                "%s: an expression is nested more than %d deep; split it", p->script.owner,
                LIMIT_NESTING);
}

static cm_status leaf(parser *p, term value, tree *made) {
  *made = (tree){arena_copy(p->js->arena, &value, 1, sizeof value), 1};
  return made->root ? CM_OK : CM_NO_MEMORY;
}

/* Leaves a level to spare, for the comparison with 0 that a number in a condition gets. */
static cm_status join(parser *p, term_op op, tree left, tree right, tree *made) {
  TRY(leaf(p, (term){.op = op, .left = left.root, .right = right.root}, made));
  made->depth = MAX(left.depth, right.depth) + 1;
  return made->depth < LIMIT_NESTING ? CM_OK : too_deep(p);
}

static cm_status parse_variable(parser *p, uint32_t *index) {
  javascript *js = p->js;
  if (strncmp(p->token.start, "global.", strlen("global.")) == 0 && accept(p, "global"))
    advance(p);
  if (!in_word(*p->token.start) || isdigit((unsigned char)*p->token.start) || is_reserved(p->token))
    return unexpected(p, "a variable or a value");
  const char *key = text_format(js->scratch, "%u %.*s", p->scope, SLICE_ARGS(p->token));
  NEED(key);
  *index = (uint32_t)js->variables.count;
  TRY(map_intern(&js->scoped_names, slice_of(key), index));
  if (*index == js->variables.count)
    PUSH(js->scratch, js->variables,
         (js_variable){strchr(key, ' ') + 1, p->scope, p->script.where});
  advance(p);
  return CM_OK;
}

static cm_status parse_integer(parser *p, bool negative, tree *parsed) {
  term value = {.op = TERM_INTEGER};
  NEED(value.text = text_format(p->js->arena, "%s%.*s", negative ? "-" : "", SLICE_ARGS(p->token)));
  if (!is_integer(p->token, &value.number))
    return unexpected(p, "a value");
  value.number *= negative ? -1 : 1;
  advance(p);
  return leaf(p, value, parsed);
}

static cm_status parse_expression(parser *p, unsigned precedence, tree *parsed);

static cm_status parse_operand(parser *p, tree *parsed) {
  enum { TIGHTEST = 6 };
  tree inner, zero;
  if (accept(p, "(")) {
    TRY(parse_expression(p, 0, parsed));
    return accept(p, ")") ? CM_OK : unexpected(p, "')'");
  }
  if (accept(p, "!")) {
    TRY(parse_expression(p, TIGHTEST, &inner));
    return join(p, TERM_NOT, inner, (tree){0}, parsed);
  }
  bool negative = accept(p, "-");
  if (isdigit((unsigned char)*p->token.start))
    return parse_integer(p, negative, parsed);
  if (negative) {
    TRY(parse_expression(p, TIGHTEST, &inner));
    TRY(leaf(p, (term){.op = TERM_INTEGER, .text = "0"}, &zero));
    return join(p, TERM_SUBTRACT, zero, inner, parsed);
  }
  if (accept(p, "true"))
    return leaf(p, (term){.op = TERM_INTEGER, .number = 1, .text = "true"}, parsed);
  if (accept(p, "false"))
    return leaf(p, (term){.op = TERM_INTEGER, .text = "false"}, parsed);
  uint32_t index;
  TRY(parse_variable(p, &index));
  return leaf(p, (term){.op = TERM_COUNTER, .number = index}, parsed);
}

static const struct infix *infix_at(const parser *p) {
  for (size_t i = 0; i < COUNT_OF(infixes); i++)
    if (slice_is(p->token, infixes[i].symbol))
      return &infixes[i];
  return NULL;
}

/* Takes the operators that bind more tightly than `precedence`. */
static cm_status parse_expression(parser *p, unsigned precedence, tree *parsed) {
  if (++p->nesting > LIMIT_NESTING)
    return too_deep(p);
  TRY(parse_operand(p, parsed));
  for (const struct infix *infix; (infix = infix_at(p)) && infix->precedence > precedence;) {
    tree right;
    advance(p);
    TRY(parse_expression(p, infix->precedence, &right));
    TRY(join(p, infix->op, *parsed, right, parsed));
  }
  p->nesting--;
  return CM_OK;
}

/* ---- Scripts ------------------------------------------------------------------------------- */

static int take_step(parser *p) { return accept(p, "++") ? 1 : accept(p, "--") ? -1 : 0; }

static cm_status parse_update(parser *p, command_list *updates) {
  uint32_t target;
  tree value, old;
  int sign = take_step(p);
  TRY(parse_variable(p, &target));
  if (sign == 0)
    sign = take_step(p);
  if (sign != 0) {
    TRY(leaf(p, (term){.op = TERM_INTEGER, .number = 1, .text = "1"}, &value));
  } else {
    sign = accept(p, "+=") ? 1 : accept(p, "-=") ? -1 : 0;
    if (sign == 0 && !accept(p, "="))
      return unexpected(p, "'='");
    TRY(parse_expression(p, 0, &value));
  }
  if (sign != 0) {
    TRY(leaf(p, (term){.op = TERM_COUNTER, .number = target}, &old));
    TRY(join(p, sign > 0 ? TERM_ADD : TERM_SUBTRACT, old, value, &value));
  }
  PUSH(p->js->scratch, p->js->expressions, (js_expression){value.root, target, p->script});
  PUSH(p->js->scratch, *updates, (command){.counter = target, .value = value.root});
  return CM_OK;
}

static parser parser_of(javascript *js, script script) {
  parser p = {.js = js, .script = script, .token = {script.text, 0}};
  p.end = script.text + strlen(script.text);
  p.scope = strstr(script.text, "global.") ? NO_INDEX : script.model;
  advance(&p);
  return p;
}

cm_status javascript_action(javascript *js, script action, command_list *updates) {
  parser p = parser_of(js, action);
  while (p.token.size > 0) {
    if (accept(&p, ";") || accept(&p, "var") || accept(&p, "let") || accept(&p, "const"))
      continue;
    TRY(parse_update(&p, updates));
    bool on_next_line = p.starts_line && (in_word(*p.token.start) || slice_is(p.token, "++") ||
                                          slice_is(p.token, "--"));
    if (p.token.size > 0 && !on_next_line && !accept(&p, ",") && !accept(&p, ";"))
      return unexpected(&p, "';'");
  }
  return CM_OK;
}

cm_status javascript_guard(javascript *js, script guard, const term **condition) {
  parser p = parser_of(js, guard);
  tree parsed = {0};
  if (p.token.size > 0) {
    TRY(parse_expression(&p, 0, &parsed));
    accept(&p, ";");
    if (p.token.size > 0)
      return unexpected(&p, "the guard's end");
    PUSH(js->scratch, js->expressions, (js_expression){parsed.root, NO_INDEX, guard});
  }
  *condition = parsed.root;
  return CM_OK;
}

cm_status javascript_open(job *job, arena *arena, struct arena *scratch, machine *machine,
                          javascript **opened) {
  ALLOC(scratch, *opened, 1);
  **opened = (javascript){.job = job, .arena = arena, .scratch = scratch, .machine = machine};
  (*opened)->scoped_names.arena = scratch;
  return CM_OK;
}
