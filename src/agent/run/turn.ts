import { randomId } from '../../services/ids.ts';
import { clip } from '../../services/text/wording.ts';
import type { AnswerShape } from '../answer-shape.ts';
import { Checker } from '../check/checker.ts';
import type { ToolResultEvent } from '../events.ts';
import type { Assignment } from '../plan/planner.ts';
import { LoopWatch } from '../recovery/loop-watch.ts';
import type { ResolvedCall } from '../tools/toolbox.ts';
import { callLabel } from '../transcript.ts';
import type { FileEdit, Place } from '../written/change.ts';
import { type Aim, aimOf, asksForChange } from './aim.ts';
import { AnswerDraft } from './answer-draft.ts';
import { Ledger } from './ledger.ts';
import type { Run } from './run.ts';

/** What a turn is to do. */
export interface Task {
  /** The user's words. */
  text: string;
  /** The part of them that was not piped in. */
  typed?: string;
  /** What a model needs beside them and the code: facts, skills, attached documents. */
  background?: string;
  /** The files and lines that the user attached or selected, and then the file in the editor. */
  chosen?: Place[];
  openFile?: string;
  /** Its message holds more than tries could carry, such as a picture. */
  needsFreeLoop?: boolean;
  /** Adds the retrieved code that its message went without, as a driven turn finds its own. */
  supplement?(): Promise<void>;
  shape?: AnswerShape;
  assignment?: Assignment;
  /** The change itself, when the user has picked one. */
  edits?: FileEdit[];
  /** The earlier turns whose changes are checked with this one's. */
  earlierTurns?: string[];
}

const MAX_WRONG_STEPS = 4;
/** The model has the rest of a repeated result already. */
const REPEATED_OUTPUT = 300;
const LOOP_WARNING = '\n[You have repeated this call with the same result. Do something different, or answer.]';

/** The state of one turn, which its loop and its stages share. */
export class Turn {
  readonly answer = new AnswerDraft();
  readonly ledger: Ledger;
  readonly checker: Checker;
  faultsInARow = 0;
  private readonly loops = new LoopWatch();
  private wrongStepsInARow = 0;
  private aimed?: Promise<Aim | undefined>;
  private wanted?: Promise<boolean | undefined>;

  constructor(
    readonly run: Run,
    readonly task: Task,
    readonly signal: AbortSignal,
  ) {
    this.ledger = new Ledger(run.workplace, run.runner.origin.turn, task.earlierTurns ?? []);
    this.checker = new Checker(run, signal);
  }

  /** The kind of change that the request asks for, if any. `fork` is a run that has been made for tries. */
  aim(fork: Run): Promise<Aim | undefined> {
    this.aimed ??= aimOf(this.task.text, fork, this.signal);
    return this.aimed;
  }

  /** The model is asked once. Undefined when it does not say. */
  wantsChange(): Promise<boolean | undefined> {
    this.wanted ??= this.aimed?.then(Boolean) ?? asksForChange(this.task.text, this.run, this.signal);
    return this.wanted;
  }

  /** Runs a call that oaw has made on the model's behalf. */
  async call(call: ResolvedCall): Promise<ToolResultEvent> {
    const result = await this.carryOut(this.announce(call), call);
    this.run.emit(result);
    this.signal.throwIfAborted();
    return result;
  }

  /** Runs the calls of one reply. Gives the reason to stop, if there is one. */
  async runCalls(calls: ResolvedCall[]): Promise<string | undefined> {
    const announced = calls.map((call) => ({ id: this.announce(call), call }));
    let stuck: string | undefined;
    for (const { id, call } of announced) {
      const result = await this.carryOut(id, call);
      const repeating = this.loops.record(call.name, call.arguments, result.output);
      const output = repeating === 'fine' ? result.output : clip(result.output, REPEATED_OUTPUT) + LOOP_WARNING;
      this.run.emit({ ...result, output });
      if (repeating === 'stop') stuck = `Stopped a loop: the model kept repeating \`${callLabel(call)}\`.`;
    }
    this.signal.throwIfAborted();

    this.wrongStepsInARow = calls.length && calls.every((call) => call.problem) ? this.wrongStepsInARow + 1 : 0;
    return this.wrongStepsInARow >= MAX_WRONG_STEPS ? 'Stopped: the model kept making invalid calls.' : stuck;
  }

  private announce(call: ResolvedCall): string {
    const id = call.id && !this.run.history.findCall(call.id) ? call.id : randomId(9);
    this.run.emit({ type: call.valid ? 'tool_call' : 'invalid_call', id, name: call.name, arguments: call.arguments });
    return id;
  }

  private async carryOut(id: string, call: ResolvedCall): Promise<ToolResultEvent> {
    const result = await this.run.runner.run(id, call, this.run.window.share(), this.signal);
    this.ledger.record(call, result);
    return result;
  }
}
