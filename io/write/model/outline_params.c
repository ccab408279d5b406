/* A parameter model's outline. */
#include "base/text.h"
#include "io/write/model/outline.h"

static void put_parameter(outline *json, const parameter *each) {
  outline_statement(json, each->where);
  outline_text(json, "name", each->name);
  outline_number(json, "order", each->order);
  outline_text(json, "when", each->when);
  outline_texts(json, "typed", &each->typed);
  outline_open(json, "values", '[');
  for (size_t i = 0; i < each->values.count; i++)
    if (!each->values.items[i].absent)
      outline_texts(json, NULL, &each->values.items[i].names);
  outline_close(json, ']');
  outline_close(json, '}');
}

static void put_group(outline *json, const params *model, const group *each) {
  outline_statement(json, each->where);
  outline_open(json, "members", '[');
  for (size_t i = 0; i < each->members.count; i++)
    outline_text(json, NULL, model->parameters.items[each->members.items[i]].name);
  outline_close(json, ']');
  outline_number(json, "order", each->order);
  outline_flag(json, "plain", each->plain);
  outline_close(json, '}');
}

/* A constraint may share a line with another, or span several. */
static void put_constraint(outline *json, const constraint *each) {
  location end = each->where;
  for (slice rest = slice_of(each->text); rest.size > 0; end.column++)
    if (slice_next(&rest) == '\n')
      end = (location){.line = end.line + 1};
  outline_statement(json, each->where);
  outline_number(json, "column", each->where.column);
  outline_number(json, "endLine", end.line);
  outline_number(json, "endColumn", end.column);
  outline_text(json, "text", each->text);
  outline_close(json, '}');
}

void outline_params(outline *json, const params *model) {
  outline_text(json, "kind", "params");
  outline_open(json, "parameters", '[');
  for (size_t i = 0; i < model->parameters.count; i++)
    put_parameter(json, &model->parameters.items[i]);
  outline_close(json, ']');
  outline_open(json, "groups", '[');
  for (size_t i = 0; i < model->groups.count; i++)
    put_group(json, model, &model->groups.items[i]);
  outline_close(json, ']');
  outline_open(json, "constraints", '[');
  for (size_t i = 0; i < model->constraints.count; i++)
    if (model->constraints.items[i].text)
      put_constraint(json, &model->constraints.items[i]);
  outline_close(json, ']');
}
