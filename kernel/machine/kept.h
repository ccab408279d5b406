/* The tests of --keep. */
#pragma once

#include "model/request.h"

/* Appends those that are still valid, with their ids and any data that they lack, and warns of the
   others. Does nothing without --keep. */
cm_status keep_valid_tours(const request *request, suite *tests);
