// The command table with the user's own bindings applied.
import type { Key } from '../terminal/key-decoder.ts';
import { keyLabel, physicalKey } from '../terminal/key-names.ts';
import { type Command, type CommandId, type Handlers, type Scope, TABLE } from './commands.ts';

export interface BoundCommand extends Command {
  id: CommandId;
  scope: Scope;
}

const DEFAULTS = Object.entries(TABLE).flatMap(([scope, commands]) =>
  Object.entries(commands).map(([id, command]) => ({ id, scope, ...command }) as BoundCommand),
);

const TYPING_SCOPES: Scope[] = ['global', 'chat', 'editor', 'file', 'text', 'code', 'shell'];
const TYPING_KEY = /^(.|space|enter|backspace|delete|up|down|left|right)$/u;

let bound = DEFAULTS;
/** Every frame asks for these. */
const hints = new Map<CommandId, string>();

export function commands(): BoundCommand[] {
  return bound;
}

export function commandById(id: CommandId): BoundCommand {
  return bound.find((command) => command.id === id) as BoundCommand;
}

/** Why a command cannot have a key. */
export function bindingProblem(name: string, key: string): string | undefined {
  const command = DEFAULTS.find(({ id }) => id === name);
  if (!command) return `keys.${name} names no command.`;
  const isNeeded = TYPING_KEY.test(key) && TYPING_SCOPES.includes(command.scope) && key !== command.key;
  return isNeeded ? `keys.${name} cannot be ${key}, which is needed for typing.` : undefined;
}

/** Applies `keys.COMMAND` settings, and gives the problems of those that it has passed over. */
export function rebind(given: Record<string, string>): string[] {
  const entries = Object.entries(given);
  const bindings = Object.fromEntries(entries.filter((entry) => !bindingProblem(...entry)));
  const claims = DEFAULTS.filter(({ id }) => bindings[id]);
  hints.clear();
  bound = DEFAULTS.map((command) => {
    const own = bindings[command.id];
    if (own) return { ...command, key: own === 'none' ? undefined : own };
    // A key that the user gave to one command is taken from the others that it would compete with.
    const taken = claims.some(
      ({ id, scope }) => bindings[id] === command.key && (scope === command.scope || scope === 'global'),
    );
    return taken ? { ...command, key: undefined } : command;
  });
  return entries.flatMap((entry) => bindingProblem(...entry) ?? []);
}

/** The command for a key. Earlier scopes win. */
export function commandForKey(key: Key, scopes: Scope[]): BoundCommand | undefined {
  const name = physicalKey(key.name);
  return scopes.flatMap((scope) => bound.filter((command) => command.scope === scope && command.key === name))[0];
}

/** Every way to reach a command, the quickest first. */
export function routesTo({ key, leader, slash, takes }: Command): string[] {
  const leaderKey = commandById('menu').key;
  const routes = [
    key && keyLabel(key),
    leader && leaderKey && `${keyLabel(leaderKey)} ${leader}`,
    slash && `/${slash}${takes ? ` [${takes}]` : ''}`,
  ];
  return routes.filter((route) => route !== undefined);
}

export function hintFor(id: CommandId): string {
  const hint = hints.get(id) ?? routesTo(commandById(id))[0] ?? routesTo(commandById('palette'))[0] ?? '';
  hints.set(id, hint);
  return hint;
}

/** The handlers of a view that is loaded, or brought on screen, only when one of its commands runs. */
export function forwarded<In extends Scope>(scope: In, reach: () => Awaitable<{ handlers: Handlers<In> }>) {
  const ids = Object.keys(TABLE[scope]) as CommandId<In>[];
  const handlers = ids.map((id) => [id, async (argument: string) => (await reach()).handlers[id](argument)]);
  return Object.fromEntries(handlers) as Handlers<In>;
}

type Awaitable<Value> = Value | Promise<Value>;
