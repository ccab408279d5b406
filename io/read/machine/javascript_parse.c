#include "io/read/machine/javascript_parse.h"

#include <ctype.h>

#include "io/read/machine/term.h"
#include "io/syntax/javascript_words.h"

typedef struct script_reader {
  javascript *js;
  script script;
  uint32_t scope;
  scanner text;
} script_reader;

static bool accept(script_reader *in, const char *token) {
  return javascript_take(&in->text, token);
}

/* ---- What is refused ----------------------------------------------------------------------- */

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
static bool is_integer(slice token) {
  int64_t number;
  return (token.size == 1 || *token.start != '0') && slice_to_integer(token, &number);
}

/* What the token at hand begins, if that is JavaScript beyond our part of it. */
static const char *foreign_feature(slice token) {
  static const struct {
    const char *starts, *name;
  } features[] = {{"\"'`", "a string"}, {"[", "an array"},      {"{", "a block or an object"},
                  {"(", "a call"},      {".", "a property"},    {"*", "multiplication"},
                  {"/%", "division"},   {"?", "a conditional"}, {"&|^~", "a bit operation"}};
  if (isdigit((unsigned char)*token.start) && !is_integer(token))
    return "a number that is no 64-bit decimal integer";
  if (slice_is(token, "<<") || slice_is(token, ">>"))
    return "a shift";
  if (slice_is(token, "=") || slice_is(token, "++") || slice_is(token, "--"))
    return "an assignment inside an expression";
  for (size_t i = 0; i < COUNT_OF(features) && token.size == 1; i++)
    if (strchr(features[i].starts, *token.start))
      return features[i].name;
  return is_reserved(token) ? "a keyword" : NULL;
}

static cm_status unexpected(const script_reader *in, const char *wanted) {
  const script *s = &in->script;
  slice token = javascript_peek(in->text);
  const char *feature = foreign_feature(token);
  if (feature)
    return invalid(in->js->job, s->where,
                   "%s: '%.200s' uses %s ('%.*s'); only booleans and integers, with assignment, "
                   "comparison, + - ! && and ||, can be followed",
                   s->owner, s->text, feature, SLICE_ARGS(token));
  if (token.size == 0)
    return invalid(in->js->job, s->where, "%s: '%.200s' ends where %s should follow", s->owner,
                   s->text, wanted);
  return invalid(in->js->job, s->where, "%s: '%.200s' has '%.*s' in place of %s", s->owner, s->text,
                 SLICE_ARGS(token), wanted);
}

/* ---- Expressions --------------------------------------------------------------------------- */

static cm_status read_variable(script_reader *in, uint32_t *index) {
  javascript *js = in->js;
  if (strncmp(javascript_peek(in->text).start, "global.", strlen("global.")) == 0 &&
      accept(in, "global"))
    accept(in, ".");
  slice name = javascript_peek(in->text);
  if (!in_javascript_word(*name.start) || isdigit((unsigned char)*name.start) || is_reserved(name))
    return unexpected(in, "a variable or a value");
  const char *key = text_format(js->scratch, "%u %.*s", in->scope, SLICE_ARGS(name));
  NEED(key);
  js_variable named = {strchr(key, ' ') + 1, in->scope, in->script.where};
  *index = (uint32_t)js->variables.count;
  TRY(map_intern(&js->scoped_names, slice_of(key), index));
  if (*index == js->variables.count)
    PUSH(js->scratch, js->variables, named);
  accept(in, named.name);
  return CM_OK;
}

static cm_status read_operand(parser *parse, const expression *left, expression *read) {
  (void)left;
  script_reader *in = parse->reader;
  bool negative = accept(in, "-");
  slice token = javascript_peek(in->text);
  if (!is_integer(token) && !slice_is(token, "true") && !slice_is(token, "false")) {
    read->op = TERM_COUNTER;
    return read_variable(in, &read->index);
  }
  read->op = TERM_INTEGER;
  NEED(read->text = text_format(in->js->arena, "%s%.*s", negative ? "-" : "", SLICE_ARGS(token)));
  accept(in, read->text + negative);
  return CM_OK;
}

