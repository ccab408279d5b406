/* Nearly all of a large matrix is runs of ",0" and ",1" at the ends of its lines. Those are turned
   into bits in parallel, eight bytes at a time. What remains is small, and is read as any CSV. */
#include "io/read/matrix.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/limits.h"
#include "base/phase.h"
#include "io/read/source.h"
#include "partition/workers.h"

enum { PIECE_BYTES = 1 << 20, RUN_CELLS = 16, RUN_BYTES = 2 * RUN_CELLS };

/* Starts the cell that stands for the tail of a line. The number of its runs follows.
 */
static const char TAIL_MARK = '\1';

typedef LIST(uint16_t) run_list;

/* Whole lines of the file. */
typedef struct file_piece {
  buffer bytes, rest;
  run_list runs; /* each tail's, from the end of its line */
} file_piece;

typedef struct matrix_condenser {
  job *job;
  const char *path;
  int file;
  buffer carried;     /* the start of a line that the last piece did not finish */
  file_piece *pieces; /* for each worker */
  file_piece whole;
} matrix_condenser;

static cm_status read_piece(void *context, size_t item, size_t worker) {
  (void)item;
  matrix_condenser *reader = context;
  buffer *bytes = &reader->pieces[worker].bytes;
  bytes->size = 0;
  buffer_add(bytes, reader->carried.bytes, reader->carried.size);
  reader->carried.size = 0;
  while (bytes->size <= LIMIT_FILE_BYTES) {
    char *room = buffer_room(bytes, PIECE_BYTES);
    NEED(room);
    ssize_t got = read(reader->file, room, PIECE_BYTES);
    if (got < 0 && errno != EINTR)
      return report_unreadable(reader->job, reader->path);
    if (!got)
      return bytes->size ? CM_OK : CM_STOP;
    bytes->size += (size_t)MAX(got, 0);
    const char *end = memrchr(room, '\n', (size_t)MAX(got, 0));
    if (end) {
      end++;
      buffer_add(&reader->carried, end, (size_t)(bytes->bytes + bytes->size - end));
      bytes->size = (size_t)(end - bytes->bytes);
      break;
    }
  }
  return buffer_status(&reader->carried);
}

/* False unless each cell there is the separator and then 0 or 1. */
static bool read_run(const char *text, char separator, uint16_t *run) {
  const uint64_t each_cell = 0x0001000100010001, digits = each_cell << 8;
  uint64_t zeros = each_cell * (uint64_t)('0' << 8 | separator), wrong = 0, bits = 0;
  for (size_t i = 0; i < RUN_CELLS / 4; i++) {
    uint64_t word;
    memcpy(&word, text + 8 * i, sizeof word);
    word = le64toh(word);
    wrong |= (word & ~digits) ^ zeros;
    bits |= ((word >> 8 & each_cell) * 0x0001000200040008 >> 48 & 15) << 4 * i;
  }
  *run = (uint16_t)bits;
  return !wrong;
}

/* One more such cell is left before the tail, as it may be the cost. */
static cm_status condense_line(file_piece *piece, slice line) {
  size_t first = piece->runs.count, end = line.size;
  while (end && (line.start[end - 1] == '\n' || line.start[end - 1] == '\r'))
    end--;
  size_t at = end;
  char separator = (char)(end > RUN_BYTES ? line.start[end - 2] : 0);
  RESERVE(piece->rest.arena, piece->runs, first + end / RUN_BYTES);
  while (at > RUN_BYTES + 2 && strchr(",;\t|", separator) && separator &&
         line.start[at - RUN_BYTES - 2] == separator &&
         read_run(line.start + at - RUN_BYTES, separator, &piece->runs.items[piece->runs.count])) {
    piece->runs.count++;
    at -= RUN_BYTES;
  }
  buffer_add(&piece->rest, line.start, at);
  if (at < end)
    buffer_format(&piece->rest, "%c%c%zu", separator, TAIL_MARK, piece->runs.count - first);
  buffer_add(&piece->rest, line.start + end, line.size - end);
  return CM_OK;
}

static cm_status condense_piece(void *context, size_t item, size_t worker) {
  (void)item;
  file_piece *piece = &((matrix_condenser *)context)->pieces[worker];
  piece->rest.size = piece->runs.count = 0;
  for (slice left = {piece->bytes.bytes, piece->bytes.size}; left.size;) {
    const char *end = memchr(left.start, '\n', left.size);
    size_t size = end ? (size_t)(end + 1 - left.start) : left.size;
    TRY(condense_line(piece, (slice){left.start, size}));
    left = (slice){left.start + size, left.size - size};
  }
  return buffer_status(&piece->rest);
}

