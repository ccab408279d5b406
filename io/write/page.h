/* The frame of our self-contained HTML pages: no script, and nothing fetched. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

cm_status begin_page(buffer *out, slice title, const char *subtitle);
void end_page(buffer *out);

/* An element whose content is users' text. `tag` may hold attributes: "td class=name". */
void put_element(buffer *out, const char *tag, const char *text);
