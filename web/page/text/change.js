// Adding or changing one statement, and carrying its new name into the others.
import { t } from '../base/language.js';
import { edit, read } from '../state/model.js';
import {
  keepsReferences,
  placesOf,
  renameAt,
  renameValuesAt,
  renamedValues,
} from './references.js';
import { linesOf } from './statements.js';

/**
 * @import {Statement, Uses} from '../shapes.js'
 * @import {Values} from '../widgets/form.js'
 * @import {Lines, Splice} from './statements.js'
 * @typedef {Statement & {name?: string, choices?: string[]}} Item
 */
/**
 * How the statements of one sort are written. Each function gets the outline of the present text.
 * @template {Item} S
 * @typedef {object} Syntax
 * @property {(outline: any) => S[]} itemsOf in the order of their lines
 * @property {(values: Values, item: S | undefined, lines: Lines, outline: any) => string} [write]
 * @property {(values: Values) => boolean} [endsInProse]
 * @property {(item: S, outline: any) => Statement} [locate] where the item shares its line
 * @property {Names<S>} [names] where the statements declare names
 * @property {(lines: Lines, values: Values, item: S, outline: any) => Splice[]} [follow] any other
 *   change that the rest of the text needs
 */
/**
 * @template {Item} S
 * @typedef {object} Names
 * @property {(outline: any) => Uses} usesOf
 * @property {(name: string) => string} spell
 * @property {(value: string, outline: any) => string} [spellValue]
 * @property {(item: S, outline: any) => boolean} [borrowed] another statement declares its name
 */

/**
 * Where the other statements use what an item declares.
 * @template {Item} S
 * @param {Syntax<S>} syntax
 * @param {S} item
 * @param {unknown} outline
 */
export function placesUsing({ names }, item, outline) {
  return names && !names.borrowed?.(item, outline) ? placesOf(names.usesOf(outline), item) : [];
}

/**
 * @template {Item} S
 * @param {Syntax<S>} syntax
 * @param {import('../state/model.js').Model} current
 * @param {S} item
 * @param {string} name its new one
 * @param {string} statement its new text
 */
async function renames(syntax, current, item, name, statement) {
  const { spell, spellValue = spell } = /** @type {Names<S>} */ (syntax.names);
  const [lines, places] = [linesOf(current), placesUsing(syntax, item, current.outline)];
  const named = name === item.name ? [] : renameAt(lines, places, () => spell(name));
  if (!item.choices || places.every(([, , , value]) => value === undefined)) return named;
  // Only the library knows which values the new text lists.
  const { outline: alone } = await read({ ...current.source, text: statement });
  const renamed = renamedValues(item.choices, (alone && syntax.itemsOf(alone)[0]?.choices) ?? []);
  const respell = (/** @type {string} */ value) => {
    const next = renamed.get(value);
    return next === undefined ? undefined : spellValue(next, current.outline);
  };
  return [...named, ...renameValuesAt(lines, places, respell)];
}

/**
 * Adds a statement, or changes `item`.
 * @template {Item} S
 * @param {Syntax<S>} syntax
 * @param {(outline: any) => Statement[][]} groupsOf every list of statements, in a tidy file's order
 * @param {Values} values
 * @param {S} [item]
 */
export function putStatement(syntax, groupsOf, values, item) {
  const { itemsOf, write, locate, names, follow } = syntax;
  return edit(async (current) => {
    const { outline } = current;
    const [lines, items] = [linesOf(current), itemsOf(outline)];
    if (item && !items.includes(item)) return null;
    const statement = write?.(values, item, lines, outline) ?? '';
    const splices = item
      ? [
          lines.replace(locate?.(item, outline) ?? item, statement, syntax.endsInProse?.(values)),
          ...(names ? await renames(syntax, current, item, values.name, statement) : []),
          ...(follow?.(lines, values, item, outline) ?? []),
        ]
      : [lines.insert(groupsOf(outline), items, statement)];

    /** @param {unknown} after */
    function done(after) {
      const now = itemsOf(after);
      if (now.length !== items.length + (item ? 0 : 1)) return false;
      const fresh = now[item ? items.indexOf(item) : items.length];
      return (
        !names ||
        keepsReferences(names.usesOf(outline), item, names.usesOf(after), fresh) ||
        t(
          '“{0}” already means something else in another statement. Choose another name.',
          values.name,
        )
      );
    }
    return { text: lines.apply(...splices), done };
  });
}
