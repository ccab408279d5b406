#include "kernel/machine/conformance/completeness.h"

#include <assert.h>

#include "kernel/machine/verify.h"

enum {
  LISTED_CHILDREN = 6, /* a node with more gets a row of them ... */
  EMPTIEST_ROW = 32,   /* ... once that is filled to one part in so many */
};

/* Of the minimal machine; they lie input by input. */
typedef struct proof_move {
  uint32_t next, output;
  uint32_t node; /* that it leads to from the basis, or NO_INDEX */
} proof_move;

/* Node s is the basis node of state s. */
typedef struct proof_node {
  uint32_t state, input;
  uint32_t child, sibling, children, row;
  uint32_t cleared; /* it is apart from the basis nodes of the other states before this one */
} proof_node;

typedef struct prover {
  job *job;
  arena *arena;
  const machine *machine;
  uint32_t start, states, inputs, extra;
  uint32_t *input_of; /* each transition */
  proof_move *moves;
  uint32_t *transitions; /* for each move, the model's */
  uint32_t *access;      /* for each state, the last move of its access sequence */
  LIST(proof_node) nodes;
  index_list rows, above, pending;
  bool *is_pending; /* for each move */
  uint32_t *stack;  /* of pairs of nodes */
} prover;

static size_t move_at(const prover *p, uint32_t state, uint32_t input) {
  return (size_t)input * p->states + state;
}

/* ---- The minimal machine ------------------------------------------------------------------- */

/* The reachable states, breadth first, each with a row of its transitions. */
typedef struct model_table {
  index_list states;
  uint32_t *number; /* for each of the model's states, one more than its place among them */
  index_list rows;
  uint32_t *outputs; /* for each transition */
} model_table;

static cm_status tabulate_model(prover *p, model_table *table) {
  const transition *transitions = p->machine->transitions.items;
  map inputs = {.arena = p->arena}, outputs = {.arena = p->arena};
  adjacency leaving;
  TRY(adjacency_open(p->arena, p->machine, false, &leaving));
  ALLOC(p->arena, table->number, p->machine->states.count);
  ALLOC(p->arena, table->outputs, p->machine->transitions.count);
  ALLOC(p->arena, p->input_of, p->machine->transitions.count);
  PUSH(p->arena, table->states, p->start);
  table->number[p->start] = 1;
  for (size_t s = 0; s < table->states.count; s++) {
    for (size_t input = 0; input < inputs.count; input++)
      PUSH(p->arena, table->rows, NO_INDEX);
    for (uint32_t t = leaving.first[table->states.items[s]]; t != NO_INDEX; t = leaving.next[t]) {
      p->input_of[t] = (uint32_t)inputs.count;
      table->outputs[t] = (uint32_t)outputs.count;
      TRY(map_intern(&inputs, slice_of(transitions[t].action), &p->input_of[t]));
      TRY(map_intern(&outputs, slice_of(transitions[t].output), &table->outputs[t]));
      if (inputs.count > table->rows.count) /* the start has every input */
        PUSH(p->arena, table->rows, t);
      uint32_t *entry = &table->rows.items[s * inputs.count + p->input_of[t]];
      *entry = MIN(*entry, t);
      if (!table->number[transitions[t].to]) {
        PUSH(p->arena, table->states, transitions[t].to);
        table->number[transitions[t].to] = (uint32_t)table->states.count;
      }
    }
  }
  p->inputs = (uint32_t)inputs.count;
  assert(table->rows.count == table->states.count * p->inputs);
  return CM_OK;
}

static uint32_t target_of(const prover *p, const model_table *table, uint32_t transition) {
  return table->number[p->machine->transitions.items[transition].to] - 1;
}

/* Moore's method: states are in one class while their outputs and their targets' classes agree. */
static cm_status find_classes(prover *p, const model_table *table, uint32_t **classes) {
  uint32_t *older;
  uint64_t *key;
  arena *scratch = arena_child(p->arena);
  NEED(scratch);
  ALLOC(p->arena, *classes, table->states.count);
  ALLOC(p->arena, older, table->states.count);
  ALLOC(p->arena, key, p->inputs);
  for (uint32_t before = NO_INDEX; before != p->states; arena_clear(scratch)) {
    map known = {.arena = scratch};
    memcpy(older, *classes, table->states.count * sizeof *older);
    for (size_t s = 0; s < table->states.count; s++) {
      const uint32_t *row = table->rows.items + s * p->inputs;
      for (size_t i = 0; i < p->inputs; i++)
        key[i] = (uint64_t)table->outputs[row[i]] << 32 | older[target_of(p, table, row[i])];
      (*classes)[s] = (uint32_t)known.count;
      TRY(map_intern(&known, (slice){(const char *)key, p->inputs * sizeof *key}, &(*classes)[s]));
    }
    before = p->states;
    p->states = (uint32_t)known.count;
    TRY(job_poll(p->job));
  }
  return CM_OK;
}

