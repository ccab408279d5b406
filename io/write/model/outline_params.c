/* A parameter model's outline. */
#include "io/write/model/outline.h"

static json_t *parameter_json(const parameter *each) {
  json_t *values = json_array();
  for (size_t i = 0; i < each->values.count; i++)
    if (!each->values.items[i].absent)
      values = json_push(values, json_texts(&each->values.items[i].names));
  return json_pack("{si ss si ss so so}", "line", each->where.line, "name", each->name, "order",
                   each->order, "when", or_empty(each->when), "typed", json_texts(&each->typed),
                   "values", values);
}

static json_t *group_json(const params *model, const group *each) {
  json_t *members = json_array();
  for (size_t i = 0; i < each->members.count; i++)
    members = json_push(members, json_string(model->parameters.items[each->members.items[i]].name));
  return json_pack("{si so si sb}", "line", each->where.line, "members", members, "order",
                   each->order, "plain", each->plain);
}

/* A constraint may share a line with another, or span several. */
static json_t *constraint_json(const constraint *each) {
  location end = each->where;
  for (slice rest = slice_of(each->text); rest.size > 0; end.column++)
    if (slice_next(&rest) == '\n')
      end = (location){.line = end.line + 1};
  return json_pack("{si si si si ss}", "line", each->where.line, "column", each->where.column,
                   "endLine", end.line, "endColumn", end.column, "text", each->text);
}

json_t *outline_params(const params *model) {
  json_t *parameters = json_array(), *groups = json_array(), *constraints = json_array();
  for (size_t i = 0; i < model->parameters.count; i++)
    parameters = json_push(parameters, parameter_json(&model->parameters.items[i]));
  for (size_t i = 0; i < model->groups.count; i++)
    groups = json_push(groups, group_json(model, &model->groups.items[i]));
  for (size_t i = 0; i < model->constraints.count; i++)
    if (model->constraints.items[i].text)
      constraints = json_push(constraints, constraint_json(&model->constraints.items[i]));
  return json_pack("{ss so so so so}", "kind", "params", "parameters", parameters, "groups", groups,
                   "constraints", constraints, "uses", uses_json(&model->uses));
}
