// The cells of a CSV text. What they mean is the library's to say; a cell that is not changed keeps
// every character.

/** @typedef {[row: number, column: number]} Position from 0 */

const SEPARATORS = ['\t', ';', ',', '|'];
const LINES_SAMPLED = 50;
const QUOTED = /^ *"([^]*)" *$/;

/**
 * @param {string} text
 * @param {string} separator
 * @returns {string[][]} each row's cells as they are written
 */
function split(text, separator) {
  const rest = `[^${separator}\\n]*`;
  const cell = new RegExp(`(?: *"[^"]*(?:""[^"]*)*"(?= *(?:[${separator}\\n]|$)))?${rest}`, 'y');
  /** @type {string[][]} */
  const rows = [[]];
  for (let at = 0; at <= text.length; at = cell.lastIndex + 1) {
    cell.lastIndex = at;
    rows[rows.length - 1].push(cell.exec(text)?.[0] ?? '');
    if (text[cell.lastIndex] === '\n') rows.push([]);
  }
  return text === '' || text.endsWith('\n') ? rows.slice(0, -1) : rows;
}

/**
 * As the library has it: the one that cuts the most lines into the same number of cells.
 * @param {string} text
 */
function separatorOf(text) {
  const named = /^sep=([\t;,|])\n/i.exec(text);
  if (named) return named[1];
  const sample = text.split('\n', LINES_SAMPLED).join('\n');
  const scores = SEPARATORS.map((separator) => {
    const lengths = split(sample, separator).flatMap(({ length }) => (length > 1 ? length : []));
    return Math.max(0, ...lengths.map((own) => lengths.filter((other) => other === own).length));
  });
  const best = Math.max(...scores);
  return best > 0 ? SEPARATORS[scores.indexOf(best)] : ',';
}

/** @param {string} text whether a spreadsheet would run it, but for an apostrophe before it */
const isFormula = (text) => /^[' ]*[=+\-@]/.test(text) && !/^[-+]\d+(\.\d+)?$/.test(text);

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {string} written */
const unquoted = (written) => QUOTED.exec(written)?.[1].replaceAll('""', '"') ?? written;

/** @param {string} text */
const inert = (text) => (text !== '-' && isFormula(text) ? `'${text}` : text);

/** @param {string} text */
const asTyped = (text) => (text.startsWith("'") && isFormula(text.slice(1)) ? text.slice(1) : text);

/** @param {string} text as the library reads a cell: on one line, with single spaces */
export const tidied = (text) => text.replace(/\s+/g, ' ').trim();

export class Sheet {
  /** @param {string} text */
  constructor(text) {
    this.separator = separatorOf(text);
    this.rows = split(text, this.separator);
  }

  get width() {
    return this.rows.reduce((widest, { length }) => Math.max(widest, length), 0);
  }

  get text() {
    return this.rows.map((cells) => `${cells.join(this.separator)}\n`).join('');
  }

  /** The row that starts on each line, from line 1. A quoted cell may span several. */
  rowsByLine() {
    let line = 1;
    return new Map(
      this.rows.map((cells, row) => {
        const start = line;
        line += cells.join('').split('\n').length;
        return [start, row];
      }),
    );
  }

  /** @param {Position} position */
  get([row, column]) {
    return asTyped(tidied(unquoted(this.rows[row]?.[column] ?? '')));
  }

  /**
   * The sheet grows to hold it.
   * @param {Position} position
   * @param {string} typed
   */
  set([row, column], typed) {
    const text = tidied(typed);
    if (text === this.get([row, column])) return;
    while (this.rows.length <= row) this.rows.push((this.rows.at(-1) ?? ['']).map(() => ''));
    // Rows that were equally long stay so, which is what tells the separator.
    const { length } = this.rows[row];
    if (length <= column)
      for (const cells of this.rows)
        if (cells.length === length) cells.push(...Array(column + 1 - length).fill(''));
    this.rows[row][column] = /[";,|]/.test(text) ? quoted(inert(text)) : inert(text);
  }

  /**
   * @param {0 | 1} axis for a row, or for a column
   * @param {number} index
   */
  insert(axis, index) {
    if (axis === 0) this.rows.splice(index, 0, Array(Math.max(1, this.width)).fill(''));
    else
      for (const cells of this.rows)
        if (cells.length >= index && cells.length > 1) cells.splice(index, 0, '');
  }

  /**
   * A title, which is alone in its row, belongs to no column.
   * @param {0 | 1} axis
   * @param {number} index
   * @param {number} count
   */
  remove(axis, index, count) {
    if (axis === 0) this.rows.splice(index, count);
    else for (const cells of this.rows) if (cells.length > 1) cells.splice(index, count);
  }
}

/**
 * The cells that a spreadsheet put on the clipboard. It quotes only those that need it, so other
 * quotes are part of the entry.
 * @param {string} text
 */
export function pastedCells(text) {
  return split(text.replace(/\r\n?/g, '\n'), '\t').map((cells) =>
    cells.map((cell) => asTyped(/[\t\n]|""/.test(cell) ? unquoted(cell) : cell)),
  );
}

/** @param {string[][]} rows */
export function copiedText(rows) {
  const written = (/** @type {string} */ text) =>
    text.includes('"') ? quoted(inert(text)) : inert(text);
  return rows.map((cells) => `${cells.map(written).join('\t')}\n`).join('');
}
