// A spec's statements as lists.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { modelOf } from '../state/model.js';
import { isOneWord } from '../text/words.js';
import { formDialog } from '../widgets/form.js';
import { putStatement, section } from '../widgets/section.js';
import {
  conditionOf,
  declaration,
  isNumbered,
  nameText,
  nextNumber,
  renameUses,
} from './notation.js';

/** @import {HandTest, Relation, Signal, SpecConstraint, SpecOutline, Test} from '../shapes.js' */
/**
 * @template {import('../shapes.js').Statement} S
 * @typedef {import('../widgets/section.js').Section<S>} Section
 */

/** @param {SpecOutline} spec */
function groupsOf({ causes, inputs, effects, nodes, relations, constraints, tests }) {
  return [causes, inputs, effects, nodes, relations, constraints, tests];
}

/** @param {{name: string, description?: string}[][]} lists */
function pieces(...lists) {
  return lists
    .flat()
    .map(({ name, description = '' }) => ({ text: nameText(name), hint: description }));
}

/**
 * @param {SpecOutline} spec
 * @param {string} value
 * @returns {import('../widgets/form.js').Field}
 */
function conditionField(spec, value) {
  const numbered = isNumbered(spec);
  const operators = numbered ? ['AND()', 'OR()', 'NEG()', 'XOR()'] : ['and', 'or', 'not', 'xor'];
  const [a, b = a] = spec.causes.length
    ? spec.causes.map(({ name }) => nameText(name))
    : ['a', 'b'];
  return {
    name: 'condition',
    label: t('Condition'),
    value,
    type: 'code',
    required: true,
    example: numbered ? `AND(${a}, NEG(${b}))` : `${a} and not ${b}`,
    pieces: [...operators, ...pieces(spec.causes, spec.inputs, spec.nodes, spec.effects)],
  };
}

/**
 * Keeps a statement's label, and numbers a new one where the spec is numbered.
 * @param {SpecOutline} spec
 * @param {'R' | 'Y'} letter
 * @param {string} typed the line that it replaces, if any
 */
