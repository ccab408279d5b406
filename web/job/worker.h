/* A process that does one job, under limits of time and memory, and exits.

   It reads a line of JSON, {"action", "name", "options", "window", "attached"}, then the bytes of
   each {"role", "name", "from", "size"} that is attached, and then the model's.
   It writes a line of JSON for each {"message"} and {"progress"}, then one with {"status",
   "summary", "figures", "size", "lines", "cut"}, and then the result's `size` bytes. */
#pragma once

#define WORKER_ARGUMENT "--worker"

/* Returns the exit status, which is 0 whenever the answer is complete. */
int worker_main(void);
