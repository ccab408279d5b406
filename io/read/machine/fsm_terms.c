/* Conditions, expressions and calls of the .fsm language: what their names mean, and whether
   their parts fit together. */
#include "io/read/machine/fsm.h"

#include <stdlib.h>

#include "io/read/machine/term.h"

cm_status fsm_unknown_name(const fsm_reader *in, const char *name, const routine *caller,
                           location where) {
  const machine *machine = in->machine;
  nearest guess = {.wanted = slice_of(name)};
  for (size_t i = 0; caller && i < caller->parameters.count; i++)
    nearest_offer(&guess, caller->parameters.items[i]);
  for (size_t i = 0; i < machine->counters.count; i++)
    nearest_offer(&guess, machine->counters.items[i].name);
  for (size_t i = 0; i < machine->variables.count; i++)
    nearest_offer(&guess, machine->variables.items[i].name);
  return invalid(in->job, where, "no counter or variable is called '%s'%s", name,
                 guess.best ? nearest_hint(in->job->arena, &guess)
                            : "; declare it, or put it in quotes if it is text");
}

/* Quotes around one word make it text; around several they may be needed for a name. */
static void resolve(const fsm_reader *in, term *leaf, bool quoted) {
  if (quoted && is_one_word(leaf->text))
    return;
  uint32_t counter = map_find(&in->counters, slice_of(leaf->text));
  uint32_t variable = map_find(&in->variables, slice_of(leaf->text));
  if (counter != NO_INDEX)
    *leaf = (term){.op = TERM_COUNTER, .number = counter};
  else if (variable != NO_INDEX)
    *leaf = (term){.op = TERM_VARIABLE, .number = variable};
}

/* The leaf has just been taken from `line`, where it was typed as `typed`. */
static cm_status note_leaf(const fsm_reader *in, const term *leaf, const char *typed,
                           location where, const scanner *line) {
  bool named = leaf->op == TERM_COUNTER || leaf->op == TERM_VARIABLE;
  name_use use = use_between(named ? typed : NULL, where, line->where);
  use.value = named ? NULL : typed;
  PUSH(in->arena, in->text->data_uses, use);
  return CM_OK;
}

static int compare_places(const void *wanted, const void *use) {
  const location *a = wanted;
  const name_use *b = use;
  return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                            : (a->column > b->column) - (a->column < b->column);
}

/* The constant that was noted at this place has turned out to be a value of the variable. */
static void note_value(const fsm_reader *in, const variable *data, location where) {
  const name_use_list *uses = &in->text->data_uses;
  name_use *use = bsearch(&where, uses->items, uses->count, sizeof *use, compare_places);
  if (use)
    use->name = data->name;
}

static cm_status read_operand(parser *parse, const expression *left, expression *read) {
  (void)left;
  const fsm_reader *in = parse->reader;
  bool quoted = at_quote(parse->text);
  location where = scan_location(parse->text);
  term leaf = {.op = TERM_INTEGER};
  TRY(read_atom(in->job, in->arena, parse->text, "a name, a number or '('", &leaf.text));
  const char *typed = leaf.text;
  int64_t number;
  bool integer = *leaf.text != '0' && slice_to_integer(slice_of(leaf.text), &number);
  if (quoted || (!integer && datum_of(leaf.text).text)) {
    leaf.op = TERM_TEXT;
    resolve(in, &leaf, quoted);
  }
  *read = (expression){leaf.op, (uint32_t)leaf.number, .text = leaf.text};
  return note_leaf(in, &leaf, typed, where, parse->text);
}

typedef enum need { NEED_CONDITION, NEED_WHOLE, NEED_NUMBER } need;

static bool fits(const char *text, need wanted) {
  datum value = datum_of(text);
  double real;
  if (value.text)
    return wanted == NEED_NUMBER && slice_to_real(slice_of(text), &real);
  return wanted != NEED_CONDITION || value.number == 0 || value.number == 1;
}

