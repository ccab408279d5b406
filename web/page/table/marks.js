// Which cells each finding is about, and the rules that would fill the gaps.
//
// A message has a kind and a line. The rules and conditions that it is about, it names in its text.

/**
 * @import {Message} from '../shapes.js'
 * @import {Layout, Part} from './layout.js'
 * @import {Position, Sheet} from './sheet.js'
 * @typedef {{message: Message, entries: Map<number, string>}} Gap by where each condition is
 *
 * @typedef {object} Marks
 * @property {Map<string, Message[]>} cells by position, as in "3,0"; column -1 is a row's number
 * @property {Map<Message, Position>} firstCells
 * @property {Gap[]} gaps
 */

/** @param {string} text */
const literally = (text) =>
  text.replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);

/**
 * The entries that say the same as a message's "when Age >= 18 and not Member".
 * @param {string} text
 * @param {Part[]} conditions
 */
export function entriesOf(text, conditions) {
  const clauses = / appl(?:y|ies) when (.*?)(?: \(such as .*\))?; [^;]*$/.exec(text)?.[1] ?? '';
  const names = conditions.map(({ name }) => literally(name)).sort((a, b) => b.length - a.length);
  const start = `(?:^| and )(not )?(${names.join('|')})(?= (?:[<>!]?=|in) | and |$)`;
  const starts = [...clauses.matchAll(new RegExp(start, 'gu'))];
  /** @type {Map<number, string>} */
  const entries = new Map();
  starts.forEach(({ 0: lead, 1: denied, 2: name, index }, number) => {
    const rest = clauses.slice(index + lead.length, starts[number + 1]?.index).trim();
    const entry = rest
      .replace(/^= |^in \((.*?)(?: and [\d,]+ more)?\)$/, '$1')
      .replace(/^"?\(other\)"?$/, 'other');
    const at = conditions.find((each) => each.name === name)?.at ?? -1;
    const before = entries.has(at) ? `${entries.get(at)} and ` : '';
    entries.set(at, before + (entry || (denied ? 'N' : 'Y')));
  });
  return entries;
}

/**
 * @param {string} text
 * @param {Part[]} parts
 */
function namedIn(text, parts) {
  const spaced = (/** @type {string} */ words) => ` ${words.replace(/[,:]/g, ' ')} `;
  const words = spaced(text);
  return parts.filter(({ name }) => words.includes(spaced(name)));
}

/**
 * The rules' labels, the entries that overlap, and the actions that disagree.
 * @param {string} text
 * @param {Layout} layout
 * @param {Sheet} sheet
 */
function conflictCells(text, { rules, conditions, actions, labels, cellAt }, sheet) {
  const rivals = namedIn(text.split(' both apply ')[0], rules);
  const differing = actions.filter(
    ({ at }) => new Set(rivals.map((rule) => sheet.get(cellAt(rule.at, at)))).size > 1,
  );
  const fields = [...entriesOf(text, conditions).keys(), ...differing.map(({ at }) => at), labels];
  return rivals.flatMap((rule) => fields.map((field) => cellAt(rule.at, field)));
}

/**
 * @param {Message} message
 * @param {Layout} layout
 * @param {Sheet} sheet
 * @returns {Position[]}
 */
function cellsOf({ kind, text }, layout, sheet) {
  const { rules, conditions, actions, names, labels, cellAt } = layout;
  const ruleBefore = (/** @type {string} */ words) =>
    rules.filter(({ name }) => ` ${text}`.includes(` ${name}${words}`));
  const whole = (/** @type {Part} */ rule) =>
    [...conditions.map(({ at }) => at), labels].map((field) => cellAt(rule.at, field));
  switch (kind) {
    case 'conflict':
      return text.includes(' both apply ') ? conflictCells(text, layout, sheet) : [];
    case 'gap':
      return [...entriesOf(text, conditions).keys()].map((field) => cellAt(names, field));
    case 'dead-relation':
      return ruleBefore(' never applies').flatMap(whole);
    case 'redundant-relation':
      return ruleBefore(': other rules').flatMap(whole);
    case 'redundant-operand':
      return conditions.flatMap(({ name, at }) =>
        text.includes(` for ${name}, `)
          ? ruleBefore(' has a dash').map((rule) => cellAt(rule.at, at))
          : [],
      );
    case 'idle-cause':
    case 'impossible-effect':
      return [...conditions, ...actions]
        .filter(({ name }) =>
          [' changes no', ' never happens'].some((words) => text.startsWith(name + words)),
        )
        .map(({ at }) => cellAt(names, at));
    default:
      return [];
  }
}

/**
 * An error quotes the entry that it is about.
 * @param {string} text
 * @param {number} row
 * @param {Sheet} sheet
 * @returns {Position[]}
 */
function quotedCells(text, row, sheet) {
  const positions = sheet.rows[row].map((_, column) => /** @type {Position} */ ([row, column]));
  return positions.filter((at) => sheet.get(at) && text.includes(`'${sheet.get(at)}'`));
}

/**
 * @param {Message[]} messages the gravest first
 * @param {Layout | null} layout
 * @param {Sheet} sheet that they are about
 * @returns {Marks}
 */
export function marksOf(messages, layout, sheet) {
  const rows = sheet.rowsByLine();
  /** @type {Marks} */
  const marks = { cells: new Map(), firstCells: new Map(), gaps: [] };
  for (const message of messages) {
    const { kind, level, text, line } = message;
    const row = rows.get(line);
    if (row === undefined) continue;
    const named = layout ? cellsOf(message, layout, sheet).filter((at) => !at.includes(-1)) : [];
    const cells = named.length > 0 ? named : quotedCells(text, row, sheet);
    marks.firstCells.set(message, cells[0] ?? [row, 0]);
    if (cells.length === 0 && level !== 'note') cells.push([row, -1]);
    for (const key of cells.map(String))
      marks.cells.set(key, [...(marks.cells.get(key) ?? []), message]);
    if (layout && kind === 'gap')
      marks.gaps.push({ message, entries: entriesOf(text, layout.conditions) });
  }
  return marks;
}
