// A machine's states and transitions as the diagram edits them, and the way back into the text.
//
// The language has no positions, and declares a state by its use. So one comment holds where the
// states are, and those that no statement names yet.
import { edit } from '../state/model.js';
import { Lines, linesOf } from '../text/statements.js';
import { asWritten, groupLine, groupsOf, nameText, transitionLine } from './notation.js';

/**
 * @import {Point} from '../drawing/layout.js'
 * @import {MachineOutline, Statement, Transition, TransitionParts} from '../shapes.js'
 * @typedef {import('../state/model.js').Model<MachineOutline>} Machine
 *
 * @typedef {object} State or a group, which stands where a state may
 * @property {string} name
 * @property {boolean} entry
 * @property {boolean} exit
 * @property {Point} [at]
 * @property {string} [written] the name that it has in the text's statements, if it is in any
 * @property {string[]} [members] of a group, by their written names
 *
 * @typedef {object} Plan
 * @property {State[]} states
 * @property {(TransitionParts & Partial<Transition>)[]} transitions a new one has no line
 */

const NOTE = '# diagram: ';

/**
 * Each item is a state's name, its x and y, and for one that is in no statement its roles.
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

/** @param {MachineOutline} outline */
const entryOf = (outline) => asWritten(outline).entry || outline.entry;

/** @param {{from: string, to: string}[]} transitions */
export const endsOf = (transitions) => new Set(transitions.flatMap(({ from, to }) => [from, to]));

/**
 * @param {Machine} machine
 * @returns {Plan}
 */
export function planOf(machine) {
  const { states: names, groups, exits, transitions } = asWritten(machine.outline);
  const [entry, isExit] = [entryOf(machine.outline), new Set(exits)];
  /** @type {Map<string, State>} */
  const states = new Map();
  for (const { name, members } of [
    ...names.map((name) => ({ name, members: undefined })),
    ...groups,
  ])
    states.set(name, {
      name,
      written: name,
      members,
      entry: name === entry,
      exit: isExit.has(name),
    });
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
 * Takes a state or a group away, with its transitions and the groups that it leaves empty.
 * @param {Plan} plan
 * @param {string} name
 */
export function removeState(plan, name) {
  plan.states = plan.states.filter((state) => state.name !== name);
  plan.transitions = plan.transitions.filter(({ from, to }) => from !== name && to !== name);
  for (const group of plan.states.filter(({ members }) => members?.includes(name))) {
    group.members = group.members?.filter((member) => member !== name);
    if (group.members?.length === 0) removeState(plan, group.name);
  }
}

/**
 * @param {Lines} lines
 * @param {Plan} plan
 * @param {Set<string>} stated
 */
function withNote(lines, { states }, stated) {
  const items = states
    .filter(({ name, at }) => at || !stated.has(name))
    .map(({ name, at, entry, exit }) => {
      const place = [name, ...(at?.map(Math.round) ?? [null, null])];
      return stated.has(name)
        ? place
        : [...place, [entry && 'entry', exit && 'exit'].filter(Boolean)];
    });
  const [{ line }, note] = [findNote(lines), NOTE + JSON.stringify(items)];
  // A note that opens the text was all of it, and the first statements have come after it.
  if (line > 1 && items.length > 0) return lines.lines.with(line - 1, note).join('\n');
  const without = line ? lines.apply(lines.remove({ line })) : null;
  const rest = new Lines(without?.replace(line > 1 ? /(?<=\n)\n$/ : /^\n+/, '') ?? lines.text);
  return items.length > 0 ? rest.apply(rest.append(note)) : rest.text;
}

/**
 * The states that statements are to name. An entry or an exit that has no transitions keeps its
 * statement, and with it the warning.
 * @param {Plan} plan
 */
function statedIn({ states, transitions }) {
  const stated = endsOf(transitions);
  const members = new Set(states.flatMap((state) => state.members ?? []));
  for (const { name, written, entry, exit, members: own } of states)
    if (written !== undefined && (entry || exit || own || members.has(written))) stated.add(name);
  return stated;
}

/**
 * @param {Lines} lines
 * @param {MachineOutline} outline
 * @param {Plan} plan
 */
function regroup(lines, outline, { states }) {
  const now = new Map(states.map((state) => [state.written, state]));
  return asWritten(outline).groups.flatMap((old) => {
    const group = now.get(old.name);
    if (!group?.members) return lines.remove(old);
    const members = group.members.map((member) => now.get(member)?.name ?? member);
    const text = groupLine({ name: group.name, members });
    return text === groupLine(old) ? [] : lines.replace(old, text);
  });
}

/**
 * @param {Machine} machine
 * @param {Plan} plan
 */
function textOf(machine, plan) {
  const outline = asWritten(machine.outline);
  const lines = linesOf(machine);
  const stated = statedIn(plan);
  const groups = groupsOf(machine.outline);

  /**
   * @param {'entry' | 'exit'} role
   * @param {Statement[]} statements
   * @param {string[]} before
   */
  function restate(role, statements, before) {
    const names = plan.states
      .filter((state) => state[role] && stated.has(state.name))
      .map(({ name }) => name);
    const [was, is] = [before, names].map((list) => JSON.stringify([...new Set(list)].sort()));
    if (was === is) return [];
    const text = `${role} ${names.map(nameText).join(', ')}`;
    if (statements.length === 0)
      return names.length ? [lines.insert(groups, statements, text)] : [];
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
    ...regroup(lines, machine.outline, plan),
    ...restate('entry', outline.entryStatements, [entryOf(machine.outline)].filter(Boolean)),
    ...restate('exit', outline.exitStatements, outline.exits),
    ...changes,
    ...added.map((each) => lines.insert(groups, outline.transitions, each)),
  );
  return withNote(new Lines(text), plan, stated);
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
    for (const name of endsOf(plan.transitions))
      if (!known.has(name)) plan.states.push({ name, entry: false, exit: false });
    if (plan.states.length > 0 && !plan.states.some(({ entry }) => entry))
      plan.states[0].entry = true;
    return { text: textOf(machine, plan) };
  });
}
