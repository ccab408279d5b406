/* FEEL's values: making them, choosing among them, and taking them apart. */
#include "base/limits.h"
#include "io/read/spec/dmn/builtins.h"
#include "io/read/spec/dmn/constants.h"

term_type feel_term_type(feel_kind kind) {
  static const term_type types[FEEL_INPUT + 1] = {
      [FEEL_BOOLEAN] = TYPE_BOOLEAN, [FEEL_NUMBER] = TYPE_NUMBER, [FEEL_TEXT] = TYPE_TEXT,
      [FEEL_DATE] = TYPE_DATE,       [FEEL_DAYS] = TYPE_NUMBER,   [FEEL_MONTHS] = TYPE_NUMBER};
  return types[kind];
}

const char *feel_kind_name(feel_kind kind) {
  static const char *const names[] = {[FEEL_NULL] = "null",
                                      [FEEL_BOOLEAN] = "a boolean",
                                      [FEEL_NUMBER] = "a number",
                                      [FEEL_TEXT] = "a string",
                                      [FEEL_DATE] = "a date",
                                      [FEEL_DAYS] = "a days and time duration",
                                      [FEEL_MONTHS] = "a years and months duration",
                                      [FEEL_LIST] = "a list",
                                      [FEEL_CONTEXT] = "a structure",
                                      [FEEL_FUNCTION] = "a function",
                                      [FEEL_TIME] = "a time of day",
                                      [FEEL_INPUT] = "an input"};
  return names[kind];
}

feel_value feel_constant(dmn_lowering *in, feel_kind kind, rational constant) {
  operation added = {.constant = constant, TERM_DECIMAL, feel_term_type(kind)};
  return feel_scalar(kind, dmn_written(in, added, NULL, 0));
}

feel_value feel_text(dmn_lowering *in, slice text) {
  dmn_spend(in, text.size / 16);
  return feel_constant(in, FEEL_TEXT, rational_of(dataflow_symbol(in->flow, text)));
}

bool feel_as_constant(const dmn_lowering *in, feel_value value, rational *constant) {
  *constant = dmn_source(in, value.node)->constant;
  return feel_is_scalar(value.kind) && dmn_source(in, value.node)->op == TERM_DECIMAL &&
         !rational_failed(*constant) && !dmn_failed(in);
}

feel_value feel_compound(dmn_lowering *in, feel_kind kind, uint32_t present,
                         feel_member_list members) {
  feel_value made = {kind, present, .count = members.count, members.items};
  uint64_t size = members.count;
  for (size_t i = 0; i < members.count; i++) {
    made.depth = MAX(made.depth, members.items[i].value.depth + 1);
    size += members.items[i].value.size;
  }
  made.size = (uint32_t)size;
  if (made.depth > LIMIT_NESTING && !dmn_failed(in))
    in->status = refuse(in->job, in->at.where, "this value is nested past the limit of %d levels",
                        LIMIT_NESTING);
  return dmn_spend(in, size) ? made : NULL_VALUE;
}

feel_value feel_use(dmn_lowering *in, feel_value value) {
  if (feel_is_scalar(value.kind))
    value.node = dmn_written(in, (operation){.op = TERM_NAME}, &value.node, 1);
  return value;
}

feel_value feel_mismatch(dmn_lowering *in, feel_kind found, feel_kind wanted) {
  in->has_mismatch = true;
  dmn_warn(in, "type-mismatch", "'%.*s' has %s in place of %s, which makes it null",
           SLICE_ARGS(dmn_excerpt(in->at.text)), feel_kind_name(found), feel_kind_name(wanted));
  return NULL_VALUE;
}

/* FEEL takes a list of one item for that item. */
static feel_value without_brackets(dmn_lowering *in, feel_value value, feel_kind hint) {
  value = feel_settle(in, value, hint);
  return value.kind == FEEL_LIST && value.count == 1
             ? feel_where(in, dmn_both(in, value.node, value.members[0].guard),
                          feel_settle(in, value.members[0].value, hint))
             : value;
}

uint32_t feel_node(dmn_lowering *in, feel_value value, feel_kind kind) {
  value = without_brackets(in, value, kind);
  if (value.kind == kind)
    return value.node;
  if (value.kind != FEEL_NULL)
    feel_mismatch(in, value.kind, kind);
  return dataflow_constant(in->flow, feel_term_type(kind), RATIONAL_UNDEFINED);
}

/* ---- Choosing ---- */

static const value_domain *domain_of_texts(dmn_lowering *in, index_list symbols) {
  value_domain domain = {TYPE_TEXT, .high = (int64_t)symbols.count - 1, .symbols = symbols, true};
  domain.symbols.capacity = symbols.count;
  domain.symbols.items =
      dmn_need(in, arena_copy(in->flow->arena, symbols.items, symbols.count, sizeof(uint32_t)));
  return dmn_need(in, arena_copy(in->flow->arena, &domain, 1, sizeof domain));
}

