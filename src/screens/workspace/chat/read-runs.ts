// Finished calls that only looked at the project fold into one line.
import { callLabel, type ToolItem, type TranscriptItem } from '../../../agent/transcript.ts';
import { count } from '../../../services/text/wording.ts';
import { type Line, label, truncate } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';

const READ_ONLY = ['read_file', 'grep', 'list_files'];

export function isFinishedRead(item: TranscriptItem | undefined): item is ToolItem {
  return (
    item?.kind === 'tool' && READ_ONLY.includes(item.call.name) && (item.state === 'ok' || item.state === 'failed')
  );
}

/** The run that starts at an index. */
export function runFrom(items: TranscriptItem[], start: number): ToolItem[] {
  const run: ToolItem[] = [];
  for (let item = items[start]; isFinishedRead(item); item = items[start + run.length]) run.push(item);
  return run;
}

export function runSummary(run: ToolItem[], width: number): Line {
  const done = (name: string) => run.filter((item) => item.call.name === name && item.state === 'ok');
  const files = new Set(done('read_file').map((item) => item.call.arguments.path));
  const [searches, listings] = [done('grep').length, done('list_files').length];
  const failures = run.filter((item) => item.state === 'failed');
  const parts = [
    files.size > 0 && `read ${files.size === 1 ? [...files][0] : count(files.size, 'file')}`,
    searches > 0 && `searched ${searches === 1 ? 'once' : `${searches} times`}`,
    listings > 0 && `listed ${count(listings, 'folder')}`,
  ].filter(Boolean);
  const [only] = run;
  const failed = run.length === 1 && only ? `${callLabel(only.call)} failed` : `${failures.length} failed`;
  const trouble = failures.length ? [label(`${parts.length ? ', ' : ''}${failed}`, theme.warning)] : [];
  return truncate([label(`▸ ${parts.join(', ')}`, theme.faint), ...trouble], width);
}
