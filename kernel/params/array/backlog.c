#include "kernel/params/array/backlog.h"

#include <string.h>

enum { FIRST_CAPACITY = 256, SLOTS_PER_ACCOUNT = 4 };

cm_status backlog_open(arena *arena, size_t stride, backlog *opened) {
  *opened = (backlog){.arena = arena, .capacity = FIRST_CAPACITY, .stride = stride};
  ALLOC(arena, opened->accounts, opened->capacity);
  return CM_OK;
}

void backlog_clear(backlog *book) {
  memset(book->accounts, 0, book->capacity * sizeof *book->accounts);
  book->count = book->missing.count = 0;
}

static cm_status grow(backlog *book) {
  const account *old = book->accounts;
  ALLOC(book->arena, book->accounts, 2 * book->capacity);
  book->capacity *= 2;
  for (size_t slot = 0; slot < book->capacity / 2; slot++)
    if (old[slot].weight)
      *backlog_find(book, old[slot].key) = old[slot];
  return CM_OK;
}

cm_status backlog_lose(backlog *book, uint64_t key, const literal *tuple, size_t size) {
  if (SLOTS_PER_ACCOUNT * book->count >= book->capacity)
    TRY(grow(book));
  size_t place = book->missing.count;
  account *own = backlog_find(book, key);
  book->count += !own->weight;
  *own = (account){key, own->weight + !own->weight, (uint32_t)place};
  RESERVE(book->arena, book->literals, (place + 1) * book->stride);
  PUSH(book->arena, book->missing, (missing_tuple){key, own->weight, (uint32_t)size});
  for (size_t i = 0; i < size; i++)
    book->literals.items[place * book->stride + i] = tuple[i];
  return CM_OK;
}

uint32_t backlog_regain(backlog *book, uint64_t key) {
  account *own = backlog_find(book, key);
  size_t place = own->place, last = --book->missing.count;
  own->weight = book->missing.items[place].weight;
  const missing_tuple *moved = &book->missing.items[last];
  backlog_find(book, moved->key)->place = (uint32_t)place;
  for (size_t i = 0; i < moved->size; i++)
    book->literals.items[place * book->stride + i] = backlog_tuple(book, last)[i];
  book->missing.items[place] = *moved;
  return own->weight;
}
