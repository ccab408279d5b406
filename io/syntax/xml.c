#include "io/syntax/xml.h"

#include <libxml/parser.h>

#include "base/text.h"

typedef struct trouble {
  uint32_t line;
  bool doctype, out_of_memory;
  char text[200];
} trouble;

static void on_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id) {
  (void)name, (void)public_id, (void)system_id;
  xmlParserCtxt *parser = context;
  *(trouble *)parser->_private = (trouble){.line = (uint32_t)parser->input->line, .doctype = true};
  xmlStopParser(parser);
}

static void on_error(void *context, const xmlError *error) {
  trouble *first = ((xmlParserCtxt *)context)->_private;
  if (first->line || error->level < XML_ERR_FATAL)
    return;
  first->line = (uint32_t)MAX(error->line, 1);
  first->out_of_memory = error->code == XML_ERR_NO_MEMORY;
  const char *text = error->message ? error->message : "";
  snprintf(first->text, sizeof first->text, "%.*s", (int)strcspn(text, "\n"), text);
}

static void release(void *document) { xmlFreeDoc(document); }

/* Blank lines or a licence before the declaration are a common slip, which XML itself forbids.
   NULL when out of memory. */
static const char *without_late_declaration(arena *arena, const source *file) {
  const char *at = file->text + strspn(file->text, " \t\n"), *end;
  while (!strncmp(at, "<!--", 4) && (end = strstr(at + 4, "-->")))
    at = end + 3 + strspn(end + 3, " \t\n");
  if (at == file->text || strncmp(at, "<?xml", 5) != 0 || !(end = strstr(at, "?>")))
    return file->text;
  char *copy = text_copy(arena, (slice){file->text, file->size});
  for (; copy && at < end + 2; at++)
    copy[at - file->text] = *at == '\n' ? '\n' : ' ';
  return copy;
}

cm_status xml_parse(job *job, arena *arena, const source *file, const xmlNode **root) {
  const char *text;
  NEED(text = without_late_declaration(arena, file));
  xmlInitParser();
  xmlParserCtxt *parser;
  NEED(parser = xmlNewParserCtxt());
  trouble first = {0};
  parser->_private = &first;
  parser->sax->internalSubset = on_doctype;
  /* The callback's error became const in libxml2 2.12. */
  parser->sax->serror = (xmlStructuredErrorFunc)(void (*)(void))on_error;
  xmlDoc *document =
      xmlCtxtReadMemory(parser, text, (int)file->size, NULL, "UTF-8",
                        XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_BIG_LINES |
                            XML_PARSE_NOCDATA | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
  xmlFreeParserCtxt(parser);
  if (document)
    TRY(arena_defer(arena, release, document));
  NEED(!first.out_of_memory);
  location where = {file, first.line, 0};
  if (first.doctype)
    return invalid(
        job, where,
        "a DOCTYPE is not accepted, since its entities can reach other files; remove it");
  *root = document ? xmlDocGetRootElement(document) : NULL;
  if (!*root)
    return invalid(job, where, "this is not well-formed XML: %s",
                   *first.text ? first.text : "it has no element");
  return CM_OK;
}

bool xml_is(const xmlNode *node, const char *name) {
  if (!node || node->type != XML_ELEMENT_NODE)
    return false;
  /* An undeclared prefix stays in the name. */
  const char *own = (const char *)node->name, *colon = strchr(own, ':');
  return !name || !strcmp(colon ? colon + 1 : own, name);
}

static const xmlNode *first_from(const xmlNode *node, const char *name) {
  while (node && !xml_is(node, name))
    node = node->next;
  return node;
}

const xmlNode *xml_child(const xmlNode *parent, const char *name) {
  return parent ? first_from(parent->children, name) : NULL;
}

const xmlNode *xml_next(const xmlNode *node, const char *name) {
  return first_from(node->next, name);
}

const char *xml_attribute(const xmlNode *node, const char *name) {
  for (const xmlAttr *each = node ? node->properties : NULL; each; each = each->next)
    if (!strcmp((const char *)each->name, name))
      return each->children && each->children->content ? (const char *)each->children->content : "";
  return NULL;
}

char *xml_text(arena *arena, const xmlNode *node) {
  buffer text = {.arena = arena};
  for (const xmlNode *child = node ? node->children : NULL; child; child = child->next)
    if (child->type == XML_TEXT_NODE)
      buffer_text(&text, (const char *)child->content);
  return buffer_string(&text) ? text.bytes : NULL;
}

location xml_location(const source *file, const xmlNode *node) {
  return (location){file, (uint32_t)MAX(xmlGetLineNo(node), 0), 0};
}
