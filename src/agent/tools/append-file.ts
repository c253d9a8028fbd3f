import * as z from 'zod/mini';
import { readTextIfPresent } from '../../services/files/text-file.ts';
import { requiredText } from './schema.ts';
import { changingText, withEndingsOf } from './text-change.ts';
import { defineTool } from './tool.ts';

export const appendFile = defineTool({
  name: 'append_file',
  description: 'Add lines to the end of a file',
  effect: 'edit',
  cue: /\bappend|\b(end|bottom) of\b/i,
  schema: z.object({ path: requiredText, content: requiredText }),
  reach: ({ path }) => ({ paths: [path] }),
  ...changingText(async ({ path, content }: { path: string; content: string }, context) => {
    const file = context.folder.resolve(path);
    const before = readTextIfPresent(file.real, file.name);
    const text = before?.text ?? '';
    const joinsLastLine = text !== '' && !text.endsWith('\n') && !/^\r?\n/.test(content);
    return { file, before, after: text + withEndingsOf(before, joinsLastLine ? `\n${content}` : content) };
  }),
});
