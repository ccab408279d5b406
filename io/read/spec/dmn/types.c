/* Item definitions and FEEL's own types, and what they do to the values of variables. */
#include "io/read/spec/dmn/constants.h"

enum { MOST_TYPE_LINKS = 32 };

/* FEEL's, and those of XML Schema and Camunda. */
static bool find_builtin_type(slice name, bool (*equal)(slice, const char *), dmn_type *type) {
  static const struct {
    const char *name;
    feel_kind kind;
    bool is_whole;
  } types[] = {{"any", FEEL_NULL, false},
               {"boolean", FEEL_BOOLEAN, false},
               {"number", FEEL_NUMBER, false},
               {"double", FEEL_NUMBER, false},
               {"decimal", FEEL_NUMBER, false},
               {"integer", FEEL_NUMBER, true},
               {"int", FEEL_NUMBER, true},
               {"long", FEEL_NUMBER, true},
               {"string", FEEL_TEXT, false},
               {"date", FEEL_DATE, false},
               {"time", FEEL_TIME, false},
               {"datetime", FEEL_TIME, false},
               {"date and time", FEEL_TIME, false},
               {"daytimeduration", FEEL_DAYS, false},
               {"days and time duration", FEEL_DAYS, false},
               {"yearmonthduration", FEEL_MONTHS, false},
               {"years and months duration", FEEL_MONTHS, false},
               {"context", FEEL_CONTEXT, false},
               {"list", FEEL_LIST, false}};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (equal(name, types[i].name)) {
      type->is_collection |= types[i].kind == FEEL_LIST;
      type->kind = types[i].kind == FEEL_LIST ? FEEL_NULL : types[i].kind;
      type->is_whole = types[i].is_whole;
      return true;
    }
  return false;
}

/* The item definition that a name refers to; else NULL, and the type is complete. */
static const xmlNode *follow(dmn_lowering *in, const char *typed, dmn_type *type) {
  const dmn_definitions *file = in->file;
  slice name = slice_trim(slice_of(typed));
  uint32_t index = map_find(&file->type_by_name, name);
  for (size_t i = name.size; index == NO_INDEX && i--;)
    if (name.start[i] == ':' || name.start[i] == '}') {
      name = (slice){name.start + i + 1, name.size - i - 1};
      index = map_find(&file->type_by_name, name);
      break;
    }
  if (find_builtin_type(name, index == NO_INDEX ? slice_is_word : slice_is, type))
    return NULL;
  type->is_imported = index == NO_INDEX && name.size && xml_child(file->root, "import");
  return index == NO_INDEX ? NULL : file->types.items[index];
}

static void add_restriction(dmn_lowering *in, const xmlNode *tests, const dmn_restriction **list) {
  dmn_restriction added = {tests, *list};
  if (tests)
    *list = dmn_need(in, arena_copy(in->arena, &added, 1, sizeof added));
}

dmn_type dmn_type_of(dmn_lowering *in, const xmlNode *typed) {
  dmn_type type = {.kind = FEEL_NULL};
  for (size_t links = 0; typed && links < MOST_TYPE_LINKS && dmn_spend(in, 1); links++) {
    const char *collection = xml_attribute(typed, "isCollection");
    if (collection && strcmp(collection, "true") == 0) {
      if (type.is_collection)
        return (dmn_type){FEEL_NULL, .is_collection = true};
      type.is_collection = true;
    } else {
      add_restriction(in, xml_child(typed, "typeConstraint"), &type.restrictions);
    }
    add_restriction(in, xml_child(typed, "allowedValues"), &type.restrictions);
    if (xml_child(typed, "itemComponent")) {
      type.kind = FEEL_CONTEXT;
      type.structure = typed;
      break;
    }
    const char *name = xml_attribute(typed, "typeRef");
    name = name ? name : dmn_need(in, xml_text(in->scratch, xml_child(typed, "typeRef")));
    typed = name ? follow(in, name, &type) : NULL;
  }
  return type;
}

/* ---- Allowed values ---- */

uint32_t dmn_lower_restriction(dmn_lowering *in, uint32_t node, feel_kind kind,
                               const xmlNode *tests, const char *name) {
  dmn_place outer = in->at;
  in->at.origin = FROM_READER;
  feel_subject subject = {.value = {kind, .node = node}, name};
  uint32_t passes = dmn_lower_tests(in, tests, dmn_feel_text(in, tests), &subject);
  in->at = outer;
  return passes;
}

static void restrict_input(dmn_lowering *in, dmn_input *input, const xmlNode *tests) {
  const dmn_restriction *known = input->type.restrictions;
  while (known && known->tests != tests && dmn_spend(in, 1))
    known = known->next;
  if (!known)
    add_restriction(in, tests, &input->type.restrictions);
}

static bool always_passes(dmn_lowering *in, uint32_t node, uint32_t test) {
  index_list constants = {0};
  bool passes = dmn_possible_values(in, node, &constants);
  for (size_t i = 0; passes && i < constants.count; i++)
    passes = dmn_spend(in, dmn_node(in, test)->count / 16) &&
             dmn_test_holds(in, test, node, dmn_node(in, constants.items[i])->constant);
  return passes;
}

