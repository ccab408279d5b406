// A spec's tests: in its own words, or as a table.
import { h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { signal } from '../base/signal.js';
import { suiteTable, suiteView } from '../results/suite.js';
import { forThisTab } from '../state/draft.js';
import { editable, modelOf } from '../state/model.js';
import { checkbox, iconButton, tabs } from '../widgets/controls.js';
import { editByHand } from './lists.js';

/**
 * @import {SpecOutline, Test} from '../shapes.js'
 * @typedef {{name: string, description: string, sort: 'input' | 'cause' | 'effect'}} Column
 */

const look = forThisTab('spec tests', 'words');
export const everyCause = signal(false);

/**
 * @param {SpecOutline} spec
 * @returns {Column[]}
 */
export function columnsOf({ inputs, causes, effects, outputs }) {
  return [
    ...inputs.map(({ name }) => /** @type {Column} */ ({ name, description: '', sort: 'input' })),
    ...causes.map((each) => /** @type {Column} */ ({ ...each, sort: 'cause' })),
    ...effects.map((each) => /** @type {Column} */ ({ ...each, sort: 'effect' })),
    ...outputs.map(({ name }) => /** @type {Column} */ ({ name, description: '', sort: 'effect' })),
  ];
}

/**
 * @param {Test} test
 * @param {Column} column
 */
const valueIn = (test, { name, sort }) => (sort === 'effect' ? test.effects : test.causes)?.[name];

/** @param {unknown} value a text, a list or null */
const valueText = (value) =>
  value && typeof value === 'object' ? JSON.stringify(value) : `${value ?? ''}`;

/**
 * @param {Test} test
 * @param {Column} column
 */
export function specCell(test, column) {
  const value = valueIn(test, column);
  if (test.any?.includes(column.name))
    return h('td', { class: 'bit free', title: t('either value') }, '–');
  if (typeof value !== 'boolean') return h('td', { class: 'bit' }, valueText(value));
  return h('td', { class: `bit ${value ? `on ${column.sort}` : 'off'}` }, Number(value));
}

/**
 * @param {Test} test
 * @param {Column} column
 * @param {boolean} all whether to say what is false or free too
 */
function sentence(test, column, all) {
  const value = valueIn(test, column);
  const state = test.any?.includes(column.name) ? 'free' : value === false ? 'off' : 'on';
  if (value === undefined || (state !== 'on' && !all)) return null;
  const words =
    typeof value === 'boolean'
      ? column.description || column.name
      : `${column.name} = ${valueText(value) || 'null'}`;
  const mark = { on: '√', off: '×', free: '○' }[state];
  return h('li', { class: `${state} ${column.sort}`, title: column.name }, h('b', {}, mark), words);
}

/**
 * One test's causes and effects, as two lists.
 * @param {Test} test
 * @param {Column[]} columns
 * @param {boolean} all
 */
export function inWords(test, columns, all) {
  const say = (/** @type {boolean} */ effects) =>
    columns
      .filter(({ sort }) => (sort === 'effect') === effects)
      .map((column) => sentence(test, column, all && !effects))
      .filter((item) => item !== null);
  const [given, expected] = [say(false), say(true)];
  const nothing = (/** @type {string} */ text) => h('li', { class: 'off' }, text);
  return [
    h('ul', { class: 'words' }, given.length ? given : nothing(t('no cause holds'))),
    h('ul', { class: 'words' }, expected.length ? expected : nothing(t('no effect'))),
  ];
}

/** @param {Test} test */
function reasons({ purpose = [] }) {
  if (purpose.length === 0) return null;
  const title = h('summary', {}, t('Here for {0} reason|Here for {0} reasons', purpose.length));
  return h(
    'details',
    { class: 'reasons' },
    title,
    h(
      'ul',
      {},
      purpose.map((text) => h('li', {}, text)),
    ),
  );
}

/** @param {Test[]} tests */
function wordsTable(tests) {
  const columns = columnsOf(modelOf('spec').outline);
  const all = everyCause.get();
  const heads = [t('Given'), t('Expect'), ''].map((text) => h('th', {}, text));
  return suiteTable(tests, heads, (test) => [
    inWords(test, columns, all).map((list, index) =>
      h('td', {}, list, index === 0 && reasons(test)),
    ),
    h(
      'td',
      { class: 'tools' },
      iconButton('edit', t('Edit test {0} by hand', test.id), () => editByHand(test), {
        disabled: !editable.get(),
      }),
    ),
  ]);
}

/** @param {Test[]} tests */
function bitsTable(tests) {
  const columns = columnsOf(modelOf('spec').outline);
  const upright = columns.length > 10 && columns.some(({ name }) => name.length > 5);
  const heads = columns.map(({ name, description, sort }) =>
    h(
      'th',
      { class: `bit ${sort}${upright ? ' upright' : ''}`, title: description },
      h('span', {}, name),
    ),
  );
  return suiteTable(tests, heads, (test) => columns.map((column) => specCell(test, column)));
}

export function specTests() {
  return suiteView(
    (tests) => (look.get() === 'words' ? wordsTable(tests) : bitsTable(tests)),
    tabs('segments', { words: t('In words'), table: t('Table') }, look),
    live(
      () =>
        look.get() === 'words' &&
        checkbox(t('Describe every cause'), everyCause.peek(), everyCause.set),
    ),
  );
}
