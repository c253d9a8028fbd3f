import type { FileEdit } from '../../written/change.ts';
import type { Turn } from '../turn.ts';
import type { Stage } from './stage.ts';

/** Makes a change that the user has picked, with no model. */
export function given(turn: Turn, edits: FileEdit[]): Stage {
  return {
    async begin() {
      const { editCall } = await import('../../written/edit-call.ts');
      const { ok, denied, output } = await turn.call(editCall(edits));
      turn.run.emit({ type: 'text', text: ok ? 'It is applied.' : 'It is not applied.' });
      if (denied) return { status: 'denied', text: output };
      return ok ? { status: 'done', text: output } : { status: 'stopped', text: '', reason: output };
    },
  };
}
