// A form for one statement. It shows the library's message if the statement is refused.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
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
 * Inserts at the caret, with the comma or space that the piece needs. After "AND()" the caret
 * stands between the brackets.
 * @param {HTMLInputElement} input
 * @param {string} piece
 * @param {string} separator
 */
function insertPiece(input, piece, separator) {
  const before = input.value.slice(0, input.selectionStart ?? 0);
  const bracket = [...before.matchAll(/[A-Z]\(/g)].length > [...before.matchAll(/\)/g)].length;
  const lead = /(^|[\s(])$/.test(before) ? '' : bracket ? ', ' : separator;
  input.setRangeText(lead + piece, before.length, input.selectionEnd ?? 0, 'end');
  const caret = before.length + lead.length + piece.replace(/[)}]$/, '').length;
  if (/(\(\)|\{\})$/.test(piece)) input.setSelectionRange(caret, caret);
  input.focus();
}

/** @param {Field} field */
function fieldView(field) {
  const { name, label, value = '', type = 'text', suggestions, pieces, separator = ' ' } = field;
  const common = { name, 'data-key': `field ${name}`, autofocus: field.first };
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
  input.setSelectionRange(value.length, value.length);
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
 * @param {() => void} cancel
 */
export function form(fields, verb, submit, cancel) {
  const refusal = h('p', { class: 'refusal', role: 'alert' });
  const accept = h('button', { class: 'primary' }, verb);
  const element = h(
    'form',
    { class: 'form' },
    fields.map(fieldView),
    refusal,
    h('div', { class: 'actions' }, button(t('Cancel'), cancel), accept),
  );
  element.onkeydown = (event) =>
    event.key === 'Escape' && !event.isComposing ? cancel() : undefined;
  element.onsubmit = async (event) => {
    event.preventDefault();
    const data = new FormData(element);
    const values = fields.map(({ name }) => [name, String(data.get(name) ?? '').trim()]);
    const inputs = [...element.querySelectorAll('input')];
    for (const input of inputs) input.toggleAttribute('data-spent', true);
    accept.disabled = true;
    refusal.textContent = await submit(Object.fromEntries(values));
    accept.disabled = false;
    for (const input of inputs) input.toggleAttribute('data-spent', false);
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
