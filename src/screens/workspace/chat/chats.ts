import type { Conversation } from '../../../agent/conversation.ts';
import type { NoticeLevel } from '../../../agent/events.ts';
import { Failure } from '../../../services/errors.ts';
import { PERMISSION_MODES, SETTINGS } from '../../../services/settings/schema.ts';
import { parseSetting } from '../../../services/settings/settings.ts';
import type { ConversationSummary } from '../../../services/store/conversations.ts';
import { localTime } from '../../../services/text/wording.ts';
import type { Display } from '../../terminal/display.ts';
import { pick } from '../../widgets/picker.tsx';
import { hintFor } from '../commands.ts';
import type { Connection } from '../models/connection.ts';
import type { SetupPanel } from '../models/setup-panel.ts';
import { contextReport } from '../reports.ts';
import { ChatPane } from './chat-pane.ts';
import type { Composer } from './composer.ts';
import { ChatSession } from './session.ts';

/** The project's conversations, as the app provides them. */
export interface ConversationSource {
  /** Without an id it starts one. */
  open(id: string | undefined, warn: (message: string) => void): Conversation;
  list(): ConversationSummary[];
  find(id: string): ConversationSummary;
  systemPromptNames(): string[];
  chooseSystemPrompt(name: string): string;
  warmUp: boolean;
}

/** The conversation on screen, and what the user can do with it. */
export class Chats {
  pane: ChatPane;

  constructor(
    private readonly source: ConversationSource,
    private readonly connection: Connection,
    private readonly composer: Composer,
    private readonly setup: SetupPanel,
    private readonly display: Display,
    firstId?: string,
  ) {
    this.pane = this.createPane(firstId);
  }

  get session(): ChatSession {
    return this.pane.session;
  }

  /** What the user asks for is shown to them, wherever they had scrolled to. */
  tell(level: NoticeLevel, text: string): void {
    this.pane.transcript.following = true;
    this.session.notify(level, text);
  }

  switchTo(id?: string): void {
    this.requireIdle();
    const previous = this.session;
    this.pane = this.createPane(id);
    this.session.conversation.setMode(previous.conversation.mode);
    previous.close();
    this.session.setModel(this.connection.model);
  }

  async resume(typed: string): Promise<void> {
    this.requireIdle();
    const choices = this.source
      .list()
      .map(({ id, title, updatedAt }) => ({ label: title, detail: localTime(updatedAt), value: id }));
    if (choices.length === 0) throw new Failure('This project has no earlier conversation.');
    const id = typed ? this.source.find(typed).id : await pick(this.display, 'Resume', choices);
    if (id) this.switchTo(id);
  }

  setMode(typed: string): void {
    const { conversation } = this.session;
    const next = PERMISSION_MODES[(PERMISSION_MODES.indexOf(conversation.mode) + 1) % PERMISSION_MODES.length];
    conversation.setMode(parseSetting(SETTINGS.permissionMode, typed || next, '/mode'));
  }

  async chooseSystemPrompt(typed: string): Promise<void> {
    const choices = this.source.systemPromptNames().map((name) => ({ label: name, value: name }));
    const name = typed || (await pick(this.display, 'System prompt', choices));
    if (!name) return;
    this.session.conversation.setSystemPrompt(this.source.chooseSystemPrompt(name));
    this.tell('info', `System prompt for this project: ${name}`);
    await this.session.warmUp();
  }

  showContext(): void {
    const { context, conversation } = this.session;
    if (!context) throw new Failure('No model is connected.');
    this.tell('info', contextReport(conversation.breakdown(), context.window));
  }

  async compact(): Promise<void> {
    this.requireIdle();
    await this.session.compact();
  }

  private requireIdle(): void {
    if (this.session.conversation.busy)
      throw new Failure(`The agent is working. Wait, or press ${hintFor('interrupt')}.`);
  }

  private createPane(id?: string): ChatPane {
    const warnings: string[] = [];
    const conversation = this.source.open(id, (text) => warnings.push(text));
    const listener = {
      onChange: this.display.invalidate,
      onModelUsed: (answered: boolean) => void this.connection.afterUse(answered),
      onUnsent: (texts: string[]) => this.composer.restore(texts.join('\n')),
    };
    const session = new ChatSession(conversation, listener, this.source.warmUp);
    for (const text of warnings) session.notify('warning', text);
    return new ChatPane(session, this.composer, this.setup, this.display.invalidate);
  }
}
