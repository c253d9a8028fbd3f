import type { Status } from '../../events.ts';
import type { Step } from '../../plan/plan.ts';
import type { FileEdit } from '../../written/change.ts';
import type { Reply } from '../step.ts';

export interface Outcome {
  status: Status;
  text: string;
  /** Why it stopped short. */
  reason?: string;
  /** The model has given up or got stuck, so fresh tries may still finish the job. */
  mayRetry?: boolean;
  /** The try that came nearest, when none passed. */
  nearest?: FileEdit[];
  /** The plan that ended the turn. */
  steps?: Step[];
  /** The answer, when it had a schema to fit. */
  json?: unknown;
}

export type Verdict =
  /** The model is told something, and goes on. */
  { kind: 'correct'; notice: string; correction: string } | { kind: 'stop'; reason: string; mayRetry?: boolean };

/** One concern of a turn. A stage is made for one turn, and gives undefined to leave things as they are. */
export interface Stage {
  /** Before the model is asked. It may do the whole job. */
  begin?(): Promise<Outcome | undefined>;
  /** When the model stops, or its reply is faulty. The first verdict holds; with none, the answer is accepted. */
  review?(reply: Reply): Promise<Verdict | undefined>;
  /** When the model has had its last word. Each stage gets what the one before has left. */
  end?(outcome: Outcome): Promise<Outcome | undefined>;
}
