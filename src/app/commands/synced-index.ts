import { ProjectFolder } from '../../services/files/project-folder.ts';
import type { Progress } from '../../services/index/sync/sync.ts';
import { grouped } from '../../services/text/wording.ts';
import type { Options } from '../options.ts';
import { createIndex, openProject } from '../project.ts';

/** The project's index, brought up to date. */
export async function openSyncedIndex(options: Options, rebuild?: boolean) {
  const project = openProject(options.directory);
  const index = createIndex(project, options);
  const progress = new ProgressLine();
  index.subscribe((news) => 'progress' in news && progress.show(news.progress));
  const report = await index.sync({ rebuild }).finally(() => progress.clear());
  return { index, report, settings: project.settings, folder: new ProjectFolder(project.path, []) };
}

const QUIET_MS = 400;

/** Progress on stderr, for a person who is kept waiting. */
export class ProgressLine {
  private due = performance.now() + QUIET_MS;
  private isShown = false;

  show({ stage, done, total }: Progress): void {
    if (!process.stderr.isTTY || performance.now() < this.due) return;
    this.due = performance.now() + QUIET_MS / 4;
    this.isShown = true;
    process.stderr.write(`\r${stage} ${grouped(done)} of ${grouped(total)}\x1b[K`);
  }

  clear(): void {
    if (this.isShown) process.stderr.write('\r\x1b[K');
  }
}
