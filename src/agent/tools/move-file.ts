import { basename } from 'node:path';
import * as z from 'zod/mini';
import { checkMove, moveEntry } from '../../services/files/file-operations.ts';
import { existingFileEntry, removalOf, stampOf } from './file-state.ts';
import { requiredText } from './schema.ts';
import { defineTool, type ToolContext } from './tool.ts';

const schema = z.object({ path: requiredText, destination: requiredText });

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename a file',
  effect: 'edit',
  cue: /\b(move|rename)\b( the)? (files?\b|\S+\.\w+)/i,
  schema,
  reach: ({ path, destination }) => ({ paths: [path, targetOf(path, destination)] }),
  async preview(args, context) {
    const { from, to } = await plan(args, context);
    const basis = stampOf(from) + to.entry;
    return { title: `Move ${from.name} to ${to.name}`, file: to.name, change: removalOf(from), basis };
  },
  async run(args, context) {
    const { from, to } = await plan(args, context);
    context.change([{ path: to.name, from: from.name }], () => moveEntry(from, to));
    return { ok: true, output: `Moved ${from.name} to ${to.name}.`, from: from.name };
  },
});

/** A destination that ends in a slash is a folder. */
function targetOf(path: string, destination: string): string {
  return /[\\/]$/.test(destination) ? destination + basename(path) : destination;
}

async function plan({ path, destination }: z.infer<typeof schema>, context: ToolContext) {
  const from = await existingFileEntry(path, context);
  const to = context.folder.resolve(targetOf(path, destination));
  checkMove(from, to);
  return { from, to };
}
