/* libxml2 and libxlsxwriter bring in ICU and OpenSSL, which take longer to load than a small job
   takes to run. So this program defines the functions that libcasemill calls in them, and each
   loads its library when it is first used. The compiler checks them against the libraries' headers.
 */
#include <dlfcn.h>
#include <libxml/parser.h>
#include <libxml/xmlwriter.h>
#include <stdlib.h>
#include <xlsxwriter.h>

#include "cli/terminal.h"

typedef void any_function(void);

static any_function *find(const char *library, const char *name, any_function *_Atomic *found) {
  if (!*found) {
    void *handle = dlopen(library, RTLD_LAZY);
    union {
      void *address;
      any_function *function;
    } symbol = {handle ? dlsym(handle, name) : NULL};
    if (!symbol.address)
      exit(usage_error("%s", dlerror()));
    *found = symbol.function;
  }
  return *found;
}

#define REAL(name) ((__typeof__(name) *)find(LIBRARY, #name, &found))

#define FUNCTION(type, name, parameters, arguments) \
  type name parameters {                            \
    static any_function *_Atomic found;             \
    return REAL(name) arguments;                    \
  }

#define PROCEDURE(name, parameters, arguments) \
  void name parameters {                       \
    static any_function *_Atomic found;        \
    REAL(name) arguments;                      \
  }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
// clang-format off
#define LIBRARY XML_SONAME
PROCEDURE(xmlInitParser, (void), ())
FUNCTION(xmlParserCtxt *, xmlNewParserCtxt, (void), ())
FUNCTION(xmlDoc *, xmlCtxtReadMemory,
         (xmlParserCtxt *a, const char *b, int c, const char *d, const char *e, int f),
         (a, b, c, d, e, f))
PROCEDURE(xmlStopParser, (xmlParserCtxt *a), (a))
PROCEDURE(xmlFreeParserCtxt, (xmlParserCtxt *a), (a))
FUNCTION(xmlNode *, xmlDocGetRootElement, (const xmlDoc *a), (a))
FUNCTION(long, xmlGetLineNo, (const xmlNode *a), (a))
PROCEDURE(xmlFreeDoc, (xmlDoc *a), (a))
FUNCTION(xmlOutputBuffer *, xmlOutputBufferCreateIO,
         (xmlOutputWriteCallback a, xmlOutputCloseCallback b, void *c, xmlCharEncodingHandler *d),
         (a, b, c, d))
FUNCTION(int, xmlOutputBufferClose, (xmlOutputBuffer *a), (a))
FUNCTION(xmlTextWriter *, xmlNewTextWriter, (xmlOutputBuffer *a), (a))
FUNCTION(int, xmlTextWriterSetIndent, (xmlTextWriter *a, int b), (a, b))
FUNCTION(int, xmlTextWriterStartDocument,
         (xmlTextWriter *a, const char *b, const char *c, const char *d), (a, b, c, d))
FUNCTION(int, xmlTextWriterStartElement, (xmlTextWriter *a, const xmlChar *b), (a, b))
FUNCTION(int, xmlTextWriterWriteAttribute,
         (xmlTextWriter *a, const xmlChar *b, const xmlChar *c), (a, b, c))
FUNCTION(int, xmlTextWriterWriteString, (xmlTextWriter *a, const xmlChar *b), (a, b))
FUNCTION(int, xmlTextWriterEndElement, (xmlTextWriter *a), (a))
FUNCTION(int, xmlTextWriterEndDocument, (xmlTextWriter *a), (a))
PROCEDURE(xmlFreeTextWriter, (xmlTextWriter *a), (a))

int xmlTextWriterWriteFormatAttribute(xmlTextWriter *a, const xmlChar *b, const char *format, ...) {
  static any_function *_Atomic found;
  va_list rest;
  va_start(rest, format);
  int result = REAL(xmlTextWriterWriteVFormatAttribute)(a, b, format, rest);
  va_end(rest);
  return result;
}
#undef LIBRARY

#define LIBRARY XLSX_SONAME
#define AT_CELL lxw_worksheet *a, lxw_row_t b, lxw_col_t c
FUNCTION(lxw_workbook *, workbook_new_opt, (const char *a, lxw_workbook_options *b), (a, b))
FUNCTION(lxw_error, workbook_set_properties, (lxw_workbook *a, lxw_doc_properties *b), (a, b))
FUNCTION(lxw_worksheet *, workbook_add_worksheet, (lxw_workbook *a, const char *b), (a, b))
FUNCTION(lxw_format *, workbook_add_format, (lxw_workbook *a), (a))
FUNCTION(lxw_error, workbook_close, (lxw_workbook *a), (a))
PROCEDURE(format_set_bold, (lxw_format *a), (a))
PROCEDURE(format_set_bottom, (lxw_format *a, uint8_t b), (a, b))
PROCEDURE(format_set_bg_color, (lxw_format *a, lxw_color_t b), (a, b))
FUNCTION(lxw_error, worksheet_write_number, (AT_CELL, double d, lxw_format *e), (a, b, c, d, e))
FUNCTION(lxw_error, worksheet_write_string, (AT_CELL, const char *d, lxw_format *e), (a, b, c, d, e))
FUNCTION(lxw_error, worksheet_autofilter, (AT_CELL, lxw_row_t d, lxw_col_t e), (a, b, c, d, e))
PROCEDURE(worksheet_freeze_panes, (AT_CELL), (a, b, c))
FUNCTION(lxw_error, worksheet_set_column,
         (lxw_worksheet *a, lxw_col_t b, lxw_col_t c, double d, lxw_format *e), (a, b, c, d, e))
FUNCTION(size_t, lxw_utf8_strlen, (const char *a), (a))
FUNCTION(char *, lxw_strerror, (lxw_error a), (a))
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
