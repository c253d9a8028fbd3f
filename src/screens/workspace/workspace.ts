import path from 'node:path';
import type { NoticeLevel } from '../../agent/events.ts';
import { toRedo, turnToUndo } from '../../services/checkpoints/choosing.ts';
import { codeOf, Failure, messageOf } from '../../services/errors.ts';
import { cloneOnScreen } from '../git/remote-dialogs.ts';
import { pageView } from '../projects/page-view.tsx';
import { Pages } from '../projects/pages.ts';
import { Display } from '../terminal/display.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { showingFailure } from '../widgets/review.tsx';
import { askBidiMode } from './bidi-sample.ts';
import { draftPlan, setMode } from './chat/chat-commands.ts';
import { Clipboard } from './clipboard.ts';
import { showLeaderMenu, showPalette } from './command-dialogs.ts';
import { hasKeyOnPage, OVER_PAGES, PANE_OF } from './command-places.ts';
import type { CommandId, Handlers, Scope } from './commands.ts';
import { findFile, findText, type Place } from './finders.ts';
import { commandById, commandForKey, hintFor } from './keymap.ts';
import { Footer } from './layout/footer.ts';
import { workspaceView } from './layout/workspace-view.tsx';
import { showMcpServers } from './mcp-dialog.ts';
import type { OpenedProject } from './opened-project.ts';
import type { Host, Pane, PaneId } from './pane.ts';
import type { ProjectSpace } from './project-space.ts';
import type { SidebarTab } from './sidebar/sidebar.ts';
import { type ProjectSource, Spaces } from './spaces.ts';

/** The screen: it shows one project, routes each key, and runs the commands that concern more than one pane. */
export class Workspace implements Host {
  readonly display = new Display();
  private readonly clipboard = new Clipboard(this.display.terminal);
  private readonly footer = new Footer(
    () => this.scopes(),
    () => this.waiting(),
  );
  private readonly spaces: Spaces;
  private readonly pages: Pages;
  private readonly handlers = this.globalHandlers();
  private quitOffered = false;

  constructor(
    private readonly source: ProjectSource,
    first: OpenedProject,
  ) {
    this.spaces = new Spaces(source, first, this);
    this.pages = new Pages(source.projects, this.spaces, this);
  }

  get copied(): string {
    return this.clipboard.text;
  }

  async start(at: 'dashboard' | { file?: string }, warning?: string): Promise<void> {
    const { display, pages, space } = this;
    const file = at === 'dashboard' ? undefined : at.file;
    if (at === 'dashboard') await pages.showDashboard();
    display.terminal.start();
    process.on('exit', () => {
      for (const open of this.spaces.all) open.close();
    });
    this.spaces.applySettings();
    if (warning) this.report(warning, 'warning');
    if (file) space.layout.focus('editor');
    display.show({
      view: (...size) =>
        pages.top
          ? pageView(pages.parts, this.footer, ...size)
          : workspaceView(this.space.layout, this.space.parts, this.footer, ...size),
      onKey: (key) => this.attempt(() => this.onKey(key)),
    });
    setImmediate(() => this.attempt(() => space.start(file)));
  }

  toast(text: string): void {
    this.footer.message = text;
    this.display.invalidate();
  }

  /** An expected failure is shown. Anything else is a bug, and ends the program. */
  readonly attempt = async (action: () => unknown): Promise<void> => {
    try {
      const outcome = action();
      // A key that needs no waiting is drawn by the frame that is already due.
      if (!(outcome instanceof Promise)) return;
      await outcome;
    } catch (error) {
      if (!(error instanceof Failure) && codeOf(error) === undefined) throw error;
      this.report(messageOf(error), 'error');
    }
    this.display.drawSoon();
  };

  run(id: CommandId, argument = ''): unknown {
    const { scope } = commandById(id);
    const handler = { ...this.handlers, ...this.space.handlers, ...this.pages.handlers }[id];
    const pane = PANE_OF[scope];
    const isHere = this.scopes().includes(scope);
    if (scope === 'global' && !OVER_PAGES.has(id)) this.pages.close();
    if (!pane || (isHere && this.pages.top)) return handler(argument);
    this.pages.close();
    if (scope === 'files' || scope === 'chats' || scope === 'projects') this.space.sidebar.tab = scope;
    // The Git screen's commands act on what it shows, which it has first to read.
    if (pane === 'git' && !isHere) return this.space.git.showFor(scope).then(() => handler(argument));
    this.focus(pane);
    return handler(argument);
  }

  focus(pane: PaneId): void {
    this.pages.close();
    this.space.layout.focus(pane);
  }

  scopes(): Scope[] {
    return this.pane.scopes();
  }

  async copy(text: string): Promise<void> {
    this.toast(await this.clipboard.copy(text));
  }

  private get space(): ProjectSpace {
    return this.spaces.current;
  }

  private get pane(): Pane {
    return this.pages.top ?? this.space.pane();
  }

  private get isChatInUse(): boolean {
    return !this.pages.top && this.space.layout.focused === 'chat';
  }

  private report(text: string | undefined, level: NoticeLevel = 'info'): void {
    if (text && this.isChatInUse) this.space.chats.tell(level, text);
    else if (text) this.toast(text);
  }

  private onKey(key: Key): unknown {
    const { pane } = this;
    const command = commandForKey(key, [...pane.scopes(), 'global']);
    if (this.pages.top && command?.scope === 'global' && !hasKeyOnPage(command.id)) return undefined;
    this.quitOffered &&= command?.id === 'cancel' || command?.id === 'copy';
    this.footer.message = undefined;
    this.space.remembering.call();
    if (pane.intercept?.(key)) return undefined;
    return command ? this.run(command.id) : pane.onKey(key);
  }

