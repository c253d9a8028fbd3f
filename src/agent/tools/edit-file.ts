import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { readTextFile, readTextIfPresent } from '../../services/files/text-file.ts';
import { applyEdit } from './edit/apply-edit.ts';
import { existingPath } from './file-state.ts';
import { requiredText } from './schema.ts';
import { changingText } from './text-change.ts';
import { defineTool } from './tool.ts';

const schema = z.object({ path: requiredText, old_text: z.string(), new_text: z.string() });

export const editFile = defineTool({
  name: 'edit_file',
  description: 'Replace old_text, copied from the file and unique in it, with new_text',
  effect: 'edit',
  schema,
  reach: ({ path }) => ({ paths: [path] }),
  ...changingText(async ({ path, old_text, new_text }: z.infer<typeof schema>, context) => {
    if (!old_text.trim()) {
      const file = context.folder.resolve(path);
      const before = readTextIfPresent(file.real, file.name);
      if (!before?.text.trim()) return { file, before, after: new_text, whole: true };
      throw new Failure('old_text is empty. To insert, put a line of the file in both old_text and new_text.');
    }
    const file = await existingPath(path, context, old_text);
    const before = readTextFile(file.real, file.name);
    const after = applyEdit(before.text, old_text, new_text);
    if (after === before.text) throw new Failure('new_text is the same as the text in the file, so nothing changed.');
    return { file, before, after };
  }),
});
