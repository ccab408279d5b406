#include "api/build.h"

#include <utf8proc.h>

#include "api/combinations.h"
#include "base/limits.h"
#include "io/read/params/pict.h"

static bool is_utf8(const char *text) {
  return utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

static cm_status add_value(declarations *declared, const cm_parameter *given, uint32_t index,
                           map *seen) {
  const char *text = given->values[index];
  uint32_t first = index, weight = given->weights ? given->weights[index] : 1;
  if (!text || !is_utf8(text))
    return invalid(declared->job, NOWHERE, "value %u of '%s' is not UTF-8 text", index,
                   given->name);
  TRY(map_intern(seen, slice_of(text), &first));
  if (first != index)
    return invalid(declared->job, NOWHERE, "'%s' has the value '%s' twice; name them apart",
                   given->name, text);
  if (weight < 1 || weight > HEAVIEST_WEIGHT)
    return invalid(declared->job, NOWHERE, "the weight of '%s' in '%s' must be from 1 to %s", text,
                   given->name, grouped(HEAVIEST_WEIGHT).text);
  TRY(declare_value(declared, slice_of(text), given->negative && given->negative[index]));
  last_value(declared)->weight = weight;
  return CM_OK;
}

static cm_status add_parameter(declarations *declared, const cm_parameter *given, arena *scratch) {
  uint32_t earlier;
  if (!given->name || !*given->name || !is_utf8(given->name))
    return invalid(declared->job, NOWHERE, "parameter %zu needs a name in UTF-8",
                   declared->model->parameters.count);
  TRY(find_parameter(declared, slice_of(given->name), &earlier));
  if (earlier != NO_INDEX)
    return invalid(declared->job, NOWHERE, "two parameters are called '%s'; rename one of them",
                   given->name);
  TRY(declare_parameter(declared, slice_of(given->name), (location){.source = declared->source}));
  map seen = {.arena = scratch};
  for (uint32_t i = 0; i < given->value_count; i++)
    TRY(add_value(declared, given, i, &seen));
  return job_poll(declared->job);
}

static cm_status check_table(job *job, const params *model, const cm_combinations *table,
                             size_t number) {
  if (table->label && !is_utf8(table->label))
    return invalid(job, NOWHERE, "the label of table %zu is not UTF-8 text", number);
  if (!table->width || table->width > LIMIT_NESTING || table->row_count > LIMIT_GATES)
    return fail(job, table->width ? CM_OVER_LIMIT : CM_INVALID,
                "table %zu must have from 1 to %d parameters, and at most %s rows", number,
                LIMIT_NESTING, grouped(LIMIT_GATES).text);
  for (size_t i = 0; i < table->width; i++) {
    if (table->parameters[i] >= model->parameters.count)
      return invalid(job, NOWHERE, "table %zu names parameter %u, but there are only %zu", number,
                     table->parameters[i], model->parameters.count);
    const parameter *named = &model->parameters.items[table->parameters[i]];
    for (size_t row = 0; row < table->row_count; row++)
      if (table->rows[row * table->width + i] >= named->values.count)
        return invalid(job, NOWHERE, "row %zu of table %zu names value %u of '%s', which has %zu",
                       row, number, table->rows[row * table->width + i], named->name,
                       named->values.count);
  }
  return CM_OK;
}

static cm_status add_table(declarations *declared, const cm_combinations *table, size_t number,
                           arena *scratch) {
  params *model = declared->model;
  wire listed;
  TRY(check_table(declared->job, model, table, number));
  TRY(wire_combinations(declared->job, scratch, model, table, &listed));
  TRY(declare_constraint(declared, wire_is(listed, !table->forbidden), (slice){0},
                         (location){.source = declared->source}));
  constraint *added = &model->constraints.items[model->constraints.count - 1];
  NEED(added->label = table->label ? text_copy(declared->arena, slice_of(table->label))
                                   : text_format(declared->arena, "table %zu", number));
  return CM_OK;
}

cm_status build_params(job *job, const settings *settings, const model_parts *parts, model *model) {
  pict_reader reader = {.value_separator = ",", .alias_separator = "|", .negative_prefix = "~"};
  declarations *declared = &reader.declared;
  arena *scratch;
  NEED(scratch = arena_child(job->arena));
  TRY(declare_model(job, model, settings->case_sensitive, declared));
  for (size_t i = 0; i < parts->parameter_count; i++) {
    TRY(add_parameter(declared, &parts->parameters[i], scratch));
    arena_clear(scratch);
  }
  TRY(declare_end_of_parameters(declared));
  for (size_t i = 0; i < parts->table_count; i++) {
    TRY(add_table(declared, &parts->tables[i], i, scratch));
    arena_clear(scratch);
  }
  scanner statements = scanner_of(model->source);
  TRY(pict_read_statements(&reader, &statements));
  TRY(declare_end(declared));
  return job->errors ? CM_INVALID : CM_OK;
}
