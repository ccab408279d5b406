// What has been typed into a field, and is not in the model yet. It outlives the field and a reload.
import { onCleanup } from '../base/signal.js';
import { forThisTab, onAnotherModel } from './draft.js';

/**
 * @typedef {object} Entry
 * @property {string} text
 * @property {string} [refusal] why the model did not take it
 */

/** By the field's key. */
export const unfinished = forThisTab('unfinished', /** @type {Record<string, Entry>} */ ({}));

onAnotherModel(() => unfinished.set({}));

/** The entries that are in a field now. The rest wait for theirs to come back. */
export const onShow = /** @type {Set<Entry>} */ (new Set());

/**
 * What a field is to show in place of the model's value, while the running effect lasts.
 * @param {string} key
 * @returns {Entry | undefined}
 */
export function followTyped(key) {
  const entry = unfinished.get()[key];
  if (!entry) return undefined;
  const shown = { ...entry };
  onShow.add(shown);
  onCleanup(() => onShow.delete(shown));
  return entry;
}

/**
 * @param {string} key
 * @param {Entry | null} entry
 */
export function keepTyped(key, entry) {
  const others = Object.entries(unfinished.peek()).filter(([other]) => other !== key);
  unfinished.set(Object.fromEntries(entry ? [...others, [key, entry]] : others));
}
