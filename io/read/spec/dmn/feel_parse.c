#include "io/read/spec/dmn/feel_parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/limits.h"

typedef struct feel_reader {
  feel_syntax *syntax;
  map keys; /* of the contexts so far, which are names for what follows them */
} feel_reader;

static const grammar FEEL, FEEL_ARITHMETIC;

static cm_status unsupported(parser *in, const char *feature) {
  ((feel_reader *)in->reader)->syntax->unsupported = feature;
  return CM_INVALID;
}

/* ---- Words and symbols ---- */

static bool skip_comments(scanner *text) {
  while (scan_peek(text) == '/') {
    const char *end = scan_symbol(text, "//") ? "\n" : scan_symbol(text, "/*") ? "*/" : NULL;
    if (!end)
      return false;
    while (text->rest.size && strncmp(text->rest.start, end, strlen(end)) != 0)
      scanner_take(text);
    for (; *end; end++)
      scanner_take(text);
  }
  return !text->rest.size;
}

bool feel_is_empty(scanner text) { return skip_comments(&text); }

/* Keywords are in lower case alone. */
static bool accept(scanner *text, const char *spelling) {
  skip_comments(text);
  if (!islower((unsigned char)*spelling))
    return scan_symbol(text, spelling);
  scanner after = *text;
  slice word;
  if (!feel_scan_word(&after, &word) || !slice_is(word, spelling))
    return false;
  *text = after;
  return true;
}

static bool comes_next(scanner text, const char *spelling) { return accept(&text, spelling); }

static bool ends_operand(scanner text) {
  static const char *const followers[] = {",",  ")",    "]",    "}",       "and",     "or",
                                          "in", "then", "else", "between", "instance"};
  for (size_t i = 0; i < COUNT_OF(followers); i++)
    if (comes_next(text, followers[i]))
      return true;
  return skip_comments(&text);
}

/* A round bracket may open a range, so it is left to read_operand. A square one may close one. */
static bool take_syntax(scanner *text, const char *spelling) {
  scanner after = *text;
  if (*spelling == '(' || !accept(&after, spelling) || (*spelling == '[' && ends_operand(after)) ||
      (*spelling == '.' && comes_next(*text, "..")))
    return false;
  *text = after;
  return true;
}

static cm_status require(parser *in, const char *spelling, const char *what) {
  return accept(in->text, spelling) ? CM_OK : expected(in->job, in->text, what);
}

/* ---- Literals ---- */

static size_t digits_at(slice text, size_t start) {
  size_t end = start;
  while (end < text.size && isdigit((unsigned char)text.start[end]))
    end++;
  return end - start;
}

static bool has_at(slice text, size_t place, const char *characters) {
  return place < text.size && strchr(characters, text.start[place]);
}

/* The size of the number at the front, as in -12, .5 and 1.5e-3; or 0. */
static size_t number_size(slice text) {
  size_t sign = has_at(text, 0, "-"), end = sign + digits_at(text, sign);
  if (has_at(text, end, ".") && digits_at(text, end + 1))
    end += 1 + digits_at(text, end + 1);
  if (end == sign)
    return 0;
  size_t exponent = end + 1 + has_at(text, end + 1, "+-");
  return has_at(text, end, "eE") && digits_at(text, exponent) ? exponent + digits_at(text, exponent)
                                                              : end;
}

static cm_status read_number(parser *in, size_t size, expression *read) {
  read->op = TERM_DECIMAL;
  NEED(read->text = text_copy(in->arena, (slice){in->text->rest.start, size}));
  while (size--)
    scanner_take(in->text);
  return CM_OK;
}

/* Takes \u and four hexadecimal digits, or \U and six; else 0. */
static int32_t take_code(scanner *text) {
  size_t size = has_at(text->rest, 1, "u") ? 4 : has_at(text->rest, 1, "U") ? 6 : 0;
  char digits[8] = "";
  if (!has_at(text->rest, 0, "\\") || !size || text->rest.size < size + 2)
    return 0;
  memcpy(digits, text->rest.start + 2, size);
  if (strspn(digits, "0123456789abcdefABCDEF") < size)
    return 0;
  for (size += 2; size--;)
    scanner_take(text);
  return (int32_t)strtol(digits, NULL, 16);
}

