/* The files that Embed.cmake compiles into the program. */
#pragma once

#include <stddef.h>

typedef struct asset {
  const char *path;
  const unsigned char *bytes;
  size_t size;
} asset;

/* Each ends with a NULL path. */
extern const asset page_files[], example_files[];
