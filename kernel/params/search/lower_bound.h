/* How few rows a complete suite can have. */
#pragma once

#include "kernel/params/encoding/space.h"

/* No suite that starts with the space's given rows is smaller than `*fewest`. `rows` must be a
   complete one, which tells what tuples are possible. */
cm_status fewest_rows(const space *space, const rowset *rows, size_t *fewest);
