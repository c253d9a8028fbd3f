import path from 'node:path';
import { toRedo, turnToUndo } from '../../services/checkpoints/choosing.ts';
import { codeOf, Failure, messageOf } from '../../services/errors.ts';
import type { Project } from '../../services/store/projects.ts';
import { cloneOnScreen } from '../git/remote-dialogs.ts';
import { setBidiMode } from '../terminal/bidi.ts';
import { Display } from '../terminal/display.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { showingFailure } from '../widgets/review.tsx';
import { askBidiMode } from './bidi-sample.ts';
import { draftPlan, setMode } from './chat/chat-commands.ts';
import { Clipboard } from './clipboard.ts';
import { showLeaderMenu, showPalette } from './command-dialogs.ts';
import type { CommandId, Handlers, Scope } from './commands.ts';
import { findFile, findText, type Place } from './finders.ts';
import { commandById, commandForKey, hintFor, rebind } from './keymap.ts';
import { Footer } from './layout/footer.ts';
import { workspaceView } from './layout/workspace-view.tsx';
import type { Host, PaneId } from './pane.ts';
import { type OpenedProject, ProjectSpace } from './project-space.ts';
import type { SidebarTab } from './sidebar/sidebar.ts';

export interface ProjectSource {
  list(): Project[];
  addClone(path: string): Promise<Project>;
  open(path: string): OpenedProject;
}

/** The pane that a command works on, which takes the focus when the command comes from elsewhere. */
const PANE_OF: Record<Exclude<Scope, 'global'>, PaneId> = {
  chat: 'chat',
  review: 'chat',
  sidebar: 'sidebar',
  files: 'sidebar',
  chats: 'sidebar',
  projects: 'sidebar',
  graph: 'graph',
  editor: 'editor',
  text: 'editor',
  code: 'editor',
  diff: 'editor',
  proposal: 'editor',
  preview: 'editor',
  index: 'editor',
  plan: 'editor',
  memory: 'editor',
  facts: 'editor',
  proposals: 'editor',
  shell: 'shell',
  git: 'git',
  noGit: 'git',
  remote: 'git',
  changes: 'git',
  conflict: 'git',
  branches: 'git',
  checkpoints: 'git',
};

/** The screen: it shows one project, routes each key, and runs the commands that concern more than one pane. */
export class Workspace implements Host {
  readonly display = new Display();
  private readonly clipboard = new Clipboard(this.display.terminal);
  private readonly footer = new Footer(
    () => this.space.pane().scopes(),
    () => this.waiting(),
  );
  private readonly spaces = new Map<string, ProjectSpace>();
  private readonly handlers = this.globalHandlers();
  private space: ProjectSpace;
  private quitOffered = false;

  constructor(
    private readonly projects: ProjectSource,
    first: OpenedProject,
  ) {
    this.space = this.createSpace(first);
  }

  get copied(): string {
    return this.clipboard.text;
  }

  start(file?: string): void {
    this.display.terminal.start();
    process.on('exit', () => {
      for (const space of this.spaces.values()) space.close();
    });
    this.applySettings();
    if (file) this.space.layout.focus('editor');
    this.display.show({
      view: (width, height) => workspaceView(this.space.layout, this.space.parts, this.footer, width, height),
      onKey: (key) => this.attempt(() => this.onKey(key)),
    });
    setImmediate(() => this.attempt(() => this.space.start(file)));
  }

  showProjects(): void {
    this.showList('projects');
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
      if (this.space.layout.focused === 'chat') this.space.chats.tell('error', messageOf(error));
      else this.toast(messageOf(error));
    }
    this.display.drawSoon();
  };

  run(id: CommandId, argument = ''): unknown {
    const { scope } = commandById(id);
    const handler = { ...this.handlers, ...this.space.handlers }[id];
    if (scope === 'files' || scope === 'chats' || scope === 'projects') this.space.sidebar.tab = scope;
    // The Git screen's commands act on what it shows, which it has first to read.
    const isElsewhere = scope !== 'global' && PANE_OF[scope] === 'git' && !this.space.pane().scopes().includes(scope);
    if (isElsewhere) return this.space.git.showFor(scope).then(() => handler(argument));
    if (scope !== 'global') this.focus(PANE_OF[scope]);
    return handler(argument);
  }

  focus(pane: PaneId): void {
    this.space.layout.focus(pane);
  }

  async copy(text: string): Promise<void> {
    this.toast(await this.clipboard.copy(text));
  }

  private onKey(key: Key): unknown {
    const pane = this.space.pane();
    const command = commandForKey(key, [...pane.scopes(), 'global']);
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
      menu: () => showLeaderMenu(display, this.space.pane().scopes(), (id) => this.attempt(() => this.run(id))),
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
      showProjects: () => this.showProjects(),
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

  private createSpace(project: OpenedProject): ProjectSpace {
    const switcher = { list: () => this.projects.list(), switchTo: (other: Project) => this.switchTo(other) };
    const space = new ProjectSpace(project, switcher, this);
    this.spaces.set(project.id, space);
    return space;
  }

  private async clone(): Promise<void> {
    const cloning = cloneOnScreen(this.display, path.dirname(this.space.project.path));
    const folder = await showingFailure(this.display, cloning);
    if (folder) this.switchTo(await this.projects.addClone(folder));
  }

  private switchTo({ id = '', path: folder }: { id?: string; path: string }): void {
    const known = this.spaces.get(id);
    this.space.sidebar.show('files');
    this.space = known ?? this.createSpace(this.projects.open(folder));
    this.applySettings();
    if (!known) this.attempt(() => this.space.start());
  }

  private applySettings(): void {
    const { settings } = this.space.project;
    const own = settings.entries().filter(({ key }) => key.startsWith('keys.'));
    const unknown = rebind(Object.fromEntries(own.map(({ key, value }) => [key.slice('keys.'.length), String(value)])));
    if (unknown.length)
      this.toast(`These settings name no command: ${unknown.map((name) => `keys.${name}`).join(', ')}`);
    setBidiMode(settings.get('bidi'));
    this.display.configure({ theme: settings.get('theme'), borders: settings.get('borders') }, settings.get('mouse'));
  }

  private async runChosen(title: string): Promise<void> {
    const id = await showPalette(this.display, title, this.space.pane().scopes());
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
    this.applySettings();
    for (const space of this.spaces.values()) space.chats.pane.transcript.forgetDrawings();
  }

  /** A request for approval that is out of sight. */
  private waiting(): string | undefined {
    const { chats, layout } = this.space;
    if (chats.session.approval && layout.focused !== 'chat')
      return `The agent needs an answer: ${hintFor('focusChat')}`;
    if (chats.sessions.some((session) => session.approval && session !== chats.session)) {
      return `Another chat needs an answer: ${hintFor('showChats')}`;
    }
    const other = [...this.spaces.values()].find(
      (space) => space !== this.space && space.chats.sessions.some((one) => one.approval),
    );
    return other && `${other.project.name} needs an answer: ${hintFor('showProjects')}`;
  }

  private cancel(): unknown {
    const { chats, layout } = this.space;
    const { composer } = chats.pane;
    if (chats.session.conversation.busy) return chats.session.interrupt();
    if (composer.text && layout.focused === 'chat') return chats.remember(composer.take());
    if (this.quitOffered) return this.quit();
    this.quitOffered = true;
    return this.toast(`Press ${hintFor('cancel')} again to quit.`);
  }

  private async quit(): Promise<void> {
    for (const { editor, tabs } of this.spaces.values()) {
      if (!(await editor.resolveUnsaved(tabs.fileTabs, true))) return;
    }
    process.exit(0);
  }
}
