// Telling which of a list's items is which, as the text changes beneath it.

/**
 * @typedef {object} Roll
 * @property {string[]} signatures what each item says, such as its name or its text
 * @property {string[]} ids
 */

/**
 * An item keeps its id while it says the same, wherever it moves, and when it is changed in place.
 * A new one is called by its signature, so one that is deleted and brought back is itself again.
 * @param {Roll} before
 * @param {string[]} signatures
 * @returns {Roll}
 */
export function carryIds(before, signatures) {
  /** @type {Map<string, number[]>} */
  const places = new Map();
  const stays = (/** @type {number} */ index) => before.signatures[index] === signatures[index];
  const inPlace = before.ids.length === signatures.length;
  before.signatures.forEach((signature, index) => {
    if (inPlace && stays(index)) return;
    if (!places.has(signature)) places.set(signature, []);
    places.get(signature)?.push(index);
  });
  const origins = signatures.map((signature, index) =>
    inPlace && stays(index) ? index : places.get(signature)?.shift(),
  );
  const claimed = new Set(origins);
  const kept = origins.map(
    (origin, index) => before.ids[origin ?? (inPlace && !claimed.has(index) ? index : -1)],
  );
  const taken = new Set(kept);
  const ids = kept.map((id, index) => {
    if (id !== undefined) return id;
    let fresh = signatures[index];
    for (let count = 2; taken.has(fresh); count++) fresh = `${signatures[index]} (${count})`;
    taken.add(fresh);
    return fresh;
  });
  return { signatures, ids };
}
