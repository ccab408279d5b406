// The bar across the top: the model's name, the file commands and the preferences.
import { h, live } from '../base/dom.js';
import { language, t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { effect, stored } from '../base/signal.js';
import { draft, future, hasDraft, past, redo, replaceDraft, undo } from '../state/draft.js';
import { chooseFile } from '../state/exchange.js';
import { recoverWork, save, unsaved } from '../state/files.js';
import { kind } from '../state/model.js';
import { offered } from '../state/recovery.js';
import { button, iconButton, spacer } from '../widgets/controls.js';
import { formDialog } from '../widgets/form-dialog.js';
import { icon } from '../widgets/icons.js';
import { showExports } from './export.js';
import { showGallery } from './gallery.js';
import { showShortcuts } from './shortcuts.js';

const theme = stored(
  localStorage,
  'theme',
  matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
);

effect(() => {
  document.documentElement.dataset.theme = theme.get();
});

const rename = formDialog('rename', (/** @type {string} */ old) => ({
  title: t('Rename the model'),
  fields: [{ name: 'name', label: t('File name'), value: old, required: true }],
  verb: t('Apply'),
  async submit({ name }) {
    const extension = /\.[^.]*$/.exec(old)?.[0] ?? '';
    const hasOne = [
      extension,
      ...catalog.modelFormats.map((format) => `.${format.extension}`),
    ].some((ending) => name.toLowerCase().endsWith(ending.toLowerCase()));
    replaceDraft({ text: '', ...draft.peek(), name: hasOne ? name : name + extension });
    return null;
  },
}));

function fileName() {
  const current = draft.get();
  if (!current) return null;
  return [
    current.served
      ? h('span', { class: 'file-name' }, current.name)
      : button(current.name, () => rename(current.name), {
          class: 'quiet file-name',
          title: t('Rename the model'),
        }),
    catalog.file && !current.served && h('span', { class: 'badge' }, t('saves as a download')),
    unsaved.get() && h('span', { class: 'badge unsaved' }, t('not saved')),
  ];
}

function commands() {
  const quiet = { class: 'quiet' };
  return [
    iconButton('undo', t('Undo'), undo, { 'aria-disabled': past.get().length === 0 }),
    iconButton('redo', t('Redo'), redo, { 'aria-disabled': future.get().length === 0 }),
    h('span', { class: 'rule' }),
    button(t('New'), showGallery, { ...quiet, icon: 'file' }),
    button(t('Open'), chooseFile, { ...quiet, icon: 'open' }),
    button(t('Save'), save, { ...quiet, icon: 'save' }),
    button(t('Export'), () => showExports(), {
      class: 'primary',
      icon: 'export',
      disabled: !kind.get(),
    }),
    h('span', { class: 'rule' }),
  ];
}

function themeButton() {
  return theme.get() === 'dark'
    ? iconButton('sun', t('Light theme'), () => theme.set('light'), { 'data-key': 'theme' })
    : iconButton('moon', t('Dark theme'), () => theme.set('dark'), { 'data-key': 'theme' });
}

/** The bar that offers the work which was left unsaved. */
export function recoveryOffer() {
  const work = offered.get();
  return (
    work &&
    h(
      'aside',
      { class: 'offer' },
      icon('warning'),
      t('Changes to {0} were left unsaved.', work.draft.name),
      button(t('Recover them'), recoverWork, { class: 'primary' }),
      button(t('Discard them'), () => offered.set(null)),
    )
  );
}

export function header() {
  const [other, name] = language.get() === 'zh' ? ['en', 'English'] : ['zh', '中文'];
  return h(
    'header',
    {},
    h('h1', {}, h('img', { src: 'icon.svg', alt: '' }), 'casemill'),
    live(fileName),
    spacer(),
    live(() => hasDraft.get() && commands()),
    button(name, () => language.set(other), {
      class: 'quiet',
      lang: other,
      'data-key': 'language',
    }),
    live(themeButton),
    iconButton('keys', t('Keyboard shortcuts'), showShortcuts),
  );
}
