// Which cells each finding is about, and the rules that would fill the gaps.
import { subjectsOf } from '../base/server.js';

/**
 * @import {Message} from '../shapes.js'
 * @import {Layout, Part} from './layout.js'
 * @import {Position, Sheet} from './sheet.js'
 * @typedef {{message: Message, entries: Map<number, string>}} Gap by where each condition is
 *
 * @typedef {object} Marks
 * @property {Map<string, Message[]>} cells by position, as in "3,0"; column -1 is a row's number
 * @property {Map<Message, Position>} firstCells
 * @property {Gap[]} gaps
 */

/** The value that the library gives a condition for all that no entry names. */
const UNLISTED_VALUES = '(other)';

/**
 * @param {Message} message
 * @param {string} role
 * @param {Part[]} parts
 */
function partsNamed(message, role, parts) {
  const names = subjectsOf(message, role).map(({ name }) => name);
  return names.flatMap((name) => parts.filter((part) => part.name === name));
}

/**
 * The entries of the rule that would fill a gap.
 * @param {Message} message
 * @param {Part[]} conditions
 */
function entriesOf(message, conditions) {
  return new Map(
    subjectsOf(message, 'condition').map(({ name, detail = '' }) => [
      conditions.find((each) => each.name === name)?.at ?? -1,
      detail === UNLISTED_VALUES ? 'other' : detail,
    ]),
  );
}

/**
 * Where its rules meet its conditions and actions. Without rules, that is at their names.
 * @param {Message} message
 * @param {Layout} layout
 */
function namedCells(message, { rules, conditions, actions, names, labels, cellAt }) {
  const own = partsNamed(message, 'rule', rules).map(({ at }) => at);
  const fields = [
    ...partsNamed(message, 'condition', conditions),
    ...partsNamed(message, 'action', actions),
  ];
  if (own.length === 0) return fields.map(({ at }) => cellAt(names, at));
  const places = (fields.length > 0 ? fields : conditions).map(({ at }) => at);
  if (fields.length === 0 || own.length > 1) places.push(labels);
  return own.flatMap((rule) => places.map((field) => cellAt(rule, field)));
}

/**
 * A table that cannot be read has no parts, so an error gives the text of a cell, or a piece of it.
 * @param {Message} message
 * @param {number} row
 * @param {Sheet} sheet
 */
function unreadCells(message, row, sheet) {
  const positions = sheet.rows[row].map((_, column) => /** @type {Position} */ ([row, column]));
  return subjectsOf(message, 'cell').flatMap(({ name }) => {
    const whole = positions.filter((at) => sheet.get(at) === name);
    return whole.length > 0 ? whole : positions.filter((at) => sheet.get(at).includes(name));
  });
}

/**
 * @param {Message[]} messages the gravest first
 * @param {Layout | null} layout
 * @param {Sheet} sheet that they are about
 * @returns {Marks}
 */
export function marksOf(messages, layout, sheet) {
  const rows = sheet.rowsByLine();
  /** @type {Marks} */
  const marks = { cells: new Map(), firstCells: new Map(), gaps: [] };
  for (const message of messages) {
    const { kind, level, line } = message;
    const row = rows.get(line);
    if (row === undefined) continue;
    const named = layout ? namedCells(message, layout).filter((at) => !at.includes(-1)) : [];
    const cells = named.length > 0 ? named : unreadCells(message, row, sheet);
    marks.firstCells.set(message, cells[0] ?? [row, 0]);
    if (cells.length === 0 && level !== 'note') cells.push([row, -1]);
    for (const key of cells.map(String))
      marks.cells.set(key, [...(marks.cells.get(key) ?? []), message]);
    if (layout && kind === 'gap')
      marks.gaps.push({ message, entries: entriesOf(message, layout.conditions) });
  }
  return marks;
}
