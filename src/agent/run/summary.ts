// The line with which oaw ends a turn that changed something: the files, and what was run on them.
import { decodeText } from '../../services/files/text-file.ts';
import { languageName } from '../../services/index/file-kinds.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { count } from '../../services/text/wording.ts';
import type { Check } from '../events.ts';
import { readText } from '../written/surroundings.ts';
import type { Turn } from './turn.ts';

export interface Summary {
  files: string[];
  check: Check;
  line?: string;
}

const MAX_NAMED = 4;

/** Never throws, as a turn has to end even when its checkpoints cannot be read. */
export function summaryOf(turn: Turn): Promise<Summary | undefined> {
  return summarise(turn).catch(() => undefined);
}

async function summarise(turn: Turn): Promise<Summary> {
  const { files, evidence: { check, text } = { check: 'none', text: 'not checked' } as const } = turn.ledger;
  const { excuse } = turn.checker;
  if (files.length === 0) return { files, check, line: excuse && `No file changed · ${excuse}` };
  const more = files.length > MAX_NAMED ? ` and ${count(files.length - MAX_NAMED, 'more file')}` : '';
  const doubts = check === 'none' ? await syntaxDoubts(files, turn) : [];
  return {
    files,
    check,
    line: [`Changed ${files.slice(0, MAX_NAMED).join(', ')}${more}`, text, ...doubts].join(' · '),
  };
}

/** A grammar may be wrong, so this is said and does not fail the turn. */
async function syntaxDoubts(files: string[], { ledger, run }: Turn): Promise<string[]> {
  const doubts: string[] = [];
  const originals = ledger.originals();
  for (const file of files.filter(languageName).slice(0, MAX_NAMED)) {
    const bytes = originals.get(file);
    const before = bytes ? decodeText(bytes, file).text : '';
    const [error] = await newSyntaxErrors(file, before, readText(file, run.workplace.folder) ?? '');
    if (error) doubts.push(`${file}:${error.number} seems to have a syntax error`);
  }
  return doubts;
}
