import type { TranscriptItem } from '../../../agent/transcript.ts';
import { Failure } from '../../../services/errors.ts';
import { oneLine } from '../../../services/text/wording.ts';
import { codeBlocksOf } from '../../widgets/markdown/markdown.ts';
import { pick } from '../../widgets/picker.tsx';
import type { Handlers } from '../commands.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import type { Chats } from './chats.ts';

/** What can be done with the selected message; with none selected, with the latest answer. */
export class MessageActions {
  readonly handlers: Handlers<'review'> = {
    foldItem: () => this.chats.pane.transcript.toggle(this.index()),
    copyItem: () => this.copy(),
    copyCode: () => this.copyCode(),
    regenerate: () => this.regenerate(),
    editMessage: () => this.edit(),
    openItem: () => this.openFile(),
    endReview: () => this.chats.pane.transcript.endSelection(),
  };

  constructor(
    private readonly chats: Chats,
    private readonly open: (file: string) => Promise<void>,
    private readonly host: Host,
  ) {}

  async copy(): Promise<void> {
    const item = this.item();
    await this.host.copy(item.kind === 'tool' ? (item.diff?.lines.join('\n') ?? item.output) : item.text);
  }

  regenerate(): void {
    const { text } = this.branch();
    this.chats.pane.send(text);
  }

  private edit(): void {
    const { text } = this.branch();
    this.chats.pane.composer.restore(text);
  }

  /** Goes on in a copy that ends just before the message to which the selection belongs, so that nothing is lost. */
  private branch(): { text: string } {
    const { items, conversation } = this.chats.session;
    if (conversation.busy) throw new Failure(`The agent is working. Wait, or press ${hintFor('interrupt')}.`);
    const upTo = this.chats.pane.transcript.selected ?? items.length;
    const earlier = items.slice(0, upTo + 1).filter((item) => item.kind === 'user').length;
    const message = conversation.events.filter((event) => event.type === 'user')[earlier - 1];
    if (!message) throw new Failure('There is no message to go back to.');

    const position = conversation.events.indexOf(message);
    const hasEdits = conversation.events
      .slice(position)
      .some((event) => event.type === 'tool_result' && event.ok && event.file);
    this.chats.pane.transcript.endSelection();
    this.chats.switchTo(conversation.events.slice(0, position));
    this.host.toast(`The earlier version stays under Chats.${hasEdits ? ' Its edits are still in the files.' : ''}`);
    return message;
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
    return this.open(file);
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
