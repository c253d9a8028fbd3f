import * as z from 'zod/mini';
import { requiredText } from '../schema.ts';
import { defineTool } from '../tool.ts';
import { runJob } from './runner.ts';

export const runCommand = defineTool({
  name: 'run_command',
  description: 'Run a shell command',
  effect: 'execute',
  schema: z.object({ command: requiredText }),
  reach: ({ command }) => ({ command }),
  preview: async ({ command }) => ({ title: 'Run this command', text: command }),
  run: ({ command }, context) => runJob({ command }, context),
});
