/* A job for one worker, which holds its messages back, so that they can be sent in the order of the
   work whichever thread was first. */
#pragma once

#include "base/job.h"

/* It must not be moved. */
typedef struct held_messages {
  job job;
  LIST(cm_message) messages;
  bool failed;
} held_messages;

/* All that the job takes is in `arena`. */
void hold_messages(job *parent, arena *arena, held_messages *held);

/* Sends them on, without excerpts. A line past `fixed_lines` moves down by `shift`; unless that is
   0, warnings about the others are left out, as they have been sent before. */
cm_status send_held_messages(job *parent, held_messages *held, uint32_t fixed_lines,
                             uint32_t shift);
