#include "io/write/workbook.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xlsxwriter.h>

#include "io/syntax/csv.h"
#include "model/date.h"

enum { EXACT_DIGITS = 15, WIDEST_COLUMN = 60, MOST_CHARACTERS = 32767 };

struct workbook {
  job *job;
  arena *scratch;
  lxw_workbook *book;
  lxw_format *date_style, *place_styles[EXACT_DIGITS + 1];

  lxw_worksheet *page; /* the rest is of this sheet */
  const workbook_column *columns;
  size_t *widths;
  size_t width, rows;
};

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
static cm_status find_typed(workbook *to, column_type type, const char *text, double *number,
                            lxw_format **style) {
  int64_t day;
  if (type == COLUMN_DATE) {
    if (date_from_text(slice_of(text), &day) && day + SERIAL_OF_1970 >= FIRST_TRUE_SERIAL) {
      *number = (double)(day + SERIAL_OF_1970);
      if (!to->date_style) {
        NEED(to->date_style = workbook_add_format(to->book));
        format_set_num_format(to->date_style, "yyyy-mm-dd");
      }
      *style = to->date_style;
    }
    return CM_OK;
  }
  const char *point = strchr(text, '.');
  if (type != COLUMN_NUMBER || !point || strlen(text + (*text == '-')) > EXACT_DIGITS + 1 ||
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

static cm_status put_cell(workbook *to, size_t column, const char *text, lxw_format *style) {
  double number;
  if (to->rows >= LXW_ROW_MAX)
    return refuse(to->job, NOWHERE,
                  "a worksheet holds at most %s rows; take fewer tests with --limit, or write csv",
                  grouped(LXW_ROW_MAX).text);
  to->widths[column] = MAX(to->widths[column], text_width(slice_of(text)));
  NEED(text = protect(to->scratch, text));
  if (lxw_utf8_strlen(text) > MOST_CHARACTERS)
    return refuse(to->job, NOWHERE, "a worksheet's cell holds at most %s characters; write csv",
                  grouped(MOST_CHARACTERS).text);
  lxw_row_t row = (lxw_row_t)to->rows;
  lxw_format *number_style = NULL;
  if (!style)
    TRY(find_typed(to, to->columns[column].type, text, &number, &number_style));
  lxw_error error =
      number_style || (!style && is_faithful_number(text, &number))
          ? worksheet_write_number(to->page, row, (lxw_col_t)column, number, number_style)
          : worksheet_write_string(to->page, row, (lxw_col_t)column, text, style);
  return error ? CM_NO_MEMORY : CM_OK;
}

static void end_sheet(const workbook *to) {
  for (size_t i = 0; i < to->width; i++)
    worksheet_set_column(to->page, (lxw_col_t)i, (lxw_col_t)i,
                         (double)MIN(to->widths[i], WIDEST_COLUMN) + 4, NULL);
  if (to->width)
    worksheet_autofilter(to->page, 0, 0, (lxw_row_t)to->rows - 1, (lxw_col_t)(to->width - 1));
}

cm_status workbook_add_sheet(workbook *book, const char *name, const workbook_column *columns,
                             size_t count) {
  if (count > LXW_COL_MAX)
    return refuse(book->job, NOWHERE, "a worksheet holds at most %s columns; write csv",
                  grouped(LXW_COL_MAX).text);
  end_sheet(book);
  book->columns = columns;
  book->width = count;
  book->rows = 0;
  ALLOC(book->job->arena, book->widths, count);
  NEED(book->page = workbook_add_worksheet(book->book, name));
  lxw_format *styles[2];
  for (int expected = 0; expected < 2; expected++) {
    NEED(styles[expected] = workbook_add_format(book->book));
    format_set_bold(styles[expected]);
    format_set_bottom(styles[expected], LXW_BORDER_THIN);
    format_set_bg_color(styles[expected], expected ? 0xE2EFDA : 0xDDEBF7);
  }
  for (size_t i = 0; i < count; i++)
    TRY(put_cell(book, i, columns[i].heading, styles[columns[i].expected]));
  book->rows++;
  worksheet_freeze_panes(book->page, 1, 1);
  return CM_OK;
}

cm_status workbook_add_cells(workbook *book, const text_list *cells) {
  arena_clear(book->scratch);
  for (size_t i = 0; i < cells->count; i++) {
    TRY(put_cell(book, i % book->width, cells->items[i], NULL));
    book->rows += (i + 1) % book->width == 0;
  }
  return CM_OK;
}

static cm_status fill_book(workbook *to, workbook_filler *fill, const void *context) {
  NEED(to->scratch = arena_child(to->job->arena));
  /* A fixed date, so that the same cells give the same bytes. */
  NEED(!workbook_set_properties(to->book, &(lxw_doc_properties){.created = 946684800}));
  TRY(fill(to, context));
  end_sheet(to);
  return CM_OK;
}

static void close_file(void *descriptor) { close(*(int *)descriptor); }

cm_status write_workbook(job *job, workbook_filler *fill, const void *context, buffer *out) {
  /* The library writes only to a path. This one is of a file in memory, which nothing outlives. */
  int *descriptor;
  const char *path;
  ALLOC(out->arena, descriptor, 1);
  *descriptor = memfd_create("workbook", MFD_CLOEXEC);
  TRY(arena_defer(out->arena, close_file, descriptor));
  NEED(path = text_format(out->arena, "/proc/self/fd/%d", *descriptor));
  if (access(path, W_OK))
    return fail(job, CM_IO_ERROR, "cannot write the workbook to %s: %s", path, strerror(errno));
  workbook to = {job,
                 .book = workbook_new_opt(path, &(lxw_workbook_options){.constant_memory = true})};
  NEED(to.book);
  cm_status status = fill_book(&to, fill, context);
  lxw_error error = workbook_close(to.book);
  TRY(status);
  if (error)
    return fail(job, CM_IO_ERROR, "cannot write the workbook: %s", lxw_strerror(error));
  ssize_t size = lseek(*descriptor, 0, SEEK_END);
  char *bytes;
  NEED(bytes = buffer_room(out, (size_t)size));
  if (pread(*descriptor, bytes, (size_t)size, 0) != size)
    return fail(job, CM_IO_ERROR, "cannot read the workbook back: %s", strerror(errno));
  out->size += (size_t)size;
  return CM_OK;
}
