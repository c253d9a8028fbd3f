import type { AgentEvent } from '../../agent/events.ts';
import { turnsToUndo } from '../../services/checkpoints/choosing.ts';
import { Debounce } from '../../services/debounce.ts';
import { Failure } from '../../services/errors.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import type { Subject } from '../../services/index/views/view.ts';
import type { Model } from '../../services/models/types.ts';
import { GitCommands } from '../git/git-commands.ts';
import { GitPane } from '../git/git-pane.ts';
import { chatHandlers } from './chat/chat-commands.ts';
import { Chats } from './chat/chats.ts';
import { MessageActions } from './chat/message-actions.ts';
import { Voice } from './chat/voice.ts';
import type { Handlers, PageScope, Scope } from './commands.ts';
import { AgentFollower } from './editor/agent-follower.ts';
import { EditorPane } from './editor/editor-pane.ts';
import { Navigation } from './editor/navigation.ts';
import { TabList, type TabsState } from './editor/tab-list.ts';
import { GraphPane } from './graph/graph-pane.ts';
import { IndexTab } from './index/index-tab.ts';
import { Indexing } from './index/indexing.ts';
import { hintFor } from './keymap.ts';
import { Layout, type LayoutState } from './layout/layout.ts';
import { partsOf } from './layout/parts.ts';
import type { Parts } from './layout/workspace-view.tsx';
import { MemoryCommands } from './memory/memory-commands.ts';
import { Connection } from './models/connection.ts';
import { ModelActions } from './models/model-actions.ts';
import { SetupPanel } from './models/setup-panel.ts';
import type { OpenedProject } from './opened-project.ts';
import type { Host, Pane } from './pane.ts';
import { PlanTab } from './plan/plan-tab.ts';
import { ProjectFiles } from './project-files.ts';
import { ShellPane } from './shell/shell-pane.ts';
import { ChatsTab } from './sidebar/chats-tab.ts';
import { FileTree, type TreeState } from './sidebar/file-tree.ts';
import { FilesTab } from './sidebar/files-tab.ts';
import { type ProjectSwitcher, ProjectsTab } from './sidebar/projects-tab.ts';
import { Sidebar, type SidebarTab } from './sidebar/sidebar.ts';
import { SkillCommands } from './skills/skill-commands.ts';

interface Remembered {
  layout?: LayoutState;
  sidebar?: SidebarTab;
  tree?: TreeState;
  tabs?: TabsState;
}

const OF_CONNECTION = /^(provider|profile|ollama\.|openai\.|anthropic\.|models\.|$)/;
const STATE_KEY = 'workspace';
/** Start-up comes first. */
const MCP_DELAY_MS = 200;
const REMEMBER_QUIET_MS = 1000;

/** The panes of one project, joined together. It keeps running while another project is on screen. */
export class ProjectSpace {
  readonly layout: Layout;
  readonly files: ProjectFiles;
  readonly indexing: Indexing;
  readonly tabs: TabList;
  readonly editor: EditorPane;
  readonly navigation: Navigation;
  readonly indexTab: IndexTab;
  readonly planTab: PlanTab;
  readonly memory: MemoryCommands;
  readonly skills: SkillCommands;
  readonly chats: Chats;
  readonly voice: Voice;
  readonly models: ModelActions;
  readonly sidebar: Sidebar;
  readonly git: GitPane;
  readonly gitCommands: GitCommands;
  readonly parts: Parts;
  readonly handlers: Handlers<Exclude<Scope, 'global' | PageScope>>;
  /** Called after anything that may have changed what the project remembers. */
  readonly remembering = new Debounce(() => this.host.attempt(() => this.remember()), REMEMBER_QUIET_MS);
  private readonly connection: Connection;
  private readonly follower: AgentFollower;
  private readonly graph: GraphPane;
  private readonly shell: ShellPane;
  private readonly tree: FileTree;
  private remembered: Remembered;

