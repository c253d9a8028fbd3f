import * as z from 'zod/mini';
import { requiredText } from '../schema.ts';
import { defineCodeTool } from './code-tool.ts';
import { excerptsOf } from './excerpts.ts';

const SHOWN_HITS = 3;
const LISTED_HITS = 8;

export const searchCodebase = defineCodeTool({
  name: 'search_codebase',
  description: 'Find code by topic or name',
  schema: z.object({ query: requiredText }),
  async answer({ query }, context) {
    const hits = await context.index.search(query, LISTED_HITS);
    const excerpts = excerptsOf(hits.slice(0, SHOWN_HITS), query, { ...context, share: context.share.part(0.85) });
    const listed = hits.filter((hit) => !excerpts.some((excerpt) => excerpt.hit === hit));
    const places = listed.map(({ file, start, end, symbol }) => `${file}:${start}-${end}${symbol ? ` ${symbol}` : ''}`);
    const lines = [...excerpts.map(({ text }) => text), ...context.share.part(0.15).take(places)];
    return lines.length ? lines : ['Nothing matches. Try other words, or grep.'];
  },
});
