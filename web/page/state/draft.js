// The model's text, which is the one source of truth, with its history.
import { derived, effect, signal, stored } from '../base/signal.js';
import { inTurn } from './queue.js';

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} text
 * @property {string | null} [from] its format, where the name does not tell
 * @property {boolean} [served] it stands for the file named on the command line
 * @property {string} [basis] of such a draft: the version, written elsewhere, that it comes from
 * @property {number} [opened] the same for all drafts of one model, whatever it is called
 */

const UNDO_STEPS = 200;
const TYPING_PAUSE_MS = 800;

/**
 * A signal that lasts as long as this tab shows this server.
 * @template T
 * @param {string} key
 * @param {T} initial
 */
export function forThisTab(key, initial) {
  return stored(sessionStorage, location.pathname + key, initial);
}

export const draft = forThisTab('draft', /** @type {Draft | null} */ (null));
export const hasDraft = derived(() => draft.get() !== null);

/** @param {() => void} forget called when the draft becomes that of another model */
export function onAnotherModel(forget) {
  let last = draft.peek()?.opened;
  effect(() => {
    const opened = draft.get()?.opened;
    if (opened !== last) forget();
    last = opened;
  });
}

export const past = signal(/** @type {Draft[]} */ ([]));
export const future = signal(/** @type {Draft[]} */ ([]));
let lastTyped = -Infinity;

/**
 * One step for undo.
 * @param {Draft} next
 */
export function replaceDraft(next) {
  const previous = draft.peek();
  if (previous) past.set([...past.peek().slice(1 - UNDO_STEPS), previous]);
  future.set([]);
  lastTyped = -Infinity;
  draft.set(next);
}

/**
 * Keys that follow each other closely are one step for undo.
 * @param {string} text
 */
export function typeText(text) {
  const next = { .../** @type {Draft} */ (draft.peek()), text };
  if (performance.now() - lastTyped < TYPING_PAUSE_MS) draft.set(next);
  else replaceDraft(next);
  lastTyped = performance.now();
}

/**
 * @param {import('../base/signal.js').Signal<Draft[]>} from
 * @param {import('../base/signal.js').Signal<Draft[]>} to
 */
function travel(from, to) {
  const [present, next] = [draft.peek(), from.peek().at(-1)];
  if (!present || !next) return;
  from.set(from.peek().slice(0, -1));
  to.set([...to.peek(), present]);
  lastTyped = -Infinity;
  draft.set(next);
}

export const undo = () => inTurn(() => travel(past, future));
export const redo = () => inTurn(() => travel(future, past));