/* An unknown escape stays as it is, as patterns need. */
static cm_status read_escape(parser *in, buffer *out) {
  static const char escapes[] = "nrt\"'\\", meanings[] = "\n\r\t\"'\\";
  scanner *text = in->text;
  const char *start = text->rest.start;
  int32_t code = take_code(text);
  if (text->rest.start == start) {
    scanner_take(text);
    bool known = has_at(text->rest, 0, escapes);
    buffer_add(out, known ? meanings + (strchr(escapes, *text->rest.start) - escapes) : start, 1);
    if (known)
      scanner_take(text);
    return CM_OK;
  }
  if (code >> 10 == 0xD800 >> 10) {
    int32_t low = take_code(text);
    code = low >> 10 == 0xDC00 >> 10 ? 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF) : 0;
  }
  if (!code || !utf8proc_codepoint_valid(code))
    return invalid(in->job, text->where, "the escape '%.*s' stands for no character",
                   (int)(text->rest.start - start), start);
  uint8_t bytes[4];
  buffer_add(out, bytes, (size_t)utf8proc_encode_char(code, bytes));
  return CM_OK;
}

/* Curly quotes close only a text that they have opened. */
static cm_status read_quoted(parser *in, term_op op, expression *read) {
  scanner *text = in->text;
  location where = text->where;
  bool curly = *text->rest.start & 0x80;
  int32_t quote = scanner_take(text);
  buffer out = {.arena = in->arena};
  while (text->rest.size) {
    const char *start = text->rest.start;
    if (*start == '\\') {
      TRY(read_escape(in, &out));
    } else if (scanner_take(text) != quote || (*start & 0x80 && !curly)) {
      buffer_add(&out, start, (size_t)(text->rest.start - start));
    } else {
      read->op = op;
      NEED(read->text = buffer_string(&out));
      return CM_OK;
    }
  }
  return invalid(in->job, where, "this text has no closing %c", (char)quote);
}

/* ---- Nested expressions ---- */

static cm_status read_nested(parser *in, const grammar *inside, expression **read) {
  if (in->brackets == LIMIT_NESTING)
    return refuse_nesting(in, in->text->where);
  const grammar *outside = in->grammar;
  in->grammar = inside;
  in->brackets++;
  cm_status status = parse_expression(in, read);
  in->brackets--;
  in->grammar = outside;
  return status;
}

static cm_status add_form(parser *in, feel_form form, term_op op, expression *first,
                          expression **added) {
  ALLOC(in->arena, *added, 1);
  **added = (expression){op, form, .first = first, .span = first->span, .where = first->where};
  return CM_OK;
}

/* The sides become the comparisons that make up the range. */
static cm_status make_range(parser *in, expression *low, bool has_low, expression *high,
                            bool has_high, expression *range) {
  slice span = {low->span.start, (size_t)(high->span.start + high->span.size - low->span.start)};
  *range = (expression){TERM_CALL, FORM_RANGE, .span = span};
  TRY(add_form(in, FORM_COMPARISON, has_low ? TERM_AT_LEAST : TERM_GREATER, low, &range->first));
  return add_form(in, FORM_COMPARISON, has_high ? TERM_AT_MOST : TERM_LESS, high,
                  &range->first->next);
}

static cm_status read_range_end(parser *in, expression *low, bool has_low, expression *read) {
  expression *high;
  TRY(read_nested(in, &FEEL_ARITHMETIC, &high));
  bool has_high = accept(in->text, "]");
  if (!has_high && !accept(in->text, ")"))
    TRY(require(in, "[", "']' or ')' to end the range"));
  return make_range(in, low, has_low, high, has_high, read);
}

