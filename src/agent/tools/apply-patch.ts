import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { readTextIfPresent } from '../../services/files/text-file.ts';
import { requiredText } from './schema.ts';
import { changingText } from './text-change.ts';
import { defineTool } from './tool.ts';

const schema = z.object({ patch: requiredText, path: z.optional(z.string()) });

/** It is not offered, as `edit_file` does the job; but models that were trained on patches call it anyway. */
export const applyPatch = defineTool({
  name: 'apply_patch',
  description: 'Apply a unified diff, SEARCH/REPLACE blocks or a *** Begin Patch',
  effect: 'edit',
  ruledAs: 'edit_file',
  schema,
  reach: ({ path }) => ({ paths: path ? [path] : [] }),
  ...changingText(async ({ patch, path }: z.infer<typeof schema>, context) => {
    const { readChange } = await import('../written/read-change.ts');
    const { surroundingsOf, wholeFiles } = await import('../written/surroundings.ts');
    const named = path ? [context.folder.resolve(path).name] : [];
    const { edits, problems } = await readChange(
      patch,
      surroundingsOf(wholeFiles(named, context.folder), named, context),
    );
    if (problems.length) throw new Failure(problems.join(' '));
    if (edits.length === 0) throw new Failure('The patch changes nothing. Use edit_file.');
    return edits.map(({ file: name, after }) => {
      const file = context.folder.resolve(name);
      return { file, before: readTextIfPresent(file.real, name), after };
    });
  }),
});
