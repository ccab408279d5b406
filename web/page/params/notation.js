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
  const holders = [old, ...reusersOf(parameters, old)].map(({ name }) => reference(name));
  /** @param {string} statement */
  function rename(statement) {
    let [compared, operator] = [false, ''];
    const words = replaceWords(statement, 'pict', ({ type, text }) => {
      if (same(text, `<${old.name}>`)) return `<${next.name}>`;
      if (type === 'label') {
        [compared, operator] = [holders.some((each) => same(text, each)), ''];
        return same(text, reference(old.name)) && reference(next.name);
      }
      if (type === 'mark') operator += text.trim();
      // In an ordering stands a threshold, which only happens to equal the value.
      if (!compared || oldValue === undefined || /^(<(?!>)|>)/.test(operator)) return false;
      if (type === 'number')
        return text === oldValue && (isNumber(newValue) ? newValue : inQuotes(newValue));
      return (
        type === 'text' &&
        same(text.slice(1, -1), inQuotes(oldValue).slice(1, -1)) &&
        inQuotes(newValue)
      );
    });
    return words.replace(/(?<=\bIs(?:Negative|Positive)\s*\(\s*)[^()]*[^()\s]/gi, (name) =>
      same(name, old.name) ? next.name : name,
    );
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
