#include "kernel/logic/model_count.h"

#include "base/bits.h"
#include "base/map.h"
#include "kernel/logic/elimination.h"

/* What it costs to keep one item of a component. It also bounds the cache's memory. */
enum { STEPS_PER_ITEM = 8 };

/* Open variables that clauses connect. Its items are those, then the clauses among them that have
   lost a literal; together they determine what is left to satisfy. */
typedef struct component {
  size_t first_item, item_count, variable_count;
  wire decision;
} component;

/* A component being counted: the sum, over both decisions, of the product of what is left. */
typedef struct counting_frame {
  component whole;
  bool second;
  size_t trail_size, item_count, first_part, next_part;
  natural sum, product;
} counting_frame;

typedef struct model_counting {
  job *job;
  arena *arena;
  const cnf *clauses;
  uint64_t steps;
  bool *is_true; /* each literal */
  wire_list trail;
  index_list items;
  LIST(component) parts;
  LIST(counting_frame) frames;
  map known;
  LIST(natural) known_counts;
  uint64_t visit, *variable_visit, *clause_visit;
  uint32_t *rank, *score;
  index_list found;      /* the variables of the component being gathered */
  uint64_t *found_items; /* a bit for each of its items, which sorts them */
  size_t lowest_item, highest_item;
} model_counting;

static bool is_open(const model_counting *search, wire literal) {
  return !search->is_true[literal] && !search->is_true[wire_not(literal)];
}

static void assign(model_counting *search, wire literal) {
  assert(is_open(search, literal));
  search->is_true[literal] = true;
  search->trail.items[search->trail.count++] = literal;
}

/* Assigns the clause's last open literal, if it comes to that. False if the clause is broken. */
static bool enforce(model_counting *search, uint32_t clause) {
  const wire *at = search->clauses->literals.items + search->clauses->starts.items[clause];
  const wire *end = search->clauses->literals.items + search->clauses->starts.items[clause + 1];
  const wire *open = NULL;
  for (; at < end; at++) {
    search->steps++;
    if (search->is_true[wire_not(*at)])
      continue;
    if (search->is_true[*at] || open)
      return true;
    open = at;
  }
  if (open)
    assign(search, *open);
  return open;
}

static bool propagate(model_counting *search, size_t from) {
  const cnf *clauses = search->clauses;
  for (; from < search->trail.count; from++) {
    wire lost = wire_not(search->trail.items[from]);
    for (uint32_t u = clauses->first_use[lost]; u < clauses->first_use[lost + 1]; u++)
      if (!enforce(search, clauses->uses[u]))
        return false;
  }
  return true;
}

/* ---- Splitting ----------------------------------------------------------------------------- */

static void gather_item(model_counting *search, size_t item) {
  bit_set(search->found_items, item);
  search->lowest_item = MIN(search->lowest_item, item);
  search->highest_item = MAX(search->highest_item, item);
}

static void gather_variable(model_counting *search, uint32_t variable) {
  search->variable_visit[variable] = search->visit;
  search->score[variable] = 0;
  search->found.items[search->found.count++] = variable;
  gather_item(search, variable);
}

static void gather_clause(model_counting *search, uint32_t clause) {
  const wire *first = search->clauses->literals.items + search->clauses->starts.items[clause];
  const wire *end = search->clauses->literals.items + search->clauses->starts.items[clause + 1];
  search->clause_visit[clause] = search->visit;
  for (const wire *at = first; at < end; at++, search->steps++)
    if (search->is_true[*at])
      return;
  for (const wire *at = first; at < end; at++) {
    if (search->is_true[wire_not(*at)]) {
      gather_item(search, search->clauses->variables + clause);
      continue;
    }
    if (search->variable_visit[wire_gate(*at)] != search->visit)
      gather_variable(search, wire_gate(*at));
    search->score[wire_gate(*at)]++;
  }
}

static void gather(model_counting *search, uint32_t start) {
  const cnf *clauses = search->clauses;
  search->found.count = 0;
  search->lowest_item = search->highest_item = start;
  gather_variable(search, start);
  for (size_t next = 0; next < search->found.count; next++) {
    wire plain = gate_wire(search->found.items[next]);
    for (uint32_t u = clauses->first_use[plain]; u < clauses->first_use[plain + 2]; u++)
      if (search->clause_visit[clauses->uses[u]] != search->visit)
        gather_clause(search, clauses->uses[u]);
    search->steps += clauses->first_use[plain + 2] - clauses->first_use[plain];
  }
}

static bool is_counted(const model_counting *search, uint32_t variable) {
  return search->clauses->counted[variable];
}

/* A hidden variable only when no other is left; then by rank, then the one in most clauses. */
static wire choose_decision(const model_counting *search) {
  uint64_t best = 0;
  wire decision = WIRE_FALSE;
  for (size_t i = 0; i < search->found.count; i++) {
    uint32_t variable = search->found.items[i];
    uint64_t merit = (uint64_t)is_counted(search, variable) << 63 |
                     (uint64_t)search->rank[variable] << 32 | search->score[variable];
    if (merit > best) {
      best = merit;
      decision = gate_wire(variable);
    }
  }
  return decision;
}