static cm_status read_more_items(parser *in, expression *item) {
  for (; accept(in->text, ","); item = item->next)
    TRY(read_nested(in, &FEEL, &item->next));
  return CM_OK;
}

/* A range, a list, unary tests or an expression in brackets. */
static cm_status read_bracketed(parser *in, expression *read) {
  int32_t opener = scanner_take(in->text);
  *read = (expression){.op = TERM_CALL, opener == '[' ? FORM_LIST : FORM_TESTS};
  scanner ahead = *in->text;
  if (opener == '[' && accept(&ahead, "]") && !number_size(ahead.rest))
    return require(in, "]", "']'");
  TRY(read_nested(in, &FEEL, &read->first));
  if (accept(in->text, ".."))
    return read_range_end(in, read->first, opener == '[', read);
  if (opener == ']')
    return expected(in->job, in->text, "'..'");
  TRY(read_more_items(in, read->first));
  if (opener == '[')
    return require(in, "]", "',' or ']'");
  if (!read->first->next)
    *read = *read->first;
  return require(in, ")", "an operator or ')'");
}

/* A chain of `else if` is one node, however long it is. */
static cm_status read_if(parser *in, expression *read) {
  *read = (expression){.op = TERM_CALL, FORM_IF};
  expression **next = &read->first;
  do {
    TRY(read_nested(in, &FEEL, next));
    TRY(require(in, "then", "'then'"));
    TRY(read_nested(in, &FEEL, &(*next)->next));
    TRY(require(in, "else", "'else'"));
    next = &(*next)->next->next;
  } while (accept(in->text, "if"));
  return read_nested(in, &FEEL, next);
}

/* ---- Names, entries and calls ---- */

static bool is_visible(void *context, slice name) {
  const feel_reader *reader = context;
  return map_find(&reader->keys, name) != NO_INDEX ||
         reader->syntax->is_visible(reader->syntax->context, name);
}

/* The longer of a declared name and a run of words up to a keyword. */
static scanner name_end(const parser *in, bool is_member) {
  feel_reader *reader = in->reader;
  scanner declared = *in->text, words = declared;
  feel_scan_declared(reader->syntax->names, &declared, is_member ? NULL : is_visible, reader);
  slice word;
  for (scanner next = words; !ends_operand(next) && feel_scan_word(&next, &word);)
    words = next;
  return words.rest.size < declared.rest.size ? words : declared;
}

static cm_status take_name(parser *in, scanner end, expression *read) {
  *read = (expression){TERM_NAME, .span = scanner_between(in->text, &end)};
  NEED(read->text = feel_name_copy(in->arena, read->span));
  *in->text = end;
  return CM_OK;
}

/* Whether a name and a colon come next; `end` is then before the colon. */
static bool find_key(scanner text, scanner *end) {
  skip_comments(&text);
  for (;;) {
    *end = text;
    int32_t next = scanner_take(&text);
    if (!next || (next < 0x80 && strchr(":,()[]{}\"", next)))
      return next == ':';
  }
}

static cm_status read_entry(parser *in, const expression *left, expression *read) {
  (void)left;
  scanner end;
  *read = (expression){.op = TERM_CALL, FORM_ENTRY};
  ALLOC(in->arena, read->first, 1);
  if (comes_next(*in->text, "\"") && !skip_comments(in->text))
    TRY(read_quoted(in, TERM_TEXT, read->first));
  else if (find_key(*in->text, &end) && !skip_comments(in->text))
    TRY(take_name(in, end, read->first));
  else
    return expected(in->job, in->text, "a name and ':'");
  TRY(require(in, ":", "':'"));
  return read_nested(in, &FEEL, &read->first->next);
}

static cm_status read_context_entry(parser *in, const expression *left, expression *read) {
  feel_reader *reader = in->reader;
  TRY(read_entry(in, left, read));
  TRY(map_intern(&reader->keys, slice_of(read->first->text), &(uint32_t){0}));
  return feel_names_add(reader->syntax->names, read->first->text);
}

