import { messageOf } from '../../../services/errors.ts';
import { randomId } from '../../../services/ids.ts';
import type { AgentEvent, Emit } from '../../events.ts';
import { type JobContext, runJob } from './runner.ts';

/** Runs a command that the user typed: past the gate, free to push, and with no checkpoint. Gives its last event. */
export async function runUserCommand(
  command: string,
  given: Omit<JobContext, 'onOutput'>,
  emit: Emit,
): Promise<AgentEvent> {
  const id = randomId(9);
  emit({ type: 'command', id, command });
  emit({ type: 'phase', phase: 'running' });
  const context: JobContext = {
    ...given,
    onOutput: (text) => emit({ type: 'tool_output', id, text }),
    mayPush: true,
  };
  const { ok, output } = await runJob({ command }, context).catch((error) => ({ ok: false, output: messageOf(error) }));
  return { type: 'command_result', id, command, ok, output };
}
