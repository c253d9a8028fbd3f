import type { ApprovalEvent } from '../../../agent/events.ts';
import { patchLines } from '../../../services/text/diff.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { AnswerGuard } from '../chat/answer-guard.ts';
import type { Scope } from '../commands.ts';
import { DiffView } from './diff-view.ts';
import type { EditorTab } from './editor-tab.ts';

/** An edit that awaits approval, shown in the whole file. */
export class ProposalTab implements EditorTab {
  readonly mark = ' ?';
  readonly diff: DiffView;
  readonly guard: AnswerGuard;

  constructor(
    public name: string,
    lines: string[],
    readonly request: ApprovalEvent,
    invalidate: () => void,
  ) {
    this.diff = new DiffView(name, lines, patchLines(lines, request.preview.split('\n'), 'apply'), invalidate);
    this.guard = new AnswerGuard(invalidate);
  }

  get state(): string {
    return `proposed, ${this.diff.summary}`;
  }

  scopes(): Scope[] {
    return ['proposal', 'diff'];
  }

  /** Text that arrives in a burst is no answer. */
  intercept({ burst }: Key): boolean {
    return burst === true;
  }

  onKey(key: Key): void {
    this.diff.onKey(key);
  }

  onMouse(action: string): void {
    this.diff.onMouse(action);
  }

  paint(width: number, height: number): Picture {
    this.guard.shown();
    return this.diff.paint(width, height);
  }
}
