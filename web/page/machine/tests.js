// A machine's tests: tours, with their data and calls.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { signal } from '../base/signal.js';
import { suiteTable, suiteView } from '../results/suite.js';
import { checkbox } from '../widgets/controls.js';

/** @import {Step, Test} from '../shapes.js' */

const STEPS_SHOWN = 300;

const withCalls = signal(false);

/** @param {Test} test */
export function dataOf({ data = {} }) {
  const values = Object.entries(data).map(([name, value]) =>
    h('li', {}, h('span', { class: 'muted' }, `${name} = `), value),
  );
  return values.length > 0 && h('ul', { class: 'words' }, values);
}

/** @param {Step} step */
const actionOf = ({ action, condition, output, refused }) =>
  [action, condition && `[${condition}]`, output && `/ ${output}`, refused && t('(refused)')]
    .filter(Boolean)
    .join(' ');

/** @param {Step[]} steps */
function rest({ length }) {
  return (
    length > STEPS_SHOWN &&
    h('li', { class: 'muted' }, t('and {0} more, which an export holds', length - STEPS_SHOWN))
  );
}

/**
 * @param {Test} test
 * @param {(step: number) => void} [show] makes each step a button
 */
export function tourOf({ steps = [] }, show) {
  const state = (/** @type {string} */ name) => h('span', { class: 'state' }, name);
  const items = steps
    .slice(0, STEPS_SHOWN)
    .map((step, index) =>
      h(
        'li',
        {},
        index === 0 && state(step.from),
        show
          ? h(
              'button',
              { class: 'action', title: t('Show step {0}', index + 1), onclick: () => show(index) },
              actionOf(step),
            )
          : h('span', { class: 'action' }, actionOf(step)),
        state(step.to),
      ),
    );
  return h('ol', { class: 'tour' }, items, rest(steps));
}

/** @param {Test} test */
function scriptOf({ steps = [] }) {
  const items = steps.slice(0, STEPS_SHOWN).map((step) => {
    const calls = step.calls?.map(
      ({ token, args }) => `${token}(${args.map((each) => JSON.stringify(each)).join(', ')})`,
    );
    return h(
      'li',
      {},
      h('b', {}, actionOf(step)),
      ` → ${step.to} `,
      h('code', { class: 'muted' }, calls?.join(', ')),
    );
  });
  return h('ol', { class: 'script' }, items, rest(steps));
}

export function machineTests() {
  return suiteView(
    (tests) => {
      const hasData = tests.some(dataOf);
      const heads = [hasData && h('th', {}, t('Data')), h('th', {}, t('Tour'))];
      const describe = withCalls.get() ? scriptOf : tourOf;
      return suiteTable(tests, heads, (test) => [
        hasData && h('td', { class: 'tight' }, dataOf(test)),
        h('td', {}, describe(test)),
      ]);
    },
    checkbox(t('Show the calls'), withCalls.peek(), withCalls.set),
  );
}
