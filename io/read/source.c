#include "io/read/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "io/syntax/workbook/workbook.h"

static cm_status too_large(job *job, const char *path) {
  return refuse(job, NOWHERE, "%s is larger than the limit of %s for a file", path,
                byte_size(LIMIT_FILE_BYTES).text);
}

cm_status report_unreadable(job *job, const char *path) {
  return fail(job, CM_IO_ERROR, "cannot read %s: %s", path, strerror(errno));
}

static cm_status read_all(job *job, int file, const char *path, buffer *bytes) {
  struct stat about;
  if (fstat(file, &about))
    return report_unreadable(job, path);
  if (about.st_size > LIMIT_FILE_BYTES)
    return too_large(job, path);
  NEED(buffer_room(bytes, (size_t)about.st_size + 1));
  for (;;) {
    TRY(job_poll(job));
    NEED(buffer_room(bytes, about.st_size ? 1 : 4096));
    ssize_t got = read(file, bytes->bytes + bytes->size, bytes->capacity - bytes->size - 1);
    if (!got)
      return CM_OK;
    if (got < 0 && errno != EINTR)
      return report_unreadable(job, path);
    bytes->size += (size_t)MAX(got, 0);
    if (bytes->size > LIMIT_FILE_BYTES)
      return too_large(job, path);
  }
}

cm_status read_bytes(job *job, arena *arena, const char *path, slice *bytes) {
  bool standard = !strcmp(path, "-");
  int file = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return report_unreadable(job, path);
  buffer all = {.arena = arena};
  cm_status status = read_all(job, file, path, &all);
  if (!standard)
    close(file);
  *bytes = (slice){all.bytes, all.size};
  return status;
}

/* The encoding that a BOM names, which it takes off; else NULL. */
static const char *take_bom(slice *bytes) {
  static const struct {
    slice mark;
    const char *encoding;
  } marks[] = {{{"\xEF\xBB\xBF", 3}, "UTF-8"},
               {{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
               {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
               {{"\xFF\xFE", 2}, "UTF-16LE"},
               {{"\xFE\xFF", 2}, "UTF-16BE"}};
  for (size_t i = 0; i < COUNT_OF(marks); i++) {
    slice mark = marks[i].mark;
    if (bytes->size >= mark.size && !memcmp(bytes->start, mark.start, mark.size)) {
      *bytes = (slice){bytes->start + mark.size, bytes->size - mark.size};
      return marks[i].encoding;
    }
  }
  return NULL;
}

/* Converts as far as the bytes are valid; `*whole` says whether that is all of them. */
static cm_status convert(job *job, const char *encoding, slice bytes, buffer *text, bool *whole) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return invalid(job, NOWHERE, "unknown encoding '%s'; 'iconv -l' lists the names", encoding);
  char *rest = (char *)bytes.start;
  for (bool more = true; more;) {
    size_t room = bytes.size + 16;
    char *end = buffer_room(text, room);
    if (!end)
      break;
    more = iconv(converter, &rest, &bytes.size, &end, &room) == (size_t)-1 && errno == E2BIG;
    text->size = (size_t)(end - text->bytes);
  }
  iconv_close(converter);
  *whole = !bytes.size;
  return buffer_status(text);
}

/* The bytes before the first that is no text: a NUL, or a code past Unicode's last, which iconv
   lets through. */
static size_t text_length(const buffer *text) {
  const unsigned char *bytes = (const unsigned char *)text->bytes;
  size_t at = 0;
  while (at < text->size && bytes[at] &&
         (bytes[at] < 0xF4 || (bytes[at] == 0xF4 && bytes[at + 1] < 0x90)))
    at++;
  return at;
}

/* Ends every line in "\n", and notes where each starts. */
static cm_status split_lines(arena *arena, buffer *text, source *file) {
  size_t size = 0;
  PUSH(arena, file->line_starts, 0);
  for (size_t i = 0; i < text->size; i++) {
    char byte = text->bytes[i];
    if (byte == '\r') {
      /* A second conversion to Windows line ends leaves "\r\r\n". */
      if (text->size - i > 2 && !memcmp(text->bytes + i, "\r\r\n", 3))
        i++;
      i += i + 1 < text->size && text->bytes[i + 1] == '\n';
      byte = '\n';
    }
    text->bytes[size++] = byte;
    if (byte == '\n')
      PUSH(arena, file->line_starts, (uint32_t)size);
  }
  text->size = size;
  if (size && text->bytes[size - 1] != '\n')
    buffer_char(text, '\n');
  NEED(file->text = buffer_string(text));
  file->size = text->size;
  return CM_OK;
}

static bool starts_with(slice bytes, const char *signature) {
  return slice_is((slice){bytes.start, MIN(bytes.size, strlen(signature))}, signature);
}

cm_status source_decode(job *job, arena *arena, const char *name, slice bytes, const char *encoding,
                        const source **decoded) {
  if (bytes.size > LIMIT_FILE_BYTES)
    return too_large(job, name);
  if (starts_with(bytes, "\xD0\xCF\x11\xE0"))
    return invalid(job, NOWHERE,
                   "%s is an .xls workbook, or has a password; save it as a plain .xlsx, or the "
                   "sheet as CSV",
                   name);
  if (starts_with(bytes, "PK\3\4")) {
    buffer csv = {.arena = job->arena};
    TRY(workbook_to_csv(job, name, bytes, &csv));
    bytes = (slice){csv.bytes, csv.size};
    encoding = NULL;
  }
  const char *sheet;
  source *file;
  ALLOC(arena, file, 1);
  NEED(file->name =
           text_copy(arena, workbook_file_name(strcmp(name, "-") ? name : "<stdin>", &sheet)));
  const char *marked = take_bom(&bytes);
  encoding = marked ? marked : encoding ? encoding : "UTF-8";
  buffer text = {.arena = arena};
  bool whole = true;
  if (bytes.size)
    TRY(convert(job, encoding, bytes, &text, &whole));
  size_t length = text_length(&text);
  bool nul = length < text.size && !text.bytes[length];
  whole &= length == text.size;
  text.size = length;
  TRY(split_lines(arena, &text, file));
  if (!whole)
    return invalid(job, ((location){file, (uint32_t)file->line_starts.count, 0}),
                   "this is not %s text; save the file as UTF-8, or name its encoding, as in "
                   "--encoding %s",
                   encoding, nul ? "utf-16le" : "windows-1252 or --encoding gbk");
  *decoded = file;
  return CM_OK;
}

cm_status source_load(job *job, arena *arena, const char *path, const char *encoding,
                      const source **loaded) {
  struct arena *scratch;
  slice bytes;
  NEED(scratch = arena_child(arena));
  const char *sheet, *file_name = text_copy(scratch, workbook_file_name(path, &sheet));
  NEED(file_name);
  TRY(read_bytes(job, scratch, file_name, &bytes));
  TRY(source_decode(job, arena, path, bytes, encoding, loaded));
  arena_free(scratch);
  return CM_OK;
}
