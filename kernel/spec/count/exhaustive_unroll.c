/* Unrolling a cause halves the rules to visit and less than doubles the steps. The causes that
   add the fewest steps are found by trying them. */
#include <string.h>

#include "base/sort.h"
#include "kernel/spec/count/exhaustive_plan.h"
#include "kernel/spec/count/knobs.h"

typedef struct unrolling {
  arena *arena;
  network net;
  index_list steps;
  uint32_t cause; /* the one unrolled last */
} unrolling;

/* Makes the network whose outputs are the old ones with the cause false, then with it true. */
static cm_status try_unrolling(const unrolling *old, uint32_t cause, unrolling *made) {
  const network *net = &old->net;
  wire(*wire_of)[2];
  arena_clear(made->arena);
  *made = (unrolling){.arena = made->arena, .cause = cause};
  TRY(network_open(made->arena, net->input_count, net->input_count + 1 + 2 * old->steps.count,
                   &made->net));
  ALLOC(made->arena, wire_of, net->nodes.count);
  for (size_t node = 0; node <= net->input_count; node++)
    wire_of[node][0] = wire_of[node][1] = gate_wire(node);
  wire_of[cause + 1][0] = WIRE_FALSE;
  wire_of[cause + 1][1] = WIRE_TRUE;
  for (size_t i = 0; i < old->steps.count; i++) {
    const network_node *node = &net->nodes.items[old->steps.items[i]];
    const wire *a = wire_of[node->operands[0]], *b = wire_of[node->operands[1]];
    const wire *c = wire_of[node->operands[2]];
    wire *copies = wire_of[old->steps.items[i]];
    copies[0] = copies[1] = network_add(&made->net, node->function, a[0], b[0], c[0]);
    if (a[0] != a[1] || b[0] != b[1] || c[0] != c[1])
      copies[1] = network_add(&made->net, node->function, a[1], b[1], c[1]);
  }
  for (size_t value = 0; value < 2; value++)
    for (size_t i = 0; i < net->outputs.count; i++) {
      wire output = net->outputs.items[i];
      PUSH(made->arena, made->net.outputs,
           wire_of[wire_gate(output)][value] ^ wire_negated(output));
    }
  TRY(made->net.status);
  return network_walk(made->arena, &made->net, &made->steps);
}

static void swap_unrollings(unrolling *a, unrolling *b) {
  unrolling held = *a;
  *a = *b;
  *b = held;
}

static int by_growth(const void *context, uint32_t a, uint32_t b) {
  const double *growth = context;
  return (growth[a] > growth[b]) - (growth[a] < growth[b]);
}

/* Tries the causes that grew the network least when last tried, and puts the best first. */
static cm_status find_best(const unrolling *current, unrolling *best, unrolling *other,
                           size_t tries, double *growth, uint32_t *causes) {
  for (size_t i = 0; i < tries; i++) {
    TRY(try_unrolling(current, causes[i], other));
    growth[causes[i]] = (double)other->steps.count / (double)(current->steps.count + 1);
    sort_indexes(causes, i + 1, by_growth, growth);
    if (causes[0] == other->cause)
      swap_unrollings(best, other);
  }
  return CM_OK;
}

static bool is_too_long(const unrolling *current, double growth) {
  return (double)current->steps.count * growth > UNROLL_SHORT_STEPS && growth > UNROLL_MOST_GROWTH;
}

cm_status exhaustive_unroll(arena *arena, size_t most, double work, index_list *causes,
                            network *net) {
  unrolling current = {.net = *net}, best = {0}, other = {0};
  double *growth;
  NEED(current.arena = arena_child(arena));
  NEED(best.arena = arena_child(arena));
  NEED(other.arena = arena_child(arena));
  ALLOC(arena, growth, net->input_count);
  TRY(network_walk(current.arena, net, &current.steps));
  for (size_t done = 0; done < most && current.steps.count < UNROLL_MOST_STEPS; done++) {
    size_t size = current.net.nodes.count + current.net.outputs.count;
    double tries =
        MIN(work / UNROLL_SHARE / UNROLL_TRIAL_WORK / (double)size, (double)causes->count);
    /* Each cause tends to grow the network more than the one before. */
    if (tries < 1 || (done && is_too_long(&current, growth[current.cause])))
      break;
    TRY(find_best(&current, &best, &other, (size_t)tries, growth, causes->items));
    if (is_too_long(&current, growth[best.cause]))
      break;
    swap_unrollings(&current, &best);
    memmove(causes->items, causes->items + 1, --causes->count * sizeof *causes->items);
  }
  *net = current.net;
  return CM_OK;
}
