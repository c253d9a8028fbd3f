import fs from 'node:fs';
import * as z from 'zod/mini';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../services/checkpoints/work-files.ts';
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
    const warning = fs.lstatSync(file.entry).size > MAX_FILE_BYTES ? ` (${TOO_LARGE}, so this cannot be undone)` : '';
    return { title: `Delete ${file.name}${warning}`, file: file.name, diff, change, basis: stampOf(file) };
  },
  async run({ path }, context) {
    const file = await existingFileEntry(path, context);
    context.change([{ path: file.name }], () => fs.unlinkSync(file.entry));
    return { ok: true, output: `Deleted ${file.name}.` };
  },
});
