import type { ApprovalEvent } from '../../../agent/events.ts';
import { hunksByFile, patchLines } from '../../../services/text/diff.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { AnswerGuard } from '../chat/answer-guard.ts';
import type { Scope } from '../commands.ts';
import { DiffView } from './diff-view.ts';
import type { EditorTab } from './editor-tab.ts';

/** An edit that awaits approval, shown in the whole file. Of several files, it shows the first. */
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
    const [hunks = []] = hunksByFile(request.preview.split('\n'));
    this.diff = new DiffView(name, lines, patchLines(lines, hunks, 'apply'), invalidate);
    this.guard = new AnswerGuard(invalidate);
  }

  get state(): string {
    const files = this.request.files?.length ?? 1;
    return `proposed, ${files > 1 ? `1 of ${files} files, ` : ''}${this.diff.summary}`;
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
