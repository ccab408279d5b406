// A parameter model as a grid: a row for each parameter, a cell for each value.
import { h, keyed } from '../base/dom.js';
import { t } from '../base/language.js';
import { identify } from '../state/identities.js';
import { catchUp, edit, modelOf } from '../state/model.js';
import { inTurn } from '../state/queue.js';
import { unfinished } from '../state/unfinished.js';
import { placesOf } from '../text/references.js';
import { removeStatement } from '../text/removal.js';
import { linesOf } from '../text/statements.js';
import { cell } from '../widgets/cell.js';
import { iconButton } from '../widgets/controls.js';
import { formDialog } from '../widgets/form-dialog.js';
import { addFrom, keepText } from '../widgets/form.js';
import { findingMark, sectionHead } from '../widgets/section.js';
import { toast } from '../widgets/toast.js';
import {
  conditionPieces,
  groupsOf,
  parameterLine,
  renameUses,
  reusersOf,
  splitWeight,
  valuesText,
  withWeight,
} from './notation.js';

/** @import {Parameter, ParamsOutline} from '../shapes.js' */

/** @param {ParamsOutline} outline */
const parameterIds = ({ parameters }) =>
  identify(
    'parameters',
    parameters.map(({ name }) => name),
  );

/**
 * @param {string} id the parameter's
 * @param {Parameter} parameter
 */
const valueIds = (id, { typed }) => identify(`values of ${id}`, typed);

/**
 * Sees that a parameter was read as it was meant.
 * @param {ParamsOutline} after
 * @param {number} count of the parameters that there should be
 * @param {number} index
 * @param {Pick<Parameter, 'name' | 'when'>} meant
 */
function readAsMeant({ parameters }, count, index, { name, when }) {
  if (parameters.length === count && parameters[index].name === name)
    return Boolean(parameters[index].when) === Boolean(when);
  return t('PICT’s language cannot have “{0}” as a parameter’s name.', name);
}

/**
 * Rewrites a parameter's line, as it is once earlier edits have been made.
 * @param {string} id
 * @param {(old: Parameter) => Partial<Parameter>} change
 */
function changeParameter(id, change) {
  return edit((current) => {
    /** @type {Parameter[]} */
    const all = current.outline.parameters;
    const index = parameterIds(current.outline).indexOf(id);
    if (index < 0) return null;
    const [lines, old] = [linesOf(current), all[index]];
    const next = { ...old, ...change(old) };
    return {
      text: lines.apply(
        lines.replace(old, parameterLine(next, lines.textOf(old))),
        ...renameUses(lines, current.outline, old, next),
      ),
      done: (after) => readAsMeant(after, all.length, index, next),
    };
  });
}

/**
 * @param {string} id the parameter's
 * @param {string | null} valueId or null, to add a value
 * @param {string} text "" deletes the value
 */
function setValue(id, valueId, text) {
  return changeParameter(id, (old) => {
    const { typed } = old;
    const at = valueId === null ? typed.length : valueIds(id, old).indexOf(valueId);
    const items = text ? [valuesText(text, splitWeight(typed[at] ?? '').weight)] : [];
    return { typed: at < 0 ? [...typed, ...items] : typed.toSpliced(at, 1, ...items) };
  });
}

/** @param {string} id */
async function removeParameter(id) {
  await catchUp();
  const { outline } = modelOf('params');
  const parameter = outline.parameters[parameterIds(outline).indexOf(id)];
  if (!parameter) return;
  /** @type {import('../shapes.js').Place[]} */
  const reuses = reusersOf(outline.parameters, parameter).map(({ line }) => [line, 1, 1]);
  await removeStatement(parameter, groupsOf(outline).flat(), [
    ...placesOf(outline.uses, parameter),
    ...reuses,
  ]);
}

