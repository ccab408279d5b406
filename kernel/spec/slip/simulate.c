#include "kernel/spec/slip/simulate.h"

#include "kernel/spec/slip/knobs.h"

/* What came of following a change: the lanes in which it reached a result, and those in which all
   that is left of it is that the boolean `tail` is turned over. */
typedef struct propagation {
  uint64_t seen, tail_lanes;
  uint32_t tail;
} propagation;

typedef struct pending_site {
  uint32_t site;
  uint64_t asked;
  propagation followed;
} pending_site;

cm_status slip_simulator_open(arena *arena, const slip_list *list, slip_simulator *sim) {
  *sim = (slip_simulator){0};
  TRY(lanes_open(arena, list, &sim->lanes));
  ALLOC(arena, sim->sites, list->members.count);
  ALLOC(arena, sim->own_numbers, list->node_count);
  ALLOC(arena, sim->site_numbers, WORD_BITS);
  ALLOC(arena, sim->touched, list->node_count);
  ALLOC(arena, sim->pending, list->node_count + 1);
  for (size_t node = 0; node < list->node_count; node++) {
    const operation *each = node_at(list, node);
    if (each->type != TYPE_BOOLEAN && each->count && each->op != TERM_NAME)
      ALLOC(arena, sim->own_numbers[node], WORD_BITS);
  }
  return CM_OK;
}

static truth_word turned_over(truth_word right, uint64_t mask) {
  return (truth_word){right.yes ^ mask, (right.no & ~mask) | (right.yes & mask)};
}

static void make_wrong(slip_simulator *sim, uint32_t node, lane_values wrong, uint64_t mask) {
  sim->lanes.wrong[node] = wrong;
  sim->lanes.differs[node] = mask;
  sim->touched[sim->touched_count++] = node;
}

/* Evaluates a node with a wrong operand in the lanes that are still `open`. */
static uint64_t pass_through(slip_simulator *sim, uint32_t node, uint64_t *open) {
  lane_set *lanes = &sim->lanes;
  const operation *each = node_at(lanes->list, node);
  const uint32_t *operands = node_operands(&lanes->list->flow, node);
  uint64_t mask = 0, overflowed = 0;
  for (size_t i = 0; i < each->count; i++)
    mask |= lanes->differs[operands[i]] & *open;
  lane_values computed = {.numbers = sim->own_numbers[node]};
  if (each->op == TERM_NAME)
    computed = lanes->wrong[operands[0]];
  else if (mask)
    mask = lanes_evaluate(lanes, node, node, mask, &computed, &overflowed);
  *open &= ~overflowed; /* what such a system does is not known, so nothing is claimed */
  if (mask & *open)
    make_wrong(sim, node, computed, mask);
  return mask & *open;
}

static bool is_turned_over(const lane_set *lanes, uint32_t node, uint64_t mask) {
  const operation *each = node_at(lanes->list, node);
  truth_word turned = turned_over(lanes->right[each->canonical].truth, mask);
  truth_word wrong = lanes->wrong[node].truth;
  return each->type == TYPE_BOOLEAN &&
         !(mask & ((wrong.yes ^ turned.yes) | (wrong.no ^ turned.no)));
}

static propagation propagate(slip_simulator *sim, uint32_t site, lane_values wrong, uint64_t mask) {
  lane_set *lanes = &sim->lanes;
  const slip_list *list = lanes->list;
  index_list members = list->members.items[site];
  propagation found = {0};
  for (size_t i = 0; i < members.count; i++) {
    make_wrong(sim, members.items[i], wrong, mask);
    schedule(&lanes->events, list->users[members.items[i]]);
    found.seen |= list->is_result[members.items[i]] ? mask : 0;
  }
  for (uint64_t open = mask & ~found.seen; lanes->events.count;) {
    uint32_t node = next_event(&lanes->events);
    uint64_t changed = open ? pass_through(sim, node, &open) : 0;
    if (list->is_result[node]) {
      found.seen |= changed;
      open &= ~changed;
    } else if (changed && !lanes->events.count && is_turned_over(lanes, node, changed)) {
      found.tail = node;
      found.tail_lanes = changed;
    } else if (changed) {
      schedule(&lanes->events, list->users[node]);
    }
  }
  while (sim->touched_count)
    lanes->differs[sim->touched[--sim->touched_count]] = 0;
  return found;
}

