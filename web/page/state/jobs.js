// Jobs that the user can watch and cancel, and queries: jobs that follow their inputs.
import { runJob, textOf } from '../base/server.js';
import { effect, onCleanup, signal } from '../base/signal.js';

/**
 * @import {Answer, Job} from '../base/server.js'
 * @import {Readable} from '../base/signal.js'
 * @import {Progress} from '../shapes.js'
 */
/**
 * @template T
 * @typedef {Answer & {job: Job, value: T | null}} Result `value` is null unless the job succeeded
 */
/**
 * @template T
 * @typedef {object} Query
 * @property {Readable<Result<T> | null>} result the last one, which stays while the next is due
 * @property {Readable<boolean>} busy
 * @property {() => void} retry
 */

export const runningJobs = signal(/** @type {AbortController[]} */ ([]));
export const latestProgress = signal(/** @type {Progress | null} */ (null));

export function cancelJobs() {
  for (const control of runningJobs.peek()) control.abort();
}

/** @param {Job} job */
export async function watchJob(job, control = new AbortController()) {
  runningJobs.set([...runningJobs.peek(), control]);
  const answer = await runJob(job, control.signal, latestProgress.set);
  runningJobs.set(runningJobs.peek().filter((other) => other !== control));
  latestProgress.set(null);
  return answer;
}

/**
 * Runs the job that `describe` returns, and again whenever a signal that it reads changes.
 * @template T
 * @template {Job} [J=Job]
 * @param {() => J | null} describe
 * @param {(text: string, job: J) => T} read
 * @returns {Query<T>}
 */
export function query(describe, read) {
  const result = signal(/** @type {Result<T> | null} */ (null));
  const busy = signal(false);
  const attempt = signal(0);
  effect(() => {
    attempt.get();
    const job = describe();
    busy.set(job !== null);
    if (!job) return result.set(null);
    const control = new AbortController();
    let wanted = true;
    onCleanup(() => {
      wanted = false;
      control.abort();
    });
    watchJob(job, control).then((answer) => {
      if (!wanted) return;
      const value = answer.status === 'ok' ? read(textOf(answer), job) : null;
      result.set({ ...answer, job, value });
      busy.set(false);
    });
  });
  return { result, busy, retry: () => attempt.set(attempt.peek() + 1) };
}
