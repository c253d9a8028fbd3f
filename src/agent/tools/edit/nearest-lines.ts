import { clip, linesOf } from '../../../services/text/wording.ts';
import { withNumber } from '../file-view.ts';

const MAX_LINES = 12;
const MAX_LINE = 200;

/** The run of real lines most like the text that the model looked for, numbered; empty if nothing is alike. */
export function nearestLines(text: string, wanted: string): string {
  const lines = linesOf(text);
  const goal = new Set(tokensOf(wanted));
  const size = Math.min(MAX_LINES, linesOf(wanted.trim()).length);
  const shared = lines.map((line) => [...new Set(tokensOf(line))].filter((token) => goal.has(token)));

  // Rare words say most about where the model meant.
  const frequency = new Map<string, number>();
  for (const token of shared.flat()) frequency.set(token, (frequency.get(token) ?? 0) + 1);
  const weight = (token: string) => (/\w/.test(token) ? 1 : 0.2) / Math.sqrt(frequency.get(token) ?? 1);

  let best = { start: 0, score: 0 };
  for (const [start, first] of shared.entries()) {
    if (first.length === 0) continue;
    const tokens = new Set(shared.slice(start, start + size).flat());
    const score = [...tokens].reduce((sum, token) => sum + weight(token), 0);
    if (score > best.score) best = { start, score };
  }
  if (best.score === 0) return '';
  const from = Math.max(0, best.start - 1);
  const shown = lines.slice(from, best.start + size + 1);
  return shown.map((line, index) => withNumber({ number: from + index + 1, text: clip(line, MAX_LINE) })).join('\n');
}

function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+|[^\s\p{L}\p{N}]/gu) ?? [];
}
