// Has a model say what a project is, from what the index knows of it.
import path from 'node:path';
import { readTextFile } from '../../services/files/text-file.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { communityLines, overviewLines } from '../../services/index/understanding/wording.ts';
import type { Model } from '../../services/models/types.ts';
import { clip, oneLine } from '../../services/text/wording.ts';
import { askForSummary } from './summary.ts';

const REQUEST =
  'From the notes above, say what this project is and how its main parts fit together. ' +
  'Write one paragraph of at most 80 words. State only what the notes show.';
/** Of each part of the notes. Together they fit the smallest window. */
const PART_CHARACTERS = 2000;
const MAX_REPLY_CHARACTERS = 8000;
/** The overview goes into messages, where every token is waited for. */
const MAX_KEPT_CHARACTERS = 700;

export async function regenerateOverview(index: ProjectIndex, model: Model, signal: AbortSignal): Promise<void> {
  const { root } = index.place;
  const [overview, communities, top] = await Promise.all([
    index.ask('overview'),
    index.ask('communities'),
    index.ask('entriesIn', ''),
  ]);
  const readme = top.find((entry) => /^readme(\.\w+)?$/i.test(entry.path));
  const notes = [
    readme ? readTextFile(path.join(root, readme.path), readme.path).text : '',
    overviewLines(path.basename(root), { ...overview, about: '' }).join('\n'),
    communityLines(communities).join('\n'),
  ];
  const content = [...notes.filter(Boolean).map((note) => clip(note, PART_CHARACTERS)), REQUEST].join('\n\n');
  const request = { messages: [{ role: 'user' as const, content }], tools: [] };
  const reply = await askForSummary(model, request, MAX_REPLY_CHARACTERS, signal);
  await index.ask('setAbout', oneLine(reply, MAX_KEPT_CHARACTERS));
}
