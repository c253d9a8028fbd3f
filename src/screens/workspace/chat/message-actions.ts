import { turnsIn } from '../../../agent/context/undo-news.ts';
import type { UserEvent } from '../../../agent/events.ts';
import type { TranscriptItem } from '../../../agent/transcript.ts';
import { Failure } from '../../../services/errors.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import { oneLine } from '../../../services/text/wording.ts';
import { codeBlocksOf } from '../../widgets/markdown/markdown.ts';
import { decide } from '../../widgets/menu.tsx';
import { pick } from '../../widgets/picker.tsx';
import type { Handlers } from '../commands.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import type { Chats } from './chats.ts';
import { requestBehind } from './session.ts';

export interface MessageSurroundings {
  open(file: string): Promise<void>;
  /** Undoes some turns after a preview. False when the user went back. */
  undo(turns: string[], title: string): Promise<boolean>;
}

const REWINDS = [
  { key: 'b', label: 'Both the code and the conversation', value: { code: true, conversation: true } },
  { key: 'c', label: 'The code alone', value: { code: true, conversation: false } },
  { key: 'v', label: 'The conversation alone', value: { code: false, conversation: true } },
];

/** What can be done with the selected message; with none selected, with the latest answer. */
export class MessageActions {
  readonly handlers: Handlers<'review'> = {
    foldItem: () => this.chats.pane.transcript.toggle(this.index()),
    copyItem: () => this.copy(),
    copyCode: () => this.copyCode(),
    regenerate: () => this.regenerate(),
    editMessage: () => this.edit(),
    rewindHere: () => this.rewind(this.message()),
    openItem: () => this.openFile(),
    endReview: () => this.chats.pane.transcript.endSelection(),
  };

  constructor(
    private readonly chats: Chats,
    private readonly around: MessageSurroundings,
    private readonly host: Host,
  ) {}

  async copy(): Promise<void> {
    const item = this.item();
    await this.host.copy(item.kind === 'tool' ? (item.diff?.lines.join('\n') ?? item.output) : item.text);
  }

  regenerate(): void {
    const message = this.message();
    this.branch(message);
    this.chats.session.submit(requestBehind(message) ?? { text: message.text });
  }

  async chooseRewind(): Promise<void> {
    const messages = this.messages().toReversed();
    if (messages.length === 0) throw new Failure('There is no message to go back to.');
    const choices = messages.map((value) => ({ label: oneLine(value.text, 200), value }));
    const message = await pick(this.host.display, 'Rewind to before', choices);
    if (message) await this.rewind(message);
  }

  private async rewind(message: UserEvent): Promise<void> {
    const { events } = this.chats.session.conversation;
    const before = `before "${stripControls(oneLine(message.text, 50))}"`;
    const wanted = await decide(this.host.display, {
      title: 'Rewind',
      text: `What goes back to ${before}?`,
      entries: REWINDS,
    });
    const turns = turnsIn(events.slice(events.indexOf(message)));
    if (!wanted || (wanted.code && !(await this.around.undo(turns, `Undo back to ${before}`)))) return;
    if (wanted.conversation) this.edit(message, wanted.code);
    else this.chats.pane.transcript.endSelection();
  }

  private edit(message = this.message(), isUndone = false): void {
    this.branch(message, isUndone);
    this.chats.pane.composer.restore(message.text);
  }

  private messages(): UserEvent[] {
    const { conversation } = this.chats.session;
    if (conversation.busy) throw new Failure(`The agent is working. Wait, or press ${hintFor('interrupt')}.`);
    return conversation.events.filter((event) => event.type === 'user');
  }

  /** The one to which the selection belongs. */
  private message(): UserEvent {
    const { items } = this.chats.session;
    const upTo = this.chats.pane.transcript.selected ?? items.length;
    const earlier = items.slice(0, upTo + 1).filter((item) => item.kind === 'user').length;
    const message = this.messages()[earlier - 1];
    if (!message) throw new Failure('There is no message to go back to.');
    return message;
  }

  /** Goes on in a copy that ends just before a message, so that nothing is lost. */
  private branch(message: UserEvent, isUndone = false): void {
    const { conversation } = this.chats.session;
    const position = conversation.events.indexOf(message);
    const hasEdits = conversation.events
      .slice(position)
      .some((event) => event.type === 'tool_result' && event.checkpoint);
    this.chats.pane.transcript.endSelection();
    this.chats.switchTo(conversation.events.slice(0, position));
    const notes = [
      'The earlier version stays under Chats.',
      hasEdits && !isUndone && 'Its edits are still in the files.',
      !hasEdits && isUndone && 'It had made no edits.',
    ];
    this.host.toast(notes.filter(Boolean).join(' '));
  }

  private async copyCode(): Promise<void> {
    const item = this.item();
    const blocks = item.kind === 'tool' ? [] : codeBlocksOf(item.text);
    if (blocks.length === 0) throw new Failure('That has no code block.');
    const choices = blocks.map((code) => ({ label: oneLine(code, 70), value: code }));
    const code = blocks.length === 1 ? blocks[0] : await pick(this.host.display, 'Copy a code block', choices);
    if (code !== undefined) await this.host.copy(code);
  }

  private openFile(): Promise<void> {
    const item = this.item();
    const file = item.kind === 'tool' ? (item.file ?? item.call.arguments.path) : undefined;
    if (typeof file !== 'string') throw new Failure('That names no file.');
    return this.around.open(file);
  }

  private index(): number {
    return (
      this.chats.pane.transcript.selected ?? this.chats.session.items.findLastIndex(({ kind }) => kind === 'answer')
    );
  }

  private item(): TranscriptItem {
    const item = this.chats.session.items[this.index()];
    if (!item) throw new Failure('There is no reply yet.');
    return item;
  }
}
