// What the tools that answer from the index share.
import type * as z from 'zod/mini';
import { Failure } from '../../../services/errors.ts';
import { placeOf } from '../../../services/index/graph/names.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import { unlessAborted } from '../../../services/waiting.ts';
import type { Share } from '../../context/share.ts';
import { defineTool, type Tool, type ToolContext } from '../tool.ts';

interface CodeTool<Args> {
  name: string;
  description: string;
  schema: z.ZodMiniType<Args>;
  cue?: RegExp;
  /** The share that it is handed is the size of a good answer, which is less than a file's. */
  answer(args: Args, context: ToolContext): Promise<string[]>;
}

const ANSWER_TOKENS = 900;
const MAX_SUGGESTIONS = 5;

/** A tool that only reads the index, after bringing it up to date. */
export function defineCodeTool<Args>({ answer, ...tool }: CodeTool<Args>, tokens = ANSWER_TOKENS): Tool {
  return defineTool<Args>({
    ...tool,
    effect: 'read',
    reach: () => ({}),
    preview: async () => ({ title: tool.description }),
    async run(args, context) {
      await unlessAborted(context.signal, context.index.sync());
      const share = context.share.part(Math.min(1, tokens / context.share.tokens));
      return { ok: true, output: (await answer(args, { ...context, share })).join('\n') };
    },
  });
}

/** The lines that fit, and how many do not. */
export function fitted(lines: string[], share: Share): string[] {
  const shown = share.part(0.97).take(lines);
  return shown.length < lines.length ? [...shown, `[${lines.length - shown.length} more]`] : shown;
}

/** Sections that share the room: what a short one leaves goes to the longer ones. */
export function fittedSections(sections: [heading: string, lines: string[]][], share: Share): string[] {
  const sized = sections.filter(([, lines]) => lines.length).map(([heading, lines]) => ({ heading, lines }));
  let left = share.tokens;
  for (const [index, section] of sized.toSorted((a, b) => a.lines.length - b.lines.length).entries()) {
    section.lines = fitted(section.lines, share.part(left / share.tokens / (sized.length - index)));
    left -= share.measure([section.heading, ...section.lines].join('\n'));
  }
  return sized.flatMap(({ heading, lines }) => [`${heading}:`, ...lines]);
}

/** The files or symbols that a target names. A miss says what there is instead. */
export async function findTargets(
  target: string,
  { index, folder }: Pick<ToolContext, 'index' | 'folder'>,
): Promise<CodeNode[]> {
  const path = folder.locate(target);
  const nodes = await index.ask('find', path && folder.exists(path.name) ? path.name : target);
  if (nodes.length) return nodes;
  const under = path ? await index.ask('filesUnder', path.name === '.' ? '' : path.name) : [];
  if (under.length) return under;
  if (path && folder.exists(path.name))
    throw new Failure(`${path.name} is not indexed: it is ignored, binary, secret or too large.`);
  const near = (await index.ask('search', target, MAX_SUGGESTIONS)).map(
    ({ file, symbol }) => `${file}${symbol ? ` ${symbol}` : ''}`,
  );
  throw new Failure(
    `No file or symbol is called "${target}".${near.length ? ` Nearest: ${[...new Set(near)].join(', ')}` : ''}`,
  );
}

/** Says which of several namesakes an answer is about. */
export function othersLine([, ...others]: CodeNode[]): string[] {
  const places = others.slice(0, MAX_SUGGESTIONS).map((node) => placeOf(node));
  return others.length ? [`${others.length} more of that name, to ask for as FILE:LINE: ${places.join(', ')}`] : [];
}
