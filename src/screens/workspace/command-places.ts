// Where commands run.
import type { CommandId, PageScope, Scope } from './commands.ts';
import type { PaneId } from './pane.ts';

/** The pane that a command works on, which takes the focus when the command comes from elsewhere. */
export const PANE_OF: Partial<Record<Scope, PaneId>> = {
  chat: 'chat',
  review: 'chat',
  sidebar: 'sidebar',
  files: 'sidebar',
  chats: 'sidebar',
  projects: 'sidebar',
  graph: 'graph',
  editor: 'editor',
  file: 'editor',
  text: 'editor',
  code: 'editor',
  diff: 'editor',
  proposal: 'editor',
  preview: 'editor',
  index: 'editor',
  plan: 'editor',
  memory: 'editor',
  facts: 'editor',
  proposals: 'editor',
  skills: 'editor',
  shell: 'shell',
  git: 'git',
  noGit: 'git',
  remote: 'git',
  changes: 'git',
  conflict: 'git',
  branches: 'git',
  checkpoints: 'git',
} satisfies Record<Exclude<Scope, 'global' | PageScope>, PaneId>;

/** The global commands that leave a page open. */
export const OVER_PAGES = new Set<CommandId>([
  'palette',
  'menu',
  'help',
  'showDashboard',
  'showHome',
  'showSettings',
  'clone',
  'enterKey',
  'mcp',
  'bidi',
  'saveCopied',
  'cancel',
  'redraw',
  'suspend',
  'quit',
]);

/** A key that would act on the workspace unseen, as Shift+Tab would change the mode, does nothing on a page. */
export function hasKeyOnPage(id: CommandId): boolean {
  return OVER_PAGES.has(id) || /^(focus|show|find)/.test(id);
}
