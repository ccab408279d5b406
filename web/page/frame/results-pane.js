// The right pane: the strategy, and the views that each kind of model has.
import { h, live } from '../base/dom.js';
import { helpFor, t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { derived, signal } from '../base/signal.js';
import { diagramView } from '../machine/diagram.js';
import { machineTests } from '../machine/tests.js';
import { pairsView } from '../params/pairs.js';
import { paramsTests } from '../params/tests.js';
import { changesView, keeping } from '../results/changes.js';
import { compareView } from '../results/compare.js';
import { traceView } from '../results/trace.js';
import { decisionTable } from '../spec/decision-table.js';
import { graphView } from '../spec/graph.js';
import { specTests } from '../spec/tests.js';
import { hasErrors, kind, model, modelOf } from '../state/model.js';
import { kept, options, setOption, shownView } from '../state/suite.js';
import { cell } from '../widgets/cell.js';
import { button, checkbox, dropdown, notice, spacer, tabs } from '../widgets/controls.js';

/**
 * @import {Content} from '../base/dom.js'
 * @import {Kind} from '../shapes.js'
 */

const optionsOpen = signal(false);

/** Of machines, only GraphWalker's name their requirements. */
const traceable = derived(() => {
  const outline = model.get()?.outline;
  return outline?.kind === 'spec' || ['graphwalker', 'graphml'].includes(outline?.format ?? '');
});

/**
 * @param {Kind} current
 * @returns {Record<string, [string, () => Content]>}
 */
function viewsOf(current) {
  /** @typedef {Record<string, [string, () => Content]>} Views */
  /** @type {Views} */
  const trace = traceable.get() ? { trace: [t('Trace'), traceView] } : {};
  /** @type {Record<Kind, Views>} */
  const own = {
    spec: {
      tests: [t('Tests'), specTests],
      graph: [t('Graph'), graphView],
      table: [t('Decision table'), decisionTable],
    },
    params: { tests: [t('Tests'), paramsTests], pairs: [t('Pair coverage'), pairsView] },
    machine: { diagram: [t('Diagram'), diagramView], tests: [t('Tests'), machineTests] },
  };
  return {
    ...own[current],
    ...trace,
    changes: [t('Changes'), changesView],
    compare: [t('Compare'), compareView],
  };
}

/** @param {Kind} current */
function optionFields(current) {
  const chosen = options.get();
  const numbers = [
    ['strength', t('Strength'), '2', t('How many values to combine: 2 for pairs, 3 for triples.')],
    ['limit', t('Limit'), t('none'), t('At most this many tests, the most useful first.')],
    ['effort', t('Effort'), '1', t('How long to search for a smaller suite; 0 for no search.')],
    ['seed', t('Seed'), '0', t('Another seed gives another suite.')],
  ];
  const forMachines = [
    ['max-length', t('Longest test'), t('auto'), t('The most transitions in one test.')],
    ['max-repeat', t('Repeats'), '1', t('How often a tour may take one transition.')],
    [
      'extra-states',
      t('Extra states'),
      '0',
      t('How many more states the system may have than the model.'),
    ],
  ];
  const fields = [...numbers, ...(current === 'machine' ? forMachines : [])].map(
    ([name, label, placeholder, title]) => {
      const set = async (/** @type {string} */ text) => {
        setOption(name, text);
        return null;
      };
      const input = cell(`option ${name}`, label, chosen[name] ?? '', set, {
        class: 'number',
        inputmode: 'decimal',
        placeholder,
      });
      return h('label', { class: 'inline', title }, h('span', { class: 'muted' }, label), input);
    },
  );
  const start = () => {
    const states = modelOf('machine').outline.states.slice(0, 2000);
    const state = chosen.start ?? '';
    const names = [...new Set([...states, state].filter(Boolean))].map((name) => [name]);
    return dropdown(t('Start'), [['', t('entry')], ...names], state, (name) =>
      setOption('start', name),
    );
  };
  const explain = checkbox(t('Say why each test is there'), Boolean(chosen.explain), (on) =>
    setOption('explain', on ? 'true' : ''),
  );
  const conflicts = checkbox(t('Leave conflicts untested'), Boolean(chosen.allow), (on) =>
    setOption('allow', on ? 'conflict' : ''),
  );
  return h(
    'div',
    { class: 'toolbar options' },
    fields,
    current === 'machine' && live(start),
    current === 'spec' && [explain, conflicts],
  );
}

/** @param {Kind} current */
function strategyControls(current) {
  const { strategy, ...others } = options.get();
  const names = catalog.strategies
    .filter(({ kinds }) => kinds.includes(current))
    .map(({ name }) => [name]);
  const set = Object.values(others).filter(Boolean).length;
  return [
    dropdown(t('Strategy'), names, strategy, (name) => setOption('strategy', name)),
    button(
      set ? `${t('Options')} (${set})` : t('Options'),
      () => optionsOpen.set(!optionsOpen.peek()),
      {
        class: 'quiet',
        icon: 'options',
        'aria-expanded': optionsOpen.get(),
        'data-key': 'options',
      },
    ),
  ];
}

/** @param {Kind} current */
function promise(current) {
  const strategy = catalog.strategies.find(
    ({ name, kinds }) => name === options.get().strategy && kinds.includes(current),
  );
  return strategy && [h('code', {}, strategy.name), ' ', helpFor(current, strategy)];
}

/** @param {Kind} current */
function suiteBars(current) {
  const promised = h('p', {}, promise(current));
  const bar = (/** @type {Content[]} */ ...content) => h('div', { class: 'promise' }, ...content);
  return kept.get() ? [bar(promised), bar(live(keeping))] : bar(promised, spacer(), keeping());
}

/** @param {Kind} current */
function results(current) {
  const views = viewsOf(current);
  const labels = Object.fromEntries(Object.entries(views).map(([name, [label]]) => [name, label]));
  const name = shownView[current];
  const shown = derived(() => (name.get() in views ? name.get() : Object.keys(views)[0]));
  const followsStrategy = derived(() => shown.get() !== 'table' && shown.get() !== 'compare');
  const opened = derived(() => modelOf(current).source.opened);
  return [
    h(
      'div',
      { class: 'pane-head' },
      tabs('tabs', labels, name),
      spacer(),
      live(() => strategyControls(current)),
    ),
    live(() => optionsOpen.get() && optionFields(current)),
    live(() => followsStrategy.get() && suiteBars(current)),
    live(
      () => {
        opened.get();
        return views[shown.get()][1]();
      },
      h('div', { class: 'view', role: 'tabpanel' }),
    ),
  ];
}

export function resultsPane() {
  const pane = h('section', {
    class: 'pane',
    'aria-label': t('Results'),
    'data-key': 'results pane',
  });
  return live(() => {
    const current = kind.get();
    if (current) return results(current);
    return (
      hasErrors.get() &&
      notice('error', h('p', {}, t('The tests appear once the errors in the text are fixed.')))
    );
  }, pane);
}
