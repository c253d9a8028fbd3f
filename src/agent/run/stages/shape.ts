import { Failure } from '../../../services/errors.ts';
import type { AnswerShape } from '../../answer-shape.ts';
import { runStep } from '../step.ts';
import type { Turn } from '../turn.ts';
import type { Stage } from './stage.ts';

const MAX_CORRECTIONS = 2;

/** Has the model give its answer again until it fits. A server that can is told to hold it to the schema. */
export function shape({ run, signal }: Turn, wanted: AnswerShape): Stage {
  return {
    async end(outcome) {
      if (outcome.status === 'stopped') return { ...outcome, text: '' };
      let read = wanted.read(outcome.text);
      for (let tries = 0; 'problem' in read; tries++) {
        if (tries === MAX_CORRECTIONS)
          throw new Failure(`The answer ${read.problem}, even after ${tries} corrections.`);
        run.emit({ type: 'notice', level: 'info', text: `The answer ${read.problem}; asking again.` });
        run.emit({ type: 'correction', text: `Your answer ${read.problem}. Call no tool. ${wanted.instruction}` });
        read = wanted.read((await runStep(run, signal, wanted.schema)).text);
      }
      return { ...outcome, ...read };
    },
  };
}
