import type { Assignment } from '../../plan/planner.ts';
import type { Turn } from '../turn.ts';
import type { Stage } from './stage.ts';

/** A plan's step is done when one of its files has changed and each of its commands has passed. */
export function planStep(turn: Turn, { step, isResumed }: Assignment): Stage {
  const { ledger } = turn;
  let hasReminded = false;

  async function missing(): Promise<string | undefined> {
    const failed = step.commands.find((command) => ledger.commands.get(command)?.ok === false);
    if (failed) return `\`${failed}\` failed`;
    const changed = isResumed ? [...ledger.originals().keys()] : ledger.files;
    const isUntouched = step.files.length > 0 && !step.files.some((file) => changed.includes(file));
    // A step may name a file only to have it read, or run.
    if (isUntouched && (await turn.wantsChange()) !== false) return `${step.files.join(', ')} did not change`;
    const skipped = step.commands.find((command) => !ledger.commands.has(command));
    return skipped && `\`${skipped}\` was not run`;
  }

  return {
    async review() {
      const lack = ledger.isDenied ? undefined : await missing();
      if (!lack) return undefined;
      const reason = `The step is not done: ${lack}`;
      if (hasReminded) return { kind: 'stop', reason: `${reason}.` };
      hasReminded = true;
      return { kind: 'correct', notice: `${reason}; asking again.`, correction: `${reason}. Finish it.` };
    },
  };
}
