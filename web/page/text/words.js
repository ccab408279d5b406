// Cutting a line into words, to colour it as it is typed and to find its comment. What the words
// mean, only the library says.

/** @typedef {{type: string, text: string}} Word */

const NAME = String.raw`[\p{L}\p{M}\p{N}_]+`;
const NUMBER = String.raw`(?:(?<![\p{L}\p{N}_])-)?\d+(?:\.\d+)?(?![\p{L}\p{N}_])`;
const CURLY_TEXT = '“[^”]*”';
const ESCAPED_TEXT = String.raw`"(?:[^"\\]|\\.)*"?|${CURLY_TEXT}`;
const DOUBLED_TEXT = `"(?:[^"]|"")*"|${CURLY_TEXT}`;

/**
 * @param {string} keywords
 * @param {Record<string, string>} patterns by the type of word that they find
 */
function language(keywords, patterns) {
  const all = Object.entries({ ...patterns, number: NUMBER, name: NAME, mark: '.' });
  const pattern = new RegExp(all.map(([type, each]) => `(?<${type}>${each})`).join('|'), 'gisu');
  return { keywords: new Set(keywords.split(' ')), pattern };
}

const DECLARATION = String.raw`[CEN][[［]\p{N}+[\]］]|(?:cause|effect|node)\s+(?:${DOUBLED_TEXT}|${NAME})`;

/** @type {Record<string, ReturnType<typeof language>>} */
const LANGUAGES = {
  ceg: language(
    'cause effect node input output let if then else require test and or not xor neg nand nor in mask complete',
    {
      prose: String.raw`(?<=^\s*(?:${DECLARATION})\s*[:：]).+|(?<=^\s*test\s)(?:${DOUBLED_TEXT}|[^:："“])+(?=[:：])`,
      comment: String.raw`(?<!\p{L})[#＃].*`,
      text: `${DOUBLED_TEXT}|".*`,
      label: String.raw`[CENRY][[［]\p{N}+[\]］]`,
    },
  ),
  pict: language('if then else and or not in like when cover boundaries isnegative ispositive', {
    comment: String.raw`^\s*#.*`,
    text: ESCAPED_TEXT,
    label: String.raw`\[(?:[^\]\\]|\\.)*\]|<[^<>=,"[]+>`,
  }),
  fsm: language(
    'state when variable require counter token function entry exit and or not true false',
    {
      comment: '[#＃].*',
      text: String.raw`${ESCAPED_TEXT}|'(?:[^'\\]|\\.)*'`,
      label: '->|=>',
    },
  ),
};

/**
 * The words of a line, which join into it again.
 * @param {string} line
 * @param {string} format
 * @returns {Word[]}
 */
export function wordsOf(line, format) {
  const syntax = LANGUAGES[format];
  if (!syntax) return [{ type: 'mark', text: line }];
  return [...line.matchAll(syntax.pattern)].map(({ 0: text, groups = {} }) => {
    const type = Object.keys(groups).find((group) => groups[group]) ?? 'mark';
    const keyword = type === 'name' && syntax.keywords.has(text.toLowerCase());
    return { type: keyword ? 'keyword' : type, text };
  });
}

/**
 * The comment that ends a line, with the space before it; or "".
 * @param {string} line
 * @param {string} format
 */
export function commentOf(line, format) {
  const last = /[#＃]/.test(line) ? wordsOf(line, format).at(-1) : undefined;
  if (last?.type !== 'comment') return '';
  return line.slice(line.slice(0, -last.text.length).trimEnd().length);
}

/** @param {string} name */
export const isOneWord = (name) => new RegExp(`^${NAME}$`, 'u').test(name);

/** @param {string} text */
export const isDecimal = (text) => /^-?\d+(\.\d+)?$/.test(text);

/** @param {string} text */
export const inQuotes = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;
