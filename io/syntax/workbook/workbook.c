#include "io/syntax/workbook/workbook.h"

#include "io/syntax/csv.h"
#include "io/syntax/workbook/worksheet.h"

#define SHEET_HEADING "Table: "

typedef struct workbook_reader {
  office_package package;
  const char *path; /* of the workbook's own part */
  const xmlNode *sheets;
  workbook_tables tables;
} workbook_reader;

slice workbook_file_name(const char *name, const char **sheet) {
  const char *mark = strcasestr(name, ".xlsx#");
  *sheet = mark ? mark + strlen(".xlsx#") : NULL;
  return mark ? (slice){name, (size_t)(*sheet - 1 - name)} : slice_of(name);
}

static const char *sheet_name(const xmlNode *sheet) {
  return xml_attribute(sheet, "name") ? xml_attribute(sheet, "name") : "";
}

static cm_status put_sheet(workbook_reader *reader, const xmlNode *sheet, buffer *csv) {
  const char *id = xml_attribute(sheet, "id"), *path = NULL;
  const xmlNode *cells;
  if (id)
    TRY(package_follow(&reader->package, reader->path, id, NULL, &path));
  if (!path)
    return package_damaged(&reader->package, "a sheet is missing");
  TRY(package_read(&reader->package, path, &cells));
  return put_worksheet(&reader->tables, cells, csv);
}

static cm_status ask_for_sheet(const workbook_reader *reader) {
  const office_package *package = &reader->package;
  buffer names = {.arena = package->arena};
  for (const xmlNode *each = xml_child(reader->sheets, "sheet"); each;
       each = xml_next(each, "sheet"))
    buffer_format(&names, "%s'%s'", names.size ? ", " : "", sheet_name(each));
  NEED(buffer_string(&names));
  return invalid(package->job, NOWHERE, "%s has no such sheet; name one of %s, as in %s#NAME",
                 package->name, names.bytes, package->name);
}

static cm_status put_named_sheet(workbook_reader *reader, const char *wanted, buffer *csv) {
  for (const xmlNode *each = xml_child(reader->sheets, "sheet"); each;
       each = xml_next(each, "sheet"))
    if (slice_is_word(slice_of(sheet_name(each)), wanted))
      return put_sheet(reader, each, csv);
  return ask_for_sheet(reader);
}

/* A sheet that stands alone needs no heading, so that its lines are its rows. */
static cm_status put_visible_sheets(workbook_reader *reader, buffer *csv) {
  size_t filled = 0, first_cells = 0;
  for (const xmlNode *each = xml_child(reader->sheets, "sheet"); each;
       each = xml_next(each, "sheet")) {
    const char *visibility = xml_attribute(each, "state"), *heading;
    if (visibility && strcmp(visibility, "visible") != 0)
      continue;
    size_t start = csv->size;
    NEED(heading = text_format(reader->package.arena, SHEET_HEADING "%s", sheet_name(each)));
    put_csv(csv, heading);
    buffer_text(csv, ",\n");
    size_t cells = csv->size;
    TRY(put_sheet(reader, each, csv));
    if (csv->size == cells)
      csv->size = start;
    else if (filled++ == 0)
      first_cells = cells;
  }
  if (filled == 1)
    memmove(csv->bytes, csv->bytes + first_cells, csv->size -= first_cells);
  return buffer_status(csv);
}

bool names_workbook(const char *name) {
  const char *sheet;
  slice file = workbook_file_name(name, &sheet);
  size_t size = strlen(".xlsx");
  return file.size > size && slice_is_word((slice){file.start + file.size - size, size}, ".xlsx");
}

cm_status require_one_sheet(job *job, const source *file) {
  const char *start = file->text + (*file->text == '"');
  if (!names_workbook(file->name) || strncmp(start, SHEET_HEADING, strlen(SHEET_HEADING)) != 0 ||
      !(strstr(start, "\n" SHEET_HEADING) || strstr(start, "\n\"" SHEET_HEADING)))
    return CM_OK;
  return invalid(job, NOWHERE, "%s has several sheets; name the one with the tests, as in %s#NAME",
                 file->name, file->name);
}

cm_status workbook_to_csv(job *job, const char *name, slice bytes, buffer *csv) {
  arena *scratch;
  workbook_reader reader;
  const char *wanted;
  const xmlNode *book;
  NEED(scratch = arena_child(job->arena));
  NEED(name = text_copy(scratch, workbook_file_name(name, &wanted)));
  TRY(package_open(job, scratch, name, bytes, &reader.package));
  TRY(package_follow(&reader.package, "", NULL, "officeDocument", &reader.path));
  if (!reader.path)
    return package_damaged(&reader.package, "it is another kind of archive, such as .ods");
  TRY(package_read(&reader.package, reader.path, &book));
  reader.sheets = xml_child(book, "sheets");
  if (!reader.sheets)
    return package_damaged(&reader.package, "it has no sheets");
  TRY(read_workbook_tables(&reader.package, reader.path, book, &reader.tables));
  TRY(wanted ? put_named_sheet(&reader, wanted, csv) : put_visible_sheets(&reader, csv));
  arena_free(scratch);
  return CM_OK;
}
