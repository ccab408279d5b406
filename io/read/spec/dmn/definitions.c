#include "io/read/spec/dmn/definitions.h"

bool dmn_is_boxed(const xmlNode *node) {
  static const char *const boxes[] = {"literalExpression",
                                      "decisionTable",
                                      "context",
                                      "invocation",
                                      "functionDefinition",
                                      "encapsulatedLogic",
                                      "conditional",
                                      "list",
                                      "relation",
                                      "filter",
                                      "for",
                                      "every",
                                      "some"};
  for (size_t i = 0; i < COUNT_OF(boxes); i++)
    if (xml_is(node, boxes[i]))
      return true;
  return false;
}

const xmlNode *dmn_boxed_child(const xmlNode *node) {
  FOR_EACH_CHILD(child, node, NULL)
  if (dmn_is_boxed(child))
    return child;
  return NULL;
}

/* "" if the node or the attribute is absent. */
static cm_status read_name(dmn_definitions *file, const xmlNode *node, const char *attribute,
                           const char **name) {
  const char *typed = xml_attribute(node, attribute);
  NEED(*name = typed ? feel_name_copy(file->arena, slice_of(typed)) : "");
  return CM_OK;
}

/* The first meaning of a name stands. */
static cm_status define(dmn_definitions *file, map *names, const xmlNode *node,
                        const char *attribute, dmn_meaning meaning) {
  const char *name;
  TRY(read_name(file, node, attribute, &name));
  if (!*name)
    return CM_OK;
  TRY(map_intern(names, slice_of(name), &(uint32_t){(uint32_t)file->meanings.count}));
  PUSH(file->arena, file->meanings, meaning);
  return CM_OK;
}

static dmn_meaning meaning_in(const dmn_definitions *file, const map *names, slice name) {
  uint32_t index = map_find(names, name);
  return index == NO_INDEX ? (dmn_meaning){0} : file->meanings.items[index];
}

static cm_status define_names(dmn_definitions *file, map *names, const dmn_element *element) {
  TRY(define(file, names, element->node, "name", (dmn_meaning){.element = element}));
  return define(file, names, xml_child(element->node, "variable"), "name",
                (dmn_meaning){.element = element});
}

static cm_status define_aliases(dmn_definitions *file, dmn_element *decision) {
  FOR_EACH_CHILD(requirement, decision->node, "informationRequirement") {
    const char *link = xml_attribute(xml_child(requirement, "requiredDecision"), "href");
    const char *id = link ? strchr(link, '#') : NULL;
    const dmn_element *required =
        id ? meaning_in(file, &file->by_id, slice_of(id + 1)).element : NULL;
    if (!required)
      continue;
    TRY(define_names(file, &decision->aliases, required));
    FOR_EACH_CHILD(output, required->logic, "output")
    if (!file->declares_inputs || !xml_child(required->node, "variable"))
      TRY(define(file, &decision->aliases, output, "name",
                 (dmn_meaning){.element = required, output}));
    if (!file->declares_inputs)
      TRY(define(file, &decision->aliases, required->node, "id",
                 (dmn_meaning){.element = required}));
  }
  return CM_OK;
}

dmn_meaning dmn_look_up(const dmn_definitions *definitions, const dmn_element *owner, slice name) {
  dmn_meaning found = meaning_in(definitions, &owner->aliases, name);
  if (!found.element)
    found = meaning_in(definitions, &definitions->by_name, name);
  return owner->kind == ELEMENT_DECISION && found.element == owner ? (dmn_meaning){0} : found;
}

/* The parser of XML limits the depth. */
static cm_status gather_names(dmn_definitions *file, const xmlNode *parent) {
  FOR_EACH_CHILD(child, parent, NULL) {
    if (xml_is(child, "rule") || xml_is(child, "DMNDI") || xml_is(child, "extensionElements"))
      continue;
    const char *name;
    TRY(read_name(file, child, "name", &name));
    TRY(feel_names_add(&file->names, name));
    TRY(gather_names(file, child));
  }
  return CM_OK;
}

static cm_status list_elements(dmn_definitions *file) {
  static const char *const tags[ELEMENT_KINDS] = {"inputData", "decision", "businessKnowledgeModel",
                                                  "decisionService", "import"};
  for (dmn_element_kind kind = 0; kind < ELEMENT_KINDS; kind++)
    FOR_EACH_CHILD(node, file->root, tags[kind]) {
      dmn_element element = {kind, .node = node, dmn_boxed_child(node), {.arena = file->arena}};
      TRY(read_name(file, node, "name", &element.name));
      if (!*element.name)
        TRY(read_name(file, node, "id", &element.name));
      element.name = *element.name ? element.name : "output";
      PUSH(file->arena, file->elements, element);
      file->declares_inputs |= kind == ELEMENT_INPUT_DATA && xml_child(node, "variable");
    }
  FOR_EACH_CHILD(node, file->root, "itemDefinition") {
    const char *name;
    TRY(read_name(file, node, "name", &name));
    TRY(map_intern(&file->type_by_name, slice_of(name), &(uint32_t){(uint32_t)file->types.count}));
    PUSH(file->arena, file->types, node);
  }
  return CM_OK;
}

cm_status dmn_read_definitions(job *job, arena *arena, const source *file, dmn_definitions *read) {
  *read = (dmn_definitions){arena,
                            file,
                            .by_name.arena = arena,
                            .by_id.arena = arena,
                            .type_by_name.arena = arena,
                            .names.beginnings.arena = arena};
  TRY(xml_parse(job, arena, file, &read->root));
  if (!xml_is(read->root, "definitions"))
    return invalid(job, xml_location(file, read->root), "a DMN file starts with <definitions>");
  TRY(list_elements(read));
  dmn_element *elements = read->elements.items;
  for (size_t i = 0; i < read->elements.count; i++) {
    TRY(define_names(read, &read->by_name, &elements[i]));
    TRY(define(read, &read->by_id, elements[i].node, "id", (dmn_meaning){.element = &elements[i]}));
  }
  for (size_t i = 0; i < read->elements.count; i++)
    TRY(define_aliases(read, &elements[i]));
  return gather_names(read, read->root);
}
