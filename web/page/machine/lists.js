// A machine's statements as lists.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { modelOf } from '../state/model.js';
import { section } from '../widgets/section.js';
import { callPieces, dataPieces, putTransition, transitionFields } from './forms.js';
import { groupsOf, nameText, renameUses, routineLine } from './notation.js';
import { editPlan } from './plan.js';

/**
 * @import {MachineOutline, Routine, Transition} from '../shapes.js'
 * @import {Field} from '../widgets/form.js'
 */
/**
 * @template {import('../shapes.js').Statement} S
 * @typedef {import('../widgets/section.js').Section<S>} Section
 */

/**
 * @param {string} name
 * @param {string} label
 * @param {string | undefined} value
 * @param {string} example
 * @returns {Field}
 */
const codeField = (name, label, value, example) => ({
  name,
  label,
  value,
  example,
  type: 'code',
  required: true,
});

/** @returns {Section<Transition>} */
function transitions() {
  return {
    title: t('Transitions'),
    addLabel: t('Add transition'),
    purpose: t('Actions that lead from one state to another. Draw them, or add them here.'),
    itemsOf: (outline) => outline.transitions,
    show: ({ from, to, action, output, guard }) => [
      action,
      [
        `${from} → ${to}`,
        output && ` / ${output}`,
        guard && h('code', { class: 'muted' }, ` [${guard}]`),
      ],
    ],
    fields: (item) => transitionFields(item ?? {}),
    put: (values, item) => putTransition(values, item?.line),
    remove: (item) =>
      editPlan((plan) => {
        plan.transitions = plan.transitions.filter(({ line }) => line !== item.line);
      }),
  };
}

/**
 * @param {MachineOutline} machine
 * @param {'tokens' | 'functions'} list
 * @param {string[]} words the title, the button's label and the purpose
 * @returns {Section<Routine>}
 */
function routines(machine, list, [title, addLabel, purpose]) {
  const calls = (/** @type {Routine | undefined} */ item) => ({
    ...codeField('calls', t('Calls'), item?.calls, 'type(pin), press("OK")'),
    pieces: callPieces(machine),
    separator: ', ',
  });
  return {
    title,
    addLabel,
    purpose,
    itemsOf: (outline) => outline[list],
    show: (item) => [
      item.name,
      h('code', {}, `(${item.parameters})`, item.calls && `: ${item.calls}`),
    ],
    fields: (item) => [
      {
        ...codeField('name', t('Name'), item?.name, list === 'tokens' ? 'press' : 'log_in'),
        half: true,
      },
      {
        ...codeField(
          'parameters',
          t('Parameters'),
          item?.parameters,
          list === 'tokens' ? 'button' : 'pin',
        ),
        half: true,
        required: false,
      },
      ...(list === 'functions' ? [calls(item)] : []),
    ],
    write: ({ name, parameters, calls = '' }) => routineLine({ name, parameters, calls }),
    rename: (lines, { name }, item) => renameUses(lines, machine, 'routine', item.name, name),
  };
}

/**
 * @param {MachineOutline} machine
 * @returns {Section<MachineOutline['variables'][number]>}
 */
function variables(machine) {
  return {
    title: t('Variables'),
    addLabel: t('Add variable'),
    purpose: t('Optional: data for the calls. Each keeps one value for a whole test.'),
    itemsOf: (outline) => outline.variables,
    show: ({ name, values }) => [name, values],
    fields: (item) => [
      codeField('name', t('Name'), item?.name, 'card'),
      codeField('values', t('Values'), item?.values, 'debit, credit'),
    ],
    write: ({ name, values }) => `variable ${nameText(name)}: ${values}`,
    rename: (lines, { name }, item) => renameUses(lines, machine, 'data', item.name, name),
  };
}

/**
 * @param {MachineOutline} machine
 * @returns {Section<MachineOutline['counters'][number]>}
 */
function counters(machine) {
  return {
    title: t('Counters'),
    addLabel: t('Add counter'),
    purpose: t('Optional: numbers and flags that transitions update and guards read.'),
    itemsOf: (outline) => outline.counters,
    show: ({ name, initial }) => [name, `= ${initial}`],
    fields: (item) => [
      { ...codeField('name', t('Name'), item?.name, 'tries'), half: true },
      { ...codeField('initial', t('First value'), item?.initial ?? '0', ''), half: true },
    ],
    write: ({ name, initial }) => `counter ${nameText(name)} = ${initial}`,
    rename: (lines, { name }, item) => renameUses(lines, machine, 'data', item.name, name),
  };
}

/**
 * @param {MachineOutline} machine
 * @returns {Section<MachineOutline['requirements'][number]>}
 */
function requirements(machine) {
  return {
    title: t('Constraints'),
    addLabel: t('Add constraint'),
    purpose: t('Optional: what the variables’ values must satisfy.'),
    itemsOf: (outline) => outline.requirements,
    show: ({ condition }) => ['', h('code', {}, condition)],
    fields: (item) => [
      {
        ...codeField(
          'condition',
          t('Condition'),
          item?.condition,
          'card != credit or amount < 500',
        ),
        pieces: dataPieces(machine),
      },
    ],
    write: ({ condition }) => `require ${condition}`,
  };
}

export function machineLists() {
  const machine = modelOf('machine').outline;
  /** @type {Section<any>[]} */
  const sections = [
    transitions(),
    routines(machine, 'tokens', [
      t('Tokens'),
      t('Add token'),
      t('Optional: the steps that your test code fills in.'),
    ]),
    routines(machine, 'functions', [
      t('Functions'),
      t('Add function'),
      t('Optional: named sequences of calls.'),
    ]),
    variables(machine),
    counters(machine),
    requirements(machine),
  ];
  return sections.map((about) => section(about, machine, groupsOf));
}
