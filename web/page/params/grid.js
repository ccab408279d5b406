// A parameter model as a grid: a row for each parameter, a cell for each value.
import { h, keyed } from '../base/dom.js';
import { t } from '../base/language.js';
import { edit, modelOf } from '../state/model.js';
import { removeStatement } from '../text/removal.js';
import { linesOf } from '../text/statements.js';
import { cell } from '../widgets/cell.js';
import { iconButton } from '../widgets/controls.js';
import { formDialog } from '../widgets/form.js';
import { findingMark, putStatement, sectionHead } from '../widgets/section.js';
import { toast } from '../widgets/toast.js';
import { conditionPieces, groupsOf, parameterLine, renameUses, reusersOf } from './notation.js';

/** @import {Parameter, ParamsOutline} from '../shapes.js' */

/**
 * Rewrites a parameter's line. It is found by its place, since earlier edits may still be on
 * their way.
 * @param {number} index
 * @param {(old: Parameter) => Partial<Parameter>} change
 */
function changeParameter(index, change) {
  return edit((current) => {
    /** @type {Parameter[]} */
    const all = current.outline.parameters;
    if (!all[index]) return null;
    const [lines, old] = [linesOf(current), all[index]];
    const next = { ...old, ...change(old) };
    return {
      text: lines.apply(
        lines.replace(old, parameterLine(next, lines.textOf(old))),
        ...renameUses(lines, current.outline, old, next),
      ),
      done: (/** @type {ParamsOutline} */ { parameters }) =>
        parameters.length === all.length && parameters[index].name === next.name,
    };
  });
}

/**
 * @param {ParamsOutline} outline
 * @param {number} index
 */
function showDetails(outline, index) {
  const { name, when, order } = outline.parameters[index];
  const others = outline.parameters.toSpliced(index, 1);
  /** @type {import('../widgets/form.js').Field[]} */
  const fields = [
    {
      name: 'when',
      label: t('Applies only when'),
      value: when,
      type: 'code',
      example: '[Proxy] = "on"',
      pieces: conditionPieces(others),
    },
    {
      name: 'order',
      label: t('Strength of its own'),
      value: order ? String(order) : '',
      example: '3',
    },
  ];
  formDialog(name, fields, t('Apply'), async (values) =>
    /^\d*$/.test(values.order)
      ? changeParameter(index, () => ({ when: values.when, order: Number(values.order) }))
      : t('The strength is a whole number.'),
  );
}

/**
 * @param {ParamsOutline} outline
 * @param {Parameter} parameter
 * @param {number} index
 */
function row(outline, parameter, index) {
  const { name, typed, when } = parameter;
  /** @param {number} place past the last, to add a value */
  const setValue = (place) => (/** @type {string} */ text) =>
    changeParameter(index, (old) => {
      const at = place < typed.length ? place : old.typed.length;
      return { typed: old.typed.toSpliced(at, 1, ...(text ? [text] : [])) };
    });
  const values = typed.map((text, place) =>
    cell(`value ${index} ${place}`, t('Value {0} of {1}', place + 1, name), text, setValue(place), {
      class: text.startsWith('~') ? 'value negative' : 'value',
    }),
  );
  const rename = (/** @type {string} */ text) => changeParameter(index, () => ({ name: text }));
  const adder = cell(`new ${index}`, t('New value of {0}', name), '', setValue(typed.length), {
    adds: true,
    class: 'value new',
    placeholder: t('+ value'),
  });
  return h(
    'li',
    { class: 'parameter' },
    cell(`name ${index}`, t('Name of parameter {0}', index + 1), name, rename, { class: 'title' }),
    h(
      'div',
      { class: 'values' },
      values,
      adder,
      when !== '' && h('code', { class: 'when' }, `WHEN ${when}`),
    ),
    h(
      'span',
      { class: 'cluster' },
      findingMark(parameter),
      iconButton('options', t('More about {0}', name), () => showDetails(outline, index)),
      iconButton('remove', t('Delete {0}', name), () =>
        removeStatement(
          parameter,
          groupsOf(outline).flat(),
          reusersOf(outline.parameters, parameter),
        ),
      ),
    ),
  );
}

function newRow() {
  /** @param {string} label */
  const field = (label, more = {}) =>
    h('input', {
      'aria-label': label,
      'data-key': label,
      required: true,
      autocomplete: 'off',
      ...more,
    });
  const name = field(t('New parameter'), { placeholder: t('Name') });
  const values = field(t('Its values'), { placeholder: t('its values, with commas between') });
  const form = h('form', { class: 'parameter' }, name, values, h('button', {}, t('Add')));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const parts = { name: name.value.trim(), typed: [values.value.trim()], when: '', order: 0 };
    const about = {
      itemsOf: (/** @type {ParamsOutline} */ outline) => outline.parameters,
      write: () => parameterLine(parts),
    };
    form.reset();
    name.focus();
    const refusal = await putStatement(about, groupsOf, {});
    keyed(document, t('New parameter'))?.scrollIntoView({ block: 'nearest' });
    if (refusal === null) return;
    toast(refusal, 'error');
    [name.value, values.value] = [parts.name, parts.typed[0]];
  };
  return form;
}

export function parameterGrid() {
  const { outline } = modelOf('params');
  const rows = outline.parameters.map((parameter, index) => row(outline, parameter, index));
  const tip = t(
    'Empty a cell to delete its value. ~0 is a value to be rejected; boundaries(1..99) gives a range’s edges.',
  );
  return h(
    'section',
    { 'aria-label': t('Parameters') },
    sectionHead(t('Parameters'), rows.length),
    h('ul', {}, rows),
    newRow(),
    h('p', { class: 'purpose' }, tip),
  );
}
