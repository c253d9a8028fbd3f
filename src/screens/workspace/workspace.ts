import { codeOf, Failure, messageOf } from '../../services/errors.ts';
import type { ModelChooser } from '../../services/models/model-chooser.ts';
import type { PromptHistory } from '../../services/store/prompt-history.ts';
import type { Painter } from '../terminal/canvas.tsx';
import { Display } from '../terminal/display.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { showMenu } from '../widgets/menu.tsx';
import { pick } from '../widgets/picker.tsx';
import { Chats, type ConversationSource } from './chat/chats.ts';
import { Composer } from './chat/composer.ts';
import { COMMANDS, type CommandId, type Handlers, hintFor, routesTo } from './commands.ts';
import { Connection } from './models/connection.ts';
import { ModelActions } from './models/model-actions.ts';
import { SetupPanel } from './models/setup-panel.ts';
import { helpText } from './reports.ts';
import { StatusLine } from './status-line.ts';
import { workspaceView } from './workspace-view.tsx';

const QUIT_OFFER = `Press ${hintFor('cancel')} again to quit.`;

/** The workspace screen: it joins the panes to the command table, and routes each key. */
export class Workspace {
  private readonly display = new Display();
  private readonly composer = new Composer(() => this.history.recent());
  private readonly connection: Connection;
  private readonly models: ModelActions;
  private readonly chats: Chats;
  private readonly status: StatusLine;
  private readonly handlers = this.createHandlers();

  constructor(
    chooser: ModelChooser,
    private readonly history: PromptHistory,
    source: ConversationSource,
    firstId?: string,
  ) {
    this.connection = new Connection(chooser, {
      onModel: (model) => {
        this.chats.session.setModel(model);
        this.display.invalidate();
      },
      notify: (level, text) => this.chats.session.notify(level, text),
    });
    this.models = new ModelActions(this.connection, this.display, (text) => this.chats.tell('info', text));
    const setup = new SetupPanel(this.connection, this.models, (action) => this.attempt(action));
    this.chats = new Chats(source, this.connection, this.composer, setup, this.display, firstId);
    this.status = new StatusLine(this.connection, () => this.chats.session, this.display.invalidate);
  }

  start(project: string): void {
    const chat: Painter = { paint: (width, height) => this.chats.pane.paint(width, height) };
    this.display.terminal.start();
    process.on('exit', () => {
      this.chats.session.close();
      this.remember(this.composer.text);
    });
    this.display.show({
      view: (width, height) => workspaceView({ project, chat, status: this.status, width, height }),
      onKey: (key) => this.attempt(() => this.onKey(key)),
    });
    // After the first frame, which should wait for nothing.
    setImmediate(() => this.connection.connect());
  }

  private onKey(key: Key): unknown {
    const command = COMMANDS.find((candidate) => candidate.key === key.name);
    if (command?.id !== 'cancel') this.status.message = undefined;
    if (this.chats.pane.intercept(key)) return undefined;
    if (command) return this.handlers[command.id]('');
    if (key.text) this.chats.session.onTyping();
    return key.name === 'enter' ? this.submit() : this.composer.onKey(key);
  }

  private submit(): unknown {
    const text = this.composer.text.trim();
    if (!text) return undefined;
    // A path such as /etc/hosts starts a message, not a command.
    const [, name, argument = ''] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(text) ?? [];
    const command = COMMANDS.find(({ slash }) => name && slash === name.toLowerCase());
    if (name && !command) throw new Failure(`There is no command /${name}. /help lists them.`);

    this.composer.take();
    setImmediate(() => this.remember(text));
    if (command) return this.handlers[command.id](argument);
    this.chats.pane.transcript.following = true;
    return this.chats.session.submit(text);
  }

  private createHandlers(): Handlers {
    return {
      palette: () => this.showPalette(),
      menu: () => this.showLeaderMenu(),
      help: () => this.chats.tell('info', helpText()),
      interrupt: () => this.interrupt(),
      cancel: () => this.cancel(),
      approve: () => this.chats.pane.answer('yes'),
      reject: () => this.chats.pane.answer('no'),
      nextMode: (name) => this.chats.setMode(name),
      newChat: () => this.chats.switchTo(),
      resume: (id) => this.chats.resume(id),
      model: (name) => this.models.chooseModel(name),
      endpoint: () => this.models.enterEndpoint(),
      pull: (name) => this.models.pull(name),
      think: (level) => this.models.setThinking(level),
      window: (size) => this.models.setWindow(size),
      systemPrompt: (name) => this.chats.chooseSystemPrompt(name),
      context: () => this.chats.showContext(),
      compact: () => this.chats.compact(),
      details: () => this.chats.pane.transcript.toggleDetails(),
      pageUp: () => this.chats.pane.scrollPages(-1),
      pageDown: () => this.chats.pane.scrollPages(1),
      latest: () => {
        this.chats.pane.transcript.following = true;
      },
      redraw: () => this.display.relayout(),
      suspend: () => this.display.terminal.suspend(),
      quit: () => process.exit(0),
    };
  }

  private async showPalette(): Promise<void> {
    const choices = COMMANDS.filter(({ id }) => id !== 'palette').map((command) => ({
      label: command.title,
      detail: routesTo(command).join('  '),
      value: command.id,
    }));
    const id = await pick(this.display, 'Commands', choices);
    if (id) await this.handlers[id]('');
  }

  private showLeaderMenu(): void {
    const entries = COMMANDS.flatMap(({ id, title, leader }) =>
      leader ? [{ key: leader, label: title, value: id }] : [],
    );
    showMenu<CommandId>(this.display, 'Menu', entries, (id) => this.attempt(() => this.handlers[id]('')));
  }

  private interrupt(): void {
    const { session } = this.chats;
    if (session.conversation.busy) session.conversation.interrupt();
    else session.returnQueue();
  }

  private cancel(): void {
    if (this.chats.session.conversation.busy) this.interrupt();
    else if (this.composer.text) this.remember(this.composer.take());
    else if (this.status.message === QUIT_OFFER) this.handlers.quit('');
    else this.status.message = QUIT_OFFER;
  }

  /** Keeps text for Up to recall, so that clearing a draft or quitting loses nothing. */
  private remember(text: string): void {
    if (text.trim()) this.attempt(() => this.history.add(text, this.chats.session.conversation.id));
  }

  /** An expected failure becomes a line in the chat. Anything else is a bug, and ends the program. */
  private async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Failure) && codeOf(error) === undefined) throw error;
      this.chats.tell('error', messageOf(error));
    }
    this.display.invalidate();
  }
}
