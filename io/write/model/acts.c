/* A parameter model in the text and XML formats of ACTS. */
#include "io/formats.h"
#include "io/syntax/scanner.h"
#include "io/write/escape.h"
#include "io/write/model/features.h"
#include "io/write/model/formula.h"
#include "model/term.h"

/* As the XML format numbers them. */
typedef enum acts_type { ACTS_INT, ACTS_ENUM, ACTS_BOOLEAN } acts_type;

static bool is_int(slice name) {
  int64_t number;
  /* Not "007" or "+7", which would come back as 7. */
  return slice_to_integer(name, &number) && number >= INT32_MIN && number <= INT32_MAX &&
         name.start[0] != '+' && (name.size == 1 || name.start[name.start[0] == '-'] != '0');
}

static acts_type type_of(const parameter *typed) {
  bool ints = true, booleans = typed->values.count == 2;
  for (size_t v = 0; v < typed->values.count; v++) {
    slice name = slice_of(typed->values.items[v].names.items[0]);
    ints &= is_int(name);
    booleans &= slice_is(name, "true") || slice_is(name, "false");
  }
  return ints ? ACTS_INT : booleans ? ACTS_BOOLEAN : ACTS_ENUM;
}

static bool is_identifier(const char *name) {
  return is_one_word(name) && !is_one_number(name) && datum_of(name).text;
}

/* Whether the name has any of the marks, in their ASCII or their full-width form. */
static bool has_mark(const char *name, const char *marks) {
  scanner text = scanner_on(name);
  for (int32_t taken; (taken = scanner_take(&text));)
    if (taken < ' ' || (taken <= '~' && strchr(marks, taken)))
      return true;
  return false;
}

static cm_status require_names(job *job, const parameter *checked, const char *marks) {
  if (!is_identifier(checked->name))
    return invalid(job, checked->where,
                   "ACTS cannot hold the name '%s'; use only letters, digits and underscores",
                   checked->name);
  map seen = {.arena = job->arena};
  for (uint32_t v = 0, first = 0; v < checked->values.count; first = ++v) {
    const char *name = checked->values.items[v].names.items[0];
    TRY(map_intern(&seen, slice_of(name), &first));
    if (!*name || has_mark(name, marks) || first != v)
      return invalid(job, checked->where, "ACTS cannot hold the value '%s' of '%s'%s", name,
                     checked->name, first == v ? "; rename it" : " twice; remove one");
  }
  return CM_OK;
}

static cm_status require_writable(const request *request, unsigned held, const char *marks) {
  const params *model = &request->model->params;
  TRY(require_features(request->job, model, "ACTS", held));
  for (size_t p = 0; p < model->parameters.count; p++)
    TRY(require_names(request->job, &model->parameters.items[p], marks));
  return CM_OK;
}

static void put_comparison(buffer *out, const parameter *subject, bool equal, size_t v,
                           acts_type type) {
  const char *quote = type == ACTS_ENUM ? "\"" : "";
  buffer_format(out, "%s %s %s%s%s", subject->name, equal ? "=" : "!=", quote,
                subject->values.items[v].names.items[0], quote);
}

static void put_membership(buffer *out, const parameter *subject, const formula *term,
                           formula_kind within) {
  size_t size = subject->values.count;
  acts_type type = type_of(subject);
  bool inside = 2 * term->value_count <= size;
  size_t listed = inside ? term->value_count : size - term->value_count;
  bool brackets = !listed || (listed > 1 && within == (inside ? FORMULA_ALL : FORMULA_ANY));
  buffer_text(out, brackets ? "(" : "");
  if (!listed) {
    put_comparison(out, subject, true, 0, type);
    buffer_text(out, inside ? " && " : " || ");
    put_comparison(out, subject, false, 0, type);
  }
  for (size_t v = 0; listed; v++)
    if (bit_get(term->values, v) == inside) {
      put_comparison(out, subject, inside, v, type);
      buffer_text(out, !--listed ? "" : inside ? " || " : " && ");
    }
  buffer_text(out, brackets ? ")" : "");
}

static const dialect ACTS = {" && ", " || ", put_membership};

/* ---- Text ---------------------------------------------------------------------------------- */

static void put_value_list(buffer *out, const parameter *written, bool negative) {
  const char *separator = negative ? "; " : ": ";
  for (size_t v = 0; v < written->values.count; v++)
    if (written->values.items[v].negative == negative) {
      buffer_format(out, "%s%s", separator, written->values.items[v].names.items[0]);
      separator = ", ";
    }
}

static void put_relations(buffer *out, const params *model) {
  if (model->groups.count || model->strength > 2)
    buffer_text(out, "\n[Relation]\n");
  for (size_t g = 0; g < model->groups.count; g++) {
    const group *each = &model->groups.items[g];
    buffer_format(out, "R%zu: (", g + 1);
    for (size_t m = 0; m < each->members.count; m++)
      buffer_format(out, "%s, ", model->parameters.items[each->members.items[m]].name);
    buffer_format(out, "%u)\n", each->order);
  }
  if (model->strength <= 2)
    return;
  buffer_format(out, "R%zu: (", model->groups.count + 1);
  for (size_t p = 0; p < model->parameters.count; p++)
    buffer_format(out, "%s, ", model->parameters.items[p].name);
  buffer_format(out, "%zu)\n", MIN(model->strength, model->parameters.count));
}

