// What a change to the model has done: to the kept tests, and to its behaviour since it was saved.
import { h, live } from '../base/dom.js';
import { grouped, t } from '../base/language.js';
import { derived } from '../base/signal.js';
import { chooseSuite } from '../state/exchange.js';
import { savedText } from '../state/files.js';
import { query } from '../state/jobs.js';
import { changes, keepInstead, keepShownTests } from '../state/kept.js';
import { model } from '../state/model.js';
import { jobOnModel, kept, suite } from '../state/suite.js';
import { button, scroller, spacer } from '../widgets/controls.js';
import { outcome } from './outcome.js';
import { testLink, testLinks } from './links.js';

/**
 * @import {Content} from '../base/dom.js'
 * @typedef {{value: string, formula?: string, rules: string[]}} Behaviour
 * @typedef {{subject: string, conditions: string[], exact: boolean, steps: string[],
 *   example: Record<string, string>, old: Behaviour, new: Behaviour}} Difference
 * @typedef {{alike: boolean, complete: boolean, differences: Difference[],
 *   'rows lost'?: string, 'rows gained'?: string}} Differences
 */

const muted = (/** @type {string} */ text) => h('p', { class: 'muted' }, text);

function counts() {
  const { staying = 0, added = 0, corrected, dropped } = changes.get() ?? {};
  if (!corrected || !dropped) return null;
  const badge = (/** @type {string} */ look, /** @type {string} */ text) =>
    h('span', { class: `badge ${look}` }, text);
  return [
    badge('kept', t('{0} kept', staying)),
    added > 0 && badge('added', t('{0} added', added)),
    corrected.count > 0 && badge('corrected', t('{0} corrected', corrected.count)),
    dropped.count > 0 && badge('dropped', t('{0} dropped', dropped.count)),
  ];
}

/** The controls of the kept suite, for the bar above the views. */
export function keeping() {
  const quiet = { class: 'quiet' };
  const held = kept.get();
  if (!held)
    return [
      button(t('Keep these tests'), keepShownTests, {
        ...quiet,
        title: t('They keep their ids as the model changes, and only what is missing is added.'),
      }),
      button(t('Open tests'), chooseSuite, quiet),
    ];
  const { added = 0, corrected, dropped } = changes.get() ?? {};
  return [
    h('span', { class: 'kept-name', title: held.name }, t('Keeping {0}', held.name)),
    counts(),
    spacer(),
    added + (corrected?.count ?? 0) + (dropped?.count ?? 0) > 0 &&
      button(t('Accept the changes'), keepShownTests, quiet),
    button(t('Stop keeping'), () => keepInstead(null), quiet),
  ];
}

/**
 * @param {string} label
 * @param {Content[][]} rows each a head and its text
 */
function facts(label, rows) {
  const body = rows.map(([head, text]) =>
    h('tr', {}, h('th', { scope: 'row' }, head), h('td', {}, text)),
  );
  return h('table', { class: 'data facts', 'aria-label': label }, h('tbody', {}, body));
}

/**
 * @param {string} title
 * @param {import('../state/kept.js').Affected} tests
 * @param {(id: number) => Content} name
 */
function affectedList(title, { reasons, count }, name) {
  const rows = [...reasons].sort(([a], [b]) => a - b).map(([id, reason]) => [name(id), reason]);
  return (
    count > 0 && [
      h('h4', {}, title),
      facts(title, rows),
      count > rows.length && muted(t('and {0} more', count - rows.length)),
    ]
  );
}

function testChanges() {
  if (!kept.get())
    return muted(t('Keep or open a suite to see which of its tests a change touches.'));
  const found = changes.get();
  if (!found) return outcome(suite.query, h('div'));
  const { added, lastOldId, corrected, dropped } = found;
  if (added + corrected.count + dropped.count === 0)
    return muted(t('Every kept test still holds, and none had to be added.'));
  const newIds = Array.from({ length: Math.min(added, 100) }, (_, index) => lastOldId + 1 + index);
  return [
    added > 0 && [h('h4', {}, t('Added')), testLinks(newIds, added)],
    affectedList(t('Corrected'), corrected, testLink),
    affectedList(t('Dropped'), dropped, String),
  ].flat();
}

/** @param {Behaviour} does */
const behaviour = ({ value, formula, rules }) => [
  h('b', {}, value),
  formula && ` (${formula})`,
  rules.length > 0 && h('span', { class: 'muted' }, ` ${t('by {0}', rules.join(', '))}`),
];

/** @param {Difference} difference */
function differenceTable({ subject, conditions, exact, example, steps, ...versions }) {
  const given = Object.entries(example).map(([name, value]) => `${name} = ${value}`);
  const when = (/** @type {number} */ index) =>
    exact ? (index ? t('or when') : t('when')) : t('only when');
  return [
    h('h4', {}, subject),
    facts(subject, [
      ...conditions.map((text, index) => [when(index), h('code', {}, text || t('always'))]),
      ...(given.length > 0 ? [[t('example'), given.join(', ')]] : []),
      ...steps.map((text, index) => [index + 1, text]),
      [t('saved'), behaviour(versions.old)],
      [t('now'), behaviour(versions.new)],
    ]),
  ];
}

/** @param {Differences} report */
function differenceList({ alike, complete, differences, ...rows }) {
  if (alike) return muted(t('The text has changed, but it is proven to behave as the saved one.'));
  const [lost, gained] = [rows['rows lost'], rows['rows gained']].map((n) => n && BigInt(n));
  return [
    typeof lost === 'bigint' &&
      typeof gained === 'bigint' &&
      muted(t('Combinations lost: {0}. Gained: {1}.', grouped(lost), grouped(gained))),
    differences.map(differenceTable),
    !complete && muted(t('There may be more differences.')),
  ];
}

export function changesView() {
  const edited = derived(() => model.get()?.source.text !== savedText.get());
  const differences = query(
    () => {
      const job = edited.get() ? jobOnModel('diff', { format: 'json' }) : null;
      return (
        job && { ...job, attached: { before: { ...job.source, text: savedText.get() ?? '' } } }
      );
    },
    (text) => /** @type {Differences} */ (JSON.parse(text)),
  );
  /**
   * @param {string} title
   * @param {() => Content} draw
   */
  const part = (title, draw) =>
    h('section', { class: 'changes', 'aria-label': title }, h('h3', {}, title), live(draw));
  return scroller(
    'changes',
    part(t('The kept tests'), testChanges),
    part(t('Against the saved model'), () =>
      edited.get()
        ? outcome(differences, differenceList)
        : muted(t('The model is as it was saved.')),
    ),
  );
}
