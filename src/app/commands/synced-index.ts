import { ProjectFolder } from '../../services/files/project-folder.ts';
import type { Progress } from '../../services/index/sync/sync.ts';
import { grouped } from '../../services/text/wording.ts';
import type { Options } from '../options.ts';
import { createIndex, openProject } from '../project.ts';
import { ProgressLine } from '../stdio.ts';

/** The project's index, brought up to date. */
export async function openSyncedIndex(options: Options, rebuild?: boolean) {
  const project = openProject(options.directory);
  const index = createIndex(project, options);
  const progress = new ProgressLine();
  index.subscribe((news) => 'progress' in news && progress.show(progressText(news.progress)));
  const report = await index.sync({ rebuild }).finally(() => progress.clear());
  return { index, report, settings: project.settings, folder: new ProjectFolder(project.path, []) };
}

export function progressText({ stage, done, total }: Progress): string {
  return `${stage} ${grouped(done)} of ${grouped(total)}`;
}
