#include "io/write/model/pict.h"

#include <math.h>

#include "io/formats.h"
#include "io/syntax/pict_words.h"
#include "io/write/model/formula.h"

/* ---- What the language cannot spell, having no quotes in a parameter's line ------------------ */

/* Trimmed, and with no control character but the tab. */
static bool is_typeable(const char *text) {
  for (const char *at = text; *at; at++)
    if ((unsigned char)*at < ' ' && *at != '\t')
      return false;
  return slice_trim(slice_of(text)).size == strlen(text);
}

static bool ends_in_order(const char *name) {
  const char *at = strchr(name, '@');
  double order;
  return at && slice_to_real(slice_trim(slice_of(at + 1)), &order);
}

static bool can_name_parameter(const parameter *named) {
  scanner start = scanner_on(named->name);
  scan_keyword(&start, "cover");
  return *named->name && is_typeable(named->name) && !strchr(named->name, ':') &&
         !strstr(named->name, "：") && scan_peek(&start) != '#' && scan_peek(&start) != '{' &&
         (*named->name == '$') == named->result && !ends_in_order(named->name);
}

static bool can_name_value(const char *name) {
  scanner start = scanner_on(name);
  return is_typeable(name) && !strpbrk(name, ",|") && !strstr(name, "，") && *name != '~' &&
         !(scan_keyword(&start, "boundaries") && scan_symbol(&start, "("));
}

/* PICT's language ignores letter case, so names that differ in nothing else would run together. */
static cm_status require_distinct(job *job, map *seen, const char *name, location where) {
  const char *key = text_fold(seen->arena, slice_of(name));
  NEED(key);
  uint32_t count = (uint32_t)seen->count, index = count;
  TRY(map_intern(seen, slice_of(key), &index));
  if (index == count)
    return CM_OK;
  return invalid(job, where, "PICT's language cannot tell '%s' from an earlier name; rename it",
                 name);
}

static cm_status require_spellable(job *job, arena *scratch, const params *model,
                                   const parameter *checked) {
  map seen = {.arena = scratch};
  for (size_t v = 0; v < checked->values.count && !checked->values.items[v].absent; v++) {
    const text_list *names = &checked->values.items[v].names;
    for (size_t n = 0; n < names->count; n++)
      if (!can_name_value(names->items[n]))
        return invalid(job, checked->where,
                       "PICT's language cannot spell the value '%s' of '%s'; rename it",
                       names->items[n], checked->name);
    if (model->case_sensitive || !checked->typed.count)
      TRY(require_distinct(job, &seen, names->items[0], checked->where));
  }
  return CM_OK;
}

/* ---- Constraints --------------------------------------------------------------------------- */

static void put_between(buffer *out, char open, const char *text, char close) {
  quoting rules = pict_quoting(open, close);
  put_enclosed(out, &rules, text);
}

static bool is_number(const value *checked) {
  double number;
  return slice_to_real(slice_of(checked->names.items[0]), &number) && !isnan(number);
}

static bool is_numeric(const parameter *checked) {
  for (size_t v = 0; v < checked->values.count; v++) {
    const value *each = &checked->values.items[v];
    if (!each->negative && !each->absent && !is_number(each))
      return false;
  }
  return true;
}

static void put_constant(buffer *out, const value *written, bool numeric) {
  if (numeric && is_number(written))
    buffer_text(out, written->names.items[0]);
  else
    put_between(out, '"', written->names.items[0], '"');
}

static void put_always_or_never(buffer *out, const parameter *subject, bool always) {
  for (int side = 0; side < 2; side++) {
    buffer_text(out, !side ? "(" : always ? " OR " : " AND ");
    put_between(out, '[', subject->name, ']');
    buffer_text(out, side ? " <> " : " = ");
    put_constant(out, &subject->values.items[0], is_numeric(subject));
  }
  buffer_char(out, ')');
}

/* Lists the values inside the term or those outside it: the fewer, but never the absent one. */
static void put_membership(buffer *out, const parameter *subject, const formula *term,
                           formula_kind within) {
  (void)within;
  size_t size = subject->values.count;
  if (term->value_count == 0 || term->value_count == size) {
    put_always_or_never(out, subject, term->value_count);
    return;
  }
  bool inside = subject->when ? !bit_get(term->values, size - 1) : 2 * term->value_count <= size;
  bool numeric = is_numeric(subject);
  size_t listed = inside ? term->value_count : size - term->value_count;
  put_between(out, '[', subject->name, ']');
  buffer_text(out, listed == 1 ? (inside ? " = " : " <> ") : (inside ? " IN {" : " NOT IN {"));
  for (size_t v = 0, left = listed; left; v++)
    if (bit_get(term->values, v) == inside) {
      put_constant(out, &subject->values.items[v], numeric);
      buffer_text(out, --left ? ", " : listed > 1 ? "}" : "");
    }
}

