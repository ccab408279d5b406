// The cause-effect graph, lit for the chosen test.
import { classes, h, live, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect, signal } from '../base/signal.js';
import { curvePath, layOut } from '../drawing/layout.js';
import { viewport } from '../drawing/viewport.js';
import { outcome } from '../results/outcome.js';
import { testPicker } from '../results/picker.js';
import { query } from '../state/jobs.js';
import { modelOf } from '../state/model.js';
import { chosenTest, jobOnModel } from '../state/suite.js';
import { checkbox, dropdown, spacer, toolbar } from '../widgets/controls.js';
import { LINE_HEIGHT, needsEvaluation, pictureOf, wiresIn } from './picture.js';
import { columnsOf, inWords } from './tests.js';

/**
 * @import {Point} from '../drawing/layout.js'
 * @import {Box, Link} from './picture.js'
 */

/** With more causes than this, the graph opens on one effect and without constraints. */
const CAUSES_AT_A_GLANCE = 20;

/**
 * @param {Box} box
 * @param {Point} at
 * @param {boolean} lit
 */
function boxShape({ sort, name, detail, hint, width, height }, [x, y], lit) {
  const round = sort === 'gate' || sort === 'constraint';
  return svg(
    'g',
    { class: classes({ box: true, [sort]: true, lit }), transform: `translate(${x} ${y})` },
    svg('title', {}, hint),
    svg('rect', { x: -width / 2, y: -height / 2, width, height, rx: round ? height / 2 : 7 }),
    svg('text', { class: 'code', y: 13 - height / 2 }, name),
    detail.map((line, index) =>
      svg('text', { class: 'small', y: 28 - height / 2 + LINE_HEIGHT * index }, line),
    ),
  );
}

/**
 * @param {Link} link
 * @param {Point[]} curve
 * @param {(wire: number) => boolean} isOn
 */
function wireShape({ wire, negated, dashed }, curve, isOn) {
  const lit = isOn(wire & ~1);
  const [[x0, y0] = [0, 0], [x1, y1] = [0, 0]] = curve.slice(-2);
  const back = 5 / (Math.hypot(x1 - x0, y1 - y0) || 1);
  return svg(
    'g',
    { class: classes({ wire: true, dashed, lit }) },
    svg('path', { d: curvePath(curve) }),
    negated &&
      svg('circle', {
        class: classes({ lit: isOn(wire) }),
        cx: x1 - (x1 - x0) * back,
        cy: y1 - (y1 - y0) * back,
        r: 4,
      }),
  );
}

/**
 * The chosen test, with its comparisons where the drawing cannot work them out.
 * @param {import('../base/signal.js').Readable<import('../shapes.js').SpecOutline>} spec
 */
function evaluatedTest(spec) {
  const evaluation = query(
    () => {
      const test = chosenTest.get();
      const options = { format: 'jsonl', 'all-causes': true, allow: 'conflict' };
      const job = test && needsEvaluation(spec.get()) && jobOnModel('evaluate', options);
      if (!job) return null;
      const records = { name: 'test.jsonl', text: JSON.stringify({ causes: test.causes }) };
      return { ...job, attached: { records }, test };
    },
    (text, { test }) => ({ ...test, comparisons: JSON.parse(text).comparisons }),
  );
  return derived(() =>
    needsEvaluation(spec.get()) ? evaluation.result.get()?.value : chosenTest.get(),
  );
}

export function graphView() {
  const spec = derived(() => modelOf('spec').outline);
  const lighting = evaluatedTest(spec);
  const large = spec.peek().causes.length + spec.peek().comparisons.length > CAUSES_AT_A_GLANCE;
  const focus = signal(
    large ? ((spec.peek().outputs[0] ?? spec.peek().effects[0])?.name ?? '') : '',
  );
  const withConstraints = signal(!large);
  const layout = layOut(() => {
    const picture = pictureOf(spec.get(), focus.get(), withConstraints.get());
    const causes = picture.boxes.filter(({ sort }) => sort === 'cause').length;
    const feeding = new Set(picture.links.map(({ from }) => from));
    const nodes = picture.boxes.map(({ sort, width, height }, index) => {
      const linedUp = sort === 'cause' && causes <= CAUSES_AT_A_GLANCE;
      const last = sort === 'effect' && !feeding.has(index);
      return { width, height, rank: last ? 'sink' : linedUp ? 'same' : undefined };
    });
    const gap = causes > 6 ? 8 : 26;
    return { nodes, gap, edges: picture.links, about: { ...picture, spec: spec.get() } };
  });
  const view = viewport(t('Cause-effect graph'));
  effect(() => {
    focus.get();
    view.keepFitted();
  });
  view.show(() => {
    const placed = layout.result.get()?.value;
    if (!placed) return null;
    const { boxes, links, spec: drawn } = placed.about;
    const test = lighting.get();
    const isOn = test ? wiresIn(drawn, test) : () => false;
    return [
      links.map((link, index) => wireShape(link, placed.edges[index].curve, isOn)),
      boxes.map((box, index) => boxShape(box, placed.nodes[index], isOn(box.wire))),
    ];
  });

  const focusMenu = live(() => {
    const { effects, outputs, nodes } = spec.get();
    const names = [...effects, ...outputs, ...nodes].map(({ name }) => [name]);
    return dropdown(t('Show'), [['', t('the whole graph')], ...names], focus.peek(), focus.set);
  });
  const legend = h('span', { class: 'muted legend' }, t('∧ and   ∨ or   ⊕ xor   ○ not'));
  return [
    toolbar(
      focusMenu,
      checkbox(t('Constraints'), withConstraints.peek(), withConstraints.set),
      spacer(),
      legend,
      view.buttons,
    ),
    outcome(layout, view.element),
    testPicker((test) => inWords(test, columnsOf(spec.get()), false)),
  ];
}