static cm_status vet_operand(const fsm_reader *in, const term *operand, need wanted,
                             location where) {
  static const char *const NEEDS[] = {"true or false", "a whole number", "a number"};
  if (operand->op == TERM_TEXT && !fits(operand->text, wanted))
    return is_one_word(operand->text) && !fits(operand->text, NEED_NUMBER)
               ? fsm_unknown_name(in, operand->text, NULL, where)
               : invalid(in->job, where, "expected %s, found '%s'", NEEDS[wanted], operand->text);
  if (operand->op != TERM_VARIABLE)
    return CM_OK;
  const variable *data = &in->machine->variables.items[operand->number];
  if (data->range && wanted == NEED_CONDITION && data->range->decimals)
    return invalid(in->job, where, "'%s' is a number, and no condition; compare it", data->name);
  for (size_t i = 0; i < data->values.count; i++)
    if (!fits(data->values.items[i], wanted))
      return invalid(in->job, where,
                     "'%s' must be %s here, but it can be '%s'; compare it with = or != instead",
                     data->name, NEEDS[wanted], data->values.items[i]);
  return CM_OK;
}

/* Values are equal only as typed, so the constant gets the range's spelling. */
static cm_status vet_in_range(const fsm_reader *in, const variable *data, term *constant,
                              location where) {
  int64_t units;
  if (!range_units(data->range, constant->text, &units) || units < data->range->low ||
      units > data->range->high)
    return invalid(in->job, where,
                   "'%s' is no value of the variable '%s', which runs from %s to %s",
                   constant->text, data->name, data->values.items[0],
                   data->values.items[data->values.count - 1]);
  *constant = (term){data->range->decimals ? TERM_TEXT : TERM_INTEGER, units,
                     .text = range_text(in->arena, data->range, units)};
  return constant->text ? CM_OK : CM_NO_MEMORY;
}

static cm_status vet_value(const fsm_reader *in, const variable *data, const term *constant,
                           location where) {
  if (data->range)
    return vet_in_range(in, data, (term *)constant, where);
  note_value(in, data, where);
  nearest guess = {.wanted = slice_of(constant->text)};
  for (size_t i = 0; i < data->values.count; i++)
    if (datum_apply(TERM_EQUAL, datum_of(data->values.items[i]), datum_of(constant->text)).number)
      return CM_OK;
  for (size_t i = 0; i < data->values.count; i++)
    nearest_offer(&guess, data->values.items[i]);
  if (!data->values.count) /* its own line has had an error */
    return CM_OK;
  return invalid(in->job, where, "'%s' is no value of the variable '%s'%s", constant->text,
                 data->name, nearest_hint(in->job->arena, &guess));
}

/* Checks one side of = or != against the other. */
static cm_status vet_side(const fsm_reader *in, const term *side, const term *other,
                          location where) {
  bool constant = side->op == TERM_TEXT || side->op == TERM_INTEGER;
  if (other->op != TERM_VARIABLE)
    return side->op == TERM_TEXT ? vet_operand(in, side, NEED_WHOLE, where) : CM_OK;
  return constant ? vet_value(in, &in->machine->variables.items[other->number], side, where)
                  : CM_OK;
}

static cm_status vet(const parser *parse, const term *tree, location left, location right) {
  const fsm_reader *in = parse->reader;
  if (is_equality(tree->op)) {
    TRY(vet_side(in, tree->left, tree->right, left));
    return vet_side(in, tree->right, tree->left, right);
  }
  if (term_compares(tree) && term_compares(tree->left))
    return invalid(in->job, left, "comparisons do not chain; join two of them with 'and'");
  need wanted = term_compares(tree) ? NEED_NUMBER : term_adds(tree) ? NEED_WHOLE : NEED_CONDITION;
  TRY(vet_operand(in, tree->left, wanted, left));
  return tree->right ? vet_operand(in, tree->right, wanted, right) : CM_OK;
}

static cm_status read_vetted(fsm_reader *in, scanner *line, need wanted, const term **tree) {
  static const grammar FSM = {FSM_OPERATORS, read_operand, .after_operand = "an operator or ')'"};
  parser parse = {&FSM, in->job, in->trees,
                  line, in,      .remedy = "split it, or group its parts with brackets"};
  location where = scan_location(line);
  term *read;
  arena_clear(in->trees);
  TRY(read_term(&parse, in->arena, vet, &read));
  *tree = read;
  return vet_operand(in, *tree, wanted, where);
}