static uint64_t unknown_lanes(slip_simulator *sim, uint32_t site, uint64_t mask) {
  observability *memo = &sim->sites[site];
  if (memo->version != sim->lanes.version)
    *memo = (observability){.version = sim->lanes.version};
  return mask & ~memo->known;
}

/* Without recursion: a chain of tails can be as long as the graph. */
uint64_t observed_lanes(slip_simulator *sim, uint32_t site, uint64_t mask) {
  size_t depth = 0;
  uint32_t next = site;
  for (uint64_t asked = mask; (asked = unknown_lanes(sim, next, asked));) {
    truth_word right = lanes_truth(&sim->lanes, site_node(sim->lanes.list, next), asked);
    propagation followed =
        propagate(sim, next, (lane_values){.truth = turned_over(right, asked)}, asked);
    sim->pending[depth++] = (pending_site){next, asked, followed};
    next = followed.tail;
    asked = followed.tail_lanes;
  }
  while (depth--) {
    pending_site done = sim->pending[depth];
    sim->sites[done.site].known |= done.asked;
    sim->sites[done.site].seen |=
        done.followed.seen | (done.followed.tail_lanes & sim->sites[done.followed.tail].seen);
  }
  return mask & sim->sites[site].seen;
}

static uint64_t holding_lanes(slip_simulator *sim, uint32_t node, uint64_t mask) {
  return lanes_truth(&sim->lanes, node, mask).yes;
}

uint64_t revealing_lanes(slip_simulator *sim, size_t fault, uint64_t mask) {
  const slip_list *list = sim->lanes.list;
  uint32_t site = slip_site(list, fault), node = site_node(list, site);
  sim->lanes.work += TICKS_PER_NODE;
  if (!is_boolean_site(list, site)) {
    lane_values wrong = {.numbers = sim->site_numbers};
    uint64_t overflowed = 0;
    mask = lanes_evaluate(&sim->lanes, list->slips.items[fault].wrong, node, mask, &wrong,
                          &overflowed);
    propagation followed = propagate(sim, site, wrong, mask & ~overflowed);
    return followed.seen | observed_lanes(sim, followed.tail, followed.tail_lanes);
  }
  mask &= unknown_lanes(sim, site, mask) | sim->sites[site].seen;
  if (!mask)
    return 0;
  uint64_t right = holding_lanes(sim, node, mask);
  if (is_stand_in(list, fault))
    mask &= stand_in_changes(
        list, list->rows.items[stand_in_row_of(list, fault)], right,
        holding_lanes(sim, list->causes.items[stand_in_cause_of(list, fault)], mask));
  else
    mask &= right ^ holding_lanes(sim, list->slips.items[fault].wrong, mask);
  return observed_lanes(sim, site, mask);
}

/* The lanes in which the row's fault is revealed if its cause fails, and if it holds. */
static void row_lanes(slip_simulator *sim, size_t row, uint64_t mask, uint64_t revealing[2]) {
  stand_in_row at = sim->lanes.list->rows.items[row];
  uint64_t right = holding_lanes(sim, at.site, mask);
  revealing[false] = mask & stand_in_changes(sim->lanes.list, at, right, 0);
  revealing[true] = mask & stand_in_changes(sim->lanes.list, at, right, ALL_LANES);
  uint64_t seen = observed_lanes(sim, at.site, revealing[false] | revealing[true]);
  revealing[false] &= seen;
  revealing[true] &= seen;
}

