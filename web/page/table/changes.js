// Adding, moving and deleting a table's parts. Each changes a sheet, and says where to go on typing.
import { partAt } from './layout.js';

/**
 * @import {Layout, Part} from './layout.js'
 * @import {Position, Sheet} from './sheet.js'
 */

const NUMBERED = /^(\D*)(\d+)$/;
/** What starts a part of the table, when it stands before the part's first name. */
const MARKER = /^(?:then |if |(?:actions?|conditions?) ?: ?)/i;

/** @param {Part[]} parts */
const lastOf = (parts) => parts.reduce((last, { at }) => Math.max(last, at), 0);

/**
 * Adds to the numbers of the rules that count on from the one at `after`. The library knows a
 * table's labels by their counting from 1.
 * @param {Sheet} sheet
 * @param {Layout} layout
 * @param {number} after
 * @param {number} shift
 */
function renumber(sheet, { rules, labels, cellAt }, after, shift) {
  const [, stem, number] = NUMBERED.exec(sheet.get(cellAt(after, labels))) ?? [];
  let next = Number(number) + 1;
  for (const { at } of rules)
    if (number && at > after && sheet.get(cellAt(at, labels)) === stem + next)
      sheet.set(cellAt(at, labels), stem + (next++ + shift));
}

/**
 * After the rule at the cursor, or else after the last. Numbered rules go on counting.
 * @param {Sheet} sheet
 * @param {Layout} layout
 * @param {Position} cursor
 * @param {Map<number, string>} [entries] of the conditions; the others get a dash
 * @returns {Position}
 */
export function addRule(sheet, layout, cursor, entries) {
  const { ruleAxis, rules, conditions, actions, labels, cellAt } = layout;
  const before = entries ? undefined : partAt(rules, cursor[ruleAxis]);
  const at = (before?.at ?? lastOf(rules)) + 1;
  const [, stem, number] = NUMBERED.exec(sheet.get(cellAt(at - 1, labels))) ?? [];
  renumber(sheet, layout, at - 1, 1);
  sheet.insert(ruleAxis, at);
  if (number) sheet.set(cellAt(at, labels), stem + (Number(number) + 1));
  if (entries)
    for (const field of conditions) sheet.set(cellAt(at, field.at), entries.get(field.at) ?? '-');
  return cellAt(at, (entries ? actions : conditions)[0].at);
}

/**
 * @param {Sheet} sheet
 * @param {Layout} layout
 * @param {'conditions' | 'actions'} part
 * @returns {Position}
 */
export function addField(sheet, layout, part) {
  const fields = layout[part];
  // A sheet may run from right to left.
  const backwards = layout.fieldAxis === 1 && layout.labels > fields[0].at;
  const at = backwards ? fields[fields.length - 1].at : lastOf(fields) + 1;
  sheet.insert(layout.fieldAxis, at);
  return layout.cellAt(layout.names, at);
}

/**
 * Lets the rule at the cursor change places with its neighbour. Numbers stay in their order.
 * @param {Sheet} sheet
 * @param {Layout} layout
 * @param {Position} cursor
 * @param {-1 | 1} step
 * @returns {Position}
 */
export function moveRule(sheet, { ruleAxis, fieldAxis, rules, labels, cellAt }, cursor, step) {
  const index = rules.findIndex(({ at }) => at === cursor[ruleAxis]);
  const [own, other] = [rules[index], rules[index + step]];
  if (!own || !other) return cursor;
  const fields = fieldAxis === 0 ? sheet.rows.length : sheet.width;
  for (let field = 0; field < fields; field++) {
    const cells = [own, other].map(({ at }) => cellAt(at, field));
    const texts = cells.map((cell) => sheet.get(cell));
    if (field === labels && texts.every((text) => NUMBERED.test(text))) continue;
    cells.forEach((cell, side) => sheet.set(cell, texts[1 - side]));
  }
  return cellAt(other.at, cursor[fieldAxis]);
}

/**
 * Deletes rows or columns. A `then` before a deleted name passes to the next, which would otherwise
 * become a condition.
 * @param {Sheet} sheet
 * @param {Layout | null} layout
 * @param {0 | 1} axis
 * @param {number} first
 * @param {number} last
 */
export function removeLines(sheet, layout, axis, first, last) {
  const isGone = (/** @type {Part} */ { at }) => at >= first && at <= last;
  if (axis === layout?.fieldAxis)
    for (const fields of [layout.conditions, layout.actions]) {
      const heir = fields.find((field) => !isGone(field));
      const [marker] = MARKER.exec(sheet.get(layout.cellAt(layout.names, fields[0].at))) ?? [];
      if (!heir || !marker) continue;
      const name = layout.cellAt(layout.names, heir.at);
      if (!MARKER.test(sheet.get(name))) sheet.set(name, marker + sheet.get(name));
    }
  const gone = axis === layout?.ruleAxis ? layout.rules.filter(isGone) : [];
  if (layout && gone.length > 0) renumber(sheet, layout, lastOf(gone), -gone.length);
  sheet.remove(axis, first, last + 1 - first);
}