  private globalHandlers(): Handlers<'global'> {
    const { display } = this;
    return {
      palette: () => this.runChosen('Commands'),
      help: () => this.runChosen('Keys and commands'),
      menu: () => showLeaderMenu(display, this.scopes(), (id) => this.attempt(() => this.run(id))),
      focusFiles: () => this.showList('files'),
      showGit: () => this.space.git.show(),
      showPlan: (request) => (request ? draftPlan(this.space.chats, request) : this.space.planTab.show()),
      showMemory: () => this.space.memory.show(),
      remember: (text) => this.space.memory.remember(text),
      showCheckpoints: () => this.space.git.showFor('checkpoints'),
      undoTurn: () => this.space.gitCommands.revert(turnToUndo),
      redoTurn: () => this.space.gitCommands.revert(toRedo),
      commitChanges: () => this.space.gitCommands.commitAgents(),
      clone: () => this.clone(),
      showChats: () => this.showList('chats'),
      showProjects: () => this.showList('projects'),
      showSkills: () => this.space.skills.show(),
      showDashboard: () => this.pages.showDashboard(),
      showHome: () => this.pages.showHome(),
      showSettings: () => this.pages.showHome('Settings'),
      focusGraph: () => this.focus('graph'),
      showIndex: () => this.space.indexTab.show(),
      focusEditor: () => this.focus('editor'),
      focusShell: () => this.focus('shell'),
      focusChat: () => this.focus('chat'),
      findFile: async () => this.openPlace(await findFile(display, this.space.files)),
      findSymbol: () => this.space.navigation.jumpToSymbol(),
      searchText: async () => this.openPlace(await findText(display, this.space.files)),
      save: () => this.space.editor.save(),
      toggleSidebar: () => this.space.layout.toggle('sidebar'),
      toggleGraph: () => this.space.layout.toggle('graph'),
      toggleEditor: () => this.space.layout.toggle('editor'),
      toggleShell: () => this.space.layout.toggle('shell'),
      toggleChat: () => this.space.layout.toggle('chat'),
      zoom: () => this.space.layout.toggleZoom(),
      grow: () => this.space.layout.resize(1),
      shrink: () => this.space.layout.resize(-1),
      layout: () => this.switchLayout(),
      approve: () => this.space.chats.pane.answer('yes'),
      reject: () => this.space.chats.pane.answer('no'),
      interrupt: () => this.space.chats.session.interrupt(),
      cancel: () => this.cancel(),
      nextMode: (name) => setMode(this.space.chats, name, display),
      model: (name) => this.space.models.chooseModel(name),
      endpoint: () => this.space.models.enterEndpoint(),
      profile: (name) => this.space.models.chooseProfile(name),
      enterKey: async () => this.report(await this.space.models.enterKey()),
      mcp: () => showMcpServers(display, this.space.project.mcp),
      dictate: () => this.space.voice.dictate(),
      speak: () => this.space.voice.speak(),
      pull: (name) => this.space.models.pull(name),
      embed: () => this.space.indexing.pullModel(),
      think: (level) => this.space.models.setThinking(level),
      window: (size) => this.space.models.setWindow(size),
      bidi: () => this.chooseBidi(),
      saveCopied: () => this.toast(this.clipboard.saveToFile()),
      redraw: () => display.redraw(),
      suspend: () => display.terminal.suspend(),
      quit: () => this.quit(),
    };
  }

  private async clone(): Promise<void> {
    const cloning = cloneOnScreen(this.display, path.dirname(this.space.project.path));
    const folder = await showingFailure(this.display, cloning);
    if (!folder) return;
    this.spaces.switchTo(await this.source.addClone(folder));
    this.pages.close();
  }

  private async runChosen(title: string): Promise<void> {
    const id = await showPalette(this.display, title, this.scopes());
    if (id) await this.run(id);
  }

  private showList(tab: SidebarTab): void {
    this.space.sidebar.show(tab);
    this.focus('sidebar');
  }

  private async openPlace(place?: Place): Promise<void> {
    if (place) await this.space.editor.open(place.file, place.line);
  }

  private switchLayout(): void {
    const { layout, project } = this.space;
    layout.arrangement = layout.isSplit ? 'tabs' : 'split';
    project.settings.set('layout', layout.arrangement, 'project');
    this.display.relayout();
  }

  private async chooseBidi(): Promise<void> {
    const mode = await askBidiMode(this.display);
    if (!mode) return;
    this.space.project.settings.remember('bidi', mode);
    this.spaces.settingChanged('bidi');
  }

  /** A request for approval that is out of sight. */
  private waiting(): string | undefined {
    const { chats } = this.space;
    if (chats.session.approval && !this.isChatInUse) return `The agent needs an answer: ${hintFor('focusChat')}`;
    if (chats.sessions.some((session) => session.approval && session !== chats.session)) {
      return `Another chat needs an answer: ${hintFor('showChats')}`;
    }
    const other = this.spaces.all.find(
      (space) => space !== this.space && space.chats.sessions.some((one) => one.approval),
    );
    return other && `${other.project.name} needs an answer: ${hintFor('showProjects')}`;
  }

  private cancel(): unknown {
    const { chats } = this.space;
    const { composer } = chats.pane;
    if (chats.session.conversation.busy) return chats.session.interrupt();
    if (composer.text && this.isChatInUse) return chats.remember(composer.take());
    if (this.quitOffered) return this.quit();
    this.quitOffered = true;
    return this.toast(`Press ${hintFor('cancel')} again to quit.`);
  }

  private async quit(): Promise<void> {
    if (!(await this.spaces.mayQuit())) return;
    await this.display.holdingKeys(Promise.all(this.spaces.all.map(({ project }) => project.mcp.close())));
    process.exit(0);
  }
}
