// What the diagram is to hold: a box for each state and group, and one arrow for each pair of them.
import { asWritten } from './notation.js';
import { endsOf, planOf } from './plan.js';
import { labelSize, stateSize } from './shapes.js';

/**
 * @import {Step} from '../shapes.js'
 * @import {Machine, Plan, State} from './plan.js'
 * @typedef {Plan['transitions'][number]} Drawn
 *
 * @typedef {object} Bundle the transitions from one state to another
 * @property {Drawn[]} transitions
 * @property {boolean} folded its label has one row for them all
 */

/** Past this many transitions, a label has one row. */
const LARGE = 60;
const ROWS_IN_A_LABEL = 6;
const LOOP_OVERHANG = 20;

/** @param {Machine} machine */
export const isLarge = ({ outline }) => asWritten(outline).transitions.length > LARGE;

/** @param {Partial<Omit<Step, 'calls'>>} step */
const identity = ({ from, to, action, output, edge }) =>
  JSON.stringify([from, to, action, output || '', edge || '']);

/**
 * The transition that each step takes. One from a group stands for those of all its members.
 * @param {Machine} machine
 * @param {Plan} plan
 * @param {Step[]} steps
 */
export function transitionsTaken({ outline }, plan, steps) {
  const byLine = new Map(plan.transitions.map((each) => [each.line, each]));
  const drawn = new Map(
    outline.written
      ? outline.transitions.map((each) => [identity(each), byLine.get(each.line)])
      : plan.transitions.map((each) => [identity(each), each]),
  );
  return steps.map((step) => (step.refused ? undefined : drawn.get(identity(step))));
}

/**
 * The groups around each state, the outermost first. Of several, only the first can enclose it.
 * @param {State[]} states
 */
function clustersOf(states) {
  /** @type {Map<string, number>} */
  const parents = new Map();
  states.forEach(({ members = [] }, group) => {
    for (const name of members) if (!parents.has(name)) parents.set(name, group);
  });
  return states.map(({ name, members }, own) => {
    const path = members ? [own] : [];
    for (let up = parents.get(name); up !== undefined; up = parents.get(states[up].name))
      path.unshift(up);
    return path;
  });
}

/**
 * @param {Machine} machine
 * @param {Step[]} [only] the tour to draw alone
 */
export function sketchOf(machine, only) {
  const plan = planOf(machine);
  if (only) {
    const taken = new Set(transitionsTaken(machine, plan, only));
    plan.transitions = plan.transitions.filter((each) => taken.has(each));
    const shown = endsOf([...plan.transitions, ...only]);
    plan.states = plan.states.flatMap((state) =>
      shown.has(state.name) ? { ...state, at: undefined } : [],
    );
  }
  const numbers = new Map(plan.states.map(({ name }, index) => [name, index]));
  const pairs = Map.groupBy(plan.transitions, ({ from, to }) => JSON.stringify([from, to]));
  /** @type {Bundle[]} */
  const bundles = [...pairs.values()].map((transitions) => ({
    transitions,
    folded: transitions.length > (plan.transitions.length > LARGE ? 1 : ROWS_IN_A_LABEL),
  }));
  const arrows = bundles.map((bundle) => ({
    from: numbers.get(bundle.transitions[0].from) ?? 0,
    to: numbers.get(bundle.transitions[0].to) ?? 0,
    ...labelSize(bundle),
  }));
  const sizes = plan.states.map(({ name }) => stateSize(name));
  // Graphviz keeps room above a state for its loop's label, but none to the sides.
  for (const { from, to, width } of arrows)
    if (from === to) sizes[from].width = Math.max(sizes[from].width, width - LOOP_OVERHANG);
  const clusters = clustersOf(plan.states);
  const nodes = sizes.map((size, index) => ({
    ...size,
    rank: plan.states[index].entry ? 'source' : undefined,
    within: clusters[index],
  }));
  const about = { machine, plan, sizes, bundles, arrows, partial: Boolean(only) };
  return { nodes, edges: arrows, gap: arrows.length > 12 ? 16 : 40, about };
}
