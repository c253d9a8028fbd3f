// Tools that describe the project as a whole.
import path from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../../services/errors.ts';
import {
  callsLine,
  communityLines,
  countsLine,
  entryLine,
  overviewLines,
} from '../../../services/index/understanding/wording.ts';
import { defineCodeTool, fitted } from './code-tool.ts';

const getProjectOverview = defineCodeTool({
  name: 'get_project_overview',
  description: 'What the project is: languages, entry points, folders',
  schema: z.object({}),
  answer: async (_, { index, folder, share }) =>
    fitted(overviewLines(path.basename(folder.root), await index.ask('overview')), share),
});

const scanProject = defineCodeTool({
  name: 'scan_project',
  description: 'What each file and folder in a folder is for',
  schema: z.object({ path: z.optional(z.string()) }),
  async answer({ path: given }, { index, folder, share }) {
    const { name } = folder.resolve(given || '.');
    const entries = await index.ask('entriesIn', name === '.' ? '' : name);
    if (entries.length === 0 && name !== '.') throw new Failure(`Nothing under ${name} is indexed.`);
    const lines = entries.map(entryLine);
    // Where the summaries do not all fit, their starts say more than a part of the list would.
    const brief = share.holds(lines)
      ? lines
      : entries.map((entry) => entryLine({ ...entry, summary: entry.summary.split(' ', 6).join(' ') }));
    return [`Indexed: ${countsLine(await index.ask('status'))}`, ...fitted(brief, share)];
  },
});

const getProjectArchitecture = defineCodeTool({
  name: 'get_project_architecture',
  description: 'The groups of files that work together, and which uses which',
  cue: /\b(architecture|coupling|layers|modules depend)\b/i,
  schema: z.object({}),
  async answer(_, { index, share }) {
    const lines = communityLines(await index.ask('communities'));
    return [
      ...(lines.length ? fitted(lines, share) : ['No source files use each other.']),
      callsLine(await index.ask('status')),
    ];
  },
});

export const PROJECT_TOOLS = [getProjectOverview, scanProject, getProjectArchitecture];
