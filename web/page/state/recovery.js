// A copy of unsaved work that the server keeps on disk, since the browser's storage ends with the
// address. The next workbench on the same model offers it back.
import { exchangeFile } from '../base/server.js';
import { effect, onCleanup } from '../base/signal.js';
import { forThisTab } from './draft.js';

/**
 * @typedef {object} Work
 * @property {import('./draft.js').Draft} draft
 * @property {string} [version] of the served file, if the draft is a change to that version
 * @property {import('./suite.js').Kept | null} [kept]
 * @property {Record<string, Record<string, string>>} [choices] the strategy and its options
 */

const ADDRESS = 'draft';
const PAUSE_MS = 300;

/** Work from another visit, until the user has recovered or discarded it. */
export const offered = forThisTab('offered', /** @type {Work | null} */ (null));

/** The version of the copy that this tab wrote or was offered. No other is deleted. */
const own = forThisTab('copy', '');

/** @param {Work | null} work */
async function store(work) {
  if (!work && !own.peek()) return;
  const present = await exchangeFile(undefined, ADDRESS);
  if ('problem' in present || (!work && present.version !== own.peek())) return;
  const content = work ? JSON.stringify(work) : '';
  const written = await exchangeFile({ content, version: present.version }, ADDRESS);
  if ('version' in written) own.set(work ? written.version : '');
}

/** Offers what was left unsaved. */
export async function lookForWork() {
  const found = await exchangeFile(undefined, ADDRESS);
  if ('problem' in found) return;
  const work = await new Response(found.bytes).json().catch(() => null);
  if (typeof work?.draft?.text !== 'string') return;
  offered.set(work);
  own.set(found.version);
}

/** @param {() => Work | null} unsavedWork */
export function keepCopy(unsavedWork) {
  let last = Promise.resolve();
  effect(() => {
    const work = unsavedWork() ?? offered.get();
    const timer = setTimeout(() => (last = last.then(() => store(work))), PAUSE_MS);
    onCleanup(() => clearTimeout(timer));
  });
}
