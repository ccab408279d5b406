// Where the library found a table's rules, conditions and actions among the cells.
import { Sheet } from './sheet.js';

/**
 * @import {SheetLayout} from '../shapes.js'
 * @import {Draft} from '../state/draft.js'
 * @import {Position} from './sheet.js'
 * @typedef {{name: string, at: number}} Part with its row or its column, from 0
 * @typedef {NonNullable<ReturnType<typeof layoutOf>>} Layout
 */

/** @type {{source?: Draft, sheet: Sheet}[]} */
let recent = [];

/**
 * Not to be changed. The draft and the last reading of it are each split only once.
 * @param {Draft} source
 */
export function sheetOf(source) {
  const known = recent.find((each) => each.source === source);
  const entry = known ?? { source, sheet: new Sheet(source.text) };
  recent = [entry, ...recent.filter((each) => each !== entry)].slice(0, 3);
  return entry.sheet;
}

/**
 * Null for chained tables, and for a text that has errors.
 * @param {{source: Draft, outline: import('../shapes.js').Outline | null} | null} reading
 */
export function layoutOf(reading) {
  const found = reading?.outline?.kind === 'spec' && reading.outline.sheet;
  if (!found) return null;
  const rows = sheetOf(reading.source).rowsByLine();
  const [ruleAxis, fieldAxis] = /** @type {(0 | 1)[]} */ (found.rulesAreColumns ? [1, 0] : [0, 1]);
  const indexOn = (/** @type {0 | 1} */ axis, /** @type {number} */ at) =>
    axis === 0 ? (rows.get(at) ?? -1) : at - 1;
  const partsOn = (/** @type {0 | 1} */ axis, /** @type {SheetLayout['rules']} */ parts) =>
    parts.map(({ name, at }) => ({ name, at: indexOn(axis, at) }));
  return {
    ruleAxis,
    fieldAxis,
    names: indexOn(ruleAxis, found.names),
    /** -1 if the rules have none. */
    labels: indexOn(fieldAxis, found.labels),
    rules: partsOn(ruleAxis, found.rules),
    conditions: partsOn(fieldAxis, found.conditions),
    actions: partsOn(fieldAxis, found.actions),
    /**
     * @param {number} rule where the rule is, or the names are
     * @param {number} field where the condition or the action is, or the labels are
     * @returns {Position}
     */
    cellAt: (rule, field) => (found.rulesAreColumns ? [field, rule] : [rule, field]),
  };
}

/**
 * @param {Part[]} parts
 * @param {number} at
 */
export const partAt = (parts, at) => parts.find((part) => part.at === at);

/**
 * Whether a table's parts are still where they were, since only their entries have been typed over.
 * @param {Sheet} before
 * @param {Sheet} now
 * @param {Layout} layout of the earlier one
 */
export function differsOnlyInRules(before, now, { rules, ruleAxis }) {
  const isAlike = (/** @type {string[]} */ cells, /** @type {number} */ row) =>
    cells.length === before.rows[row].length &&
    cells.every(
      (text, column) => text === before.rows[row][column] || partAt(rules, [row, column][ruleAxis]),
    );
  return now.rows.length === before.rows.length && now.rows.every(isAlike);
}
