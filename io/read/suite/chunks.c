#include "io/read/suite/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "io/read/source.h"
#include "io/syntax/csv.h"
#include "io/syntax/workbook/workbook.h"

/* What is made of a chunk should stay in a core's cache. */
enum { CHUNK_BYTES = 64 << 10 };

/* A quote that stays open for longer is taken to be a mistake, which its chunk's reader names. */
enum { LONGEST_QUOTED_CELL = 16 << 20 };

static size_t bom_size(slice bytes) {
  return bytes.size >= strlen(UTF8_BOM) && !memcmp(bytes.start, UTF8_BOM, strlen(UTF8_BOM))
             ? strlen(UTF8_BOM)
             : 0;
}

static cm_status read_up_to(job *job, chunk_reader *reader, size_t wanted) {
  buffer *pending = &reader->pending;
  while (!reader->at_end && pending->size < wanted) {
    TRY(job_poll(job));
    NEED(buffer_room(pending, wanted - pending->size));
    ssize_t got = read(reader->file, pending->bytes + pending->size, wanted - pending->size);
    if (got < 0 && errno != EINTR)
      return report_unreadable(job, reader->path);
    reader->at_end = got == 0;
    pending->size += (size_t)MAX(got, 0);
  }
  return CM_OK;
}

static void close_file(void *reader) { close(((chunk_reader *)reader)->file); }

cm_status chunks_open(job *job, const char *path, chunk_reader *reader) {
  bool standard = !strcmp(path, "-");
  const char *sheet, *file_name;
  NEED(file_name = text_copy(job->arena, workbook_file_name(path, &sheet)));
  *reader = (chunk_reader){path, standard ? STDIN_FILENO : open(file_name, O_RDONLY | O_CLOEXEC),
                           .pending.arena = arena_child(job->arena)};
  if (reader->file < 0)
    return report_unreadable(job, path);
  if (!standard)
    TRY(arena_defer(job->arena, close_file, reader));
  NEED(reader->pending.arena);
  struct stat about;
  reader->size = fstat(reader->file, &about) ? 0 : (uint64_t)about.st_size;
  TRY(read_up_to(job, reader, CHUNK_BYTES));
  NEED(buffer_string(&reader->pending));
  const char *start = reader->pending.bytes;
  reader->is_whole = strlen(start) < reader->pending.size;
  start += bom_size(slice_of(start));
  start += strspn(start, " \t\r\n");
  reader->is_whole |= *start == '<';
  reader->is_json = *start == '{';
  return CM_OK;
}

/* Whether a line ends with this byte, as far as the bytes so far can tell. */
static bool ends_line(slice bytes, size_t at) {
  if (bytes.start[at] != '\r')
    return bytes.start[at] == '\n';
  return at + 2 < bytes.size && bytes.start[at + 1] != '\n' &&
         memcmp(bytes.start + at, "\r\r\n", 3) != 0;
}

/* The size of all whole rows. A quote opens only at the start of a cell. */
static size_t whole_rows(slice bytes, bool heeds_quotes) {
  size_t end = bytes.size;
  if (!heeds_quotes || !memchr(bytes.start, '"', bytes.size)) {
    while (end > 0 && !ends_line(bytes, end - 1))
      end--;
    return end;
  }
  bool quoted = false, at_start = true;
  end = 0;
  for (size_t at = bom_size(bytes); at < bytes.size; at++) {
    char byte = bytes.start[at];
    bool is_mark = byte == '"' && (quoted || at_start);
    quoted ^= is_mark;
    end = !quoted && ends_line(bytes, at) ? at + 1 : end;
    at_start = is_mark || (byte == ' ' ? at_start : strchr("\t;,|\r\n", byte) != NULL);
  }
  return end;
}

cm_status chunks_next(job *job, chunk_reader *reader, slice *bytes) {
  buffer *pending = &reader->pending;
  size_t size = 0;
  for (size_t wanted = CHUNK_BYTES; !size && chunks_remain(reader); wanted *= 2) {
    if (pending->size > LIMIT_FILE_BYTES)
      return refuse(job, NOWHERE, "%s has more than the limit of %s %s", reader->path,
                    byte_size(LIMIT_FILE_BYTES).text,
                    reader->is_whole ? "for its format; save it as CSV in UTF-8" : "on one line");
    TRY(read_up_to(job, reader, MIN(wanted, (size_t)LIMIT_FILE_BYTES + 1)));
    if (reader->at_end)
      size = pending->size;
    else if (!reader->is_whole)
      size = whole_rows((slice){pending->bytes, pending->size},
                        !reader->is_json && pending->size < LONGEST_QUOTED_CELL);
  }
  buffer chunk = {.arena = job->arena};
  NEED(buffer_room(&chunk, reader->preamble.size + size + 1));
  if (reader->preamble.size)
    buffer_add(&chunk, reader->preamble.start, reader->preamble.size);
  buffer_add(&chunk, pending->bytes, size);
  memmove(pending->bytes, pending->bytes + size, pending->size -= size);
  reader->taken += size;
  *bytes = (slice){chunk.bytes, chunk.size};
  return CM_OK;
}

cm_status chunks_set_preamble(chunk_reader *reader, slice first, uint32_t lines) {
  size_t size = bom_size(first);
  for (reader->preamble_lines = 0; reader->preamble_lines < lines && size < first.size; size++)
    reader->preamble_lines += ends_line(first, size);
  reader->preamble.size = size;
  NEED(reader->preamble.start = text_copy(reader->pending.arena, (slice){first.start, size}));
  return CM_OK;
}
