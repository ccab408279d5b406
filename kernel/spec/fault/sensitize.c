#include "kernel/spec/fault/sensitize.h"

#include "kernel/spec/gate_word.h"

cm_status sensitizer_open(arena *arena, const fault_list *list, rng random,
                          sensitizer *sensitizer) {
  sensitizer->justifier = (justifier){.arena = arena, .random = random};
  ALLOC(arena, sensitizer->guide_lanes, list->space.variables.count);
  return miter_open(arena, list, false, &sensitizer->miter);
}

cm_status sensitize_fault(sensitizer *sensitizer, uint32_t index, const uint64_t *guide,
                          uint64_t *lanes) {
  const rule_space *space = &sensitizer->miter.list->space;
  circuit *logic = &sensitizer->miter.logic;
  miter_reset(&sensitizer->miter);
  TRY(observe_faults(&sensitizer->miter, &index, 1, &sensitizer->revealed));
  wire goal = circuit_and(logic, sensitizer->revealed, space->valid);
  TRY(logic->status);
  for (size_t i = 0; i < space->variables.count; i++)
    sensitizer->guide_lanes[i] = all_or_none(bit_get(guide, i));
  sensitizer->justifier.work +=
      10 * (logic->operands.count - space->logic.operands.count) + 2 * space->variables.count;
  return justify(&sensitizer->justifier, logic, goal, sensitizer->guide_lanes, lanes);
}