static cm_status append_piece(void *context, size_t item, size_t worker) {
  (void)item;
  matrix_condenser *reader = context;
  file_piece *piece = &reader->pieces[worker], *whole = &reader->whole;
  RESERVE(whole->rest.arena, whole->runs, whole->runs.count + piece->runs.count);
  for (size_t i = 0; i < piece->runs.count; i++)
    whole->runs.items[whole->runs.count++] = piece->runs.items[i];
  buffer_add(&whole->rest, piece->rest.bytes, piece->rest.size);
  if (whole->rest.size > LIMIT_FILE_BYTES)
    return refuse(reader->job, NOWHERE,
                  "%s is larger than the limit of %s for a matrix whose cells are not all a bare 0 "
                  "or 1, in UTF-8",
                  reader->path, byte_size(LIMIT_FILE_BYTES).text);
  return buffer_status(&whole->rest);
}

static cm_status condense_file(matrix_condenser *reader, arena *scratch) {
  static const stage stages[] = {{read_piece, true}, {condense_piece, false}, {append_piece, true}};
  size_t workers = usable_workers(reader->job);
  ALLOC(scratch, reader->pieces, workers);
  NEED(reader->carried.arena = arena_child(scratch));
  NEED(reader->whole.rest.arena = arena_child(scratch));
  for (size_t i = 0; i < workers; i++)
    NEED(reader->pieces[i].bytes.arena = reader->pieces[i].rest.arena = arena_child(scratch));
  bool standard = !strcmp(reader->path, "-");
  reader->file = standard ? STDIN_FILENO : open(reader->path, O_RDONLY | O_CLOEXEC);
  if (reader->file < 0)
    return report_unreadable(reader->job, reader->path);
  cm_status status = pipeline_run(reader->job, workers, stages, COUNT_OF(stages), reader);
  if (!standard)
    close(reader->file);
  return status;
}

/* ---- From cells to a matrix ---------------------------------------------------------------- */

typedef struct matrix_reader {
  job *job;
  const source *file;
  run_list runs; /* those that no row has taken yet */
  coverage_matrix *matrix;
} matrix_reader;

static cm_status read_tail(matrix_reader *reader, grid_row *row, uint64_t *bits) {
  const char *last = row->cells.items[row->cells.count - 1];
  const coverage_matrix *matrix = reader->matrix;
  size_t count = *last == TAIL_MARK ? strtoul(last + 1, NULL, 10) : 0;
  if (!count || count > reader->runs.count)
    return CM_OK;
  size_t cells = --row->cells.count + count * RUN_CELLS;
  if (cells > matrix->header.cells.count)
    return invalid(reader->job, NOWHERE, "%s: line %u has %zu cells, and the header has %zu",
                   reader->file->name, row->line, cells, matrix->header.cells.count);
  for (size_t i = 0; i < count; i++)
    for (uint64_t run = reader->runs.items[i]; run; run &= run - 1)
      bit_set(bits, cells - (i + 1) * RUN_CELLS + lowest_one(run) - matrix->first_requirement);
  reader->runs.items += count;
  reader->runs.count -= count;
  return CM_OK;
}

static cm_status read_row(matrix_reader *reader, grid_row *row, uint64_t *bits) {
  const coverage_matrix *matrix = reader->matrix;
  TRY(read_tail(reader, row, bits));
  for (size_t at = matrix->first_requirement; at < row->cells.count; at++) {
    const char *text = row->cells.items[at], *heading = grid_cell(&matrix->header, at);
    bool covered = slice_is_word(slice_of(text), "x");
    if (*text && at >= matrix->header.cells.count)
      return invalid(reader->job, NOWHERE, "%s: line %u has more cells than the header",
                     reader->file->name, row->line);
    if (*text && !covered && !read_boolean(slice_of(text), &covered))
      return invalid(reader->job, NOWHERE,
                     "%s: line %u has '%s' under '%s'; a requirement takes 0 or 1, and only the "
                     "second column may be 'cost'",
                     reader->file->name, row->line, text, heading);
    if (covered)
      bit_set(bits, at - matrix->first_requirement);
  }
  return CM_OK;
}

