// Writing pieces of the .fsm language.
import { inQuotes, isOneWord, replaceWords, wordsOf } from '../text/words.js';

/** @import {MachineOutline, Routine, TransitionParts} from '../shapes.js' */

/** @param {MachineOutline} machine */
export function groupsOf(machine) {
  const { variables, requirements, counters, tokens, functions, transitions } = machine;
  return [
    variables,
    requirements,
    counters,
    tokens,
    functions,
    machine.entryStatements,
    machine.exitStatements,
    transitions,
  ];
}

/** @param {string} name */
export const nameText = (name) => (isOneWord(name) ? name : inQuotes(name));

/** @param {TransitionParts} parts */
export function transitionLine({ from, to, action, output, guard, commands, weight }) {
  return [
    `${nameText(from)} -> ${nameText(to)}: ${nameText(action)}`,
    output && `=> ${nameText(output)}`,
    guard && `[${guard}]`,
    commands && `/ ${commands}`,
    weight && `@${weight}`,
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
 * Renames a function's parameter of this name, which would hide a variable that takes the name.
 * @param {Routine} routine
 * @param {string} name
 * @returns {Routine}
 */
function withoutParameter(routine, name) {
  const words = wordsOf(`${routine.parameters} ${routine.calls}`, 'fsm').map(({ text }) => text);
  let free = `${name}_`;
  while (words.includes(nameText(free))) free += '_';
  /** @param {string} part */
  const renamed = (part) =>
    replaceWords(
      part,
      'fsm',
      ({ text }, next) => text === nameText(name) && next !== '(' && nameText(free),
    );
  return { ...routine, parameters: renamed(routine.parameters), calls: renamed(routine.calls) };
}

/**
 * Carries a new name into the guards, calls and updates that use it. Tokens and functions have
 * names of their own, which data may share.
 * @param {import('../text/statements.js').Lines} lines
 * @param {MachineOutline} machine
 * @param {'routine' | 'data'} sort
 * @param {string} from
 * @param {string} to
 */
export function renameUses(lines, { transitions, functions, requirements }, sort, from, to) {
  const old = nameText(from);
  /** @param {string} condition */
  const inCondition = (condition) =>
    sort === 'data'
      ? replaceWords(condition, 'fsm', ({ text }) => text === old && nameText(to))
      : condition;
  /** @param {string} commands as the outline has them, where every call has brackets */
  const inCommands = (commands) =>
    replaceWords(
      commands,
      'fsm',
      ({ text }, next) => text === old && (next === '(') === (sort === 'routine') && nameText(to),
    );
  const shadows = (/** @type {Routine} */ { parameters }) =>
    sort === 'data' && wordsOf(parameters, 'fsm').some(({ text }) => text === old);
  /** @param {Routine} routine */
  const inFunction = (routine) => {
    const uses = inCommands(routine.calls) !== routine.calls;
    const own = sort === 'data' && uses ? withoutParameter(routine, to) : routine;
    return { ...own, calls: inCommands(own.calls) };
  };
  /**
   * @param {import('../shapes.js').Statement} statement
   * @param {string} before
   * @param {string} after
   */
  const ifChanged = (statement, before, after) =>
    before === after ? [] : lines.replace(statement, after);
  return [
    ...transitions.flatMap((each) => {
      const renamed = {
        ...each,
        guard: inCondition(each.guard),
        commands: inCommands(each.commands),
      };
      return ifChanged(each, transitionLine(each), transitionLine(renamed));
    }),
    ...functions
      .filter((each) => !shadows(each))
      .flatMap((each) => ifChanged(each, routineLine(each), routineLine(inFunction(each)))),
    ...requirements.flatMap((each) =>
      ifChanged(each, `require ${each.condition}`, `require ${inCondition(each.condition)}`),
    ),
  ];
}
