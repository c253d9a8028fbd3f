// Memory's commands in the workspace, and its work in the background.
import type { AgentEvent } from '../../../agent/events.ts';
import type { Checkpoints } from '../../../services/checkpoints/checkpoints.ts';
import { Debounce } from '../../../services/debounce.ts';
import { Failure } from '../../../services/errors.ts';
import type { ProjectMemory } from '../../../services/memory/project-memory.ts';
import type { Model } from '../../../services/models/types.ts';
import type { Chats } from '../chat/chats.ts';
import type { Handlers, MemoryScope } from '../commands.ts';
import type { TabList } from '../editor/tab-list.ts';
import type { Indexing } from '../index/indexing.ts';
import { forwarded, hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import type { MemoryTab } from './memory-tab.ts';
import { Proposer } from './proposer.ts';

export interface MemorySurroundings {
  chats: Chats;
  tabs: TabList;
  indexing: Indexing;
  checkpoints: Checkpoints;
  model(): Model | undefined;
}

const QUIET_MS = 1000;

export class MemoryCommands {
  readonly handlers: Handlers<MemoryScope>;
  /** Brings the scan and the vectors up to date. */
  readonly refreshSoon = new Debounce(() => this.refresh(), QUIET_MS);
  private readonly proposer: Proposer;
  private tab?: MemoryTab;
  private refreshing = Promise.resolve();

  constructor(
    readonly project: ProjectMemory,
    private readonly around: MemorySurroundings,
    private readonly host: Host,
  ) {
    const reach = () => (this.tab && host.scopes().includes('memory') ? this.tab : this.show());
    this.handlers = { ...forwarded('memory', reach), ...forwarded('facts', reach), ...forwarded('proposals', reach) };
    this.proposer = new Proposer(project, around.chats, around.model);
    around.indexing.onChange(() => this.refreshSoon.call());
  }

  /** Facts that wait for Hindsight are sent as soon as memory is open. */
  start(): void {
    this.refreshSoon.call();
    this.proposer.follow();
  }

  follow(event: AgentEvent | undefined): void {
    if (event?.type === 'tool_result' && event.remembered) this.refreshSoon.call();
    this.proposer.follow();
  }

  async view(): Promise<MemoryTab> {
    const loading = Promise.all([this.project.open(), import('./memory-tab.ts')]);
    const [memory, { MemoryTab }] = await this.host.display.drawnAfter(loading);
    this.tab ??= new MemoryTab(memory, this, this.host);
    this.refresh();
    return this.tab;
  }

  async show(): Promise<MemoryTab> {
    const tab = await this.view();
    this.around.tabs.show(tab);
    this.host.focus('editor');
    return tab;
  }

  async remember(text: string): Promise<void> {
    if (!text) return void (await (await this.show()).handlers.addFact(''));
    const { fact, replaced } = (await this.project.require()).facts.add({ text, source: 'user' });
    this.around.chats.tell('info', `Remembered: ${fact.text}${replaced ? `\nIt replaces: ${replaced.text}` : ''}`);
    this.refreshSoon.call();
  }

  /** The latest that the agent stored in this conversation, and that is still there. */
  async takeBack(): Promise<void> {
    const { chats } = this.around;
    const stored = chats.session.conversation.events.flatMap(
      (event) => (event.type === 'tool_result' && event.remembered) || [],
    );
    const fact = stored.findLast(({ id }) => this.project.shelf.get(id));
    if (!fact)
      throw new Failure(`The agent has stored nothing in this conversation. See all with ${hintFor('showMemory')}.`);
    const restored = (await this.project.open()).facts.takeBack(fact.id);
    chats.tell('info', `Taken back: ${fact.text}${restored ? `\nThis holds: ${restored.text}` : ''}`);
  }

  openConversation(id: string): void {
    this.around.chats.switchTo(id);
    this.host.focus('chat');
  }

  async forget(): Promise<void> {
    const { chats, checkpoints } = this.around;
    const memory = await this.project.open();
    // Closing one may file its draft under it, so they are closed first.
    for (const { conversation } of chats.sessions) if (conversation.events.length) chats.forget(conversation.id);
    checkpoints.forgetRequests();
    memory.forget();
    chats.turns++;
    this.host.toast('The project is forgotten.');
  }

  /** A failure here costs only a better answer later, and the index reports its own. */
  private refresh(): void {
    const { project, around } = this;
    if (!project.isOn || !(project.hasFacts || this.tab)) return;
    const run = async () => {
      const memory = await project.open();
      if (around.indexing.files !== undefined) await memory.scan();
      this.host.display.invalidate();
      await memory.vectors.catchUp();
    };
    this.refreshing = this.refreshing.then(run).catch(() => {});
  }
}
