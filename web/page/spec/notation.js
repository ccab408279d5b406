// Writing pieces of the .ceg language.
import { isDecimal, isOneWord, replaceWords } from '../text/words.js';

/**
 * @import {SpecOutline, Test} from '../shapes.js'
 * @import {Lines} from '../text/statements.js'
 */

const NUMBERED = /^[CENRY]\[(\d+)\]$/;
const RESERVED = /^(and|or|xor|not|neg|if|then|require|true|false)$/i;

/** @param {string} name */
export function nameText(name) {
  const bare = /^[CEN]\[\d+\]$/.test(name) || (isOneWord(name) && !RESERVED.test(name));
  return bare ? name : `"${name.replaceAll('"', '""')}"`;
}

/**
 * Whether new statements follow the papers' notation, as in "R[1]: AND(C[1], C[2]) = E[1]".
 * @param {SpecOutline} outline
 */
export function isNumbered({ causes, inputs }) {
  return inputs.length === 0 && causes.every(({ name }) => NUMBERED.test(name));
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
 * Changes a name wherever a line other than a declaration uses it.
 * @param {Lines} lines
 * @param {SpecOutline} outline
 * @param {string} from
 * @param {string} to
 */
export function renameUses(lines, { causes, inputs, effects, nodes }, from, to) {
  if (from === to) return [];
  const declared = [...causes, ...inputs, ...effects, ...nodes];
  const skipped = new Set(declared.map(({ line }) => line));
  const others = new Set(declared.map(({ name }) => name).filter((name) => name !== from));
  const fold = (/** @type {string} */ name) => name.normalize('NFKC').toLowerCase();
  const inputNames = new Set(inputs.map(({ name }) => fold(name)));
  /** @param {string} statement */
  function rename(statement) {
    // What an input is compared with is a value, though a cause may have the same name.
    let valueIsNext = false;
    return replaceWords(statement, 'ceg', ({ type, text }, next) => {
      if (type === 'mark') return false;
      const name = type === 'text' ? text.slice(1, -1).replaceAll('""', '"') : text;
      const isName =
        !valueIsNext && ['name', 'label', 'text', 'number'].includes(type) && !/^[(（]/.test(next);
      valueIsNext = isName && inputNames.has(fold(name)) && /^[=!<>≠≤≥]/.test(fold(next));
      return isName && fold(name) === fold(from) && !others.has(name) && nameText(to);
    });
  }
  return lines.lines
    .map((_, index) => ({ line: index + 1 }))
    .filter(({ line }) => !skipped.has(line))
    .map((statement) => lines.change(statement, rename));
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
      return `${nameText(name)} = ${isDecimal(value) ? value : nameText(value)}`;
    })
    .join(' and ');
}
