// Writing pieces of PICT's language.
import { inQuotes, replaceWords } from '../text/words.js';

/** @import {Group, Parameter, ParamsOutline} from '../shapes.js' */

/** @param {ParamsOutline} outline */
export const groupsOf = ({ parameters, groups, constraints }) => [parameters, groups, constraints];

/** @param {string} name */
const reference = (name) => `[${name.replace(/[\]\\]/g, '\\$&')}]`;

/** @param {string} value */
const isNumber = (value) => value.trim() !== '' && !Number.isNaN(Number(value));

/**
 * @param {Pick<Parameter, 'name' | 'typed' | 'when' | 'order'>} parameter
 * @param {string} replaced its old line, whose values may be lined up with others
 */
export function parameterLine({ name, typed, when, order }, replaced = '') {
  const head = `${name}${order ? ` @ ${order}` : ''}: `.padEnd(
    /^[^:]*: {2,}/.exec(replaced)?.[0].length ?? 0,
  );
  return `${head}${typed.join(', ')}${when ? ` WHEN ${when}` : ''}`;
}

/**
 * @param {string} members
 * @param {number | string} order
 * @param {boolean} plain
 */
export function groupLine(members, order, plain) {
  return `${plain ? 'COVER ' : ''}{ ${members} }${order ? ` @ ${order}` : ''}`;
}

/**
 * Names and values as a constraint spells them, while they are few enough to choose from.
 * @param {Parameter[]} parameters
 */
export function conditionPieces(parameters) {
  const pieces = parameters.map(({ name, values }) => {
    const numeric = values.every(([first]) => isNumber(first));
    return [reference(name), ...values.map(([first]) => (numeric ? first : inQuotes(first)))];
  });
  const few = pieces.flat().length <= 80;
  return ['=', '<>', 'AND', 'OR', 'NOT', ...pieces.flatMap((each) => (few ? each : each[0]))];
}

/**
 * The one value that has a new name, as constraints would spell the old and the new.
 * @param {Parameter} old
 * @param {Parameter} next
 */
function renamedValue(old, next) {
  const place = old.typed.findIndex((text, index) => text !== next.typed[index]);
  if (place < 0 || old.typed.length !== next.typed.length || next.typed[place].includes(','))
    return [];
  return [old, next].map(({ typed }) => typed[place].replace(/^~|\s*(\|.*|\(\d+\))$/g, ''));
}

/**
 * Carries a parameter's new name, or a value's, into the statements that mention it.
 * @param {import('../text/statements.js').Lines} lines
 * @param {ParamsOutline} outline
 * @param {Parameter} old
 * @param {Parameter} next
 */
export function renameUses(lines, { parameters, groups, constraints }, old, next) {
  const [oldValue, newValue] = renamedValue(old, next);
  if (old.name === next.name && oldValue === newValue) return [];
  const same = (/** @type {string} */ a, /** @type {string} */ b) =>
    a.toLowerCase() === b.toLowerCase();
  /** @param {string} statement */
  function rename(statement) {
    let compared = false;
    return replaceWords(statement, 'pict', ({ type, text }) => {
      if (type === 'label') compared = same(text, reference(old.name));
      if (same(text, `<${old.name}>`)) return `<${next.name}>`;
      if (type === 'label') return compared && reference(next.name);
      // A number may be a threshold that only happens to equal the value, so it stays.
      const isValue = compared && oldValue !== undefined && same(text, inQuotes(oldValue));
      return isValue && inQuotes(newValue);
    });
  }
  /** @param {Group} group */
  const regroup = (group) => {
    const members = group.members.map((name) => (name === old.name ? next.name : name));
    return lines.replace(group, groupLine(members.join(', '), group.order, group.plain));
  };
  return [
    ...[...parameters, ...constraints]
      .filter((each) => each !== old)
      .map((each) => lines.change(each, rename)),
    ...groups
      .filter(({ members }) => old.name !== next.name && members.includes(old.name))
      .map(regroup),
  ];
}
