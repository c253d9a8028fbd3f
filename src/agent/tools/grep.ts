import * as z from 'zod/mini';
import { formatMatch, PatternFailure, searchText } from '../../services/files/search.ts';
import { count } from '../../services/text/wording.ts';
import { existingPath } from './file-state.ts';
import { requiredText } from './schema.ts';
import { defineTool } from './tool.ts';

export const grep = defineTool({
  name: 'grep',
  description: 'Search the files for a regex',
  effect: 'read',
  schema: z.object({ pattern: requiredText, path: z.optional(z.string()) }),
  reach: ({ path }) => ({ paths: path ? [path] : [] }),
  preview: async ({ pattern, path }) => ({ title: `Search ${path ?? '.'}`, text: pattern }),
  async run({ pattern, path }, context) {
    const under = await existingPath(path || '.', context);
    const search = (options: object) => searchText(context.folder, under, { pattern, ...options }, context.signal);
    // Models write `total(cart)` and mean just that, so a pattern that finds nothing is tried as plain text.
    let found = await search({}).catch((error) => {
      if (error instanceof PatternFailure) return undefined;
      throw error;
    });
    if (!found?.items.length && /[^\w ]/.test(pattern) && !pattern.includes('\n')) {
      const literal = await search({ literal: true });
      if (found || literal.items.length) found = literal;
    }
    if (!found)
      return { ok: false, output: 'That is not a valid regex for one line, and no file has it as plain text.' };

    const lines = found.items.map(formatMatch);
    const shown = context.share.part(0.6).take(lines);
    if (shown.length < lines.length || !found.complete) {
      const rest = found.items.slice(shown.length);
      const files = count(new Set(rest.map((match) => match.file)).size, 'file');
      shown.push(`[${found.complete ? '' : 'At least '}${rest.length} more in ${files}. Narrow the pattern or path.]`);
    }
    return { ok: true, output: shown.join('\n') || 'No matches.' };
  },
});
