// Following a name through a model's text, by the places that the outline gives.

/**
 * @import {Place, Statement, Uses} from '../shapes.js'
 * @import {Lines, Splice} from './statements.js'
 */

/**
 * @param {Statement | undefined} statement
 * @param {Place} place
 */
export function holds(statement, [line, column]) {
  if (!statement) return false;
  const { endLine, endColumn = Infinity, lastLine = endLine ?? statement.line } = statement;
  return (
    (line > statement.line || (line === statement.line && column >= (statement.column ?? 0))) &&
    (line < lastLine || (line === lastLine && column < endColumn))
  );
}

/**
 * The places of a name and of its values, outside the statement that declares it.
 * @param {Uses} uses
 * @param {Statement & {name?: string}} declaration
 */
export function placesOf(uses, declaration) {
  const { name } = declaration;
  const places = name !== undefined && Object.hasOwn(uses, name) ? uses[name] : [];
  return places.filter((place) => !holds(declaration, place));
}

/**
 * @param {Lines} lines
 * @param {Place} place
 */
export const spanOf = (lines, [line, column, endColumn]) =>
  lines.span({ line, column, endLine: line, endColumn });

/**
 * @param {Lines} lines
 * @param {Place[]} places
 * @param {(typed: string) => string} spell the new name, in place of the old one as it was typed
 * @returns {Splice[]}
 */
export function renameAt(lines, places, spell) {
  return places
    .filter(([, , , value]) => value === undefined)
    .map((place) => spanOf(lines, place))
    .map((span) => ({ ...span, text: spell(lines.text.slice(span.start, span.end)) }));
}

/**
 * @param {Lines} lines
 * @param {Place[]} places
 * @param {(value: string) => string | undefined} spell a value's new name, if it has one
 * @returns {Splice[]}
 */
export function renameValuesAt(lines, places, spell) {
  return places.flatMap((place) => {
    const text = place[3] === undefined ? undefined : spell(place[3]);
    return text === undefined ? [] : { ...spanOf(lines, place), text };
  });
}

/**
 * The values that have been typed over with others. Moving one renames none.
 * @param {string[]} before
 * @param {string[]} after
 */
export function renamedValues(before, after) {
  const [old, fresh] = [new Set(before), new Set(after)];
  const gone = before.filter((value) => !fresh.has(value));
  const come = after.filter((value) => !old.has(value));
  return new Map(gone.length === come.length ? gone.map((value, at) => [value, come[at]]) : []);
}

/**
 * @param {Uses} uses
 * @param {Statement | undefined} skipped
 */
function countUses(uses, skipped) {
  const counts = Object.entries(uses).map(([name, places]) => {
    const named = places.filter((place) => place[3] === undefined && !holds(skipped, place));
    return /** @type {const} */ ([name, named.length]);
  });
  return new Map(counts.filter(([, count]) => count > 0));
}

/**
 * Whether the other statements still mean what they did, now that a declaration is new or changed.
 * They do not if its name has captured a word of theirs, or is hidden by one.
 * @param {Uses} before
 * @param {(Statement & {name?: string}) | undefined} old
 * @param {Uses} after
 * @param {Statement & {name?: string}} fresh
 */
export function keepsReferences(before, old, after, fresh) {
  const [expected, found] = [countUses(before, old), countUses(after, fresh)];
  const [from = '', to = ''] = [old?.name, fresh.name];
  if (expected.has(from) && !found.has(from) && from !== to) {
    expected.set(to, (expected.get(to) ?? 0) + (expected.get(from) ?? 0));
    expected.delete(from);
  }
  return (
    expected.size === found.size &&
    [...expected].every(([name, count]) => found.get(name) === count)
  );
}
