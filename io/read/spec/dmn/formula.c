/* From the text of a FEEL expression to its value. */
#include "io/read/spec/dmn/builtins.h"
#include "io/read/spec/dmn/feel_parse.h"

/* Bytes of text that count as one operation. */
enum { BYTES_PER_OPERATION = 32 };

static feel_value lower_number(dmn_lowering *in, const char *typed) {
  rational number = rational_from_text(slice_of(typed));
  if (rational_failed(number) && !dmn_failed(in))
    in->status = refuse(in->job, in->at.where, "the number %s has more than the limit of %d digits",
                        typed, RATIONAL_DIGITS);
  return feel_constant(in, FEEL_NUMBER, number);
}

/* An operand matters only where those before it leave the result open. */
static feel_value lower_connective(dmn_lowering *in, const expression *tree) {
  uint32_t reached = in->at.reached;
  index_list operands = {0};
  for (const expression *each = tree->first; each; each = each->next) {
    uint32_t operand = feel_node(in, feel_lower(in, each), FEEL_BOOLEAN);
    if (!DMN_PUSH(in, operands, operand) || !each->next)
      break;
    if (tree->op == TERM_AND)
      operand = dataflow_join(in->flow, TERM_NOT, operand, NO_INDEX);
    in->at.reached = dmn_both(in, in->at.reached, dmn_unless(in, operand));
  }
  in->at.reached = reached;
  return (feel_value){.kind = FEEL_BOOLEAN,
                      dmn_written(in, (operation){.op = tree->op}, operands.items, operands.count)};
}

static feel_value lower_if(dmn_lowering *in, const expression *tree) {
  uint32_t reached = in->at.reached, open = reached;
  feel_member_list choices = {0};
  for (const expression *each = tree->first; each && !dmn_failed(in); each = each->next) {
    feel_member choice = {.guard = NODE_TRUE};
    in->at.reached = open;
    if (each->next) {
      choice.guard = feel_node(in, feel_lower(in, each), FEEL_BOOLEAN);
      in->at.reached = dmn_both(in, open, dmn_holds(in, choice.guard));
      open = dmn_both(in, open, dmn_unless(in, choice.guard));
      each = each->next;
    }
    choice.value = feel_lower(in, each);
    (void)DMN_PUSH(in, choices, choice);
  }
  in->at.reached = reached;
  return feel_select(in, choices.items, choices.count);
}

static const char *lasting_name(dmn_lowering *in, const expression *name) {
  const char *copy = dmn_need(in, text_copy(in->scratch, slice_of(name->text)));
  return copy ? copy : "";
}

/* Items, arguments, or the entries of a context, each of which is a name for those after it. */
static feel_member_list lower_members(dmn_lowering *in, const expression *first, bool binds) {
  const feel_scope *scope = in->at.scope;
  feel_member_list members = {0};
  for (const expression *each = first; each && !dmn_failed(in); each = each->next) {
    bool named = each->index == FORM_ENTRY;
    feel_member member = {named ? lasting_name(in, each->first) : NULL, NODE_TRUE,
                          feel_lower(in, named ? each->first->next : each)};
    if (binds)
      dmn_bind(in, member.name, member.value);
    (void)DMN_PUSH(in, members, member);
  }
  in->at.scope = scope;
  return members;
}

/* A variable may share its name with a built-in function. */
static feel_value lower_call(dmn_lowering *in, const expression *call) {
  const char *name = call->first->text;
  const feel_builtin *builtin = feel_find_builtin(slice_of(name));
  feel_value callee = NULL_VALUE;
  bool declared = dmn_resolve_function(in, name, builtin != NULL, &callee);
  if (!declared && !builtin)
    return dmn_unsupported(in, dmn_format(in, "the function '%s'", name));
  feel_member_list arguments = lower_members(in, call->first->next, false);
  return declared ? dmn_call(in, callee, &arguments) : feel_call_builtin(in, builtin, &arguments);
}

static feel_value lower_step(dmn_lowering *in, feel_value owner, const expression *step) {
  if (step->index != FORM_CALL)
    return feel_member_of(in, owner, step->text);
  feel_member_list arguments = lower_members(in, step->first->next, false);
  return dmn_call(in, feel_member_of(in, owner, step->first->text), &arguments);
}

static feel_value lower_membership(dmn_lowering *in, feel_value left, slice text,
                                   const expression *tests) {
  feel_subject *outer = in->at.subject;
  feel_subject subject = {.value = left, dmn_format(in, "%.*s", SLICE_ARGS(dmn_excerpt(text)))};
  in->at.subject = &subject;
  feel_value passes = feel_lower_test(in, tests);
  in->at.subject = outer;
  return passes;
}

