// The shapes of what the server sends. Lines and columns count from 1, columns in characters.

/**
 * @typedef {'spec' | 'params' | 'machine'} Kind
 * @typedef {{name: string, help: string, kinds: Kind[], defaultFor: Kind[],
 *   extension: string | null, readOnly: boolean}} Choice
 * @typedef {object} Catalog
 * @property {string} version
 * @property {number} modelMiB
 * @property {Choice[]} strategies
 * @property {Choice[]} suiteFormats
 * @property {Choice[]} modelFormats
 * @property {{path: string, text: string}[]} examples
 * @property {{name: string, from: string | null, encoding: string | null} | null} file
 *
 * @typedef {{level: 'note' | 'warning' | 'error', text: string, line: number,
 *   column: number, kind?: string, subjects?: Subject[], ofSuite?: boolean}} Message
 * @typedef {{role: string, name: string, detail?: string}} Subject as docs/library.md lists them
 * @typedef {{stage: string, fraction: number}} Progress
 */

/**
 * A statement fills its line, unless it says where it starts and ends.
 * @typedef {object} Statement
 * @property {number} line
 * @property {number} [column]
 * @property {number} [endLine]
 * @property {number} [endColumn]
 * @property {number} [lastLine] of one that fills several lines
 * @property {{before: string, after: string, rest: string}} [shared] where its line declares
 *   several names: statements for those before it, for those after it, and for both
 *
 * A place is a line, a column and the column after it; then, if a value of the name stands there,
 * that value.
 * @typedef {[number, number, number, string?]} Place
 * @typedef {Record<string, Place[]>} Uses by the name that is declared
 *
 * A wire is twice a gate's number, plus one if it is negated. Gate 0 is false.
 * @typedef {Statement & {name: string, description: string, wire: number}} Signal
 * @typedef {{name: string, wire: number, input?: number, constant?: string,
 *   holds?: boolean[]}} Comparison
 *   `holds` is for a value below the constant, at it and above it; only a plain spec's have it
 * @typedef {Statement & {name: string, domain: string, choices: string[], wire: number}} Ranged
 * @typedef {Statement & {label: string, name: string, value: string}} Let
 * @typedef {Statement & {label: string, text: string, condition: string,
 *   targets: string[], values: string[], isElse: boolean}} Relation
 * @typedef {Statement & {label: string, text: string, gates: number[]}} SpecConstraint
 * @typedef {Statement & {name: string, condition: string}} HandTest
 * @typedef {{name: string, at: number}} SheetPlace the line or the column that a part fills
 * @typedef {{rulesAreColumns: boolean, names: number, labels: number, rules: SheetPlace[],
 *   conditions: SheetPlace[], actions: SheetPlace[]}} SheetLayout `labels` is 0 if there are none
 * @typedef {object} SpecOutline
 * @property {'spec'} kind
 * @property {string} format
 * @property {string[]} [classes]
 * @property {Ranged[]} inputs
 * @property {Ranged[]} outputs
 * @property {Let[]} lets
 * @property {SheetLayout} [sheet] of a single decision table from a spreadsheet
 * @property {Uses} uses
 * @property {Signal[]} causes
 * @property {Comparison[]} comparisons
 * @property {Signal[]} effects
 * @property {Signal[]} nodes
 * @property {Relation[]} relations
 * @property {SpecConstraint[]} constraints
 * @property {HandTest[]} tests
 * @property {{op: 'input' | 'and' | 'or' | 'xor', operands: number[]}[]} gates
 *
 * @typedef {Statement & {name: string, order: number, when: string, typed: string[],
 *   values: string[][]}} Parameter
 * @typedef {Statement & {members: string[], order: number, plain: boolean}} Group
 * @typedef {object} ParamsOutline
 * @property {'params'} kind
 * @property {string} format
 * @property {string[]} [classes]
 * @property {Parameter[]} parameters
 * @property {Group[]} groups
 * @property {Uses} uses in conditions
 * @property {number[][]} [unpaired] for each parameter, the earlier ones that it needs no pairs with
 * @property {(Statement & {text: string})[]} constraints
 *
 * @typedef {{from: string, to: string, action: string, output: string, guard: string,
 *   condition?: string, commands: string, weight: string}} TransitionParts
 * @typedef {Statement & {name: string, members: string[]}} StateGroup
 * @typedef {Statement & TransitionParts & {edge: string}} Transition
 * @typedef {Statement & {name: string, parameters: string, calls: string}} Routine
 * @typedef {object} MachineOutline
 * @property {'machine'} kind
 * @property {string} format
 * @property {string[]} [classes]
 * @property {string[]} states
 * @property {string} entry
 * @property {string[]} exits
 * @property {Statement[]} entryStatements
 * @property {Statement[]} exitStatements
 * @property {Transition[]} transitions
 * @property {(Statement & {name: string, values: string, choices: string[]})[]} variables
 * @property {(Statement & {condition: string})[]} requirements
 * @property {(Statement & {name: string, initial: string})[]} counters
 * @property {Routine[]} tokens
 * @property {Routine[]} functions
 * @property {Uses} uses of variables and counters
 * @property {{name: string, line: number, column: number, nameEnd: number, endColumn: number,
 *   arguments: string[]}[]} calls of tokens and functions
 * @property {{groups: StateGroup[], groupUses: Uses, transitions: Transition[], entry: string,
 *   exits: string[]}} [written] where groups of states have been spelt out, what was typed
 *
 * `classes` has a string for each line of one of our languages, with a letter for each character:
 * k, n, t, l or c for a keyword, a number, a quoted text, a label or a comment.
 * @typedef {SpecOutline | ParamsOutline | MachineOutline} Outline
 */

/**
 * A line of the jsonl format. Which members it has depends on the kind of model.
 * @typedef {{from: string, action: string, to: string, output?: string, edge?: string,
 *   condition?: string, refused?: boolean,
 *   calls?: {token: string, args: unknown[]}[]}} Step
 * @typedef {object} Test
 * @property {number} id
 * @property {string} [name]
 * @property {string} [rule]
 * @property {string} [validity]
 * @property {Record<string, boolean | string>} [causes] and inputs
 * @property {string[]} [purpose]
 * @property {string[]} [any]
 * @property {string[][]} [ranges] names, each with its text
 * @property {string[][]} [comparisons] likewise
 * @property {Record<string, boolean>} [effects]
 * @property {Record<string, string | null>} [values]
 * @property {string} [negative]
 * @property {Record<string, string>} [data]
 * @property {Step[]} [steps]
 */

export {};
