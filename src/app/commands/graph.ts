import { once } from 'node:events';
import { findTargets } from '../../agent/tools/code/code-tool.ts';
import { safeJson } from '../../services/text/safe-text.ts';
import type { Options } from '../options.ts';
import { openSyncedIndex } from './synced-index.ts';

const FILES_AT_ONCE = 50;

export async function printGraph(target: string | undefined, _own: unknown, options: Options): Promise<void> {
  const opened = await openSyncedIndex(options);
  const { index } = opened;
  const files = (target ? await findTargets(target, opened) : await index.ask('filesUnder', '')).map(
    ({ file }) => file,
  );
  for (let next = 0; next < files.length; next += FILES_AT_ONCE) {
    const edges = await index.ask('edges', files.slice(next, next + FILES_AT_ONCE), files[next - 1]);
    if (!process.stdout.write(edges.map((edge) => `${safeJson(edge)}\n`).join(''))) await once(process.stdout, 'drain');
  }
}
