// A form for one statement. It shows the library's message if the statement is refused.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect } from '../base/signal.js';
import { followTyped, keepTyped, unfinished } from '../state/unfinished.js';
import { button } from './controls.js';
import { showDialog } from './dialog.js';

/**
 * @typedef {Record<string, string>} Values
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [value] of a switch, "" or "on"
 * @property {'text' | 'code' | 'switch'} [type]
 * @property {string} [example]
 * @property {boolean} [required]
 * @property {boolean} [first] it gets the focus
 * @property {boolean} [half] two such fields share a row
 * @property {string[]} [suggestions] whole values
 * @property {(string | {text: string, hint: string, explained?: boolean})[]} [pieces] to insert
 *   with a click; the hint is a tooltip, unless the piece is `explained`
 * @property {string} [separator] between the pieces outside brackets; a space unless given
 */

let listsMade = 0;

/**
 * The calls that are open at the end of a text, the innermost last.
 * @param {string} text
 */
function openCalls(text) {
  const names = [];
  for (const [mark, name] of text.replace(/"[^"]*"/g, '"').matchAll(/([\p{L}\p{N}_"]*)\(|\)/gu))
    if (mark === ')') names.pop();
    else names.push(name);
  return names;
}

/**
 * Inserts at the caret, with the comma or space that the piece needs. After "AND()" the caret
 * stands between the brackets. It leaves them with the piece ")", or once a "NEG()" is filled.
 * @param {HTMLInputElement} input
 * @param {string} piece
 * @param {string} separator
 */
function insertPiece(input, piece, separator) {
  let caret = input.selectionStart ?? 0;
  const innermost = () => openCalls(input.value.slice(0, caret)).at(-1);
  if (piece === ')' && input.value[caret] === ')') caret++;
  else {
    const joined = piece === ')' || /(^|[\s(])$/.test(input.value.slice(0, caret));
    const text = (joined ? '' : innermost() ? ', ' : separator) + piece;
    input.setRangeText(text, caret, input.selectionEnd ?? 0);
    caret += text.length;
  }
  if (/(\(\)|\{\})$/.test(piece)) caret--;
  else while (input.value[caret] === ')' && /^neg$/i.test(innermost() ?? '')) caret++;
  input.setSelectionRange(caret, caret);
  input.focus();
  input.dispatchEvent(new Event('input'));
}

/**
 * Makes a field's text outlast a redraw, a visit to another tab and a reload.
 * @param {HTMLInputElement} input with a `data-key`
 */
export function keepText(input) {
  const key = input.dataset.key ?? '';
  input.toggleAttribute('data-kept', true);
  input.oninput = () =>
    keepTyped(key, input.value === input.defaultValue ? null : { text: input.value });
  effect(() => {
    const text = followTyped(key)?.text ?? input.defaultValue;
    if (input.value !== text) input.value = text;
  });
  return input;
}

/**
 * @param {string} formKey
 * @param {string} name
 */
const fieldKey = (formKey, name) => `${formKey}\n${name}`;

/** The keys of the forms that hold text which is not in the model. */
export const begunForms = () =>
  new Set(Object.keys(unfinished.get()).map((key) => key.replace(/\n.*$/, '')));

/**
 * @param {Field} field
 * @param {string} formKey
 */
function fieldView(field, formKey) {
  const { name, label, value = '', type = 'text', suggestions, pieces, separator = ' ' } = field;
  const common = { name, 'data-key': fieldKey(formKey, name), autofocus: field.first };
  if (type === 'switch') {
    const box = h('input', { ...common, type: 'checkbox', checked: value !== '' });
    return h('label', { class: 'inline half' }, box, label);
  }
  const list = suggestions && `suggestions-${listsMade++}`;
  const input = h('input', {
    ...common,
    class: type,
    value,
    list,
    placeholder: field.example,
    required: field.required,
    autocomplete: 'off',
    spellcheck: 'false',
  });
  if (formKey) keepText(input);
  input.setSelectionRange(input.value.length, input.value.length);
  const chips = pieces?.map((piece) => {
    const { text, hint, explained } = typeof piece === 'string' ? { text: piece } : piece;
    // Typing does the same, so the Tab key passes these by.
    const chip = button(text, () => insertPiece(input, text, separator), {
      title: hint,
      tabindex: -1,
    });
    if (explained) chip.append(h('small', {}, hint));
    return chip;
  });
  return h(
    'div',
    { class: field.half ? 'field half' : 'field' },
    h('label', {}, h('span', {}, label), input),
    suggestions &&
      h(
        'datalist',
        { id: list },
        suggestions.map((each) => h('option', { value: each })),
      ),
    chips && h('div', { class: 'pieces' }, chips),
  );
}

/**
 * @param {Field[]} fields
 * @param {string} verb
 * @param {(values: Values) => Promise<string | null>} submit resolves to why it was refused
 * @param {() => void} close
 * @param {string} [key] under which its text is kept, if it may be drawn again
 */
export function form(fields, verb, submit, close, key = '') {
  const keys = fields.map(({ name }) => fieldKey(key, name));
  const refusal = h('p', { class: 'refusal', role: 'alert' });
  const accept = h('button', { class: 'primary', 'data-key': fieldKey(key, verb) }, verb);
  function cancel() {
    for (const each of keys) keepTyped(each, null);
    close();
  }
  const element = h(
    'form',
    { class: 'form' },
    fields.map((field) => fieldView(field, key)),
    refusal,
    h('div', { class: 'actions' }, button(t('Cancel'), cancel), accept),
  );
  if (key)
    effect(() => {
      refusal.textContent = keys.map((each) => unfinished.get()[each]?.refusal).find(Boolean) ?? '';
    });
  element.onkeydown = (event) =>
    event.key === 'Escape' && !event.isComposing ? cancel() : undefined;
  element.onsubmit = async (event) => {
    event.preventDefault();
    const data = new FormData(element);
    const values = Object.fromEntries(
      fields.map(({ name }) => [name, String(data.get(name) ?? '').trim()]),
    );
    const blank = fields.find(({ name, required }) => required && !values[name]);
    const sent = unfinished.peek();
    accept.disabled = true;
    const reason = blank ? t('Fill in “{0}”.', blank.label) : await submit(values);
    accept.disabled = false;
    refusal.textContent = reason;
    for (const each of keys.filter((each) => sent[each] && sent[each] === unfinished.peek()[each]))
      keepTyped(each, reason === null ? null : { ...sent[each], refusal: reason });
  };
  return element;
}

/**
 * The same form in a dialog, which closes once the values are accepted.
 * @param {string} title
 * @param {Field[]} fields
 * @param {string} verb
 * @param {(values: Values) => Promise<string | null>} submit
 */
export function formDialog(title, fields, verb, submit) {
  return showDialog(title, (close) => {
    const submitAndClose = async (/** @type {Values} */ values) => {
      const refusal = await submit(values);
      if (refusal === null) close();
      return refusal;
    };
    return form(fields, verb, submitAndClose, close);
  });
}
