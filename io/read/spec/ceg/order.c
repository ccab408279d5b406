/* What statements set, in an order in which it can be built: a depth-first search on a stack of its
   own, since a chain of nodes can be as long as the file.

   A name depends on the statements that set it and on the values that they give it. A statement
   depends on its condition, and on the statement above it in its chain. */
#include "io/read/spec/ceg/draft.h"

enum { UNSEEN, OPEN, DONE };
enum { CYCLE_NAMES_SHOWN = 12 };

/* A vertex is a symbol or, from the number of symbols on, a statement. */
typedef struct vertex_visit {
  uint32_t vertex;
  uint32_t parts_read;       /* of a symbol, its setters; of a statement, 1 once it is begun */
  reference_span references; /* still to be followed */
  const expression *use;     /* by which the search came to a symbol; else NULL */
} vertex_visit;

typedef struct target_search {
  spec_draft *file;
  uint8_t *states; /* for each vertex */
  LIST(vertex_visit) path;
  index_list *order;
  bool cyclic;
} target_search;

static bool is_symbol(const target_search *walk, uint32_t vertex) {
  return vertex < walk->file->symbols.count;
}

/* The next vertex that this one depends on; its `vertex` is NO_INDEX after the last. */
static vertex_visit next_dependency(const target_search *walk, vertex_visit *at) {
  const spec_draft *file = walk->file;
  uint32_t symbols = (uint32_t)file->symbols.count;
  if (!is_symbol(walk, at->vertex) && at->parts_read++ == 0) {
    const spec_statement *line = &file->statements.items[at->vertex - symbols];
    at->references = line->references;
    if (line->before != NO_INDEX)
      return (vertex_visit){.vertex = symbols + line->before};
  }
  while (at->references.first < at->references.end) {
    const expression *use = file->references.items[at->references.first++];
    if ((use->op == TERM_NAME || use->op == TERM_VARIABLE) &&
        file->symbols.items[use->index].kind > SYMBOL_INPUT)
      return (vertex_visit){use->index, .use = use};
  }
  if (!is_symbol(walk, at->vertex) ||
      at->parts_read == file->symbols.items[at->vertex].setters.count)
    return (vertex_visit){.vertex = NO_INDEX};
  const setter *next = &file->symbols.items[at->vertex].setters.items[at->parts_read++];
  at->references = next->references;
  return (vertex_visit){.vertex = symbols + next->statement};
}

static cm_status report_cycle(target_search *walk, vertex_visit again) {
  const symbol *symbols = walk->file->symbols.items;
  const vertex_visit *end = walk->path.items + walk->path.count, *start = end - 1;
  while (start->vertex != again.vertex)
    start--;
  while (!is_symbol(walk, start->vertex))
    start++;
  buffer chain = {.arena = walk->file->scratch};
  size_t length = 0;
  for (const vertex_visit *link = start; link < end; link++)
    if (is_symbol(walk, link->vertex) && length++ < CYCLE_NAMES_SHOWN)
      buffer_format(&chain, "%s -> ", symbols[link->vertex].name);
  if (length > CYCLE_NAMES_SHOWN)
    buffer_format(&chain, "(%s more) -> ", grouped(length - CYCLE_NAMES_SHOWN).text);
  const char *name = symbols[start->vertex].name, *names = buffer_string(&chain);
  NEED(names);
  send_error(walk->file->job, (again.use ? again.use : start->use)->where,
             "'%s' depends on itself: %s%s; break this cycle", name, names, name);
  walk->cyclic = true;
  return draft_gives_up(walk->file) ? CM_INVALID : CM_OK;
}

static cm_status enter(target_search *walk, vertex_visit next) {
  walk->states[next.vertex] = OPEN;
  PUSH(walk->file->scratch, walk->path, next);
  return CM_OK;
}

static cm_status search_from(target_search *walk, uint32_t root) {
  TRY(enter(walk, (vertex_visit){.vertex = root}));
  while (walk->path.count > 0) {
    vertex_visit *at = &walk->path.items[walk->path.count - 1];
    vertex_visit next = next_dependency(walk, at);
    if (next.vertex == NO_INDEX) {
      walk->states[at->vertex] = DONE;
      if (is_symbol(walk, at->vertex))
        PUSH(walk->file->scratch, *walk->order, at->vertex);
      walk->path.count--;
      TRY(job_poll(walk->file->job));
    } else if (walk->states[next.vertex] == UNSEEN) {
      TRY(enter(walk, next));
    } else if (walk->states[next.vertex] == OPEN) {
      TRY(report_cycle(walk, next));
    }
  }
  return CM_OK;
}

static cm_status search_all(target_search *walk, symbol_kind kind, symbol_kind other_kind) {
  for (uint32_t i = 0; i < walk->file->symbols.count; i++) {
    symbol_kind own = walk->file->symbols.items[i].kind;
    if ((own == kind || own == other_kind) && walk->states[i] == UNSEEN)
      TRY(search_from(walk, i));
  }
  return CM_OK;
}

cm_status order_targets(spec_draft *file, index_list *order, size_t *needed) {
  target_search walk = {.file = file, .order = order};
  ALLOC(file->scratch, walk.states, file->symbols.count + file->statements.count);
  TRY(search_all(&walk, SYMBOL_EFFECT, SYMBOL_OUTPUT));
  *needed = order->count;
  TRY(search_all(&walk, SYMBOL_NODE, SYMBOL_LET));
  return walk.cyclic ? CM_INVALID : CM_OK;
}