uint64_t drop_revealed_slips(slip_simulator *sim, uint64_t mask, uint64_t *open) {
  const slip_list *list = sim->lanes.list;
  uint64_t chosen = 0, by_cause[2] = {0};
  size_t row_start = 0, row_end = 0;
  FOR_EACH_FAULT (fault, list, open) {
    uint64_t revealing;
    if (is_stand_in(list, fault)) {
      if (fault >= row_end) {
        row_lanes(sim, stand_in_row_of(list, fault), mask, by_cause);
        row_start = fault - stand_in_cause_of(list, fault);
        row_end = row_start + list->causes.count;
      }
      uint64_t cause = holding_lanes(sim, list->causes.items[fault - row_start], mask);
      revealing = (by_cause[true] & cause) | (by_cause[false] & ~cause);
    } else {
      revealing = revealing_lanes(sim, fault, mask);
    }
    if (revealing)
      bit_clear(open, fault);
    if (!(revealing & chosen))
      chosen |= revealing & (0 - revealing);
  }
  return chosen;
}

/* A signature has the slips' bits, then the causes' values, then the rows' two bits each. */

static size_t first_row_bit(const slip_list *list) {
  return (list->slip_words + list->row_words) * WORD_BITS;
}

size_t signature_words(const slip_list *list) {
  return words_for(first_row_bit(list) + 2 * list->rows.count);
}

static void put_in_lanes(uint64_t *const *signatures, size_t bit, uint64_t ones, uint64_t stale) {
  FOR_EACH_LANE (lane, ones)
    bit_set(signatures[lane], bit);
  FOR_EACH_LANE (lane, stale & ~ones)
    bit_clear(signatures[lane], bit);
}

void take_signatures(slip_simulator *sim, uint64_t mask, const uint64_t *wanted,
                     const change_trace *change, uint64_t *const *signatures) {
  const slip_list *list = sim->lanes.list;
  uint64_t stale = change ? mask : 0, seen = 0;
  uint32_t seen_at = NO_INDEX;
  for (size_t fault = 0; fault < list->slips.count; fault++) {
    if (!bit_get(wanted, fault) || (change && !(mask & affected_lanes(change, fault))))
      continue;
    uint32_t site = list->slips.items[fault].site;
    if (site != seen_at)
      seen = is_boolean_site(list, site) ? observed_lanes(sim, site, mask) : mask;
    seen_at = site;
    put_in_lanes(signatures, fault, seen ? revealing_lanes(sim, fault, seen) : 0, stale);
  }
  for (size_t cause = 0; cause < list->causes.count; cause++)
    put_in_lanes(signatures, list->slip_words * WORD_BITS + cause,
                 mask & holding_lanes(sim, list->causes.items[cause], mask), stale);
  for (size_t row = 0; row < list->rows.count; row++) {
    if (change && !(mask & change->of_site[list->rows.items[row].site]))
      continue;
    uint64_t by_cause[2];
    row_lanes(sim, row, mask, by_cause);
    for (size_t holds = 0; holds < 2; holds++)
      put_in_lanes(signatures, first_row_bit(list) + 2 * row + holds, by_cause[holds], stale);
  }
  sim->lanes.work += TICKS_PER_LOOK * (list->slips.count + list->causes.count + list->rows.count);
}

void signature_expand(const slip_list *list, const uint64_t *signature, const uint64_t *wanted,
                      uint64_t *faults) {
  const uint64_t *causes = signature + list->slip_words;
  size_t word = 0;
  for (; word < list->slip_words; word++)
    faults[word] = signature[word] & wanted[word];
  for (size_t row = 0; row < list->rows.count; row++) {
    uint64_t if_false = 0 - (uint64_t)bit_get(signature, first_row_bit(list) + 2 * row);
    uint64_t if_true = 0 - (uint64_t)bit_get(signature, first_row_bit(list) + 2 * row + 1);
    for (size_t i = 0; i < list->row_words; i++, word++)
      faults[word] = ((if_true & causes[i]) | (if_false & ~causes[i])) & wanted[word];
  }
}

bool signature_has(const slip_list *list, const uint64_t *signature, size_t fault) {
  if (!is_stand_in(list, fault))
    return bit_get(signature, fault);
  bool cause = bit_get(signature + list->slip_words, stand_in_cause_of(list, fault));
  return bit_get(signature, first_row_bit(list) + 2 * stand_in_row_of(list, fault) + cause);
}
