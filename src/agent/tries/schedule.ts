// Picks the next question, and how to put it. A place that keeps giving nothing gives way to the others.
import type { Question } from './questions.ts';

export type Yield = 'nearer' | 'wrong' | 'nothing';

export interface Asking {
  question: Question;
  text: string;
  temperature: number;
  maxTokens: number;
  note(result: Yield, report: string): void;
}

interface Entry {
  question: Question;
  weight: number;
  asked: number;
  /** What was wrong with its latest answer. */
  report?: string;
}

const FADING: Record<Yield, number> = { nearer: 0.95, wrong: 0.78, nothing: 0.68 };
const TOKENS = { spare: 100, line: 18, reason: 100 };

/** Code alone is several times quicker than code with a reason, so it comes first. */
const WAYS = [
  { temperature: 0, hasReason: false },
  { temperature: 0.5, hasReason: true },
  { temperature: 0.9, hasReason: false },
  { temperature: 0.9, hasReason: true },
];

export class Schedule {
  private readonly entries: Entry[];

  constructor(questions: Question[]) {
    this.entries = questions.map((question) => ({ question, weight: question.weight, asked: 0 }));
  }

  next(): Asking {
    const entry = this.entries.reduce((best, one) => (one.weight > best.weight ? one : best));
    const { question, asked } = entry;
    const way = WAYS[asked < WAYS.length ? asked : 2 + (asked % 2)] as (typeof WAYS)[number];
    entry.asked++;
    const instruction = way.hasReason
      ? `Say in one short sentence what must change. Then give ${question.wanted}, in one code block.`
      : `Give ${question.wanted}, in one code block, with no explanation.`;
    return {
      question,
      text: [question.matter, way.hasReason && entry.report, instruction].filter(Boolean).join('\n\n'),
      temperature: way.temperature,
      maxTokens: TOKENS.spare + question.lines * TOKENS.line + (way.hasReason ? TOKENS.reason : 0),
      note(result, report) {
        entry.weight *= FADING[result];
        entry.report = report || undefined;
      },
    };
  }
}
