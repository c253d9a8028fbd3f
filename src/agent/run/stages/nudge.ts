import { Failure } from '../../../services/errors.ts';
import { type Fault, remedyFor } from '../../recovery/faults.ts';
import type { Turn } from '../turn.ts';
import type { Stage } from './stage.ts';

const MAX_CORRECTIONS = 2;
/** With these the model got somewhere; with the other faults it failed. */
const STOPS_SHORT: Fault['kind'][] = ['repetition', 'unfinished', 'cut-off', 'answer-cut-off'];

/** Tells the model what was wrong with its reply, and stops when that has not helped. */
export function nudge(turn: Turn, isPlan: (text: string) => boolean): Stage {
  return {
    async review({ fault }) {
      // After a denial there may be nothing that the model can go on with; and a plan is all announcement.
      if (!fault || (fault.kind === 'unfinished' && (turn.ledger.isDenied || isPlan(turn.answer.text))))
        return undefined;
      const { toolbox, window } = turn.run;
      const offered = toolbox.offered.map((tool) => tool.name);
      const { happened, correction } = remedyFor(fault, offered);
      if (turn.faultsInARow > MAX_CORRECTIONS) {
        const report = `The model ${happened}, even after ${MAX_CORRECTIONS} corrections. Try a smaller request or another model.`;
        if (STOPS_SHORT.includes(fault.kind)) return { kind: 'stop', reason: `Stopped. ${report}`, mayRetry: true };
        throw new Failure(report);
      }
      // Calls written as text reach oaw even when the server's parser would drop them.
      const asText = fault.kind === 'vanished' && turn.faultsInARow > 1 && window.describeToolsInPrompt();
      const remedy = asText ? 'describing the tools in the prompt instead' : 'asking again';
      return { kind: 'correct', notice: `The model ${happened}; ${remedy}.`, correction };
    },
  };
}
