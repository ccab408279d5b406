// A machine's statements as lists.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { modelOf } from '../state/model.js';
import { inQuotes } from '../text/spelling.js';
import { section } from '../widgets/section.js';
import { callPieces, dataPieces, putTransition, transitionFields } from './forms.js';
import { asWritten, groupsOf, nameText, rewriteCalls, routineLine } from './notation.js';
import { editPlan } from './plan.js';

/**
 * @import {MachineOutline, Routine, StateGroup, Transition} from '../shapes.js'
 * @import {Field} from '../widgets/form.js'
 */
/**
 * @template {import('../shapes.js').Statement} S
 * @typedef {import('../widgets/section.js').Section<S>} Section
 */

const MOST_PIECES = 80;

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

/** Variables and counters share their names. Quotes tell a value from one of these. */
const DATA = {
  usesOf: (/** @type {MachineOutline} */ { uses }) => uses,
  spell: nameText,
  /** @type {(value: string, machine: MachineOutline) => string} */
  spellValue: (value, machine) =>
    dataPieces(machine).includes(value) ? inQuotes(value) : nameText(value),
};

/** @returns {Section<Transition>} */
function transitions() {
  return {
    key: 'transition',
    title: t('Transitions'),
    addLabel: t('Add transition'),
    purpose: t('Actions that lead from one state to another. Draw them, or add them here.'),
    itemsOf: (outline) => asWritten(outline).transitions,
    show: ({ from, to, action, output, guard, condition }) => [
      action,
      [
        `${from} → ${to}`,
        output && ` / ${output}`,
        guard && h('code', { class: 'muted' }, ` [${guard}]`),
        condition && h('i', { class: 'muted' }, ` ${condition}`),
      ],
    ],
    fields: (item) => transitionFields(item ?? {}),
    put: (values, item) => putTransition(values, item),
    remove: (item) =>
      editPlan((plan) => {
        plan.transitions = plan.transitions.filter(({ line }) => line !== item.line);
      }),
  };
}

/**
 * @param {MachineOutline} machine
 * @returns {Section<StateGroup>}
 */
function stateGroups(machine) {
  const names = [...machine.states, ...asWritten(machine).groups.map(({ name }) => name)];
  return {
    key: 'state',
    title: t('Groups of states'),
    addLabel: t('Add group'),
    purpose: t('Optional: a transition from a group leaves each state within it.'),
    itemsOf: (outline) => asWritten(outline).groups,
    show: ({ name, members }) => [name, members.join(', ')],
    fields: (item) => [
      codeField('name', t('Name'), item?.name, 'active'),
      {
        ...codeField(
          'members',
          t('States'),
          item?.members.map(nameText).join(', '),
          'pending, paid',
        ),
        pieces: names
          .filter((name) => name !== item?.name)
          .slice(0, MOST_PIECES)
          .map(nameText),
        separator: ', ',
      },
    ],
    write: ({ name, members }) => `state ${nameText(name)}: ${members}`,
    names: { usesOf: (outline) => outline.written?.groupUses ?? {}, spell: nameText },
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
  const isCalled = (/** @type {Routine | undefined} */ item) =>
    machine.calls.some(({ name }) => name === item?.name);
  const filler = {
    name: 'filler',
    label: t('What its calls pass for a new parameter'),
    example: '""',
    type: /** @type {const} */ ('code'),
  };
  return {
    key: list,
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
      ...(isCalled(item) ? [filler] : []),
    ],
    write: ({ name, parameters, calls = '' }) => routineLine({ name, parameters, calls }),
    follow: (lines, { name, parameters, filler }, item, outline) =>
      rewriteCalls(lines, outline.calls, item, { name, parameters }, filler || '""'),
  };
}

/** @returns {Section<MachineOutline['variables'][number]>} */
function variables() {
  return {
    key: 'variable',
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
    names: DATA,
  };
}

/** @returns {Section<MachineOutline['counters'][number]>} */
function counters() {
  return {
    key: 'counter',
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
    names: DATA,
  };
}

/**
 * @param {MachineOutline} machine
 * @returns {Section<MachineOutline['requirements'][number]>}
 */
function requirements(machine) {
  return {
    key: 'requirement',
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
    stateGroups(machine),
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
    variables(),
    counters(),
    requirements(machine),
  ];
  return sections.map((about) => section(about, groupsOf));
}
