/* Boxed expressions: the logic that DMN writes as XML elements. Calls are inlined. */
#include "io/read/spec/dmn/builtins.h"
#include "io/read/spec/dmn/table.h"

/* The last entry has no variable if it is the result. */
static feel_value lower_context(dmn_lowering *in, const xmlNode *box) {
  const char *title = in->at.title;
  feel_member_list entries = {0};
  FOR_EACH_CHILD(entry, box, "contextEntry") {
    const xmlNode *variable = xml_child(entry, "variable");
    const char *name = dmn_name(in, variable, "name");
    in->at.where = xml_location(in->file->source, entry);
    in->at.title =
        *name ? dmn_format(in, "%.*s.%s", SLICE_ARGS(dmn_excerpt(slice_of(title))), name) : title;
    feel_value value = dmn_lower_boxed(in, dmn_boxed_child(entry));
    if (!*name || dmn_failed(in))
      return value;
    value = dmn_conform(in, value, dmn_type_of(in, variable), name);
    dmn_bind(in, name, value);
    (void)DMN_PUSH(in, entries, (feel_member){name, NODE_TRUE, value});
  }
  return feel_compound(in, FEEL_CONTEXT, NODE_TRUE, entries);
}

static feel_value lower_list(dmn_lowering *in, const xmlNode *box) {
  feel_member_list items = {0};
  FOR_EACH_CHILD(child, box, NULL) {
    if (!dmn_is_boxed(child))
      continue;
    feel_member item = {NULL, NODE_TRUE, dmn_lower_boxed(in, child)};
    (void)DMN_PUSH(in, items, item);
  }
  return feel_compound(in, FEEL_LIST, NODE_TRUE, items);
}

static feel_value lower_part(dmn_lowering *in, const xmlNode *box, const char *part) {
  return dmn_lower_boxed(in, dmn_boxed_child(xml_child(box, part)));
}

static feel_value lower_conditional(dmn_lowering *in, const xmlNode *box) {
  uint32_t reached = in->at.reached;
  in->at.text = slice_of("<if>");
  feel_value condition = feel_settle(in, lower_part(in, box, "if"), FEEL_BOOLEAN);
  if (condition.kind != FEEL_BOOLEAN && condition.kind != FEEL_NULL)
    return feel_mismatch(in, condition.kind, FEEL_BOOLEAN);
  feel_member choices[] = {{.guard = feel_node(in, condition, FEEL_BOOLEAN)}, {.guard = NODE_TRUE}};
  in->at.reached = dmn_both(in, reached, dmn_holds(in, choices[0].guard));
  choices[0].value = lower_part(in, box, "then");
  in->at.reached = dmn_both(in, reached, dmn_unless(in, choices[0].guard));
  choices[1].value = lower_part(in, box, "else");
  return feel_select(in, choices, COUNT_OF(choices));
}

/* ---- Functions ---- */

static feel_value lower_definition(dmn_lowering *in, const xmlNode *box) {
  const char *kind = xml_attribute(box, "kind");
  if (kind && !slice_is_word(slice_of(kind), "feel"))
    return dmn_unsupported(in, dmn_format(in, "a function in %s", kind));
  feel_function function = {in->at.title, box, in->at.owner, in->at.scope};
  const feel_function *kept = dmn_need(in, arena_copy(in->scratch, &function, 1, sizeof function));
  return kept ? (feel_value){FEEL_FUNCTION, NODE_TRUE, .function = kept} : NULL_VALUE;
}

static feel_value lower_invocation(dmn_lowering *in, const xmlNode *box) {
  const xmlNode *callee = dmn_boxed_child(box);
  feel_member_list arguments = {0};
  FOR_EACH_CHILD(binding, box, "binding") {
    feel_member argument = {dmn_name(in, xml_child(binding, "parameter"), "name"), NODE_TRUE,
                            dmn_lower_boxed(in, dmn_boxed_child(binding))};
    (void)DMN_PUSH(in, arguments, argument);
  }
  in->at.text = slice_trim(slice_of(dmn_feel_text(in, callee)));
  const feel_builtin *builtin = feel_find_builtin(in->at.text);
  feel_value function;
  if (builtin && !dmn_resolve_function(in, builtin->name, true, &function))
    return feel_call_builtin(in, builtin, &arguments);
  return dmn_call(in, builtin ? function : dmn_lower_boxed(in, callee), &arguments);
}

