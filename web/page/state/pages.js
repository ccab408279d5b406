// Paging through a suite of any size. The server sends a window of several pages at a time.
import { derived, effect, signal } from '../base/signal.js';
import { query } from './jobs.js';

/**
 * @import {Test} from '../shapes.js'
 * @typedef {ReturnType<typeof pagedTests>} Pages
 */

const PAGES_IN_WINDOW = 20;

/**
 * A number stays as it is spelt: a double would round 18 digits, and drop a last zero.
 * @param {string} line
 * @returns {Test}
 */
function parseTest(line) {
  const test = JSON.parse(line);
  if (!test.causes) return test;
  const spelt = line.replace(/("(?:[^"\\]|\\.)*")|-?[\d.]+/g, (word, text) => text ?? `"${word}"`);
  const { causes, effects } = JSON.parse(spelt);
  return { ...test, causes, effects };
}

/**
 * @param {() => import('../base/server.js').Job | null} describe a job that generates
 * @param {number} pageSize
 */
export function pagedTests(describe, pageSize) {
  const page = signal(0);
  const take = pageSize * PAGES_IN_WINDOW;
  const skip = derived(() => Math.floor(page.get() / PAGES_IN_WINDOW) * take);
  const lines = query(
    () => {
      const job = describe();
      const window = { skip: skip.get(), take };
      return job && { ...job, options: { ...job.options, format: 'jsonl' }, window };
    },
    (text) => text.split('\n').slice(0, -1),
  );

  effect(() => {
    const result = lines.result.get();
    if (!result?.value || result.cut) return;
    const last = Math.max(0, Math.ceil((result.lines ?? 0) / pageSize) - 1);
    if (page.peek() > last) page.set(last);
  });

  /** The page's tests, the first one's position, and the suite's size; if `cut`, a floor. */
  const shown = derived(() => {
    const result = lines.result.get();
    const first = page.get() * pageSize;
    const start = first - (result?.job.window?.skip ?? 0);
    const tests = (start < 0 ? [] : (result?.value ?? []))
      .slice(start, start + pageSize)
      .map(parseTest);
    const { lines: counted = 0, cut = false } = result ?? {};
    // Where the counting stopped means nothing, so a floor is rounded.
    const total = cut ? Math.max(first + tests.length, counted - (counted % 10_000)) : counted;
    return { tests, first, total, cut };
  });
  return { query: lines, page, pageSize, shown };
}
