import { Failure } from '../../../services/errors.ts';
import { PERMISSION_MODES, SETTINGS } from '../../../services/settings/schema.ts';
import { parseSetting } from '../../../services/settings/settings.ts';
import { localTime } from '../../../services/text/wording.ts';
import { pick } from '../../widgets/picker.tsx';
import type { Handlers } from '../commands.ts';
import type { Host } from '../pane.ts';
import type { Chats, ConversationSource } from './chats.ts';
import type { MessageActions } from './message-actions.ts';
import { contextReport, costReport } from './reports.ts';

const INIT_REQUEST = `Look through this project, then write AGENTS.md, or improve it if it exists. In under 30 lines, give \
the commands to build, test and lint, the layout, and the conventions that a newcomer would miss. State only what you have seen.`;

export function chatHandlers(
  chats: Chats,
  messages: MessageActions,
  source: ConversationSource,
  host: Host,
): Handlers<'chat'> {
  async function resume(typed: string): Promise<void> {
    const choices = source.store
      .list()
      .map(({ id, title, updatedAt }) => ({ label: title, detail: localTime(updatedAt), value: id }));
    if (choices.length === 0) throw new Failure('This project has no earlier conversation.');
    const id = typed ? source.store.find(typed).id : await pick(host.display, 'Resume', choices);
    if (id) chats.switchTo(id);
  }

  async function chooseSystemPrompt(typed: string): Promise<void> {
    const choices = source.systemPromptNames().map((name) => ({ label: name, value: name }));
    const name = typed || (await pick(host.display, 'System prompt', choices));
    if (!name) return;
    chats.session.conversation.setSystemPrompt(source.chooseSystemPrompt(name));
    chats.tell('info', `System prompt for this project: ${name}`);
    await chats.warmUp();
  }

  function showContext(): void {
    const { context, conversation } = chats.session;
    if (!context) throw new Failure('No model is connected.');
    chats.tell('info', contextReport(conversation.breakdown(), context.window));
  }

  async function compact(): Promise<void> {
    await chats.session.perform((conversation) => conversation.compact());
    await chats.warmUp();
  }

  return {
    stop: () => chats.session.interrupt(),
    newline: () => chats.pane.composer.onKey({ name: 'paste', text: '\n' }),
    review: () => chats.pane.transcript.moveSelection(-1),
    details: () => chats.pane.toggleDetails(),
    pageUp: () => chats.pane.scrollPages(-1),
    pageDown: () => chats.pane.scrollPages(1),
    latest: () => chats.pane.transcript.endSelection(),
    dropFile: () => chats.pane.dropChip(),
    newChat: () => chats.switchTo(),
    resume,
    copyLatest: () => messages.copy(),
    retry: () => messages.regenerate(),
    rewind: () => messages.chooseRewind(),
    init: () => chats.session.submit({ text: INIT_REQUEST, typed: '' }),
    systemPrompt: chooseSystemPrompt,
    context: showContext,
    cost: () => chats.tell('info', costReport(chats.session.conversation.events)),
    compact,
  };
}

/** Sets the mode that was named, or the next one. */
export function setMode({ session: { conversation } }: Chats, typed: string): void {
  const next = PERMISSION_MODES[(PERMISSION_MODES.indexOf(conversation.mode) + 1) % PERMISSION_MODES.length];
  conversation.setMode(parseSetting(SETTINGS.permissionMode, typed || next, '/mode'));
}
