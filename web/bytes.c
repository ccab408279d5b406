#include "web/bytes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool bytes_add(bytes *all, const void *more, size_t size) {
  if (size > all->bound - all->size) {
    errno = EFBIG;
    return false;
  }
  if (size == 0)
    return true;
  if (all->size + size > all->capacity) {
    size_t capacity = 2 * (all->size + size);
    char *moved = realloc(all->start, capacity);
    if (!moved)
      return false;
    all->start = moved;
    all->capacity = capacity;
  }
  memcpy(all->start + all->size, more, size);
  all->size += size;
  return true;
}

bool bytes_read(bytes *all, int descriptor) {
  char chunk[16 << 10];
  ssize_t size;
  while ((size = read(descriptor, chunk, sizeof chunk)) > 0)
    if (!bytes_add(all, chunk, (size_t)size))
      return false;
  return size == 0;
}

void bytes_free(bytes *all) {
  free(all->start);
  *all = (bytes){.bound = all->bound};
}

uint64_t bytes_hash(const char *start, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ (unsigned char)start[i]) * 0x100000001b3;
  return hash;
}
