// The one table of commands. Key bindings, the leader menu, the palette, hints, help and docs/keys.md come from it.

/** Where a command's key works. A pane says which of these apply to it at the moment. */
export const SCOPES = {
  global: 'Everywhere',
  chat: 'Chat',
  review: 'Chat, selecting messages',
  sidebar: 'Left pane',
  files: 'Files',
  chats: 'Chats',
  projects: 'Projects',
  graph: 'Graph',
  editor: 'Editor',
  text: 'Editor, editing',
  code: 'Editor, source code',
  diff: 'Editor, diff',
  proposal: 'Editor, proposed edit',
  preview: 'Editor, preview',
  index: 'Index',
  plan: 'Plan',
  memory: 'Memory',
  facts: 'Memory, facts and preferences',
  proposals: 'Memory, review',
  shell: 'Terminal',
  git: 'Git',
  noGit: 'Git, outside a repository',
  remote: 'Git, remotes',
  changes: 'Git, changes',
  conflict: 'Git, a conflict',
  branches: 'Git, branches',
  checkpoints: 'Git, checkpoints',
} as const;

export type Scope = keyof typeof SCOPES;

export type GitScope = 'git' | 'noGit' | 'remote' | 'changes' | 'conflict' | 'branches' | 'checkpoints';

export type MemoryScope = 'memory' | 'facts' | 'proposals';

export interface Command {
  title: string;
  key?: string;
  /** The key after the leader. */
  leader?: string;
  /** The name after `/`, and what may follow it. */
  slash?: string;
  takes?: string;
  /** A word for the footer. */
  hint?: string;
}

