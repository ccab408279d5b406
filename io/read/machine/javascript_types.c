/* JavaScript declares nothing: a variable is a boolean or a number by what is assigned to it. */
#include "io/read/machine/javascript_parse.h"

typedef struct typing {
  javascript *js;
  term_type *types;     /* of each variable */
  const script *origin; /* of the expression at hand */
} typing;

static term_type type_of(const typing *t, const term *value) {
  return value->op == TERM_COUNTER ? t->types[value->number] : term_type_of(value);
}

/* The type that an operator's operands must have; for == and != that is each other's. */
static term_type operand_type(const typing *t, const term *value) {
  if (is_connective(value->op))
    return TYPE_BOOLEAN;
  if (!is_equality(value->op))
    return TYPE_NUMBER;
  term_type left = type_of(t, value->left);
  return left != TYPE_UNKNOWN ? left : type_of(t, value->right);
}

/* `x = y` passes a type along, so this repeats until nothing is learnt. */
static cm_status infer_from_assignments(typing *t) {
  for (bool learnt = true; learnt;) {
    learnt = false;
    for (size_t e = 0; e < t->js->expressions.count; e++) {
      const js_expression *expression = &t->js->expressions.items[e];
      if (expression->assigned == NO_INDEX || t->types[expression->assigned] != TYPE_UNKNOWN)
        continue;
      t->types[expression->assigned] = type_of(t, expression->root);
      learnt |= t->types[expression->assigned] != TYPE_UNKNOWN;
    }
    TRY(job_poll(t->js->job));
  }
  return CM_OK;
}

static cm_status mismatch(const typing *t) {
  return invalid(t->js->job, t->origin->where,
                 "%s: '%.200s' mixes a number with a boolean; keep each variable to one of the two",
                 t->origin->owner, t->origin->text);
}

/* In a `condition` only truth matters, so a number there stands for "is not 0". Elsewhere && and ||
   would yield the number itself. */
static cm_status require_type(typing *t, term *value, term_type wanted, bool condition) {
  if (value->op == TERM_COUNTER && t->types[value->number] == TYPE_UNKNOWN)
    t->types[value->number] = wanted;
  bool joins = value->op == TERM_AND || value->op == TERM_OR;
  bool conditions = value->op == TERM_NOT || (joins && condition);
  if (!term_is_leaf(value))
    TRY(require_type(t, (term *)value->left, operand_type(t, value), conditions));
  if (!term_is_leaf(value) && value->op != TERM_NOT)
    TRY(require_type(t, (term *)value->right, operand_type(t, value), conditions));
  if (type_of(t, value) == wanted)
    return CM_OK;
  if (!condition)
    return mismatch(t);
  term operands[] = {*value, {.op = TERM_INTEGER, .text = "0"}};
  const term *copies = arena_copy(t->js->arena, operands, 2, sizeof *operands);
  NEED(copies);
  *value = (term){.op = TERM_UNEQUAL, .left = copies, .right = copies + 1};
  return CM_OK;
}

/* A name that an earlier scope has taken gets its model's name in front. */
static cm_status add_counters(const typing *t, const char *const *model_names) {
  javascript *js = t->js;
  map taken = {.arena = js->scratch};
  for (uint32_t v = 0; v < js->variables.count; v++) {
    const js_variable *variable = &js->variables.items[v];
    const char *scope = variable->model == NO_INDEX ? "global" : model_names[variable->model];
    counter added = {.where = variable->first_use, .boolean = t->types[v] == TYPE_BOOLEAN};
    added.scope = variable->model;
    NEED(added.name = text_copy(js->arena, slice_of(variable->name)));
    while (map_find(&taken, slice_of(added.name)) != NO_INDEX)
      NEED(added.name = text_format(js->arena, "%s_%s", scope, added.name));
    uint32_t index = v;
    TRY(map_intern(&taken, slice_of(added.name), &index));
    PUSH(js->arena, js->machine->counters, added);
  }
  return CM_OK;
}

/* GraphWalker stops at a variable that its scope lacks, though another has one of that name. */
static cm_status warn_of_other_scopes(const javascript *js, const char *const *model_names) {
  const js_variable *variables = js->variables.items;
  map assigned_names = {.arena = js->scratch};
  bool *assigned;
  ALLOC(js->scratch, assigned, js->variables.count);
  for (size_t e = 0; e < js->expressions.count; e++) {
    uint32_t v = js->expressions.items[e].assigned;
    if (v != NO_INDEX) {
      assigned[v] = true;
      TRY(map_intern(&assigned_names, slice_of(variables[v].name), &v));
    }
  }
  for (size_t v = 0; v < js->variables.count; v++) {
    const char *name = variables[v].name;
    uint32_t other = assigned[v] ? NO_INDEX : map_find(&assigned_names, slice_of(name));
    if (other != NO_INDEX && variables[other].model == NO_INDEX)
      warn(js->job, "unset-counter", variables[v].first_use,
           "this model never sets '%s'; write 'global.%s' for the one that all models share", name,
           name);
    else if (other != NO_INDEX)
      warn(js->job, "unset-counter", variables[v].first_use,
           "only the model '%s' sets '%s', and this script cannot see it; write 'global.%s' "
           "wherever it is used",
           model_names[variables[other].model], name, name);
  }
  return CM_OK;
}

cm_status javascript_finish(javascript *js, const char *const *model_names) {
  typing t = {.js = js};
  ALLOC(js->scratch, t.types, js->variables.count);
  TRY(infer_from_assignments(&t));
  for (size_t e = 0; e < js->expressions.count; e++) {
    const js_expression *expression = &js->expressions.items[e];
    bool guard = expression->assigned == NO_INDEX;
    t.origin = &expression->origin;
    TRY(require_type(&t, expression->root, guard ? TYPE_BOOLEAN : t.types[expression->assigned],
                     guard));
  }
  TRY(warn_of_other_scopes(js, model_names));
  return add_counters(&t, model_names);
}
