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
  const spelt = line.replace(
    /("(?:[^"\\]|\\.)*")|-?[\d.][\d.eE+-]*/g,
    (word, text) => text ?? `"${word}"`,
  );
  const { causes, effects } = JSON.parse(spelt);
  return { ...test, causes, effects };
}

/** @param {string} line of the jsonl format, which starts with the id */
export const idOf = (line) => Number(/\d+/.exec(line));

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

  /**
   * Outside the window, ids are taken to run on from the nearest that is in it.
   * @param {number} id
   */
  function positionOf(id) {
    const result = lines.result.peek();
    const [ids, first] = [result?.value?.map(idOf) ?? [], result?.job.window?.skip ?? 0];
    if (ids.includes(id)) return first + ids.indexOf(id);
    const nearest = id < ids[0] ? 0 : ids.length - 1;
    return Math.max(0, first + nearest + id - (ids[nearest] ?? 0));
  }
  return { query: lines, page, pageSize, shown, positionOf };
}
