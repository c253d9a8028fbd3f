import * as z from 'zod/mini';
import { existingPath } from './file-state.ts';
import { READ_MODES, viewFile } from './file-view.ts';
import { requiredText } from './schema.ts';
import { defineTool } from './tool.ts';

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file',
  effect: 'read',
  schema: z.object({
    path: requiredText,
    start_line: z.optional(z.int()),
    end_line: z.optional(z.int()),
    mode: z.optional(z.enum(READ_MODES)),
  }),
  reach: ({ path }) => ({ paths: [path] }),
  preview: async ({ path }) => ({ title: `Read ${path}` }),
  async run({ path, ...options }, context) {
    return { ok: true, ...(await viewFile(await existingPath(path, context), options, context.share)) };
  },
});
