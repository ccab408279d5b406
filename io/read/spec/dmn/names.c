/* What names stand for: variables in scope, the file's elements, and inputs that nothing declares.
 */
#include "io/read/spec/dmn/builtins.h"

void dmn_bind(dmn_lowering *in, const char *name, feel_value value) {
  feel_scope inner = {name, value, in->at.scope};
  const feel_scope *bound = dmn_need(in, arena_copy(in->scratch, &inner, 1, sizeof inner));
  in->at.scope = bound ? bound : in->at.scope;
}

static const feel_scope *find_in_scope(dmn_lowering *in, slice name) {
  const feel_scope *scope = in->at.scope;
  size_t steps = 0;
  for (; scope && !slice_is(name, scope->name); steps++)
    scope = scope->outer;
  dmn_spend(in, steps / 64);
  return scope;
}

bool dmn_is_visible(void *context, slice name) {
  dmn_lowering *in = context;
  return !dmn_failed(in) && (find_in_scope(in, name) || feel_find_builtin(name) ||
                             dmn_look_up(in->file, in->at.owner, name).element);
}

/* The type that a decision's variable has, or else the one output of its table. */
static dmn_type declared_type(dmn_lowering *in, const dmn_element *element) {
  dmn_type type = dmn_type_of(in, xml_child(element->node, "variable"));
  const xmlNode *output = xml_child(element->logic, "output");
  if (type.kind == FEEL_NULL && !type.is_collection && output && !xml_next(output, "output"))
    type = dmn_type_of(in, output);
  return type;
}

/* A decision is an input if people make it, or if only another one is tested. */
static bool is_given(const dmn_lowering *in, const dmn_element *element) {
  return element->kind == ELEMENT_INPUT_DATA ||
         (element->kind == ELEMENT_DECISION &&
          (!element->logic || (in->only && in->only != element)));
}

static feel_value lower_element(dmn_lowering *in, const dmn_element *element) {
  if (is_given(in, element))
    return dmn_input_member(in, &in->inputs, element->name, declared_type(in, element));
  feel_value value = dmn_lower_boxed(in, element->logic);
  if (element->kind == ELEMENT_DECISION)
    return dmn_conform(in, value, dmn_type_of(in, xml_child(element->node, "variable")),
                       element->name);
  return element->logic ? value
                        : dmn_error(in, "the knowledge model '%s' has no logic", element->name);
}

dmn_place dmn_place_of(const dmn_lowering *in, const dmn_element *element) {
  return (dmn_place){element, .title = element->name,
                     .where = xml_location(in->file->source, element->node), .origin = FROM_FORMULA,
                     .reached = NODE_TRUE};
}

feel_value dmn_element_value(dmn_lowering *in, const dmn_element *element) {
  if (element->kind == ELEMENT_SERVICE || element->kind == ELEMENT_IMPORT)
    return dmn_unsupported(
        in, dmn_format(in, "the %s '%s'",
                       element->kind == ELEMENT_SERVICE ? "decision service" : "imported model",
                       element->name));
  dmn_outcome *outcome = &in->outcomes[element - in->file->elements.items];
  if (outcome->is_done)
    return outcome->value;
  if (outcome->is_begun)
    return dmn_error(in, "the decision '%s' depends on itself, through '%s'", element->name,
                     in->at.owner->name);
  dmn_place outer = in->at;
  in->at = dmn_place_of(in, element);
  outcome->is_begun = true;
  outcome->value = lower_element(in, element);
  outcome->is_done = true;
  in->at = outer;
  return outcome->value;
}

static feel_value value_of_meaning(dmn_lowering *in, dmn_meaning meaning, const char *name) {
  if (meaning.output && is_given(in, meaning.element))
    return dmn_input_member(in, &in->inputs, name, dmn_type_of(in, meaning.output));
  feel_value value = dmn_element_value(in, meaning.element);
  bool is_member =
      meaning.output && xml_next(xml_child(meaning.element->logic, "output"), "output");
  return is_member ? feel_member_of(in, value, name) : value;
}

bool dmn_resolve_function(dmn_lowering *in, const char *name, bool is_builtin, feel_value *value) {
  const feel_scope *bound = find_in_scope(in, slice_of(name));
  dmn_meaning meaning = dmn_look_up(in->file, in->at.owner, slice_of(name));
  if (bound && (!is_builtin || bound->value.kind == FEEL_FUNCTION))
    *value = bound->value;
  else if (meaning.element && (!is_builtin || meaning.element->kind == ELEMENT_KNOWLEDGE))
    *value = value_of_meaning(in, meaning, name);
  else
    return false;
  return true;
}

/* Where a file declares its inputs, or within a rule, a new name is more likely a mistake. */
static feel_value undeclared_input(dmn_lowering *in, const char *name) {
  bool is_new = map_find(&in->inputs.member_by_key, slice_of(name)) == NO_INDEX;
  if (is_new && (in->file->declares_inputs || in->at.label)) {
    nearest guess = {.wanted = slice_of(name)};
    for (size_t i = 0; i < in->file->elements.count && dmn_spend(in, 1); i++)
      nearest_offer(&guess, in->file->elements.items[i].name);
    dmn_warn(in, "unknown-name", "nothing declares '%s', so it is taken for an input%s", name,
             guess.best || !in->at.label ? nearest_hint(in->scratch, &guess)
                                         : "; a string needs double quotes");
  }
  return dmn_input_member(in, &in->inputs, name, (dmn_type){.kind = FEEL_NULL});
}

feel_value dmn_resolve(dmn_lowering *in, const char *name) {
  feel_subject *subject = in->at.subject;
  if (subject &&
      (strcmp(name, "?") == 0 || (subject->alias && strcmp(name, subject->alias) == 0))) {
    subject->is_mentioned = true;
    return subject->value;
  }
  if (strcmp(name, "?") == 0)
    return dmn_error(in, "'?' stands for a value only within a unary test");
  feel_value value;
  return dmn_resolve_function(in, name, false, &value) ? value : undeclared_input(in, name);
}
