// The suite and the findings, which follow the model and the chosen strategy.
import { t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { derived, effect, signal } from '../base/signal.js';
import { forThisTab } from './draft.js';
import { query } from './jobs.js';
import { kind, model, reading } from './model.js';
import { pagedTests } from './pages.js';

/** @import {Message} from '../shapes.js' */

const choices = forThisTab('choices', /** @type {Record<string, Record<string, string>>} */ ({}));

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

/** Options such as the start state mean nothing to another model. */
export const forgetOptions = () => choices.set({});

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
 * @param {import('../base/server.js').Job['options']} [jobOptions]
 */
export function jobOnModel(action, jobOptions) {
  const source = model.get()?.source;
  return source && !nextStep.get() ? { action, source, options: jobOptions } : null;
}

export const suite = pagedTests(() => jobOnModel('generate', options.get()), 50);

/** The position in the suite of the test that the drawings show, or -1. */
export const chosen = signal(0);

export const chosenTest = derived(() => {
  const { tests, first } = suite.shown.get();
  return tests[chosen.get() - first];
});

/** The ids of the tests to save as a suite of their own. */
export const ticked = signal(/** @type {Set<number>} */ (new Set()));

effect(() => {
  model.get();
  options.get();
  ticked.set(new Set());
});

effect(() => {
  const { tests, first } = suite.shown.get();
  const position = chosen.peek();
  if (tests.length > 0 && position >= 0 && !tests[position - first]) chosen.set(first);
});

const check = query(
  () => jobOnModel('check'),
  () => true,
);

/** Every message about the text as it was last read, errors first. */
export const findings = derived(() => {
  const last = reading.get();
  const later = [check.result.get(), suite.query.result.get()].flatMap((result) =>
    result && result.job.source === last?.source && ['ok', 'invalid'].includes(result.status)
      ? result.messages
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
