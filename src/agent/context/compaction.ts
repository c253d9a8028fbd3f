// Shrinks the history in one large step, since every change to it makes the server read the prompt again.
import { clip } from '../../services/text/wording.ts';
import { collapse } from './collapse.ts';
import type { ContextWindow } from './context-window.ts';
import { digestEntry } from './digest.ts';
import type { Entry } from './history.ts';
import { tellingTerms } from './router.ts';
import { Share } from './share.ts';

/** Shares of the room that the history has. */
const TARGET = 0.28;
const DIGEST = 0.08;
const OLD_TASK = 0.25;

/** Collapses old entries; if that is not enough, the oldest become a digest. The task and the latest step stay. */
export function compact(window: ContextWindow, room = window.room): Entry[] {
  const entries = withKeptSkills(window);
  const target = room * TARGET;
  const size = (kept: Entry[]) => window.meter.messages(kept);
  const latest = latestStart(entries);
  const task = entries.indexOf(taskOf(entries) as Entry);
  const prompt = entries.indexOf(promptOf(entries) as Entry);
  const collapsed = entries.map((entry, index) => (index < latest && index !== prompt ? collapse(entry) : entry));
  if (size(collapsed) <= target) return collapsed;

  // The oldest go first, a whole step at a time, so that no result loses its call.
  let left = size(collapsed) + room * DIGEST;
  let cut = 0;
  for (const [index, entry] of collapsed.slice(0, latest).entries()) {
    if (left <= target && entry.role !== 'tool') break;
    if (index !== task && index !== prompt) left -= size([entry]);
    cut = index + 1;
  }
  return fitLatestResults(withDigest(collapsed, cut, window), window, room);
}

/** The history with a summary that the model wrote in place of everything between the task and the latest turn. */
export function compactWithSummary(window: ContextWindow, summary: string): Entry[] {
  const { entries } = window.history;
  return withDigest(entries.map(collapse), latestStart(entries), window, summary);
}

/** They move to the newest message, as the older ones are about to lose all that was added to them. */
function withKeptSkills({ history: { entries }, keptSkills }: ContextWindow): Entry[] {
  const prompt = promptOf(entries);
  if (!prompt) return entries;
  const content = [...keptSkills.filter((text) => !prompt.content.includes(text)), prompt.content].join('\n\n');
  return entries.map((entry) => (entry === prompt ? { ...prompt, content } : entry));
}

/** The user's newest message. */
function promptOf(entries: Entry[]): Entry | undefined {
  return entries.findLast((entry) => entry.typed !== undefined);
}

/** The first message that is more than a greeting. */
function taskOf(entries: Entry[]): Entry | undefined {
  const typed = entries.filter((entry) => entry.typed !== undefined);
  return typed.find((entry) => tellingTerms(entry.typed ?? '').length > 0) ?? typed[0];
}

/** Where the entries that must stay whole begin: the newest prompt, or the newest reply if that came later. */
function latestStart(entries: Entry[]): number {
  const index = entries.findLastIndex((entry) => entry.role === 'assistant' || entry.typed !== undefined);
  return Math.max(0, index);
}

function withDigest(entries: Entry[], cut: number, window: ContextWindow, summary?: string): Entry[] {
  const prompt = promptOf(entries);
  const task = taskOf(entries);
  const older = entries.slice(0, cut);
  const kept = older.flatMap((entry) => {
    if (entry === prompt) return [entry];
    return entry === task ? [shortenedTask(entry, window)] : [];
  });
  const digested = older.filter((entry) => entry !== prompt && entry !== task);
  const share = new Share(window.room * DIGEST, (text) => window.meter.text(text));
  const digest = digested.length || summary ? [digestEntry(digested, share, summary)] : [];
  return [...kept, ...digest, ...entries.slice(cut)];
}

/** A first message that is mostly pasted text must not fill the window for the rest of the conversation. */
function shortenedTask(task: Entry, window: ContextWindow): Entry {
  const content = shortenedTo(task.content, (window.room * OLD_TASK) / window.meter.messages([task]));
  return content === task.content ? task : { role: 'user', content, typed: content };
}

/** One step with many calls can outgrow the window by itself. */
function fitLatestResults(entries: Entry[], window: ContextWindow, room: number): Entry[] {
  if (window.meter.messages(entries) <= room) return entries;
  // A server that signs its thinking refuses the results of calls that come without it.
  const shrunk = entries.map((entry) =>
    entry.role === 'assistant' ? { ...collapse(entry), sealed: entry.sealed } : entry,
  );
  const results = window.meter.messages(shrunk.filter((entry) => entry.role === 'tool'));
  const available = room - (window.meter.messages(shrunk) - results);
  if (results <= available) return shrunk;
  return shrunk.map((entry) => {
    if (entry.role !== 'tool') return entry;
    const content = shortenedTo(entry.content, (available / results) * 0.7);
    return content === entry.content ? entry : { ...entry, content, seen: undefined };
  });
}

function shortenedTo(text: string, fraction: number): string {
  const half = Math.max(60, Math.floor((text.length * fraction) / 2));
  if (half * 2 >= text.length) return text;
  return `${clip(text, half)}\n[middle left out to save room]\n${text.slice(-half).replace(/^[\udc00-\udfff]/, '')}`;
}
