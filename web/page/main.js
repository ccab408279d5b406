// Starts the page.
import { live } from './base/dom.js';
import { t } from './base/language.js';
import { startView } from './frame/gallery.js';
import { header, recoveryOffer } from './frame/header.js';
import { listenForShortcuts } from './frame/shortcuts.js';
import { workspace } from './frame/workspace.js';
import { hasDraft } from './state/draft.js';
import { resumeWork } from './state/files.js';
import { resumeDialog } from './widgets/form-dialog.js';
import { toasts } from './widgets/toast.js';

await resumeWork();
listenForShortcuts();
document.body.append(
  live(() => {
    document.body.ariaLabel = t('casemill workbench');
    return [
      header(),
      live(recoveryOffer),
      live(() => (hasDraft.get() ? workspace() : startView())),
    ];
  }),
  toasts,
);
resumeDialog();
