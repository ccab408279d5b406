// The decision table, rules as columns, in the four steps in which the method builds it.
import { classes, h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect, signal } from '../base/signal.js';
import { outcome } from '../results/outcome.js';
import { pager } from '../results/pager.js';
import { forThisTab } from '../state/draft.js';
import { modelOf } from '../state/model.js';
import { pagedTests } from '../state/pages.js';
import { jobOnModel, options } from '../state/suite.js';
import { checkbox, dropdown, scroller, spacer, tabs, toolbar } from '../widgets/controls.js';
import { columnsOf, specCell } from './tests.js';

/**
 * @import {SpecOutline, Test} from '../shapes.js'
 * @import {Column} from './tests.js'
 * @typedef {{head: import('../base/dom.js').Content, cell: (rule: Test) => HTMLElement}} Row
 */

const RULES_ON_PAGE = 32;

/** Bubble merging visits every rule, so a larger spec opens on the other method. */
const MOST_CAUSES_TO_BUBBLE = 24;

const step = forThisTab('table step', 'pruned');
const method = signal('bubble');
const onlyValid = signal(false);

const judged = () => step.get() === 'pruned' || step.get() === 'merged';

/** The fewest rules are not picked from the table, so there are no others to show beside them. */
const minimised = () => step.get() === 'merged' && method.get() === 'merge';

function explanation() {
  /** @type {Record<string, string>} */
  const sentences = {
    initial: modelOf('spec').outline.inputs.length
      ? t('A rule for every combination of causes and comparisons. Below them, values that fit.')
      : t('A rule for every combination of causes.'),
    effects: t('The relations set each rule’s effects.'),
    pruned: t('A rule that breaks a constraint is excluded, and marked with its label.'),
    merged: t(
      'Rules with the same effects that differ in one cause become one. H marks those absorbed.',
    ),
  };
  return minimised() ? t('As few rules as can be found. They may overlap.') : sentences[step.get()];
}

/**
 * A long number shows its last digits, which are the ones that differ from its neighbours'.
 * @param {Test} test
 */
function ruleNumber({ id, rule = String(id) }) {
  return h('span', { title: rule }, rule.length > 7 ? `…${rule.slice(-4)}` : rule);
}

/** @param {string} entry 0, 1 or - */
function entryCell(entry) {
  if (entry === '-') return h('td', { class: 'bit free', title: t('either value') }, '–');
  return h('td', { class: `bit ${entry === '1' ? 'on cause' : 'off'}` }, entry);
}

/**
 * The comparisons that have rows of their own, each with its entry in a rule. In a spec without
 * values they are causes like any other, and so the digits of the rule's number.
 * @param {SpecOutline} spec
 * @param {Test[]} rules
 * @returns {Row[]}
 */
function comparisonRows({ causes, comparisons }, rules) {
  const head = (/** @type {string} */ name) => h('code', { class: 'name cause' }, name);
  if (rules[0]?.comparisons?.length)
    return rules[0].comparisons.map(([name], index) => ({
      head: head(name),
      cell: (rule) => entryCell(rule.comparisons?.[index]?.[1] ?? '-'),
    }));
  if (step.get() === 'merged' || comparisons.some(({ holds }) => !holds)) return [];
  const lastFirst = [...causes, ...comparisons].sort((a, b) => b.wire - a.wire);
  return comparisons.map((each) => {
    const place = BigInt(lastFirst.indexOf(each));
    return {
      head: head(each.name),
      cell: ({ id, rule = id }) => entryCell(String(((BigInt(rule) - 1n) >> place) & 1n)),
    };
  });
}

/**
 * @param {Column} column
 * @returns {Row}
 */
function columnRow(column) {
  const { name, description, sort } = column;
  return {
    head: [h('code', { class: `name ${sort}` }, name), description],
    cell(rule) {
      if (sort === 'effect' && step.get() === 'initial') return h('td');
      const range = rule.ranges?.find(([each]) => each === name)?.[1];
      if (sort === 'input' && (range === 'none' || rule.causes?.[name] === ''))
        return h('td', { class: 'bit off', title: t('no value fits') }, '∅');
      return range && !rule.any?.includes(name)
        ? h('td', { class: 'bit range' }, h('div', {}, range))
        : specCell(rule, column);
    },
  };
}

/**
 * Groups of rows, between which a line is drawn.
 * @param {Test[]} rules
 */
function rowGroups(rules) {
  const spec = modelOf('spec').outline;
  const [inputs, causes, effects] = ['input', 'cause', 'effect'].map((wanted) =>
    columnsOf(spec)
      .filter(({ sort }) => sort === wanted)
      .map(columnRow),
  );
  const compared = comparisonRows(spec, rules);
  return step.get() === 'merged'
    ? [[...inputs, ...causes, ...compared], effects]
    : [[...compared, ...causes], inputs, effects];
}

/** @param {Test[]} rules */
function table(rules) {
  const validityOf = (/** @type {Test} */ rule) => (judged() && rule.validity) || '1';
  const struck = rules.map((rule) => validityOf(rule) !== '1');
  /**
   * @param {import('../base/dom.js').Content} head
   * @param {(rule: Test) => HTMLElement} cell
   * @param {string} [look]
   */
  const row = (head, cell, look) =>
    h(
      'tr',
      { class: look },
      h('th', { scope: 'row' }, head),
      rules.map((rule, index) => {
        const made = cell(rule);
        made.classList.toggle('struck', struck[index]);
        return made;
      }),
    );
  const body = rowGroups(rules).flatMap((rows, group) =>
    rows.map(({ head, cell }, index) => row(head, cell, classes({ divider: group && !index }))),
  );
  const verdict = (/** @type {Test} */ rule) =>
    h('td', { class: 'bit validity' }, validityOf(rule));
  return h(
    'table',
    { class: 'data decisions', 'aria-label': t('Decision table') },
    h(
      'thead',
      {},
      row(t('Rule'), (rule) => h('th', { class: 'bit' }, ruleNumber(rule))),
    ),
    h('tbody', {}, judged() && row(t('Validity'), verdict), body),
  );
}

export function decisionTable() {
  const large = derived(() => {
    const { causes, comparisons } = modelOf('spec').outline;
    return causes.length + comparisons.length > MOST_CAUSES_TO_BUBBLE;
  });
  // Most combinations of an input's comparisons contradict each other.
  const mostlyInvalid = derived(() => large.get() || modelOf('spec').outline.inputs.length > 0);
  effect(() => method.set(large.get() ? 'merge' : 'bubble'));
  effect(() => onlyValid.set(mostlyInvalid.get()));
  const rules = pagedTests(
    () =>
      jobOnModel('generate', {
        strategy: step.get() === 'merged' ? method.get() : 'full',
        allow: options.get().allow,
        'all-causes': true,
        'all-rules': !minimised() && !(judged() && onlyValid.get()),
      }),
    RULES_ON_PAGE,
  );
  const steps = {
    initial: t('1. Initial'),
    effects: t('2. Effects set'),
    pruned: t('3. Pruned'),
    merged: t('4. Merged'),
  };
  const methods = [['bubble'], ['merge']];
  return [
    toolbar(
      tabs('segments', steps, step),
      live(() => [
        step.get() === 'merged' && dropdown(t('Method'), methods, method.get(), method.set),
        judged() && !minimised() && checkbox(t('Only valid rules'), onlyValid.get(), onlyValid.set),
      ]),
      spacer(),
      pager(rules),
    ),
    live(explanation, h('p', { class: 'caption' })),
    outcome(rules.query, () => scroller('decisions', table(rules.shown.get().tests))),
  ];
}
