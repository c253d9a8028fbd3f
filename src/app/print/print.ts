import fs from 'node:fs';
import path from 'node:path';
import type { AnswerShape } from '../../agent/answer-shape.ts';
import type { Emit, ResultEvent, Status } from '../../agent/events.ts';
import { messageOf, UsageFailure } from '../../services/errors.ts';
import { AgentFactory } from '../agent-factory.ts';
import { unstarted } from '../headless.ts';
import type { Options } from '../options.ts';
import { folderFor, openProject } from '../project.ts';
import { EXIT, interruption } from '../stdio.ts';
import { readPipedInput } from './piped-input.ts';
import { createPrinter } from './printers.ts';
import { readShape } from './schema-option.ts';
import { unattended } from './unattended.ts';

export const EXIT_CODES: Record<Status, number> = {
  done: EXIT.done,
  error: EXIT.failed,
  denied: EXIT.stoppedShort,
  stopped: EXIT.stoppedShort,
  interrupted: EXIT.interrupted,
};

/** With no prompt beside it, so short an input is a request, and may name skills and files. A longer one is material. */
const MAX_PIPED_PROMPT = 4000;

interface Request {
  folder: string;
  typed: string;
  text: string;
  shape?: AnswerShape;
}

/** `oaw --print`: one turn, with nobody to ask. Gives the exit status. */
export async function runPrint(operand: string | undefined, options: Options): Promise<number> {
  const printer = createPrinter(options.outputFormat, process.stdout.isTTY && !options.jsonSchema);
  let signal: AbortSignal | undefined;
  try {
    const request = await readRequest(operand, options);
    signal = interruption();
    return EXIT_CODES[(await runTurn(request, options, printer, signal)).status];
  } catch (error) {
    if (error instanceof UsageFailure) throw error;
    // Scripts get a result even when no turn could start.
    const status = signal?.aborted ? 'interrupted' : 'error';
    const text = status === 'error' ? messageOf(error) : '';
    if (text) printer({ type: 'notice', level: 'error', text });
    printer(unstarted(status, text));
    return EXIT_CODES[status];
  }
}

/** The operand is the prompt in `oaw -p -m NAME "prompt"`, and the path in `oaw PATH -p "prompt"`. */
async function readRequest(operand: string | undefined, options: Options): Promise<Request> {
  const given = typeof options.print === 'string' ? options.print : undefined;
  if (given !== undefined && operand && !fs.existsSync(path.resolve(options.directory ?? '.', operand))) {
    throw new UsageFailure(`"${operand}" is not a folder. Put the whole prompt in quotes.`);
  }
  const folder = folderFor(given === undefined ? undefined : operand, options);
  const typed = (given ?? operand ?? '').trim();
  const text = [typed, await readPipedInput(typed !== '')].filter((part) => part.trim()).join('\n\n');
  if (!text) throw new UsageFailure('--print needs a prompt, as an argument or on standard input.');
  const isPipedPrompt = !typed && text.length <= MAX_PIPED_PROMPT;
  return { folder, typed: isPipedPrompt ? text : typed, text, shape: await readShape(options.jsonSchema) };
}

async function runTurn(request: Request, options: Options, printer: Emit, signal: AbortSignal): Promise<ResultEvent> {
  const project = openProject(request.folder);
  const agent = new AgentFactory(project, options);
  const result = await unattended({ agent, printer, signal }, agent.requestedId(), (conversation) =>
    conversation.send(request),
  );
  printer(result);
  return result;
}
