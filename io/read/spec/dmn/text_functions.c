/* FEEL's functions of strings. To the graph a text is only a symbol, so a function is worked out
   here for each text that its first argument can be. */
#include <utf8proc.h>

#include "base/limits.h"
#include "io/read/spec/dmn/builtins.h"
#include "io/read/spec/dmn/constants.h"

static const char *text_of(const dmn_lowering *in, rational symbol) {
  return in->flow->symbols.items[symbol.numerator];
}

feel_value feel_join_texts(dmn_lowering *in, const feel_value *parts, size_t count) {
  rational first, second;
  if (count == 2 && feel_as_constant(in, parts[0], &first) &&
      feel_as_constant(in, parts[1], &second))
    return feel_text(in, slice_of(dmn_format(in, "%s%s", text_of(in, first), text_of(in, second))));
  index_list pairs = {0};
  uint32_t present = NODE_TRUE, size = 0;
  for (size_t i = 0;
       i < count && DMN_PUSH(in, pairs, NODE_TRUE) && DMN_PUSH(in, pairs, parts[i].node); i++) {
    if (!feel_as_constant(in, parts[i], &first))
      present = dmn_both(in, present, feel_is_present(in, parts[i]));
    size += parts[i].size + 1;
  }
  if (size > LIMIT_JOINED_PARTS && !dmn_failed(in))
    in->status =
        refuse(in->job, in->at.where, "this string is joined from more than the limit of %s parts",
               grouped(LIMIT_JOINED_PARTS).text);
  if (dmn_failed(in))
    return NULL_VALUE;
  uint32_t joined =
      dataflow_add(in->flow, (operation){.op = TERM_LIST, TYPE_TEXT}, pairs.items, pairs.count);
  return (feel_value){FEEL_TEXT, dmn_choose(in, present, joined, NODE_NULL), true, .size = size};
}

static feel_value lower_string(dmn_lowering *in, const feel_value *arguments, size_t count) {
  feel_value value = feel_settle(in, arguments[0], FEEL_NULL);
  if (value.kind == FEEL_NULL || value.kind == FEEL_TEXT)
    return value;
  if (value.kind == FEEL_NUMBER || value.kind == FEEL_DATE)
    return feel_join_texts(in, &value, count);
  if (value.kind != FEEL_BOOLEAN)
    return dmn_unsupported(in, dmn_format(in, "%s as a string", feel_kind_name(value.kind)));
  feel_member choices[] = {{NULL, value.node, feel_text(in, slice_of("true"))},
                           {NULL, feel_is_present(in, value), feel_text(in, slice_of("false"))}};
  return feel_select(in, choices, COUNT_OF(choices));
}

/* ---- Functions of known texts ---- */

/* A function's other arguments. */
typedef struct text_arguments {
  const char *text;
  int64_t numbers[2];
  size_t count;
} text_arguments;

typedef feel_value text_function(dmn_lowering *in, const char *text, const text_arguments *others);

static feel_value truth(bool holds) {
  return feel_scalar(FEEL_BOOLEAN, holds ? NODE_TRUE : NODE_FALSE);
}

static feel_value starts_with(dmn_lowering *in, const char *text, const text_arguments *others) {
  (void)in;
  return truth(strncmp(text, others->text, strlen(others->text)) == 0);
}

static feel_value ends_with(dmn_lowering *in, const char *text, const text_arguments *others) {
  (void)in;
  size_t size = strlen(text), end = strlen(others->text);
  return truth(size >= end && strcmp(text + size - end, others->text) == 0);
}

static feel_value contains(dmn_lowering *in, const char *text, const text_arguments *others) {
  (void)in;
  return truth(strstr(text, others->text));
}

static feel_value before(dmn_lowering *in, const char *text, const text_arguments *others) {
  const char *found = strstr(text, others->text);
  return feel_text(in, (slice){text, found ? (size_t)(found - text) : 0});
}

static feel_value after(dmn_lowering *in, const char *text, const text_arguments *others) {
  const char *found = strstr(text, others->text);
  return feel_text(in, slice_of(found ? found + strlen(others->text) : ""));
}

static int64_t characters_in(const char *text) {
  int64_t count = 0;
  for (slice rest = slice_of(text); slice_next(&rest);)
    count++;
  return count;
}

static feel_value length(dmn_lowering *in, const char *text, const text_arguments *others) {
  (void)others;
  return feel_constant(in, FEEL_NUMBER, rational_of(characters_in(text)));
}

static slice past(slice text, int64_t characters) {
  while (characters-- > 0 && slice_next(&text)) {
  }
  return text;
}