/* Infix operators, from the left. */
static feel_value lower_run(dmn_lowering *in, const expression *tree) {
  feel_value result = feel_lower(in, tree->first);
  slice before = tree->first->span;
  for (const expression *right = tree->first->next; right && !dmn_failed(in); right = right->next) {
    term_op op = right->infix->op;
    const char *end = right->span.start + right->span.size, *start = tree->first->span.start;
    in->at.text = right->next ? (slice){start, (size_t)(end - start)} : tree->span;
    if (op == TERM_SELECT)
      result = lower_step(in, result, right);
    else if (op == TERM_IN)
      result = lower_membership(in, result, before, right);
    else if (is_comparison(op))
      result = feel_compare(in, op, result, feel_lower(in, right));
    else
      result = feel_arithmetic(in, op, result, feel_lower(in, right));
    before = in->at.text;
  }
  return result;
}

static feel_value lower_operation(dmn_lowering *in, const expression *tree) {
  switch (tree->op) {
  case TERM_DECIMAL:
    return lower_number(in, tree->text);
  case TERM_TEXT:
    return feel_text(in, slice_of(tree->text));
  case TERM_NAME:
    return feel_use(in, dmn_resolve(in, tree->text));
  case TERM_AND:
  case TERM_OR:
    return lower_connective(in, tree);
  default:
    return tree->first->next ? lower_run(in, tree) : feel_negate(in, feel_lower(in, tree->first));
  }
}

static feel_value lower_form(dmn_lowering *in, const expression *tree) {
  switch ((feel_form)tree->index) {
  case FORM_NONE:
    return lower_operation(in, tree);
  case FORM_NULL:
    return NULL_VALUE;
  case FORM_FALSE:
  case FORM_TRUE:
    return feel_constant(in, FEEL_BOOLEAN, rational_of(tree->index == FORM_TRUE));
  case FORM_TEMPORAL:
    return feel_temporal_literal(in, tree->text);
  case FORM_IF:
    return lower_if(in, tree);
  case FORM_CALL:
    return lower_call(in, tree);
  case FORM_CONTEXT:
    return feel_compound(in, FEEL_CONTEXT, NODE_TRUE, lower_members(in, tree->first, true));
  case FORM_LIST:
    return feel_compound(in, FEEL_LIST, NODE_TRUE, lower_members(in, tree->first, false));
  default:
    /* As in `> 1 and < 5`, which engines take for two tests. */
    if (tree->index != FORM_COMPARISON || !in->at.subject)
      return dmn_unsupported(in, "a range or a unary test as a value");
    in->at.subject->is_mentioned = true;
    return feel_lower_test(in, tree);
  }
}

feel_value feel_lower(dmn_lowering *in, const expression *tree) {
  if (!dmn_descend(in))
    return NULL_VALUE;
  slice text = in->at.text;
  in->at.text = tree->span;
  feel_value value = lower_form(in, tree);
  in->at.text = text;
  in->depth--;
  return value;
}

/* ---- Texts ---- */

const char *dmn_feel_text(dmn_lowering *in, const xmlNode *element) {
  const char *text = dmn_need(in, xml_text(in->scratch, xml_child(element, "text")));
  return text && dmn_spend(in, strlen(text) / BYTES_PER_OPERATION) ? text : "";
}

static void require_feel(dmn_lowering *in, const xmlNode *element) {
  const char *language = xml_attribute(element, "expressionLanguage");
  language = language ? language : xml_attribute(in->file->root, "expressionLanguage");
  if (language && *language && !strcasestr(language, "feel"))
    dmn_unsupported(in, dmn_format(in, "the expression language '%s'", language));
}

feel_value dmn_lower_text(dmn_lowering *in, const xmlNode *element, const char *text,
                          bool are_tests, feel_tree_lowering *lower) {
  if (feel_is_empty(scanner_on(text)))
    return NULL_VALUE;
  location outer = in->at.where;
  in->at.where = xml_location(in->file->source, xml_child(element, "text"));
  require_feel(in, element);
  feel_syntax syntax = {.job = in->job, in->trees, &in->file->names, dmn_is_visible, in};
  scanner all = {slice_of(text), in->at.where};
  expression *tree = NULL;
  cm_status status = dmn_failed(in) ? CM_INVALID
                     : are_tests    ? feel_parse_tests(&syntax, all, &tree)
                                    : feel_parse_expression(&syntax, all, &tree);
  if (syntax.unsupported)
    dmn_unsupported(in, syntax.unsupported);
  in->open_trees++;
  feel_value value = dmn_try(in, status) ? lower(in, tree) : NULL_VALUE;
  if (--in->open_trees == 0)
    arena_clear(in->trees);
  in->at.where = outer;
  return value;
}
