// The colours of the text's lines. The library says what each character was to its reader, so a
// line that it has not read yet borrows from the one that it has.

/** @type {Record<string, string>} */
const TYPES = { k: 'keyword', n: 'number', t: 'text', l: 'label', c: 'comment' };

/**
 * The classes of the characters that a changed line shares with its old text, at either end.
 * @param {string[]} line
 * @param {string[]} old
 * @param {string} classes of the old text
 */
function carriedOver(line, old, classes) {
  const most = Math.min(line.length, old.length);
  let [head, tail] = [0, 0];
  while (head < most && line[head] === old[head]) head++;
  while (head + tail < most && line.at(-1 - tail) === old.at(-1 - tail)) tail++;
  const whole = classes.padEnd(old.length);
  const between = (whole[head - 1] === 'c' ? 'c' : ' ').repeat(line.length - head - tail);
  return whole.slice(0, head) + between + whole.slice(old.length - tail);
}

/**
 * @param {string} text as it was last read
 * @param {string[]} classes of its lines
 * @returns {(line: string, index: number) => string} the classes of a line of the present text
 */
export function classifier(text, classes) {
  const lines = text.split('\n');
  /** @type {Map<string, string> | undefined} */
  let moved;
  return (line, index) => {
    if (lines[index] === line) return classes[index] ?? '';
    moved ??= new Map(lines.map((each, at) => [each, classes[at] ?? '']));
    return (
      moved.get(line) ?? carriedOver([...line], [...(lines[index] ?? '')], classes[index] ?? '')
    );
  };
}

/**
 * Cuts a line where its class changes, and around the word at a column.
 * @param {string} line
 * @param {string} classes
 * @param {number} column from 1; or 0
 */
export function runsOf(line, classes, column) {
  const characters = [...line];
  const rest = column > 0 ? characters.slice(column - 1).join('') : '';
  const end = column + [...(/^(?:[\p{L}\p{M}\p{N}_]+|.)/u.exec(rest)?.[0] ?? '')].length;
  /** @type {{type: string, blamed: boolean, text: string}[]} */
  const runs = [];
  characters.forEach((text, at) => {
    const [type, blamed] = [TYPES[classes[at]] ?? 'plain', at + 1 >= column && at + 1 < end];
    const last = runs.at(-1);
    if (last?.type === type && last.blamed === blamed) last.text += text;
    else runs.push({ type, blamed, text });
  });
  return runs;
}