/* One that is left out is null. Returns how many of the arguments have found a parameter. */
static size_t bind_parameters(dmn_lowering *in, const feel_function *function,
                              const feel_member_list *arguments, size_t *parameters,
                              uint32_t *conforms) {
  size_t bound = 0;
  FOR_EACH_CHILD(parameter, function->definition, "formalParameter") {
    const char *name = dmn_name(in, parameter, "name");
    feel_value value = NULL_VALUE;
    for (size_t i = 0; i < arguments->count && dmn_spend(in, i % 16 == 0); i++) {
      const feel_member *argument = &arguments->items[i];
      if (argument->name ? strcmp(argument->name, name) == 0 : i == *parameters) {
        value = argument->value;
        bound++;
      }
    }
    dmn_bind(in, name, dmn_check_type(in, value, dmn_type_of(in, parameter), name, conforms));
    ++*parameters;
  }
  return bound;
}

static bool is_being_called(const dmn_lowering *in, const feel_function *function) {
  const dmn_caller *caller = in->at.caller;
  while (caller && caller->definition != function->definition)
    caller = caller->outer;
  return caller != NULL;
}

feel_value dmn_call(dmn_lowering *in, feel_value callee, const feel_member_list *arguments) {
  if (callee.kind == FEEL_INPUT)
    return dmn_unsupported(in, dmn_format(in, "the input '%s' as a function", callee.input->key));
  if (callee.kind != FEEL_FUNCTION)
    return feel_mismatch(in, callee.kind, FEEL_FUNCTION);
  const feel_function *function = callee.function;
  if (is_being_called(in, function))
    return dmn_unsupported(in, "recursion");
  dmn_place outer = in->at;
  in->at.scope = function->scope;
  uint32_t conforms = NODE_TRUE; /* or else the function is not called */
  size_t parameters = 0, bound = bind_parameters(in, function, arguments, &parameters, &conforms);
  bool by_position = arguments->count && !arguments->items[0].name;
  if (bound != arguments->count || (by_position && bound != parameters))
    dmn_error(in, "these arguments do not fit the %zu parameter%s of '%s'", parameters,
              plural(parameters), function->name);
  dmn_caller caller = {function->definition, outer.caller};
  in->at = (dmn_place){function->owner,
                       in->at.scope,
                       .caller = &caller,
                       .title = function->name,
                       .where = outer.where,
                       .origin = FROM_FORMULA,
                       .reached = dmn_both(in, outer.reached, conforms)};
  feel_value value = dmn_lower_boxed(in, dmn_boxed_child(function->definition));
  in->at = outer;
  return conforms == NODE_FALSE ? NULL_VALUE : feel_where(in, conforms, value);
}

/* ---- Any box ---- */

feel_value dmn_lower_boxed(dmn_lowering *in, const xmlNode *box) {
  static const struct {
    const char *tag;
    feel_value (*lower)(dmn_lowering *in, const xmlNode *box);
  } boxes[] = {{"literalExpression", dmn_lower_literal},
               {"decisionTable", dmn_lower_table},
               {"context", lower_context},
               {"invocation", lower_invocation},
               {"functionDefinition", lower_definition},
               {"encapsulatedLogic", lower_definition},
               {"conditional", lower_conditional},
               {"list", lower_list}};
  if (!box || !dmn_spend(in, 1) || !dmn_descend(in))
    return NULL_VALUE;
  dmn_place outer = in->at;
  in->at.where = xml_location(in->file->source, box);
  size_t row = 0;
  while (row < COUNT_OF(boxes) && !xml_is(box, boxes[row].tag))
    row++;
  feel_value value = row < COUNT_OF(boxes)
                         ? boxes[row].lower(in, box)
                         : dmn_unsupported(in, dmn_format(in, "a boxed <%s>", box->name));
  /* Editors leave stale types on the other boxes, whose variables have their own. */
  if (xml_is(box, "literalExpression") || xml_is(box, "invocation"))
    value = dmn_conform(in, value, dmn_type_of(in, box), outer.title);
  in->at = outer;
  in->depth--;
  return value;
}
