/* Memory that is freed all at once. Arenas form a tree under one cap: freeing an arena frees its
   children and runs its deferred calls, so an early return never leaks.

   An arena serves one thread at a time. Give each worker a child, made before the threads start. */
#pragma once

#include "base/status.h"

typedef struct arena arena;

/* Both return NULL when out of memory. */
arena *arena_new(uint64_t cap);
arena *arena_child(arena *parent);

arena *arena_parent(const arena *child);

/* Takes NULL too. */
void arena_free(arena *arena);

/* Frees all that the arena holds, and keeps it for further use. */
void arena_clear(arena *arena);

/* The bytes that the arena's tree may still take. */
uint64_t arena_room(const arena *arena);

/* Zeroed, and aligned for any type; from 64 bytes on, to a cache line. NULL when the size
   overflows or there is no room, and never for a count of 0. */
void *arena_alloc(arena *arena, size_t count, size_t size);

/* Moves an array of this arena into one of `new_count` items, zeroing the new ones. On failure it
   returns NULL and the old array stands. */
void *arena_resize(arena *arena, void *items, size_t old_count, size_t new_count, size_t size);

void *arena_copy(arena *arena, const void *items, size_t count, size_t size);

/* Calls `release(resource)` when the arena is freed; or at once, if it fails. */
cm_status arena_defer(arena *arena, void (*release)(void *), void *resource);

/* Makes room for `needed` items in the array that `items` points to; for RESERVE. */
cm_status arena_reserve(arena *arena, void *items, size_t *capacity, size_t needed, size_t size);

/* The macros below return CM_NO_MEMORY from the enclosing function when they fail. */

#define NEED(pointer)      \
  do {                     \
    if (!(pointer))        \
      return CM_NO_MEMORY; \
  } while (0)

#define ALLOC(arena, pointer, count) NEED((pointer) = arena_alloc(arena, count, sizeof *(pointer)))

/* A growing array, empty when zeroed. It must always grow in the same arena. */
#define LIST(type)          \
  struct {                  \
    type *items;            \
    size_t count, capacity; \
  }

#define RESERVE(arena, list, needed) \
  TRY((needed) <= (list).capacity    \
          ? CM_OK                    \
          : arena_reserve(arena, &(list).items, &(list).capacity, needed, sizeof *(list).items))

#define PUSH(arena, list, ...)                  \
  do {                                          \
    RESERVE(arena, list, (list).count + 1);     \
    (list).items[(list).count] = (__VA_ARGS__); \
    (list).count++;                             \
  } while (0)

#define COPY_LIST(arena, to, from)                                \
  do {                                                            \
    RESERVE(arena, to, (from).count);                             \
    for ((to).count = 0; (to).count < (from).count; (to).count++) \
      (to).items[(to).count] = (from).items[(to).count];          \
  } while (0)

typedef LIST(uint32_t) index_list;
typedef LIST(const char *) text_list;
