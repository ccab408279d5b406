/* Finding and calling built-in functions, and those that take any kind of value. */
#include "io/read/spec/dmn/builtins.h"

static feel_value lower_not(dmn_lowering *in, const feel_value *arguments, size_t count) {
  uint32_t operand = feel_node(in, arguments[0], FEEL_BOOLEAN);
  return (feel_value){.kind = FEEL_BOOLEAN,
                      dmn_written(in, (operation){.op = TERM_NOT}, &operand, count)};
}

static feel_value lower_is_defined(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return feel_compare(in, TERM_UNEQUAL, arguments[0], NULL_VALUE);
}

static feel_value lower_get_or_else(dmn_lowering *in, const feel_value *arguments, size_t count) {
  feel_value value = feel_settle(in, arguments[0], feel_kind_of(arguments[1]));
  feel_member choices[] = {{NULL, feel_is_null(in, value), arguments[1]}, {NULL, NODE_TRUE, value}};
  return feel_select(in, choices, count);
}

/* The last two are Camunda's. */
static const feel_builtin GENERAL_FUNCTIONS[] = {
    {"not", "negand", 1, 1, lower_not},
    {"is defined", "value", 1, 1, lower_is_defined},
    {"get or else", "value,default", 2, 2, lower_get_or_else},
    {0}};

static const feel_builtin *const TABLES[] = {GENERAL_FUNCTIONS, FEEL_NUMBER_FUNCTIONS,
                                             FEEL_LIST_FUNCTIONS, FEEL_TEXT_FUNCTIONS,
                                             FEEL_DATE_FUNCTIONS};

const feel_builtin *feel_find_builtin(slice name) {
  for (size_t i = 0; i < COUNT_OF(TABLES); i++)
    for (const feel_builtin *each = TABLES[i]; each->name; each++)
      if (slice_is(name, each->name))
        return each;
  return NULL;
}

cm_status feel_add_builtin_names(feel_names *names) {
  for (size_t i = 0; i < COUNT_OF(TABLES); i++)
    for (const feel_builtin *each = TABLES[i]; each->name; each++)
      TRY(feel_names_add(names, each->name));
  return CM_OK;
}

/* Past all arguments if it has no such parameter. */
static size_t position_of(const feel_builtin *builtin, const char *name) {
  slice rest = slice_of(builtin->parameters), names, each;
  for (size_t position = 0; slice_split(&rest, ',', &names); position++)
    while (slice_split(&names, '|', &each))
      if (slice_is(each, name))
        return position;
  return SIZE_MAX;
}

feel_value feel_call_builtin(dmn_lowering *in, const feel_builtin *builtin,
                             const feel_member_list *arguments) {
  size_t count = arguments->count;
  feel_value *ordered = dmn_allocate(in, count, sizeof *ordered);
  bool fit = count >= builtin->least && count <= builtin->most;
  for (size_t i = 0; ordered && fit && i < count; i++) {
    const feel_member *argument = &arguments->items[i];
    size_t position = argument->name ? position_of(builtin, argument->name) : i;
    fit = position < count;
    ordered[fit ? position : 0] = argument->value;
  }
  if (!fit || dmn_failed(in))
    return dmn_error(in, "these arguments do not fit the function '%s'", builtin->name);
  return builtin->lower(in, ordered, count);
}
