/* CASA's two files. NAME.model holds the strength, the number of parameters and the size of each.
   NAME.constraints holds the number of clauses, then each one's length and its signed values,
   which are numbered from 0 straight through all parameters. */
#include <unistd.h>

#include "base/limits.h"
#include "io/formats.h"
#include "io/read/params/declare.h"
#include "io/read/source.h"

static cm_status read_count(job *job, scanner *text, int64_t least, const char *what,
                            int64_t *count) {
  scanner start = *text;
  return scan_integer(text, count) && *count >= least ? CM_OK : expected(job, &start, what);
}

static cm_status declare_numbered(declarations *declared, scanner *text) {
  location where = scan_location(text);
  int64_t size;
  TRY(read_count(declared->job, text, 1, "a parameter's number of values", &size));
  const char *name = text_format(declared->scratch, "p%zu", declared->model->parameters.count);
  NEED(name);
  TRY(declare_parameter(declared, slice_of(name), where));
  for (size_t v = 0; v < (size_t)size; v++) {
    NEED(name = text_format(declared->scratch, "%zu", v));
    TRY(declare_value(declared, slice_of(name), false));
  }
  return CM_OK;
}

static cm_status read_sizes(declarations *declared) {
  scanner text = scanner_of(declared->source);
  int64_t strength, count;
  TRY(read_count(declared->job, &text, 1,
                 "the strength, as a CASA model starts (for PICT's language, add --from pict)",
                 &strength));
  TRY(read_count(declared->job, &text, 1, "the number of parameters", &count));
  while (count--)
    TRY(declare_numbered(declared, &text));
  if (!scan_end(&text))
    return expected(declared->job, &text, "the end of the file, after the last parameter's size");
  declared->model->strength = (uint32_t)MIN(strength, LIMIT_PARAMETERS);
  return declare_end_of_parameters(declared);
}

static cm_status read_clause(declarations *declared, scanner *text, const wire_list *values) {
  int64_t length, number;
  TRY(read_count(declared->job, text, 0, "a clause's length", &length));
  location where = scan_location(text);
  wire_list literals = {0};
  while (length--) {
    bool holds = scan_symbol(text, "+");
    if (!holds && !scan_symbol(text, "-"))
      return expected(declared->job, text, "'+' or '-'");
    location at = scan_location(text);
    TRY(read_count(declared->job, text, 0, "a value's number", &number));
    if ((uint64_t)number >= values->count)
      return invalid(declared->job, at, "the model's values are numbered from 0 to %zu",
                     values->count - 1);
    PUSH(declared->scratch, literals, wire_is(values->items[number], holds));
  }
  wire clause = circuit_fold(&declared->model->logic, GATE_OR, literals.items, literals.count);
  return declare_constraint(declared, clause, (slice){0}, where);
}

static cm_status read_clauses(declarations *declared, const source *file) {
  const params *model = declared->model;
  wire_list values = {0};
  for (size_t p = 0; p < model->parameters.count; p++)
    for (size_t v = 0; v < model->parameters.items[p].values.count; v++)
      PUSH(declared->scratch, values, params_holds(model, p, v));
  scanner text = scanner_of(file);
  int64_t count = 0;
  if (!scan_end(&text))
    TRY(read_count(declared->job, &text, 0, "the number of clauses", &count));
  while (count--)
    TRY(read_clause(declared, &text, &values));
  return scan_end(&text) ? CM_OK
                         : expected(declared->job, &text, "no more clauses than the file declares");
}

static const char *constraints_path(arena *arena, const char *model_path) {
  const char *dot = strrchr(model_path, '.');
  size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - model_path) : strlen(model_path);
  return text_format(arena, "%.*s.constraints", (int)stem, model_path);
}

cm_status read_casa(job *job, const settings *settings, bool on_disk, model *model) {
  declarations declared;
  TRY(declare_model(job, model, true, &declared));
  TRY(read_sizes(&declared));
  const char *path = constraints_path(model->arena, model->source->name);
  NEED(path);
  if (on_disk && access(path, F_OK) == 0) {
    const source *file;
    TRY(source_load(job, model->arena, path, settings->encoding, &file));
    TRY(read_clauses(&declared, file));
  } else {
    note(job, "no-constraints-file", (location){.source = model->source},
         "the model is read without constraints, since no .constraints file lies beside it");
  }
  return declare_end(&declared);
}
