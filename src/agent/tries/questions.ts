// What a model is asked in a try. Each question shows one place, and asks for as few lines as will do.
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { termsOf } from '../../services/text/terms.ts';
import type { Place } from '../written/change.ts';
import { type Excerpt, excerptOf, fenced } from './excerpt.ts';
import type { Suspect } from './suspects.ts';

export interface Question {
  /** The same for the questions about one definition. */
  subject: string;
  text: string;
  places: Place[];
  /** How promising it is, before any try. */
  weight: number;
  maxTokens: number;
}

/** A longer definition is slow to write out, and is mostly copied. */
const WHOLE_LINES = 28;
const PART_LINES = 12;
const MAX_PARTS = 4;
const TOKENS = { words: 120, line: 16 };

/** `brief` is the request, with what is known to fail. */
export function questionsAbout({ node, weight }: Suspect, brief: Brief, folder: ProjectFolder): Question[] {
  const excerpt = excerptOf(node, folder);
  if (excerpt.lines.length === 0) return [];
  const subject = `${node.file}:${node.line}`;
  if (excerpt.lines.length <= WHOLE_LINES) {
    const what = node.kind === 'function' ? 'function' : 'code';
    const text = `${shown(excerpt)}\n\n${brief.text}\n\nSay in one sentence what must change. Then give the changed ${what}, complete, in one code block.`;
    return [{ subject, text, places: [node], weight, maxTokens: tokensFor(excerpt.lines.length + 8) }];
  }
  return partsOf(excerpt, brief).map(({ lines, share }) => {
    const place = { file: node.file, line: lines[0]?.number ?? 1, end: lines.at(-1)?.number ?? 1 };
    const text = `${heading(excerpt)}, some lines of \`${node.signature}\`:\n${fenced(node.file, lines)}\n\n${brief.text}\n\nSay in one sentence what must change. Then give these same lines, changed, in one code block.`;
    return { subject, text, places: [place, node], weight: weight * share, maxTokens: tokensFor(lines.length + 6) };
  });
}

export interface Brief {
  text: string;
  /** Lines that the failures went through. */
  frames: { file: string; line: number }[];
}

export function shown(excerpt: Excerpt): string {
  const about = excerpt.about ? `\nIt is documented as: ${excerpt.about}` : '';
  return `${heading(excerpt)}:\n${fenced(excerpt.node.file, excerpt.lines)}${about}`;
}

export function tokensFor(lines: number): number {
  return TOKENS.words + lines * TOKENS.line;
}

function heading({ node }: Excerpt): string {
  return node.owner ? `${node.file}, in ${node.owner}` : node.file;
}

/** The runs of lines that share the most rare words with the brief, the best first. */
function partsOf({ node, lines }: Excerpt, brief: Brief) {
  const wanted = new Set(termsOf(brief.text));
  const terms = lines.map(({ text }) => [...new Set(termsOf(text))].filter((term) => wanted.has(term)));
  const rarity = (term: string) => 1 / terms.filter((own) => own.includes(term)).length;
  const worth = lines.map(({ number }, at) => {
    const isInStack = brief.frames.some(({ file, line }) => file === node.file && line === number);
    return 0.02 + Number(isInStack) + (at === 0 ? 0 : (terms[at] ?? []).reduce((sum, term) => sum + rarity(term), 0));
  });
  const parts: { lines: Excerpt['lines']; score: number }[] = [];
  while (parts.length < MAX_PARTS) {
    const scores = lines.slice(PART_LINES - 1).map((_, start) => centred(worth.slice(start, start + PART_LINES)));
    const score = Math.max(...scores);
    const start = scores.indexOf(score);
    if (score === 0) break;
    parts.push({ lines: lines.slice(start, start + PART_LINES), score });
    worth.fill(0, start, start + PART_LINES);
  }
  return parts.map((part) => ({ lines: part.lines, share: 0.4 + (0.6 * part.score) / (parts[0]?.score ?? 1) }));
}

/** The lines in the middle count for more, so that a match is shown with what surrounds it. */
function centred(worth: number[]): number {
  return worth.reduce((sum, one, at) => sum + one * (at < 2 || at >= worth.length - 3 ? 0.7 : 1), 0);
}
