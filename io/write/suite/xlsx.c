/* A suite as an Excel workbook, in which every cell is text, a number or a date, and none a
 * formula. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xlsxwriter.h>

#include "io/write/escape.h"
#include "io/write/suite/sheet.h"
#include "model/date.h"

enum { EXACT_DIGITS = 15, WIDEST_COLUMN = 60, MOST_CHARACTERS = 32767 };

typedef struct workbook {
  job *job;
  lxw_workbook *book;
  lxw_worksheet *page;
  size_t *widths;
  size_t rows;
  const column **typed; /* for each column: the model's, if it has numbers or dates; else NULL */
  lxw_format *date_style, *place_styles[EXACT_DIGITS + 1];
} workbook;

/* Only a number that Excel shows just as it was typed: not 3.10, 007 or +1. */
static bool is_faithful_number(const char *text, double *number) {
  const char *digits = text + (*text == '-');
  size_t size = strlen(digits);
  bool fraction = strchr(digits, '.');
  return is_plain_number(slice_of(text)) && *text != '+' && size <= EXACT_DIGITS &&
         (*digits != '0' || digits[1] == '.' || !strcmp(text, "0")) &&
         !(fraction && digits[size - 1] == '0') && slice_to_real(slice_of(text), number);
}

/* The file format reads _x0041_ as "A", unless its underscore is spelt out. */
static const char *protect(arena *scratch, const char *text) {
  buffer out = {.arena = scratch};
  if (!strstr(text, "_x"))
    return text;
  for (; *text; text++) {
    buffer_char(&out, *text);
    if (!strncmp(text, "_x", 2) && strspn(text + 2, "0123456789abcdefABCDEF") == 4 &&
        text[6] == '_')
      buffer_text(&out, "x005F_");
  }
  return buffer_string(&out);
}

/* Excel counts days from 1900, and takes that for a leap year. */
enum { SERIAL_OF_1970 = 25569, FIRST_TRUE_SERIAL = 61 };

/* Sets the number of a cell that is to be one, and its style, which shows it as its text has it. */
static cm_status find_typed(workbook *to, const column *typed, const char *text, double *number,
                            lxw_format **style) {
  int64_t day;
  if (typed->type == COLUMN_DATE) {
    if (date_from_text(slice_of(text), &day) && day + SERIAL_OF_1970 >= FIRST_TRUE_SERIAL) {
      *number = (double)(day + SERIAL_OF_1970);
      *style = to->date_style;
    }
    return CM_OK;
  }
  const char *point = strchr(text, '.');
  if (!point || strlen(text + (*text == '-')) > EXACT_DIGITS + 1 ||
      !slice_to_real(slice_of(text), number))
    return CM_OK;
  size_t places = strlen(point + 1);
  if (!to->place_styles[places]) {
    char pattern[] = "0.000000000000000";
    pattern[2 + places] = '\0';
    NEED(to->place_styles[places] = workbook_add_format(to->book));
    format_set_num_format(to->place_styles[places], pattern);
  }
  *style = to->place_styles[places];
  return CM_OK;
}

static cm_status put_cell(workbook *to, arena *scratch, size_t column, const char *text,
                          lxw_format *style) {
  double number;
  if (to->rows >= LXW_ROW_MAX)
    return refuse(to->job, NOWHERE,
                  "a worksheet holds at most %s rows; take fewer tests with --limit, or write csv",
                  grouped(LXW_ROW_MAX).text);
  to->widths[column] = MAX(to->widths[column], text_width(slice_of(text)));
  NEED(text = protect(scratch, text));
  if (lxw_utf8_strlen(text) > MOST_CHARACTERS)
    return refuse(to->job, NOWHERE, "a worksheet's cell holds at most %s characters; write csv",
                  grouped(MOST_CHARACTERS).text);
  lxw_row_t row = (lxw_row_t)to->rows;
  lxw_format *number_style = NULL;
  if (!style && to->typed[column])
    TRY(find_typed(to, to->typed[column], text, &number, &number_style));
  lxw_error error =
      number_style || (!style && is_faithful_number(text, &number))
          ? worksheet_write_number(to->page, row, (lxw_col_t)column, number, number_style)
          : worksheet_write_string(to->page, row, (lxw_col_t)column, text, style);
  return error ? CM_NO_MEMORY : CM_OK;
}

