/* A file that the page reads and writes: the model named on the command line, or its draft.

   Its version, an ETag, is a hash of its bytes. A save names the version that it replaces, and
   fails with 412 if the file has changed since. */
#pragma once

#include <pthread.h>

#include "web/bytes.h"
#include "web/server/reply.h"

typedef struct model_file {
  const char *path;              /* NULL where no model was named */
  const char *format, *encoding; /* as the command line gives them, or NULL */
  pthread_mutex_t lock;          /* from comparing versions to replacing the file */
} model_file;

/* Why the file cannot be served, or NULL. One that does not exist yet reads as empty. */
const char *model_file_problem(const model_file *file);

/* Without its folder. */
const char *model_file_name(const model_file *file);

reply model_file_send(const model_file *file, struct MHD_Connection *connection);
reply model_file_save(model_file *file, struct MHD_Connection *connection, const bytes *content);
