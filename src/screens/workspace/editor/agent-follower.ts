import type { AgentEvent, ApprovalEvent, ToolResultEvent } from '../../../agent/events.ts';
import { readTextIfPresent } from '../../../services/files/text-file.ts';
import { hunksByFile, patchLines } from '../../../services/text/diff.ts';
import { linesOf } from '../../../services/text/wording.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { EditorTab } from './editor-tab.ts';
import type { ProposalTab } from './proposal-tab.ts';
import { isFileTab, type TabList } from './tab-list.ts';

/** Shows the agent's edits in the editor, but never in place of a tab that the user is working in. */
export class AgentFollower {
  proposal?: ProposalTab;
  private pending?: ApprovalEvent;
  /** The user was on the last proposal, so its result is what they expect to see next. */
  private wasReviewing = false;
  private changedThisTurn = new Set<string>();

  constructor(
    private readonly tabs: TabList,
    private readonly files: ProjectFiles,
    private readonly isEditorFocused: () => boolean,
    private readonly invalidate: () => void,
  ) {}

  /** `onScreen` is false for a conversation in the background. */
  async onEvent(event: AgentEvent, onScreen: boolean): Promise<void> {
    if (event.type === 'user') this.changedThisTurn = new Set();
    if (event.type === 'tool_result' && !event.ok) this.wasReviewing = false;
    if (event.type === 'command_result') this.files.changed('all');
    if (event.type === 'tool_result' && event.ok && event.file) await this.follow(event, event.file, onScreen);
  }

  /** The user has gone on to something else. */
  onKey(): void {
    this.wasReviewing = false;
  }

  /** Keeps one tab for the edit that the conversation on screen is asking about. */
  async propose(request: ApprovalEvent | undefined): Promise<void> {
    if (request === this.pending) return;
    this.pending = request;
    if (this.proposal) this.wasReviewing = this.proposal === this.tabs.active && this.isEditorFocused();
    this.tabs.remove(this.proposal);
    this.proposal = undefined;
    if (!request?.file || request.format !== 'diff') return;
    const { ProposalTab } = await import('./tabs.ts');
    if (request !== this.pending) return;
    this.proposal = new ProposalTab(request.file, this.linesOnDisk(request.file), request, this.invalidate);
    this.bringForward(this.tabs.add(this.proposal));
  }

  private async follow({ diff, from, files }: ToolResultEvent, file: string, onScreen: boolean): Promise<void> {
    if (from) this.tabs.renamed(from, file);
    const hunks = diff ? hunksByFile(diff.lines) : [];
    for (const [index, name] of (files ?? [file]).entries()) this.mark(name, hunks[index]);
    this.files.changed('all');
    if (!onScreen || !diff || !this.files.folder.exists(file)) return;

    const wasOpen = this.tabs.fileTabs.some(({ name }) => name === file);
    const tab = await this.tabs.ensure(file);
    if (!isFileTab(tab) || (tab === this.tabs.active && this.isInUse())) return;
    tab.followed ||= !wasOpen;
    tab.showDiff();
    tab.diff?.showChangeAt(Number(/\+(\d+)/.exec(hunks[0]?.[0] ?? '')?.[1]) + 3);
    this.bringForward(tab);
    this.wasReviewing = false;
    // Tabs that only followed the agent do not pile up.
    for (const other of this.tabs.fileTabs) {
      if (other !== tab && other !== this.tabs.active && other.followed && !other.document.dirty)
        this.tabs.remove(other);
    }
  }

  /** Keeps the lines that a file had before the turn's first change to it. */
  private mark(file: string, hunks: string[] | undefined): void {
    if (this.changedThisTurn.has(file)) return;
    this.changedThisTurn.add(file);
    this.files.agentChanges.set(file, hunks && patchLines(this.linesOnDisk(file), hunks, 'undo'));
  }

  private bringForward(tab: EditorTab): void {
    if (!this.isInUse()) this.tabs.active = tab;
    this.invalidate();
  }

  /** The user's next key may be meant for the text that shows. */
  private isInUse(): boolean {
    const { active } = this.tabs;
    return this.isEditorFocused() && active !== undefined && !active.diff && !this.wasReviewing;
  }

  private linesOnDisk(file: string): string[] {
    return linesOf(readTextIfPresent(this.files.folder.resolve(file).real, file)?.text ?? '');
  }
}
