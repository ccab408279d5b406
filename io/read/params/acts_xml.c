/* The XML format of ACTS: a System of Parameters, Relations and Constraints. */
#include "base/limits.h"
#include "io/formats.h"
#include "io/read/params/acts.h"
#include "io/syntax/xml.h"

static location place(const declarations *declared, const xmlNode *node) {
  return xml_location(declared->source, node);
}

static cm_status attribute(const declarations *declared, const xmlNode *node, const char *name,
                           slice *text) {
  const char *found = xml_attribute(node, name);
  if (!found)
    return invalid(declared->job, place(declared, node), "<%s> needs the attribute '%s'",
                   (const char *)node->name, name);
  *text = slice_trim(slice_of(found));
  return CM_OK;
}

/* The first element inside `parent`'s child of this name. */
static const xmlNode *first_in(const xmlNode *parent, const char *list) {
  const xmlNode *found = xml_child(parent, list);
  return found ? xml_child(found, NULL) : NULL;
}

/* An invalid value may be listed among the values as well. */
static cm_status read_values(declarations *declared, const xmlNode *item, bool negative,
                             map *seen) {
  for (; item; item = xml_next(item, NULL)) {
    const char *text = xml_text(declared->scratch, item);
    NEED(text);
    slice name = slice_trim(slice_of(text));
    uint32_t index = (uint32_t)last_parameter(declared)->values.count;
    TRY(map_intern(seen, name, &index));
    if (index == last_parameter(declared)->values.count)
      TRY(declare_value(declared, name, negative));
    last_parameter(declared)->values.items[index].negative |= negative;
  }
  return CM_OK;
}

static cm_status read_parameter(declarations *declared, const xmlNode *node) {
  slice name;
  map seen = {.arena = declared->scratch};
  TRY(attribute(declared, node, "name", &name));
  TRY(declare_parameter(declared, name, place(declared, node)));
  TRY(read_values(declared, first_in(node, "values"), false, &seen));
  return read_values(declared, first_in(node, "invalidValues"), true, &seen);
}

static cm_status read_relation(declarations *declared, const xmlNode *node) {
  group read = {.plain = true, .where = place(declared, node)};
  slice text;
  int64_t strength;
  TRY(attribute(declared, node, "Strength", &text));
  if (!slice_to_integer(text, &strength) || strength < 1)
    return invalid(declared->job, read.where, "the strength must be a whole number from 1");
  const char *is_default = xml_attribute(node, "Default");
  if (is_default && slice_is_word(slice_of(is_default), "true")) {
    declared->model->strength = (uint32_t)MIN(strength, LIMIT_PARAMETERS);
    return CM_OK;
  }
  for (node = xml_child(node, "Parameter"); node; node = xml_next(node, "Parameter")) {
    TRY(attribute(declared, node, "name", &text));
    TRY(declare_member(declared, &read, text));
  }
  return declare_group(declared, &read, strength);
}

static cm_status read_constraint(declarations *declared, const xmlNode *node) {
  location where = place(declared, node);
  slice text;
  TRY(attribute(declared, node, "text", &text));
  return acts_read_constraint(declared, (scanner){text, where}, where);
}

typedef cm_status element_reader(declarations *declared, const xmlNode *node);

static cm_status read_list(declarations *declared, const xmlNode *root, const char *list,
                           element_reader *read) {
  for (const xmlNode *each = xml_child(root, list); each; each = xml_next(each, list))
    for (const xmlNode *node = xml_child(each, NULL); node; node = xml_next(node, NULL))
      TRY(read_on(declared, read(declared, node)));
  return CM_OK;
}

static void warn_of_the_rest(const declarations *declared, const xmlNode *root) {
  const xmlNode *output = first_in(root, "OutputParameters"), *tests = first_in(root, "Testset");
  if (output)
    warn(declared->job, "ignored-outputs", place(declared, output),
         "output parameters are not read; in PICT's language, write them as '$Name: values'");
  if (tests)
    acts_warn_of_tests(declared->job, place(declared, tests));
}

cm_status read_acts_xml(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  declarations declared;
  TRY(declare_model(job, model, true, &declared));
  declared.untyped = true;
  const xmlNode *root;
  TRY(xml_parse(job, declared.scratch, model->source, &root));
  if (!xml_is(root, "System"))
    return invalid(job, place(&declared, root), "expected <System>, as a model of ACTS starts");
  TRY(read_list(&declared, root, "Parameters", read_parameter));
  TRY(declare_end_of_parameters(&declared));
  TRY(read_list(&declared, root, "Relations", read_relation));
  TRY(read_list(&declared, root, "Constraints", read_constraint));
  warn_of_the_rest(&declared, root);
  return declare_end(&declared);
}