/* A name, and the arguments if it is called. */
static cm_status read_name(parser *in, bool is_member, expression *read) {
  skip_comments(in->text);
  scanner end = name_end(in, is_member);
  if (scan_peek(in->text) == '`')
    TRY(read_quoted(in, TERM_NAME, read));
  else if (end.rest.size < in->text->rest.size)
    TRY(take_name(in, end, read));
  else
    return expected(in->job, in->text, is_member ? "a member's name" : "a value");
  if (!accept(in->text, "("))
    return CM_OK;
  expression *name, arguments = {0};
  NEED(name = arena_copy(in->arena, read, 1, sizeof *read));
  *read = (expression){TERM_CALL, FORM_CALL, .first = name};
  if (accept(in->text, ")"))
    return CM_OK;
  if (find_key(*in->text, &end)) {
    TRY(parse_list(in, read_entry, ')', &arguments));
    name->next = arguments.first;
    return CM_OK;
  }
  TRY(read_nested(in, &FEEL, &name->next));
  TRY(read_more_items(in, name->next));
  return require(in, ")", "',' or ')'");
}

/* What starts with a word. A declared name of several words may start with a keyword. */
static cm_status read_worded(parser *in, expression *read) {
  static const struct {
    const char *word, *feature;
  } refused[] = {{"for", "a loop with 'for'"},
                 {"some", "a loop with 'some'"},
                 {"every", "a loop with 'every'"},
                 {"function", "a function that is defined within an expression"}};
  static const char *const constants[] = {
      [FORM_NULL] = "null", [FORM_FALSE] = "false", [FORM_TRUE] = "true"};
  feel_reader *reader = in->reader;
  scanner declared = *in->text, after = declared;
  slice word;
  feel_scan_word(&after, &word);
  if (feel_scan_declared(reader->syntax->names, &declared, is_visible, reader) &&
      declared.rest.size < after.rest.size)
    return read_name(in, false, read);
  for (feel_form form = FORM_NULL; form <= FORM_TRUE; form++)
    if (accept(in->text, constants[form])) {
      *read = (expression){.op = TERM_CALL, form};
      return CM_OK;
    }
  for (size_t i = 0; i < COUNT_OF(refused); i++)
    if (slice_is(word, refused[i].word))
      return unsupported(in, refused[i].feature);
  if (slice_is(word, "not") && !comes_next(after, "("))
    return expected(in->job, &after, "'(' after 'not'");
  return accept(in->text, "if") ? read_if(in, read) : read_name(in, false, read);
}

/* ---- The grammar ---- */

static cm_status read_operand(parser *in, const expression *left, expression *read) {
  (void)left;
  skip_comments(in->text);
  const operator_row *compare = peek_infix(in);
  if (compare && is_comparison(compare->op) && accept(in->text, compare->spelling)) {
    *read = (expression){.op = compare->op, FORM_COMPARISON};
    return read_nested(in, &FEEL_ARITHMETIC, &read->first);
  }
  if (number_size(in->text->rest))
    return read_number(in, number_size(in->text->rest), read);
  if (accept(in->text, "@")) {
    read->index = FORM_TEMPORAL;
    return scan_peek(in->text) == '"' ? read_quoted(in, TERM_TEXT, read)
                                      : expected(in->job, in->text, "a quoted date or duration");
  }
  if (accept(in->text, "{")) {
    *read = (expression){.op = TERM_CALL, FORM_CONTEXT};
    return accept(in->text, "}") ? CM_OK : parse_list(in, read_context_entry, '}', read);
  }
  int32_t next = scan_peek(in->text);
  if (next == '"' || next == '\'')
    return read_quoted(in, TERM_TEXT, read);
  return next == '(' || next == '[' || next == ']' ? read_bracketed(in, read)
                                                   : read_worded(in, read);
}

static cm_status read_member(parser *in, const expression *left, expression *read) {
  (void)left;
  return read_name(in, true, read);
}

static cm_status read_membership(parser *in, const expression *left, expression *read) {
  (void)left;
  *read = (expression){.op = TERM_CALL, FORM_TESTS};
  return read_nested(in, &FEEL_ARITHMETIC, &read->first);
}

