/* A worksheet's cells as CSV. */
#pragma once

#include "io/syntax/workbook/cell_text.h"

/* A line for each row, so that messages can name it. Each of several merged cells holds their text,
   unless it stands alone in its row, as a title does. */
cm_status put_worksheet(const workbook_tables *tables, const xmlNode *sheet, buffer *csv);
