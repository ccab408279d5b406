#include "web/job/task.h"

#include <errno.h>

#include "web/bounds.h"
#include "web/job/events.h"

cm_job *task_job(void) {
  char memory[16];
  snprintf(memory, sizeof memory, "%dM", JOB_MEMORY_MIB);
  cm_job *job = cm_job_new();
  if (!job)
    return NULL;
  send_events_of(job);
  if (cm_job_set(job, "memory", memory) == CM_OK)
    return job;
  cm_job_free(job);
  return NULL;
}

static cm_status append(void *context, const void *start, size_t size) {
  bytes *all = context;
  if (bytes_add(all, start, size))
    return CM_OK;
  if (errno != EFBIG)
    return CM_NO_MEMORY;
  return refuse(CM_OVER_LIMIT,
                "the result is past the workbench's limit of %zu MiB; set a limit on the tests, or "
                "write it with 'casemill generate'",
                all->bound >> 20);
}

cm_output output_into(bytes *all) { return (cm_output){.write = append, .context = all}; }

static int write_piece(const char *piece, size_t size, void *context) {
  const cm_output *output = context;
  return output->write(output->context, piece, size) == CM_OK ? 0 : -1;
}

cm_status write_json(const cm_output *output, json_t *value) {
  int failed =
      json_dump_callback(value, write_piece, (void *)output, JSON_COMPACT | JSON_REAL_PRECISION(7));
  json_decref(value);
  return failed ? CM_NO_MEMORY : CM_OK;
}
