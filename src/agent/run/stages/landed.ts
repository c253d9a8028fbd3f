import { mayHoldChange } from '../../written/blocks.ts';
import { isPutAsQuestion } from '../aim.ts';
import type { Turn } from '../turn.ts';
import type { Stage, Verdict } from './stage.ts';

/** Holds the model to the change that was asked for, and to each edit that it began. It is reminded once. */
export function landed(turn: Turn): Stage {
  const { ledger } = turn;
  let hasReminded = false;

  function remindOrStop(correction: string, reason: string): Verdict {
    if (hasReminded) return { kind: 'stop', reason, mayRetry: true };
    hasReminded = true;
    return { kind: 'correct', notice: `${reason.replace(/\.$/, '')}; asking again.`, correction };
  }

  return {
    async review() {
      if (ledger.isDenied) return undefined;
      const { unlanded } = ledger;
      if (unlanded.length && !ledger.hasDoneSomething)
        return { kind: 'stop', reason: 'No edit was applied: every attempt failed.', mayRetry: true };
      if (unlanded.length) {
        const files = unlanded.map((file) => file ?? 'a file that does not exist').join(', ');
        const correction = `Your edit of ${files} failed, so it is not in the file. Read the file, and make it again.`;
        return remindOrStop(correction, `The edit of ${files} never landed.`);
      }
      if (ledger.hasDoneSomething || turn.task.assignment) return undefined;
      // Asking the model would slow every answer down.
      const isAnswer = isPutAsQuestion(turn.task.text) && !mayHoldChange(turn.answer.text);
      if (isAnswer || !(await turn.wantsChange())) return undefined;
      const correction = 'No file has changed yet. Make the change now, with edit_file or write_file.';
      return remindOrStop(correction, 'The change that was asked for was not made.');
    },
  };
}