static cm_status read_between(parser *in, const expression *left, expression *read) {
  (void)left;
  expression *low, *high;
  TRY(read_nested(in, &FEEL_ARITHMETIC, &low));
  TRY(require(in, "and", "'and'"));
  TRY(read_nested(in, &FEEL_ARITHMETIC, &high));
  *read = (expression){.op = TERM_CALL, FORM_TESTS};
  ALLOC(in->arena, read->first, 1);
  return make_range(in, low, true, high, true, read->first);
}

static cm_status refuse_filter(parser *in, const expression *left, expression *read) {
  (void)left, (void)read;
  return unsupported(in, "a filter or an index on a list");
}

static cm_status refuse_instance(parser *in, const expression *left, expression *read) {
  (void)left, (void)read;
  return unsupported(in, "'instance of'");
}

enum { DISJUNCTION = 1, CONJUNCTION, COMPARISON, SUM, PRODUCT, POWER, NEGATION, PATH };

static const operator_row OPERATORS[] = {
    {"or", TERM_OR, .precedence = DISJUNCTION},
    {"and", TERM_AND, .precedence = CONJUNCTION},
    {"=", TERM_EQUAL, .precedence = COMPARISON},
    {"!=", TERM_UNEQUAL, .precedence = COMPARISON},
    {"<", TERM_LESS, .precedence = COMPARISON},
    {"<=", TERM_AT_MOST, .precedence = COMPARISON},
    {">", TERM_GREATER, .precedence = COMPARISON},
    {">=", TERM_AT_LEAST, .precedence = COMPARISON},
    {"in", TERM_IN, COMPARISON, .read_right = read_membership},
    {"between", TERM_IN, COMPARISON, .read_right = read_between},
    {"instance", TERM_IN, COMPARISON, .read_right = refuse_instance},
    {"+", TERM_ADD, .precedence = SUM},
    {"-", TERM_SUBTRACT, .precedence = SUM},
    {"*", TERM_MULTIPLY, .precedence = PRODUCT},
    {"/", TERM_DIVIDE, .precedence = PRODUCT},
    {"**", TERM_CALL, .precedence = POWER},
    {"-", TERM_SUBTRACT, NEGATION, .prefix = true},
    {".", TERM_SELECT, PATH, .read_right = read_member},
    {"[", TERM_SELECT, PATH, .read_right = refuse_filter},
    {0}};

static bool is_arithmetic_operator(const operator_row *infix, const expression *left) {
  (void)left;
  return infix->precedence > COMPARISON;
}

static const grammar FEEL = {OPERATORS, read_operand, .skip = skip_comments, .take = take_syntax};

/* For the ends of ranges, and the right sides of comparisons. */
static const grammar FEEL_ARITHMETIC = {OPERATORS, read_operand, .admits = is_arithmetic_operator,
                                        .skip = skip_comments, .take = take_syntax};

static cm_status parse_all(feel_syntax *syntax, scanner text, bool are_tests, expression **tree) {
  feel_reader reader = {syntax, .keys.arena = syntax->arena};
  parser in = {
      .grammar = &FEEL, syntax->job, syntax->arena, &text, &reader, "name its parts in a context"};
  slice whole = slice_trim(text.rest);
  TRY(parse_expression(&in, tree));
  if (are_tests) {
    TRY(read_more_items(&in, *tree));
    TRY(add_form(&in, FORM_TESTS, TERM_CALL, *tree, tree));
    (*tree)->span = whole;
  }
  return skip_comments(&text)
             ? CM_OK
             : expected(syntax->job, &text, are_tests ? "an operator or ','" : "an operator");
}

cm_status feel_parse_expression(feel_syntax *syntax, scanner text, expression **tree) {
  return parse_all(syntax, text, false, tree);
}

cm_status feel_parse_tests(feel_syntax *syntax, scanner text, expression **tree) {
  return parse_all(syntax, text, true, tree);
}