function labelFor(spec, letter, typed) {
  if (typed) return /^[RY][[［][^:：]*[:：]\s*/i.exec(typed)?.[0] ?? '';
  const taken = [...spec.relations, ...spec.constraints].map(({ label }) => label);
  return isNumbered(spec) ? `${nextNumber(letter, taken)}: ` : '';
}

/**
 * @param {SpecOutline} spec
 * @param {'cause' | 'effect' | 'node'} keyword
 * @param {string[]} words the title, the button's label, the purpose and an example
 * @returns {Section<Signal>}
 */
function declarations(spec, keyword, [title, addLabel, purpose, example]) {
  const itemsOf = (/** @type {SpecOutline} */ outline) => outline[`${keyword}s`];
  const taken = [...spec.causes, ...spec.effects, ...spec.nodes].map(({ name }) => name);
  const next = isNumbered(spec) ? nextNumber(keyword[0].toUpperCase(), taken) : '';
  return {
    title,
    addLabel,
    purpose,
    itemsOf,
    show: ({ name, description }) => [name, description],
    fields: (item) => [
      { name: 'name', label: t('Name'), value: item?.name ?? next, type: 'code', required: true },
      {
        name: 'description',
        label: t('Description'),
        value: item?.description,
        example,
        first: Boolean(item ?? next),
      },
    ],
    write: ({ name, description }) => declaration(keyword, [name], description),
    rename: (lines, { name }, item) => renameUses(lines, spec, item.name, name),
    locate(item) {
      const onLine = itemsOf(spec).filter(({ line }) => line === item.line);
      if (onLine.length === 1) return item;
      const [names, index] = [onLine.map(({ name }) => name), onLine.indexOf(item)];
      const [before, after, rest] = [
        names.slice(0, index),
        names.slice(index + 1),
        names.toSpliced(index, 1),
      ].map((some) => declaration(keyword, some));
      return { line: item.line, shared: { before, after, rest } };
    },
  };
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<SpecOutline['inputs'][number]>}
 */
function inputs(spec) {
  return {
    title: t('Inputs'),
    addLabel: t('Add input'),
    purpose: t('Optional: numbers and choices to compare, as in age >= 18.'),
    itemsOf: (outline) => outline.inputs,
    show: ({ name, domain }) => [name, domain],
    fields: (item) => [
      {
        name: 'name',
        label: t('Name'),
        value: item?.name,
        type: 'code',
        required: true,
        example: 'age',
      },
      {
        name: 'domain',
        label: t('Range or values'),
        value: item?.domain,
        type: 'code',
        required: true,
        example: '0..120',
      },
    ],
    write: ({ name, domain }) => `input ${nameText(name)}: ${domain}`,
    rename: (lines, { name }, item) => renameUses(lines, spec, item.name, name),
  };
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<Relation>}
 */
function relations(spec) {
  return {
    title: t('Relations'),
    addLabel: t('Add relation'),
    purpose: t('Which causes bring about which effects.'),
    itemsOf: (outline) => outline.relations,
    show: ({ label, text }) => [label, h('code', {}, text)],
    fields: (item) => [
      conditionField(spec, item?.condition ?? ''),
      {
        name: 'targets',
        label: t('Brings about'),
        value: item?.targets.map(nameText).join(', '),
        type: 'code',
        required: true,
        pieces: pieces(spec.effects, spec.nodes),
        separator: ', ',
      },
    ],
    write({ condition, targets }, item, lines) {
      const label = labelFor(spec, 'R', item ? lines.textOf(item) : '');
      const plain = item ? /^if\b/i.test(item.text) : !isNumbered(spec);
      if (plain || spec.inputs.length > 0) return `${label}if ${condition} then ${targets}`;
      return `${label}${condition} = ${/^[^(]*,/.test(targets) ? `(${targets})` : targets}`;
    },
  };
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<SpecConstraint>}
 */
function constraints(spec) {
  const kinds = [
    { text: 'E()', hint: t('at most one') },
    { text: 'I()', hint: t('at least one') },
    { text: 'O()', hint: t('exactly one') },
    { text: 'R()', hint: t('the first requires the second') },
    { text: 'M()', hint: t('never both') },
    { text: 'MASK()', hint: t('the first forces the second off') },
    { text: 'require', hint: t('any condition') },
  ].map((kind) => ({ ...kind, explained: true }));
  return {
    title: t('Constraints'),
    addLabel: t('Add constraint'),
    purpose: t('Optional: combinations that cannot happen.'),
    itemsOf: (outline) => outline.constraints,
    show: ({ label, text }) => [label, h('code', {}, text)],
    fields: (item) => [
      {
        name: 'text',
        label: t('Constraint'),
        value: item?.text,
        type: 'code',
        required: true,
        example: `E(${pieces(spec.causes.slice(0, 2))
          .map(({ text }) => text)
          .join(', ')})`,
        pieces: [...kinds, ...pieces(spec.causes, spec.inputs, spec.nodes, spec.effects)],
      },
    ],
    write: ({ text }, item, lines) => labelFor(spec, 'Y', item ? lines.textOf(item) : '') + text,
  };
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<HandTest>}
 */
function handTests(spec) {
  return {
    title: t('Tests by hand'),
    addLabel: t('Add test'),
    purpose: t('Optional: cases that every suite must hold. Their effects are computed.'),
    itemsOf: (outline) => outline.tests,
    show: ({ name, condition }) => [name, h('code', {}, condition)],
    fields: (item) => [
      { name: 'name', label: t('Name'), value: item?.name, required: true },
      conditionField(spec, item?.condition ?? ''),
    ],
    write: ({ name, condition }) => `test ${isOneWord(name) ? name : nameText(name)}: ${condition}`,
  };
}

/**
 * Opens a test of the suite as a test by hand: the one that it stands for, or a new one.
 * @param {Test} test
 */
export function editByHand(test) {
  const spec = modelOf('spec').outline;
  const about = handTests(spec);
  const item = spec.tests.find(({ name }) => name === test.name);
  const fields = about.fields(item ?? { line: 0, name: '', condition: conditionOf(test) });
  formDialog(t('Test by hand'), fields, item ? t('Apply') : t('Add'), (values) =>
    putStatement(about, groupsOf, values, item),
  );
}

export function specLists() {
  const spec = modelOf('spec').outline;
  /** @type {Section<any>[]} */
  const sections = [
    declarations(spec, 'cause', [
      t('Causes'),
      t('Add cause'),
      t('Conditions that a test can make true or false.'),
      t('the card is valid'),
    ]),
    declarations(spec, 'effect', [
      t('Effects'),
      t('Add effect'),
      t('Results that a test can observe.'),
      t('the door opens'),
    ]),
    relations(spec),
    constraints(spec),
    declarations(spec, 'node', [
      t('Nodes'),
      t('Add node'),
      t('Optional: names for conditions that several relations share.'),
      t('the customer is eligible'),
    ]),
    inputs(spec),
    handTests(spec),
  ];
  return sections.map((about) => section(about, spec, groupsOf));
}
