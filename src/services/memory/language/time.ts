import { UsageFailure } from '../../errors.ts';

const DAY_MS = 86_400_000;
const UNIT_DAYS: Record<string, number> = { day: 1, week: 7, month: 31, year: 366 };
const PERIOD =
  /\b(?:today|(yesterday)|(?:last|this|past) (week|month|year)|(\d{1,3}) (day|week|month)s? ago|recently)\b/i;
const PAST =
  /\b(previously|originally|formerly|used to|earlier|history of|at first)\b|\b(was|did|were)\b.*\bbefore\W*$/i;

/** A day alone means its start or its end, in local time. */
export function parseTime(text: string, edge: 'start' | 'end'): number {
  const [, day, rest] = /^(\d{4}-\d\d-\d\d)([T ].+)?$/.exec(text.trim()) ?? [];
  const time = day ? Date.parse(day + (rest ?? (edge === 'start' ? 'T00:00' : 'T23:59:59.999'))) : Number.NaN;
  // JavaScript would take 30 February for 2 March.
  if (Number.isNaN(time) || new Date(day as string).toISOString().slice(0, 10) !== day)
    throw new UsageFailure(`"${text}" is not a date such as 2026-03-31.`);
  return time;
}

/** The period that a question names, generously, and the question without those words. */
export function periodIn(text: string, now: number): { from: number; to: number; rest: string } | undefined {
  const found = PERIOD.exec(text);
  if (!found) return undefined;
  const [whole, yesterday, last, amount, unit] = found.map((part) => part?.toLowerCase());
  const rest = text.replace(PERIOD, ' ');
  const today = new Date(now).setHours(0, 0, 0, 0);
  const span = (UNIT_DAYS[unit ?? last ?? 'week'] as number) * DAY_MS;
  if (whole === 'today') return { from: today, to: now, rest };
  if (yesterday) return { from: today - DAY_MS, to: today, rest };
  if (amount) return { from: now - (Number(amount) + 1) * span, to: now - (Number(amount) - 1) * span, rest };
  return { from: now - 2 * span, to: now, rest };
}

export function asksAboutThePast(text: string): boolean {
  return PAST.test(text);
}