/* A choice among known texts has them as its domain, and so each may slip to any other. */
static void set_text_domain(dmn_lowering *in, uint32_t select) {
  enum { MOST_CONFUSED_TEXTS = 64 };
  index_list texts = {0};
  if (!dmn_possible_values(in, select, &texts) || !texts.count)
    return;
  for (size_t i = 0; i < texts.count; i++)
    texts.items[i] = (uint32_t)dmn_node(in, texts.items[i])->constant.numerator;
  operation *nodes = in->flow->nodes.items;
  nodes[select].domain = domain_of_texts(in, texts);
  for (size_t i = 1; texts.count <= MOST_CONFUSED_TEXTS && i < nodes[select].count; i += 2) {
    operation *choice = &nodes[node_operands(in->flow, select)[i]];
    if (choice->op == TERM_DECIMAL && choice->type == TYPE_TEXT)
      choice->domain = nodes[select].domain;
  }
}

static feel_value select_scalar(dmn_lowering *in, feel_kind kind, const feel_member *choices,
                                size_t count) {
  feel_value chosen = {.kind = kind};
  index_list pairs = {0};
  for (const feel_member *each = choices; each < choices + count; each++) {
    (void)(DMN_PUSH(in, pairs, each->guard) && DMN_PUSH(in, pairs, each->value.node));
    chosen.joined |= each->value.joined;
    chosen.size = MAX(chosen.size, each->value.size);
  }
  if (!dmn_spend(in, count / 4))
    return NULL_VALUE;
  chosen.node = dataflow_add(in->flow, (operation){.op = TERM_SELECT, feel_term_type(kind)},
                             pairs.items, pairs.count);
  if (kind == FEEL_TEXT && !in->is_survey)
    set_text_domain(in, chosen.node);
  return chosen;
}

/* Holds where a choice is taken that is not null. */
static uint32_t select_presence(dmn_lowering *in, const feel_member *choices, size_t count) {
  feel_member_list presences = {0};
  bool always = choices[count - 1].guard == NODE_TRUE;
  for (size_t i = 0; i < count; i++) {
    feel_value present = {.kind = FEEL_BOOLEAN, MAX(choices[i].value.node, NODE_FALSE)};
    always &= present.node == NODE_TRUE;
    (void)DMN_PUSH(in, presences, (feel_member){NULL, choices[i].guard, present});
  }
  return always ? NODE_TRUE
                : dmn_holds(in,
                            select_scalar(in, FEEL_BOOLEAN, presences.items, presences.count).node);
}

static feel_value select_list(dmn_lowering *in, const feel_member *choices, size_t count) {
  feel_member_list items = {0};
  uint32_t open = NODE_TRUE;
  for (size_t i = 0; i < count && dmn_spend(in, choices[i].value.count); i++) {
    uint32_t taken = dmn_both(in, open, dmn_holds(in, choices[i].guard));
    open = dmn_both(in, open, dmn_unless(in, choices[i].guard));
    for (size_t k = 0; k < choices[i].value.count; k++) {
      feel_member item = choices[i].value.members[k];
      item.guard = dmn_both(in, taken, item.guard);
      (void)DMN_PUSH(in, items, item);
    }
  }
  return feel_compound(in, FEEL_LIST, select_presence(in, choices, count), items);
}

const feel_member *feel_find_member(dmn_lowering *in, const feel_member *members, size_t count,
                                    const char *name) {
  for (size_t i = dmn_spend(in, count / 16) ? 0 : count; i < count; i++)
    if (strcmp(members[i].name, name) == 0)
      return &members[i];
  return NULL;
}

/* It has the members of all the choices. */
static feel_value select_context(dmn_lowering *in, const feel_member *choices, size_t count) {
  feel_member_list members = {0}, parts = {0};
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < choices[i].value.count && !dmn_failed(in); k++) {
      const char *name = choices[i].value.members[k].name;
      if (feel_find_member(in, members.items, members.count, name))
        continue;
      parts.count = 0;
      for (const feel_member *each = choices; each < choices + count; each++) {
        const feel_member *part =
            feel_find_member(in, each->value.members, each->value.count, name);
        (void)DMN_PUSH(in, parts,
                       (feel_member){NULL, each->guard, part ? part->value : NULL_VALUE});
      }
      feel_member chosen = {name, NODE_TRUE, feel_select(in, parts.items, parts.count)};
      (void)DMN_PUSH(in, members, chosen);
    }
  return feel_compound(in, FEEL_CONTEXT, select_presence(in, choices, count), members);
}