cm_status write_acts(const request *request, buffer *out) {
  static const char *const type_names[] = {"int", "enum", "boolean"};
  const params *model = &request->model->params;
  TRY(require_writable(request, HAS_NEGATIVES | HAS_COVER | HAS_STRENGTH, "\",;[]"));
  buffer_text(out, "[System]\nName: model\n\n[Parameter]\n");
  for (size_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    buffer_format(out, "%s (%s)", each->name, type_names[type_of(each)]);
    put_value_list(out, each, false);
    put_value_list(out, each, true);
    buffer_char(out, '\n');
  }
  put_relations(out, model);
  formula_maker *maker;
  TRY(formula_open(request->job, request->job->arena, model, &maker));
  for (size_t c = 0; c < model->constraints.count; c++) {
    formula tree;
    TRY(formula_of(maker, model->constraints.items[c].holds, model->constraints.items[c].where,
                   &tree));
    buffer_text(out, c ? "" : "\n[Constraint]\n");
    put_formula(out, model, &ACTS, &tree);
    buffer_char(out, '\n');
  }
  return buffer_status(out);
}

/* ---- XML ----------------------------------------------------------------------------------- */

static void put_value_elements(buffer *out, const parameter *written, bool negative,
                               const char *element) {
  for (size_t v = 0; v < written->values.count; v++)
    if (written->values.items[v].negative == negative) {
      buffer_format(out, "        <%s>", element);
      put_markup(out, written->values.items[v].names.items[0]);
      buffer_format(out, "</%s>\n", element);
    }
}

static void put_parameter_element(buffer *out, const params *model, size_t p) {
  const parameter *written = &model->parameters.items[p];
  buffer_format(out, "    <Parameter id=\"%zu\" name=\"%s\" type=\"%d\">\n      <values>\n", p,
                written->name, type_of(written));
  put_value_elements(out, written, false, "value");
  buffer_text(out, "      </values>\n      <basechoices/>\n      <invalidValues>\n");
  put_value_elements(out, written, true, "invalidValue");
  buffer_text(out, "      </invalidValues>\n    </Parameter>\n");
}

/* Without `members`, the default relation over all parameters. */
static void put_relation_element(buffer *out, const params *model, const index_list *members,
                                 uint32_t strength) {
  buffer_format(out, "    <Relation Strength=\"%u\" Default=\"%s\">\n", strength,
                members ? "false" : "true");
  for (size_t m = 0; m < (members ? members->count : model->parameters.count); m++) {
    const parameter *member = &model->parameters.items[members ? members->items[m] : m];
    buffer_format(out, "      <Parameter name=\"%s\">\n", member->name);
    put_value_elements(out, member, false, "value");
    buffer_text(out, "      </Parameter>\n");
  }
  buffer_text(out, "    </Relation>\n");
}

/* `listed` holds, for each parameter, the last `mark` under which it was written. */
static void put_subjects(buffer *out, const params *model, const formula *tree, size_t *listed,
                         size_t mark) {
  for (size_t p = 0; p < tree->parts.count; p++)
    put_subjects(out, model, &tree->parts.items[p], listed, mark);
  if (tree->kind != FORMULA_TERM || listed[tree->parameter] == mark)
    return;
  listed[tree->parameter] = mark;
  buffer_format(out, "        <Parameter name=\"%s\"/>\n",
                model->parameters.items[tree->parameter].name);
}

static cm_status put_constraint_elements(job *job, const params *model, buffer *out) {
  formula_maker *maker;
  size_t *listed;
  TRY(formula_open(job, job->arena, model, &maker));
  ALLOC(job->arena, listed, model->parameters.count);
  buffer text = {.arena = job->arena};
  for (size_t c = 0; c < model->constraints.count; c++, text.size = 0) {
    formula tree;
    TRY(formula_of(maker, model->constraints.items[c].holds, model->constraints.items[c].where,
                   &tree));
    put_formula(&text, model, &ACTS, &tree);
    NEED(buffer_string(&text));
    buffer_text(out, "    <Constraint text=\"");
    put_markup(out, buffer_string(&text));
    buffer_text(out, "\">\n      <Parameters>\n");
    put_subjects(out, model, &tree, listed, c + 1);
    buffer_text(out, "      </Parameters>\n    </Constraint>\n");
  }
  return CM_OK;
}

cm_status write_acts_xml(const request *request, buffer *out) {
  const params *model = &request->model->params;
  TRY(require_writable(request, HAS_NEGATIVES | HAS_COVER | HAS_STRENGTH | HAS_STRENGTH_ONE, "\""));
  buffer_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<System name=\"model\">\n"
                   "  <Parameters>\n");
  for (size_t p = 0; p < model->parameters.count; p++)
    put_parameter_element(out, model, p);
  buffer_text(out, "  </Parameters>\n  <OutputParameters/>\n  <Relations>\n");
  for (size_t g = 0; g < model->groups.count; g++)
    put_relation_element(out, model, &model->groups.items[g].members, model->groups.items[g].order);
  if (model->strength)
    put_relation_element(out, model, NULL, model->strength);
  buffer_text(out, "  </Relations>\n  <Constraints>\n");
  TRY(put_constraint_elements(request->job, model, out));
  buffer_text(out, "  </Constraints>\n</System>\n");
  return buffer_status(out);
}
