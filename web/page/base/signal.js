// Values that the page follows. An effect runs again when a signal that it read changes, and ends
// with the effect that made it.

/**
 * @template T
 * @typedef {{get(): T, peek(): T}} Readable `peek` reads without following.
 */
/**
 * @template T
 * @typedef {Readable<T> & {set(value: T): void}} Signal
 */
/**
 * @typedef {{age: number, draws: boolean, once?: boolean, body: () => void,
 *   cleanups: (() => void)[]}} Effect
 */

/** @type {Effect | null} */
let running = null;
/** @type {Set<Effect>} */
const due = new Set();
let made = 0;
let drawingHeld = false;

/** @param {Effect} effect */
function clean(effect) {
  due.delete(effect);
  for (const cleanup of effect.cleanups.splice(0)) cleanup();
}

/** @param {Effect} effect */
function run(effect) {
  clean(effect);
  const outer = running;
  running = effect;
  try {
    effect.body();
  } catch (error) {
    reportError(error);
  }
  running = outer;
}

// The oldest first: an effect then never runs just before its maker ends it.
function runDue() {
  for (let ready; (ready = [...due].filter(({ draws }) => !(draws && drawingHeld))).length > 0;)
    run(ready.reduce((a, b) => (a.age < b.age ? a : b)));
}

/**
 * While drawing is held, the effects that draw wait, and so do those that they made.
 * @param {boolean} held
 */
export function holdDrawing(held) {
  drawingHeld = held;
  if (!held) queueMicrotask(runDue);
}

/**
 * @template T
 * @param {T} value
 * @returns {Signal<T>}
 */
export function signal(value) {
  /** @type {Set<Effect>} */
  const readers = new Set();
  return {
    peek: () => value,
    get() {
      const reader = running;
      if (reader && !reader.once && !readers.has(reader)) {
        readers.add(reader);
        onCleanup(() => readers.delete(reader));
      }
      return value;
    },
    set(next) {
      if (Object.is(next, value)) return;
      value = next;
      for (const reader of readers) due.add(reader);
      queueMicrotask(runDue);
    },
  };
}

/**
 * Calls `cleanup` when the running effect ends or runs again.
 * @param {() => void} cleanup
 */
export function onCleanup(cleanup) {
  running?.cleanups.push(cleanup);
}

/** @param {() => void} body */
export function effect(body, draws = running?.draws ?? false) {
  const created = { age: made++, draws, body, cleanups: [] };
  onCleanup(() => clean(created));
  run(created);
}

/**
 * Runs `body` once, and gives the function that ends the effects which it made.
 * @param {() => void} body
 */
export function scope(body) {
  const owner = { age: made++, draws: false, once: true, body, cleanups: [] };
  run(owner);
  return () => clean(owner);
}

/**
 * A value whose readers run again only when it differs.
 * @template T
 * @param {() => T} compute
 * @returns {Readable<T>}
 */
export function derived(compute) {
  const result = signal(/** @type {T} */ (undefined));
  effect(() => result.set(compute()));
  return result;
}

/**
 * A signal that outlives a reload, as far as the storage has room.
 * @template T
 * @param {Storage} storage
 * @param {string} key
 * @param {T} initial
 * @returns {Signal<T>}
 */
export function stored(storage, key, initial) {
  const value = signal(JSON.parse(storage.getItem(key) ?? 'null') ?? initial);
  return {
    ...value,
    set(next) {
      value.set(next);
      try {
        storage.setItem(key, JSON.stringify(next));
      } catch {
        storage.removeItem(key);
      }
    },
  };
}
