import fs from 'node:fs';
import * as z from 'zod/mini';
import type { ProjectPath } from '../../services/files/project-folder.ts';
import { readTextFile } from '../../services/files/text-file.ts';
import { type Diff, diffTexts } from '../../services/text/diff.ts';
import { existingFileEntry, stampOf } from './file-state.ts';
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
    return { title: `Delete ${file.name}`, file: file.name, diff: lostLines(file), basis: stampOf(file) };
  },
  async run({ path }, context) {
    const file = await existingFileEntry(path, context);
    fs.unlinkSync(file.entry);
    return { ok: true, output: `Deleted ${file.name}.` };
  },
});

function lostLines(file: ProjectPath): Diff | undefined {
  try {
    return file.entry === file.real ? diffTexts(readTextFile(file.real).text, '') : undefined;
  } catch {
    // Binary and oversized files have no lines to show.
    return undefined;
  }
}
