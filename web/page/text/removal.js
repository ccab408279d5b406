// Deleting a statement, along with those that cannot stand without it: the ones that use its name,
// and then those in which the library reports errors once these are gone.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { edit, model, read } from '../state/model.js';
import { ask } from '../widgets/dialog.js';
import { toast } from '../widgets/toast.js';
import { holds } from './references.js';
import { linesOf } from './statements.js';

/**
 * @import {Place, Statement} from '../shapes.js'
 * @typedef {Map<Statement, string>} Fates what is left of each statement that changes: often ""
 */

/**
 * @param {import('../state/model.js').Model} whole
 * @param {Fates} fates to add to
 * @param {Statement[]} all
 */
async function addDependents(whole, fates, all) {
  const lines = linesOf(whole);
  for (let found = true; found;) {
    // Blanks keep the other statements in their places.
    const blanks = [...fates].map(([each, left]) =>
      lines.change(each, (text) => (left || (each.shared?.rest ?? '')) + text.replace(/./gu, ' ')),
    );
    const { messages } = await read({ ...whole.source, text: lines.apply(...blanks) });
    const blamed = messages
      .filter(({ level }) => level === 'error')
      .flatMap(({ line, column }) => all.find((each) => holds(each, [line, column, column])) ?? [])
      .filter((each) => fates.get(each) !== '');
    for (const each of blamed) fates.set(each, '');
    found = blamed.length > 0;
  }
}

/**
 * @param {import('./statements.js').Lines} lines
 * @param {[Statement, string][]} others
 */
async function confirm(lines, others) {
  /**
   * @param {string} sentence
   * @param {string[]} texts
   */
  const quoted = (sentence, texts) =>
    texts.length > 0 && [h('p', {}, sentence), h('pre', { class: 'quotation' }, texts.join('\n'))];
  const gone = others.filter(([, left]) => !left).map(([each]) => lines.textOf(each));
  const changed = others.map(([, left]) => left).filter(Boolean);
  const question = [
    quoted(t('These statements use it, and will be deleted with it:'), gone),
    quoted(t('These statements stay, without it:'), changed),
  ];
  return gone.length === 0 || (await ask(t('Delete this?'), question, [t('Delete all')])) === 0;
}

/**
 * @param {Statement} statement of the present model
 * @param {Statement[]} all of that model
 * @param {Place[]} places where the others use it
 * @param {(user: Statement, places: Place[]) => string | undefined} [without] the text of a
 *   statement that can do without it
 */
export async function removeStatement(statement, all, places, without) {
  const before = model.peek();
  if (!before) return;
  const lines = linesOf(before);
  /** @type {Fates} */
  const fates = new Map([[statement, '']]);
  for (const each of all) {
    const own = places.filter((place) => holds(each, place));
    if (own.length > 0) fates.set(each, without?.(each, own) ?? '');
  }
  await addDependents(before, fates, all);
  if (!(await confirm(lines, [...fates].slice(1)))) return;
  const text = lines.apply(
    ...[...fates].map(([each, left]) => (left ? lines.replace(each, left) : lines.remove(each))),
  );
  const refusal = await edit((now) => (now === before ? { text } : null));
  if (refusal) toast(refusal, 'error');
}
