// A machine's states and transitions as the diagram edits them, and the way back into the text.
//
// The language has no positions, and declares a state by its use. So one comment holds where the
// states are, and those that no transition touches yet.
import { edit } from '../state/model.js';
import { Lines, linesOf } from '../text/statements.js';
import { groupsOf, nameText, transitionLine } from './notation.js';

/**
 * @import {Point} from '../drawing/layout.js'
 * @import {MachineOutline, Statement, Transition, TransitionParts} from '../shapes.js'
 * @typedef {import('../state/model.js').Model<MachineOutline>} Machine
 *
 * @typedef {{name: string, entry: boolean, exit: boolean, at?: Point}} State
 * @typedef {object} Plan
 * @property {State[]} states
 * @property {(TransitionParts & Partial<Transition>)[]} transitions a new one has no line
 */

const NOTE = '# diagram: ';

/**
 * Each item is a state's name, its x and y, and for an unconnected one its roles.
 * @param {Lines} lines
 * @returns {{line: number, items: [string, number | null, number | null, string[]?][]}}
 */
function findNote({ lines }) {
  const line = lines.findLastIndex((text) => text.startsWith(NOTE)) + 1;
  try {
    const items = JSON.parse(lines[line - 1].slice(NOTE.length));
    if (items.every((/** @type {any} */ item) => typeof item[0] === 'string'))
      return { line, items };
  } catch {
    // There is none, or it is somebody's own comment.
  }
  return { line: 0, items: [] };
}

/**
 * @param {Machine} machine
 * @returns {Plan}
 */
export function planOf(machine) {
  const { states: names, entry, exits, transitions } = machine.outline;
  const isExit = new Set(exits);
  /** @type {Map<string, State>} */
  const states = new Map(
    names.map((name) => [name, { name, entry: name === entry, exit: isExit.has(name) }]),
  );
  for (const [name, x, y, roles] of findNote(linesOf(machine)).items) {
    if (Array.isArray(roles) && !states.has(name))
      states.set(name, {
        name,
        entry: !entry && roles.includes('entry'),
        exit: roles.includes('exit'),
      });
    const state = states.get(name);
    if (state && typeof x === 'number' && typeof y === 'number') state.at = [x, y];
  }
  return { states: [...states.values()], transitions: transitions.map((each) => ({ ...each })) };
}

/**
 * @param {Lines} lines
 * @param {Plan} plan
 * @param {Set<string>} connected
 */
function withNote(lines, { states }, connected) {
  const items = states
    .filter(({ name, at }) => at || !connected.has(name))
    .map(({ name, at, entry, exit }) => {
      const place = [name, ...(at?.map(Math.round) ?? [null, null])];
      return connected.has(name)
        ? place
        : [...place, [entry && 'entry', exit && 'exit'].filter(Boolean)];
    });
  const { line } = findNote(lines);
  const rest = new Lines(
    line ? lines.apply(lines.remove({ line })).replace(/^\n+|(?<=\n)\n+$/g, '') : lines.text,
  );
  return items.length > 0 ? rest.apply(rest.append(NOTE + JSON.stringify(items))) : rest.text;
}

/**
 * @param {Machine} machine
 * @param {Plan} plan
 */
function textOf(machine, plan) {
  const { outline } = machine;
  const lines = linesOf(machine);
  const connected = new Set(plan.transitions.flatMap(({ from, to }) => [from, to]));
  const having = (/** @type {'entry' | 'exit'} */ role) =>
    plan.states.filter((state) => state[role] && connected.has(state.name)).map(({ name }) => name);
  const groups = groupsOf(outline);

  /**
   * @param {'entry' | 'exit'} role
   * @param {Statement[]} statements
   * @param {string[]} before
   */
  function restate(role, statements, before) {
    const names = having(role);
    if (JSON.stringify(names) === JSON.stringify(before)) return [];
    const text = `${role} ${names.map(nameText).join(', ')}`;
    if (statements.length === 0) return [lines.insert(groups, statements, text)];
    return statements.map((each, index) =>
      index === 0 && names.length ? lines.replace(each, text) : lines.leaveComment(each),
    );
  }

  const kept = new Map(plan.transitions.map((each) => [each.line, transitionLine(each)]));
  const changes = outline.transitions.flatMap((old) => {
    const text = kept.get(old.line);
    return text === transitionLine(old) ? [] : text ? lines.replace(old, text) : lines.remove(old);
  });
  const added = plan.transitions.filter(({ line }) => !line).map(transitionLine);
  const text = lines.apply(
    ...restate('entry', outline.entryStatements, outline.entry ? [outline.entry] : []),
    ...restate('exit', outline.exitStatements, outline.exits),
    ...changes,
    ...added.map((each) => lines.insert(groups, outline.transitions, each)),
  );
  return withNote(new Lines(text), plan, connected);
}

/**
 * Lets `change` alter the plan, and rewrites only the lines that then differ.
 * @param {(plan: Plan) => void} change
 */
export function editPlan(change) {
  return edit((machine) => {
    const plan = planOf(machine);
    change(plan);
    const known = new Set(plan.states.map(({ name }) => name));
    for (const name of new Set(plan.transitions.flatMap(({ from, to }) => [from, to])))
      if (!known.has(name)) plan.states.push({ name, entry: false, exit: false });
    if (plan.states.length > 0 && !plan.states.some(({ entry }) => entry))
      plan.states[0].entry = true;
    return { text: textOf(machine, plan) };
  });
}
