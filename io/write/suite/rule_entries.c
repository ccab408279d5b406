#include "io/write/suite/rule_entries.h"

#include "io/write/escape.h"
#include "io/write/suite/spans.h"
#include "model/node_words.h"
#include "model/test_values.h"

/* Pairs rather than members, which a reader of suites would take for columns. */
static void put_pair(buffer *out, size_t *listed, const char *name, const char *text) {
  put_json_after(out, (*listed)++ ? ", [" : "[", name);
  put_json_after(out, ", ", text);
  buffer_char(out, ']');
}

static cm_status put_ranges(const request *request, const test *rule, buffer *spare, buffer *out) {
  const spec *spec = &request->model->spec;
  size_t listed = 0;
  for (size_t i = 0; i < request->columns->count; i++) {
    const char *text = rule->spans ? rule->spans[i] : NULL;
    const input *ranged = rule->pattern ? spec_input_at(spec, i) : NULL;
    if (!text && ranged) {
      spare->size = 0;
      put_span(spare, spec, ranged, rule);
      NEED(text = buffer_string(spare));
    }
    if (text)
      put_pair(out, &listed, request->columns->items[i].name, text);
  }
  return CM_OK;
}

static cm_status put_stated_comparisons(const test *rule, buffer *spare, buffer *out) {
  size_t listed = 0;
  for (size_t i = 0; i < rule->comparison_count; i++) {
    const compared_entry *each = &rule->comparisons[i];
    if (rule->any && each->in_span)
      continue;
    spare->size = 0;
    buffer_add(spare, each->name + 1, strlen(each->name) - 2);
    NEED(buffer_string(spare));
    put_pair(out, &listed, spare->bytes, (char[]){each->entry, '\0'});
  }
  return CM_OK;
}

static cm_status put_computed_comparisons(const request *request, const test *test, buffer *spare,
                                          buffer *out) {
  const dataflow *flow = request->model->spec.flow;
  rational *values;
  bool *matters, *is_listed;
  size_t listed = 0;
  ALLOC(spare->arena, values, evaluation_size(flow));
  ALLOC(spare->arena, matters, flow->nodes.count);
  ALLOC(spare->arena, is_listed, flow->nodes.count);
  spec_mark_named_nodes(&request->model->spec, matters);
  dataflow_mark_cone(flow, matters);
  test_get_values(request, test, values + flow->nodes.count);
  dataflow_evaluate(flow, values + flow->nodes.count, values);
  for (uint32_t i = 0; i < flow->nodes.count; i++) {
    const operation *each = &flow->nodes.items[i];
    if (!matters[i] || is_listed[each->canonical] ||
        (!is_comparison(each->op) && each->op != TERM_IN))
      continue;
    is_listed[each->canonical] = true;
    spare->size = 0;
    put_expression(spare, flow, i, NULL);
    NEED(buffer_string(spare));
    put_pair(out, &listed, spare->bytes, value_holds(values[i]) ? "1" : "0");
  }
  return CM_OK;
}

cm_status put_json_entries(const request *request, const test *rule, buffer *spare, buffer *out) {
  buffer_text(out, ", \"ranges\": [");
  TRY(put_ranges(request, rule, spare, out));
  buffer_text(out, "], \"comparisons\": [");
  if (rule->any || rule->rule)
    TRY(put_stated_comparisons(rule, spare, out));
  else if (request->model->spec.sort != SPEC_PLAIN)
    TRY(put_computed_comparisons(request, rule, spare, out));
  buffer_char(out, ']');
  return CM_OK;
}
