// Picks the next question. A place that keeps giving nothing, or the same again, gives way to the others.
import type { Question } from './questions.ts';

export type Yield = 'nearer' | 'wrong' | 'nothing';

const FADING: Record<Yield, number> = { nearer: 1, wrong: 0.72, nothing: 0.55 };
const TEMPERATURES = [0, 0.8, 0.8, 1];

export class Schedule {
  private readonly entries;

  constructor(questions: Question[]) {
    this.entries = questions.map((question) => ({ question, weight: question.weight, asked: 0 }));
  }

  next(): { question: Question; temperature: number; note(result: Yield): void } {
    const entry = this.entries.reduce((best, one) => (one.weight > best.weight ? one : best));
    const temperature = TEMPERATURES[entry.asked++] ?? 1;
    const note = (result: Yield) => {
      entry.weight *= FADING[result];
    };
    return { question: entry.question, temperature, note };
  }
}
