import type { Painter, Picture } from '../../terminal/canvas.tsx';
import { type Line, label, lineWidth, span, spread } from '../../terminal/line.ts';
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

  paint(width: number): Picture {
    if (this.message) return { lines: [spread([label(this.message, theme.attention)], [], width)] };
    const scopes = this.scopes();
    const inShell = scopes.includes('shell');
    const right = [...hint(hintFor('menu'), 'menu'), ...(inShell ? [] : hint(hintFor('palette'), 'commands'))];
    const waiting = this.waiting();
    const left: Line = waiting ? [label(`${waiting}  `, theme.attention)] : [];
    // A shell gets every other key, so the way out of it has to show.
    if (inShell) left.push(...hint(`${hintFor('menu')} ${commandById('focusChat').leader}`, 'chat'));
    for (const scope of inShell ? scopes : [...scopes, 'global']) {
      for (const command of commands().filter((one) => one.scope === scope && one.hint)) {
        const part = hint(hintFor(command.id), command.hint ?? '');
        if (lineWidth(left) + lineWidth(part) + lineWidth(right) < width) left.push(...part);
      }
    }
    return { lines: [spread(left, right, width)] };
  }
}

function hint(keys: string, meaning: string): Line {
  return [span(keys), span(` ${meaning}  `, theme.faint)];
}
