#include "kernel/spec/fault/aim.h"

#include "kernel/spec/fault/gate_word.h"

cm_status aim_open(arena *arena, const fault_list *list, rng random, aim *sights) {
  sights->wheel = (steering){.arena = arena, .random = random};
  ALLOC(arena, sights->guide_lanes, list->space.variables.count);
  return observer_open(arena, list, false, &sights->watch);
}

cm_status aim_at_fault(aim *sights, uint32_t index, const uint64_t *guide, uint64_t *lanes) {
  const rule_space *space = &sights->watch.list->space;
  circuit *logic = &sights->watch.logic;
  observer_reset(&sights->watch);
  TRY(observe_faults(&sights->watch, &index, 1, &sights->revealed));
  wire goal = circuit_and(logic, sights->revealed, space->valid);
  TRY(logic->status);
  for (size_t i = 0; i < space->variables.count; i++)
    sights->guide_lanes[i] = all_or_none(bit_get(guide, i));
  sights->wheel.work +=
      10 * (logic->operands.count - space->logic.operands.count) + 2 * space->variables.count;
  return steer(&sights->wheel, logic, goal, sights->guide_lanes, lanes);
}
