// The width of text in a drawing. The fonts are those that drawing.css gives the same names.

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext('2d')
);
const theme = getComputedStyle(document.documentElement);
const FONTS = {
  code: `12px ${theme.getPropertyValue('--mono')}`,
  small: `11px ${theme.getPropertyValue('--sans')}`,
  strong: `600 13px ${theme.getPropertyValue('--sans')}`,
};

/**
 * @param {string} text
 * @param {keyof FONTS} font
 */
export function textWidth(text, font) {
  ruler.font = FONTS[font];
  return Math.ceil(ruler.measureText(text).width);
}

/**
 * @param {string} text
 * @param {number} width
 * @param {keyof FONTS} font
 */
export function shortened(text, width, font) {
  if (textWidth(text, font) <= width) return text;
  const kept = [...text].slice(0, width / 3);
  while (textWidth(`${kept.join('')}…`, font) > width) kept.pop();
  return `${kept.join('')}…`;
}

/**
 * Breaks text between words into at most two lines.
 * @param {string} text
 * @param {number} width
 */
export function twoLines(text, width) {
  if (textWidth(text, 'small') <= width) return text ? [text] : [];
  const breaks = [...text.slice(0, width).matchAll(/\s|\p{Script=Han}/gu)].map(
    ({ index }) => index,
  );
  const at = breaks.findLast((index) => textWidth(text.slice(0, index), 'small') <= width) ?? 0;
  const lines = [text.slice(0, at), text.slice(at).trim()].filter(Boolean);
  return lines.map((line) => shortened(line, width, 'small'));
}
