#include "io/syntax/workbook/package.h"

#include <zip.h>

cm_status package_damaged(const office_package *package, const char *reason) {
  return invalid(
      package->job, NOWHERE,
      "%s cannot be read as a workbook (%s); save it again as .xlsx, or the sheet as CSV",
      package->name, reason);
}

static cm_status report_zip_error(const office_package *package, zip_error_t *error) {
  return zip_error_code_zip(error) == ZIP_ER_MEMORY
             ? CM_NO_MEMORY
             : package_damaged(package, zip_error_strerror(error));
}

static void release_archive(void *archive) { zip_discard(archive); }

cm_status package_open(job *job, arena *arena, const char *name, slice bytes,
                       office_package *package) {
  *package = (office_package){job, arena, .name = name};
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t *memory = zip_source_buffer_create(bytes.start, bytes.size, 0, &error);
  package->archive = memory ? zip_open_from_source(memory, ZIP_RDONLY, &error) : NULL;
  if (!package->archive)
    zip_source_free(memory);
  cm_status status = package->archive ? arena_defer(arena, release_archive, package->archive)
                                      : report_zip_error(package, &error);
  zip_error_fini(&error);
  return status;
}

/* Counts the bytes as they come, since the size that an archive states may be false. */
static cm_status unpack(office_package *package, zip_file_t *part, buffer *bytes) {
  enum { BLOCK = 1 << 16 };
  for (;;) {
    char *room;
    TRY(job_poll(package->job));
    NEED(room = buffer_room(bytes, BLOCK));
    zip_int64_t got = zip_fread(part, room, BLOCK);
    if (got <= 0)
      return got == 0 ? CM_OK : report_zip_error(package, zip_file_get_error(part));
    bytes->size += (size_t)got;
    package->unpacked += (size_t)got;
    if (package->unpacked > LIMIT_UNPACKED_BYTES)
      return refuse(package->job, NOWHERE,
                    "%s unpacks to more than the limit of %s; save the sheet as CSV", package->name,
                    byte_size(LIMIT_UNPACKED_BYTES).text);
  }
}

cm_status package_read(office_package *package, const char *path, const xmlNode **root) {
  zip_file_t *part = zip_fopen(package->archive, path, ZIP_FL_NOCASE);
  if (!part)
    return report_zip_error(package, zip_get_error(package->archive));
  buffer bytes = {.arena = package->arena};
  cm_status status = unpack(package, part, &bytes);
  zip_fclose(part);
  TRY(status);
  source text = {.size = bytes.size};
  NEED(text.name = text_format(package->arena, "%s/%s", package->name, path));
  NEED(text.text = buffer_string(&bytes));
  return xml_parse(package->job, package->arena, &text, root);
}

static bool is_wanted(const xmlNode *link, const char *id, const char *type) {
  const char *own = xml_attribute(link, id ? "Id" : "Type");
  if (!own || id)
    return own && strcmp(own, id) == 0;
  const char *ending = strrchr(own, '/');
  return ending && strcmp(ending + 1, type) == 0;
}

cm_status package_follow(office_package *package, const char *from, const char *id,
                         const char *type, const char **path) {
  const char *file = strrchr(from, '/') ? strrchr(from, '/') + 1 : from, *list;
  slice folder = {from, (size_t)(file - from)};
  const xmlNode *links;
  *path = NULL;
  NEED(list = text_format(package->arena, "%.*s_rels/%s.rels", SLICE_ARGS(folder), file));
  if (zip_name_locate(package->archive, list, ZIP_FL_NOCASE) < 0)
    return CM_OK;
  TRY(package_read(package, list, &links));
  const xmlNode *link = xml_child(links, "Relationship");
  while (link && !is_wanted(link, id, type))
    link = xml_next(link, "Relationship");
  const char *target = link ? xml_attribute(link, "Target") : NULL;
  if (target)
    NEED(*path = *target == '/'
                     ? target + 1
                     : text_format(package->arena, "%.*s%s", SLICE_ARGS(folder), target));
  return CM_OK;
}
