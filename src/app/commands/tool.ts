import { Gate } from '../../agent/approvals/gate.ts';
import { History } from '../../agent/context/history.ts';
import { shareOf } from '../../agent/context/share.ts';
import { askForSummary } from '../../agent/context/summary.ts';
import { TokenMeter } from '../../agent/context/token-meter.ts';
import { CallRunner } from '../../agent/tools/call-runner.ts';
import { schemaOf, signatureOf } from '../../agent/tools/schema.ts';
import { messageOf, UsageFailure } from '../../services/errors.ts';
import { DEFAULT_WINDOW } from '../../services/models/types.ts';
import { AgentFactory } from '../agent-factory.ts';
import type { Options } from '../options.ts';
import { createPrinter } from '../print/printers.ts';
import { createModelChooser, openProject } from '../project.ts';
import { EXIT, interruption, print, printError, printJson, printList } from '../stdio.ts';

/** The share of a window that is left for history, once the prefix and the reply have theirs. */
const TYPICAL_ROOM = 0.8;

/** `oaw tool`. Gives the exit status. */
export async function runTool(name: string | undefined, json = '{}', options: Options): Promise<number> {
  const project = openProject(options.directory);
  const agent = new AgentFactory(project, options);
  const { toolbox, workplace, policy } = agent;
  if (!name) {
    const tools = toolbox.tools.map((tool) => ({ ...schemaOf(tool), effect: tool.effect }));
    printList(tools, options.json, (tool) => [tool.effect, signatureOf(tool)]);
    return EXIT.done;
  }
  const call = toolbox.resolve({ name, arguments: parseArguments(json) });
  if (!toolbox.isTool(name)) throw new UsageFailure(call.problem);

  await agent.checkSandbox();
  const signal = interruption();
  const share = shareOf((options.contextWindow ?? DEFAULT_WINDOW) * TYPICAL_ROOM, new TokenMeter());
  const consult = async (content: string) => {
    const model = await createModelChooser(project.settings, options).open(signal);
    return askForSummary(model, { messages: [{ role: 'user', content }], tools: [] }, model.window, signal);
  };
  const runner = new CallRunner(
    workplace,
    new Gate(workplace, policy),
    undefined,
    { history: new History(), consult },
    createPrinter('json'),
  );
  const { ok, output, denied, uncovered } = await runner.run('call', call, share, signal);
  await agent.close();
  if (options.json) printJson({ ok, output }, 2);
  else print(output);
  if (uncovered) printError(uncovered);
  if (signal.aborted) return EXIT.interrupted;
  if (denied) return EXIT.stoppedShort;
  return ok ? EXIT.done : EXIT.failed;
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new UsageFailure(`The arguments are not valid JSON: ${messageOf(error)}`);
  }
}
