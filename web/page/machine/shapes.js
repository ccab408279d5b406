// How states, groups and transitions look.
import { classes, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { curvePath } from '../drawing/layout.js';
import { shortened, textWidth, twoLines } from '../drawing/measure.js';

/**
 * @import {Properties} from '../base/dom.js'
 * @import {Area, Point, Route} from '../drawing/layout.js'
 * @import {Message, TransitionParts} from '../shapes.js'
 * @import {State} from './plan.js'
 * @import {Bundle, Drawn} from './sketch.js'
 *
 * @typedef {object} Row of an arrow's label
 * @property {string} name
 * @property {string[]} lines
 * @property {string} details
 * @property {number[]} steps of the chosen tour that take it, from 1
 * @property {Message[]} findings
 * @property {Properties} behaviour
 */

const LINE_HEIGHT = 15;
const ROOM_FOR_STEPS = 34;
const FOLDED_WIDTH = 110;

/** @param {string} name */
const stateText = (name) => shortened(name, 200, 'strong');

/** @param {TransitionParts} transition */
const actionText = ({ action, output }) => (output ? `${action} / ${output}` : action);

/** @param {TransitionParts} transition */
const conditionText = ({ guard, condition }) =>
  [guard, condition].flatMap((text) => (text ? `[${text}]` : [])).join(' ');

/** @param {TransitionParts} transition */
export const transitionText = (transition) =>
  [actionText(transition), conditionText(transition)].filter(Boolean).join(' ');

/** @param {TransitionParts} transition */
export const transitionName = ({ action, from, to }) =>
  t('Transition {0} from {1} to {2}', action, from, to);

/** @param {TransitionParts} transition */
export function labelLines(transition) {
  return [
    shortened(actionText(transition), 170, 'small'),
    ...twoLines(conditionText(transition), 104),
  ];
}

/**
 * @param {Drawn} shown
 * @param {number} count of the transitions that it stands for
 */
export function foldedLines({ action }, count) {
  const more = ` +${count - 1}`;
  return [shortened(action, FOLDED_WIDTH - textWidth(more, 'small'), 'small') + more];
}

/** @param {string[]} lines */
const widthOf = (lines) => Math.max(...lines.map((line) => textWidth(line, 'small')));

/** @param {string} name */
export const stateSize = (name) => ({
  width: Math.max(64, textWidth(stateText(name), 'strong') + 32),
  height: 38,
});

/** @param {Bundle} bundle */
export function labelSize({ transitions, folded }) {
  const rows = transitions.map((each) =>
    folded ? foldedLines(each, transitions.length) : labelLines(each),
  );
  return {
    width:
      Math.max(
        ...rows.map((lines) => Math.max(widthOf(lines), widthOf([lines[0]]) + ROOM_FOR_STEPS)),
      ) + 8,
    height: LINE_HEIGHT * (folded ? 1 : rows.flat().length) + 2,
  };
}

/** @param {Point[]} curve */
export function arrowShape(curve) {
  const [[x0, y0] = [0, 0], [x, y] = [0, 0]] = curve.slice(-2);
  const turn = (Math.atan2(y - y0, x - x0) * 180) / Math.PI;
  return [
    svg('path', { class: 'line', d: curvePath(curve) }),
    svg('path', {
      class: 'head',
      d: 'M0 0l-9 4v-8z',
      transform: `translate(${x} ${y}) rotate(${turn})`,
    }),
  ];
}

/**
 * @param {Message[]} findings the gravest first
 * @param {Point} at
 */
function findingMark([gravest], at) {
  return (
    gravest &&
    svg(
      'g',
      { class: `finding ${gravest.level}`, transform: `translate(${at})` },
      svg('circle', { r: 7.5 }),
      svg('path', { d: gravest.level === 'note' ? 'M0 4V-1M0-4v.1' : 'M0-4V1M0 4v.1' }),
    )
  );
}

/**
 * @param {string} heading
 * @param {Message[]} findings
 */
const tooltip = (heading, findings) =>
  svg('title', {}, [heading, ...findings.map(({ text }) => text)].join('\n'));

/**
 * @param {State} state
 * @param {Area} area
 * @param {{lit: boolean, loose: boolean, findings: Message[]}} look
 * @param {Properties} behaviour
 */
export function stateShape(state, { at, width, height }, { findings, ...look }, behaviour) {
  const { name, entry, exit, members } = state;
  const [left, top] = [-width / 2, -height / 2];
  const noun = members ? t('Group {0}', name) : t('State {0}', name);
  const label = [noun, entry && t('entry'), exit && t('exit')].filter(Boolean).join(', ');
  const rx = members ? 4 : 13;
  return svg(
    'g',
    {
      class: classes({ state: true, group: members, ...look, [findings[0]?.level]: findings[0] }),
      transform: `translate(${at})`,
      'aria-label': label,
      ...behaviour,
    },
    tooltip(members ? `${label}: ${members.join(', ')}` : label, findings),
    entry &&
      svg('path', {
        class: 'entry',
        d: `M${left - 24} -4a4 4 0 100 8 4 4 0 000-8m4 4H${left - 8}m0-4l8 4-8 4z`,
      }),
    svg('rect', { class: 'body', x: left, y: top, width, height, rx }),
    exit &&
      svg('rect', {
        class: 'exit',
        x: left + 4,
        y: top + 4,
        width: width - 8,
        height: height - 8,
        rx: Math.max(2, rx - 4),
      }),
    svg('text', { class: 'strong' }, stateText(name)),
    findingMark(findings, [left + 3, top + 3]),
    svg(
      'circle',
      { class: 'handle', cx: -left, r: 7 },
      svg('title', {}, t('Drag to another state to connect them')),
    ),
  );
}

/** @param {Area} area */
export function groupFrame({ at: [x, y], width, height }) {
  const corner = { x: x - width / 2, y: y - height / 2 };
  return svg('rect', { class: 'group-frame', ...corner, width, height, rx: 12 });
}

/**
 * All the numbers where they fit; else the first, and how many there are.
 * @param {number[]} steps
 * @param {number} right where it ends
 */
function stepBadge(steps, right) {
  const fits = (/** @type {string} */ text) => textWidth(text, 'small') + 6 <= ROOM_FOR_STEPS;
  const all = steps.join(',');
  const shown = steps.length === 1 || fits(all) ? all : `${steps[0]} ×${steps.length}`;
  const width = Math.max(14, textWidth(shown, 'small') + 6);
  return svg(
    'g',
    { class: 'steps', transform: `translate(${right - width / 2} ${LINE_HEIGHT / 2})` },
    svg('rect', { x: -width / 2, y: -7, width, height: 14, rx: 7 }),
    svg('text', { class: 'small' }, shown),
  );
}

/**
 * @param {Row} row
 * @param {Point} at the middle of its upper edge
 */
function rowShape({ name, lines, details, steps, findings, behaviour }, [x, y]) {
  const [inked, first] = [widthOf(lines) + 4, widthOf([lines[0]]) + 4];
  // The text makes way for the steps' numbers, within the room that the layout has kept.
  const shift = Math.min(ROOM_FOR_STEPS, Math.max(0, first + ROOM_FOR_STEPS - inked)) / 2;
  const middle = x + (steps.length > 0 ? shift : 0);
  const taken = steps.length > 0 && t('Steps: {0}', steps.join(', '));
  return svg(
    'g',
    {
      class: classes({ transition: true, lit: taken, [findings[0]?.level]: findings[0] }),
      'aria-label': name,
      ...behaviour,
    },
    tooltip([details, taken].filter(Boolean).join('\n'), findings),
    svg(
      'g',
      { class: 'label', transform: `translate(${middle} ${y})` },
      svg('rect', { x: -inked / 2, width: inked, height: LINE_HEIGHT * lines.length, rx: 4 }),
      lines.map((line, index) =>
        svg(
          'text',
          { class: index ? 'small guard' : 'small', y: LINE_HEIGHT * (index + 0.5) },
          line,
        ),
      ),
      taken && stepBadge(steps, -first / 2 - 1),
      findingMark(findings, [first / 2 + 8, LINE_HEIGHT / 2]),
    ),
  );
}

/**
 * The labels are apart from the arrow, so that they can lie above all arrows and states.
 * @param {Row[]} rows
 * @param {Route} route
 */
export function bundleShapes(rows, { curve, label: [x, y] = [0, 0] }) {
  let top = y - (LINE_HEIGHT * rows.flatMap(({ lines }) => lines).length) / 2;
  const labels = rows.map((row) => {
    const shape = rowShape(row, [x, top]);
    top += LINE_HEIGHT * row.lines.length;
    return shape;
  });
  const level = rows.find(({ findings }) => findings.length > 0)?.findings[0].level;
  const arrow = svg(
    'g',
    {
      class: classes({
        arrow: true,
        lit: rows.some(({ steps }) => steps.length > 0),
        [level ?? '']: level,
      }),
      // The line stands for the first row of its label.
      onpointerdown: rows[0].behaviour.onpointerdown,
      ondblclick: rows[0].behaviour.ondblclick,
      onclick: () => labels[0].focus({ preventScroll: true }),
    },
    svg('path', { class: 'reach', d: curvePath(curve) }),
    arrowShape(curve),
  );
  return { arrow, labels };
}
