// A spec's statements as lists.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { modelOf } from '../state/model.js';
import { putStatement } from '../text/change.js';
import { linesOf } from '../text/statements.js';
import { isOneWord } from '../text/spelling.js';
import { formDialog } from '../widgets/form-dialog.js';
import { section } from '../widgets/section.js';
import { conditionOf, declaration, isNumbered, nameText, nextNumber } from './notation.js';

/** @import {HandTest, Relation, Signal, SpecConstraint, SpecOutline, Test} from '../shapes.js' */
/**
 * @template {import('../shapes.js').Statement} S
 * @typedef {import('../widgets/section.js').Section<S>} Section
 */

const LABEL = /^(?:[RY][[［][^:：]*|[\p{L}\p{M}\p{N}_.–-]+\s*)[:：]\s*/iu;

const NAMES = { usesOf: (/** @type {SpecOutline} */ { uses }) => uses, spell: nameText };

/** @param {SpecOutline} spec */
function groupsOf(spec) {
  const { causes, inputs, effects, outputs, nodes, lets, relations, constraints, tests } = spec;
  return [causes, inputs, effects, outputs, nodes, lets, relations, constraints, tests];
}

/** @param {{name: string, description?: string}[][]} lists */
function pieces(...lists) {
  return lists
    .flat()
    .map(({ name, description = '' }) => ({ text: nameText(name), hint: description }));
}

/** @param {SpecOutline} spec */
function operands({ causes, inputs, lets, nodes, effects, outputs }) {
  const quantities = lets.filter((each) => !outputs.some(({ name }) => name === each.name));
  return pieces(causes, inputs, quantities, nodes, effects, outputs);
}

/**
 * @param {SpecOutline} spec
 * @param {string} value
 * @returns {import('../widgets/form.js').Field}
 */
function conditionField(spec, value) {
  const numbered = isNumbered(spec);
  const operators = numbered
    ? ['AND()', 'OR()', 'NEG()', 'XOR()', ')']
    : ['and', 'or', 'not', 'xor'];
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
    pieces: [...operators, ...operands(spec)],
  };
}

/**
 * Keeps a statement's label, and numbers a new one where the spec is numbered.
 * @param {SpecOutline} spec
 * @param {'R' | 'Y'} letter
 * @param {string} typed the line that it replaces, if any
 */
function labelFor(spec, letter, typed) {
  if (typed) return LABEL.exec(typed)?.[0] ?? '';
  const taken = [...spec.relations, ...spec.constraints].map(({ label }) => label);
  return isNumbered(spec) ? `${nextNumber(letter, taken)}: ` : '';
}

/**
 * @param {'cause' | 'effect' | 'node'} keyword
 * @param {string[]} words the title, the button's label, the purpose and an example
 * @returns {Section<Signal>}
 */
