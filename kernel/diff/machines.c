/* The shortest tour that tells two machines apart, by breadth-first search of the product of their
   subset automata. A variable gets its value only when something depends on it. */
#include <assert.h>

#include "base/phase.h"
#include "kernel/diff/machine_pair.h"

enum { LIMIT_PAIRS = 1000000 }; /* of places in the two machines, that a search visits */

typedef struct product_node {
  const struct product_node *parent;
  const char *step; /* that leads here; NULL where only a variable has got its value */
  const cell *data;
  configuration_set at[VERSIONS];
  bool allowed; /* the requirements of both hold, whatever the open variables are */
} product_node;

typedef LIST(const product_node *) node_list;

typedef struct parting_search {
  machine_pair *pair;
  arena *arena, *scratch;
  map visited;
  node_list level, next_level;
  size_t depth;
  difference *told; /* once the machines have parted */
} parting_search;

static cm_status tell(parting_search *search, const product_node *last, const char *action,
                      const char *does[VERSIONS]) {
  assert(last);
  const machine_pair *pair = search->pair;
  arena *arena = pair->task->found->arena;
  difference *told;
  ALLOC(arena, told, 1);
  search->told = told;
  told->steps.count = told->steps.capacity = action != NULL;
  for (const product_node *at = last; at; at = at->parent)
    told->steps.count += at->step != NULL;
  told->subject = told->steps.count ? "tour" : "validity";
  ALLOC(arena, told->steps.items, told->steps.count);
  size_t left = told->steps.count;
  if (action)
    NEED(told->steps.items[--left] = text_copy(arena, slice_of(action)));
  for (const product_node *at = last; at; at = at->parent)
    if (at->step)
      NEED(told->steps.items[--left] = text_copy(arena, slice_of(at->step)));
  for (size_t i = 0; i < pair->variables.count; i++) {
    const variable *each = &pair->variables.items[i];
    if (last->data[i] != CELL_NONE)
      PUSH(arena, told->example, (named_value){each->name, each->values.items[last->data[i]]});
  }
  for (version side = 0; side < VERSIONS; side++)
    NEED(told->of[side].value = text_copy(arena, slice_of(does[side])));
  return CM_OK;
}

/* Keeps a copy of the node, unless its like has been seen. */
static cm_status visit(parting_search *search, product_node node, node_list *level) {
  const machine_pair *pair = search->pair;
  buffer key = {.arena = search->scratch};
  size_t known = search->visited.count;
  buffer_char(&key, (char)node.allowed);
  buffer_add(&key, node.data, pair->variables.count * sizeof *node.data);
  buffer_add(&key, &node.at[OLD_VERSION].count, sizeof(size_t));
  for (version side = 0; side < VERSIONS; side++)
    for (size_t i = 0; i < node.at[side].count; i++)
      buffer_add(&key, node.at[side].items[i], configuration_size(pair, side) * sizeof(int64_t));
  TRY(buffer_status(&key));
  TRY(map_intern(&search->visited, (slice){key.bytes, key.size}, &(uint32_t){0}));
  if (search->visited.count == known)
    return CM_OK;
  for (version side = 0; side < VERSIONS; side++) {
    configuration_set own = node.at[side];
    ALLOC(search->arena, node.at[side].items, own.count);
    for (size_t i = 0; i < own.count; i++)
      NEED(node.at[side].items[i] = arena_copy(search->arena, own.items[i],
                                               configuration_size(pair, side), sizeof(int64_t)));
  }
  if (node.step)
    NEED(node.step = text_copy(search->arena, slice_of(node.step)));
  const product_node *kept;
  NEED(kept = arena_copy(search->arena, &node, 1, sizeof node));
  PUSH(search->arena, *level, kept);
  return CM_OK;
}

static cm_status try_each_value(parting_search *search, const product_node *node,
                                uint32_t variable) {
  size_t width = search->pair->variables.count;
  for (size_t value = 0; value < search->pair->variables.items[variable].values.count; value++) {
    product_node child = {
        node, NULL, NULL, {node->at[OLD_VERSION], node->at[NEW_VERSION]}, node->allowed};
    cell *data;
    NEED(child.data = data = arena_copy(search->arena, node->data, width, sizeof *data));
    data[variable] = (cell)value;
    TRY(visit(search, child, &search->level));
  }
  return CM_OK;
}

static cm_status judge_data(parting_search *search, const product_node *node) {
  uint32_t wanted = NO_INDEX;
  const char *does[VERSIONS];
  tribool holds[VERSIONS];
  for (version side = 0; side < VERSIONS; side++) {
    holds[side] = requirements_hold(search->pair, side, node->data, &wanted);
    does[side] = holds[side] == TRUTH_YES ? "valid" : "breaks a requirement";
  }
  if (wanted != NO_INDEX)
    return try_each_value(search, node, wanted);
  if (holds[OLD_VERSION] != holds[NEW_VERSION])
    return tell(search, node, NULL, does);
  product_node allowed = *node;
  allowed.allowed = true;
  return holds[OLD_VERSION] == TRUTH_YES ? visit(search, allowed, &search->level) : CM_OK;
}

/* One version has a move that the other lacks, unless an argument that is still open explains it.
 */
