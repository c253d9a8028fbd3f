// Texts that commands show in the chat.
import { grouped } from '../../services/text/wording.ts';
import { gauge } from '../widgets/gauge.ts';
import { COMMANDS, routesTo } from './commands.ts';

const COMPOSER_KEYS =
  'Composer: Enter sends, Ctrl+J breaks the line, Up recalls, Ctrl+←/→ move by word, Ctrl+W/U/K cut, Ctrl+Y puts back.';

export function helpText(): string {
  const rows = COMMANDS.map((command) => `${routesTo(command).join('  ').padEnd(34)}${command.title}`);
  return ['Keys and commands', ...rows, COMPOSER_KEYS].join('\n');
}

export function contextReport(parts: [label: string, tokens: number][], window: number): string {
  const used = parts.reduce((sum, [, tokens]) => sum + tokens, 0);
  const rows = [...parts.filter(([, tokens]) => tokens > 0), ['Free', Math.max(0, window - used)] as const].map(
    ([label, tokens]) => `${label.padEnd(14)}${grouped(tokens).padStart(8)}  ${gauge(tokens / window, 20)}`,
  );
  return [`Context: ${grouped(used)} of ${grouped(window)} tokens`, ...rows].join('\n');
}
