// From a spec's circuit to the boxes and wires of its cause-effect graph.
import { shortened, textWidth, twoLines } from '../drawing/measure.js';
import { isDecimal } from '../text/spelling.js';

/**
 * @import {SpecOutline, Test} from '../shapes.js'
 * @typedef {object} Box
 * @property {'cause' | 'effect' | 'node' | 'gate' | 'constraint'} sort
 * @property {string} name
 * @property {string[]} detail its lines
 * @property {string} hint
 * @property {number} wire whose value it shows
 * @property {number} width
 * @property {number} height
 * @typedef {{from: number, to: number, wire: number, negated: boolean, dashed: boolean}} Link
 * @typedef {{boxes: Box[], links: Link[]}} Picture
 */

export const LINE_HEIGHT = 14;
const GATE_SIZE = 26;
const SYMBOLS = { and: '∧', or: '∨', xor: '⊕', input: '' };

/**
 * @param {Box['sort']} sort
 * @param {{name: string, description?: string, wire: number}} named
 * @returns {Box}
 */
function namedBox(sort, { name: fullName, description = '', wire }) {
  const name = shortened(fullName, 220, 'code');
  const nameWidth = textWidth(name, 'code');
  const detail = twoLines(description, Math.max(nameWidth, description.length > 36 ? 150 : 104));
  const width = Math.max(nameWidth, ...detail.map((line) => textWidth(line, 'small')), 24) + 18;
  const hint = description ? `${fullName}: ${description}` : fullName;
  return { sort, name, detail, hint, wire, width, height: 26 + LINE_HEIGHT * detail.length };
}

/**
 * The gates that `focus` depends on; or all that anything named does.
 * @param {SpecOutline} spec
 * @param {string} focus
 */
function gatesToDraw({ causes, comparisons, effects, outputs, nodes, gates }, focus) {
  const named = [...causes, ...comparisons, ...nodes, ...effects, ...outputs];
  const roots = named.some(({ name }) => name === focus)
    ? named.filter(({ name }) => name === focus)
    : named;
  const wanted = new Set(roots.map(({ wire }) => wire >> 1));
  for (const gate of wanted) for (const operand of gates[gate].operands) wanted.add(operand >> 1);
  return [...wanted].sort((a, b) => a - b);
}

/**
 * @param {SpecOutline} spec
 * @param {string} focus the name of the one effect or node to explain, or ""
 * @param {boolean} withConstraints
 * @returns {Picture}
 */
export function pictureOf(spec, focus, withConstraints) {
  /** @type {Picture} */
  const { boxes, links } = { boxes: [], links: [] };
  /** @type {Map<number, Box>} */
  const named = new Map();
  const reads = (/** @type {number} */ wire) => spec.gates[wire >> 1].operands.length > 0;
  for (const each of [...spec.causes, ...spec.comparisons])
    named.set(each.wire >> 1, namedBox(reads(each.wire) ? 'node' : 'cause', each));
  for (const each of spec.nodes) named.set(each.wire >> 1, namedBox('node', each));
  for (const each of [...spec.effects, ...spec.outputs])
    named.set(each.wire >> 1, namedBox('effect', each));

  /** @type {Map<number, number>} the box that puts out each gate's value */
  const boxOf = new Map();
  /**
   * @param {number} wire
   * @param {number} to
   */
  function connect(wire, to) {
    const from = boxOf.get(wire >> 1);
    if (from !== undefined) links.push({ from, to, wire, negated: wire % 2 === 1, dashed: false });
  }
  for (const gate of gatesToDraw(spec, focus)) {
    let { operands } = spec.gates[gate];
    const { op } = spec.gates[gate];
    const box = named.get(gate);
    if (op !== 'input' && operands.length > (box ? 1 : 0)) {
      const shape = { width: GATE_SIZE, height: GATE_SIZE, wire: 2 * gate };
      const index =
        boxes.push({ sort: 'gate', name: SYMBOLS[op], detail: [], hint: op, ...shape }) - 1;
      for (const operand of operands) connect(operand, index);
      boxOf.set(gate, index);
      operands = [2 * gate];
    }
    if (!box) continue;
    const index = boxes.push(box) - 1;
    for (const operand of operands) connect(operand, index);
    boxOf.set(gate, index);
  }

  for (const { label, text, gates } of withConstraints ? spec.constraints : []) {
    const members = gates.flatMap((gate) => boxOf.get(gate) ?? []);
    if (members.length === 0) continue;
    const name = [label, /^([EIORM])\s*[(（]/i.exec(text)?.[1]].join(' ').trim();
    const from = boxes.push({ ...namedBox('constraint', { name, wire: 0 }), hint: text }) - 1;
    for (const to of members) links.push({ from, to, wire: 0, negated: false, dashed: true });
  }
  return { boxes, links };
}

/** @param {string} number with as many decimal places as its input has */
const stepsOf = (number) => BigInt(number.replace('.', ''));

/**
 * Whether a test's comparisons take arithmetic, which the page leaves to the library.
 * @param {SpecOutline} spec
 */
export const needsEvaluation = ({ comparisons }) => comparisons.some(({ holds }) => !holds);

/**
 * @param {SpecOutline} spec
 * @param {Test} test
 * @param {import('../shapes.js').Comparison} comparison
 */
function holdsIn({ inputs }, test, { name: text, input = 0, constant = '', holds }) {
  if (!holds) return test.comparisons?.find(([each]) => each === text)?.[1] === '1';
  const { name, choices } = inputs[input];
  // For a moment after an edit, the test is one of the model as it was before.
  const value = String(test.causes?.[name]);
  if (choices.length === 0 && !isDecimal(value)) return false;
  const steps = choices.length > 0 ? BigInt(choices.indexOf(value)) : stepsOf(value);
  return holds[1 + Math.sign(Number(steps - stepsOf(constant)))];
}

/**
 * Follows a test's causes through the gates, to light the wires. A result is lit if it holds or
 * has a value, whichever rule gave it that.
 * @param {SpecOutline} spec
 * @param {Test} test
 */
export function wiresIn(spec, test) {
  const values = spec.gates.map(() => false);
  const isOn = (/** @type {number} */ wire) => values[wire >> 1] !== (wire % 2 === 1);
  for (const { name, wire } of spec.causes) values[wire >> 1] = test.causes?.[name] === true;
  for (const each of spec.comparisons) values[each.wire >> 1] = holdsIn(spec, test, each);
  const results = new Map(
    [...spec.effects, ...spec.outputs].map(({ name, wire }) => {
      const happens = (test.effects?.[name] ?? false) !== false;
      return [wire >> 1, happens !== (wire % 2 === 1)];
    }),
  );
  spec.gates.forEach(({ op, operands }, gate) => {
    const on = operands.filter(isOn).length;
    if (op !== 'input')
      values[gate] =
        results.get(gate) ?? { and: on === operands.length, or: on > 0, xor: on % 2 === 1 }[op];
  });
  return isOn;
}