static cm_status add_part(model_counting *search) {
  size_t first = search->items.count;
  for (size_t w = search->lowest_item / WORD_BITS; w <= search->highest_item / WORD_BITS; w++) {
    for (uint64_t *word = &search->found_items[w]; *word; *word &= *word - 1)
      PUSH(search->arena, search->items, (uint32_t)(w * WORD_BITS + lowest_one(*word)));
    search->steps++;
  }
  size_t count = search->items.count - first;
  search->steps += STEPS_PER_ITEM * count;
  PUSH(search->arena, search->parts,
       (component){first, count, search->found.count, choose_decision(search)});
  return CM_OK;
}

/* Lists the components that are left of the frame's; the product starts with its free inputs. */
static cm_status split(model_counting *search, counting_frame *top) {
  size_t free_inputs = 0;
  search->visit++;
  for (size_t i = 0; i < top->whole.variable_count; i++) {
    uint32_t variable = search->items.items[top->whole.first_item + i];
    if (!is_open(search, gate_wire(variable)) || search->variable_visit[variable] == search->visit)
      continue;
    gather(search, variable);
    if (search->found.count > 1) {
      TRY(add_part(search));
    } else {
      bit_clear(search->found_items, variable);
      free_inputs += is_counted(search, variable);
    }
  }
  return natural_add_word(search->arena, &top->product, 1, free_inputs);
}

/* ---- Searching ----------------------------------------------------------------------------- */

static counting_frame *top_frame(const model_counting *search) {
  return &search->frames.items[search->frames.count - 1];
}

static slice key_of(const model_counting *search, const component *part) {
  return (slice){(const char *)(search->items.items + part->first_item),
                 part->item_count * sizeof(uint32_t)};
}

static cm_status decide(model_counting *search, counting_frame *top) {
  assign(search, wire_is(top->whole.decision, !top->second));
  TRY(natural_set(search->arena, &top->product, 0));
  return propagate(search, top->trail_size) ? split(search, top) : CM_OK;
}

/* A frame keeps the memory of its numbers for the next one at its depth. */
static cm_status push_frame(model_counting *search, component whole) {
  RESERVE(search->arena, search->frames, search->frames.count + 1);
  counting_frame *top = &search->frames.items[search->frames.count++];
  *top = (counting_frame){.whole = whole,
                          .trail_size = search->trail.count,
                          .item_count = search->items.count,
                          .first_part = search->parts.count,
                          .next_part = search->parts.count,
                          .sum = top->sum,
                          .product = top->product};
  return natural_set(search->arena, &top->sum, 0);
}

static cm_status enter_part(model_counting *search, counting_frame *top) {
  component part = search->parts.items[top->next_part++];
  uint32_t known = map_find(&search->known, key_of(search, &part));
  if (known != NO_INDEX)
    return natural_multiply(search->arena, &top->product, &search->known_counts.items[known]);
  TRY(push_frame(search, part));
  return decide(search, top_frame(search));
}

static cm_status end_decision(model_counting *search, counting_frame *top) {
  TRY(natural_add(search->arena, &top->sum, &top->product, 0));
  while (search->trail.count > top->trail_size)
    search->is_true[search->trail.items[--search->trail.count]] = false;
  search->items.count = top->item_count;
  search->parts.count = top->next_part = top->first_part;
  bool settled = natural_clamp(&top->sum) && !is_counted(search, wire_gate(top->whole.decision));
  if (!top->second && !settled) {
    top->second = true;
    return decide(search, top);
  }
  natural copy = {0};
  uint32_t index = (uint32_t)search->known_counts.count;
  TRY(natural_add(search->arena, &copy, &top->sum, 0));
  PUSH(search->arena, search->known_counts, copy);
  TRY(map_intern(&search->known, key_of(search, &top->whole), &index));
  search->frames.count--;
  TRY(natural_multiply(search->arena, &top_frame(search)->product, &top->sum));
  return progress(search->job, "counting", -1);
}

static cm_status start(model_counting *search) {
  const cnf *clauses = search->clauses;
  size_t variables = clauses->variables, clause_count = clauses->starts.count - 1;
  ALLOC(search->arena, search->is_true, 2 * variables);
  ALLOC(search->arena, search->variable_visit, variables);
  ALLOC(search->arena, search->clause_visit, clause_count);
  ALLOC(search->arena, search->score, variables);
  RESERVE(search->arena, search->trail, variables);
  RESERVE(search->arena, search->found, variables);
  ALLOC(search->arena, search->found_items, words_for(variables + clause_count));
  ALLOC(search->arena, search->rank, variables);
  for (uint32_t v = 0; v < variables; v++)
    PUSH(search->arena, search->items, v);
  TRY(push_frame(search, (component){.variable_count = search->items.count}));
  bool possible = true;
  for (uint32_t c = 0; c < clause_count && possible; c++)
    possible = enforce(search, c);
  if (!possible || !propagate(search, 0))
    return CM_OK;
  TRY(rank_by_elimination(search->job, search->arena, clauses, search->is_true, search->rank));
  return split(search, top_frame(search));
}

cm_status count_solutions(job *job, arena *scratch, const cnf *clauses, uint64_t budget,
                          natural *count) {
  model_counting search = {
      .job = job, .arena = scratch, .clauses = clauses, .known.arena = scratch};
  TRY(start(&search));
  while (search.steps <= budget) {
    counting_frame *top = top_frame(&search);
    if (top->next_part < search.parts.count && natural_clamp(&top->product))
      TRY(enter_part(&search, top));
    else if (search.frames.count > 1)
      TRY(end_decision(&search, top));
    else
      return natural_add(job->arena, count, &top->product, 0);
  }
  return CM_OVER_LIMIT;
}