/* Positions count from 1, or from -1 at the end. */
static feel_value substring(dmn_lowering *in, const char *text, const text_arguments *others) {
  int64_t start = others->numbers[0], size = characters_in(text);
  if (start == 0 || start > size || start < -size)
    return NULL_VALUE;
  slice rest = past(slice_of(text), start < 0 ? size + start : start - 1);
  if (others->count > 1)
    rest.size -= past(rest, others->numbers[1]).size;
  return feel_text(in, rest);
}

static feel_value in_case(dmn_lowering *in, const char *text, int32_t (*convert)(int32_t)) {
  buffer out = {.arena = in->scratch};
  uint8_t bytes[4];
  for (slice rest = slice_of(text); rest.size;)
    buffer_add(&out, bytes, (size_t)utf8proc_encode_char(convert(slice_next(&rest)), bytes));
  const char *converted = buffer_string(&out);
  return dmn_try(in, buffer_status(&out)) ? feel_text(in, slice_of(converted)) : NULL_VALUE;
}

static feel_value upper_case(dmn_lowering *in, const char *text, const text_arguments *others) {
  (void)others;
  return in_case(in, text, utf8proc_toupper);
}

static feel_value lower_case(dmn_lowering *in, const char *text, const text_arguments *others) {
  (void)others;
  return in_case(in, text, utf8proc_tolower);
}

/* False if one of them is always null. */
static bool read_others(dmn_lowering *in, const feel_value *arguments, feel_kind kind,
                        text_arguments *others) {
  for (size_t i = 0; i < others->count; i++) {
    const operation *source = dmn_source(in, feel_node(in, arguments[i], kind));
    if (source->op != TERM_DECIMAL)
      dmn_unsupported(in, "a function of strings whose further arguments are computed");
    if (dmn_failed(in) || rational_failed(source->constant))
      return false;
    int128 whole = source->constant.numerator / source->constant.denominator;
    others->numbers[i] = (int64_t)MAX(MIN(whole, INT32_MAX), INT32_MIN);
    if (kind == FEEL_TEXT)
      others->text = text_of(in, source->constant);
  }
  return true;
}

static feel_value tabulate(dmn_lowering *in, const feel_value *arguments, size_t count,
                           text_function *function) {
  text_arguments others = {.text = "", .count = count - 1};
  uint32_t subject = feel_node(in, arguments[0], FEEL_TEXT);
  index_list texts = {0};
  if (!read_others(in, arguments + 1, function == substring ? FEEL_NUMBER : FEEL_TEXT, &others))
    return NULL_VALUE;
  if (!dmn_possible_values(in, subject, &texts))
    return dmn_unsupported(in, dmn_format(in, "'%.*s' on a string without a list of allowed values",
                                          SLICE_ARGS(dmn_excerpt(in->at.text))));
  dmn_place place = in->at;
  in->at.origin = FROM_READER;
  feel_member_list choices = {0};
  for (size_t i = 0; i < texts.count && !dmn_failed(in); i++) {
    const char *text = text_of(in, dmn_node(in, texts.items[i])->constant);
    feel_member choice = {NULL, dataflow_join(in->flow, TERM_EQUAL, subject, texts.items[i]),
                          function(in, text, &others)};
    if (dmn_node(in, subject)->canonical == texts.items[i])
      choice.guard = NODE_TRUE;
    (void)(dmn_spend(in, strlen(text) / 16) && DMN_PUSH(in, choices, choice));
  }
  in->at = place;
  return feel_use(in, feel_select(in, choices.items, choices.count));
}

#define TABULATED(function)                                                            \
  static feel_value tabulate_##function(dmn_lowering *in, const feel_value *arguments, \
                                        size_t count) {                                \
    return tabulate(in, arguments, count, function);                                   \
  }

TABULATED(contains)
TABULATED(ends_with)
TABULATED(lower_case)
TABULATED(starts_with)
TABULATED(length)
TABULATED(substring)
TABULATED(after)
TABULATED(before)
TABULATED(upper_case)

const feel_builtin FEEL_TEXT_FUNCTIONS[] = {
    {"contains", "string,match", 2, 2, tabulate_contains},
    {"ends with", "string,match", 2, 2, tabulate_ends_with},
    {"lower case", "string", 1, 1, tabulate_lower_case},
    {"starts with", "string,match", 2, 2, tabulate_starts_with},
    {"string", "from", 1, 1, lower_string},
    {"string length", "string", 1, 1, tabulate_length},
    {"substring", "string,start position,length", 2, 3, tabulate_substring},
    {"substring after", "string,match", 2, 2, tabulate_after},
    {"substring before", "string,match", 2, 2, tabulate_before},
    {"upper case", "string", 1, 1, tabulate_upper_case},
    {0}};
