import { oneLine } from '../../services/text/wording.ts';
import { callLabel } from '../transcript.ts';
import { callsOf, type Digest, type Entry } from './history.ts';
import type { Share } from './share.ts';

const CHANGE = /^(?:write|edit|append|delete|move)_file (.+)/s;
const MAX_CHANGED_FILES = 30;

/** One entry that stands for many, made without a model: what was asked, done and changed. */
export function digestEntry(entries: Entry[], share: Share, summary?: string): Entry {
  const earlier = entries.find((entry) => entry.digest)?.digest;
  const labels = new Map(entries.flatMap(callsOf).map((call) => [call.id, callLabel(call)]));
  const changed = new Set(earlier?.changed);
  const lines = [...(earlier?.lines ?? [])];
  for (const entry of entries) {
    if (entry.typed) lines.push(`User: ${oneLine(entry.typed, 240)}`);
    if (entry.role === 'assistant' && entry.content) lines.push(`You: ${oneLine(entry.content, 160)}`);
    if (entry.role !== 'tool') continue;
    const label = labels.get(entry.callId) ?? entry.name;
    const file = CHANGE.exec(label)?.[1];
    if (file && !entry.failed) changed.add(file);
    lines.push(`${entry.failed ? 'Failed' : 'Did'}: ${oneLine(label, 100)}`);
  }

  const digest: Digest = {
    summary: summary ?? earlier?.summary,
    changed: [...changed].slice(-MAX_CHANGED_FILES),
    lines: summary ? [] : newestThatFit(lines, share),
  };
  const content = [
    'Earlier in this conversation (shortened):',
    digest.summary,
    ...digest.lines,
    digest.changed.length > 0 && `Files changed so far: ${digest.changed.join(', ')}`,
  ];
  const authored = entries.flatMap((entry) => entry.seen ?? []).filter((seen) => seen.authored);
  const seen = [...new Map(authored.map((file) => [file.file, file])).values()];
  return { role: 'user', content: content.filter(Boolean).join('\n'), digest, seen };
}

/** The user's words get up to half of the room before anything else is considered. */
function newestThatFit(lines: string[], share: Share): string[] {
  const newestFirst = [...new Set(lines.toReversed())];
  const asked = share.part(0.5).take(newestFirst.filter((line) => line.startsWith('User: ')));
  const kept = new Set(share.take([...asked, ...newestFirst.filter((line) => !asked.includes(line))]));
  return newestFirst.filter((line) => kept.has(line)).reverse();
}