static cm_status read_cost(const matrix_reader *reader, size_t test, double *cost) {
  const grid_row *row = &reader->matrix->rows[test];
  const char *text = grid_cell(row, 1);
  if (slice_to_real(slice_of(text), cost) && *cost >= 0 && isfinite(*cost))
    return CM_OK;
  return invalid(reader->job, NOWHERE,
                 "%s: line %u has the cost '%s'; write a number from 0 on, such as 2.5",
                 reader->file->name, row->line, text);
}

/* The unit is the largest power of ten that makes every cost whole, or nine digits of the dearest.
 */
static cm_status read_costs(const matrix_reader *reader) {
  coverage_matrix *matrix = reader->matrix;
  double *costs, highest = 0, scale = 1;
  ALLOC(reader->job->arena, costs, matrix->tests);
  ALLOC(reader->job->arena, matrix->costs, matrix->tests);
  for (size_t i = 0; i < matrix->tests; i++) {
    TRY(read_cost(reader, i, &costs[i]));
    highest = MAX(highest, costs[i]);
  }
  while (highest * scale > 1e9)
    scale /= 10;
  for (size_t i = 0; i < matrix->tests; i++)
    while (highest * scale <= 1e8 && scale < 1e30 &&
           fabs(costs[i] * scale - round(costs[i] * scale)) > costs[i] * scale * 1e-12)
      scale *= 10;
  for (size_t i = 0; i < matrix->tests; i++)
    matrix->costs[i] = (uint32_t)MAX(round(costs[i] * scale), costs[i] > 0);
  matrix->cost_unit = 1 / scale;
  return CM_OK;
}

static cm_status read_header(const matrix_reader *reader, const grid *rows) {
  coverage_matrix *matrix = reader->matrix;
  size_t at = 0;
  /* A title has one cell. */
  while (at < rows->count && !*grid_cell(&rows->items[at], 1))
    at++;
  if (at + 1 >= rows->count)
    return invalid(reader->job, NOWHERE,
                   "%s holds no tests; a matrix has a header such as 'test,r1,r2', and then a row "
                   "for each test",
                   reader->file->name);
  matrix->header = rows->items[at];
  matrix->rows = rows->items + at + 1;
  matrix->tests = rows->count - at - 1;
  text_list *headings = &matrix->header.cells;
  while (!*headings->items[headings->count - 1])
    headings->count--;
  bool has_costs = slice_is_word(slice_of(headings->items[1]), "cost"), only_bits = true;
  matrix->first_requirement = 1 + has_costs;
  matrix->requirements = headings->count - matrix->first_requirement;
  for (size_t i = 1; i < headings->count; i++)
    only_bits &= !strcmp(headings->items[i], "0") || !strcmp(headings->items[i], "1");
  if (only_bits || *headings->items[headings->count - 1] == TAIL_MARK)
    return invalid(reader->job, NOWHERE,
                   "%s has no header; start it with a line such as 'test,r1,r2'",
                   reader->file->name);
  return has_costs ? read_costs(reader) : CM_OK;
}

cm_status read_coverage_matrix(job *job, const char *path, const char *encoding,
                               coverage_matrix *matrix) {
  phase reading = phase_begin(job, "reading");
  matrix_condenser condenser = {job, .path = path};
  arena *scratch;
  grid rows;
  *matrix = (coverage_matrix){.cost_unit = 1};
  NEED(scratch = arena_child(job->arena));
  TRY(condense_file(&condenser, scratch));
  matrix_reader reader = {job, .runs = condenser.whole.runs, .matrix = matrix};
  slice rest = {condenser.whole.rest.bytes, condenser.whole.rest.size};
  TRY(source_decode(job, scratch, path, rest, encoding, &reader.file));
  TRY(read_grid(job, job->arena, reader.file, &rows));
  TRY(read_header(&reader, &rows));
  size_t stride = words_for(matrix->requirements);
  ALLOC(job->arena, matrix->bits, matrix->tests * stride);
  for (size_t i = 0; i < matrix->tests; i++)
    TRY(read_row(&reader, &matrix->rows[i], matrix->bits + i * stride));
  arena_free(scratch);
  phase_end(&reading, 0, "%zu tests, %zu requirements", matrix->tests, matrix->requirements);
  return CM_OK;
}
