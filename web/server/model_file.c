#include "web/server/model_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "casemill.h"
#include "web/bounds.h"

typedef struct version {
  char tag[20];
} version;

typedef struct complaint {
  char text[512];
} complaint;

static version version_of(const bytes *content) {
  version result;
  snprintf(result.tag, sizeof result.tag, "\"%016" PRIx64 "\"",
           bytes_hash(content->start, content->size));
  return result;
}

/* Returns what went wrong, or NULL. The caller frees `content` either way. */
static const char *read_content(const model_file *file, bytes *content) {
  *content = (bytes){.bound = MODEL_MIB << 20};
  int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return errno == ENOENT ? NULL : strerror(errno);
  const char *problem = NULL;
  struct stat about;
  if (fstat(descriptor, &about) != 0 || !S_ISREG(about.st_mode))
    problem = "the workbench edits only a regular file";
  else if (!bytes_read(content, descriptor))
    problem = errno == EFBIG ? "the file is past the workbench's limit of size; use the other "
                               "commands on it"
                             : strerror(errno);
  close(descriptor);
  return problem;
}

const char *model_file_problem(const model_file *file) {
  if (strcmp(file->path, "-") == 0)
    return "the workbench cannot edit standard input; name a file";
  bytes content;
  const char *problem = read_content(file, &content);
  bytes_free(&content);
  return problem;
}

const char *model_file_name(const model_file *file) {
  const char *slash = strrchr(file->path, '/');
  return slash ? slash + 1 : file->path;
}

reply model_file_send(const model_file *file, struct MHD_Connection *connection) {
  bytes content;
  const char *problem = read_content(file, &content);
  reply result =
      problem
          ? reply_text(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, problem)
          : reply_with(connection, MHD_HTTP_OK, TYPE_BYTES,
                       response_of(content.start, content.size, "ETag", version_of(&content).tag));
  bytes_free(&content);
  return result;
}

static void keep_complaint(void *context, const cm_message *message) {
  complaint *kept = context;
  snprintf(kept->text, sizeof kept->text, "%s", message->text);
}

static cm_status write_whole(cm_job *job, const char *path, const bytes *content) {
  cm_file *replacement;
  cm_status status = cm_file_open(job, path, &replacement);
  if (status != CM_OK)
    return status;
  const cm_output *output = cm_file_output(replacement);
  status = output->write(output->context, content->start, content->size);
  if (status == CM_OK)
    return cm_file_commit(replacement);
  cm_file_discard(replacement);
  return status;
}

/* Returns an HTTP status. */
static unsigned replace_version(const model_file *file, const char *expected, const bytes *content,
                                complaint *failure) {
  bytes present;
  const char *problem = read_content(file, &present);
  bool unchanged = strcmp(version_of(&present).tag, expected) == 0;
  bytes_free(&present);
  if (problem || !unchanged) {
    snprintf(failure->text, sizeof failure->text, "%s",
             problem ? problem : "the file has changed on disk");
    return problem ? MHD_HTTP_INTERNAL_SERVER_ERROR : MHD_HTTP_PRECONDITION_FAILED;
  }
  cm_job *job = cm_job_new();
  if (!job)
    return MHD_HTTP_INTERNAL_SERVER_ERROR;
  cm_job_on_message(job, keep_complaint, failure);
  cm_status status = write_whole(job, file->path, content);
  cm_job_free(job);
  return status == CM_OK ? MHD_HTTP_OK : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

reply model_file_save(model_file *file, struct MHD_Connection *connection, const bytes *content) {
  const char *expected = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "If-Match");
  if (!expected)
    return reply_text(connection, MHD_HTTP_PRECONDITION_REQUIRED,
                      "name the version to replace in If-Match");
  if (content->size > MODEL_MIB << 20)
    return reply_text(connection, MHD_HTTP_CONTENT_TOO_LARGE, "the model is too large");
  complaint failure = {"out of memory"};
  pthread_mutex_lock(&file->lock);
  unsigned status = replace_version(file, expected, content, &failure);
  pthread_mutex_unlock(&file->lock);
  if (status != MHD_HTTP_OK)
    return reply_text(connection, status, failure.text);
  return reply_with(connection, status, TYPE_BYTES,
                    response_of("", 0, "ETag", version_of(content).tag));
}
