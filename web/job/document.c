/* How the suite in one of casemill's XML documents was made.

   Out: {"suite"}, the attributes of that element; null if the body has none, or is no document. */
#include <libxml/xmlreader.h>

#include "web/job/task.h"

static bool is_at(xmlTextReader *reader, int depth, const char *name) {
  return xmlTextReaderDepth(reader) == depth &&
         xmlStrEqual(xmlTextReaderConstLocalName(reader), BAD_CAST name);
}

static bool find_suite(xmlTextReader *reader) {
  bool ours = false;
  while (xmlTextReaderRead(reader) == 1) {
    ours |= is_at(reader, 0, "casemill");
    if (ours && is_at(reader, 1, "suite"))
      return true;
  }
  return false;
}

cm_status describe_document(const page_request *work) {
  xmlTextReader *reader =
      xmlReaderForMemory(work->body, (int)work->body_size, NULL, "UTF-8",
                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
  if (!reader)
    return CM_NO_MEMORY;
  json_t *attributes = find_suite(reader) ? json_object() : NULL;
  while (attributes && xmlTextReaderMoveToNextAttribute(reader) == 1)
    json_object_set_new(attributes, (const char *)xmlTextReaderConstName(reader),
                        json_string((const char *)xmlTextReaderConstValue(reader)));
  xmlFreeTextReader(reader);
  return write_json(work->output, json_pack("{so?}", "suite", attributes));
}
