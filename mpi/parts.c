#include "mpi/parts.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/terminal.h"

enum { PART_TAG, BYTES_TAG, NO_PART = -1 };

/* A rank works this far ahead of the output, and then waits for its turn. */
enum { MOST_HELD = 256 << 20, MESSAGE_BYTES = 1 << 20 };

void abort_unless_ok(cm_status status) {
  if (status != CM_OK)
    MPI_Abort(MPI_COMM_WORLD, exit_status(status));
}

static cm_status keep(void *context, const void *bytes, size_t size) {
  store *kept = context;
  if (kept->size + size > kept->capacity) {
    char *larger = realloc(kept->bytes, 2 * (kept->size + size));
    if (!larger)
      return CM_NO_MEMORY;
    *kept = (store){larger, kept->size, 2 * (kept->size + size)};
  }
  memcpy(kept->bytes + kept->size, bytes, size);
  kept->size += size;
  return CM_OK;
}

cm_output store_output(store *kept, const char *name) { return (cm_output){keep, kept, name, 0}; }

/* Synchronous, so that nothing piles up at rank 0. */
static void send_bytes(store *kept) {
  for (size_t done = 0; done < kept->size; done += MESSAGE_BYTES) {
    size_t left = kept->size - done;
    MPI_Ssend(kept->bytes + done, left < MESSAGE_BYTES ? (int)left : MESSAGE_BYTES, MPI_BYTE, 0,
              BYTES_TAG, MPI_COMM_WORLD);
  }
  kept->size = 0;
}

/* An empty message ends the bytes. */
void send_store(store *kept) {
  send_bytes(kept);
  MPI_Ssend(NULL, 0, MPI_BYTE, 0, BYTES_TAG, MPI_COMM_WORLD);
}

/* MPI's own wait would spin on a core that a working rank could use. */
static int await_message(int rank) {
  MPI_Status message;
  for (int arrived = 0, tries = 0;; tries += tries < 1000) {
    MPI_Iprobe(rank, BYTES_TAG, MPI_COMM_WORLD, &arrived, &message);
    if (arrived)
      return message.MPI_SOURCE;
    if (tries == 1000)
      nanosleep(&(struct timespec){0, 200000}, NULL);
  }
}

void receive_store(int rank, const cm_output *output) {
  static char bytes[MESSAGE_BYTES];
  for (int size = 1; size;) {
    MPI_Status message;
    MPI_Recv(bytes, MESSAGE_BYTES, MPI_BYTE, await_message(rank), BYTES_TAG, MPI_COMM_WORLD,
             &message);
    MPI_Get_count(&message, MPI_BYTE, &size);
    if (size)
      abort_unless_ok(output->write(output->context, bytes, (size_t)size));
  }
}

static void assign(int rank, int *next, int count) {
  int part = *next < count ? (*next)++ : NO_PART;
  MPI_Send(&part, 1, MPI_INT, rank, PART_TAG, MPI_COMM_WORLD);
}

void gather_parts(int ranks, int count, bool in_order, const cm_output *output) {
  int next = 0;
  for (int rank = 1; rank < ranks; rank++)
    assign(rank, &next, count);
  for (int part = 0; part < count; part++) {
    /* In order, a rank comes free when its part is written, so the turn goes round. */
    int rank = in_order ? 1 + part % (ranks - 1) : await_message(MPI_ANY_SOURCE);
    receive_store(rank, output);
    assign(rank, &next, count);
  }
}

static cm_status hold(void *context, const void *bytes, size_t size) {
  store *kept = context;
  if (kept->size + size > MOST_HELD)
    send_bytes(kept);
  return keep(kept, bytes, size);
}

void make_parts(int count, const char *name, part_maker *make, void *context) {
  store kept = {0};
  for (;;) {
    int part;
    MPI_Recv(&part, 1, MPI_INT, 0, PART_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (part == NO_PART)
      break;
    abort_unless_ok(make(context, part, count, &(cm_output){hold, &kept, name, 0}));
    send_store(&kept);
  }
  free(kept.bytes);
}
