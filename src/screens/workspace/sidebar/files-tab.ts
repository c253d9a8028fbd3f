import fs from 'node:fs';
import { checkMove, createEntry, filesAt, moveEntry } from '../../../services/files/file-operations.ts';
import { parentOf } from '../../../services/files/paths.ts';
import type { GitStatus } from '../../../services/git/git-reader.ts';
import { rank } from '../../../services/text/rank.ts';
import { clipStart } from '../../../services/text/wording.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, label, span, spread } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { FilteredList } from '../../widgets/filtered-list.ts';
import { confirm } from '../../widgets/menu.tsx';
import type { Handlers } from '../commands.ts';
import type { EditorPane } from '../editor/editor-pane.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { FileTree, TreeRow } from './file-tree.ts';

const MARK_STYLES: Record<string, string> = { '?': theme.added, A: theme.added, U: theme.danger, D: theme.removed };

/** The file tree, with Git's marks and a `*` on what the agent changed. */
export class FilesTab {
  readonly list = new FilteredList<TreeRow>({
    rows: (filter) => (filter ? this.matches(filter) : this.tree.rows),
    draw: (row, width) => this.draw(row, width),
    activate: (row) => this.activate(row),
    empty: () => `No files. Press ${hintFor('createFile')} to create one.`,
  });
  readonly handlers: Handlers<'files'> = {
    createFile: () => this.create(),
    renameFile: () => this.rename(),
    deleteFile: () => this.delete(),
    showIgnored: () => this.toggleIgnored(),
  };
  private filtered = { filter: '', rows: [] as TreeRow[] };
  private changedFolders?: { status?: GitStatus; folders: Set<string> };

  constructor(
    private readonly tree: FileTree,
    private readonly files: ProjectFiles,
    private readonly editor: EditorPane,
    private readonly host: Host,
  ) {
    files.onChange((folders) => this.keepingSelection(() => tree.forget(folders)));
    this.watch();
  }

  onKey(key: Key): unknown {
    const row = this.list.selected;
    if (this.list.isTyping || !row || (key.name !== 'left' && key.name !== 'right')) return this.list.onKey(key);
    const isOpen = this.tree.open.has(row.path);
    if (key.name === 'right') return row.isFolder && !isOpen ? this.activate(row) : this.list.onKey({ name: 'down' });
    return isOpen ? this.activate(row) : this.list.select(({ path }) => path === parentOf(row.path));
  }

  private activate(row: TreeRow): unknown {
    if (row.isFolder) this.tree.setOpen(row.path, !this.tree.open.has(row.path));
    this.reveal(row.path);
    return row.isFolder ? undefined : this.editor.open(row.path);
  }

  private reveal(path: string): void {
    this.tree.reveal(path);
    this.list.select((row) => row.path === path);
    this.watch();
  }

  private watch(): void {
    this.files.watch('tree', [...this.tree.open]);
  }

  private keepingSelection(change: () => void): void {
    const path = this.list.selected?.path;
    change();
    this.list.select((row) => row.path === path);
    this.watch();
  }

  private toggleIgnored(): void {
    this.keepingSelection(() => {
      this.tree.showIgnored = !this.tree.showIgnored;
      this.tree.forget(new Set());
    });
    this.host.toast(`Ignored files are ${this.tree.showIgnored ? 'shown' : 'hidden'}.`);
  }

  private matches(filter: string): TreeRow[] {
    if (filter !== this.filtered.filter) {
      this.filtered.filter = filter;
      void this.files.names().then((names) => {
        if (filter !== this.filtered.filter) return;
        const found = rank(filter, names, (name) => name);
        this.filtered.rows = found.map((path) => ({ path, name: path, isFolder: false, ignored: false, depth: 0 }));
        this.host.display.invalidate();
      });
    }
    return this.filtered.rows;
  }

  private create(): void {
    const row = this.list.selected;
    const folder = row?.isFolder ? row.path : parentOf(row?.path ?? '');
    this.host.toast('End the name with / for a folder.');
    this.list.ask('New: ', folder && `${folder}/`, (name) => {
      const target = this.files.folder.resolve(name);
      const kind = /[\\/]$/.test(name) ? 'folder' : 'file';
      const intents =
        kind === 'file' && !this.files.folder.exists(target.name)
          ? [{ path: target.name, bytes: Buffer.alloc(0) }]
          : [];
      this.files.checkpoints.byUser(
        () => intents,
        () => createEntry(target, kind),
      );
      this.afterChange(target.name);
      return kind === 'file' && this.editor.open(target.name);
    });
  }

  private rename(): void {
    const row = this.list.selected;
    if (!row) return;
    this.list.ask('To: ', row.path, (name) => {
      if (name === row.path) return;
      const to = this.files.folder.resolve(name);
      const from = this.files.folder.resolve(row.path);
      const moves = () => filesAt(from).map((file) => ({ path: to.name + file.slice(from.name.length), from: file }));
      checkMove(from, to);
      this.files.checkpoints.byUser(moves, () => moveEntry(from, to));
      this.editor.renamed(row.path, to.name);
      this.afterChange(to.name);
    });
  }

  private async delete(): Promise<void> {
    const row = this.list.selected;
    if (!row) return;
    const what = label(row.isFolder ? `the folder ${row.path} and all that is in it` : row.path).text;
    if (!(await confirm(this.host.display, 'Delete', `Delete ${what}? This cannot be undone.`))) return;
    const target = this.files.folder.resolve(row.path);
    const removals = () => filesAt(target).map((path) => ({ path }));
    this.files.checkpoints.byUser(removals, () => fs.rmSync(target.entry, { recursive: true }));
    this.files.changed('all');
  }

  private afterChange(path: string): void {
    this.files.changed('all');
    this.reveal(path);
  }

  private draw(row: TreeRow, width: number): Line {
    const arrow = row.isFolder ? (this.tree.open.has(row.path) ? '▾ ' : '▸ ') : '  ';
    const mark = this.gitMark(row);
    const byAgent = [...this.files.agentChanges.keys()].some((file) => `${file}/`.startsWith(`${row.path}/`));
    const marks = [span(byAgent ? '*' : '', theme.heading), span(mark || ' ', MARK_STYLES[mark] ?? theme.changed)];
    const style = row.ignored ? theme.faint : row.isFolder ? theme.name : theme.plain;
    const name = row.name.includes('/') ? clipStart(row.name, width - 5) : row.name;
    return spread([span(' '.repeat(row.depth * 2) + arrow, theme.faint), label(name, style)], marks, width);
  }

  private gitMark({ path, isFolder }: TreeRow): string {
    const { status } = this.files;
    if (!status) return '';
    if (this.changedFolders?.status !== status) {
      this.changedFolders = { status, folders: new Set([...status.marks.keys()].flatMap(foldersAbove)) };
    }
    const isUntracked = [path, ...foldersAbove(path), ''].some(
      (folder) => status.marks.get(folder && `${folder}/`) === '?',
    );
    if (isUntracked) return '?';
    return status.marks.get(path) ?? (isFolder && this.changedFolders.folders.has(path) ? '•' : '');
  }
}

function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [parent, ...foldersAbove(parent)] : [];
}