uint32_t dmn_restrict(dmn_lowering *in, feel_value value, const xmlNode *tests, const char *name) {
  if (!tests || dmn_is_dash(dmn_feel_text(in, tests)))
    return NODE_TRUE;
  const operation *source = dmn_source(in, value.node);
  if (feel_is_scalar(value.kind) && source->op == TERM_VARIABLE)
    value = (feel_value){FEEL_INPUT, .input = in->input_at.items[source->index]};
  if (value.kind == FEEL_INPUT && in->at.reached == NODE_TRUE) {
    restrict_input(in, value.input, tests);
    if (feel_kind_of(value) == FEEL_NULL) /* the tests tell its type */
      dmn_lower_tests(in, tests, dmn_feel_text(in, tests), &(feel_subject){.value = value, name});
    return NODE_TRUE;
  }
  value = feel_settle(in, value, FEEL_NULL);
  if (!feel_is_scalar(value.kind) || value.joined)
    return NODE_TRUE;
  uint32_t passes = dmn_lower_restriction(in, value.node, value.kind, tests, name);
  if (always_passes(in, value.node, passes))
    return NODE_TRUE;
  passes = dmn_either(in, passes, dataflow_join(in->flow, TERM_EQUAL, value.node, NODE_NULL));
  dmn_hazard(in, HAZARD_RANGE, dmn_format(in, "%s", name), dmn_unless(in, passes));
  return passes;
}

/* ---- Conformance ---- */

static feel_value nonconforming(dmn_lowering *in, feel_kind found, feel_kind declared,
                                const char *name) {
  in->has_mismatch = true;
  dmn_warn(in, "type-mismatch", "'%s' is declared as %s and given %s, which makes it null", name,
           feel_kind_name(declared), feel_kind_name(found));
  return NULL_VALUE;
}

static feel_value checked_list(dmn_lowering *in, feel_value list, dmn_type type, const char *name,
                               uint32_t *conforms) {
  uint32_t reached = in->at.reached;
  type.is_collection = false;
  for (size_t i = 0; i < list.count; i++) {
    uint32_t item_conforms = NODE_TRUE, guard = list.members[i].guard;
    in->at.reached = dmn_both(in, reached, guard);
    dmn_check_type(in, list.members[i].value, type, name, &item_conforms);
    if (item_conforms != NODE_TRUE)
      *conforms = dmn_both(in, *conforms, dmn_either(in, item_conforms, dmn_unless(in, guard)));
  }
  in->at.reached = reached;
  return list;
}

static void check_members(dmn_lowering *in, feel_value context, dmn_type type, uint32_t *conforms) {
  FOR_EACH_CHILD(component, type.structure, "itemComponent") {
    const char *name = dmn_name(in, component, "name");
    const feel_member *member = feel_find_member(in, context.members, context.count, name);
    if (member)
      dmn_check_type(in, member->value, dmn_type_of(in, component), name, conforms);
    if (member || context.input)
      continue;
    in->has_mismatch = true;
    dmn_warn(in, "type-mismatch",
             "this structure lacks the member '%s' of its type, which makes it null", name);
    *conforms = NODE_FALSE;
  }
}

/* FEEL wraps a value where a list is declared, and unwraps a list of one. */
feel_value dmn_check_type(dmn_lowering *in, feel_value value, dmn_type type, const char *name,
                          uint32_t *conforms) {
  dmn_suggest_type(in, value, type);
  feel_kind kind = feel_kind_of(value);
  if (kind == FEEL_NULL || kind == FEEL_FUNCTION ||
      (type.kind == FEEL_NULL && !type.is_collection) ||
      (kind == FEEL_LIST && value.kind == FEEL_INPUT))
    return value;
  if (type.is_collection && kind != FEEL_LIST) {
    feel_member_list only = {0};
    (void)DMN_PUSH(in, only, (feel_member){NULL, NODE_TRUE, value});
    value = feel_compound(in, FEEL_LIST, feel_is_present(in, value), only);
    kind = FEEL_LIST;
  }
  /* Authors often give a table that collects the type of its items. */
  if (kind == FEEL_LIST && (type.is_collection || value.node != NODE_TRUE))
    return checked_list(in, value, type, name, conforms);
  if (kind == FEEL_LIST && value.count == 1 && value.members[0].value.kind != FEEL_LIST)
    return dmn_check_type(in, feel_where(in, value.members[0].guard, value.members[0].value), type,
                          name, conforms);
  if (kind != type.kind) {
    *conforms = NODE_FALSE;
    return nonconforming(in, kind, type.kind, name);
  }
  if (value.kind == FEEL_CONTEXT)
    check_members(in, value, type, conforms);
  for (const dmn_restriction *each = type.restrictions; each; each = each->next)
    *conforms = dmn_both(in, *conforms, dmn_restrict(in, value, each->tests, name));
  return value;
}

feel_value dmn_conform(dmn_lowering *in, feel_value value, dmn_type type, const char *name) {
  uint32_t conforms = NODE_TRUE;
  value = dmn_check_type(in, value, type, name, &conforms);
  return conforms == NODE_FALSE ? NULL_VALUE : feel_where(in, conforms, value);
}
