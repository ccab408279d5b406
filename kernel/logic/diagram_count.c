/* Exact model counts. A node's count is over all variables, so it is the mean of its branches'. */
#include <gmp.h>
#include <string.h>

#include "base/bits.h"
#include "kernel/logic/diagram.h"

/* Counts of one width. A node holds a slot only until its last parent is counted, since with
   thousands of variables each count takes kilobytes. */
typedef struct diagram_counting {
  const diagram *dd;
  arena *arena;
  size_t limbs;
  uint64_t *all;     /* 2^variables */
  uint64_t *operand; /* room for one negated count */
  uint32_t *uses, *slot_of;
  LIST(uint64_t) slots;
  index_list free_slots;
} diagram_counting;

uint32_t *diagram_uses(arena *arena, const diagram *dd, const bdd *functions, size_t count) {
  uint32_t *uses = arena_alloc(arena, dd->node_count, sizeof *uses);
  if (!uses)
    return NULL;
  for (size_t i = 0; i < count; i++)
    uses[functions[i] / 2]++;
  for (size_t index = dd->node_count - 1; index > 0; index--)
    if (uses[index]) {
      uses[dd->nodes[index].low / 2]++;
      uses[dd->nodes[index].high / 2]++;
    }
  return uses;
}

static uint64_t *slot(const diagram_counting *sums, size_t index) {
  return sums->slots.items + sums->slot_of[index] * sums->limbs;
}

/* Valid until the next call. */
static uint64_t *models_of(diagram_counting *sums, bdd f) {
  if (!(f & 1))
    return slot(sums, f / 2);
  mpn_sub_n(sums->operand, sums->all, slot(sums, f / 2), (mp_size_t)sums->limbs);
  return sums->operand;
}

static cm_status take_slot(diagram_counting *sums, size_t index) {
  if (sums->free_slots.count) {
    sums->slot_of[index] = sums->free_slots.items[--sums->free_slots.count];
    return CM_OK;
  }
  sums->slot_of[index] = (uint32_t)(sums->slots.count / sums->limbs);
  RESERVE(sums->arena, sums->slots, sums->slots.count + sums->limbs);
  sums->slots.count += sums->limbs;
  return CM_OK;
}

static cm_status release(diagram_counting *sums, bdd f) {
  if (--sums->uses[f / 2] == 0)
    PUSH(sums->arena, sums->free_slots, sums->slot_of[f / 2]);
  return CM_OK;
}

static cm_status count_nodes(diagram_counting *sums) {
  TRY(take_slot(sums, 0));
  memset(slot(sums, 0), 0, sums->limbs * sizeof(uint64_t));
  for (size_t index = 1; index < sums->dd->node_count; index++) {
    if (!sums->uses[index])
      continue;
    const diagram_node *node = &sums->dd->nodes[index];
    TRY(job_poll(sums->dd->job));
    TRY(take_slot(sums, index));
    uint64_t *mean = slot(sums, index);
    mpn_add_n(mean, slot(sums, node->low / 2), models_of(sums, node->high), (mp_size_t)sums->limbs);
    mpn_rshift(mean, mean, (mp_size_t)sums->limbs, 1);
    TRY(release(sums, node->low));
    TRY(release(sums, node->high));
  }
  return CM_OK;
}

static cm_status count_functions(diagram_counting *sums, const bdd *functions, size_t count,
                                 arena *arena, natural *counts) {
  const diagram *dd = sums->dd;
  ALLOC(sums->arena, sums->all, sums->limbs);
  ALLOC(sums->arena, sums->operand, sums->limbs);
  NEED(sums->uses = diagram_uses(sums->arena, dd, functions, count));
  ALLOC(sums->arena, sums->slot_of, dd->node_count);
  bit_set(sums->all, dd->variable_count);
  TRY(count_nodes(sums));
  for (size_t i = 0; i < count; i++) {
    natural models = {.items = models_of(sums, functions[i]), .count = sums->limbs};
    while (models.count && !models.items[models.count - 1])
      models.count--;
    TRY(natural_add(arena, &counts[i], &models, 0));
  }
  return CM_OK;
}

cm_status diagram_count(const diagram *dd, const bdd *functions, size_t count, arena *arena,
                        natural *counts) {
  diagram_counting sums = {
      .dd = dd, .arena = arena_child(dd->arena), .limbs = words_for(dd->variable_count + 2)};
  NEED(sums.arena);
  cm_status status = count_functions(&sums, functions, count, arena, counts);
  arena_free(sums.arena);
  return status;
}
