// English and Chinese. The English sentence is the key of its translation.
import { chinese } from './chinese.js';
import { effect, stored } from './signal.js';

export const language = stored(
  localStorage,
  'language',
  navigator.language.startsWith('zh') ? 'zh' : 'en',
);

effect(() => {
  document.documentElement.lang = language.get() === 'zh' ? 'zh-Hans' : 'en';
});

/** @param {number | bigint} number */
export function grouped(number) {
  return number.toLocaleString('en');
}

/**
 * @param {string} english with {0}, {1} where the values go; "{0} test|{0} tests" for a plural
 * @param {(string | number | bigint)[]} values
 */
export function t(english, ...values) {
  const [one, many = one] = english.split('|');
  const translated = language.get() === 'zh' && chinese[english];
  return (translated || (Number(values[0]) === 1 ? one : many)).replace(/\{(\d)\}/g, (_, index) => {
    const value = values[index];
    return typeof value === 'string' ? value : grouped(value);
  });
}

/**
 * What a strategy or a format is for. The library says it in English.
 * @param {import('../shapes.js').Kind | 'suite' | 'model'} table a kind stands for its strategies
 * @param {import('../shapes.js').Choice} choice
 */
export function helpFor(table, { name, help }) {
  return (
    (language.get() === 'zh' && chinese[`${table}:${name}`]) ||
    help.replace(/--(\S+)/g, 'the chosen $1')
  );
}
