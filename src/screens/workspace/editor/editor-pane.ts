import path from 'node:path';
import type { EditorFile } from '../../../agent/context/user-message.ts';
import type { Answer } from '../../../agent/events.ts';
import { editExternally, openInBrowser } from '../../../services/desktop/desktop.ts';
import { Failure } from '../../../services/errors.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, label, span, truncate, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { decide } from '../../widgets/menu.tsx';
import { TabStrip } from '../../widgets/tab-strip.ts';
import { type CommandId, type Handlers, type Scope, TABLE } from '../commands.ts';
import { hintFor } from '../keymap.ts';
import type { Host, Pane } from '../pane.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { AgentFollower } from './agent-follower.ts';
import type { EditorTab } from './editor-tab.ts';
import type { FileTab } from './file-tab.ts';
import { isFileTab, type TabList } from './tab-list.ts';

/** The editor's file as a message would carry it. */
export interface FileChip {
  label: string;
  read(): EditorFile;
}

export class EditorPane implements Pane {
  readonly handlers: Handlers<'editor' | 'file' | 'text' | 'diff' | 'proposal' | 'preview'> = {
    ...this.textHandlers(),
    diffMode: () => this.toggleDiff(),
    previewMode: () => this.fileTab().togglePreview(),
    nextTab: () => this.tabs.cycle(1),
    previousTab: () => this.tabs.cycle(-1),
    closeTab: () => this.close(),
    externalEditor: () => this.editExternally(),
    nextHunk: () => this.tabs.active?.diff?.jump(1),
    previousHunk: () => this.tabs.active?.diff?.jump(-1),
    editHere: () => isFileTab(this.tabs.active) && this.tabs.active.showCode(),
    acceptEdit: () => this.answerProposal('yes'),
    rejectEdit: () => this.answerProposal('no'),
    openBrowser: () => openInBrowser(this.files.folder.resolve(this.fileTab().name).real),
  };
  private readonly strip = new TabStrip();

  constructor(
    private readonly tabs: TabList,
    private readonly follower: AgentFollower,
    private readonly files: ProjectFiles,
    private readonly answer: (token: string, answer: Answer) => void,
    private readonly host: Host,
  ) {}

  get activeFile(): FileTab | undefined {
    return isFileTab(this.tabs.active) ? this.tabs.active : undefined;
  }

  fileTab(): FileTab {
    if (!this.activeFile) throw new Failure(`No file is open. ${hintFor('findFile')} opens one.`);
    return this.activeFile;
  }

  /** Opens a file for the user, which takes the focus. */
  async open(name: string, line?: number): Promise<void> {
    const tab = await this.host.display.holdingKeys(this.tabs.ensure(name));
    if (isFileTab(tab)) {
      tab.followed = false;
      if (line) tab.showCode();
      if (line) tab.code.goTo(line);
    }
    this.tabs.active = tab;
    this.host.focus('editor');
  }

  renamed(from: string, to: string): void {
    this.tabs.renamed(from, to);
  }

  /** Nothing for a tab that only followed the agent, or for a secret. */
  chip(): FileChip | undefined {
    const tab = this.tabs.active;
    if (!isFileTab(tab) || tab.followed || tab.isSecret) return undefined;
    const { name, document, code } = tab;
    const { from, to, empty } = code.editing.selection;
    const [firstLine, lastLine] = [
      document.doc.lineAt(from).number,
      document.doc.lineAt(Math.max(from, to - 1)).number,
    ];
    const selection = () => (empty ? undefined : { firstLine, lastLine, text: code.editing.selectedText });
    return {
      label: empty ? name : `${name}:${firstLine}-${lastLine}`,
      read: () => ({ name, text: document.textToSave(), isUnsaved: document.dirty, selection: selection() }),
    };
  }

  async save(tab = this.fileTab()): Promise<boolean> {
    const saved = await tab.save();
    if (!saved) return false;
    this.host.toast(`Saved ${tab.name}.`);
    this.files.changed(new Set());
    this.files.index.changed([tab.name]);
    return true;
  }

