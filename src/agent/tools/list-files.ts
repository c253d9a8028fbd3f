import * as z from 'zod/mini';
import { listFiles as findFiles } from '../../services/files/search.ts';
import { count } from '../../services/text/wording.ts';
import type { Share } from '../context/share.ts';
import { existingPath } from './file-state.ts';
import { defineTool } from './tool.ts';

const MAX_TOKENS = 1200;
const MAX_DEPTH = 6;

export const listFiles = defineTool({
  name: 'list_files',
  description: 'List the files in a folder',
  effect: 'read',
  schema: z.object({ path: z.optional(z.string()) }),
  reach: () => ({}),
  preview: async ({ path }) => ({ title: `List ${path ?? '.'}` }),
  async run({ path }, context) {
    const under = await existingPath(path || '.', context);
    const { items, complete } = await findFiles(context.folder, under, context.signal);
    const share = context.share.part(Math.min(1, MAX_TOKENS / context.share.tokens));
    const lines = summariseFiles(items, under.name === '.' ? 0 : under.name.split('/').length, share);
    if (!complete) lines.push('[There are more files than could be counted.]');
    return { ok: true, output: lines.join('\n') || '(no files)' };
  },
});

/** The files to the greatest depth that fits, with deeper folders folded into counts. */
function summariseFiles(files: string[], baseDepth: number, share: Share): string[] {
  if (share.holds(files)) return files;
  let fitting: string[] | undefined;
  for (let depth = 1; depth <= MAX_DEPTH; depth++) {
    const lines = folded(files, baseDepth + depth);
    const shown = share.take(lines);
    if (shown.length < lines.length) return fitting ?? [...shown, `[and ${lines.length - shown.length} more]`];
    fitting = lines;
  }
  return fitting ?? [];
}

/** Folders first, since they are the way to everything else. */
function folded(files: string[], depth: number): string[] {
  const folders = new Map<string, number>();
  const shallow: string[] = [];
  for (const file of files) {
    const parts = file.split('/');
    const folder = parts.slice(0, depth).join('/');
    if (parts.length <= depth) shallow.push(file);
    else folders.set(folder, (folders.get(folder) ?? 0) + 1);
  }
  return [...[...folders].map(([folder, size]) => `${folder}/ (${count(size, 'file')})`), ...shallow];
}
