import fs from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { existingFileEntry, stampOf } from './file-state.ts';
import { requiredText } from './schema.ts';
import { defineTool, type ToolContext } from './tool.ts';

const schema = z.object({ path: requiredText, destination: requiredText });

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename a file',
  effect: 'edit',
  cue: /\b(move|rename)\b( the)? (files?\b|\S+\.\w+)/i,
  schema,
  reach: ({ path, destination }) => ({ paths: [path, destination] }),
  async preview(args, context) {
    const { from, to } = await plan(args, context);
    return { title: `Move ${from.name} to ${to.name}`, basis: stampOf(from) + to.entry };
  },
  async run(args, context) {
    const { from, to } = await plan(args, context);
    fs.mkdirSync(dirname(to.entry), { recursive: true });
    fs.renameSync(from.entry, to.entry);
    return { ok: true, output: `Moved ${from.name} to ${to.name}.` };
  },
});

async function plan({ path, destination }: z.infer<typeof schema>, context: ToolContext) {
  const from = await existingFileEntry(path, context);
  const to = context.folder.resolve(destination);
  // Where names ignore case, `a.ts` to `A.ts` finds the file itself in the way.
  const changesCase =
    from.real === to.real && from.name !== to.name && from.name.toLowerCase() === to.name.toLowerCase();
  if (fs.lstatSync(to.entry, { throwIfNoEntry: false }) && !changesCase) {
    throw new Failure(`${to.name} already exists. Give the file's full new path.`);
  }
  return { from, to };
}
