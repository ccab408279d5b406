// A change waits for the library's verdict, and the user does not. So commands take effect one at a
// time, in the order in which they were given, each on what the last has left.
import { signal } from '../base/signal.js';

/** @type {Promise<unknown>} */
let last = Promise.resolve();

export const queued = signal(0);

/**
 * @template T
 * @param {() => T | Promise<T>} command which must not wait for the queue itself
 * @returns {Promise<T>}
 */
export function inTurn(command) {
  queued.set(queued.peek() + 1);
  const result = last.then(command).finally(() => queued.set(queued.peek() - 1));
  last = result.catch(reportError);
  return result;
}

/** Resolves once every change that was asked for is in the draft. */
export const editsDone = () => last;
