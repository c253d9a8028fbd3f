// The funnel that picks skills for a request: triggers, then nearness in meaning, then perhaps the model.
import type { Word } from '../../services/memory/language/terms.ts';
import type { Score } from '../events.ts';
import { Classifier, NO_SKILL } from './classifier.ts';
import { featuresOf } from './features.ts';
import { likenessByTerms } from './likeness.ts';
import { ownWords } from './own-words.ts';
import type { Skill } from './skill.ts';
import { TriggerMatcher } from './triggers.ts';

export interface Advisers {
  /** Nearness by embeddings, where there are any. */
  margins?(request: string, skills: Skill[]): Promise<number[] | undefined>;
  /** Which of some doubtful skills fits, if any. */
  judge?(request: string, skills: Skill[]): Promise<string | undefined>;
}

type Nearness = Pick<Score, 'nearness' | 'by'>;

/** The nearness from which a skill is picked, and from which the model may be asked. */
const THRESHOLDS = {
  examples: { sure: 0.35, doubtful: 0.15 },
  terms: { sure: 0.28, doubtful: 0.16 },
  embedding: { sure: 0.25, doubtful: 0.12 },
};
const MAX_DOUBTFUL = 3;
const TRACED = 6;

/** The best scores, with the picked skills first. */
export async function route(request: string, skills: Skill[], advisers: Advisers = {}): Promise<Score[]> {
  const candidates = skills.filter(({ mode, isManual }) => mode === 'auto' && !isManual);
  const text = ownWords(request);
  const matcher = new TriggerMatcher(text);
  if (!text.trim()) return [];
  const nearness = await nearnessOf(request, text, matcher.words, skills, advisers);
  const scores = candidates.map(({ name, triggers }): Score => {
    const trigger = firstMatch(matcher, triggers);
    return { name, trigger, ...(nearness.get(name) as Nearness), verdict: trigger ? 'keyword' : 'no' };
  });
  scores.sort((a, b) => strength(b) - strength(a));

  // A request may call for a way of working and for a subject, so one skill of each kind can be picked by meaning.
  for (const isBuiltIn of [true, false]) {
    const best = scores.find(({ by }) => (by === 'examples') === isBuiltIn);
    if (best?.verdict === 'no' && strength(best) >= 1) best.verdict = 'meaning';
  }
  if (!scores.some(isPicked)) {
    const doubtful = scores.filter((score) => score.nearness >= THRESHOLDS[score.by].doubtful).slice(0, MAX_DOUBTFUL);
    const offered = candidates.filter(({ name }) => doubtful.some((score) => score.name === name));
    const judged = offered.length ? await advisers.judge?.(request, offered) : undefined;
    for (const score of doubtful) score.verdict = score.name === judged ? 'judged' : 'doubtful';
  }
  const byKeyword = scores.filter(({ verdict }) => verdict === 'keyword');
  const byMeaning = scores.filter((score) => isPicked(score) && score.verdict !== 'keyword');
  const others = scores.filter((score) => !isPicked(score) && score.nearness > 0);
  return [...byKeyword, ...byMeaning, ...others.slice(0, TRACED)];
}

/** A skill with a built-in one's name has examples to go by. Any other has its description. */
async function nearnessOf(request: string, text: string, words: Word[], skills: Skill[], advisers: Advisers) {
  const chances = Classifier.builtIn().chances(featuresOf(text, words));
  const hasOthers = skills.some(({ name, mode }) => mode === 'auto' && !chances.has(name));
  const margins = hasOthers ? await advisers.margins?.(request, skills).catch(() => undefined) : undefined;
  const likeness = margins ?? (hasOthers ? likenessByTerms(words, skills) : []);
  const entries = skills.map(({ name }, index): [string, Nearness] => {
    const chance = name === NO_SKILL ? undefined : chances.get(name);
    const nearness = Number((chance ?? likeness[index] ?? 0).toFixed(2));
    return [name, { nearness, by: chance !== undefined ? 'examples' : margins ? 'embedding' : 'terms' }];
  });
  return new Map(entries);
}

function strength({ nearness, by }: Score): number {
  return nearness / THRESHOLDS[by].sure;
}

export function isPicked({ verdict }: Score): boolean {
  return verdict !== 'no' && verdict !== 'doubtful';
}

export function traceLines(scores: Score[]): string[] {
  const width = Math.max(...scores.map(({ name }) => name.length));
  const lines = scores.map(({ name, verdict, nearness, by, trigger }) => {
    const evidence = `${nearness.toFixed(2)} by ${by}${trigger ? `, trigger "${trigger}"` : ''}`;
    return `${name.padEnd(width)}  ${verdict.padEnd(8)}  ${evidence}`;
  });
  return lines.length ? lines : ['No skill came near.'];
}

function firstMatch(matcher: TriggerMatcher, triggers: string[]): string | undefined {
  for (const trigger of triggers) {
    const found = matcher.match(trigger);
    if (found) return found;
  }
  return undefined;
}