const showDetails = formDialog('parameter', (/** @type {string} */ id) => {
  const { outline } = modelOf('params');
  const index = parameterIds(outline).indexOf(id);
  if (index < 0) return null;
  const { name, when, order, typed } = outline.parameters[index];
  const weights = typed.map((each) => splitWeight(each).weight);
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
    {
      name: 'weights',
      label: t('Weights, one for each value'),
      value: weights.some((weight) => weight !== 1) ? weights.join(', ') : '',
      example: weights.join(', '),
    },
  ];
  /** @param {import('../widgets/form.js').Values} values */
  async function submit(values) {
    const given = values.weights ? values.weights.split(/[,，]/).map(Number) : weights.map(() => 1);
    if (!/^\d*$/.test(values.order)) return t('The strength is a whole number.');
    if (given.length !== typed.length || !given.every((weight) => weight >= 1))
      return t(
        'Give {0} weight of 1 or more.|Give {0} weights of 1 or more, with commas between.',
        typed.length,
      );
    return changeParameter(id, () => ({
      when: values.when,
      order: Number(values.order),
      typed: typed.map((each, at) =>
        given[at] === weights[at] ? each : withWeight(splitWeight(each).text, given[at]),
      ),
    }));
  }
  return { title: name, fields, verb: t('Apply'), submit };
});

/**
 * @param {Parameter} parameter
 * @param {string} id
 * @param {number} index
 */
function row(parameter, id, index) {
  const { name, typed, when } = parameter;
  const values = valueIds(id, parameter).map((valueId, place) => {
    const { text, weight } = splitWeight(typed[place]);
    const label = t('Value {0} of {1}', place + 1, name);
    return [
      cell(
        `value ${JSON.stringify([id, valueId])}`,
        label,
        text,
        (next) => setValue(id, valueId, next),
        {
          class: text.startsWith('~') ? 'value negative' : 'value',
        },
      ),
      weight !== 1 && h('small', { class: 'weight', title: t('Weight') }, `×${weight}`),
    ];
  });
  const rename = (/** @type {string} */ text) => changeParameter(id, () => ({ name: text }));
  const adder = cell(
    `new value ${id}`,
    t('New value of {0}', name),
    '',
    (text) => setValue(id, null, text),
    {
      adds: true,
      class: 'value new',
      placeholder: t('+ value'),
    },
  );
  return h(
    'li',
    { class: 'parameter' },
    h(
      'div',
      { class: 'cells' },
      cell(`name ${id}`, t('Name of parameter {0}', index + 1), name, rename, { class: 'title' }),
      h(
        'div',
        { class: 'values' },
        values,
        adder,
        when !== '' && h('code', { class: 'when' }, `WHEN ${when}`),
      ),
    ),
    h(
      'span',
      { class: 'cluster' },
      findingMark(parameter),
      iconButton('options', t('More about {0}', name), () => inTurn(() => void showDetails(id)), {
        'data-key': `more ${id}`,
      }),
      iconButton('remove', t('Delete {0}', name), () => inTurn(() => removeParameter(id)), {
        'data-key': `delete ${id}`,
      }),
    ),
  );
}

/**
 * @param {string} name
 * @param {string} values
 */
function addParameter(name, values) {
  const parts = { name, typed: [valuesText(values)], when: '', order: 0 };
  return edit((current) => {
    const [lines, { parameters }] = [linesOf(current), current.outline];
    return {
      text: lines.apply(lines.insert(groupsOf(current.outline), parameters, parameterLine(parts))),
      done: (after) => readAsMeant(after, parameters.length + 1, parameters.length, parts),
    };
  });
}

function newRow() {
  const keys = ['new parameter', 'new parameter’s values'];
  const fields = [
    [t('New parameter'), t('Name')],
    [t('Its values'), t('its values, with commas between')],
  ].map(([label, placeholder], at) =>
    keepText(
      h('input', {
        'aria-label': label,
        'data-key': keys[at],
        placeholder,
        required: true,
        autocomplete: 'off',
      }),
    ),
  );
  const adder = h('button', { 'data-key': 'add parameter' }, t('Add'));
  const form = h('form', { class: 'parameter' }, fields, adder);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const texts = fields.map(({ value }) => value.trim());
    fields[0].focus();
    const refusal = await addFrom(keys, () => addParameter(texts[0], texts[1]));
    const adding = keyed(document, keys[0]);
    if (adding?.closest('form:focus-within')) adding.scrollIntoView({ block: 'nearest' });
    if (refusal && keys.some((key) => unfinished.peek()[key]?.refusal)) toast(refusal, 'error');
  };
  return form;
}

export function parameterGrid() {
  const { outline } = modelOf('params');
  const rows = parameterIds(outline).map((id, index) => row(outline.parameters[index], id, index));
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
