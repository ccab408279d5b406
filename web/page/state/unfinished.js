// What has been typed into a field, and is not in the model yet. It outlives the field and a reload.
import { forThisTab } from './draft.js';

/**
 * @typedef {object} Entry
 * @property {string} text
 * @property {string} over the value that it was typed over
 * @property {string} [refusal] why the model did not take it
 */

/** By the field's key. */
export const unfinished = forThisTab('unfinished', /** @type {Record<string, Entry>} */ ({}));

/**
 * What was typed over this value, in the field with this key.
 * @param {string} key
 * @param {string} over
 * @returns {Entry | undefined}
 */
export function typedOver(key, over) {
  const entry = unfinished.peek()[key];
  return entry?.over === over ? entry : undefined;
}

/** @param {(key: string) => boolean} matches */
export function forgetTyped(matches) {
  const entries = Object.entries(unfinished.peek());
  unfinished.set(Object.fromEntries(entries.filter(([key]) => !matches(key))));
}

/**
 * @param {string} key
 * @param {Entry} entry
 */
export function keepTyped(key, entry) {
  if (entry.text === entry.over) forgetTyped((other) => other === key);
  else unfinished.set({ ...unfinished.peek(), [key]: entry });
}
