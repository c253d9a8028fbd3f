import { Failure } from '../../../services/errors.ts';
import { PERMISSION_MODES, SETTINGS } from '../../../services/settings/schema.ts';
import { parseSetting } from '../../../services/settings/values.ts';
import { localTime } from '../../../services/text/wording.ts';
import type { Display } from '../../terminal/display.ts';
import { pick } from '../../widgets/picker.tsx';
import type { Handlers } from '../commands.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import type { Chats, ConversationSource } from './chats.ts';
import type { MessageActions } from './message-actions.ts';
import { editPermissions } from './permissions-dialog.ts';
import { contextReport, costReport } from './reports.ts';

const INIT_REQUEST = `Look through this project, then write AGENTS.md, or improve it if it exists. In under 30 lines, give \
the commands to build, test and lint, the layout, and the conventions that a newcomer would miss. State only what you have seen.`;

export function chatHandlers(
  chats: Chats,
  messages: MessageActions,
  source: ConversationSource,
  host: Host,
): Omit<Handlers<'chat'>, 'takeBack' | 'trace'> {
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

  async function stopProcess(): Promise<void> {
    const choices = source.background.running.map((value) => ({ label: `${value.id}  ${value.command}`, value }));
    if (choices.length === 0) throw new Failure('The agent has no process in the background.');
    await (await pick(host.display, 'Stop a background process', choices))?.stop();
  }

  function showContext(): void {
    const { context, conversation } = chats.session;
    if (!context) throw new Failure('No model is connected.');
    chats.tell('info', contextReport(conversation.breakdown(), context.window));
  }

  function applyNearest(): void {
    const edits = chats.session.conversation.nearest;
    if (!edits) throw new Failure('The latest turn left no try to apply.');
    chats.session.submit({ text: 'Apply the nearest try.', edits });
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
    permissions: () => editPermissions(host.display, source.permissions),
    processes: stopProcess,
    rewind: () => messages.chooseRewind(),
    init: () => chats.session.submit({ text: INIT_REQUEST, typed: '' }),
    systemPrompt: chooseSystemPrompt,
    context: showContext,
    cost: () => chats.tell('info', costReport(chats.session.conversation.events)),
    nearest: applyNearest,
    compact,
  };
}

/** Sets the mode that was named, or the next one. The round goes on past a mode that is refused. */
export async function setMode(chats: Chats, typed: string, display: Display): Promise<void> {
  const { conversation } = chats.session;
  const next = PERMISSION_MODES[(PERMISSION_MODES.indexOf(conversation.mode) + 1) % PERMISSION_MODES.length];
  const mode = parseSetting(SETTINGS.permissionMode, typed || next, '/mode');
  try {
    await display.holdingKeys(conversation.setMode(mode));
  } catch (error) {
    if (!typed) await conversation.setMode('default');
    throw error instanceof Failure ? new Failure(`Mode ${mode} is refused. ${error.message}`) : error;
  }
  if (mode !== 'plan' && conversation.planner.isWaiting)
    chats.tell('info', `Nothing is changed or run while the plan waits: ${hintFor('showPlan')}`);
  // A new conversation's prompt differs in plan mode.
  if (conversation.events.length === 0) chats.warmUpSoon.call();
}

export async function draftPlan(chats: Chats, request: string): Promise<void> {
  await chats.session.conversation.setMode('plan');
  chats.pane.send(request);
}
