// How states and transitions look.
import { classes, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { curvePath } from '../drawing/layout.js';
import { shortened, textWidth, twoLines } from '../drawing/measure.js';

/**
 * @import {Properties} from '../base/dom.js'
 * @import {Point, Route} from '../drawing/layout.js'
 * @import {TransitionParts} from '../shapes.js'
 * @import {Area} from './geometry.js'
 * @import {State} from './plan.js'
 */

const STEP_NUMBERS_SHOWN = 3;
const ROOM_FOR_STEPS = 16;

/** @param {string} name */
const stateText = (name) => shortened(name, 200, 'strong');

/** @param {TransitionParts} transition */
function labelLines({ action, output, guard }) {
  const first = shortened(output ? `${action} / ${output}` : action, 170, 'small');
  return [first, ...twoLines(guard && `[${guard}]`, 104)];
}

/** @param {string} name */
export const stateSize = (name) => ({
  width: Math.max(64, textWidth(stateText(name), 'strong') + 32),
  height: 38,
});

/** @param {TransitionParts} transition */
export function labelSize(transition) {
  const lines = labelLines(transition);
  return {
    width:
      Math.max(
        textWidth(lines[0], 'small') + ROOM_FOR_STEPS,
        ...lines.map((line) => textWidth(line, 'small')),
      ) + 8,
    height: 14 * lines.length + 2,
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
 * @param {State} state
 * @param {Area} area
 * @param {{lit: boolean, loose: boolean}} look
 * @param {Properties} behaviour
 */
export function stateShape({ name, entry, exit }, { at, width, height }, look, behaviour) {
  const [left, top] = [-width / 2, -height / 2];
  const label = [t('State {0}', name), entry && t('entry'), exit && t('exit')]
    .filter(Boolean)
    .join(', ');
  return svg(
    'g',
    {
      class: classes({ state: true, ...look }),
      transform: `translate(${at})`,
      'aria-label': label,
      ...behaviour,
    },
    svg('title', {}, label),
    entry &&
      svg('path', {
        class: 'entry',
        d: `M${left - 24} -4a4 4 0 100 8 4 4 0 000-8m4 4H${left - 8}m0-4l8 4-8 4z`,
      }),
    svg('rect', { class: 'body', x: left, y: top, width, height, rx: 13 }),
    exit &&
      svg('rect', {
        class: 'exit',
        x: left + 4,
        y: top + 4,
        width: width - 8,
        height: height - 8,
        rx: 9,
      }),
    svg('text', { class: 'strong' }, stateText(name)),
    svg(
      'circle',
      { class: 'handle', cx: -left, r: 7 },
      svg('title', {}, t('Drag to another state to connect them')),
    ),
  );
}

/**
 * @param {TransitionParts} transition
 * @param {Route} route
 * @param {number[]} steps of the chosen tour that take it, from 1
 * @param {Properties} behaviour
 */
export function transitionShape(transition, { curve, label: [x, y] = [0, 0] }, steps, behaviour) {
  const { from, to, action, guard, commands } = transition;
  const { height } = labelSize(transition);
  const lines = labelLines(transition);
  const inked = Math.max(...lines.map((line) => textWidth(line, 'small'))) + 4;
  const name = t('Transition {0} from {1} to {2}', action, from, to);
  const numbers =
    steps.slice(0, STEP_NUMBERS_SHOWN).join(' ') + (steps.length > STEP_NUMBERS_SHOWN ? '…' : '');
  const badge = Math.max(15, textWidth(numbers, 'small') + 8);
  return svg(
    'g',
    {
      class: classes({ transition: true, lit: steps.length > 0 }),
      'aria-label': name,
      ...behaviour,
    },
    svg('title', {}, [action, guard && `[${guard}]`, commands].filter(Boolean).join('\n')),
    svg('path', { class: 'reach', d: curvePath(curve) }),
    arrowShape(curve),
    svg(
      'g',
      { class: 'label', transform: `translate(${x} ${y - height / 2})` },
      svg('rect', { x: -inked / 2, width: inked, height, rx: 4 }),
      lines.map((line, index) =>
        svg('text', { class: index ? 'small guard' : 'small', y: 8 + 14 * index }, line),
      ),
      steps.length > 0 &&
        svg(
          'g',
          {
            class: 'steps',
            transform: `translate(${(-textWidth(lines[0], 'small') - badge) / 2 - 3} 8)`,
          },
          svg('rect', { x: -badge / 2, y: -7.5, width: badge, height: 15, rx: 7.5 }),
          svg('text', { class: 'small' }, numbers),
        ),
    ),
  );
}
