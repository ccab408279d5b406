// A field that commits on Enter or when it is left. Text that is refused stays in it, marked.
import { h } from '../base/dom.js';
import { effect } from '../base/signal.js';
import { keepTyped, typedOver, unfinished } from '../state/unfinished.js';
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
  /** @param {string} text */
  function show(text) {
    input.value = text;
    input.toggleAttribute('data-spent', false);
    keepTyped(key, { text, over: value });
  }

  async function send() {
    const text = input.value;
    if (text === value || input.hasAttribute('data-spent')) return;
    if (adds) show(value);
    else input.toggleAttribute('data-spent', true);
    const refusal = await commit(text.trim());
    input.toggleAttribute('data-spent', false);
    if (refusal !== null) toast(refusal, 'error');
    if ((unfinished.peek()[key]?.text ?? text) !== text) return;
    keepTyped(key, refusal === null ? { text, over: text } : { text, over: value, refusal });
  }

  const input = h('input', {
    value,
    'data-key': key,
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
    unfinished.get();
    const entry = typedOver(key, value);
    if (entry && input.value !== entry.text) input.value = entry.text;
    input.ariaInvalid = entry?.refusal ? 'true' : null;
    input.title = entry?.refusal ?? String(more.title ?? '');
    input.size = Math.max(4, input.value.length);
  });
  return input;
}
