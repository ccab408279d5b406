// Where a diagram's states and arrows go. Graphviz decides, except where the user has.

/**
 * @import {Area, Point, Route} from '../drawing/layout.js'
 * @typedef {{from: number, to: number, width: number, height: number}} Arrow with its label's size
 */

const BENDS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5].map((step) => step * 30);
const SAMPLES = [0.15, 0.25, 0.35, 0.5, 0.65, 0.75, 0.85];

/**
 * @param {Area} a
 * @param {Area} b
 */
function overlap(a, b, gap = 4) {
  const apart = (/** @type {0 | 1} */ axis) => 2 * (Math.abs(a.at[axis] - b.at[axis]) - gap);
  return apart(0) < a.width + b.width && apart(1) < a.height + b.height;
}

/**
 * The first place from `wanted` downwards that is clear of the others.
 * @param {Area} wanted
 * @param {Area[]} others
 * @returns {Area}
 */
export function clearOf(wanted, others) {
  const area = { ...wanted };
  while (others.some((other) => overlap(area, other, 30))) area.at = [area.at[0], area.at[1] + 30];
  return area;
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} share
 * @returns {Point}
 */
const between = ([x0, y0], [x1, y1], share) => [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];

/**
 * Where the line from a state's middle towards a point leaves it.
 * @param {Area} area
 * @param {Point} towards
 */
export function rim({ at, width, height }, towards) {
  const reach = Math.hypot(
    ((2 * (towards[0] - at[0])) / width) ** 2,
    ((2 * (towards[1] - at[1])) / height) ** 2,
  );
  return between(at, towards, 1 / (Math.sqrt(reach) || 1));
}

/**
 * @param {Area} from
 * @param {Area} to
 * @param {number} bend how far its middle is from the straight line
 */
function bow(from, to, bend) {
  const [dx, dy] = [to.at[0] - from.at[0], to.at[1] - from.at[1]];
  const [middle, out] = [between(from.at, to.at, 0.5), (2 * bend) / (Math.hypot(dx, dy) || 1)];
  /** @type {Point} */
  const pull = [middle[0] + dy * out, middle[1] - dx * out];
  const [start, end] = [rim(from, pull), rim(to, pull)];
  const along = (/** @type {number} */ share) =>
    between(between(start, pull, share), between(pull, end, share), share);
  const curve = [start, between(start, pull, 2 / 3), between(end, pull, 2 / 3), end];
  return { curve, label: along(0.5), passes: SAMPLES.map(along) };
}

/**
 * @param {Area} state
 * @param {number} turn loops go above and below in turn, each pair wider than the last
 * @param {number} labelHeight
 */
function loop({ at: [x, y], height }, turn, labelHeight) {
  const [side, size] = [turn % 2 ? 1 : -1, Math.floor(turn / 2)];
  const [edge, reach, spread] = [y + (side * height) / 2, side * (32 + 34 * size), 28 + 14 * size];
  /** @type {Point[]} */
  const curve = [
    [x - 12, edge],
    [x - spread, edge + reach],
    [x + spread, edge + reach],
    [x + 12, edge],
  ];
  return {
    curve,
    label: /** @type {Point} */ ([x, edge + 0.75 * reach + side * (labelHeight / 2 + 2)]),
    passes: [],
  };
}

/**
 * The straightest route that crosses nothing; failing that, whose label covers nothing.
 * @param {Arrow} arrow
 * @param {Area[]} states
 * @param {Area[]} labels
 * @returns {Route}
 */
function route({ from, to, width, height }, states, labels) {
  const others = [...states.filter((_, index) => index !== from && index !== to), ...labels];
  const candidates = BENDS.map((bend, turn) =>
    from === to ? loop(states[from], turn, height) : bow(states[from], states[to], bend),
  );
  const labelIsFree = (/** @type {{label: Point}} */ { label }) =>
    !others.some((area) => overlap(area, { at: label, width, height }));
  const lineIsFree = (/** @type {{passes: Point[]}} */ { passes }) =>
    !passes.some((at) => others.some((area) => overlap(area, { at, width: 0, height: 0 })));
  return (
    candidates.find((each) => labelIsFree(each) && lineIsFree(each)) ??
    candidates.find(labelIsFree) ??
    candidates[0]
  );
}

/**
 * @param {Area[]} suggested the states where Graphviz put them
 * @param {(Point | undefined)[]} pinned where the user did
 * @param {Arrow[]} arrows
 * @param {Route[]} suggestedRoutes
 */
export function arrange(suggested, pinned, arrows, suggestedRoutes) {
  const placed = suggested.flatMap((area, index) =>
    pinned[index] ? { ...area, at: pinned[index] } : [],
  );
  const states = suggested.map((area, index) => {
    const at = pinned[index];
    if (at || placed.length === 0) return { ...area, at: at ?? area.at };
    return placed[placed.push(clearOf(area, placed)) - 1];
  });
  const unmoved = states.map(({ at }, index) =>
    at.every((n, axis) => Math.abs(n - suggested[index].at[axis]) < 1),
  );
  const stays = arrows.map(({ from, to }) => unmoved[from] && unmoved[to]);
  // Graphviz keeps room above a state for its loop, but may draw the loop through the label.
  const usual = arrows.map(({ from, to, height }, index) =>
    from === to ? loop(suggested[from], 0, height) : suggestedRoutes[index],
  );
  /** @type {Area[]} */
  const labels = arrows.flatMap((arrow, index) =>
    stays[index] ? { ...arrow, at: usual[index].label ?? [0, 0] } : [],
  );
  const routes = arrows.map((arrow, index) => {
    if (stays[index]) return usual[index];
    const found = route(arrow, states, labels);
    labels.push({ ...arrow, at: found.label ?? [0, 0] });
    return found;
  });
  return { states, routes };
}
