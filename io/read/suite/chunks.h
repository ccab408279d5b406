/* A suite's file of any size, in chunks that each read as a file of its own: whole rows, after the
   lines down to the header. What cannot be cut, such as XML or UTF-16, is one chunk. */
#pragma once

#include "base/job.h"
#include "base/text.h"

typedef struct chunk_reader {
  const char *path;
  int file;
  buffer pending; /* read, and not yet handed out */
  bool at_end, is_json, is_whole;
  slice preamble; /* that each chunk but the first starts with */
  uint32_t preamble_lines;
  uint64_t size, taken; /* in bytes; the size is 0 if it is unknown */
} chunk_reader;

/* The path "-" is standard input. The reader lives as long as the job's arena, and stays in place.
 */
cm_status chunks_open(job *job, const char *path, chunk_reader *reader);

static inline bool chunks_remain(const chunk_reader *reader) {
  return !reader->at_end || reader->pending.size > 0;
}

/* The bytes are in the job's arena, and still to be decoded. */
cm_status chunks_next(job *job, chunk_reader *reader, slice *bytes);

/* Takes so many lines of the first chunk for the preamble. */
cm_status chunks_set_preamble(chunk_reader *reader, slice first, uint32_t lines);
