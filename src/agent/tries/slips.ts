// Tries the near misses of the most suspect lines, between the tries of a slow model.
import type { Turn } from '../run/turn.ts';
import type { Bench } from './bench.ts';
import { type SuspectLine, withLine } from './lines.ts';
import { nearMisses } from './near-misses.ts';
import type { Question } from './questions.ts';
import type { Try } from './try.ts';

/** They get this much of the time that the model has taken. A quick model makes better use of it. */
const SHARE = 0.9;
const SLOW_MODEL_MS = 3000;
const MAX_SLIPS = 300;

export class Slips {
  private readonly waiting: { line: SuspectLine; text: string }[];
  private spentMs = 0;

  /** Only failing tests can tell a fix from a change that happens to suit one example. */
  constructor(
    questions: Question[],
    private readonly bench: Bench,
    private readonly turn: Turn,
  ) {
    const all = bench.owed.length ? questions.flatMap((question) => question.suspects ?? []) : [];
    const lines = [...new Map(all.toReversed().map((line) => [`${line.file}:${line.number}`, line])).values()];
    const slips = lines.flatMap((line) =>
      nearMisses(line.text, line.above).map(({ text, likelihood }) => ({
        line,
        text,
        weight: line.weight ** 2 * likelihood,
      })),
    );
    this.waiting = slips.sort((a, b) => b.weight - a.weight).slice(0, MAX_SLIPS);
  }

  /** Gives one that passes, if the time so far allows for finding it. */
  async search(modelMs: number): Promise<Try | undefined> {
    const { folder } = this.turn.run.workplace;
    while (modelMs >= SLOW_MODEL_MS && this.spentMs < modelMs * SHARE) {
      const slip = this.waiting.shift();
      if (!slip) break;
      const started = performance.now();
      const edits = withLine(slip.line, slip.text, folder);
      const isHopeful = edits.length > 0 && !this.bench.hasSeen(edits) && (await this.bench.suitsExamples(edits));
      const result = isHopeful ? await this.bench.judge(edits) : undefined;
      this.spentMs += performance.now() - started;
      if (result?.passes) return { words: WORDS, edits, result };
    }
    return undefined;
  }
}

const WORDS = 'oaw found this by trying small changes to the lines that the failing tests point to.';
