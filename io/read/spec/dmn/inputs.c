/* Inputs. Only those that some operation reads become part of a test, and a structure only by its
   members. */
#include "base/limits.h"
#include "io/read/spec/dmn/lowering.h"

/* A type may contain itself. */
enum { DEEPEST_MEMBER = 32 };

static cm_status add_member(dmn_lowering *in, dmn_input *structure, const char *key,
                            dmn_type type) {
  dmn_input *input;
  ALLOC(in->lasting, input, 1);
  *input =
      (dmn_input){.type = type, .member_by_key.arena = in->arena, .depth = structure->depth + 1};
  NEED(input->key = text_copy(in->lasting, slice_of(key)));
  NEED(input->clause.name = structure->depth
                                ? text_format(in->lasting, "%s.%s", structure->clause.name, key)
                                : input->key);
  input->clause.where = structure->depth ? structure->clause.where : in->at.where;
  PUSH(in->arena, structure->members, input);
  return CM_OK;
}

feel_value dmn_input_member(dmn_lowering *in, dmn_input *structure, const char *key,
                            dmn_type type) {
  uint32_t index = (uint32_t)structure->members.count;
  if (structure->depth == DEEPEST_MEMBER)
    return dmn_unsupported(in, "an input whose structure contains itself");
  if (!dmn_try(in, map_intern(&structure->member_by_key, slice_of(key), &index)) ||
      (index == structure->members.count && !dmn_try(in, add_member(in, structure, key, type))) ||
      !dmn_spend(in, 1))
    return NULL_VALUE;
  return (feel_value){FEEL_INPUT, .input = structure->members.items[index]};
}

feel_kind feel_kind_of(feel_value value) {
  if (value.kind != FEEL_INPUT)
    return value.kind;
  return value.input->type.is_collection ? FEEL_LIST : value.input->type.kind;
}

void dmn_suggest_type(dmn_lowering *in, feel_value value, dmn_type type) {
  if (value.kind != FEEL_INPUT || feel_kind_of(value) != FEEL_NULL || dmn_failed(in))
    return;
  dmn_type *own = &value.input->type;
  *own = (dmn_type){.kind = type.kind,
                    type.is_whole,
                    type.is_collection,
                    own->is_imported,
                    type.structure,
                    own->restrictions};
}

static cm_status declare(dmn_lowering *in, dmn_input *input) {
  if (in->flow->inputs.count == LIMIT_CAUSES)
    return refuse(in->job, input->clause.where, "the model has more than the limit of %s inputs",
                  grouped(LIMIT_CAUSES).text);
  input_clause *clause = &input->clause;
  clause->domain.type = feel_term_type(input->type.kind);
  input->is_read = true;
  if (in->is_survey)
    input->node = dataflow_input(in->flow, clause->name, clause->where, &clause->domain);
  else
    TRY(lower_input_clause(in->flow, clause, &input->node));
  PUSH(in->scratch, in->input_at, input);
  return CM_OK;
}

static void declare_members(dmn_lowering *in, const dmn_input *structure) {
  for (size_t i = 0; i < structure->members.count; i++) {
    dmn_input *member = structure->members.items[i];
    member->node = NODE_NULL;
    if (member->is_read && !dmn_failed(in))
      dmn_try(in, declare(in, member));
    declare_members(in, member);
  }
}

void dmn_declare_inputs(dmn_lowering *in) { declare_members(in, &in->inputs); }

static feel_value as_context(dmn_lowering *in, dmn_input *input) {
  if (!input->members.count)
    FOR_EACH_CHILD(component, input->type.structure, "itemComponent")
  dmn_input_member(in, input, dmn_name(in, component, "name"), dmn_type_of(in, component));
  feel_member_list members = {0};
  for (size_t i = 0; i < input->members.count; i++) {
    dmn_input *member = input->members.items[i];
    (void)DMN_PUSH(in, members,
                   (feel_member){member->key, NODE_TRUE, {FEEL_INPUT, .input = member}});
  }
  feel_value context = feel_compound(in, FEEL_CONTEXT, NODE_TRUE, members);
  context.input = context.kind == FEEL_CONTEXT ? input : NULL;
  /* Later uses may add members to a structure that nothing declares. */
  in->has_untyped |= !input->type.structure;
  return context;
}

feel_value feel_settle(dmn_lowering *in, feel_value value, feel_kind hint) {
  if (value.kind != FEEL_INPUT)
    return value;
  dmn_input *input = value.input;
  if (hint == FEEL_NULL || hint > FEEL_DATE)
    hint = in->guesses_types ? FEEL_TEXT : FEEL_NULL;
  dmn_suggest_type(in, value, (dmn_type){.kind = hint});
  feel_kind kind = feel_kind_of(value);
  if (input->type.is_imported || (kind > FEEL_DATE && kind != FEEL_CONTEXT))
    return dmn_unsupported(
        in, dmn_format(in, "the input '%s', %s", input->clause.name,
                       input->type.is_imported ? "of an imported type" : feel_kind_name(kind)));
  if (kind == FEEL_CONTEXT)
    return as_context(in, input);
  in->has_untyped |= kind == FEEL_NULL;
  if (kind != FEEL_NULL && !input->is_read && !in->is_survey)
    return dmn_error(in, "the uses of '%s' do not tell its type; declare one", input->clause.name);
  if (kind == FEEL_NULL || (input->node == NODE_NULL && !dmn_try(in, declare(in, input))))
    return NULL_VALUE;
  operation use = {.op = TERM_NAME, .text = input->clause.name};
  return feel_scalar(kind, dmn_written(in, use, &input->node, 1));
}
