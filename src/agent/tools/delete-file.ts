import fs from 'node:fs';
import * as z from 'zod/mini';
import { diffTexts } from '../../services/text/diff.ts';
import { existingFileEntry, removalOf, stampOf } from './file-state.ts';
import { requiredText } from './schema.ts';
import { defineTool } from './tool.ts';

export const deleteFile = defineTool({
  name: 'delete_file',
  description: 'Delete a file',
  effect: 'edit',
  cue: /\b(delete|remove)\b( \w+){0,3} (files?\b|\S+\.\w+)/i,
  schema: z.object({ path: requiredText }),
  reach: ({ path }) => ({ paths: [path] }),
  async preview({ path }, context) {
    const file = await existingFileEntry(path, context);
    const change = removalOf(file);
    const diff = change && diffTexts(change.before, '');
    return { title: `Delete ${file.name}`, file: file.name, diff, change, basis: stampOf(file) };
  },
  async run({ path }, context) {
    const file = await existingFileEntry(path, context);
    fs.unlinkSync(file.entry);
    return { ok: true, output: `Deleted ${file.name}.` };
  },
});
