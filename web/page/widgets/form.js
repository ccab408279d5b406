// A form for one statement. It shows the library's message if the statement is refused.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect } from '../base/signal.js';
import { inTurn } from '../state/queue.js';
import { followTyped, keepTyped, unfinished } from '../state/unfinished.js';
import { button } from './controls.js';
import { toast } from './toast.js';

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

/** @param {HTMLInputElement} input */
const valueOf = (input) => (input.type === 'checkbox' && !input.checked ? '' : input.value);

/**
 * Makes a field's text outlast a redraw, a visit to another tab and a reload.
 * @param {HTMLInputElement} input with a `data-key`
 */
export function keepText(input) {
  const key = input.dataset.key ?? '';
  input.toggleAttribute('data-kept', true);
  const isSwitch = input.type === 'checkbox';
  const usual = isSwitch ? (input.defaultChecked ? 'on' : '') : input.defaultValue;
  input.oninput = () => keepTyped(key, valueOf(input) === usual ? null : { text: valueOf(input) });
  effect(() => {
    const text = followTyped(key)?.text ?? usual;
    if (isSwitch) input.checked = text !== '';
    else if (input.value !== text) input.value = text;
  }, false);
  return input;
}

/**
 * Frees these fields for the next statement while the library judges this one. If it is refused,
 * it comes back into them.
 * @param {string[]} keys
 * @param {() => Promise<string | null>} add
 */
export async function addFrom(keys, add) {
  const sent = keys.flatMap((key) =>
    unfinished.peek()[key] ? { key, ...unfinished.peek()[key] } : [],
  );
  for (const key of keys) keepTyped(key, null);
  const refusal = await inTurn(add);
  if (refusal === null) return null;
  if (keys.some((key) => unfinished.peek()[key]))
    toast(`${refusal} (${sent.map(({ text }) => text).join(': ')})`, 'error');
  else for (const { key, text } of sent) keepTyped(key, { text, refusal });
  return refusal;
}

/**
 * The fields keep their text until the change is made.
 * @param {string[]} keys
 * @param {() => Promise<string | null>} change
 */
async function changeFrom(keys, change) {
  const sent = unfinished.peek();
  const refusal = await inTurn(change);
  for (const key of keys.filter((each) => sent[each] && sent[each] === unfinished.peek()[each]))
    keepTyped(key, refusal === null ? null : { ...sent[key], refusal });
  return refusal;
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
    return h('label', { class: 'inline half' }, keepText(box), label);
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
  keepText(input);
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
 * @typedef {object} Form
 * @property {Field[]} fields
 * @property {string} verb
 * @property {(values: Values) => Promise<string | null>} submit is called in its turn, and resolves
 *   to why it was refused
 * @property {() => void} [next] of a form that stays for further statements: readies it for one
 */

/**
 * @param {string} key under which its text is kept
 * @param {Field[]} fields
 */
export function forgetTyped(key, fields) {
  for (const { name } of fields) keepTyped(fieldKey(key, name), null);
}

/**
 * @param {string} key under which its text is kept
 * @param {Form} about
 * @param {() => void} close
 */
export function form(key, { fields, verb, submit, next }, close) {
  const keys = fields.map(({ name }) => fieldKey(key, name));
  const refusal = h('p', { class: 'refusal', role: 'alert' });
  const accept = h('button', { class: 'primary', 'data-key': fieldKey(key, verb) }, verb);
  accept.onclick = (event) => event.detail < 2;
  function cancel() {
    forgetTyped(key, fields);
    close();
  }
  const element = h(
    'form',
    { class: 'form' },
    fields.map((field) => fieldView(field, key)),
    refusal,
    h('div', { class: 'actions' }, button(t('Cancel'), cancel), accept),
  );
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
    if (blank) return void (refusal.textContent = t('Fill in “{0}”.', blank.label));
    next?.();
    refusal.textContent = await (next ? addFrom : changeFrom)(keys, () => submit(values));
  };
  return element;
}
