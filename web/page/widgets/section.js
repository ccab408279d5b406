// A list of a model's statements of one sort, each of which opens into a form.
import { h, keyed, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect, signal } from '../base/signal.js';
import { onAnotherModel } from '../state/draft.js';
import { identify } from '../state/identities.js';
import { catchUp, changedMeanwhile, model } from '../state/model.js';
import { inTurn } from '../state/queue.js';
import { findings } from '../state/suite.js';
import { placesUsing, putStatement } from '../text/change.js';
import { removeStatement } from '../text/removal.js';
import { linesOf } from '../text/statements.js';
import { button, iconButton, oncePerClick, spacer } from './controls.js';
import { begunForms, form } from './form.js';
import { icon } from './icons.js';

/**
 * @import {Content} from '../base/dom.js'
 * @import {Place, Statement} from '../shapes.js'
 * @import {Model} from '../state/model.js'
 * @import {Item, Syntax} from '../text/change.js'
 * @import {Field, Values} from './form.js'
 */
/**
 * @template {Item} S
 * @typedef {object} Look
 * @property {string} key the same in every language
 * @property {string} title
 * @property {string} addLabel
 * @property {string} purpose shown while the list is empty
 * @property {(item: S) => [string, Content]} show its name and the rest
 * @property {(item?: S) => Field[]} fields
 * @property {(values: Values, item?: S) => Promise<string | null>} [put] in place of `write`, where
 *   a change concerns other lines too
 * @property {(item: S) => Promise<unknown>} [remove] likewise
 * @property {(item: S, model: Model<any>, user: Statement, places: Place[]) => string | undefined}
 *   [without] the text of a statement that uses the item, and can do without it
 */
/**
 * @template {Item} S
 * @typedef {Look<S> & Syntax<S>} Section
 */

/** The key of the form that was last opened. One that holds text stays open beside it. */
const openForm = signal('');
onAnotherModel(() => openForm.set(''));

/** The key of the row, the button or the form that gets the focus once it is drawn. */
const wantedFocus = signal(/** @type {{key: string} | null} */ (null));

/**
 * @param {Element} within
 * @param {string} key
 */
function giveFocus(within, key) {
  const found = within.isConnected && keyed(within, key);
  if (!found) return;
  const field = found.querySelector('[autofocus]') ?? found.querySelector('input');
  /** @type {HTMLElement} */ (field ?? found).focus();
  found.querySelector('form')?.scrollIntoView({ block: 'nearest' });
  // A form that is closing still stands in its row's place.
  if (!field || openForm.peek() === key) wantedFocus.set(null);
}

/** The titles of the sections that show only their heads. */
const folded = signal(/** @type {string[]} */ ([]));

/**
 * @param {string} title
 * @param {boolean} away
 */