static cm_status report_unexpected(const parser *parse, const char *wanted) {
  return unexpected(parse->reader, wanted);
}

static cm_status read_value(script_reader *in, term **value) {
  static const grammar JAVASCRIPT = {JAVASCRIPT_OPERATORS,
                                     read_operand,
                                     "')'",
                                     .skip = javascript_skip,
                                     .take = javascript_take,
                                     .unexpected = report_unexpected};
  javascript *js = in->js;
  parser parse = {
      &JAVASCRIPT, js->job,
      js->scratch, &in->text,
      in,          .remedy = text_format(js->scratch, "split the script of %s", in->script.owner)};
  NEED(parse.remedy);
  return read_term(&parse, js->arena, NULL, value);
}

/* ---- Scripts ------------------------------------------------------------------------------- */

static int take_step(script_reader *in) { return accept(in, "++") ? 1 : accept(in, "--") ? -1 : 0; }

static cm_status read_update(script_reader *in, command_list *updates) {
  javascript *js = in->js;
  uint32_t target;
  int sign = take_step(in);
  TRY(read_variable(in, &target));
  if (sign == 0)
    sign = take_step(in);
  term *value = &(term){.op = TERM_INTEGER, .number = 1, .text = "1"};
  if (sign == 0) {
    sign = accept(in, "+=") ? 1 : accept(in, "-=") ? -1 : 0;
    if (sign == 0 && !accept(in, "="))
      return unexpected(in, "'='");
    TRY(read_value(in, &value));
  }
  if (sign != 0) {
    term parts[] = {{.op = sign > 0 ? TERM_ADD : TERM_SUBTRACT},
                    {.op = TERM_COUNTER, .number = target},
                    *value};
    NEED(value = arena_copy(js->arena, parts, COUNT_OF(parts), sizeof *parts));
    value->left = value + 1;
    value->right = value + 2;
  }
  PUSH(js->scratch, js->expressions, (js_expression){value, target, in->script});
  PUSH(js->scratch, *updates, (command){.counter = target, .value = value});
  return CM_OK;
}

static script_reader reader_of(javascript *js, script script) {
  return (script_reader){js,
                         script,
                         strstr(script.text, "global.") ? NO_INDEX : script.model,
                         {slice_of(script.text), script.where}};
}

/* JavaScript lets a line end in place of a semicolon, unless the next one could go on with it. */
static bool at_end_of_statement(const script_reader *in) {
  slice next = javascript_peek(in->text);
  bool starts_line = memchr(in->text.rest.start, '\n', (size_t)(next.start - in->text.rest.start));
  return !next.size || (starts_line && (in_javascript_word(*next.start) || slice_is(next, "++") ||
                                        slice_is(next, "--")));
}

cm_status javascript_action(javascript *js, script action, command_list *updates) {
  script_reader in = reader_of(js, action);
  while (!javascript_skip(&in.text)) {
    if (accept(&in, ";") || accept(&in, "var") || accept(&in, "let") || accept(&in, "const"))
      continue;
    TRY(read_update(&in, updates));
    if (!at_end_of_statement(&in) && !accept(&in, ",") && !accept(&in, ";"))
      return unexpected(&in, "';'");
  }
  return CM_OK;
}

cm_status javascript_guard(javascript *js, script guard, const term **condition) {
  script_reader in = reader_of(js, guard);
  term *read = NULL;
  if (!javascript_skip(&in.text)) {
    TRY(read_value(&in, &read));
    accept(&in, ";");
    if (!javascript_skip(&in.text))
      return unexpected(&in, "the guard's end");
    PUSH(js->scratch, js->expressions, (js_expression){read, NO_INDEX, guard});
  }
  *condition = read;
  return CM_OK;
}

cm_status javascript_open(job *job, arena *arena, struct arena *scratch, machine *machine,
                          javascript **opened) {
  ALLOC(scratch, *opened, 1);
  **opened = (javascript){.job = job, .arena = arena, .scratch = scratch, .machine = machine};
  (*opened)->scoped_names.arena = scratch;
  return CM_OK;
}
