#include "web/job/attachments.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "web/job/events.h"

/* The library reads suites by path. This one names memory, which goes with the process. */
static cm_status hold_as_file(const attachment *file, char path[static PATH_ROOM]) {
  int held = memfd_create("suite", MFD_CLOEXEC);
  if (held < 0 || pwrite(held, file->bytes, file->size, 0) != (ssize_t)file->size)
    return CM_NO_MEMORY;
  snprintf(path, PATH_ROOM, "/proc/self/fd/%d", held);
  name_in_messages(path, file->name);
  return CM_OK;
}

static cm_status attach(const char *role, const attachment *file, page_request *work) {
  if (strcmp(role, "before") == 0) {
    work->before = *file;
    return CM_OK;
  }
  bool kept = strcmp(role, "kept") == 0;
  if ((!kept && strcmp(role, "records") != 0) || *work->suite_path)
    return refuse(CM_INVALID, "the request is malformed");
  cm_status status = hold_as_file(file, work->suite_path);
  if (status != CM_OK || !kept)
    return status;
  /* Else only the first few tests that are corrected or dropped would be named. */
  status = cm_job_set(work->job, "verbose", "true");
  return status == CM_OK ? cm_job_set(work->job, "keep", work->suite_path) : status;
}

cm_status take_attachments(json_t *listed, page_request *work) {
  cm_status status = CM_OK;
  for (size_t i = 0; status == CM_OK && i < json_array_size(listed); i++) {
    const char *role;
    json_t *from = NULL;
    json_int_t size;
    attachment file = {.bytes = work->body};
    if (json_unpack(json_array_get(listed, i), "{ss ss s?o sI}", "role", &role, "name", &file.name,
                    "from", &from, "size", &size) != 0 ||
        size < 0 || (size_t)size > work->body_size)
      return refuse(CM_INVALID, "the request is malformed");
    file.from = json_string_value(from);
    file.size = (size_t)size;
    work->body += file.size;
    work->body_size -= file.size;
    status = attach(role, &file, work);
  }
  return status;
}
