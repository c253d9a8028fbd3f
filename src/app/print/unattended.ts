import type { Conversation } from '../../agent/conversation.ts';
import type { Emit, ResultEvent } from '../../agent/events.ts';
import type { AgentFactory } from '../agent-factory.ts';
import { Headless } from '../headless.ts';
import { printJson } from '../stdio.ts';

export interface Run {
  agent: AgentFactory;
  printer: Emit;
  signal: AbortSignal;
}

/** Connects a conversation that has nobody to ask, and has it do some work. Every event but the results is printed. */
export async function unattended<Result extends ResultEvent | undefined>(
  { agent, printer, signal }: Run,
  id: string | undefined,
  work: (conversation: Conversation) => Promise<Result>,
): Promise<Result> {
  try {
    await agent.checkSandbox();
    const headless = new Headless(agent, id, false);
    const { conversation } = headless;
    await headless.connect(signal);
    if (agent.options.outputFormat === 'stream-json') printJson({ type: 'init', ...headless.description });
    headless.flush(printer);
    signal.addEventListener('abort', () => conversation.interrupt());
    // The result is held back so that it stays the last event.
    conversation.subscribe((event) => event.type !== 'result' && printer(event));
    const result = await work(conversation);
    await headless.afterTurn(result);
    headless.flush(printer);
    return result;
  } finally {
    await agent.close();
  }
}
