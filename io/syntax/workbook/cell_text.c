#include "io/syntax/workbook/cell_text.h"

#include <stdlib.h>

#include <utf8proc.h>

#include "base/map.h"

/* A character that XML cannot hold is saved as "_x000D_". */
static cm_status put_unescaped(buffer *out, const xmlNode *node) {
  const char *text = node ? xml_text(out->arena, node) : "";
  NEED(text);
  while (*text) {
    if (strncmp(text, "_x", 2) != 0 || strspn(text + 2, "0123456789abcdefABCDEF") != 4 ||
        text[6] != '_') {
      buffer_char(out, *text++);
      continue;
    }
    utf8proc_uint8_t bytes[4];
    int32_t character = (int32_t)strtol(text + 2, NULL, 16);
    buffer_add(out, bytes, (size_t)utf8proc_encode_char(character, bytes));
    text += strlen("_x000D_");
  }
  return CM_OK;
}

/* Joins the runs of a formatted text, and leaves out its phonetic guide. */
static cm_status read_string(arena *arena, const xmlNode *item, const char **text) {
  buffer joined = {.arena = arena};
  TRY(put_unescaped(&joined, xml_child(item, "t")));
  for (const xmlNode *run = xml_child(item, "r"); run; run = xml_next(run, "r"))
    TRY(put_unescaped(&joined, xml_child(run, "t")));
  NEED(*text = buffer_string(&joined));
  return CM_OK;
}

static cm_status read_strings(workbook_tables *tables, const xmlNode *root) {
  arena *arena = tables->package->arena;
  for (const xmlNode *item = xml_child(root, "si"); item; item = xml_next(item, "si")) {
    const char *text;
    TRY(read_string(arena, item, &text));
    PUSH(arena, tables->strings, text);
  }
  return CM_OK;
}

static slice format_id(const xmlNode *node) {
  const char *id = xml_attribute(node, "numFmtId");
  return slice_of(id ? id : "0");
}

static const xmlNode *first_in(const xmlNode *root, const char *list, const char *item) {
  return xml_child(root, list) ? xml_child(xml_child(root, list), item) : NULL;
}

static cm_status read_formats(workbook_tables *tables, const xmlNode *root) {
  arena *arena = tables->package->arena;
  map ids = {.arena = arena};
  LIST(number_format) custom = {0};
  for (const xmlNode *own = first_in(root, "numFmts", "numFmt"); own;
       own = xml_next(own, "numFmt")) {
    TRY(map_intern(&ids, format_id(own), &(uint32_t){(uint32_t)custom.count}));
    PUSH(arena, custom, number_format_of(0, xml_attribute(own, "formatCode")));
  }
  for (const xmlNode *style = first_in(root, "cellXfs", "xf"); style;
       style = xml_next(style, "xf")) {
    uint32_t index = map_find(&ids, format_id(style));
    int64_t id;
    PUSH(arena, tables->formats,
         index < custom.count
             ? custom.items[index]
             : number_format_of(slice_to_integer(format_id(style), &id) ? id : 0, NULL));
  }
  return CM_OK;
}

static cm_status read_linked(workbook_tables *tables, const char *from, const char *type,
                             cm_status (*read)(workbook_tables *, const xmlNode *)) {
  const char *path;
  const xmlNode *root;
  TRY(package_follow(tables->package, from, NULL, type, &path));
  if (!path)
    return CM_OK;
  TRY(package_read(tables->package, path, &root));
  return read(tables, root);
}

cm_status read_workbook_tables(office_package *package, const char *path, const xmlNode *book,
                               workbook_tables *tables) {
  const xmlNode *properties = xml_child(book, "workbookPr");
  const char *calendar = properties ? xml_attribute(properties, "date1904") : NULL;
  *tables = (workbook_tables){
      package, .from_1904 = calendar && (!strcmp(calendar, "1") || !strcmp(calendar, "true"))};
  TRY(read_linked(tables, path, "sharedStrings", read_strings));
  return read_linked(tables, path, "styles", read_formats);
}

static bool read_index(const char *text, size_t count, size_t *index) {
  int64_t number;
  if (!text || !slice_to_integer(slice_of(text), &number) || (uint64_t)number >= count)
    return false;
  *index = (size_t)number;
  return true;
}

static cm_status reject_cell(const office_package *package, const xmlNode *cell, const char *why) {
  const char *place = xml_attribute(cell, "r");
  return invalid(package->job, NOWHERE, "%s: the cell %s%s%s", package->name, place ? place : "",
                 place ? " " : "", why);
}

cm_status read_cell_text(const workbook_tables *tables, const xmlNode *cell, const char **text) {
  const office_package *package = tables->package;
  const char *type = xml_attribute(cell, "t") ? xml_attribute(cell, "t") : "n";
  size_t index;
  if (xml_child(cell, "is"))
    return read_string(package->arena, xml_child(cell, "is"), text);
  buffer saved = {.arena = package->arena}, shown = saved;
  TRY(put_unescaped(&saved, xml_child(cell, "v")));
  NEED(*text = buffer_string(&saved));
  if (!**text && xml_child(cell, "f") && !(xml_child(cell, "v") && !strcmp(type, "str")))
    return reject_cell(package, cell,
                       "has a formula but no saved value; open the workbook in a spreadsheet "
                       "program, and save it");
  if (**text && !strcmp(type, "b")) {
    *text = strcmp(*text, "0") == 0 ? "FALSE" : "TRUE";
  } else if (**text && !strcmp(type, "s")) {
    if (!read_index(*text, tables->strings.count, &index))
      return package_damaged(package, "a cell refers to a text that is missing");
    *text = tables->strings.items[index];
  } else if (**text && !strcmp(type, "n")) {
    bool styled = read_index(xml_attribute(cell, "s"), tables->formats.count, &index);
    if (!put_formatted(&shown, slice_of(*text),
                       styled ? tables->formats.items[index] : (number_format){0},
                       tables->from_1904))
      return reject_cell(package, cell, "holds no number or date that its format can show");
    NEED(*text = buffer_string(&shown));
  }
  return CM_OK;
}
