/* Sharing a job among ranks. Rank 0 hands out its parts as the others come free, and takes their
   bytes. */
#pragma once

#include "casemill.h"

/* Does part `index`, from 0, of `count`. */
typedef cm_status part_maker(void *context, int index, int count, const cm_output *output);

/* For rank 0. A failure ends every rank's process. */
void gather_parts(int ranks, int count, bool in_order, const cm_output *output);

/* For every other rank: returns once there are no more parts. `name` is that of the output. */
void make_parts(int count, const char *name, part_maker *make, void *context);

/* Ends the whole job with the exit status that goes with this failure; nothing for CM_OK. */
void abort_unless_ok(cm_status status);

/* An output that keeps its bytes. */
typedef struct store {
  char *bytes;
  size_t size, capacity;
} store;

cm_output store_output(store *kept, const char *name);

/* Moves a store's bytes from another rank to rank 0's output. */
void send_store(store *kept);
void receive_store(int rank, const cm_output *output);