export const TABLE = {
  global: {
    palette: { title: 'All commands', key: 'f1', leader: 'p' },
    menu: { title: 'Menu of next keys', key: 'ctrl+g' },
    focusFiles: { title: 'Go to files', key: 'alt+1', leader: '1' },
    focusGraph: { title: 'Go to graph', key: 'alt+2', leader: '2', slash: 'graph' },
    focusEditor: { title: 'Go to editor', key: 'alt+3', leader: '3' },
    focusShell: { title: 'Go to terminal', key: 'alt+4', leader: '4' },
    focusChat: { title: 'Go to chat', key: 'alt+5', leader: '5' },
    showIndex: { title: 'Show the index', key: 'alt+6', leader: '6', slash: 'index' },
    showGit: { title: 'Git screen', key: 'alt+7', leader: '7', slash: 'git' },
    showPlan: { title: 'Show the plan', key: 'alt+8', leader: '8', slash: 'plan', takes: 'REQUEST' },
    showMemory: { title: 'Show memory', key: 'alt+9', leader: '9', slash: 'memory' },
    remember: { title: 'Store a fact', slash: 'remember', takes: 'FACT' },
    showCheckpoints: { title: 'List checkpoints', slash: 'checkpoints' },
    undoTurn: { title: 'Undo the last turn', leader: '<', slash: 'undo' },
    redoTurn: { title: 'Redo what was undone', leader: '>', slash: 'redo' },
    commitChanges: { title: "Commit the agent's changes", slash: 'commit' },
    clone: { title: 'Clone a repository', slash: 'clone' },
    showChats: { title: 'List chats', leader: 'c', slash: 'chats' },
    showProjects: { title: 'List projects', leader: 'w', slash: 'projects' },
    findFile: { title: 'Open a file', key: 'ctrl+p', leader: 'f', hint: 'open file' },
    findSymbol: { title: 'Jump to a symbol', key: 'ctrl+t', leader: '@' },
    searchText: { title: 'Search the project', key: 'ctrl+f', leader: '/' },
    save: { title: 'Save the file', key: 'ctrl+s', leader: 's' },
    toggleSidebar: { title: 'Toggle left pane', key: 'ctrl+b', leader: 'b' },
    toggleGraph: { title: 'Toggle graph', leader: '#' },
    toggleEditor: { title: 'Toggle editor', leader: 'e' },
    toggleShell: { title: 'Toggle terminal', key: 'ctrl+space', leader: 't' },
    toggleChat: { title: 'Toggle chat', key: 'ctrl+j', leader: 'j' },
    zoom: { title: 'Zoom this pane', key: 'alt+z', leader: 'z' },
    grow: { title: 'Grow this pane', key: 'alt+=', leader: '+' },
    shrink: { title: 'Shrink this pane', key: 'alt+-', leader: '-' },
    layout: { title: 'Split or tabs', leader: 'l' },
    approve: { title: 'Approve the request', leader: 'y' },
    reject: { title: 'Reject the request', leader: 'n' },
    interrupt: { title: 'Interrupt the agent', leader: 'i' },
    cancel: { title: 'Interrupt, else clear the draft, else quit', key: 'ctrl+c' },
    nextMode: { title: 'Next permission mode', key: 'shift+tab', leader: 'a', slash: 'mode', takes: 'NAME' },
    model: { title: 'Choose the model', leader: 'm', slash: 'model', takes: 'NAME' },
    endpoint: { title: 'Enter an endpoint', slash: 'endpoint' },
    pull: { title: 'Pull an Ollama model', slash: 'pull', takes: 'NAME' },
    embed: { title: 'Get the embedding model', slash: 'embed' },
    think: { title: 'Set thinking', slash: 'think', takes: 'LEVEL' },
    window: { title: 'Set the context window', slash: 'window', takes: 'TOKENS' },
    bidi: { title: 'Mend Persian and Arabic', slash: 'bidi' },
    saveCopied: { title: 'Save copied text to a file' },
    help: { title: 'Keys and commands', leader: 'h', slash: 'help' },
    redraw: { title: 'Redraw the screen', key: 'ctrl+l' },
    suspend: { title: 'Suspend to the shell', leader: '_' },
    quit: { title: 'Quit', key: 'ctrl+q', leader: 'q', slash: 'quit' },
  },
  chat: {
    stop: { title: 'Interrupt from the composer', key: 'escape' },
    newline: { title: 'Start a new line', key: 'ctrl+j', hint: 'new line' },
    review: { title: 'Select a message', key: 'ctrl+up', leader: 'v', hint: 'select' },
    details: { title: 'Show or fold details', key: 'ctrl+o', leader: 'o', hint: 'details' },
    pageUp: { title: 'Scroll up', key: 'pageup' },
    pageDown: { title: 'Scroll down', key: 'pagedown' },
    latest: { title: 'Scroll to the latest', key: 'ctrl+end', leader: 'g' },
    dropFile: { title: 'Remove the file chip', key: 'ctrl+x', leader: 'x' },
    takeBack: { title: 'Take back the fact that the agent stored', leader: 'u', slash: 'takeback' },
    newChat: { title: 'New conversation', key: 'ctrl+n', slash: 'new' },
    resume: { title: 'Resume a conversation', key: 'ctrl+r', slash: 'resume', takes: 'ID' },
    copyLatest: { title: 'Copy the latest reply', slash: 'copy' },
    retry: { title: 'Regenerate the latest reply', slash: 'retry' },
    permissions: { title: 'List and edit the saved rules', slash: 'permissions' },
    processes: { title: 'List and stop background processes', slash: 'processes' },
    rewind: { title: 'Rewind to a message', slash: 'rewind' },
    init: { title: 'Have the agent write AGENTS.md', slash: 'init' },
    systemPrompt: { title: 'Choose the system prompt', slash: 'prompt', takes: 'NAME' },
    context: { title: 'Show where the tokens go', slash: 'context' },
    cost: { title: 'Show tokens used and cost', slash: 'cost' },
    compact: { title: 'Summarise the history', slash: 'compact' },
  },
  review: {
    foldItem: { title: 'Fold or unfold it', key: 'enter', hint: 'fold' },
    copyItem: { title: 'Copy it', key: 'c', hint: 'copy' },
    copyCode: { title: 'Copy a code block', key: 'b', hint: 'code' },
    regenerate: { title: 'Regenerate its reply', key: 'r', hint: 'regenerate' },
    editMessage: { title: 'Edit its message and go on from there', key: 'e', hint: 'edit' },
    rewindHere: { title: 'Rewind to before its message', key: 'u', hint: 'rewind' },
    openItem: { title: 'Open its file', key: 'o', hint: 'open' },
    endReview: { title: 'Back to the composer', key: 'escape', hint: 'back' },
  },
  sidebar: {
    nextList: { title: 'Files, chats or projects', key: 'tab', hint: 'next list' },
    filterList: { title: 'Filter the list', key: '/', hint: 'filter' },
    refresh: { title: 'Refresh', key: 'f5' },
  },
  files: {
    createFile: { title: 'New file or folder', key: 'a', hint: 'new' },
    renameFile: { title: 'Rename or move', key: 'r', hint: 'rename' },
    deleteFile: { title: 'Delete the file', key: 'd', hint: 'delete' },
    showIgnored: { title: 'Show or hide ignored files', key: '.', hint: 'ignored' },
  },
  chats: {
    addChat: { title: 'New conversation', key: 'a', hint: 'new' },
    renameChat: { title: 'Rename the conversation', key: 'r', hint: 'rename' },
    deleteChat: { title: 'Delete the conversation', key: 'd', hint: 'delete' },
  },
  projects: {
    cloneHere: { title: 'Clone a repository', key: 'c', hint: 'clone' },
  },
  graph: {
    openNode: { title: 'Open the definition, folder or fold', key: 'enter', hint: 'open' },
    recentre: { title: 'Centre on the node', key: 'c', hint: 'centre' },
    goBack: { title: 'Back to the last view', key: 'backspace', hint: 'back' },
    zoomIn: { title: 'Zoom into the node', key: 'i', hint: 'in' },
    zoomOut: { title: 'Zoom out a level', key: 'o', hint: 'out' },
    showReach: { title: 'Show or hide what a change would reach', key: 'r', hint: 'reach' },
    fullScreen: { title: 'Full screen, or back', key: 'f', hint: 'full' },
    findNode: { title: 'Find a symbol', key: '/', hint: 'find' },
    nodeToChat: { title: 'Put the node into the chat', key: 'a', hint: 'ask' },
    deeper: { title: 'One hop more', key: ']', hint: 'deeper' },
    shallower: { title: 'One hop less', key: '[' },
    filterEdges: { title: 'Choose the kinds of edge', key: 'e', hint: 'edges' },
  },
  editor: {
    diffMode: { title: 'Show or hide the diff', key: 'ctrl+d', leader: 'd', hint: 'diff' },
    previewMode: { title: 'Show or hide preview', key: 'ctrl+e', leader: 'r' },
    nextTab: { title: 'Next tab', key: 'ctrl+pagedown', leader: '.' },
    previousTab: { title: 'Previous tab', key: 'ctrl+pageup', leader: ',' },
    closeTab: { title: 'Close the tab', key: 'ctrl+w', leader: 'x', hint: 'close' },
    externalEditor: { title: 'Open in $EDITOR', leader: 'o' },
  },
  text: {
    find: { title: 'Find', key: 'ctrl+f', hint: 'find' },
    findNext: { title: 'Find the next', key: 'f3' },
    findPrevious: { title: 'Find the previous', key: 'shift+f3' },
    replace: { title: 'Replace', key: 'ctrl+r', hint: 'replace' },
    goToLine: { title: 'Go to a line', key: 'ctrl+l', leader: 'g' },
    undo: { title: 'Undo', key: 'ctrl+z', hint: 'undo' },
    redo: { title: 'Redo', key: 'ctrl+y' },
    selectAll: { title: 'Select all', key: 'ctrl+a' },
    copy: { title: 'Copy the selection', key: 'ctrl+c' },
    cut: { title: 'Cut the selection or line', key: 'ctrl+x' },
    paste: { title: 'Paste what was copied', key: 'alt+v', leader: 'v' },
    indent: { title: 'Indent', key: 'tab' },
    outdent: { title: 'Outdent', key: 'shift+tab' },
    fold: { title: 'Fold or unfold', key: 'ctrl+k', leader: 'k', hint: 'fold' },
  },
  code: {
    definition: { title: 'Go to the definition', key: 'f12', leader: ']', hint: 'definition' },
    callers: { title: 'List the callers', key: 'shift+f12', leader: 'u' },
    jumpBack: { title: 'Back from a jump', key: 'ctrl+o', leader: '[' },
  },
  diff: {
    nextHunk: { title: 'Next change', key: ']', hint: 'next change' },
    previousHunk: { title: 'Previous change', key: '[', hint: 'previous' },
    editHere: { title: 'Edit at this place', key: 'enter', hint: 'edit' },
  },
  proposal: {
    acceptEdit: { title: 'Accept the edit', key: 'y', hint: 'accept' },
    rejectEdit: { title: 'Reject the edit', key: 'n', hint: 'reject' },
  },
  preview: {
    openBrowser: { title: 'Open in the browser', key: 'o', hint: 'browser' },
  },
  index: {
    syncIndex: { title: 'Sync with the files', key: 's', hint: 'sync' },
    rebuildIndex: { title: 'Index everything anew', key: 'r', hint: 're-index' },
    regenerateOverview: { title: 'Have the model rewrite the overview', key: 'g', hint: 'regenerate overview' },
    getEmbedder: { title: 'Get the embedding model', key: 'e', hint: 'embedding model' },
  },
  plan: {
    approvePlan: { title: 'Approve and execute it, or go on with it', key: 'y', hint: 'approve' },
    rejectPlan: { title: 'Reject it', key: 'n', hint: 'reject' },
    editStep: { title: 'Edit the step', key: 'enter', hint: 'edit' },
    addStep: { title: 'Add a step', key: 'a', hint: 'add' },
    deleteStep: { title: 'Delete the step', key: 'd', hint: 'delete' },
    moveStepUp: { title: 'Move the step up', key: '[', hint: 'up' },
    moveStepDown: { title: 'Move the step down', key: ']', hint: 'down' },
    cancelPlan: { title: 'Cancel it', key: 'x', hint: 'cancel' },
  },
  memory: {
    nextMemory: { title: 'Facts, preferences, past, graph or review', key: 'tab', hint: 'next view' },
    searchMemory: { title: 'Search memory', key: '/', hint: 'search' },
    switchMemory: { title: 'Switch memory off or on in this project', key: 'o', hint: 'on/off' },
    forgetProject: { title: 'Forget project', key: 'x', hint: 'forget project' },
  },
  facts: {
    addFact: { title: 'Add a fact or preference', key: 'a', hint: 'add' },
    deleteFact: { title: 'Delete the fact or preference', key: 'd', hint: 'delete' },
    factHistory: { title: "Show the fact's history", key: 'h', hint: 'history' },
  },
  proposals: {
    acceptProposal: { title: 'Accept the proposed fact', key: 'y', hint: 'accept' },
    rejectProposal: { title: 'Reject the proposed fact', key: 'n', hint: 'reject' },
  },
  shell: {
    scrollback: { title: 'Scroll back', leader: '[', hint: 'scroll' },
    sendOutput: { title: 'Send output to chat', leader: 'o', hint: 'send' },
    restartShell: { title: 'Restart the shell', leader: 'r', hint: 'restart' },
    killShell: { title: 'Kill the shell', leader: 'k' },
    chooseShell: { title: 'Choose the shell', leader: 'x' },
    sendLeader: { title: 'Send the leader key', leader: 'g' },
  },
  git: {
    nextView: { title: 'Changes, history, branches or checkpoints', key: 'tab', hint: 'next view' },
    leaveGit: { title: 'Back to the list, or to the workspace', key: 'escape', hint: 'back' },
    refreshGit: { title: 'Refresh', key: 'f5' },
  },
  noGit: {
    gitInit: { title: 'Make this folder a repository', key: 'i', hint: 'git init' },
  },
  remote: {
    fetch: { title: 'Fetch', key: 'f', hint: 'fetch' },
    gitPull: { title: 'Pull', key: 'l', hint: 'pull' },
    push: { title: 'Push', key: 'p', hint: 'push' },
  },
  changes: {
    stage: { title: 'Stage or unstage the file or hunk', key: 'space', hint: 'stage' },
    stageAll: { title: 'Stage or unstage everything', key: 'a', hint: 'all' },
    commit: { title: 'Commit; or continue a merge or rebase', key: 'c', hint: 'commit' },
    commitAgents: { title: "Commit the agent's changes", key: 'm', hint: "commit agent's" },
    editChange: { title: 'Open the file in the editor', key: 'e', hint: 'edit' },
    abort: { title: 'Abort the merge or rebase', key: 'x' },
  },
  conflict: {
    takeOurs: { title: 'Take ours', key: 'o', hint: 'ours' },
    takeTheirs: { title: 'Take theirs', key: 't', hint: 'theirs' },
    takeBoth: { title: 'Take both', key: 'b', hint: 'both' },
    proposeResolution: { title: 'Have the agent propose a resolution', key: 'g', hint: 'agent' },
  },
  branches: {
    switchBranch: { title: 'Switch to the branch', key: 'enter', hint: 'switch' },
    newBranch: { title: 'New branch', key: 'n', hint: 'new' },
  },
  checkpoints: {
    undoCheckpoint: { title: 'Undo the checkpoint', key: 'u', hint: 'undo' },
    undoItsTurn: { title: 'Undo its whole turn', key: 't', hint: 'undo turn' },
    redoLatest: { title: 'Redo the latest undo', key: 'r', hint: 'redo' },
  },
} satisfies Record<Scope, Record<string, Command>>;

export type CommandId<In extends Scope = Scope> = In extends Scope ? keyof (typeof TABLE)[In] : never;

/** What each command of some scopes does. The argument is what followed its slash name. */
export type Handlers<In extends Scope = Scope> = Record<CommandId<In>, (argument: string) => unknown>;
