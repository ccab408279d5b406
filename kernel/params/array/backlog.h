/* The tuples that the search has had to do without at some time, each with a weight that grows for
   as long as it is missing. Any other tuple weighs 1 and takes no memory. */
#pragma once

#include "kernel/params/array/space.h"

/* A tuple's key is the sum of its literals' keys and one for its layer. */
typedef struct account {
  uint64_t key;
  uint32_t weight; /* 0 in an empty slot */
  uint32_t place;  /* among the missing, while it is */
} account;

typedef struct missing_tuple {
  uint64_t key;
  uint32_t weight;
  uint32_t size;
} missing_tuple;

typedef struct backlog {
  arena *arena;
  account *accounts; /* a hash table */
  size_t count, capacity;
  LIST(missing_tuple) missing;
  index_list literals; /* `stride` for each missing tuple */
  size_t stride;
} backlog;

/* `stride` is the size of the longest tuple. */
cm_status backlog_open(arena *arena, size_t stride, backlog *opened);

/* Nothing is missing, and every tuple weighs 1. */
void backlog_clear(backlog *book);

/* The tuple's slot, which is empty if it has never been missing. */
static inline account *backlog_find(const backlog *book, uint64_t key) {
  size_t slot = key & (book->capacity - 1);
  while (book->accounts[slot].weight && book->accounts[slot].key != key)
    slot = (slot + 1) & (book->capacity - 1);
  return &book->accounts[slot];
}

/* Of a tuple that is not missing. */
static inline uint32_t backlog_weight(const backlog *book, uint64_t key) {
  uint32_t weight = backlog_find(book, key)->weight;
  return weight + !weight;
}

static inline const literal *backlog_tuple(const backlog *book, size_t place) {
  return book->literals.items + place * book->stride;
}

cm_status backlog_lose(backlog *book, uint64_t key, const literal *tuple, size_t size);

/* Returns the tuple's weight. */
uint32_t backlog_regain(backlog *book, uint64_t key);