feel_value feel_select(dmn_lowering *in, const feel_member *choices, size_t count) {
  if (count && choices[0].guard == NODE_TRUE)
    return choices[0].value;
  feel_kind kind = FEEL_NULL;
  for (size_t i = 0; i < count && kind == FEEL_NULL; i++)
    kind = feel_kind_of(choices[i].value);
  feel_member *settled = dmn_need(in, arena_copy(in->scratch, choices, count, sizeof *choices));
  for (size_t i = 0; settled && i < count; i++) {
    feel_kind other = (settled[i].value = feel_settle(in, settled[i].value, kind)).kind;
    kind = kind == FEEL_NULL ? other : kind;
    if (other != FEEL_NULL && other != kind)
      dmn_unsupported(in, dmn_format(in, "a value that is %s in one case and %s in another",
                                     feel_kind_name(kind), feel_kind_name(other)));
  }
  if (!settled || kind == FEEL_NULL || !dmn_descend(in))
    return NULL_VALUE;
  feel_value chosen = kind == FEEL_LIST       ? select_list(in, settled, count)
                      : kind == FEEL_CONTEXT  ? select_context(in, settled, count)
                      : kind == FEEL_FUNCTION ? dmn_unsupported(in, "a choice among functions")
                                              : select_scalar(in, kind, settled, count);
  in->depth--;
  return chosen;
}

feel_value feel_where(dmn_lowering *in, uint32_t condition, feel_value value) {
  return feel_select(in, &(feel_member){NULL, condition, value}, 1);
}

/* ---- Taking apart ---- */

static feel_value members_of_items(dmn_lowering *in, feel_value list, const char *name) {
  feel_member_list items = {0};
  for (size_t i = 0; i < list.count; i++) {
    feel_member item = list.members[i];
    item.value = feel_member_of(in, item.value, name);
    (void)DMN_PUSH(in, items, item);
  }
  return feel_compound(in, FEEL_LIST, list.node, items);
}

feel_value feel_member_of(dmn_lowering *in, feel_value owner, const char *name) {
  dmn_suggest_type(in, owner, (dmn_type){.kind = FEEL_CONTEXT});
  const dmn_type *declared = owner.input ? &owner.input->type : NULL;
  if (declared && declared->kind == FEEL_CONTEXT && !declared->structure &&
      !declared->is_collection)
    return dmn_input_member(in, owner.input, name, (dmn_type){.kind = FEEL_NULL});
  owner = feel_settle(in, owner, FEEL_NULL);
  if (owner.kind == FEEL_NULL)
    return owner;
  if (owner.kind == FEEL_LIST)
    return members_of_items(in, owner, name);
  if (owner.kind != FEEL_CONTEXT)
    return feel_temporal_property(in, owner, name);
  const feel_member *found = feel_find_member(in, owner.members, owner.count, name);
  if (found)
    return feel_use(in, found->value);
  nearest guess = {.wanted = slice_of(name)};
  for (size_t i = dmn_spend(in, owner.count) ? 0 : owner.count; i < owner.count; i++)
    nearest_offer(&guess, owner.members[i].name);
  dmn_warn(in, "unknown-name", "'%.*s' is null, as the structure has no member '%s'%s",
           SLICE_ARGS(dmn_excerpt(in->at.text)), name, nearest_hint(in->scratch, &guess));
  return NULL_VALUE;
}

static const value_domain *keys_of(dmn_lowering *in, feel_value context) {
  index_list keys = {0};
  for (size_t i = 0; i < context.count; i++)
    (void)DMN_PUSH(in, keys, dataflow_symbol(in->flow, slice_of(context.members[i].name)));
  return domain_of_texts(in, keys);
}

uint32_t feel_single_node(dmn_lowering *in, feel_value value) {
  value = feel_settle(in, value, FEEL_NULL);
  if (value.kind <= FEEL_DATE)
    return value.node;
  if (value.kind != FEEL_LIST && value.kind != FEEL_CONTEXT)
    return dmn_unsupported(in, dmn_format(in, "%s as a result", feel_kind_name(value.kind))).node;
  index_list pairs = {0};
  for (size_t i = 0; i < value.count && DMN_PUSH(in, pairs, value.members[i].guard); i++) {
    uint32_t item = feel_single_node(in, value.members[i].value);
    (void)DMN_PUSH(in, pairs, item);
  }
  operation list = {
      .op = TERM_LIST, TYPE_LIST, .domain = value.kind == FEEL_CONTEXT ? keys_of(in, value) : NULL};
  if (!dmn_spend(in, value.count))
    return NODE_NULL;
  return dmn_choose(in, value.node, dataflow_add(in->flow, list, pairs.items, pairs.count),
                    NODE_NULL);
}
