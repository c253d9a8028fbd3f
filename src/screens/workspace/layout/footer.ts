import type { Painter, Picture } from '../../terminal/canvas.tsx';
import { type Line, label, lineWidth, span, spread, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import type { Scope } from '../commands.ts';
import { commandById, commands, hintFor } from '../keymap.ts';

/** The keys of the focused pane; or, until the next key, a message. */
export class Footer implements Painter {
  message?: string;

  constructor(
    private readonly scopes: () => Scope[],
    /** Something out of sight that waits for the user. */
    private readonly waiting: () => string | undefined,
  ) {}

  /** The keys that do not fit in the rows are left out. */
  paint(width: number, height: number): Picture {
    if (this.message) {
      const message = [label(this.message, theme.attention)];
      return { lines: height > 1 ? wrap(message, width) : [spread(message, [], width)] };
    }
    const scopes = this.scopes();
    const inShell = scopes.includes('shell');
    const onPage = scopes.includes('page');
    const palette = inShell ? [] : hint(hintFor('palette'), 'commands');
    const right = [...(onPage ? hint(hintFor('closePage'), 'back') : hint(hintFor('menu'), 'menu')), ...palette];
    const waiting = this.waiting();
    const first: Line = waiting ? [label(`${waiting}  `, theme.attention)] : [];
    // A shell gets every other key, so the way out of it has to show.
    if (inShell) first.push(...hint(`${hintFor('menu')} ${commandById('focusChat').leader}`, 'chat'));
    const rows = Array.from({ length: height }, (_, y) => ({
      left: y ? [] : first,
      end: y === height - 1 ? right : [],
    }));
    for (const part of hintsOf(inShell || onPage ? scopes : [...scopes, 'global'])) {
      rows.find(({ left, end }) => lineWidth(left) + lineWidth(part) + lineWidth(end) < width)?.left.push(...part);
    }
    return { lines: rows.map(({ left, end }) => spread(left, end, width)) };
  }
}

/** Of two commands with one key, that of the earlier scope gets it. */
function hintsOf(scopes: Scope[]): Line[] {
  const hinted = scopes.flatMap((scope) => commands().filter((command) => command.scope === scope && command.hint));
  const reachable = hinted.filter(
    (command) => !command.key || hinted.find(({ key }) => key === command.key) === command,
  );
  return reachable.map((command) => hint(hintFor(command.id), command.hint ?? ''));
}

function hint(keys: string, meaning: string): Line {
  return [span(keys), span(` ${meaning}  `, theme.faint)];
}
