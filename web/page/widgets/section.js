// A list of a model's statements of one sort, each of which opens into a form.
import { h, keyed, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect, signal } from '../base/signal.js';
import { edit, model } from '../state/model.js';
import { findings } from '../state/suite.js';
import { removeStatement } from '../text/removal.js';
import { linesOf } from '../text/statements.js';
import { button, iconButton, spacer } from './controls.js';
import { form } from './form.js';
import { icon } from './icons.js';

/**
 * @import {Content} from '../base/dom.js'
 * @import {Statement} from '../shapes.js'
 * @import {Lines, Splice} from '../text/statements.js'
 * @import {Field, Values} from './form.js'
 */
/**
 * @template {Statement} S
 * @typedef {object} Section
 * @property {string} title
 * @property {string} addLabel
 * @property {string} purpose shown while the list is empty
 * @property {(outline: any) => S[]} itemsOf
 * @property {(item: S) => [string, Content]} show its name and the rest
 * @property {(item?: S) => Field[]} fields
 * @property {(values: Values, item: S | undefined, lines: Lines) => string} [write] the statement
 * @property {(values: Values, item?: S) => Promise<string | null>} [put] in place of `write`, where
 *   a change concerns other lines too
 * @property {(item: S) => Promise<unknown>} [remove] likewise
 * @property {(lines: Lines, values: Values, item: S) => Splice[]} [rename] where it is used
 * @property {(item: S) => Statement} [locate] where the item shares its line
 */

/** The one form that is open: a section's title, and an item's index or -1 for a new one. */
const openForm = signal(/** @type {{title: string, index: number} | null} */ (null));

/** The titles of the sections that show only their heads. */
const folded = signal(/** @type {string[]} */ ([]));

/**
 * @param {string} title
 * @param {boolean} away
 */
function fold(title, away) {
  folded.set([...folded.peek().filter((other) => other !== title), ...(away ? [title] : [])]);
}

let modelName = '';
effect(() => {
  const name = model.get()?.source.name ?? '';
  if (name !== modelName) openForm.set(null);
  modelName = name;
});

/**
 * Adds a statement, or changes `item`, in the model that `groups` are from.
 * @template {Statement} S
 * @param {Pick<Section<S>, 'itemsOf' | 'write' | 'rename' | 'locate'>} about
 * @param {(outline: any) => Statement[][]} groupsOf
 * @param {Values} values
 * @param {S} [item]
 */
export function putStatement({ itemsOf, write, rename, locate }, groupsOf, values, item) {
  return edit((current) => {
    const { outline } = current;
    const lines = linesOf(current);
    const items = itemsOf(outline);
    if (item && !items.includes(item)) return null;
    const statement = write?.(values, item, lines) ?? '';
    const splices = item
      ? [lines.replace(locate?.(item) ?? item, statement), ...(rename?.(lines, values, item) ?? [])]
      : [lines.insert(groupsOf(outline), items, statement)];
    const count = items.length + (item ? 0 : 1);
    return { text: lines.apply(...splices), done: (after) => itemsOf(after).length === count };
  });
}

/**
 * The mark of the gravest finding on a statement's lines.
 * @param {Statement} statement
 */
export function findingMark({ line, lastLine = line, endLine = lastLine }) {
  return live(() => {
    const found = findings.get().find((each) => each.line >= line && each.line <= endLine);
    return found && h('span', { class: 'mark', title: found.text }, icon(found.level));
  });
}

/**
 * @param {string} title
 * @param {number} count
 * @param {Content} [action]
 */
export function sectionHead(title, count, action) {
  const folder = button(title, () => fold(title, !folded.peek().includes(title)), {
    class: 'fold',
    icon: 'next',
    'data-key': `fold ${title}`,
  });
  effect(() => {
    folder.ariaExpanded = String(!folded.get().includes(title));
  });
  const badge = count > 0 && h('span', { class: 'count' }, count);
  return h('div', { class: 'section-head' }, h('h3', {}, folder), badge, spacer(), action);
}

/**
 * @template {Statement} S
 * @param {Section<S>} about
 * @param {import('../shapes.js').Outline} outline
 * @param {(outline: any) => Statement[][]} groupsOf every list of statements, in a tidy file's
 *   order
 */
export function section(about, outline, groupsOf) {
  const { title, addLabel } = about;
  const items = about.itemsOf(outline);

  /**
   * @param {number | null} index
   * @param {string} [key] of the element to give the focus; else the form's first field
   */
  function open(index, key) {
    openForm.set(index === null ? null : { title, index });
    fold(title, false);
    queueMicrotask(() => focusIn(key));
  }

  /** @param {string} [key] */
  function focusIn(key) {
    const within = keyed(document, `section ${title}`) ?? document;
    const field = within.querySelector('[autofocus]') ?? within.querySelector('input');
    (key ? keyed(within, key) : /** @type {HTMLElement | null} */ (field))?.focus();
    within.querySelector('form')?.scrollIntoView({ block: 'nearest' });
  }

  /** @param {number} index */
  function formFor(index) {
    const item = items[index];
    const close = () => open(null, item ? `${title} ${index}` : addLabel);
    /** @param {Values} values */
    async function submit(values) {
      const refusal = await (about.put?.(values, item) ??
        putStatement(about, groupsOf, values, item));
      // The form for a new statement stays, ready for the next.
      if (refusal === null) (item ? close : focusIn)();
      return refusal;
    }
    return h('li', {}, form(about.fields(item), item ? t('Apply') : t('Add'), submit, close));
  }

  /**
   * @param {S} item
   * @param {number} index
   */
  function row(item, index) {
    const [name, rest] = about.show(item);
    function remove() {
      openForm.set(null);
      if (about.remove) about.remove(item);
      else removeStatement(about.locate?.(item) ?? item, groupsOf(outline).flat());
    }
    const opener = h(
      'button',
      { class: 'statement', 'data-key': `${title} ${index}`, onclick: () => open(index) },
      name && h('code', { class: 'name' }, name),
      h('span', {}, rest),
    );
    opener.onkeydown = (event) => void (event.key === 'Delete' && remove());
    const label = t('Delete {0}', name || opener.textContent);
    const remover = iconButton('remove', label, remove, { tabindex: -1 });
    return h('li', { class: 'row' }, opener, findingMark(item), remover);
  }

  const list = live(() => {
    const wanted = openForm.get();
    const index = wanted?.title === title ? wanted.index : null;
    if (items.length === 0 && index === null) return h('li', { class: 'purpose' }, about.purpose);
    const rows = items.map((item, each) => (each === index ? formFor(each) : row(item, each)));
    return [rows, index === -1 && formFor(-1)];
  }, h('ul'));
  const adder = button(addLabel, () => open(-1), { class: 'quiet accent', icon: 'add' });
  const properties = { 'aria-label': title, 'data-key': `section ${title}` };
  return h('section', properties, sectionHead(title, items.length, adder), list);
}
