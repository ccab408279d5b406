// The ids of the statements and values that are on show. Forms and the focus hold on to these.
import { carryIds } from '../text/identity.js';
import { forThisTab, onAnotherModel } from './draft.js';

const saved = forThisTab(
  'identities',
  /** @type {[string, import('../text/identity.js').Roll][]} */ ([]),
);
const rolls = new Map(saved.peek());

addEventListener('pagehide', () => saved.set([...rolls]));
onAnotherModel(() => rolls.clear());

/**
 * @param {string} list
 * @param {string[]} signatures of its items in the present model
 */
export function identify(list, signatures) {
  const roll = carryIds(rolls.get(list) ?? { signatures: [], ids: [] }, signatures);
  rolls.set(list, roll);
  return roll.ids;
}
