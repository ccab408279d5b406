#include "base/arena.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

#ifdef CASEMILL_CHECK_MEMORY
/* Every array gets a block of its own, with poison after it, so that ASan sees an overrun. */
#include <sanitizer/asan_interface.h>
enum { OWN_BLOCK_FROM = 0 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { OWN_BLOCK_FROM = 2048 };
#endif

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 256 << 10 };

/* Stands right before its bytes, which start on a cache line. */
typedef struct block {
  struct block *next, **link;
  char *raw;
  size_t size;
} block;

enum { BLOCK_OVERHEAD = sizeof(block) + CACHE_LINE };

typedef struct deferred {
  struct deferred *next;
  void (*release)(void *);
  void *resource;
} deferred;

struct arena {
  arena *root, *parent, *children, *next, **link;
  block *blocks;
  deferred *deferred;
  char *chunk; /* small arrays are cut from this */
  size_t chunk_size, chunk_used;
  _Atomic uint64_t room; /* of the root */
};

static bool take_room(arena *owner, uint64_t size) {
  uint64_t room = atomic_load(&owner->root->room);
  while (size <= room)
    if (atomic_compare_exchange_weak(&owner->root->room, &room, room - size))
      return true;
  return false;
}

static void give_room(arena *owner, uint64_t size) { atomic_fetch_add(&owner->root->room, size); }

static size_t offset_in(const char *raw) {
  return sizeof(block) + (0 - ((uintptr_t)raw + sizeof(block))) % CACHE_LINE;
}

static void *link_block(block **link, char *raw, size_t size) {
  char *bytes = raw + offset_in(raw);
  block *header = (block *)bytes - 1;
  *header = (block){*link, link, raw, size};
  if (header->next)
    header->next->link = &header->next;
  *link = header;
  ASAN_POISON_MEMORY_REGION(bytes + size, BLOCK_OVERHEAD - offset_in(raw));
  return bytes;
}

/* calloc leaves large blocks untouched, so their pages land near the thread that first uses them.
 */
static void *add_block(arena *owner, size_t size) {
  if (size > PTRDIFF_MAX - BLOCK_OVERHEAD || !take_room(owner, size))
    return NULL;
  char *raw = calloc(1, size + BLOCK_OVERHEAD);
  if (!raw) {
    give_room(owner, size);
    return NULL;
  }
  return link_block(&owner->blocks, raw, size);
}

static void *grow_block(arena *owner, void *bytes, size_t size) {
  block old = ((block *)bytes)[-1];
  if (size <= old.size)
    return bytes;
  if (size > PTRDIFF_MAX - BLOCK_OVERHEAD || !take_room(owner, size - old.size))
    return NULL;
  size_t old_offset = offset_in(old.raw);
  ASAN_UNPOISON_MEMORY_REGION(old.raw, old.size + BLOCK_OVERHEAD);
  char *raw = realloc(old.raw, size + BLOCK_OVERHEAD);
  if (!raw) {
    give_room(owner, size - old.size);
    return NULL;
  }
  if (offset_in(raw) != old_offset)
    memmove(raw + offset_in(raw), raw + old_offset, old.size);
  *old.link = old.next;
  return link_block(old.link, raw, size);
}

arena *arena_new(uint64_t cap) {
  arena *root = calloc(1, sizeof *root);
  if (root) {
    root->root = root;
    atomic_init(&root->room, cap);
  }
  return root;
}

arena *arena_child(arena *parent) {
  /* The padding keeps the arenas of two workers off one cache line. */
  arena *child = calloc(1, sizeof *child + CACHE_LINE);
  if (!child)
    return NULL;
  child->root = parent->root;
  child->parent = parent;
  child->link = &parent->children;
  child->next = parent->children;
  if (child->next)
    child->next->link = &child->next;
  parent->children = child;
  return child;
}

arena *arena_parent(const arena *child) { return child->parent; }

/* Frees all but the block whose bytes are `spared`. */
static void release(arena *owner, const char *spared) {
  for (arena *child = owner->children, *next; child; child = next) {
    next = child->next;
    release(child, NULL);
    free(child);
  }
  for (const deferred *call = owner->deferred; call; call = call->next)
    call->release(call->resource);
  block *rest = owner->blocks;
  owner->children = NULL;
  owner->deferred = NULL;
  owner->blocks = NULL;
  uint64_t freed = 0;
  while (rest) {
    block header = *rest;
    if ((const char *)(rest + 1) == spared) {
      link_block(&owner->blocks, header.raw, header.size);
    } else {
      freed += header.size;
      free(header.raw);
    }
    rest = header.next;
  }
  if (freed)
    give_room(owner, freed);
}

void arena_clear(arena *arena) {
  release(arena, arena->chunk);
  if (arena->chunk)
    memset(arena->chunk, 0, arena->chunk_used);
  arena->chunk_used = 0;
}

void arena_free(arena *arena) {
  if (!arena)
    return;
  release(arena, NULL);
  if (arena->link)
    *arena->link = arena->next;
  if (arena->next)
    arena->next->link = arena->link;
  free(arena);
}

uint64_t arena_room(const arena *arena) { return atomic_load(&arena->root->room); }

static bool has_own_block(size_t bytes) { return bytes + 1 > OWN_BLOCK_FROM; }

void *arena_alloc(arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
    return NULL;
  if (has_own_block(bytes))
    return add_block(arena, bytes);
  size_t alignment = bytes >= CACHE_LINE ? CACHE_LINE : alignof(max_align_t);
  size_t start = (arena->chunk_used + alignment - 1) & ~(alignment - 1);
  if (start + bytes >= arena->chunk_size) {
    size_t chunk_size = MIN(MAX(2 * arena->chunk_size, FIRST_CHUNK), LARGEST_CHUNK);
    char *chunk = add_block(arena, chunk_size);
    if (!chunk)
      return NULL;
    arena->chunk = chunk;
    arena->chunk_size = chunk_size;
    start = 0;
  }
  arena->chunk_used = start + bytes;
  return arena->chunk + start;
}

void *arena_resize(arena *arena, void *items, size_t old_count, size_t new_count, size_t size) {
  size_t old_bytes = old_count * size, bytes;
  if (__builtin_mul_overflow(new_count, size, &bytes))
    return NULL;
  if (!items)
    return arena_alloc(arena, new_count, size);
  if (bytes <= old_bytes)
    return items;
  if (!has_own_block(old_bytes)) {
    void *moved = arena_alloc(arena, new_count, size);
    return moved ? memcpy(moved, items, old_bytes) : NULL;
  }
  char *grown = grow_block(arena, items, bytes);
  if (grown)
    memset(grown + old_bytes, 0, bytes - old_bytes);
  return grown;
}

void *arena_copy(arena *arena, const void *items, size_t count, size_t size) {
  void *copy = arena_alloc(arena, count, size);
  return copy && count ? memcpy(copy, items, count * size) : copy;
}

cm_status arena_defer(arena *arena, void (*release)(void *), void *resource) {
  deferred *call = arena_alloc(arena, 1, sizeof *call);
  if (!call) {
    release(resource);
    return CM_NO_MEMORY;
  }
  *call = (deferred){arena->deferred, release, resource};
  arena->deferred = call;
  return CM_OK;
}

cm_status arena_reserve(arena *arena, void *items, size_t *capacity, size_t needed, size_t size) {
  size_t wanted = MAX(needed, *capacity + *capacity / 2 + 4);
  void *array;
  memcpy(&array, items, sizeof array);
  NEED(array = arena_resize(arena, array, *capacity, wanted, size));
  memcpy(items, &array, sizeof array);
  *capacity = wanted;
  return CM_OK;
}
