// Forms in dialogs. One that is open comes back after a reload, with what was typed in it.
import { scope } from '../base/signal.js';
import { forThisTab } from '../state/draft.js';
import { catchUp, model } from '../state/model.js';
import { showDialog } from './dialog.js';
import { forgetTyped, form } from './form.js';

const KEY = 'dialog';

const shown = forThisTab(KEY, /** @type {{name: string, subject: unknown} | null} */ (null));

/** @type {Map<string, (subject: any) => Promise<void>>} */
const openers = new Map();

/**
 * @param {import('./form.js').Form & {title: string}} about
 * @returns {Promise<void>} resolved when it closes, as it does once the values are accepted
 */
async function show({ title, fields, verb, submit }) {
  let isOpen = true;
  let end = () => {};
  await showDialog(title, (close) => {
    /** @param {import('./form.js').Values} values */
    async function submitOnce(values) {
      const refusal = isOpen ? await submit(values) : null;
      if (refusal !== null) return refusal;
      isOpen = false;
      close();
      return null;
    }
    let element;
    end = scope(() => (element = form(KEY, { fields, verb, submit: submitOnce }, close)));
    return element;
  });
  end();
  forgetTyped(KEY, fields);
}

/**
 * Gives the function that opens a dialog.
 * @template S
 * @template [C=undefined]
 * @param {string} name
 * @param {(subject: S, context?: C) => (import('./form.js').Form & {title: string}) | null} describe
 *   The subject is plain data, and outlives a reload. The context does not.
 */
export function formDialog(name, describe) {
  /**
   * @param {S} subject
   * @param {C} [context]
   */
  async function open(subject, context) {
    const about = describe(subject, context);
    const own = about && { name, subject };
    shown.set(own);
    if (about) await show(about);
    if (shown.peek() === own) shown.set(null);
  }
  openers.set(name, open);
  return open;
}

export async function resumeDialog() {
  const left = shown.peek();
  if (!left) return;
  await catchUp();
  if (model.peek() && shown.peek() === left) openers.get(left.name)?.(left.subject);
}
