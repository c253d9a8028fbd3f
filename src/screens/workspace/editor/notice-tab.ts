import type { Picture } from '../../terminal/canvas.tsx';
import { label, wrap } from '../../terminal/line.ts';
import type { Scope } from '../commands.ts';
import type { EditorTab } from './editor-tab.ts';

/** Stands for a file that is binary, too large or forbidden. */
export class NoticeTab implements EditorTab {
  readonly mark = '';
  readonly state = '';

  constructor(
    public name: string,
    private readonly notice: string,
  ) {}

  scopes(): Scope[] {
    return [];
  }

  onKey(): void {}

  paint(width: number): Picture {
    return { lines: wrap([label(this.notice)], width) };
  }
}
