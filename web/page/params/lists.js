// A parameter model's grid, with its constraints and groups as lists.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { modelOf } from '../state/model.js';
import { section } from '../widgets/section.js';
import { parameterGrid } from './grid.js';
import { conditionPieces, groupLine, groupsOf } from './notation.js';

/** @import {Group, ParamsOutline} from '../shapes.js' */
/**
 * @template {import('../shapes.js').Statement} S
 * @typedef {import('../widgets/section.js').Section<S>} Section
 */

/**
 * @param {ParamsOutline} model
 * @returns {Section<ParamsOutline['constraints'][number]>}
 */
function constraints({ parameters }) {
  const oneLine = (/** @type {string} */ text) =>
    text.replace(/^\s*#.*/gm, '').replace(/\s*\n\s*/g, ' ');
  return {
    key: 'constraint',
    title: t('Constraints'),
    addLabel: t('Add constraint'),
    purpose: t('Optional: combinations that cannot happen.'),
    itemsOf: (outline) => outline.constraints,
    show: ({ text }) => ['', h('code', {}, oneLine(text))],
    fields: (item) => [
      {
        name: 'text',
        label: t('Constraint'),
        value: oneLine(item?.text ?? ''),
        type: 'code',
        required: true,
        example: 'IF [OS] = "Linux" THEN [Browser] <> "Safari"',
        pieces: ['IF', 'THEN', 'ELSE', ...conditionPieces(parameters)],
      },
    ],
    write: ({ text }) => (/[;；]$/.test(text) ? text : `${text};`),
  };
}

/**
 * @param {ParamsOutline} model
 * @returns {Section<Group>}
 */
function groups({ parameters }) {
  return {
    key: 'group',
    title: t('Groups'),
    addLabel: t('Add group'),
    purpose: t('Optional: parameters to combine more thoroughly than the rest.'),
    itemsOf: (outline) => outline.groups,
    show: ({ members, order, plain }) => [
      '',
      h('code', {}, groupLine(members.join(', '), order, plain)),
    ],
    fields: (item) => [
      {
        name: 'members',
        label: t('Parameters'),
        value: item?.members.join(', '),
        required: true,
        pieces: parameters.map(({ name }) => name),
        separator: ', ',
      },
      { name: 'order', label: t('Strength'), value: item ? String(item.order || '') : '3' },
    ],
    write: ({ members, order }, item) => groupLine(members, order, item?.plain ?? true),
  };
}

export function paramsLists() {
  const { outline } = modelOf('params');
  return [
    parameterGrid(),
    section(constraints(outline), groupsOf),
    section(groups(outline), groupsOf),
  ];
}
