#include "web/server/draft_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The model itself need not exist yet, but its folder does. */
static uint64_t key_of(const char *model_path) {
  const char *slash = strrchr(model_path, '/'), *name = slash ? slash + 1 : model_path;
  char typed[PATH_MAX], folder[PATH_MAX], whole[2 * PATH_MAX];
  snprintf(typed, sizeof typed, "%.*s.", (int)(name - model_path), model_path);
  snprintf(whole, sizeof whole, "%s/%s", realpath(typed, folder) ? folder : typed, name);
  return bytes_hash(whole, strlen(whole));
}

char *draft_file_path(const char *model_path) {
  const char *state = getenv("XDG_STATE_HOME");
  bool told = state && state[0] == '/';
  const char *base = told ? state : getenv("HOME");
  char *path;
  if (!base || asprintf(&path, "%s%s/casemill/draft-%016" PRIx64 ".json", base,
                        told ? "" : "/.local/state", key_of(model_path ? model_path : "")) < 0)
    return NULL;
  return path;
}

/* For this user alone. A failure shows when the file is written. */
static void make_folders(const char *path) {
  for (const char *end = path; (end = strchr(end + 1, '/'));) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(end - path), path);
    mkdir(folder, S_IRWXU);
  }
}

reply draft_file_save(model_file *draft, struct MHD_Connection *connection, const bytes *content) {
  make_folders(draft->path);
  reply result = model_file_save(draft, connection, content);
  pthread_mutex_lock(&draft->lock);
  struct stat about;
  if (stat(draft->path, &about) == 0 && about.st_size == 0)
    unlink(draft->path);
  pthread_mutex_unlock(&draft->lock);
  return result;
}
