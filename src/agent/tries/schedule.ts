// Picks the next question, and how to put it. A place that keeps giving nothing gives way to the others.
import type { SuspectLine } from './lines.ts';
import type { Question } from './questions.ts';

export type Yield = 'nearer' | 'wrong' | 'nothing';

export interface Asking {
  question: Question;
  text: string;
  /** The one line that is asked for. */
  line?: SuspectLine;
  temperature: number;
  maxTokens: number;
  note(result: Yield, report: string): void;
}

interface Entry {
  question: Question;
  weight: number;
  asked: number;
  /** How often each of its lines has been asked for. */
  lines: Map<SuspectLine, number>;
  /** What was wrong with its latest answer. */
  report?: string;
}

const FADING: Record<Yield, number> = { nearer: 0.95, wrong: 0.75, nothing: 0.68 };
const TOKENS = { spare: 80, line: 16, reason: 100, oneLine: 45 };
/** A line costs a fraction of a function to write, so several are asked for while their code is in the cache. */
const LINES_IN_A_ROW = 2;

/** Code alone is several times quicker than code with a reason, so it comes first. */
const WAYS = [
  { temperature: 0, hasReason: false },
  { temperature: 0.6, hasReason: true },
  { temperature: 1, hasReason: false },
  { temperature: 0.9, hasReason: true },
];

export class Schedule {
  private readonly entries: Entry[];
  private queue: Asking[] = [];

  constructor(questions: Question[]) {
    this.entries = questions.map((question) => {
      const lines = new Map((question.suspects ?? []).map((line) => [line, 0]));
      return { question, weight: question.weight, asked: 0, lines };
    });
  }

  next(): Asking {
    const queued = this.queue.shift();
    if (queued) return queued;
    const entry = this.entries.reduce((best, one) => (one.weight > best.weight ? one : best));
    this.queue = Array.from({ length: entry.lines.size && LINES_IN_A_ROW }, () => forOneLine(entry));
    return forAll(entry);
  }
}

function forAll(entry: Entry): Asking {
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

/** Asked for a whole function, a small model mostly copies the fault with the rest. */
function forOneLine({ question, lines }: Entry): Asking {
  const promise = ([line, asked]: [SuspectLine, number]) => line.weight * 0.6 ** asked;
  const [line, asked] = [...lines].reduce((best, one) => (promise(one) > promise(best) ? one : best));
  lines.set(line, asked + 1);
  const text = `${question.matter}\n\nThe fault is in this line: \`${line.text}\`\nWrite that line differently, so that it is right. Give only that line, in backticks.`;
  const maxTokens = TOKENS.oneLine + Math.ceil(line.text.length / 3);
  return { question, text, line, temperature: 1, maxTokens, note() {} };
}
