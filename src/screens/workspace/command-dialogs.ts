// The palette, the leader menu and the help: three views of the command table.
import type { Display } from '../terminal/display.ts';
import { showMenu } from '../widgets/menu.tsx';
import { pick } from '../widgets/picker.tsx';
import { type CommandId, SCOPES, type Scope } from './commands.ts';
import { type BoundCommand, commands, routesTo } from './keymap.ts';

/** `scopes` come first. */
export function showPalette(display: Display, title: string, scopes: Scope[]): Promise<CommandId | undefined> {
  const order = [...new Set([...scopes, ...Object.keys(SCOPES)])];
  const listed = order.flatMap((scope) =>
    commands().filter((command) => command.scope === scope && command.id !== 'palette'),
  );
  const choices = listed.map((command) => ({
    label: fullTitle(command),
    detail: routesTo(command).join('  '),
    value: command.id,
  }));
  return pick(display, title, choices);
}

export function showLeaderMenu(display: Display, scopes: Scope[], onChoice: (id: CommandId) => void): void {
  const offered = ['global', ...scopes].flatMap((scope) => commands().filter((command) => command.scope === scope));
  const entries = offered.flatMap(({ id, title, leader }) =>
    leader ? [{ key: leader, label: title, value: id }] : [],
  );
  showMenu(display, { title: 'Menu', entries }, (id) => id && onChoice(id));
}

function fullTitle({ scope, title }: BoundCommand): string {
  return scope === 'global' ? title : `${SCOPES[scope].replace(/,.*/, '')}: ${title}`;
}
