// Fuses keywords, meaning, the graph and time into one order of facts.
import { Question } from './keywords.ts';
import { statementOf } from './language/statement.ts';
import { asksAboutThePast, periodIn } from './language/time.ts';
import { entityTerm, type Layer, type Moment, now, type Row, type Shelf } from './shelf.ts';

export interface Recalled {
  row: Row;
  score: number;
  isRelevant: boolean;
  /** A later value has replaced it. */
  isOutdated?: boolean;
}

/** A row that is near in meaning, by how much it stands out from the others: 0 to 1. */
export type Near = [id: number, margin: number];

export interface RecallOptions {
  moment?: Moment;
  near?: Near[];
  resolve?: (key: string) => string;
}

/** A match on an earlier value leads to the present one. */
const THROUGH_OLD_VALUE = 0.8;
const SCANNED = 0.6;
const HOPS = 2;
const SEEDS = 3;
const MIN_SEED = 0.6;
const PER_HOP = 0.55;
/** An entity that more facts name joins things that have nothing to do with each other. */
const MAX_DEGREE = 12;
const MEANING = 1.5;
const RELEVANT_MARGIN = 0.3;
const IN_PERIOD = 2;
const RECENCY = 0.05;
const RECENT_MS = 90 * 86_400_000;

export class Recall {
  private readonly found = new Map<number, Recalled>();
  private readonly question: Question;
  private readonly moment: Moment;
  private readonly period;

  constructor(
    private readonly shelf: Shelf,
    private readonly layer: Layer,
    private readonly text: string,
    private readonly options: RecallOptions = {},
  ) {
    this.moment = options.moment ?? now();
    this.period = periodIn(text, this.moment.at);
    this.question = new Question(shelf, layer, this.period?.rest ?? text, options.resolve);
  }

  /** The best first. */
  run(): Recalled[] {
    for (const row of this.rows(this.question.candidates())) this.offer({ row, ...this.question.match(row) });
    const unit = this.ranked()[0]?.score ?? 1;
    for (const [id, margin] of this.options.near ?? []) {
      for (const row of this.rows([id])) {
        const { score, isRelevant } = this.question.match(row);
        this.offer({
          row,
          score: score + margin * MEANING * unit,
          isRelevant: isRelevant || margin >= RELEVANT_MARGIN,
        });
      }
    }
    if (this.layer === 'facts') this.expand();
    if (this.period) this.addPeriod(this.period);
    for (const one of this.found.values()) one.score *= this.timeliness(one.row);
    return this.ranked();
  }

  /** For a text from elsewhere. */
  judge(text: string): boolean {
    return this.question.match(statementOf(text)).isRelevant;
  }

  private rows(ids: number[]): Row[] {
    return ids.flatMap((id) => this.shelf.get(id) ?? []);
  }

  private ranked(): Recalled[] {
    return [...this.found.values()].sort((a, b) => b.score - a.score || b.row.id - a.row.id);
  }

  /** Gives the row as it was taken, if that is its best score yet. */
  private offer({ row: matched, score: given, isRelevant }: Recalled): Recalled | undefined {
    const row = this.shelf.valueAt(matched, this.moment);
    if (!row || given <= 0) return undefined;
    const isOld = row.id !== matched.id;
    const score = given * (isOld ? THROUGH_OLD_VALUE : 1) * (row.kind === 'scanned' ? SCANNED : 1);
    if (isOld && matched.since < row.since && asksAboutThePast(this.text))
      this.found.set(matched.id, { row: matched, score: given, isRelevant, isOutdated: true });
    const known = this.found.get(row.id);
    const merged = {
      row,
      score: Math.max(score, known?.score ?? 0),
      isRelevant: isRelevant || known?.isRelevant === true,
    };
    this.found.set(row.id, merged);
    return merged.score === score ? merged : undefined;
  }

  /** From the best facts, through the things that they name and the question does not. */
  private expand(): void {
    const { question } = this;
    const ranked = this.ranked();
    const best = ranked.slice(0, SEEDS).filter(({ score }) => score >= (ranked[0]?.score ?? 0) * MIN_SEED);
    let frontier = best.map((from) => ({ from, answered: question.match(from.row).terms }));
    const crossed = new Set(question.named);
    for (let hop = 0; hop < HOPS; hop++) {
      const next: typeof frontier = [];
      for (const { from, answered } of frontier) {
        for (const { key } of from.row.entities.filter((one) => !crossed.has(one.key))) {
          crossed.add(key);
          const ids = this.shelf.holding('facts', entityTerm(key), MAX_DEGREE + 1);
          const rows = ids.length > MAX_DEGREE ? [] : this.rows(ids).filter((row) => row.thread !== from.row.thread);
          for (const row of rows.filter((one) => this.shelf.valueAt(one, this.moment)?.id === one.id)) {
            const rest = question.match(row, answered);
            // A fact about the thing says more of it than one that mentions it.
            const isAbout = row.entities[0]?.key === key;
            const score = (from.score * PER_HOP * (isAbout ? 1 : 0.6)) / rows.length ** 0.25 + rest.score;
            const isRelevant = from.isRelevant && (isAbout || rest.score > 0 || from.row.kind === 'scanned');
            const taken = this.offer({ row, score, isRelevant });
            if (taken) next.push({ from: taken, answered: [...answered, ...rest.terms] });
          }
        }
      }
      frontier = next.sort((a, b) => b.from.score - a.from.score).slice(0, SEEDS);
    }
  }

  /** "What did we do yesterday?" has no other word to go by. */
  private addPeriod({ from, to }: { from: number; to: number }): void {
    const kind = this.layer === 'facts' ? 'fact' : 'summary';
    const rows = this.shelf.select('kind = ? AND learnt_at BETWEEN ? AND ? ORDER BY id DESC LIMIT 10', kind, from, to);
    for (const row of rows) this.offer({ row, score: 0.1, isRelevant: false });
  }

  private timeliness({ since, learntAt }: Row): number {
    const { period, moment } = this;
    const isInPeriod = period && [since, learntAt].some((time) => period.from <= time && time <= period.to);
    return (isInPeriod ? IN_PERIOD : 1) * (1 + RECENCY * Math.exp(-Math.abs(moment.at - learntAt) / RECENT_MS));
  }
}
