// The suite that the user has: taking it up, and what the model's changes have done to it.
import { t } from '../base/language.js';
import { subjectsOf, textOf } from '../base/server.js';
import { derived } from '../base/signal.js';
import { ask } from '../widgets/dialog.js';
import { toastFailure } from '../widgets/toast.js';
import { watchJob } from './jobs.js';
import { catchUp } from './model.js';
import { inTurn } from './queue.js';
import { isAboutKeptTest, jobOnSuite, kept, suite } from './suite.js';

/**
 * @import {Message} from '../shapes.js'
 * @typedef {{reasons: Map<number, string>, count: number}} Affected `reasons` by the tests' ids;
 *   past a thousand, the library only counts them
 */

/**
 * @param {Message[]} messages
 * @param {string} wanted their kind
 * @param {Map<number, string>} [except]
 * @returns {Affected}
 */
function affected(messages, wanted, except) {
  const reasons = new Map();
  let unnamed = 0;
  for (const message of messages.filter(({ kind }) => kind === wanted)) {
    for (const { name } of subjectsOf(message, 'unshown')) unnamed += Number(name);
    for (const { name, detail } of subjectsOf(message, 'test')) {
      const id = Number(name);
      if (!except?.has(id)) reasons.set(id, [reasons.get(id), detail].filter(Boolean).join('; '));
    }
  }
  return { reasons, count: reasons.size + unnamed };
}

/** How the suite differs from the kept one; null while there is none, or no result. */
export const changes = derived(() => {
  const result = suite.query.result.get();
  const figures = result?.figures ?? {};
  if (!kept.get() || !result?.value || !figures['kept tests']) return null;
  const messages = result.messages.filter(isAboutKeptTest);
  const dropped = affected(messages, 'dropped-test');
  const staying = Number(figures['kept tests']);
  return {
    staying,
    lastOldId: Number(figures['last old id']),
    added: Math.max(0, suite.shown.get().total - staying),
    corrected: affected(messages, 'corrected-test', dropped.reasons),
    dropped,
  };
});

/** From now on the tests stay as they are shown, with their ids, for as long as they are valid. */
export const keepShownTests = () => inTurn(keepNow);

async function keepNow() {
  await catchUp();
  const old = kept.peek();
  const job = jobOnSuite('generate', {
    format: 'csv',
    explain: '',
    'other-columns': old?.annotated,
  });
  if (!job) return;
  const answer = await watchJob(job);
  if (!toastFailure(answer))
    kept.set({ name: t('these tests'), ...old, text: textOf(answer), unsaved: true });
}

/** Asks before the kept tests give way, if they are in no file. */
async function mayDropKept() {
  if (!kept.peek()?.unsaved) return true;
  const question = t('They are in no file yet. Save writes them to your downloads.');
  return (await ask(t('Drop the kept tests?'), question, [t('Drop them')])) === 0;
}

/** @param {import('./suite.js').Kept | null} tests */
export async function keepInstead(tests) {
  if (await mayDropKept()) kept.set(tests);
}