/* A state is accessed from the first state that leads to it, by the first input that does. */
static cm_status minimize_model(prover *p) {
  model_table table = {0};
  uint32_t *classes;
  TRY(tabulate_model(p, &table));
  TRY(find_classes(p, &table, &classes));
  p->extra += (uint32_t)table.states.count - p->states;
  ALLOC(p->arena, p->moves, (size_t)p->states * p->inputs);
  ALLOC(p->arena, p->transitions, (size_t)p->states * p->inputs);
  ALLOC(p->arena, p->access, p->states);
  memset(p->access, 0xff, p->states * sizeof *p->access);
  for (size_t s = 0; s < table.states.count; s++) {
    if (classes[s] < p->nodes.count)
      continue;
    PUSH(p->arena, p->nodes, (proof_node){classes[s], 0, NO_INDEX, NO_INDEX, 0, NO_INDEX, 0});
    for (uint32_t input = 0; input < p->inputs; input++) {
      uint32_t move = (uint32_t)move_at(p, classes[s], input);
      uint32_t t = p->transitions[move] = table.rows.items[s * p->inputs + input];
      uint32_t next = classes[target_of(p, &table, t)];
      p->moves[move] = (proof_move){next, table.outputs[t], NO_INDEX};
      if (next && p->access[next] == NO_INDEX)
        p->access[next] = move;
    }
  }
  return CM_OK;
}

/* ---- The tree of the tests ----------------------------------------------------------------- */

static inline uint32_t node_after(const prover *p, uint32_t at, uint32_t input) {
  if (at < p->states)
    return p->moves[move_at(p, at, input)].node;
  const proof_node *nodes = p->nodes.items;
  if (nodes[at].row != NO_INDEX)
    return p->rows.items[(size_t)nodes[at].row * p->inputs + input];
  for (at = nodes[at].child; at != NO_INDEX && nodes[at].input != input;)
    at = nodes[at].sibling;
  return at;
}

static cm_status adopt(prover *p, uint32_t at, uint32_t child) {
  proof_node *nodes = p->nodes.items, *parent = &nodes[at];
  uint32_t filed = nodes[child].sibling = parent->child;
  parent->child = child;
  parent->children++;
  if (at < p->states) {
    p->moves[move_at(p, at, nodes[child].input)].node = child;
  } else if (parent->row == NO_INDEX &&
             parent->children > MAX(LISTED_CHILDREN, p->inputs / EMPTIEST_ROW)) {
    parent->row = (uint32_t)(p->rows.count / p->inputs);
    for (uint32_t input = 0; input < p->inputs; input++)
      PUSH(p->arena, p->rows, NO_INDEX);
    filed = NO_INDEX;
  }
  for (; parent->row != NO_INDEX && child != filed; child = nodes[child].sibling)
    p->rows.items[(size_t)parent->row * p->inputs + nodes[child].input] = child;
  return CM_OK;
}

static cm_status add_walk(prover *p, const test *walk) {
  const transition *transitions = p->machine->transitions.items;
  for (uint32_t i = 0, state = p->start; i < walk->step_count;
       state = transitions[walk->steps[i++]].to)
    if (transitions[walk->steps[i]].from != state)
      return CM_OK;
  for (uint32_t i = 0, at = 0; i < walk->step_count; i++) {
    uint32_t input = p->input_of[walk->steps[i]], child = node_after(p, at, input);
    if (child == NO_INDEX) {
      size_t move = move_at(p, p->nodes.items[at].state, input);
      uint32_t state = p->moves[move].next;
      child = at < p->states && p->access[state] == move ? state : (uint32_t)p->nodes.count;
      if (child != state)
        PUSH(p->arena, p->nodes, (proof_node){state, input, NO_INDEX, NO_INDEX, 0, NO_INDEX, 0});
      p->nodes.items[child].input = input;
      TRY(adopt(p, at, child));
    }
    at = child;
  }
  return job_poll(p->job);
}

/* Follows the children of `a`, which may be in the basis only until a move is confirmed. */
static bool are_apart(const prover *p, uint32_t a, uint32_t b) {
  const proof_node *nodes = p->nodes.items;
  for (uint32_t *top = p->stack;; b = *--top, a = *--top) {
    if (b >= p->states && nodes[b].children < nodes[a].children) {
      uint32_t wider = a;
      a = b;
      b = wider;
    }
    const proof_move *own = p->moves + nodes[a].state, *other = p->moves + nodes[b].state;
    for (uint32_t child = nodes[a].child; child != NO_INDEX; child = nodes[child].sibling) {
      size_t i = move_at(p, 0, nodes[child].input);
      bool differ = own[i].output != other[i].output;
      if (!differ && own[i].next == other[i].next)
        continue;
      uint32_t twin = node_after(p, b, nodes[child].input);
      if (twin == NO_INDEX)
        continue;
      if (differ)
        return true;
      *top++ = child;
      *top++ = twin;
    }
    if (top == p->stack)
      return false;
  }
}