cm_status fsm_read_condition(fsm_reader *in, scanner *line, const term **condition) {
  return read_vetted(in, line, NEED_CONDITION, condition);
}

cm_status fsm_read_expression(fsm_reader *in, scanner *line, const term **value) {
  return read_vetted(in, line, NEED_WHOLE, value);
}

static cm_status read_argument(fsm_reader *in, scanner *line, const routine *caller, term *leaf) {
  location where = scan_location(line);
  bool quoted = at_quote(line);
  *leaf = (term){.op = TERM_TEXT};
  TRY(read_atom(in->job, in->arena, line, "an argument", &leaf->text));
  if (quoted && is_one_word(leaf->text))
    return CM_OK;
  for (size_t i = 0; caller && i < caller->parameters.count; i++)
    if (strcmp(caller->parameters.items[i], leaf->text) == 0) {
      *leaf = (term){.op = TERM_PARAMETER, .number = (int64_t)i};
      return CM_OK;
    }
  const char *typed = leaf->text;
  resolve(in, leaf, quoted);
  if (leaf->op != TERM_TEXT)
    return note_leaf(in, leaf, typed, where, line);
  if (quoted)
    return CM_OK;
  if (!fits(leaf->text, NEED_NUMBER))
    return fsm_unknown_name(in, leaf->text, caller, where);
  if (fits(leaf->text, NEED_WHOLE))
    *leaf = (term){.op = TERM_INTEGER, .number = datum_of(leaf->text).number, .text = leaf->text};
  return CM_OK;
}

static cm_status read_arguments(fsm_reader *in, scanner *line, const routine *caller, call *made,
                                written_call *typed) {
  typed->end_column = typed->callee.end_column;
  if (!scan_symbol(line, "("))
    return CM_OK;
  for (bool more = scan_peek(line) != ')'; more; more = scan_symbol(line, ",")) {
    scanner start = *line;
    term argument;
    TRY(read_argument(in, line, caller, &argument));
    PUSH(in->arena, made->arguments, argument);
    const char *text = text_copy(in->arena, scanner_between(&start, line));
    NEED(text);
    PUSH(in->arena, typed->arguments, text);
  }
  if (!scan_symbol(line, ")"))
    return expected(in->job, line, "',' or ')'");
  typed->end_column = line->where.column;
  return CM_OK;
}

static cm_status unknown_routine(const fsm_reader *in, const char *name, location where) {
  const machine *machine = in->machine;
  nearest guess = {.wanted = slice_of(name)};
  for (size_t i = 0; i < machine->tokens.count; i++)
    nearest_offer(&guess, machine->tokens.items[i].name);
  for (size_t i = 0; i < machine->functions.count; i++)
    nearest_offer(&guess, machine->functions.items[i].name);
  return invalid(in->job, where, "no token or function is called '%s'%s", name,
                 guess.best ? nearest_hint(in->job->arena, &guess)
                            : "; declare it on a 'token' line");
}

cm_status fsm_read_call(fsm_reader *in, scanner *line, const routine *caller, call *made) {
  location where = scan_location(line);
  const char *name;
  TRY(read_atom(in->job, in->arena, line, caller ? "a call" : "a call or an update", &name));
  uint32_t token = map_find(&in->tokens, slice_of(name));
  *made = (call){.function = token == NO_INDEX, .callee = token};
  if (made->function)
    made->callee = map_find(&in->functions, slice_of(name));
  if (made->callee == NO_INDEX)
    return unknown_routine(in, name, where);
  written_call typed = {.callee = use_between(name, where, line->where)};
  TRY(read_arguments(in, line, caller, made, &typed));
  PUSH(in->arena, in->text->calls, typed);
  const routine *callee = made->function ? &in->machine->functions.items[made->callee]
                                         : &in->machine->tokens.items[made->callee];
  size_t wanted = callee->parameters.count;
  if (made->arguments.count != wanted)
    return invalid(in->job, where, "'%s' takes %zu argument%s, as line %u declares, but gets %zu",
                   name, wanted, plural(wanted), callee->where.line, made->arguments.count);
  return CM_OK;
}
