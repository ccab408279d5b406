// The suite and the findings, which follow the model and the chosen strategy.
import { t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { derived, effect, signal } from '../base/signal.js';
import { forThisTab } from './draft.js';
import { query } from './jobs.js';
import { kind, model, reading } from './model.js';
import { idOf, pagedTests } from './pages.js';

/**
 * @import {Job} from '../base/server.js'
 * @import {Kind, Message} from '../shapes.js'
 * @typedef {object} Kept a suite's file
 * @property {string} name
 * @property {string} text
 * @property {boolean} [annotated] it has columns that are not the model's, such as an owner's name
 * @property {boolean} [unsaved] it exists only in this page
 */

export const choices = forThisTab(
  'choices',
  /** @type {Record<string, Record<string, string>>} */ ({}),
);

/** The strategy and its options, by their command-line names. Each kind has its own. */
export const options = derived(() => {
  const current = kind.get();
  const usual = catalog.strategies.find((each) => current && each.defaultFor.includes(current));
  /** @type {Record<string, string>} */
  const defaults = { strategy: usual?.name ?? '' };
  return { ...defaults, ...choices.get()[current ?? ''] };
});

/**
 * @param {string} name
 * @param {string} value "" for the default
 */
export function setOption(name, value) {
  const current = kind.peek() ?? '';
  choices.set({ ...choices.peek(), [current]: { ...choices.peek()[current], [name]: value } });
}

/** The tests that stay, with their ids, while the model changes. */
export const kept = forThisTab('kept', /** @type {Kept | null} */ (null));

/** The ids of the tests to save as a suite of their own. */
export const ticked = signal(/** @type {Set<number>} */ (new Set()));

/** Kept tests, and options such as the start state, mean nothing to another model. */
export function forgetOptions() {
  choices.set({});
  kept.set(null);
  ticked.set(new Set());
}

/**
 * Gives a model that has just been opened the suite that it came with.
 * @param {Kind} its
 * @param {Record<string, string>} chosenOptions
 * @param {Kept | null} tests
 */
export function adoptSuite(its, chosenOptions, tests) {
  choices.set({ [its]: chosenOptions });
  kept.set(tests);
}

/** What a model that is only just begun needs before it can have tests. */
export const nextStep = derived(() => {
  const outline = model.get()?.outline;
  switch (outline?.kind) {
    case 'spec':
      if (outline.causes.length + outline.inputs.length === 0)
        return t('Add a cause: a condition that a test can make true or false.');
      if (outline.effects.length + outline.outputs.length === 0)
        return t('Add an effect: a result that a test can observe.');
      if (outline.relations.length + outline.lets.length > 0 || outline.format !== 'ceg')
        return null;
      return t('Add a relation, to say what causes each effect.');
    case 'params':
      return outline.parameters.length ? null : t('Add a parameter and its values.');
    case 'machine':
      return outline.transitions.length
        ? null
        : t('Add states, and connect them with transitions.');
    default:
      return null;
  }
});

/**
 * A job on the model, if it is far enough along.
 * @param {string} action
 * @param {Job['options']} [jobOptions]
 * @returns {Job | null}
 */
export function jobOnModel(action, jobOptions) {
  const source = model.get()?.source;
  return source && !nextStep.get() ? { action, source, options: jobOptions } : null;
}

/**
 * A job on the very suite that the page shows.
 * @param {string} action
 * @param {Job['options']} [more]
 * @returns {Job | null}
 */
export function jobOnSuite(action, more) {
  const [job, tests] = [jobOnModel(action, { ...options.get(), ...more }), kept.get()];
  return job && tests ? { ...job, attached: { kept: tests } } : job;
}

export const suite = pagedTests(() => jobOnSuite('generate'), 50);

/** The position in the suite of the test that the drawings show, or -1. */
export const chosen = signal(0);

export const chosenTest = derived(() => {
  const { tests, first } = suite.shown.get();
  return tests[chosen.get() - first];
});

/** The view of the results that each kind of model shows. */
export const shownView = {
  spec: forThisTab('spec view', 'tests'),
  params: forThisTab('params view', 'tests'),
  machine: forThisTab('machine view', 'diagram'),
};

/** The position of a test whose row is to take the focus once it is drawn, or -1. */
export const sought = signal(-1);

/** @param {number} id */
export function showTest(id) {
  const position = suite.positionOf(id);
  suite.page.set(Math.floor(position / suite.pageSize));
  chosen.set(position);
  sought.set(position);
  shownView[kind.peek() ?? 'spec'].set('tests');
}

// A tick stays for as long as its id stands for the same test.
let before = suite.query.result.peek();
effect(() => {
  const now = suite.query.result.get();
  if (!now?.value) return;
  const making = (/** @type {Job} */ { source, options, attached }) =>
    JSON.stringify([source, options, attached]);
  if (before?.value && ticked.peek().size > 0 && making(before.job) !== making(now.job)) {
    const lines = new Set(now.value);
    const same = before.value.filter((line) => lines.has(line)).map(idOf);
    ticked.set(new Set(same.filter((id) => ticked.peek().has(id))));
  }
  before = now;
});

effect(() => {
  const { tests, first } = suite.shown.get();
  const position = chosen.peek();
  if (tests.length > 0 && position >= 0 && sought.peek() < 0 && !tests[position - first])
    chosen.set(first);
});

const check = query(
  () => jobOnModel('check'),
  () => true,
);

/** @param {Message} message */
export const isAboutKeptTest = ({ kind }) => kind === 'corrected-test' || kind === 'dropped-test';

/**
 * A strategy that streams is not run past the limit, so the library cannot say what is left out.
 * @param {import('./jobs.js').Result<unknown>} result
 * @returns {Message[]}
 */
function silentCut({ lines = 0, messages, figures }) {
  if (!figures?.['stopped at limit'] || messages.some(({ kind }) => kind === 'limit')) return [];
  const text = t(
    'The suite stops at the limit of {0}, and may fall short of the strategy’s promise.',
    lines,
  );
  return [{ level: 'warning', text, line: 0, column: 0 }];
}

/** Every message about the text as it was last read, errors first. */
export const findings = derived(() => {
  const last = reading.get();
  const later = [check.result.get(), suite.query.result.get()].flatMap((result) =>
    result && result.job.source === last?.source && ['ok', 'invalid'].includes(result.status)
      ? [...result.messages.filter((each) => !isAboutKeptTest(each)), ...silentCut(result)]
      : [],
  );
  /** @type {Map<string, Message>} */
  const distinct = new Map();
  for (const message of [...(last?.messages ?? []), ...later])
    distinct.set(`${message.line} ${message.text}`, message);
  const rank = { error: 0, warning: 1, note: 2 };
  return [...distinct.values()].sort(
    (a, b) => rank[a.level] - rank[b.level] || Number(!a.line) - Number(!b.line) || a.line - b.line,
  );
});

export const checked = derived(() => !check.busy.get() && check.result.get()?.status === 'ok');