static bool is_identified(prover *p, uint32_t at) {
  proof_node *subject = &p->nodes.items[at];
  while (subject->cleared < p->states &&
         (subject->cleared == subject->state || are_apart(p, at, subject->cleared)))
    subject->cleared++;
  return subject->cleared == p->states;
}

/* ---- Confirming moves ---------------------------------------------------------------------- */

/* Whether the nodes that one word leads to, after the move and after its target, are apart from
   the basis and from the nodes above them; and so on for `further` more inputs. */
static bool traversal_is_apart(prover *p, uint32_t after_move, uint32_t after_target,
                               uint32_t further) {
  const uint32_t pair[] = {after_move, after_target};
  size_t above = p->above.count;
  bool apart = after_move != NO_INDEX && after_target != NO_INDEX;
  for (size_t i = 0; apart && i < COUNT_OF(pair); i++) {
    if (pair[i] < p->states)
      continue;
    apart = is_identified(p, pair[i]);
    for (size_t j = 0; apart && j < above; j++)
      apart = p->nodes.items[p->above.items[j]].state == p->nodes.items[pair[i]].state ||
              are_apart(p, pair[i], p->above.items[j]);
    p->above.items[p->above.count++] = pair[i];
  }
  for (uint32_t input = 0; apart && further && input < p->inputs; input++)
    apart = traversal_is_apart(p, node_after(p, after_move, input),
                               node_after(p, after_target, input), further - 1);
  p->above.count = above;
  return apart;
}

static cm_status schedule(prover *p, size_t move) {
  if (!p->is_pending[move] && p->moves[move].node >= p->states)
    PUSH(p->arena, p->pending, (uint32_t)move);
  p->is_pending[move] = true;
  return CM_OK;
}

/* Lays the move's tree over that of its target. */
static cm_status merge_trees(prover *p, proof_move *move) {
  proof_node *nodes = p->nodes.items;
  uint32_t *top = p->stack;
  *top++ = move->node;
  *top++ = move->node = move->next;
  while (top > p->stack) {
    uint32_t into = *--top, from = *--top;
    nodes[into].cleared = MAX(nodes[into].cleared, nodes[from].cleared);
    for (uint32_t child = nodes[from].child, next; child != NO_INDEX; child = next) {
      uint32_t twin = node_after(p, into, nodes[child].input);
      next = nodes[child].sibling;
      if (into < p->states)
        TRY(schedule(p, move_at(p, into, nodes[child].input)));
      if (twin == NO_INDEX) {
        TRY(adopt(p, into, child));
      } else {
        *top++ = child;
        *top++ = twin;
      }
    }
  }
  return CM_OK;
}

static cm_status confirm_moves(prover *p) {
  size_t count = (size_t)p->states * p->inputs, confirmed = p->states - 1;
  ALLOC(p->arena, p->is_pending, count);
  RESERVE(p->arena, p->above, 2 * ((size_t)p->extra + 1));
  for (size_t before = SIZE_MAX; before != confirmed; p->pending.count = 0) {
    before = confirmed;
    for (uint32_t state = 0; state < p->states; state++)
      for (uint32_t input = 0; input < p->inputs; input++)
        TRY(schedule(p, move_at(p, state, input)));
    for (size_t i = 0; i < p->pending.count; i++) {
      proof_move *move = &p->moves[p->pending.items[i]];
      bool proven = traversal_is_apart(p, move->node, move->next, p->extra);
      p->is_pending[p->pending.items[i]] = proven;
      TRY(proven ? merge_trees(p, move) : CM_OK);
      confirmed += proven;
      TRY(progress(p->job, "proving", (double)confirmed / (double)count));
    }
  }
  return CM_OK;
}

cm_status prove_complete(const request *request, const suite *tests, completeness *result) {
  job *job = request->job;
  prover p = {job, arena_child(job->arena), &request->model->machine,
              .extra = (uint32_t)request->settings->extra_states};
  NEED(p.arena);
  TRY(machine_start(job, p.machine, request->settings->start, &p.start));
  TRY(minimize_model(&p));
  for (size_t t = 0; t < tests->tests.count; t++)
    if (tests->tests.items[t].validity == RULE_VALID)
      TRY(add_walk(&p, &tests->tests.items[t]));
  ALLOC(p.arena, p.stack, 2 * p.nodes.count);
  bool has_basis = true;
  for (uint32_t state = 0; has_basis && state < p.states; state++) {
    p.nodes.items[state].cleared = state;
    has_basis = is_identified(&p, state);
    TRY(progress(job, "checking states", (double)state / p.states));
  }
  TRY(has_basis ? confirm_moves(&p) : CM_OK);
  *result = (completeness){p.states + p.extra, .transitions = (size_t)p.states * p.inputs};
  for (uint32_t state = 0; state < p.states; state++)
    for (uint32_t input = 0; input < p.inputs; input++)
      if (!has_basis || node_after(&p, state, input) >= p.states)
        PUSH(job->arena, result->unconfirmed, p.transitions[move_at(&p, state, input)]);
  arena_free(p.arena);
  return CM_OK;
}
