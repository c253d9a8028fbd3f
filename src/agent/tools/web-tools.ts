import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { stripControls } from '../../services/text/safe-text.ts';
import { clip, linesOf, oneLine } from '../../services/text/wording.ts';
import type { Tavily } from '../../services/web/tavily.ts';
import { fitted } from './code/code-tool.ts';
import { requiredText } from './schema.ts';
import { defineTool, type ToolContext } from './tool.ts';

const MAX_QUERY = 399;
const MAX_SNIPPET = 500;
const MAX_LINE = 1000;
const SENDS = 'it is sent to Tavily';

function webOf({ web }: ToolContext): Tavily {
  if (!web) throw new Failure('Web access is switched off.');
  return web;
}

const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the web',
  effect: 'read',
  cue: /\b(web|online|internet|google|latest (version|release))\b/i,
  isAvailable: ({ web }) => web !== undefined,
  schema: z.object({ query: requiredText.check(z.maxLength(MAX_QUERY)) }),
  reach: () => ({ sends: SENDS }),
  preview: async ({ query }) => ({ title: 'Search the web', details: [query] }),
  async run({ query }, context) {
    const results = await webOf(context).search(query, context.signal);
    const lines = results.flatMap(({ title, url, content }) => [
      `${oneLine(title ?? '', 100)} <${url}>`,
      oneLine(content ?? '', MAX_SNIPPET),
    ]);
    return { ok: true, output: stripControls(fitted(lines, context.share).join('\n')) || 'No results.' };
  },
});

const extractUrl = defineTool({
  name: 'extract_url',
  description: 'Read a web page',
  effect: 'read',
  cue: /\bhttps?:\/\//i,
  isAvailable: ({ web }) => web !== undefined,
  schema: z.object({ url: z.string().check(z.regex(/^https?:\/\/\S+$/i)) }),
  reach: () => ({ sends: SENDS }),
  preview: async ({ url }) => ({ title: 'Read a web page', details: [url] }),
  async run({ url }, context) {
    const lines = linesOf(stripControls(await webOf(context).extract(url, context.signal))).filter((line) =>
      line.trim(),
    );
    return {
      ok: true,
      output:
        fitted(
          lines.map((line) => clip(line, MAX_LINE)),
          context.share,
        ).join('\n') || 'The page is empty.',
    };
  },
});

export const WEB_TOOLS = [webSearch, extractUrl];
