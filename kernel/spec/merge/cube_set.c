#include "kernel/spec/merge/cube_set.h"

#include "kernel/spec/merge/knobs.h"

cm_status cube_store_open(arena *arena, diagram *dd, cube_store *store) {
  *store = (cube_store){.arena = arena,
                        .dd = dd,
                        .known_covers.arena = arena,
                        .known_primes.arena = arena,
                        .known_differences.arena = arena};
  PUSH(arena, store->nodes, (cube_node){.level = (uint32_t)dd->variable_count, .size = 0});
  PUSH(arena, store->nodes, (cube_node){.level = (uint32_t)dd->variable_count, .size = 1});
  return CM_OK;
}

static cm_status add_node(cube_store *store, cube_node node, cube_set *added) {
  TRY(store->dd->status);
  if (store->dd->budget < STEPS_PER_CUBE_NODE)
    return CM_OVER_LIMIT;
  store->dd->budget -= STEPS_PER_CUBE_NODE;
  if (node.with[0] == NO_CUBES && node.with[1] == NO_CUBES) {
    *added = node.without;
    return CM_OK;
  }
  node.size = cube_set_size(store, node.with[0]) + cube_set_size(store, node.with[1]) +
              cube_set_size(store, node.without);
  *added = (cube_set)store->nodes.count;
  PUSH(store->arena, store->nodes, node);
  return CM_OK;
}

static slice key_of(const uint32_t *numbers, size_t count) {
  return (slice){(const char *)numbers, count * sizeof *numbers};
}

cm_status cover_irredundant(cube_store *store, bdd on, bdd allowed, cover *found) {
  diagram *dd = store->dd;
  TRY(dd->status);
  if (on == BDD_FALSE || allowed == BDD_TRUE) {
    *found = on == BDD_FALSE ? (cover){NO_CUBES, BDD_FALSE} : (cover){WIDEST_CUBE, BDD_TRUE};
    return CM_OK;
  }
  uint32_t key[] = {on, allowed}, known = map_find(&store->known_covers, key_of(key, 2));
  if (known != NO_INDEX) {
    *found = store->covers.items[known];
    return CM_OK;
  }

  uint32_t level = MIN(diagram_level(dd, on), diagram_level(dd, allowed));
  bdd within[] = {diagram_cofactor(dd, allowed, level, 0), diagram_cofactor(dd, allowed, level, 1)};
  bdd left = BDD_FALSE;
  cover with[2], without;
  for (int value = 0; value < 2; value++) {
    bdd side = diagram_cofactor(dd, on, level, value);
    bdd needs_literal = diagram_and(dd, side, bdd_not(within[!value]));
    TRY(cover_irredundant(store, needs_literal, within[value], &with[value]));
    left = diagram_or(dd, left, diagram_and(dd, side, bdd_not(with[value].function)));
  }
  bdd within_both = left == BDD_FALSE ? BDD_FALSE : diagram_and(dd, within[0], within[1]);
  TRY(cover_irredundant(store, left, within_both, &without));

  bdd low = diagram_or(dd, with[0].function, without.function);
  bdd high = diagram_or(dd, with[1].function, without.function);
  found->function = diagram_branch(dd, level, low, high);
  TRY(add_node(store, (cube_node){level, {with[0].cubes, with[1].cubes}, without.cubes, 0},
               &found->cubes));
  known = (uint32_t)store->covers.count;
  PUSH(store->arena, store->covers, *found);
  return map_intern(&store->known_covers, key_of(key, 2), &known);
}

/* The set as a node of `level`, which must be its own or above it. */
static cube_node node_at(const cube_store *store, cube_set cubes, uint32_t level) {
  cube_node own = store->nodes.items[cubes];
  return own.level == level ? own : (cube_node){.level = level, .without = cubes};
}

static cm_status subtract(cube_store *store, cube_set all, cube_set some, cube_set *rest) {
  if (all == some || all == NO_CUBES || some == NO_CUBES) {
    *rest = all == some ? NO_CUBES : all;
    return CM_OK;
  }
  uint32_t key[] = {all, some};
  *rest = map_find(&store->known_differences, key_of(key, 2));
  if (*rest != NO_INDEX)
    return CM_OK;
  uint32_t level = MIN(store->nodes.items[all].level, store->nodes.items[some].level);
  cube_node kept = node_at(store, all, level), taken = node_at(store, some, level);
  for (int value = 0; value < 2; value++)
    TRY(subtract(store, kept.with[value], taken.with[value], &kept.with[value]));
  TRY(subtract(store, kept.without, taken.without, &kept.without));
  TRY(add_node(store, kept, rest));
  return map_intern(&store->known_differences, key_of(key, 2), rest);
}

cm_status all_primes(cube_store *store, bdd allowed, size_t most, cube_set *primes) {
  diagram *dd = store->dd;
  TRY(dd->status);
  if (bdd_is_constant(allowed)) {
    *primes = allowed == BDD_TRUE ? WIDEST_CUBE : NO_CUBES;
    return CM_OK;
  }
  *primes = map_find(&store->known_primes, key_of(&allowed, 1));
  if (*primes != NO_INDEX)
    return CM_OK;

  cube_node node = {.level = diagram_level(dd, allowed)};
  bdd sides[] = {diagram_cofactor(dd, allowed, node.level, 0),
                 diagram_cofactor(dd, allowed, node.level, 1)};
  TRY(all_primes(store, diagram_and(dd, sides[0], sides[1]), most, &node.without));
  for (int value = 0; value < 2; value++) {
    TRY(all_primes(store, sides[value], most, &node.with[value]));
    TRY(subtract(store, node.with[value], node.without, &node.with[value]));
  }
  TRY(add_node(store, node, primes));
  /* No part of the recursion has more primes than the whole. */
  if (cube_set_size(store, *primes) > (double)most)
    return CM_OVER_LIMIT;
  return map_intern(&store->known_primes, key_of(&allowed, 1), primes);
}

static void list_from(const cube_store *store, cube_set cubes, const cube_list *list, size_t next) {
  for (; cubes > WIDEST_CUBE; cubes = store->nodes.items[cubes].without) {
    const cube_node *node = &store->nodes.items[cubes];
    for (int value = 0; value < 2; value++) {
      list_from(store, node->with[value], list, next);
      for (size_t end = next + (size_t)cube_set_size(store, node->with[value]); next < end; next++)
        bit_set(cube_at(list, next), literal_of(node->level, value));
    }
  }
}

void cube_set_list(const cube_store *store, cube_set cubes, const cube_list *list) {
  list_from(store, cubes, list, 0);
}
