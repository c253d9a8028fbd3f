// `--input-format stream-json`: one conversation after another, driven by another program.
import type { AnswerShape } from '../../agent/answer-shape.ts';
import type { Emit, ResultEvent } from '../../agent/events.ts';
import { advance, approved } from '../../agent/plan/plan.ts';
import { transcriptOf } from '../../agent/transcript.ts';
import { Failure, messageOf } from '../../services/errors.ts';
import { AgentFactory } from '../agent-factory.ts';
import { Headless, unstarted } from '../headless.ts';
import type { Options } from '../options.ts';
import { EXIT_CODES } from '../print/print.ts';
import { createPrinter } from '../print/printers.ts';
import { readShape } from '../print/schema-option.ts';
import { folderFor, openProject } from '../project.ts';
import { EXIT, interruption, printJson } from '../stdio.ts';
import { linesIn, parseCommand, type StreamCommand } from './stream-commands.ts';

/** Like a message, these rest on what came before having gone well. */
const WORK: StreamCommand['type'][] = ['run', 'approve_plan', 'compact'];

/** Gives the exit status, which is that of the last turn. */
export async function serveStream(folder: string | undefined, options: Options): Promise<number> {
  const agent = new AgentFactory(openProject(folderFor(folder, options)), options);
  const shape = await readShape(options.jsonSchema);
  await agent.checkSandbox();
  const session = new StreamSession(new Headless(agent, agent.requestedId(), true), shape);
  const signal = interruption();
  signal.addEventListener('abort', () => {
    session.interrupt();
    process.stdin.destroy();
  });
  if (typeof options.print === 'string') session.take(JSON.stringify({ type: 'send', text: options.print }), 0);
  let number = 0;
  try {
    for await (const line of linesIn(process.stdin)) session.take(line, ++number);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  const status = await session.finish();
  await agent.close();
  return signal.aborted ? EXIT.interrupted : status;
}

/** Answers and interrupts act at once. Other commands wait their turn. */
class StreamSession {
  private readonly print: Emit = createPrinter('stream-json');
  private readonly greeted: Promise<void>;
  private queue: Promise<void>;
  /** Each message that waits has the signal of its time. */
  private waiting = new AbortController();
  private status: number = EXIT.done;
  private question?: string;
  private hasEnded = false;

  constructor(
    private readonly headless: Headless,
    private readonly shape?: AnswerShape,
  ) {
    // A model that cannot be reached now is tried again with each message.
    this.greeted = headless.connect().then(
      () => this.greet(),
      (error) => {
        this.greet();
        this.complain(error);
      },
    );
    this.queue = this.greeted;
  }

  take(line: string, number: number): void {
    const report = (error: unknown) => this.complain(error, number);
    const { signal } = this.waiting;
    try {
      const command = line ? parseCommand(line) : undefined;
      if (command?.type === 'interrupt') this.interrupt();
      else if (command?.type === 'answer') this.answer(command);
      else if (command) this.queue = this.queue.then(() => this.run(command, signal)).catch(report);
    } catch (error) {
      void this.greeted.then(() => report(error));
    }
  }

  /** Messages that wait are dropped too, as they rested on this turn going well. */
  interrupt(): void {
    this.waiting.abort();
    this.waiting = new AbortController();
    this.headless.conversation.interrupt();
  }

  /** The input has ended, so every question from now on is answered with no. */
  async finish(): Promise<number> {
    this.hasEnded = true;
    this.refuseQuestion();
    await this.queue;
    return this.status;
  }

  private async run(command: Exclude<StreamCommand, { type: 'answer' | 'interrupt' }>, signal: AbortSignal) {
    const { headless } = this;
    const { conversation, agent } = headless;
    if (signal.aborted && WORK.includes(command.type)) throw new Failure('It was dropped by the interrupt.');
    switch (command.type) {
      case 'send':
        return this.turn(signal, () => conversation.send({ text: command.text, shape: this.shape }));
      case 'approve_plan': {
        const { id } = agent.plans.store.update(command.id, (plan) =>
          plan.state === 'executing' ? plan : approved(plan),
        );
        await this.turn(signal, () => conversation.executePlan(id));
        break;
      }
      case 'reject_plan':
        this.print({
          type: 'plan',
          plan: agent.plans.store.update(command.id, (plan) => advance(plan, { type: 'reject' })),
        });
        break;
      case 'set_model':
        await headless.chooseModel(command.model);
        break;
      case 'set_mode':
        await conversation.setMode(command.mode);
        break;
      case 'set_prompt':
        conversation.setSystemPrompt(agent.chooseSystemPrompt(command.name));
        break;
      case 'run':
        await conversation.runUserCommand(command.command);
        break;
      case 'compact':
        await headless.connect(signal);
        await conversation.compact();
        break;
      case 'new':
        return this.switchTo([]);
      case 'resume':
        return this.switchTo(agent.project.conversations.find(command.conversation).id);
      case 'rewind': {
        const message = conversation.events.filter(({ type }) => type === 'user')[command.message];
        if (!message) throw new Failure(`This conversation has no message ${command.message}.`);
        return this.switchTo(conversation.events.slice(0, conversation.events.indexOf(message)));
      }
    }
    headless.flush(this.print);
    const { model, mode } = headless.description;
    printJson({ type: 'done', command: command.type, model, mode });
  }

  private async turn(signal: AbortSignal, work: () => Promise<ResultEvent | undefined>): Promise<void> {
    const { headless } = this;
    let result: ResultEvent | undefined;
    try {
      await headless.connect(signal);
      signal.throwIfAborted();
      headless.flush(this.print);
      result = await work();
    } catch (error) {
      if (!signal.aborted) this.complain(error);
      const { id } = headless.conversation;
      result = signal.aborted ? unstarted('interrupted', '', id) : unstarted('error', messageOf(error), id);
      this.print(result);
    }
    if (result) this.status = EXIT_CODES[result.status];
    await headless.afterTurn(result);
  }

  private async switchTo(from: Parameters<Headless['switchTo']>[0]): Promise<void> {
    await this.headless.switchTo(from);
    this.greet();
  }

  private greet(): void {
    const { conversation, description } = this.headless;
    printJson({ type: 'init', ...description, transcript: transcriptOf(conversation.events) });
    this.headless.flush(this.print);
    conversation.subscribe((event) => {
      this.print(event);
      if (event.type !== 'approval') return;
      this.question = event.token;
      this.refuseQuestion();
    });
  }

  private answer({ token, answer, reason }: Extract<StreamCommand, { type: 'answer' }>): void {
    if (!this.headless.conversation.answer(token, answer, reason)) throw new Failure('No question has that token.');
  }

  private refuseQuestion(): void {
    if (this.hasEnded && this.question) this.headless.conversation.answer(this.question, 'no');
  }

  private complain(error: unknown, line?: number): void {
    const text = `${line ? `Line ${line}: ` : ''}${messageOf(error)}`;
    printJson({ type: 'notice', level: 'error', text, line });
  }
}