function fold(title, away) {
  folded.set([...folded.peek().filter((other) => other !== title), ...(away ? [title] : [])]);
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
 * The keys of a section's items in the present model, each of which lasts as long as its statement.
 * @template {Item} S
 * @param {Section<S>} about
 * @param {Model} current
 */
function keysOf(about, current) {
  const lines = linesOf(current);
  const signatures = about.itemsOf(current.outline).map((item) => item.name ?? lines.textOf(item));
  return identify(about.key, signatures).map((id) => `${about.key}: ${id}`);
}

/**
 * The item with this key in the draft as it is now.
 * @template {Item} S
 * @param {Section<S>} about
 * @param {string} key
 */
async function find(about, key) {
  await catchUp();
  const current = /** @type {Model} */ (model.peek());
  /** @type {S | undefined} */
  const item = about.itemsOf(current.outline)[keysOf(about, current).indexOf(key)];
  return { current, item };
}

/**
 * @template {Item} S
 * @param {Section<S>} about
 * @param {(outline: any) => Statement[][]} groupsOf every list of statements, in a tidy file's
 *   order
 */
export function section(about, groupsOf) {
  const { title, addLabel } = about;
  const drawn = /** @type {Model} */ (model.peek());
  const [items, keys] = [about.itemsOf(drawn.outline), keysOf(about, drawn)];
  const newKey = `new of ${about.key}`;

  /** @param {string} key */
  function open(key) {
    openForm.set(key);
    fold(title, false);
    wantedFocus.set({ key });
  }

  /**
   * @param {string} key
   * @param {S} [shown]
   */
  function formFor(key, shown) {
    const fields = about.fields(shown);
    // The user may have gone on to something else by the time that a change is made.
    const inUse = () => keyed(document, key)?.matches(':focus-within');
    function close() {
      if (inUse()) wantedFocus.set({ key: shown ? key : `add to ${about.key}` });
      if (openForm.peek() === key) openForm.set('');
    }
    /** @type {(values: Values, item?: S) => Promise<string | null>} */
    const put = about.put ?? ((values, item) => putStatement(about, groupsOf, values, item));
    /** @param {Values} values */
    async function change(values) {
      const { item } = await find(about, key);
      const refusal = item ? await put(values, item) : changedMeanwhile();
      if (refusal === null) close();
      return refusal;
    }
    /** @param {Values} values */
    async function add(values) {
      // What was only suggested, such as the next free number, is suggested afresh.
      about.fields().forEach(({ name, value = '' }, at) => {
        if (values[name] === fields[at].value) values[name] = value;
      });
      const refusal = await put(values);
      requestAnimationFrame(
        () => inUse() && keyed(document, key)?.scrollIntoView({ block: 'nearest' }),
      );
      return refusal;
    }
    const use = shown
      ? { verb: t('Apply'), submit: change }
      : { verb: t('Add'), submit: add, next: () => open(key) };
    return h('li', { 'data-key': key }, form(key, { fields, ...use }, close));
  }

  /** @param {string} key */
  async function remove(key) {
    const { current, item } = await find(about, key);
    if (!item) return undefined;
    if (about.remove) return about.remove(item);
    const { outline } = current;
    return removeStatement(
      about.locate?.(item, outline) ?? item,
      groupsOf(outline).flat(),
      placesUsing(about, item, outline),
      (user, places) => about.without?.(item, current, user, places),
    );
  }

  /**
   * @param {string} key
   * @param {S} item
   */
  function row(key, item) {
    const [name, rest] = about.show(item);
    const opener = h(
      'button',
      { class: 'statement', 'data-key': key, onclick: oncePerClick(() => open(key)) },
      name && h('code', { class: 'name' }, name),
      h('span', {}, rest),
    );
    opener.onkeydown = (event) => void (event.key === 'Delete' && inTurn(() => remove(key)));
    const label = t('Delete {0}', name || opener.textContent);
    const remover = iconButton('remove', label, () => inTurn(() => remove(key)), {
      tabindex: -1,
      'data-key': `delete ${key}`,
    });
    return h('li', { class: 'row' }, opener, findingMark(item), remover);
  }

  // As text, so that the list is not drawn again with each key that is typed.
  const withForms = derived(() => {
    const wanted = begunForms().add(openForm.get());
    return JSON.stringify([...keys, newKey].filter((key) => wanted.has(key)));
  });
  const list = live(() => {
    const wanted = JSON.parse(withForms.get());
    if (items.length + wanted.length === 0) return h('li', { class: 'purpose' }, about.purpose);
    const rows = items.map((item, at) =>
      (wanted.includes(keys[at]) ? formFor : row)(keys[at], item),
    );
    return [rows, wanted.includes(newKey) && formFor(newKey)];
  }, h('ul'));
  const adder = button(addLabel, () => open(newKey), {
    class: 'quiet accent',
    icon: 'add',
    'data-key': `add to ${about.key}`,
  });
  const element = h(
    'section',
    { 'aria-label': title },
    sectionHead(title, items.length, adder),
    list,
  );
  effect(() => {
    const key = wantedFocus.get()?.key;
    withForms.get();
    if (key !== undefined) queueMicrotask(() => giveFocus(element, key));
  });
  return element;
}