typedef struct pict_printer {
  job *job;
  const params *model;
  formula_maker *maker;
  buffer *out;
} pict_printer;

static cm_status put_condition(const pict_printer *print, wire holds, location where) {
  static const dialect pict = {" AND ", " OR ", put_membership};
  formula tree;
  TRY(formula_of(print->maker, holds, where, &tree));
  put_formula(print->out, print->model, &pict, &tree);
  return CM_OK;
}

/* ---- Statements ---------------------------------------------------------------------------- */

static void put_value(buffer *out, const value *written) {
  buffer_text(out, written->negative ? " ~" : " ");
  for (size_t n = 0; n < written->names.count; n++)
    buffer_format(out, "%s%s", n ? " | " : "", written->names.items[n]);
  /* A weight keeps a name such as "Windows (10)" or "<none>" from being read as something else. */
  char last = out->failed ? ' ' : out->bytes[out->size - 1];
  if (written->weight != 1 || last == ')' || last == '>')
    buffer_format(out, " (%u)", written->weight);
}

static cm_status put_parameter(const pict_printer *print, const parameter *written) {
  buffer *out = print->out;
  size_t start = out->size;
  /* The language has no line for the model's strength, but the same order on all is as good. */
  uint32_t strength = print->model->strength == 2 || written->result ? 0 : print->model->strength;
  buffer_text(out, written->name);
  if (written->order || strength)
    buffer_format(out, " @ %u", written->order ? written->order : strength);
  for (size_t v = 0; v < written->values.count && !written->values.items[v].absent; v++) {
    buffer_char(out, v ? ',' : ':');
    put_value(out, &written->values.items[v]);
  }
  TRY(buffer_status(out));
  scanner line = {.rest = {out->bytes + start, out->size - start}};
  slice values = line.rest;
  if (!can_name_parameter(written) || pict_starts_constraint(line) ||
      pict_take_condition(&values, &line))
    return invalid(print->job, written->where,
                   "PICT's language would read the line of '%s' as something else; rename it",
                   written->name);
  if (written->when) {
    buffer_text(out, " WHEN ");
    TRY(put_condition(print, written->applies, written->where));
  }
  buffer_char(out, '\n');
  return CM_OK;
}

static cm_status put_group(const pict_printer *print, const group *written) {
  buffer_text(print->out, written->plain ? "COVER {" : "{");
  for (size_t m = 0; m < written->members.count; m++) {
    const char *name = print->model->parameters.items[written->members.items[m]].name;
    if (strpbrk(name, ",}"))
      return invalid(print->job, written->where,
                     "PICT's language cannot name '%s' between braces; rename it", name);
    buffer_format(print->out, "%s %s", m ? "," : "", name);
  }
  buffer_text(print->out, " }");
  if (written->order)
    buffer_format(print->out, " @ %u", written->order);
  buffer_char(print->out, '\n');
  return CM_OK;
}

static cm_status put_constraints(const pict_printer *print, arena *scratch) {
  const params *model = print->model;
  bool *is_when;
  ALLOC(scratch, is_when, model->constraints.count);
  for (size_t p = 0; p < model->parameters.count; p++)
    if (model->parameters.items[p].when)
      is_when[model->parameters.items[p].when_constraint] = true;
  for (size_t c = 0, written = 0; c < model->constraints.count; c++) {
    if (is_when[c])
      continue;
    buffer_text(print->out, written++ ? "" : "\n");
    TRY(put_condition(print, model->constraints.items[c].holds, model->constraints.items[c].where));
    buffer_text(print->out, ";\n");
  }
  return CM_OK;
}

cm_status put_pict(job *job, const params *model, buffer *out) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  pict_printer print = {.job = job, .model = model, .out = out};
  TRY(formula_open(job, scratch, model, &print.maker));
  map names = {.arena = scratch};
  for (size_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    TRY(require_distinct(job, &names, each->name, each->where));
    TRY(require_spellable(job, scratch, model, each));
    TRY(put_parameter(&print, each));
  }
  for (size_t g = 0; g < model->groups.count; g++) {
    buffer_text(out, g ? "" : "\n");
    TRY(put_group(&print, &model->groups.items[g]));
  }
  TRY(put_constraints(&print, scratch));
  arena_free(scratch);
  return buffer_status(out);
}

cm_status write_pict(const request *request, buffer *out) {
  return put_pict(request->job, &request->model->params, out);
}
