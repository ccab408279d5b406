/* All that the page's menus offer, read from the library's tables and the examples. */
#pragma once

#include "web/server/model_file.h"

reply catalog_send(const model_file *file, struct MHD_Connection *connection);
