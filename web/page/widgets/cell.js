// A field that commits on Enter or when it is left. Text that is refused stays in it, marked.
import { h } from '../base/dom.js';
import { effect } from '../base/signal.js';
import { inTurn } from '../state/queue.js';
import { followTyped, keepTyped, unfinished } from '../state/unfinished.js';
import { toast } from './toast.js';

/**
 * @param {string} key the same for as long as the cell stands for the same thing
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => Promise<string | null>} commit resolves to why it was refused
 * @param {import('../base/dom.js').Properties & {adds?: boolean}} [more] a cell that `adds` is free
 *   for the next text at once
 */
export function cell(key, label, value, commit, { adds, onkeydown, ...more } = {}) {
  let sent = false;

  /** @param {string} text */
  function show(text) {
    if (input.value !== text) input.value = text;
    sent = false;
    keepTyped(key, text === value ? null : { text });
  }

  async function send() {
    const text = input.value;
    if (text === value || sent) return;
    if (adds) show(value);
    else sent = true;
    const refusal = await inTurn(() => commit(text.trim()));
    const later = unfinished.peek()[key]?.text;
    if (refusal !== null) {
      sent = false;
      toast(refusal, 'error');
      if (adds || later === text)
        keepTyped(key, { text: later && adds ? `${text}, ${later}` : text, refusal });
    } else if (later === text && !adds) keepTyped(key, null);
  }

  const input = h('input', {
    value,
    'data-key': key,
    'data-kept': true,
    'aria-label': label,
    spellcheck: 'false',
    autocomplete: 'off',
    ...more,
    oninput: () => show(input.value),
    // Going to another window leaves the field active, and its text half typed.
    onblur: () => void (document.activeElement !== input && send()),
    onkeydown(event) {
      if (event.isComposing) return;
      if (event.key === 'Escape') show(value);
      if (event.key === 'Enter') send();
      onkeydown?.(event);
    },
  });
  effect(() => {
    const entry = followTyped(key);
    const text = entry?.text ?? value;
    if (!sent && input.value !== text) input.value = text;
    input.ariaInvalid = entry?.refusal ? 'true' : null;
    input.title = entry?.refusal ?? String(more.title ?? '');
    input.size = Math.max(4, input.value.length);
  });
  return input;
}
