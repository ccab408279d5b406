// Writing pieces of the .fsm language.
import { renamedValues, spanOf } from '../text/references.js';
import { inQuotes, isOneWord } from '../text/spelling.js';

/** @import {MachineOutline, Routine, StateGroup, TransitionParts} from '../shapes.js' */

/** A field's text has no outline yet, to say where its comment starts. */
const BEFORE_COMMENT = /^((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|[^#＃"'“])*?)\s*[#＃].*/;

/** @type {StateGroup[]} */
const NO_GROUPS = [];

/**
 * The outline with its statements as they were typed: groups stand where states may.
 * @param {MachineOutline} machine
 */
export const asWritten = (machine) => ({ groups: NO_GROUPS, ...machine, ...machine.written });

/** @param {MachineOutline} machine */
export function groupsOf(machine) {
  const { variables, requirements, counters, tokens, functions, groups, transitions } =
    asWritten(machine);
  return [
    variables,
    requirements,
    counters,
    tokens,
    functions,
    groups,
    machine.entryStatements,
    machine.exitStatements,
    transitions,
  ];
}

/** @param {string} name */
export const nameText = (name) => (isOneWord(name) ? name : inQuotes(name));

/** @param {Omit<StateGroup, 'line'>} group */
export const groupLine = ({ name, members }) =>
  `state ${nameText(name)}: ${members.map(nameText).join(', ')}`;

/**
 * A comment in any part goes to the end of the line, where it hides none of the others.
 * @param {TransitionParts} parts
 */
export function transitionLine({ from, to, action, output, condition, ...code }) {
  const typed = [code.guard, code.commands, code.weight].map((text = '') => text);
  const [guard, commands, weight] = typed.map((text) => text.replace(BEFORE_COMMENT, '$1'));
  const comments = typed.map((text, at) => text.slice([guard, commands, weight][at].length));
  return [
    `${nameText(from)} -> ${nameText(to)}: ${nameText(action)}`,
    output && `=> ${nameText(output)}`,
    guard && `[${guard}]`,
    condition && `when ${inQuotes(condition)}`,
    commands && `/ ${commands}`,
    weight && `@${weight}`,
    ...comments.map((comment) => comment.trim()),
  ]
    .filter(Boolean)
    .join(' ');
}

/** @param {Omit<Routine, 'line'>} routine a token, unless it has calls */
export function routineLine({ name, parameters, calls }) {
  const head = `${nameText(name)}(${parameters})`;
  return calls ? `function ${head}: ${calls}` : `token ${head}`;
}

/**
 * Gives the calls of a token or function its new name, and an argument for each parameter: the one
 * that the call had for it, or else `filler`.
 * @param {import('../text/statements.js').Lines} lines
 * @param {MachineOutline['calls']} calls
 * @param {Routine} old
 * @param {Pick<Routine, 'name' | 'parameters'>} next
 * @param {string} filler
 */
export function rewriteCalls(lines, calls, old, next, filler) {
  const [before, after] = [old, next].map(({ parameters }) =>
    (parameters.match(/(?:"(?:[^"\\]|\\.)*"|[^,，])+/g) ?? []).map((name) => name.trim()),
  );
  const renamed = new Map([...renamedValues(before, after)].map(([from, to]) => [to, from]));
  const sources = after.map((name) => before.indexOf(renamed.get(name) ?? name));
  const alike = sources.length === before.length && sources.every((source, at) => source === at);
  return calls
    .filter(({ name, line }) => name === old.name && line !== old.line)
    .flatMap(({ line, column, nameEnd, endColumn, arguments: given }) => {
      const list = sources.map((source) => given[source] ?? filler).join(', ');
      return [
        old.name === next.name
          ? []
          : { ...spanOf(lines, [line, column, nameEnd]), text: nameText(next.name) },
        alike ? [] : { ...spanOf(lines, [line, nameEnd, endColumn]), text: `(${list})` },
      ].flat();
    });
}
