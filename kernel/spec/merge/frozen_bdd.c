#include "kernel/spec/merge/frozen_bdd.h"

#include "base/map.h"

/* Each holds the number of the last search that found it so. */
struct query_mark {
  uint32_t apart, meets, reached;
};

static cm_status copy_node(map *copied, const diagram *dd, bdd function, frozen_bdd *copy,
                           uint32_t *index) {
  slice key = {(const char *)&function, sizeof function};
  *index = bdd_is_constant(function) ? function : map_find(copied, key);
  if (*index != NO_INDEX)
    return CM_OK;
  frozen_node node = {.level = diagram_level(dd, function)};
  for (int value = 0; value < 2; value++)
    TRY(copy_node(copied, dd, diagram_cofactor(dd, function, node.level, value), copy,
                  &node.branch[value]));
  *index = (uint32_t)copy->nodes.count;
  PUSH(copied->arena, copy->nodes, node);
  return map_intern(copied, key, index);
}

cm_status bdd_freeze(arena *arena, const diagram *dd, bdd function, frozen_bdd *copy) {
  *copy = (frozen_bdd){.levels = dd->variable_count};
  for (int constant = 0; constant < 2; constant++)
    PUSH(arena, copy->nodes, (frozen_node){.level = (uint32_t)dd->variable_count});
  map copied = {.arena = arena};
  return copy_node(&copied, dd, function, copy, &copy->root);
}

cm_status bdd_thaw(const frozen_bdd *shape, diagram *dd, bdd *function) {
  bdd *built;
  ALLOC(dd->arena, built, shape->nodes.count);
  built[1] = BDD_TRUE;
  for (size_t i = 2; i < shape->nodes.count; i++) {
    const frozen_node *node = &shape->nodes.items[i];
    built[i] = diagram_branch(dd, node->level, built[node->branch[0]], built[node->branch[1]]);
  }
  *function = built[shape->root];
  return dd->status;
}

cm_status cube_query_open(arena *arena, const frozen_bdd *searched, cube_query *opened) {
  *opened = (cube_query){.function = searched};
  ALLOC(arena, opened->marks, searched->nodes.count);
  ALLOC(arena, opened->free_until, searched->levels + 1);
  ALLOC(arena, opened->possible, cube_width(searched->levels));
  return CM_OK;
}

static void begin_search(cube_query *search) {
  if (++search->search == 0) {
    memset(search->marks, 0, search->function->nodes.count * sizeof *search->marks);
    search->search = 1;
  }
  search->marks[0].apart = search->marks[1].meets = search->search;
}

static bool meets_below(cube_query *search, uint32_t index, const uint64_t *cube) {
  struct query_mark *mark = &search->marks[index];
  if (mark->apart == search->search)
    return false;
  if (mark->meets == search->search)
    return true;
  search->steps++;
  const frozen_node *node = &search->function->nodes.items[index];
  for (int value = 0; value < 2; value++) {
    if (cube_allows(cube, node->level, value) && meets_below(search, node->branch[value], cube)) {
      mark->meets = search->search;
      return true;
    }
  }
  mark->apart = search->search;
  return false;
}

bool query_meets(cube_query *search, const uint64_t *cube) {
  begin_search(search);
  return meets_below(search, search->function->root, cube);
}

bool query_narrow(cube_query *search, uint64_t *cube) {
  if (!query_meets(search, cube))
    return false;
  for (uint32_t index = search->function->root; index > 1;) {
    const frozen_node *node = &search->function->nodes.items[index];
    bool value = !cube_allows(cube, node->level, false) ||
                 search->marks[node->branch[0]].meets != search->search;
    bit_set(cube, literal_of(node->level, value));
    index = node->branch[value];
  }
  return true;
}

/* Follows every path that meets the cube, having come to node `index` from above `level`. */
static void find_possible(cube_query *search, uint32_t index, uint32_t level,
                          const uint64_t *cube) {
  const frozen_node *node = &search->function->nodes.items[index];
  search->free_until[level] = MAX(search->free_until[level], node->level);
  if (index <= 1 || search->marks[index].reached == search->search)
    return;
  search->marks[index].reached = search->search;
  search->steps++;
  for (int value = 0; value < 2; value++) {
    if (cube_allows(cube, node->level, value) && meets_below(search, node->branch[value], cube)) {
      bit_set(search->possible, literal_of(node->level, value));
      find_possible(search, node->branch[value], node->level + 1, cube);
    }
  }
}

void query_add_implied(cube_query *search, uint64_t *cube) {
  size_t levels = search->function->levels;
  memset(search->free_until, 0, (levels + 1) * sizeof *search->free_until);
  memset(search->possible, 0, cube_width(levels) * sizeof *search->possible);
  begin_search(search);
  find_possible(search, search->function->root, 0, cube);
  for (size_t level = 0, free_until = 0; level < levels; level++) {
    free_until = MAX(free_until, search->free_until[level]);
    for (int value = 0; level >= free_until && value < 2; value++)
      if (!bit_get(search->possible, literal_of(level, !value)))
        bit_set(cube, literal_of(level, value));
  }
}

static void find_vital(cube_query *search, uint32_t index, const uint64_t *cube, uint64_t *vital) {
  if (index <= 1 || search->marks[index].reached == search->search)
    return;
  search->marks[index].reached = search->search;
  search->steps++;
  const frozen_node *node = &search->function->nodes.items[index];
  for (int value = 0; value < 2; value++) {
    size_t barrier = literal_of(node->level, !value);
    if (!bit_get(cube, barrier))
      find_vital(search, node->branch[value], cube, vital);
    else if (!bit_get(vital, barrier) && meets_below(search, node->branch[value], cube))
      bit_set(vital, barrier);
  }
}

void query_essential_literals(cube_query *search, const uint64_t *cube, uint64_t *vital) {
  memset(vital, 0, cube_width(search->function->levels) * sizeof *vital);
  begin_search(search);
  find_vital(search, search->function->root, cube, vital);
}