static cm_status put_headings(workbook *to, arena *scratch, const suite_sheet *sheet) {
  lxw_format *styles[2];
  for (int expected = 0; expected < 2; expected++) {
    NEED(styles[expected] = workbook_add_format(to->book));
    format_set_bold(styles[expected]);
    format_set_bottom(styles[expected], LXW_BORDER_THIN);
    format_set_bg_color(styles[expected], expected ? 0xE2EFDA : 0xDDEBF7);
  }
  for (size_t i = 0; i < sheet->headings.count; i++) {
    const sheet_heading *each = &sheet->headings.items[i];
    TRY(put_cell(to, scratch, i, each->name, styles[each->expected]));
  }
  to->rows++;
  worksheet_freeze_panes(to->page, 1, 1);
  return CM_OK;
}

static cm_status find_typed_columns(workbook *to, const suite_sheet *sheet) {
  const layout *columns = sheet->request->columns;
  ALLOC(to->job->arena, to->typed, sheet->headings.count);
  for (size_t i = 0; i < columns->count; i++) {
    const column *each = &columns->items[i];
    if (each->type == COLUMN_NUMBER || each->type == COLUMN_DATE)
      to->typed[sheet->first_column + i] = each;
    if (each->type == COLUMN_DATE && !to->date_style) {
      NEED(to->date_style = workbook_add_format(to->book));
      format_set_num_format(to->date_style, "yyyy-mm-dd");
    }
  }
  return CM_OK;
}

static cm_status fill(workbook *to, const suite_sheet *sheet, const suite *tests) {
  size_t width = sheet->headings.count;
  arena *scratch;
  NEED(scratch = arena_child(to->job->arena));
  ALLOC(to->job->arena, to->widths, width);
  /* A fixed date, so that the same suite gives the same bytes. */
  NEED(!workbook_set_properties(to->book, &(lxw_doc_properties){.created = 946684800}));
  NEED(to->page = workbook_add_worksheet(to->book, "Tests"));
  TRY(find_typed_columns(to, sheet));
  TRY(put_headings(to, scratch, sheet));
  for (size_t t = 0; t < tests->tests.count; t++) {
    text_list cells;
    TRY(progress(to->job, "writing", (double)t / (double)tests->tests.count));
    arena_clear(scratch);
    TRY(sheet_rows(sheet, scratch, &tests->tests.items[t], &cells));
    for (size_t i = 0; i < cells.count; i++) {
      TRY(put_cell(to, scratch, i % width, cells.items[i], NULL));
      to->rows += (i + 1) % width == 0;
    }
  }
  for (size_t i = 0; i < width; i++)
    worksheet_set_column(to->page, (lxw_col_t)i, (lxw_col_t)i,
                         (double)MIN(to->widths[i], WIDEST_COLUMN) + 4, NULL);
  worksheet_autofilter(to->page, 0, 0, (lxw_row_t)to->rows - 1, (lxw_col_t)(width - 1));
  return CM_OK;
}

static void close_file(void *descriptor) { close(*(int *)descriptor); }

cm_status write_xlsx(const request *request, const suite_shape *shape, const suite *tests,
                     buffer *out) {
  suite_sheet sheet;
  TRY(sheet_open(request, shape, &sheet));
  if (sheet.headings.count > LXW_COL_MAX)
    return refuse(request->job, NOWHERE, "a worksheet holds at most %s columns; write csv",
                  grouped(LXW_COL_MAX).text);
  /* The library writes only to a path. This one is of a file in memory, which nothing outlives. */
  int *descriptor;
  const char *path;
  ALLOC(out->arena, descriptor, 1);
  *descriptor = memfd_create("workbook", MFD_CLOEXEC);
  TRY(arena_defer(out->arena, close_file, descriptor));
  NEED(path = text_format(out->arena, "/proc/self/fd/%d", *descriptor));
  if (access(path, W_OK))
    return fail(request->job, CM_IO_ERROR, "cannot write the workbook to %s: %s", path,
                strerror(errno));
  workbook to = {request->job,
                 .book = workbook_new_opt(path, &(lxw_workbook_options){.constant_memory = true})};
  NEED(to.book);
  cm_status status = fill(&to, &sheet, tests);
  lxw_error error = workbook_close(to.book);
  TRY(status);
  if (error)
    return fail(request->job, CM_IO_ERROR, "cannot write the workbook: %s", lxw_strerror(error));
  ssize_t size = lseek(*descriptor, 0, SEEK_END);
  char *bytes;
  NEED(bytes = buffer_room(out, (size_t)size));
  if (pread(*descriptor, bytes, (size_t)size, 0) != size)
    return fail(request->job, CM_IO_ERROR, "cannot read the workbook back: %s", strerror(errno));
  out->size += (size_t)size;
  return CM_OK;
}
