import { Gate } from '../agent/approvals/gate.ts';
import { History } from '../agent/context/history.ts';
import { shareOf } from '../agent/context/share.ts';
import { askForSummary } from '../agent/context/summary.ts';
import { TokenMeter } from '../agent/context/token-meter.ts';
import type { ToolResultEvent } from '../agent/events.ts';
import { CallRunner } from '../agent/tools/call-runner.ts';
import type { ResolvedCall } from '../agent/tools/toolbox.ts';
import { DEFAULT_WINDOW } from '../services/models/types.ts';
import type { AgentFactory } from './agent-factory.ts';
import { createModelChooser } from './models.ts';
import { createPrinter } from './print/printers.ts';

/** The share of a window that is left for history, once the prefix and the reply have theirs. */
const TYPICAL_ROOM = 0.8;

/** Takes one call through the gate, outside any conversation and with nobody to ask. */
export function runAlone(agent: AgentFactory, call: ResolvedCall, signal: AbortSignal): Promise<ToolResultEvent> {
  const { project, options, workplace, policy } = agent;
  const share = shareOf((options.contextWindow ?? DEFAULT_WINDOW) * TYPICAL_ROOM, new TokenMeter());
  const consult = async (content: string) => {
    const model = await createModelChooser(project.settings, options).open(signal);
    return askForSummary(model, { messages: [{ role: 'user', content }], tools: [] }, model.window, signal);
  };
  const dialogue = { history: new History(), consult };
  const runner = new CallRunner(workplace, new Gate(workplace, policy), undefined, dialogue, createPrinter('json'));
  return runner.run('call', call, share, signal);
}
