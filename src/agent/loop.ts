// The agent loop: one turn, from the user's message to the answer.
import { Failure } from '../services/errors.ts';
import { randomId } from '../services/ids.ts';
import type { RawCall } from '../services/models/types.ts';
import { clip } from '../services/text/wording.ts';
import { AnswerDraft } from './answer-draft.ts';
import type { AnswerShape } from './answer-shape.ts';
import type { ContextWindow } from './context/context-window.ts';
import type { Emit, Status } from './events.ts';
import type { Step } from './plan/plan.ts';
import { type Fault, remedyFor } from './recovery/faults.ts';
import { LoopWatch } from './recovery/loop-watch.ts';
import { runStep } from './step.ts';
import type { CallRunner } from './tools/call-runner.ts';
import type { Toolbox } from './tools/toolbox.ts';
import { callLabel } from './transcript.ts';

export interface Outcome {
  status: Status;
  text: string;
  /** The plan that ended the turn. */
  steps?: Step[];
  /** The answer, when it had a schema to fit. */
  json?: unknown;
}

const MAX_CORRECTIONS = 2;
/** With these the model got somewhere; with the other faults it failed. */
const STOPS_SHORT: Fault['kind'][] = ['repetition', 'unfinished', 'cut-off', 'answer-cut-off'];
const MAX_WRONG_STEPS = 4;
/** The model has the rest of a repeated result already. */
const REPEATED_OUTPUT = 300;
const LOOP_WARNING = '\n[You have repeated this call with the same result. Do something different, or answer.]';

export class Turn {
  private readonly loops = new LoopWatch();
  private faultsInARow = 0;
  private wrongStepsInARow = 0;
  private submitted?: Step[];
  private denied = false;
  private triedChange = false;
  private madeChange = false;

  constructor(
    private readonly window: ContextWindow,
    private readonly toolbox: Toolbox,
    private readonly runner: CallRunner,
    private readonly emit: Emit,
    private readonly signal: AbortSignal,
  ) {}

  /** Throws a `Failure` when the model or its server fails, and the signal's reason on an interrupt. */
  async run(maxSteps: number, isPlan: (text: string) => boolean = () => false): Promise<Outcome> {
    const answer = new AnswerDraft();
    for (let step = 1; step <= maxSteps; step++) {
      const reply = await runStep(this.window, this.toolbox, this.emit, this.signal);
      const { calls, fault } = reply;
      answer.add(reply);
      // After a denial there may be nothing that the model can go on with; and a plan is all announcement.
      const isAnswer = !fault || (fault.kind === 'unfinished' && (this.denied || isPlan(answer.text)));
      if (isAnswer && calls.length === 0) return this.finish(answer.final);

      const stuck = (await this.runCalls(calls)) ?? (fault && this.correct(fault));
      if (this.submitted) return { status: 'done', text: answer.text, steps: this.submitted };
      if (stuck) return this.stop(stuck, answer.text);
      if (!fault) this.faultsInARow = 0;
      answer.goOnAfter(fault);
    }
    return this.stop(`Stopped at the limit of ${maxSteps} steps. Ask to continue, or raise --max-steps.`, answer.text);
  }

  /** Has the model give its answer again until it fits. A server that can is told to hold it to the schema. */
  async shape(outcome: Outcome, shape: AnswerShape): Promise<Outcome> {
    if (outcome.status === 'stopped') return { ...outcome, text: '' };
    let read = shape.read(outcome.text);
    for (let tries = 0; 'problem' in read; tries++) {
      if (tries === MAX_CORRECTIONS) throw new Failure(`The answer ${read.problem}, even after ${tries} corrections.`);
      this.emit({ type: 'notice', level: 'info', text: `The answer ${read.problem}; asking again.` });
      this.emit({ type: 'correction', text: `Your answer ${read.problem}. Call no tool. ${shape.instruction}` });
      read = shape.read((await runStep(this.window, this.toolbox, this.emit, this.signal, shape.schema)).text);
    }
    return { ...outcome, ...read };
  }

  /** Gives the reason to stop, if there is one. */
  private async runCalls(rawCalls: RawCall[]): Promise<string | undefined> {
    const calls = rawCalls.map((raw) => {
      const call = this.toolbox.resolve(raw);
      const id = raw.id && !this.window.history.findCall(raw.id) ? raw.id : randomId(9);
      this.emit({ type: call.valid ? 'tool_call' : 'invalid_call', id, name: call.name, arguments: call.arguments });
      return { id, ...call };
    });

    let stuck: string | undefined;
    for (const call of calls) {
      const result = await this.runner.run(call.id, call, this.window.share(), this.signal);
      const repeating = this.loops.record(call.name, call.arguments, result.output);
      this.emit(
        repeating === 'fine' ? result : { ...result, output: clip(result.output, REPEATED_OUTPUT) + LOOP_WARNING },
      );
      if (repeating === 'stop') stuck = `Stopped a loop: the model kept repeating \`${callLabel(call)}\`.`;
      this.submitted = result.steps ?? this.submitted;
      this.denied ||= result.denied === true;
      this.triedChange ||= call.tool?.effect === 'edit';
      this.madeChange ||= this.runner.mayHaveChanged(call, result);
    }
    this.signal.throwIfAborted();

    this.wrongStepsInARow = calls.length && calls.every((call) => call.problem) ? this.wrongStepsInARow + 1 : 0;
    return this.wrongStepsInARow >= MAX_WRONG_STEPS ? 'Stopped: the model kept making invalid calls.' : stuck;
  }

  /** Tells the model what was wrong with its reply; or, when that has not helped, gives the reason to stop. */
  private correct(fault: Fault): string | undefined {
    const offered = this.toolbox.offered.map((tool) => tool.name);
    const { happened, correction } = remedyFor(fault, offered);
    if (++this.faultsInARow > MAX_CORRECTIONS) {
      const report = `The model ${happened}, even after ${MAX_CORRECTIONS} corrections. Try a smaller request or another model.`;
      if (STOPS_SHORT.includes(fault.kind)) return `Stopped. ${report}`;
      throw new Failure(report);
    }
    // Calls written as text reach oaw even when the server's parser would drop them.
    const asText = fault.kind === 'vanished' && this.faultsInARow > 1 && this.window.describeToolsInPrompt();
    const remedy = asText ? 'describing the tools in the prompt instead' : 'asking again';
    this.emit({ type: 'notice', level: 'info', text: `The model ${happened}; ${remedy}.` });
    this.emit({ type: 'correction', text: correction });
    return undefined;
  }

  private finish(text: string): Outcome {
    if (this.denied) return { status: 'denied', text };
    if (this.triedChange && !this.madeChange) return this.stop('No edit was applied: every attempt failed.', text);
    return { status: 'done', text };
  }

  private stop(reason: string, text: string): Outcome {
    this.emit({ type: 'notice', level: 'warning', text: reason });
    return { status: 'stopped', text };
  }
}
