// The one table of commands. Key bindings, the leader menu, the palette, hints, help and docs/keys.md come from it.
import { keyLabel } from '../terminal/key-names.ts';

export interface Command {
  title: string;
  key?: string;
  /** The key after the leader. */
  leader?: string;
  /** The name after `/`, and what may follow it. */
  slash?: string;
  takes?: string;
}

export const LEADER = 'ctrl+g';

const TABLE = {
  palette: { title: 'All commands', key: 'f1', leader: 'p' },
  menu: { title: 'Menu of next keys', key: LEADER },
  help: { title: 'Keys and commands', leader: 'h', slash: 'help' },
  interrupt: { title: 'Interrupt the agent', key: 'escape', leader: 'i' },
  cancel: { title: 'Interrupt, else clear the draft, else quit', key: 'ctrl+c' },
  approve: { title: 'Approve the request', leader: 'y' },
  reject: { title: 'Reject the request', leader: 'n' },
  nextMode: { title: 'Next permission mode', key: 'shift+tab', leader: 'a', slash: 'mode', takes: 'NAME' },
  newChat: { title: 'New conversation', leader: 'c', slash: 'new' },
  resume: { title: 'Resume a conversation', leader: 'r', slash: 'resume', takes: 'ID' },
  model: { title: 'Choose the model', leader: 'm', slash: 'model', takes: 'NAME' },
  endpoint: { title: 'Enter an endpoint', leader: 'e', slash: 'endpoint' },
  pull: { title: 'Pull an Ollama model', slash: 'pull', takes: 'NAME' },
  think: { title: 'Set thinking', leader: 't', slash: 'think', takes: 'LEVEL' },
  window: { title: 'Set the context window', leader: 'w', slash: 'window', takes: 'TOKENS' },
  systemPrompt: { title: 'Choose the system prompt', slash: 'prompt', takes: 'NAME' },
  context: { title: 'Show where the tokens go', leader: 'x', slash: 'context' },
  compact: { title: 'Summarise the history', slash: 'compact' },
  details: { title: 'Show or fold details', key: 'ctrl+o', leader: 'o' },
  pageUp: { title: 'Scroll up', key: 'pageup' },
  pageDown: { title: 'Scroll down', key: 'pagedown' },
  latest: { title: 'Scroll to the latest', key: 'ctrl+end', leader: 'l' },
  redraw: { title: 'Redraw the screen', key: 'ctrl+l' },
  suspend: { title: 'Suspend to the shell', leader: 'z' },
  quit: { title: 'Quit', key: 'ctrl+q', leader: 'q', slash: 'quit' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof TABLE;

/** What each command does. The argument is what followed its slash name. */
export type Handlers = Record<CommandId, (argument: string) => unknown>;

export const COMMANDS = Object.entries(TABLE).map(([id, command]: [string, Command]) => ({
  id: id as CommandId,
  ...command,
}));

/** Every way to reach a command, the quickest first. */
export function routesTo({ key, leader, slash, takes }: Command): string[] {
  const routes = [
    key && keyLabel(key),
    leader && `${keyLabel(LEADER)} ${leader}`,
    slash && `/${slash}${takes ? ` [${takes}]` : ''}`,
  ];
  return routes.filter((route) => route !== undefined);
}

export function hintFor(id: CommandId): string {
  return routesTo(TABLE[id])[0] ?? '';
}
