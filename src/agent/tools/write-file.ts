import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { readTextIfPresent } from '../../services/files/text-file.ts';
import { requiredText } from './schema.ts';
import { changingText, knowledgeOf, withEndingsOf } from './text-change.ts';
import { defineTool } from './tool.ts';

const REFUSALS = {
  none: 'exists and you have not read it. Read it first',
  part: 'has lines that you have not read. Read them first',
  stale: 'has changed since you read it. Read it again',
};

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file, or replace all of one you have read',
  effect: 'edit',
  schema: z.object({ path: requiredText, content: z.string() }),
  reach: ({ path }) => ({ paths: [path] }),
  ...changingText(async ({ path, content }: { path: string; content: string }, context) => {
    if (/[\\/]$/.test(path)) throw new Failure(`${path} names a folder. Give a file's path; its folders are made.`);
    const file = context.folder.resolve(path);
    const before = readTextIfPresent(file.real, file.name);
    const after = withEndingsOf(before, content);
    const knowledge =
      before?.text.trim() && before.text !== after ? knowledgeOf(file, before, context, 'its reply') : 'whole';
    if (knowledge !== 'whole') throw new Failure(`Refused: ${file.name} ${REFUSALS[knowledge]}, or use edit_file.`);
    return { file, before, after, whole: true };
  }),
});