  constructor(
    readonly project: OpenedProject,
    switcher: ProjectSwitcher,
    private readonly host: Host,
  ) {
    const { display } = host;
    const { settings, state, conversations } = project;
    this.remembered = state.get(STATE_KEY) ?? {};
    this.layout = new Layout(settings.get('layout'), structuredClone(this.remembered.layout), () => display.relayout());
    this.files = new ProjectFiles(project.folder, project.index, project.checkpoints, display.invalidate);
    this.indexing = new Indexing(project.index, settings, display.invalidate, (...notice) =>
      this.chats.session.notify(...notice),
    );

    this.tabs = new TabList(this.files, state, host);
    this.follower = new AgentFollower(
      this.tabs,
      this.files,
      () => this.layout.focused === 'editor',
      display.invalidate,
    );
    this.editor = new EditorPane(
      this.tabs,
      this.follower,
      this.files,
      (...answer) => this.chats.session.answer(...answer),
      host,
    );
    this.navigation = new Navigation(this.editor, this.indexing, host);
    this.graph = this.createGraph();
    this.indexTab = this.createIndexTab();
    this.shell = new ShellPane(this.files, settings, (text) => this.toComposer(text), host);

    this.connection = new Connection(project.chooser, {
      onModel: (model) => {
        this.chats.setModel(model);
        display.invalidate();
      },
      notify: (level, text) => this.chats.session.notify(level, text),
    });
    this.models = new ModelActions(this.connection, display, (text) => this.chats.tell('info', text));
    this.chats = this.createChats();

    this.voice = new Voice(project, this.chats, host);
    this.planTab = new PlanTab(conversations.plans, project.folder, this.tabs, this.chats, host);

    this.memory = this.createMemory();
    this.skills = new SkillCommands(project, { chats: this.chats, tabs: this.tabs, editor: this.editor }, host);
    this.files.onChange(() => this.skills.refresh());
    this.indexing.onChange(() => void conversations.skills.prepare());

    this.tree = new FileTree(project.path, this.remembered.tree);
    this.sidebar = this.createSidebar(switcher);

    this.git = new GitPane(this.files, () => this.layout.focused === 'git', host);
    this.gitCommands = this.createGitCommands();
    // The index watches the folders that no pane does.
    this.indexing.onChange(() => this.git.outdate());

    this.handlers = this.gatherHandlers();
    this.parts = partsOf(this, this.connection, host);
  }

  pane(id = this.layout.focused): Pane {
    return {
      sidebar: this.sidebar,
      graph: this.graph,
      editor: this.editor,
      shell: this.shell,
      chat: this.chats.pane,
      git: this.git,
    }[id];
  }

  /** The work that the first frame need not wait for. */
  async start(file?: string): Promise<void> {
    void this.connection.connect();
    this.indexing.start();
    this.memory.start();
    setTimeout(() => this.startMcp(), MCP_DELAY_MS);
    const unsaved = await this.tabs.restore(this.remembered.tabs);
    if (this.planTab.unfinished) this.chats.tell('info', `A plan is unfinished: ${hintFor('showPlan')}`);
    if (unsaved.length) this.host.toast(`Unsaved work was restored: ${unsaved.join(', ')}`);
    if (file) await this.editor.open(file);
  }

  close(): void {
    for (const tab of this.tabs.fileTabs) this.host.attempt(() => tab.settle());
    this.chats.close();
    this.shell.close();
    this.host.attempt(() => this.remember());
  }

  /** For a project that is closed while oaw goes on. */
  dispose(): void {
    this.remembering.flush();
    this.close();
    this.files.close();
    this.project.index.close();
    void this.project.mcp.close();
    void this.project.conversations.background.stopAll();
  }

  /** An empty key stands for any. With none, the model's connection is left alone. */
  settingChanged(key?: string): void {
    const { settings, chooser } = this.project;
    settings.reload();
    this.project.reconfigure();
    if (key === 'profile' && chooser.profile) chooser.profiles.require(chooser.profile);
    this.layout.arrangement = settings.get('layout');
    this.chats.pane.transcript.forgetDrawings();
    if (key !== undefined && OF_CONNECTION.test(key)) void this.connection.connect();
  }

  private createGraph(): GraphPane {
    const around = {
      editorTab: () => this.editor.activeFile,
      open: (node: CodeNode) => this.openFromGraph(node),
      toComposer: (text: string) => this.toComposer(text, 'at the caret'),
      style: () => this.project.settings.get('borders'),
    };
    return new GraphPane(this.indexing, around, this.host);
  }

  private createIndexTab(): IndexTab {
    const around = {
      open: (file: string) => this.editor.open(file),
      draw: (subject: Subject) => this.graph.show(subject).then(() => this.host.focus('graph')),
      idleModel: () => this.idleModel(),
    };
    return new IndexTab(this.indexing, this.tabs, around, this.host);
  }

