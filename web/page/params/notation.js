// Writing pieces of PICT's language.
import { placesOf, renameAt, renameValuesAt } from '../text/references.js';
import { inQuotes } from '../text/spelling.js';

/** @import {Group, Parameter, ParamsOutline} from '../shapes.js' */

/** @param {ParamsOutline} outline */
export const groupsOf = ({ parameters, groups, constraints }) => [parameters, groups, constraints];

/** @param {string} name */
const reference = (name) => `[${name.replace(/[\]\\]/g, '\\$&')}]`;

/** @param {string} value */
const isNumber = (value) => value.trim() !== '' && !Number.isNaN(Number(value));

// PICT takes a value's last brackets for its weight, if they hold a number that is 1 or more in size.
const WEIGHT = String.raw`\(\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*\)`;

/**
 * An item of a parameter's line, as its text and its weight.
 * @param {string} typed
 */
export function splitWeight(typed) {
  const [, text, weight] = new RegExp(`^(.*?)\\s*${WEIGHT}$`, 'i').exec(typed) ?? [];
  return Math.abs(Number(weight)) >= 1
    ? { text, weight: Math.max(1, Number(weight)) }
    : { text: typed, weight: 1 };
}

/**
 * The reverse. A text that ends in brackets of its own, as "Windows (10)" does, needs a weight.
 * @param {string} text
 * @param {number} [weight]
 */
export function withWeight(text, weight = 1) {
  return weight === 1 && splitWeight(text).text === text ? text : `${text} (${weight})`;
}

/**
 * Values with commas between them, as a user types them.
 * @param {string} text
 * @param {number} [weight] of the last
 */
export function valuesText(text, weight = 1) {
  const parts = text.split(text.includes(',') ? /(,\s*)/ : /(，\s*)/);
  return parts.map((part, at) => withWeight(part, at === parts.length - 1 ? weight : 1)).join('');
}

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
 * @param {string} a
 * @param {string} b
 */
const same = (a, b) => a.toLowerCase() === b.toLowerCase();

/**
 * The parameters that take over this one's values by `<Name>`, directly or through others.
 * @param {Parameter[]} parameters
 * @param {Parameter} origin
 */
export function reusersOf(parameters, origin) {
  const found = [origin];
  for (const each of parameters.slice(parameters.indexOf(origin) + 1))
    if (each.typed.some((text) => found.some(({ name }) => same(text, `<${name}>`))))
      found.push(each);
  return found.slice(1);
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
  return [old, next].map(({ typed }) =>
    splitWeight(typed[place]).text.replace(/^~\s*|\s*\|.*$/g, ''),
  );
}

/**
 * Carries a parameter's new name, or a value's, into the statements that mention it.
 * @param {import('../text/statements.js').Lines} lines
 * @param {ParamsOutline} outline
 * @param {Parameter} old
 * @param {Parameter} next
 */
export function renameUses(lines, { parameters, groups, uses }, old, next) {
  const [oldValue, newValue] = renamedValue(old, next);
  const reusers = reusersOf(parameters, old);
  const holders = oldValue === newValue ? [] : [old, ...reusers];
  const values = holders.flatMap((holder) => {
    const names = holder.values.map(([first]) => (first === oldValue ? newValue : first));
    const numeric =
      isNumber(newValue) &&
      names.every((name, at) => isNumber(name) || holder.typed[at]?.startsWith('~'));
    const isOld = (/** @type {string} */ value) =>
      same(value, oldValue) || (isNumber(value) && Number(value) === Number(oldValue));
    return renameValuesAt(lines, placesOf(uses, holder), (value) =>
      isOld(value) ? (numeric ? newValue : inQuotes(newValue)) : undefined,
    );
  });
  if (old.name === next.name) return values;
  // IsNegative(Name) has round brackets.
  const spell = (/** @type {string} */ typed) =>
    /^[(（]/.test(typed) ? `(${next.name})` : reference(next.name);
  /** @param {Group} group */
  const regroup = (group) => {
    const members = group.members.map((name) => (name === old.name ? next.name : name));
    return lines.replace(group, groupLine(members.join(', '), group.order, group.plain));
  };
  /** @param {Parameter} reuser */
  const reuse = (reuser) => {
    let { start: end } = lines.span(reuser);
    return reuser.typed.flatMap((typed) => {
      const start = lines.text.indexOf(typed, end);
      end = start + typed.length;
      return same(typed, `<${old.name}>`) ? { start, end, text: `<${next.name}>` } : [];
    });
  };
  return [
    ...values,
    ...renameAt(lines, placesOf(uses, old), spell),
    ...reusers.flatMap(reuse),
    ...groups.filter(({ members }) => members.includes(old.name)).map(regroup),
  ];
}
