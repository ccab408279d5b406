// The library's messages name the command line's options. The page has fields in their place.

/** @type {Record<string, string>} */
const FIELDS = {
  strategy: 'Strategy',
  strength: 'Strength',
  limit: 'Limit',
  effort: 'Effort',
  seed: 'Seed',
  start: 'Start',
  'max-length': 'Longest test',
  'max-repeat': 'Repeats',
  'extra-states': 'Extra states',
  explain: 'Say why each test is there',
};

/** Options whose argument decides what they are called. */
const WITH_ARGUMENTS = /** @type {const} */ ([
  [/--allow conflict/g, 'the option “Leave conflicts untested”'],
  [/--strategy (?=[a-z])/g, 'the strategy '],
]);

/** Messages of these kinds hold the model's own values, which may look like options. */
const QUOTING_KINDS = /^(left-out|corrected-test|dropped-test|impossible-.*)$/;

/** @param {string} words of the library's own */
function reword(words) {
  return WITH_ARGUMENTS.reduce(
    (text, [phrase, other]) => text.replace(phrase, other),
    words,
  ).replace(/(?<![^\s(])--([a-z][a-z-]*)/g, (flag, name) =>
    Object.hasOwn(FIELDS, name) ? `“${FIELDS[name]}”` : flag,
  );
}

/**
 * An option that has no field stays, marked as the command line's. So does what is quoted.
 * @param {string} text
 * @param {string} [kind] of the message
 */
export function withFields(text, kind = '') {
  if (!text.includes('--') || QUOTING_KINDS.test(kind)) return text;
  const parts = text.split(/((?<!\w)'.*?'(?!\w)|"[^"]*")/);
  const reworded = parts.map((part, index) => (index % 2 ? part : reword(part)));
  const remains = reworded.some((part, index) => index % 2 === 0 && /(^|\s)--[a-z]/.test(part));
  return reworded.join('') + (remains ? ' (on the command line)' : '');
}