static cm_status part_ways(parting_search *search, const product_node *node,
                           const move_list moves[VERSIONS], const char *action) {
  const char *does[VERSIONS];
  for (version side = 0; side < VERSIONS; side++) {
    for (size_t i = 0; i < moves[side].count && !search->pair->by_text; i++) {
      uint32_t open = open_argument(search->pair, side, &moves[side].items[i], node->data);
      if (open != NO_INDEX && !strcmp(moves[side].items[i].action, action))
        return try_each_value(search, node, open);
    }
    NEED(does[side] = responses_to(search->scratch, &moves[side], action));
  }
  return tell(search, node, action, does);
}

/* Takes the moves from `*next` on that are seen as `label` is, and gathers where they lead. */
static cm_status take_moves(arena *arena, const move_list *moves, const machine_move *label,
                            size_t *next, configuration_set *targets) {
  for (; *next < moves->count && !compare_moves(&moves->items[*next], label); ++*next)
    PUSH(arena, *targets, moves->items[*next].to);
  return CM_OK;
}

static cm_status follow(parting_search *search, product_node child) {
  bool ends[VERSIONS];
  for (version side = 0; side < VERSIONS; side++)
    ends[side] = may_end(search->pair, side, &child.at[side]);
  if (ends[OLD_VERSION] == ends[NEW_VERSION])
    return visit(search, child, &search->next_level);
  const char *texts[] = {"must go on", "may end here"};
  return tell(search, &child, NULL, (const char *[]){texts[ends[0]], texts[ends[1]]});
}

static cm_status expand(parting_search *search, const product_node *node) {
  move_list moves[VERSIONS];
  uint32_t wanted = NO_INDEX;
  size_t next[VERSIONS] = {0};
  LIST(product_node) children = {0};
  for (version side = 0; side < VERSIONS; side++)
    TRY(list_moves(search->pair, side, &node->at[side], node->data, search->scratch, &moves[side],
                   &wanted));
  if (wanted != NO_INDEX)
    return try_each_value(search, node, wanted);
  while (next[OLD_VERSION] < moves[OLD_VERSION].count ||
         next[NEW_VERSION] < moves[NEW_VERSION].count) {
    const machine_move *label = NULL;
    for (version side = 0; side < VERSIONS; side++)
      if (next[side] < moves[side].count &&
          (!label || compare_moves(&moves[side].items[next[side]], label) < 0))
        label = &moves[side].items[next[side]];
    product_node child = {node, .data = node->data, .allowed = true};
    for (version side = 0; side < VERSIONS; side++)
      TRY(take_moves(search->scratch, &moves[side], label, &next[side], &child.at[side]));
    if (!child.at[OLD_VERSION].count || !child.at[NEW_VERSION].count)
      return part_ways(search, node, moves, label->action);
    NEED(child.step = text_format(search->scratch, "%s%s", label->action, label->response));
    PUSH(search->scratch, children, child);
  }
  for (size_t i = 0; i < children.count && !search->told; i++)
    TRY(follow(search, children.items[i]));
  return CM_OK;
}

/* It has seen all that there is if it ends with nothing told and no node left in `level`. */
static cm_status search_product(machine_pair *pair, parting_search *search) {
  job *job = pair->task->job;
  *search = (parting_search){pair, .arena = arena_child(job->arena)};
  NEED(search->visited.arena = search->arena);
  NEED(search->scratch = arena_child(search->arena));
  product_node root = {.allowed = pair->by_text};
  cell *data;
  ALLOC(search->arena, data, pair->variables.count);
  memset(data, 0xff, pair->variables.count * sizeof *data);
  root.data = data;
  for (version side = 0; side < VERSIONS; side++)
    TRY(first_configuration(pair, side, search->scratch, &root.at[side]));
  TRY(visit(search, root, &search->level));
  for (; search->level.count; search->depth++) {
    for (size_t i = 0; i < search->level.count; i++) {
      const product_node *node = search->level.items[i];
      arena_clear(search->scratch);
      TRY(progress(job, "searching for a tour", -1));
      TRY(node->allowed ? expand(search, node) : judge_data(search, node));
      if (search->told || search->visited.count > LIMIT_PAIRS)
        return CM_OK;
    }
    node_list done = search->level;
    search->level = search->next_level;
    search->next_level = done;
    search->next_level.count = 0;
  }
  return CM_OK;
}

/* Machines whose guards and updates read alike need no values tried, which settles even those with
   counters that have no bound. */
static cm_status find_parting_tour(machine_pair *pair) {
  const diff_task *task = pair->task;
  parting_search search;
  phase timed = phase_begin(task->job, "product search");
  TRY(declare_alike(pair, task->job->arena, &pair->by_text));
  TRY(search_product(pair, &search));
  if (pair->by_text && search.level.count) {
    arena_free(search.arena);
    pair->by_text = false;
    TRY(search_product(pair, &search));
  }
  pair->by_text = false;
  phase_end(&timed, search.visited.count, "%zu steps deep", search.depth);
  if (search.told && has_room(task))
    PUSH(task->found->arena, task->found->differences, *search.told);
  task->found->unsettled = !search.told && search.level.count;
  if (task->found->unsettled)
    warn(task->job, "unsettled", NOWHERE,
         "no tour of up to %s steps tells the two apart, but their counters and variables give "
         "more than the limit of %s cases to try",
         grouped(search.depth).text, grouped(LIMIT_PAIRS).text);
  arena_free(search.arena);
  return CM_OK;
}

cm_status diff_machines(const diff_task *task) {
  machine_pair pair;
  TRY(pair_machines(task, &pair));
  TRY(find_parting_tour(&pair));
  return task->tests ? find_stale_tours(&pair) : CM_OK;
}
