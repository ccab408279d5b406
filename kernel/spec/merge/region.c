#include "kernel/spec/merge/region.h"

#include "base/map.h"

/* Each holds the number of the last search that found it so. */
struct probe_mark {
  uint32_t apart, meets, reached;
};

static cm_status copy_node(map *copied, const diagram *dd, bdd function, region *copy,
                           uint32_t *index) {
  slice key = {(const char *)&function, sizeof function};
  *index = bdd_is_constant(function) ? function : map_find(copied, key);
  if (*index != NO_INDEX)
    return CM_OK;
  region_node node = {.level = diagram_level(dd, function)};
  for (int value = 0; value < 2; value++)
    TRY(copy_node(copied, dd, diagram_cofactor(dd, function, node.level, value), copy,
                  &node.branch[value]));
  *index = (uint32_t)copy->nodes.count;
  PUSH(copied->arena, copy->nodes, node);
  return map_intern(copied, key, index);
}

cm_status region_copy(arena *arena, const diagram *dd, bdd function, region *copy) {
  *copy = (region){.levels = dd->variable_count};
  for (int constant = 0; constant < 2; constant++)
    PUSH(arena, copy->nodes, (region_node){.level = (uint32_t)dd->variable_count});
  map copied = {.arena = arena};
  return copy_node(&copied, dd, function, copy, &copy->root);
}

cm_status region_function(const region *shape, diagram *dd, bdd *function) {
  bdd *built;
  ALLOC(dd->arena, built, shape->nodes.count);
  built[1] = BDD_TRUE;
  for (size_t i = 2; i < shape->nodes.count; i++) {
    const region_node *node = &shape->nodes.items[i];
    built[i] = diagram_branch(dd, node->level, built[node->branch[0]], built[node->branch[1]]);
  }
  *function = built[shape->root];
  return dd->status;
}

cm_status probe_open(arena *arena, const region *searched, probe *opened) {
  *opened = (probe){.region = searched};
  ALLOC(arena, opened->marks, searched->nodes.count);
  ALLOC(arena, opened->free_until, searched->levels + 1);
  ALLOC(arena, opened->possible, cube_width(searched->levels));
  return CM_OK;
}

static void begin_search(probe *search) {
  if (++search->search == 0) {
    memset(search->marks, 0, search->region->nodes.count * sizeof *search->marks);
    search->search = 1;
  }
  search->marks[0].apart = search->marks[1].meets = search->search;
}

static bool meets_below(probe *search, uint32_t index, const uint64_t *cube) {
  struct probe_mark *mark = &search->marks[index];
  if (mark->apart == search->search)
    return false;
  if (mark->meets == search->search)
    return true;
  search->steps++;
  const region_node *node = &search->region->nodes.items[index];
  for (int value = 0; value < 2; value++) {
    if (cube_allows(cube, node->level, value) && meets_below(search, node->branch[value], cube)) {
      mark->meets = search->search;
      return true;
    }
  }
  mark->apart = search->search;
  return false;
}

bool probe_meets(probe *search, const uint64_t *cube) {
  begin_search(search);
  return meets_below(search, search->region->root, cube);
}

bool probe_narrow(probe *search, uint64_t *cube) {
  if (!probe_meets(search, cube))
    return false;
  for (uint32_t index = search->region->root; index > 1;) {
    const region_node *node = &search->region->nodes.items[index];
    bool value = !cube_allows(cube, node->level, false) ||
                 search->marks[node->branch[0]].meets != search->search;
    bit_set(cube, literal_of(node->level, value));
    index = node->branch[value];
  }
  return true;
}

/* Follows every path that meets the cube, having come to node `index` from above `level`. */
static void find_possible(probe *search, uint32_t index, uint32_t level, const uint64_t *cube) {
  const region_node *node = &search->region->nodes.items[index];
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

void probe_add_implied(probe *search, uint64_t *cube) {
  size_t levels = search->region->levels;
  memset(search->free_until, 0, (levels + 1) * sizeof *search->free_until);
  memset(search->possible, 0, cube_width(levels) * sizeof *search->possible);
  begin_search(search);
  find_possible(search, search->region->root, 0, cube);
  for (size_t level = 0, free_until = 0; level < levels; level++) {
    free_until = MAX(free_until, search->free_until[level]);
    for (int value = 0; level >= free_until && value < 2; value++)
      if (!bit_get(search->possible, literal_of(level, !value)))
        bit_set(cube, literal_of(level, value));
  }
}

static void find_vital(probe *search, uint32_t index, const uint64_t *cube, uint64_t *vital) {
  if (index <= 1 || search->marks[index].reached == search->search)
    return;
  search->marks[index].reached = search->search;
  search->steps++;
  const region_node *node = &search->region->nodes.items[index];
  for (int value = 0; value < 2; value++) {
    size_t barrier = literal_of(node->level, !value);
    if (!bit_get(cube, barrier))
      find_vital(search, node->branch[value], cube, vital);
    else if (!bit_get(vital, barrier) && meets_below(search, node->branch[value], cube))
      bit_set(vital, barrier);
  }
}

void probe_vital_literals(probe *search, const uint64_t *cube, uint64_t *vital) {
  memset(vital, 0, cube_width(search->region->levels) * sizeof *vital);
  begin_search(search);
  find_vital(search, search->region->root, cube, vital);
}