  /**
   * Asks what to do with unsaved work in some tabs; when quitting, it can be kept. Gives the tabs to discard once nothing
   * else stands in the way, or undefined when the user wants to go back.
   */
  async resolveUnsaved(tabs: FileTab[], quitting?: { project: string }): Promise<FileTab[] | undefined> {
    const dirty = tabs.filter(({ document }) => document.dirty);
    if (dirty.length === 0) return [];
    const keep = quitting ? [{ key: 'k', label: 'Keep it for next time, unsaved', value: 'keep' }] : [];
    const choice = await decide(this.host.display, {
      title: quitting ? `Unsaved work in ${label(quitting.project).text}` : 'Unsaved work',
      text: label(dirty.map(({ name }) => name).join(', ')).text,
      entries: [{ key: 's', label: 'Save', value: 'save' }, ...keep, { key: 'd', label: 'Discard', value: 'discard' }],
    });
    if (!choice) return undefined;
    if (choice === 'discard') return dirty;
    for (const tab of dirty) {
      if (choice === 'save' && !(await this.save(tab))) return undefined;
      tab.settle();
    }
    return [];
  }

  title(width: number): Line {
    const { all, active } = this.tabs;
    if (!active) return [span('Editor', theme.strong)];
    const state = active.state && `  ${active.state}`;
    const room = Math.max(12, width - state.length);
    const names = all.map(({ name, mark }) => {
      const hasTwin = all.some((other) => other.name !== name && path.basename(other.name) === path.basename(name));
      return (hasTwin ? name : path.basename(name)) + mark;
    });
    return [...truncate(this.strip.line(names, all.indexOf(active), room), room), span(state, theme.faint)];
  }

  scopes(): Scope[] {
    const tab = this.tabs.active;
    if (!tab) return [];
    return isView(tab) && !this.follower.proposal ? [...tab.scopes(), 'editor'] : [...tab.scopes(), 'file', 'editor'];
  }

  intercept(key: Key): boolean {
    this.follower.onKey();
    return this.tabs.active?.intercept?.(key) ?? false;
  }

  onKey(key: Key): unknown {
    return this.tabs.active?.onKey(key);
  }

  onMouse(action: string, at: Point): unknown {
    return this.tabs.active?.onMouse?.(action, at);
  }

  onTitleClick(x: number): void {
    this.tabs.active = this.tabs.all[this.strip.indexAt(x)] ?? this.tabs.active;
  }

  paint(width: number, height: number, focused: boolean): Picture {
    if (this.tabs.active) return this.tabs.active.paint(width, height, focused);
    const help = `\n ${hintFor('findFile')} opens a file.\n ${hintFor('searchText')} searches the project.\n The agent's edits show here.`;
    return { lines: wrap([span(help, theme.faint)], width) };
  }

  /** Each goes to the file that shows, which returns to editing if it was a diff or preview. */
  private textHandlers(): Handlers<'text'> {
    const handlers = {} as Handlers<'text'>;
    for (const id of Object.keys(TABLE.text) as CommandId<'text'>[]) {
      handlers[id] = () => {
        const tab = this.fileTab();
        tab.showCode();
        return tab.code.handlers[id]('');
      };
    }
    return handlers;
  }

  private toggleDiff(): void {
    const { proposal } = this.follower;
    if (proposal && proposal !== this.tabs.active) this.tabs.active = proposal;
    else if (proposal) this.tabs.cycle(-1);
    else if (this.fileTab().diff) this.fileTab().showCode();
    else this.fileTab().showDiff();
  }

  private answerProposal(answer: Answer): void {
    const { proposal } = this.follower;
    if (proposal?.guard.ready) this.answer(proposal.request.token, answer);
  }

  private async close(): Promise<void> {
    const tab = this.tabs.active;
    const discarded = isFileTab(tab) ? await this.resolveUnsaved([tab]) : [];
    if (!discarded) return;
    discarded[0]?.settle(true);
    this.tabs.remove(tab);
  }

  private async editExternally(): Promise<void> {
    const tab = this.tabs.active;
    if (!tab || isView(tab)) throw new Failure('No file is open.');
    if (isFileTab(tab) && tab.document.dirty) throw new Failure(`Save it first, with ${hintFor('save')}.`);
    const { folder } = this.files;
    await this.host.display.terminal.lend(() => editExternally(folder.resolve(tab.name).real, folder.root));
    this.files.changed('all');
  }
}

/** A tab that shows no file. */
function isView(tab: EditorTab): boolean {
  return tab.scopes().some((scope) => ['index', 'plan', 'memory', 'skills'].includes(scope));
}