  private createChats(): Chats {
    const neighbours = {
      chip: () => this.editor.chip(),
      fileNames: () => this.files.names(),
      onChange: (event: AgentEvent | undefined, onScreen: boolean) => this.followAgent(event, onScreen),
    };
    const setup = new SetupPanel(this.connection, this.models, this.host.attempt);
    return new Chats(
      this.project.conversations,
      this.connection,
      setup,
      neighbours,
      this.host,
      this.project.firstConversation,
    );
  }

  private createMemory(): MemoryCommands {
    const around = {
      chats: this.chats,
      tabs: this.tabs,
      indexing: this.indexing,
      checkpoints: this.project.checkpoints,
      model: () => this.connection.model,
    };
    return new MemoryCommands(this.project.memory, around, this.host);
  }

  private createSidebar(switcher: ProjectSwitcher): Sidebar {
    const lists = {
      files: new FilesTab(this.tree, this.files, this.editor, this.host),
      chats: new ChatsTab(this.project.conversations.store, this.chats, this.host),
      projects: new ProjectsTab(switcher, this.project.id),
    };
    return new Sidebar(lists, this.remembered.sidebar ?? 'files', () => this.files.refresh());
  }

  private createGitCommands(): GitCommands {
    const around = {
      open: (file: string, line?: number) => this.editor.open(file, line),
      ask: (request: string) => this.ask(request),
      isAgentRunning: () => this.chats.sessions.some(({ phase }) => phase === 'running'),
      trust: this.project.trust,
      leave: () => this.layout.leave(),
    };
    return new GitCommands(this.git, this.files, around, this.host);
  }

  private gatherHandlers(): ProjectSpace['handlers'] {
    const around = {
      open: (file: string) => this.editor.open(this.project.folder.resolve(file).name),
      undo: (turns: string[], title: string) => this.gitCommands.revert((all) => turnsToUndo(all, turns, title)),
    };
    const messages = new MessageActions(this.chats, around, this.host);
    return {
      ...chatHandlers(this.chats, messages, this.project.conversations, this.host),
      ...messages.handlers,
      ...this.sidebar.handlers,
      ...this.editor.handlers,
      ...this.navigation.handlers,
      ...this.graph.handlers,
      ...this.indexTab.handlers,
      ...this.planTab.handlers,
      ...this.memory.handlers,
      ...this.skills.handlers,
      ...this.shell.handlers,
      ...this.gitCommands.handlers,
      takeBack: () => this.memory.takeBack(),
      trace: () => this.skills.trace(),
      cloneHere: () => this.host.run('clone'),
    };
  }

  private async startMcp(): Promise<void> {
    for (const trouble of await this.project.mcp.learn('all')) this.chats.session.notify('warning', trouble);
  }

  private followAgent(event: AgentEvent | undefined, onScreen: boolean): void {
    if (event?.type === 'text' || event?.type === 'thinking') return;
    if (event?.type === 'plan') this.planTab.follow(event.plan, this.layout.focused === 'editor');
    this.memory.follow(event);
    this.indexing.setPaused(this.chats.sessions.some(({ conversation, warming }) => conversation.busy || warming));
    this.host.attempt(() => this.follower.propose(this.chats.session.approval));
    if (event) this.host.attempt(() => this.follower.onEvent(event, onScreen));
  }

  private toComposer(text: string, where?: 'at the caret'): void {
    const { composer } = this.chats.pane;
    if (where) composer.insertWords(text);
    else composer.restore(text);
    this.layout.focus('chat');
  }

  /** The graph's full screen ends, so that it shows beside the code. */
  private async openFromGraph(node: CodeNode): Promise<void> {
    await this.navigation.open(node);
    if (this.layout.state.zoomed) this.layout.toggleZoom();
  }

  private ask(request: string): void {
    this.chats.session.submit({ text: request });
    this.layout.focus('chat');
  }

  private idleModel(): Model {
    if (!this.connection.model) throw new Failure('No model is connected.');
    if (this.chats.sessions.some(({ conversation }) => conversation.busy))
      throw new Failure('The model is busy with a turn.');
    return this.connection.model;
  }

  private remember(): void {
    const current = {
      layout: this.layout.state,
      sidebar: this.sidebar.tab,
      tree: this.tree.state,
      tabs: this.tabs.state,
    };
    if (JSON.stringify(current) === JSON.stringify(this.remembered)) return;
    this.project.state.set(STATE_KEY, current);
    this.remembered = structuredClone(current);
  }
}
