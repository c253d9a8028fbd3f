// What memory adds to the prompt unasked.
import type { ProjectMemory } from '../../services/memory/project-memory.ts';
import type { Row } from '../../services/memory/shelf.ts';
import type { History } from '../context/history.ts';
import type { Share } from '../context/share.ts';

export const HEADINGS = { facts: 'Remembered:', preferences: 'User preferences:' };

const MAX_FACTS = 5;
/** Of the best fact's score. */
const MIN_SCORE = 0.4;

export function listed(heading: string, texts: string[]): string {
  return texts.length ? [heading, ...texts.map((text) => `- ${text}`)].join('\n') : '';
}

/** The relevant facts that fit, without those that the model has before it. */
export async function factsFor(
  request: string,
  project: ProjectMemory,
  history: History,
  room: Share,
): Promise<string[]> {
  if (!project.hasFacts) return [];
  const memory = await project.open();
  memory.hindsight?.startTurn();
  if (room.tokens < 1) return [];
  const { own, shared } = await memory.recall(request);
  const relevant = own.filter(({ row, isRelevant, isOutdated }) => row.kind === 'fact' && isRelevant && !isOutdated);
  const strong = relevant.filter(({ score }) => score >= (relevant[0]?.score ?? 0) * MIN_SCORE);
  const valuesOf = (row: Row) => project.shelf.thread(row).map(({ text }) => text);
  const facts = [
    ...strong.map(({ row }) => ({ text: row.text, values: valuesOf(row) })),
    ...shared.flatMap(({ text, isRelevant }) => (isRelevant ? { text, values: [text] } : [])),
  ];
  const news = facts.slice(0, MAX_FACTS).filter(({ text, values }) => !isTold(text, history, values));
  return room.take(news.map(({ text }) => text));
}

export function preferencesText(memory: ProjectMemory): string {
  return listed(HEADINGS.preferences, memory.preferences());
}

/** The prefix never changes, so a preference that is newer than it goes into a message. */
export function newPreferences(memory: ProjectMemory, inPrefix: string, history: History): string[] {
  return memory.preferences().filter((text) => !`${inPrefix}\n`.includes(`- ${text}\n`) && !isTold(text, history));
}

/** Of a fact's `values`, only the one that the model was told last counts. */
function isTold(text: string, history: History, values = [text]): boolean {
  const tells = (content: string, value: string) => content.includes(`- ${value}\n`) || content.includes(`] ${value}`);
  const latest = history.entries.findLast(({ content }) => values.some((value) => tells(content, value)));
  return latest !== undefined && tells(latest.content, text);
}
