import type { Conversation } from '../../../agent/conversation.ts';
import type { AgentEvent, NoticeLevel } from '../../../agent/events.ts';
import type { Plan } from '../../../agent/plan/plan.ts';
import type { Skills } from '../../../agent/skills/skills.ts';
import type { Background } from '../../../agent/tools/run/background.ts';
import { Debounce } from '../../../services/debounce.ts';
import type { Model } from '../../../services/models/types.ts';
import type { Permissions } from '../../../services/settings/permissions.ts';
import type { ConversationStore } from '../../../services/store/conversations.ts';
import type { PlanStore } from '../../../services/store/plans.ts';
import type { PromptHistory } from '../../../services/store/prompt-history.ts';
import type { FileChip } from '../editor/editor-pane.ts';
import type { Connection } from '../models/connection.ts';
import type { SetupPanel } from '../models/setup-panel.ts';
import type { Host } from '../pane.ts';
import { ChatPane } from './chat-pane.ts';
import { Composer } from './composer.ts';
import { ChatSession } from './session.ts';

/** The project's conversations, as the app provides them. */
export interface ConversationSource {
  store: ConversationStore;
  history: PromptHistory;
  plans: PlanStore<Plan>;
  permissions: Permissions;
  background: Background;
  skills: Skills;
  /** Opens a stored conversation by its id, or starts one with some events. */
  open(from: string | AgentEvent[] | undefined, warn: (message: string) => void): Conversation;
  systemPromptNames(): string[];
  chooseSystemPrompt(name: string): string;
  warmUp: boolean;
}

/** The rest of the workspace, as the chats see it. */
export interface Neighbours {
  chip(): FileChip | undefined;
  fileNames(): Promise<string[]>;
  onChange(event: AgentEvent | undefined, onScreen: boolean): void;
}

const SETTLED_MS = 700;
const COLD_AFTER_MS = 5 * 60_000;

/** The open conversations of a project: one on screen, and any number working in the background. */
export class Chats {
  pane: ChatPane;
  /** Counts the moments at which the stored list may have changed. */
  turns = 0;
  /** For when the prompt may change again at once, as when modes are stepped through. */
  readonly warmUpSoon = new Debounce(() => this.warmUp(), SETTLED_MS);
  private panes: ChatPane[] = [];
  private lastUsedAt = 0;

  constructor(
    private readonly source: ConversationSource,
    private readonly connection: Connection,
    private readonly setup: SetupPanel,
    private readonly neighbours: Neighbours,
    private readonly host: Host,
    firstId?: string,
  ) {
    this.pane = this.createPane(firstId);
  }

  get session(): ChatSession {
    return this.pane.session;
  }

  get sessions(): ChatSession[] {
    return this.panes.map(({ session }) => session);
  }

  sessionOf(id: string): ChatSession | undefined {
    return this.sessions.find(({ conversation }) => conversation.id === id);
  }

  /** What the user asks for is shown to them, wherever they had scrolled to. */
  tell(level: NoticeLevel, text: string): void {
    this.pane.transcript.following = true;
    this.session.notify(level, text);
  }

  setModel(model: Model | undefined): void {
    for (const session of this.sessions) session.setModel(model);
    void this.warmUp();
  }

  /** `from` is a stored conversation's id, or the events that a new one starts with. */
  switchTo(from?: string | AgentEvent[]): void {
    const previous = this.pane;
    const open = this.panes.find(({ session }) => session.conversation.id === from);
    this.pane = open ?? this.createPane(from);
    if (!open) {
      this.host.attempt(() => this.session.conversation.setMode(previous.session.conversation.mode));
      this.session.setModel(this.connection.model);
    }
    // One that was never stored cannot be found again, so its draft moves on.
    if (
      previous !== this.pane &&
      previous.session.conversation.events.length === 0 &&
      !previous.session.conversation.busy
    ) {
      this.remove(previous);
      if (previous.composer.text) this.pane.composer.restore(previous.composer.text);
    }
    this.neighbours.onChange(undefined, true);
    // The next message may follow at once, and then needs no warm-up.
    setImmediate(() => this.warmUp());
  }

  /** Closes a conversation that is about to be deleted. */
  forget(id: string): void {
    const pane = this.panes.find(({ session }) => session.conversation.id === id);
    pane?.session.conversation.discard();
    if (pane === this.pane) this.switchTo();
    if (pane) this.remove(pane);
  }

  /** Never while another conversation works, whose cache it would evict. */
  async warmUp(): Promise<void> {
    this.lastUsedAt = performance.now();
    if (!this.source.warmUp || !this.connection.model || this.sessions.some(({ conversation }) => conversation.busy))
      return;
    await this.session.warmUp();
    await this.connection.afterUse(false);
  }

  /** Keeps text for Up to recall, so that clearing a draft or quitting loses nothing. */
  remember(text: string, { conversation } = this.session): void {
    if (text.trim()) this.host.attempt(() => this.source.history.add(text, conversation.id));
  }

  close(): void {
    for (const { session, composer } of this.panes) {
      session.close();
      this.remember(composer.text, session);
    }
  }

  private remove(pane: ChatPane): void {
    pane.session.close();
    this.panes = this.panes.filter((other) => other !== pane);
  }

  private createPane(from?: string | AgentEvent[]): ChatPane {
    const { source, neighbours, host } = this;
    const warnings: string[] = [];
    const conversation = source.open(from, (text) => warnings.push(text));
    const names = { files: neighbours.fileNames, skills: () => source.skills.library.load().skills };
    const composer = new Composer(() => source.history.recent(), names, host.display.invalidate);
    const listener = {
      onChange: (event?: AgentEvent) => this.onChange(conversation, event),
      onUnsent: (texts: string[]) => composer.restore(texts.join('\n')),
    };
    const session = new ChatSession(
      conversation,
      listener,
      typeof from === 'string' ? source.store.find(from).title : undefined,
    );
    session.items.push(...warnings.map((text) => ({ kind: 'notice', level: 'warning', text }) as const));
    const around = {
      setup: this.setup,
      chip: neighbours.chip,
      skills: names.skills,
      // After a long pause the server may have unloaded the model, or served someone else.
      onTyping: () => performance.now() - this.lastUsedAt > COLD_AFTER_MS && this.warmUp(),
      remember: (text: string) => this.remember(text, session),
    };
    const pane = new ChatPane(session, composer, around, host);
    this.panes.push(pane);
    return pane;
  }

  private onChange(conversation: Conversation, event?: AgentEvent): void {
    if (event?.type === 'phase' && (event.phase === 'reading' || event.phase === 'idle')) this.turns++;
    if (event?.type === 'reply') {
      this.lastUsedAt = performance.now();
      void this.connection.afterUse(true);
    }
    this.neighbours.onChange(event, conversation === this.session.conversation);
    this.host.display.invalidate();
  }
}
