import { mayHoldChange } from '../../written/blocks.ts';
import { isPutAsQuestion } from '../aim.ts';
import type { Turn } from '../turn.ts';
import type { Stage } from './stage.ts';

/** Makes an edit of a change that the model has written in its reply in place of a call. */
export function written(turn: Turn): Stage {
  const { ledger } = turn;
  let changesAtLastStop = 0;
  let hasCorrected = false;
  return {
    async review() {
      // After its own edits, code in a reply only tells what the model has done.
      const hasEdited = ledger.changes > changesAtLastStop && ledger.unlanded.length === 0;
      changesAtLastStop = ledger.changes;
      const { text } = turn.answer;
      if (hasEdited || ledger.isDenied || !mayHoldChange(text)) return undefined;
      if (!((await turn.wantsChange()) ?? !isPutAsQuestion(turn.task.text))) return undefined;

      const { takeWrittenChange } = await import('../../written/take-change.ts');
      const problems = await takeWrittenChange(text, turn);
      changesAtLastStop = ledger.changes;
      if (problems.length === 0 || hasCorrected) return undefined;
      hasCorrected = true;
      const correction = `Your code was not applied. ${problems.join(' ')} Make the change with edit_file.`;
      return { kind: 'correct', notice: "The model's code could not be applied; asking again.", correction };
    },
  };
}
