import * as z from 'zod/mini';
import { unlessAborted } from '../../../services/waiting.ts';
import { requiredText } from '../schema.ts';
import { defineTool } from '../tool.ts';

const PATIENCE_MS = { start: 3000, read: 2000 };
const CUE = /\b(dev(elopment)? server|(start|run) (the|a) (\w+ )?server|in the background)\b/i;
const byId = z.object({ id: z.optional(z.int()) });

const startProcess = defineTool({
  name: 'start_process',
  description: 'Start a long-running command in the background',
  effect: 'execute',
  cue: CUE,
  schema: z.object({ command: requiredText }),
  reach: ({ command }) => ({ command }),
  preview: async ({ command }) => ({ title: 'Start this command in the background', text: command }),
  async run({ command }, context) {
    const started = context.background.start(command, context);
    const output = await unlessAborted(context.signal, started.read(context.share, PATIENCE_MS.start)).catch(
      async (error) => {
        await started.stop();
        throw error;
      },
    );
    if (started.ending) return { ok: started.ending === 'Exit code 0', output };
    return {
      ok: true,
      output: context.isSandboxed ? `${output}\n[It is in the sandbox, so nothing can reach its ports]` : output,
    };
  },
});

const readProcess = defineTool({
  name: 'read_process',
  description: 'Its output since the last reading',
  effect: 'read',
  cue: CUE,
  schema: byId,
  reach: () => ({}),
  preview: async () => ({ title: 'Read a background process' }),
  run: async ({ id }, { background, share, signal }) => ({
    ok: true,
    output: await unlessAborted(signal, background.find(id).read(share, PATIENCE_MS.read)),
  }),
});

const stopProcess = defineTool({
  name: 'stop_process',
  description: 'Stop it',
  effect: 'execute',
  cue: CUE,
  schema: byId,
  reach: () => ({ internal: 'unasked' }),
  preview: async () => ({ title: 'Stop a background process' }),
  async run({ id }, { background, share }) {
    const found = background.find(id);
    await found.stop();
    return { ok: true, output: await found.read(share, 0) };
  },
});

export const PROCESS_TOOLS = [startProcess, readProcess, stopProcess];