function declarations(keyword, [title, addLabel, purpose, example]) {
  const itemsOf = (/** @type {SpecOutline} */ outline) => outline[`${keyword}s`];
  function next() {
    const spec = modelOf('spec').outline;
    const taken = [...spec.causes, ...spec.effects, ...spec.nodes].map(({ name }) => name);
    return isNumbered(spec) ? nextNumber(keyword[0].toUpperCase(), taken) : '';
  }
  return {
    key: keyword,
    title,
    addLabel,
    purpose,
    itemsOf,
    show: ({ name, description }) => [name, description],
    fields: (item) => [
      { name: 'name', label: t('Name'), value: item?.name ?? next(), type: 'code', required: true },
      {
        name: 'description',
        label: t('Description'),
        value: item?.description,
        example,
        first: Boolean(item ?? next()),
      },
    ],
    write: ({ name, description }) => declaration(keyword, [name], description),
    endsInProse: ({ description }) => description !== '',
    names: NAMES,
    without: withoutTarget,
    locate(item, outline) {
      const onLine = itemsOf(outline).filter(({ line }) => line === item.line);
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
 * @param {'input' | 'output'} keyword
 * @param {string[]} words the title, the button's label, the purpose and an example
 * @returns {Section<SpecOutline['inputs'][number]>}
 */
function ranges(keyword, [title, addLabel, purpose, example]) {
  return {
    key: keyword,
    title,
    addLabel,
    purpose,
    itemsOf: (outline) => outline[`${keyword}s`],
    show: ({ name, domain }) => [name, domain],
    fields: (item) => [
      {
        name: 'name',
        label: t('Name'),
        value: item?.name,
        type: 'code',
        required: true,
        example,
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
    write: ({ name, domain }) => `${keyword} ${nameText(name)}: ${domain}`,
    names: NAMES,
    without: withoutTarget,
  };
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<SpecOutline['lets'][number]>}
 */
function lets(spec) {
  return {
    key: 'let',
    title: t('Quantities'),
    addLabel: t('Add quantity'),
    purpose: t('Optional: names for calculations, as in ltv = 100 * loan / price.'),
    itemsOf: (outline) => outline.lets,
    show: ({ name, value }) => [name, h('code', {}, value)],
    fields: (item) => [
      { name: 'name', label: t('Name'), value: item?.name, type: 'code', required: true },
      {
        name: 'value',
        label: t('Calculation'),
        value: item?.value,
        type: 'code',
        required: true,
        pieces: ['min()', 'max()', 'abs()', 'floor()', ...operands(spec)],
      },
    ],
    write: ({ name, value }, item) =>
      `${item?.label ? `${item.label}: ` : ''}let ${nameText(name)} = ${value}`,
    names: {
      ...NAMES,
      borrowed: (item, /** @type {SpecOutline} */ { outputs }) =>
        outputs.some(({ name }) => name === item.name),
    },
  };
}

/** @param {Pick<Relation, 'targets' | 'values'>} relation */
function targetsText({ targets, values }) {
  return targets
    .map((name, at) => nameText(name) + (values[at] ? ` = ${values[at]}` : ''))
    .join(', ');
}

/**
 * @param {import('../widgets/form.js').Values} values
 * @param {Relation | undefined} item
 * @param {import('../text/statements.js').Lines} lines
 * @param {SpecOutline} spec
 */
function relationLine({ condition, targets, order }, item, lines, spec) {
  const label = labelFor(spec, 'R', item ? lines.textOf(item) : '');
  if (order) return `${label}else ${condition && `if ${condition} then `}${targets}`;
  const plain = item ? /^(if|else)\b/i.test(item.text) : !isNumbered(spec);
  if (plain || spec.inputs.length > 0) return `${label}if ${condition} then ${targets}`;
  return `${label}${condition} = ${/^[^(]*,/.test(targets) ? `(${targets})` : targets}`;
}

/**
 * A relation that only sets what is being deleted, among other things, goes on setting those.
 * @param {{name: string}} gone
 * @param {import('../state/model.js').Model<SpecOutline>} current
 * @param {import('../shapes.js').Statement} user
 * @param {import('../shapes.js').Place[]} places of the name in that statement
 */
function withoutTarget({ name }, current, user, places) {
  const relation = current.outline.relations.find((each) => each === user);
  const at = relation?.targets.indexOf(name) ?? -1;
  const mentions = places.filter(([, , , value]) => value === undefined).length;
  if (!relation || at < 0 || relation.targets.length === 1 || mentions > 1) return undefined;
  const { condition, targets, values, isElse } = relation;
  const left = targetsText({ targets: targets.toSpliced(at, 1), values: values.toSpliced(at, 1) });
  const parts = { condition, targets: left, order: isElse ? 'on' : '' };
  return relationLine(parts, relation, linesOf(current), current.outline);
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<Relation>}
 */
function relations(spec) {
  return {
    key: 'relation',
    title: t('Relations'),
    addLabel: t('Add relation'),
    purpose: t('Which causes bring about which effects.'),
    itemsOf: (outline) => outline.relations,
    show: ({ label, text }) => [label, h('code', {}, text)],
    fields: (item) => [
      { ...conditionField(spec, item?.condition ?? ''), required: false },
      {
        name: 'order',
        label: t('Only if the relation above does not apply (else)'),
        value: item?.isElse ? 'on' : '',
        type: 'switch',
      },
      {
        name: 'targets',
        label: t('Brings about'),
        value: item && targetsText(item),
        type: 'code',
        required: true,
        pieces: pieces(spec.effects, spec.nodes, spec.outputs),
        separator: ', ',
      },
    ],
    write: relationLine,
    put: async (values, item) =>
      values.condition || values.order
        ? putStatement(relations(spec), groupsOf, values, item)
        : t('Fill in “{0}”.', t('Condition')),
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
    { text: 'COMPLETE()', hint: t('one of these should always hold') },
    { text: 'require', hint: t('any condition') },
  ].map((kind) => ({ ...kind, explained: true }));
  return {
    key: 'constraint',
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
        pieces: [...kinds, ...operands(spec)],
      },
    ],
    write: ({ text }, item, lines, outline) =>
      (item || !/^complete\b/i.test(text)
        ? labelFor(outline, 'Y', item ? lines.textOf(item) : '')
        : '') + text,
  };
}

/**
 * @param {SpecOutline} spec
 * @returns {Section<HandTest>}
 */
function handTests(spec) {
  return {
    key: 'test',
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

/** Opens a test of the suite as a test by hand: the one that it stands for, or a new one. */
export const editByHand = formDialog('test by hand', (/** @type {Test} */ test) => {
  const about = handTests(modelOf('spec').outline);
  const find = () => modelOf('spec').outline.tests.find(({ name }) => name === test.name);
  return {
    title: t('Test by hand'),
    fields: about.fields(find() ?? { line: 0, name: '', condition: conditionOf(test) }),
    verb: find() ? t('Apply') : t('Add'),
    submit: (values) => putStatement(about, groupsOf, values, find()),
  };
});

export function specLists() {
  const spec = modelOf('spec').outline;
  /** @type {Section<any>[]} */
  const sections = [
    declarations('cause', [
      t('Causes'),
      t('Add cause'),
      t('Conditions that a test can make true or false.'),
      t('the card is valid'),
    ]),
    declarations('effect', [
      t('Effects'),
      t('Add effect'),
      t('Results that a test can observe.'),
      t('the door opens'),
    ]),
    relations(spec),
    constraints(spec),
    declarations('node', [
      t('Nodes'),
      t('Add node'),
      t('Optional: names for conditions that several relations share.'),
      t('the customer is eligible'),
    ]),
    ranges('input', [
      t('Inputs'),
      t('Add input'),
      t('Optional: numbers and choices to compare, as in age >= 18.'),
      'age',
    ]),
    ranges('output', [
      t('Outputs'),
      t('Add output'),
      t('Optional: results with a value, such as a fee.'),
      'fee',
    ]),
    lets(spec),
    handTests(spec),
  ];
  return sections.map((about) => section(about, groupsOf));
}
