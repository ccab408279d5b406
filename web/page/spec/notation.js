// Writing pieces of the .ceg language.
import { isDecimal, isOneWord } from '../text/spelling.js';

/** @import {SpecOutline, Test} from '../shapes.js' */

const NUMBERED = /^[CENRY]\[(\d+)\]$/;
// The second row are names too, unless they open a statement.
const RESERVED = new Set([
  ...'and or xor not neg if then require true false'.split(' '),
  ...'cause effect node input output let else test mask complete in'.split(' '),
]);

/** @param {string} name */
export function nameText(name) {
  const bare =
    /^[CEN]\[\d+\]$/.test(name) || (isOneWord(name) && !RESERVED.has(name.toLowerCase()));
  return bare ? name : `"${name.replaceAll('"', '""')}"`;
}

/**
 * Whether new statements follow the papers' notation, as in "R[1]: AND(C[1], C[2]) = E[1]".
 * @param {SpecOutline} outline
 */
export function isNumbered({ causes, inputs, outputs }) {
  return inputs.length + outputs.length === 0 && causes.every(({ name }) => NUMBERED.test(name));
}

/**
 * @param {string} letter
 * @param {string[]} taken
 */
export function nextNumber(letter, taken) {
  const numbers = taken.map((name) => (name[0] === letter && NUMBERED.exec(name)?.[1]) || 0);
  return `${letter}[${Math.max(0, ...numbers.map(Number)) + 1}]`;
}

/**
 * @param {string} keyword "cause", "effect" or "node"
 * @param {string[]} names
 * @param {string} [description] of a lone name
 */
export function declaration(keyword, names, description) {
  if (names.length === 0) return '';
  const implied =
    names.length === 1 && NUMBERED.test(names[0]) && names[0][0] === keyword[0].toUpperCase();
  const head = implied ? names[0] : `${keyword} ${names.map(nameText).join(', ')}`;
  return description ? `${head}: ${description}` : head;
}

/**
 * The condition that picks out exactly this test.
 * @param {Test} test
 */
export function conditionOf({ causes = {}, any = [] }) {
  return Object.entries(causes)
    .filter(([name]) => !any.includes(name))
    .map(([name, value]) => {
      if (typeof value === 'boolean') return (value ? '' : 'not ') + nameText(name);
      const bare = isDecimal(value) || /^\d{4}-\d\d-\d\d$/.test(value);
      return `${nameText(name)} = ${bare ? value : nameText(value)}`;
    })
    .join(' and ');
}
