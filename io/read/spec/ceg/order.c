/* Effects and nodes in an order in which they can be built: a depth-first search on a stack of its
   own, since a chain of nodes can be as long as the file. */
#include "io/read/spec/ceg/draft.h"

enum { UNSEEN, OPEN, DONE };
enum { CYCLE_NAMES_SHOWN = 12 };

/* A target, and how far the search has read the statements that set it. */
typedef struct target_visit {
  uint32_t symbol, statement, parts_read;
} target_visit;

typedef struct target_search {
  spec_draft *file;
  uint8_t *states; /* for each symbol */
  LIST(target_visit) path;
  index_list *order;
  bool cyclic;
} target_search;

/* The next use of an effect or a node in those statements, or NULL. */
static const expression *next_use(const spec_draft *file, target_visit *at) {
  const index_list *setters = &file->symbols.items[at->symbol].statements;
  for (; at->statement < setters->count; at->statement++, at->parts_read = 0) {
    const spec_statement *setter = &file->statements.items[setters->items[at->statement]];
    while (setter->first_reference + at->parts_read < setter->end_reference) {
      const expression *use = file->references.items[setter->first_reference + at->parts_read++];
      if (use->op == TERM_NAME && is_target(&file->symbols.items[use->index]))
        return use;
    }
  }
  return NULL;
}

static cm_status report_cycle(target_search *walk, const expression *use) {
  const symbol *symbols = walk->file->symbols.items;
  size_t start = walk->path.count - 1;
  while (walk->path.items[start].symbol != use->index)
    start--;
  buffer chain = {.arena = walk->file->scratch};
  size_t length = walk->path.count - start;
  for (size_t i = 0; i < MIN(length, CYCLE_NAMES_SHOWN); i++)
    buffer_format(&chain, "%s -> ", symbols[walk->path.items[start + i].symbol].name);
  if (length > CYCLE_NAMES_SHOWN)
    buffer_format(&chain, "(%s more) -> ", grouped(length - CYCLE_NAMES_SHOWN).text);
  const char *name = symbols[use->index].name, *names = buffer_string(&chain);
  NEED(names);
  send_error(walk->file->job, use->where, "'%s' depends on itself: %s%s; break this cycle", name,
             names, name);
  walk->cyclic = true;
  return draft_gives_up(walk->file) ? CM_INVALID : CM_OK;
}

static cm_status enter(target_search *walk, uint32_t symbol) {
  walk->states[symbol] = OPEN;
  PUSH(walk->file->scratch, walk->path, (target_visit){.symbol = symbol});
  return CM_OK;
}

static cm_status search_from(target_search *walk, uint32_t root) {
  TRY(enter(walk, root));
  while (walk->path.count > 0) {
    target_visit *at = &walk->path.items[walk->path.count - 1];
    const expression *use = next_use(walk->file, at);
    if (!use) {
      walk->states[at->symbol] = DONE;
      PUSH(walk->file->scratch, *walk->order, at->symbol);
      walk->path.count--;
      TRY(job_poll(walk->file->job));
    } else if (walk->states[use->index] == UNSEEN) {
      TRY(enter(walk, use->index));
    } else if (walk->states[use->index] == OPEN) {
      TRY(report_cycle(walk, use));
    }
  }
  return CM_OK;
}

static cm_status search_all(target_search *walk, symbol_kind kind) {
  for (uint32_t i = 0; i < walk->file->symbols.count; i++)
    if (walk->file->symbols.items[i].kind == kind && walk->states[i] == UNSEEN)
      TRY(search_from(walk, i));
  return CM_OK;
}

cm_status order_targets(spec_draft *file, index_list *order, size_t *needed) {
  target_search walk = {.file = file, .order = order};
  ALLOC(file->scratch, walk.states, file->symbols.count);
  TRY(search_all(&walk, SYMBOL_EFFECT));
  *needed = order->count;
  TRY(search_all(&walk, SYMBOL_NODE));
  return walk.cyclic ? CM_INVALID : CM_OK;
}
