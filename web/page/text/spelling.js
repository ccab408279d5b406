// What the three languages share in how a name or a value is written.

/** @param {string} name */
export const isOneWord = (name) => /^[\p{L}\p{M}\p{N}_]+$/u.test(name);

/** @param {string} text */
export const isDecimal = (text) => /^-?\d+(\.\d+)?$/.test(text);

/** @param {string} text */
export const inQuotes = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;
