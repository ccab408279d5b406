/* What all parts of the lowering share: failures, limits, and the making of nodes. */
#include "io/read/spec/dmn/lowering.h"

#include "base/limits.h"

enum { LONGEST_TEXT = 240 };

bool dmn_try(dmn_lowering *in, cm_status status) {
  if (in->status == CM_OK)
    in->status = in->flow->status == CM_OK ? status : in->flow->status;
  return in->status == CM_OK;
}

void *dmn_need(dmn_lowering *in, void *pointer) {
  dmn_try(in, pointer ? CM_OK : CM_NO_MEMORY);
  return pointer;
}

void *dmn_allocate(dmn_lowering *in, size_t count, size_t size) {
  return dmn_need(in, arena_alloc(in->scratch, count, size));
}

PRINTF_LIKE(3, 0)
static const char *formatted(dmn_lowering *in, arena *arena, const char *format, va_list values) {
  const char *text = text_vformat(arena, format, values);
  return dmn_try(in, text ? CM_OK : CM_NO_MEMORY) ? text : "";
}

const char *dmn_format(dmn_lowering *in, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *text = formatted(in, in->flow->arena, format, values);
  va_end(values);
  return text;
}

const char *dmn_name(dmn_lowering *in, const xmlNode *node, const char *attribute) {
  const char *typed = xml_attribute(node, attribute);
  const char *name = typed && dmn_spend(in, strlen(typed) / 16)
                         ? dmn_need(in, feel_name_copy(in->flow->arena, slice_of(typed)))
                         : NULL;
  return name ? name : "";
}

feel_value dmn_error(dmn_lowering *in, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *text = formatted(in, in->scratch, format, values);
  va_end(values);
  if (!dmn_failed(in))
    in->status = invalid(in->job, in->at.where, "%s", text);
  return NULL_VALUE;
}

feel_value dmn_unsupported(dmn_lowering *in, const char *feature) {
  if (dmn_failed(in))
    return NULL_VALUE;
  in->refusal = dmn_need(in, text_format(in->arena, "'%s' uses %s, which is not supported",
                                         in->at.owner->name, feature));
  in->refused = in->at.where;
  dmn_try(in, CM_INVALID);
  return NULL_VALUE;
}

/* Each pass and each call comes upon the same flaw again. */
void dmn_warn(dmn_lowering *in, const char *kind, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *text = formatted(in, in->scratch, format, values);
  va_end(values);
  size_t known = in->warned.count;
  const char *key = dmn_format(in, "%u %s", in->at.where.line, text);
  if (dmn_try(in, map_intern(&in->warned, slice_of(key), &(uint32_t){0})) &&
      in->warned.count > known)
    warn(in->job, kind, in->at.where, "%s", text);
}

bool dmn_spend(dmn_lowering *in, uint64_t work) {
  in->work += work;
  if (!dmn_failed(in) && in->work + in->flow->nodes.count > LIMIT_DMN_OPERATIONS)
    in->status = refuse(in->job, in->at.where,
                        "with each call written out, the model has more than the limit of %s "
                        "operations; test a part of it with --decision",
                        grouped(LIMIT_DMN_OPERATIONS).text);
  return dmn_try(in, job_poll(in->job));
}

bool dmn_descend(dmn_lowering *in) {
  if (!dmn_failed(in) && in->depth == LIMIT_DMN_DEPTH)
    in->status = refuse(in->job, in->at.where,
                        "decisions, calls and expressions are nested here past the limit of %s "
                        "levels; test a part of the model with --decision",
                        grouped(LIMIT_DMN_DEPTH).text);
  bool descends = dmn_spend(in, 0);
  in->depth += descends;
  return descends;
}

slice dmn_excerpt(slice text) {
  if (text.size > LONGEST_TEXT)
    for (text.size = LONGEST_TEXT; (text.start[text.size] & 0xC0) == 0x80;)
      text.size--;
  return text;
}

static const char *text_at_hand(dmn_lowering *in) {
  if (in->is_survey || !in->at.text.size)
    return "";
  const char *copy = dmn_need(in, feel_name_copy(in->flow->arena, dmn_excerpt(in->at.text)));
  return copy ? copy : "";
}

uint32_t dmn_written(dmn_lowering *in, operation added, const uint32_t *operands, size_t count) {
  added.origin = in->at.origin;
  added.text = added.text ? added.text : text_at_hand(in);
  added.where = in->at.where;
  added.label = in->at.label;
  return dmn_spend(in, 0) ? dataflow_add(in->flow, added, operands, count) : NODE_NULL;
}

uint32_t dmn_both(dmn_lowering *in, uint32_t a, uint32_t b) {
  if (a == NODE_FALSE || b == NODE_FALSE)
    return NODE_FALSE;
  return a == NODE_TRUE ? b : b == NODE_TRUE ? a : dataflow_join(in->flow, TERM_AND, a, b);
}

uint32_t dmn_either(dmn_lowering *in, uint32_t a, uint32_t b) {
  if (a == NODE_TRUE || b == NODE_TRUE)
    return NODE_TRUE;
  return a == NODE_FALSE ? b : b == NODE_FALSE ? a : dataflow_join(in->flow, TERM_OR, a, b);
}

uint32_t dmn_holds(dmn_lowering *in, uint32_t node) {
  return node > NODE_TRUE ? dataflow_join(in->flow, TERM_HOLDS, node, NO_INDEX)
                          : MAX(node, NODE_FALSE);
}

uint32_t dmn_unless(dmn_lowering *in, uint32_t node) {
  if (node <= NODE_TRUE)
    return node == NODE_TRUE ? NODE_FALSE : NODE_TRUE;
  return dataflow_join(in->flow, TERM_NOT, dmn_holds(in, node), NO_INDEX);
}

uint32_t dmn_choose(dmn_lowering *in, uint32_t condition, uint32_t then, uint32_t otherwise) {
  if (condition == NODE_TRUE)
    return then;
  return dataflow_add(in->flow, (operation){.op = TERM_SELECT, dmn_node(in, then)->type},
                      (uint32_t[]){condition, then, NODE_TRUE, otherwise},
                      otherwise == NODE_NULL ? 2 : 4);
}

uint32_t dmn_number(dmn_lowering *in, int whole) {
  return dataflow_constant(in->flow, TYPE_NUMBER, rational_of(whole));
}

static cm_status add_hazard(dataflow *flow, dataflow_hazard hazard) {
  PUSH(flow->arena, flow->hazards, hazard);
  return CM_OK;
}

void dmn_hazard(dmn_lowering *in, hazard_kind kind, const char *subject, uint32_t occurs) {
  occurs = dmn_both(in, in->at.reached, occurs);
  if (kind == HAZARD_DIVISION)
    in->flow->valid = dmn_both(in, in->flow->valid, dmn_unless(in, occurs));
  dataflow_hazard hazard = {
      .kind = kind, subject ? subject : text_at_hand(in), in->at.where, occurs};
  dmn_try(in, add_hazard(in->flow, hazard));
}
