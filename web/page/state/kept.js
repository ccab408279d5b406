// The suite that the user has: taking it up, and what the model's changes have done to it.
import { t } from '../base/language.js';
import { textOf } from '../base/server.js';
import { derived } from '../base/signal.js';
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

const NAMES_A_TEST = /^kept test (\d+)[^:]*: (.*)$|^(.*), so test (\d+) (gets another.*)$/s;

/**
 * @param {Message[]} messages
 * @param {string} wanted their kind
 * @param {Map<number, string>} [except]
 * @returns {Affected}
 */
function affected(messages, wanted, except) {
  const reasons = new Map();
  let unnamed = 0;
  for (const { text } of messages.filter(({ kind }) => kind === wanted)) {
    const [, first, reason, value, second] = NAMES_A_TEST.exec(text) ?? [];
    const id = Number(first ?? second);
    if (!id) unnamed += Number(/^[\d,]+(?= more)/.exec(text)?.[0].replaceAll(',', '') ?? 0);
    else if (!except?.has(id))
      reasons.set(id, [reasons.get(id), reason ?? value].filter(Boolean).join('; '));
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
  const job = jobOnSuite('generate', { format: 'jsonl' });
  if (!job) return;
  const answer = await watchJob(job);
  if (!toastFailure(answer))
    kept.set({ name: kept.peek()?.name ?? t('these tests'), text: textOf(answer) });
}
