// What a model is asked in a try. Each question shows one place, and asks for as few lines as will do.
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { widthOf } from '../../services/text/indentation.ts';
import { termsOf } from '../../services/text/terms.ts';
import type { Place } from '../written/change.ts';
import { type Excerpt, excerptOf, fenced } from './excerpt.ts';
import type { Export } from './exports.ts';
import type { SuspectLine } from './lines.ts';
import type { Spectrum } from './spectrum.ts';
import type { Suspect } from './suspects.ts';

export interface Question {
  /** The code and the request. It comes first, so that the server's cache serves each way of asking. */
  matter: string;
  /** Completes "Give …", such as "the corrected function". */
  wanted: string;
  places: Place[];
  /** How promising it is, before any try. */
  weight: number;
  /** How long an answer should be. */
  lines: number;
  /** The lines of it that may be at fault. */
  suspects?: SuspectLine[];
  /** For a new function. */
  export?: Export;
}

export interface Brief {
  /** The request, with what is known to fail. */
  text: string;
  /** Lines that the failures went through. */
  frames: { file: string; line: number }[];
  spectrum: Spectrum;
}

type Lines = Excerpt['lines'];

/** A longer definition is slow to write out, and is mostly copied. */
const WHOLE_LINES = 22;
const PART_LINES = 12;
const MAX_PARTS = 4;
/** A line with more in it than a keyword, a bracket or a comment. */
const STATEMENT = /^(?!#|\/\/|\/?\*|@|\W*(else|try|finally|pass|break|continue|return)\W*$).*\w/;

export function questionsAbout({ node, weight }: Suspect, brief: Brief, folder: ProjectFolder): Question[] {
  const excerpt = excerptOf(node, folder);
  const { lines } = excerpt;
  if (lines.length === 0) return [];
  const wanted = `the corrected ${node.kind === 'function' ? `function \`${node.name}\`` : 'code'}`;
  const worth = worthOfLines(excerpt, brief);
  const highest = Math.max(...worth);
  const suspects = lines.flatMap(({ number, text }, at): SuspectLine[] => {
    const above = lines.slice(0, at).map((line) => line.text);
    const own = (weight * (1 + (2 * (worth[at] ?? 0)) / highest)) / 3;
    return worth[at] && STATEMENT.test(text.trim())
      ? [{ file: node.file, number, text: text.trim(), weight: own, above }]
      : [];
  });
  const whole = { matter: `${shown(excerpt)}\n\n${brief.text}`, wanted, places: [node], weight, lines: lines.length };
  if (lines.length <= WHOLE_LINES) return [{ ...whole, suspects }];

  const parts = partsOf(lines, worth).map(({ part, share }): Question => {
    const place = { file: node.file, line: part[0]?.number ?? 1, end: part.at(-1)?.number ?? 1 };
    const lead = `${heading(excerpt)}, some lines${node.kind === 'file' ? '' : ` of \`${node.name}\``}`;
    return {
      matter: `${lead}:\n${fenced(node.file, part)}\n\n${brief.text}`,
      wanted: 'these lines, corrected',
      places: [place, node],
      weight: weight * share,
      lines: part.length,
      suspects: suspects.filter(({ number }) => place.line <= number && number <= place.end),
    };
  });
  // Some changes need two distant lines, such as a parameter and its use.
  return lines.length <= 2 * WHOLE_LINES || parts.length === 0 ? [...parts, { ...whole, weight: weight * 0.6 }] : parts;
}

export function shown(excerpt: Excerpt): string {
  const about = excerpt.about ? `\nIt is documented as: ${excerpt.about}` : '';
  return `${heading(excerpt)}:\n${fenced(excerpt.node.file, excerpt.lines)}${about}`;
}

function heading({ node }: Excerpt): string {
  return node.owner ? `${node.file}, in ${node.owner}` : node.file;
}

/** The runs of lines that are most suspect, the best first. */
function partsOf(lines: Lines, given: number[]): { part: Lines; share: number }[] {
  const worth = [...given];
  const parts: { part: Lines; score: number }[] = [];
  while (parts.length < MAX_PARTS) {
    const scores = lines.slice(PART_LINES - 1).map((_, start) => centred(worth.slice(start, start + PART_LINES)));
    const score = Math.max(...scores);
    if (score === 0) break;
    const start = scores.indexOf(score);
    const [first, last] = tidied(lines, start, start + PART_LINES - 1);
    parts.push({ part: lines.slice(first, last + 1), score });
    worth.fill(0, start, start + PART_LINES);
  }
  return parts.map(({ part, score }) => ({ part, share: 0.3 + (0.7 * score) / (parts[0]?.score ?? 1) }));
}

/** By the rare words that a line shares with the brief, and by how closely it goes with the failure. */
function worthOfLines({ node, lines }: Excerpt, brief: Brief): number[] {
  const wanted = new Set(termsOf(brief.text));
  const terms = lines.map(({ text }) => [...new Set(termsOf(text))].filter((term) => wanted.has(term)));
  const holders = new Map<string, number>();
  for (const term of terms.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const scores = lines.map(({ number }) => brief.spectrum.get(node.file)?.get(number) ?? 0);
  const highest = Math.max(...scores);
  const lowest = Math.min(...scores.filter(Boolean));
  const header =
    node.kind === 'function' && lines.length > 1 ? lines.findIndex(({ text }) => /[:{]\s*$/.test(text)) : -1;
  return lines.map(({ number, text }, at) => {
    if (at <= header || !text.trim()) return 0;
    const byWords = (terms[at] ?? []).reduce((sum, term) => sum + 1 / (holders.get(term) ?? 1), 0);
    const byStack = Number(brief.frames.some(({ file, line }) => file === node.file && line === number));
    if (highest === 0) return 0.1 + byStack + byWords;
    const score = scores[at] ?? 0;
    const closeness = highest > lowest ? (score - lowest) / (highest - lowest) : 0;
    return score && 0.1 + closeness ** 2 + byStack + byWords / 2;
  });
}

/** The lines in the middle count for more, so that a match is shown with what surrounds it. */
function centred(worth: number[]): number {
  return worth.reduce((sum, one, at) => sum + one * (at < 2 || at >= worth.length - 3 ? 0.7 : 1), 0);
}

/** Moves the ends outwards a little, to where a statement starts and ends. A model mends a broken edge, wrongly. */
function tidied(lines: Lines, start: number, end: number): [first: number, last: number] {
  const depth = (at: number) => (lines[at]?.text.trim() ? widthOf(lines[at]?.text ?? '') : Infinity);
  const closes = (at: number) => /^\s*[)\]}]/.test(lines[at]?.text ?? '');
  const starts = [0, 1, 2, 3].map((back) => start - back).filter((at) => at >= 0 && !closes(at));
  const first = starts.reduce((best, at) => (depth(at) < depth(best) ? at : best), starts[0] ?? start);
  let last = end;
  while (last < Math.min(end + 4, lines.length - 1) && /[:,([{]\s*$/.test(lines[last]?.text ?? '')) last++;
  return [first, last];
}
