import * as z from 'zod/mini';
import { count } from '../../../services/text/wording.ts';
import { requiredText } from '../schema.ts';
import { applyChanges, previewChanges } from '../text-change.ts';
import { defineTool, type ToolContext } from '../tool.ts';

const MAX_LISTED_FILES = 8;
const schema = z.object({ target: requiredText, new_name: requiredText });

export const renameSymbol = defineTool({
  name: 'rename_symbol',
  description: 'Rename a function, class, method or variable, and its uses in every file',
  effect: 'edit',
  cue: /\brenam(e|ing)\b(?!( the)? (files?|folders?|director(y|ies))\b)/i,
  schema,
  reach: () => ({}),
  async preview(args, context) {
    const { name, newName, changes, notes } = await plan(args, context);
    const title = `Rename ${name} to ${newName} in ${count(changes.length, 'file')}`;
    // The uses are renamed too, so there are no loose ends to look for.
    const { change, changes: several, ...preview } = previewChanges(changes);
    return { ...preview, title, changes: change ? [change] : several, details: notes };
  },
  async run(args, context) {
    const { name, newName, places, changes, notes } = await plan(args, context);
    const result = await applyChanges(changes, context);
    const files = changes.map(({ file }) => file.name);
    const listed = files.length > MAX_LISTED_FILES ? count(files.length, 'file') : files.join(', ');
    const done = `Renamed ${name} to ${newName}: ${count(places, 'place')} in ${listed}.`;
    return { ...result, output: [done, ...notes].join('\n') };
  },
});

async function plan({ target, new_name }: z.infer<typeof schema>, context: ToolContext) {
  const { planRename } = await import('./plan-rename.ts');
  return planRename(target, new_name.trim(), context);
}
