#include "io/write/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/text.h"

enum { MOST_LINKS = 40, MOST_NAMES_TRIED = 1000 };

struct cm_file {
  arena *arena;
  job *job;
  cm_output output;
  int descriptor;
  const char *target; /* what the draft replaces; NULL where bytes go straight out */
  const char *draft;  /* its name; NULL while it has none, so that even a kill leaves nothing */
  const char *folder;
};

static cm_status unwritable(const cm_file *file) {
  return fail(file->job, CM_IO_ERROR, "cannot write %s: %s",
              file->output.name ? file->output.name : "the output", strerror(errno));
}

static cm_status write_all(void *context, const void *bytes, size_t size) {
  const cm_file *file = context;
  for (size_t done = 0; done < size;) {
    ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
    if (written >= 0)
      done += (size_t)written;
    else if (errno == EPIPE)
      return CM_STOP;
    else if (errno == EAGAIN)
      poll(&(struct pollfd){file->descriptor, POLLOUT, 0}, 1, -1);
    else if (errno != EINTR)
      return unwritable(file);
    /* Only a write that was interrupted gives up: a cancelled run still writes its report. */
    if (done < size)
      TRY(job_poll(file->job));
  }
  return CM_OK;
}

static char *folder_of(arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  return text_copy(arena, slash ? (slice){path, (size_t)(slash - path) + 1} : slice_of("./"));
}

/* The file that a symbolic link points to is replaced, and the link stays. */
static cm_status follow_links(cm_file *file, const char *path) {
  char link[PATH_MAX];
  for (int hops = 0; hops < MOST_LINKS; hops++) {
    file->target = path;
    NEED(file->folder = folder_of(file->arena, path));
    ssize_t size = readlink(path, link, sizeof link);
    if (size <= 0)
      return CM_OK;
    NEED(path =
             text_format(file->arena, "%s%.*s", *link == '/' ? "" : file->folder, (int)size, link));
  }
  errno = ELOOP;
  return unwritable(file);
}

/* Gives the draft a name that is not taken: to the open file, or to a new one. */
static cm_status name_draft(cm_file *file) {
  char open_file[32];
  snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", file->descriptor);
  for (int attempt = 0; attempt < MOST_NAMES_TRIED; attempt++) {
    const char *name;
    NEED(name = text_format(file->arena, "%s.casemill-%d-%d", file->folder, getpid(), attempt));
    int result =
        file->descriptor >= 0
            ? linkat(AT_FDCWD, open_file, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
            : (file->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (result >= 0) {
      file->draft = name;
      return CM_OK;
    }
    if (errno != EEXIST)
      break;
  }
  return unwritable(file);
}

static cm_status open_draft(cm_file *file, const char *path, const struct stat *old) {
  if (old && access(path, W_OK))
    return unwritable(file);
  TRY(follow_links(file, path));
  if (!access("/proc/self/fd", X_OK))
    file->descriptor = open(file->folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (file->descriptor < 0)
    TRY(name_draft(file));
  if (old && fchmod(file->descriptor, old->st_mode & 0777))
    return unwritable(file);
  return CM_OK;
}

static bool is_same(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return !stat(a, &first) && !stat(b, &second) && is_same(&first, &second);
}

static bool is_standard_output(const struct stat *about) {
  struct stat out;
  return !fstat(STDOUT_FILENO, &out) && is_same(&out, about);
}

static cm_status open_output(cm_file *file, const char *path) {
  struct stat about;
  bool standard = !strcmp(path, "-"), exists = !standard && !stat(path, &about);
  if (!standard)
    NEED(file->output.name = text_copy(file->arena, slice_of(path)));
  if (standard || (exists && is_standard_output(&about)))
    file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  else if (exists && !S_ISREG(about.st_mode))
    file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
  else
    TRY(open_draft(file, file->output.name, exists ? &about : NULL));
  if (file->descriptor < 0 || fstat(file->descriptor, &about))
    return unwritable(file);
  struct statvfs disk;
  if (S_ISREG(about.st_mode) && !fstatvfs(file->descriptor, &disk) && disk.f_blocks)
    file->output.room = MAX(saturating_multiply(disk.f_bavail, disk.f_frsize), 1);
  return CM_OK;
}

cm_status file_open(job *job, const char *path, cm_file **file) {
  arena *memory = arena_new(UINT64_MAX);
  cm_file *opened = memory ? arena_alloc(memory, 1, sizeof *opened) : NULL;
  if (!opened) {
    arena_free(memory);
    return CM_NO_MEMORY;
  }
  *opened = (cm_file){memory, job, {.write = write_all, .context = opened}, .descriptor = -1};
  cm_status status = open_output(opened, path);
  if (status != CM_OK)
    cm_file_discard(opened);
  *file = status == CM_OK ? opened : NULL;
  return status;
}

const cm_output *cm_file_output(const cm_file *file) { return &file->output; }

static cm_status put_in_place(cm_file *file) {
  if (file->target && !file->draft)
    TRY(name_draft(file));
  int closed = close(file->descriptor);
  file->descriptor = -1;
  if (closed || (file->target && rename(file->draft, file->target)))
    return unwritable(file);
  file->draft = NULL;
  return CM_OK;
}

cm_status cm_file_commit(cm_file *file) {
  cm_status status = put_in_place(file);
  if (status == CM_NO_MEMORY)
    send_error(file->job, NOWHERE, "out of memory");
  cm_file_discard(file);
  return status;
}

void cm_file_discard(cm_file *file) {
  if (!file)
    return;
  if (file->descriptor >= 0)
    close(file->descriptor);
  if (file->draft)
    unlink(file->draft);
  arena_free(file->arena);
}

cm_status file_save(job *job, const char *path, const buffer *bytes) {
  cm_file *file;
  TRY(buffer_status(bytes));
  TRY(file_open(job, path, &file));
  cm_status status = write_all(file, bytes->bytes, bytes->size);
  if (status == CM_OK)
    return cm_file_commit(file);
  cm_file_discard(file);
  return status;
}
