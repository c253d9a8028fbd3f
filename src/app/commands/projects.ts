import { UsageFailure } from '../../services/errors.ts';
import { typedPath } from '../../services/files/paths.ts';
import { describeFolder, FolderStates } from '../../services/projects/folder-states.ts';
import { Projects, removalWarning } from '../../services/projects/projects.ts';
import { oawFolders } from '../../services/settings/folders.ts';
import { count, localTime } from '../../services/text/wording.ts';
import { openOwnDatabase } from '../database.ts';
import type { Options } from '../options.ts';
import { print, printError, printJson, printList } from '../stdio.ts';

function open(): Projects {
  const folders = oawFolders();
  return new Projects(openOwnDatabase(), folders);
}

export async function listProjects({ archived = false }, { json }: Options): Promise<void> {
  const projects = open()
    .registry.list()
    .filter((project) => project.archived === archived);
  const states = new FolderStates();
  await states.want(projects.map(({ path }) => path));
  const listed = projects.map((project) => ({
    ...project,
    ...(states.get(project.path) ?? { missing: true, git: null }),
    lastActiveAt: new Date(project.lastActiveAt).toISOString(),
  }));
  printList(
    listed,
    json,
    (one) => [
      one.id,
      one.name,
      one.path,
      describeFolder(one),
      count(one.conversations, 'conversation'),
      localTime(Date.parse(one.lastActiveAt)),
    ],
    archived ? 'No project is archived.' : 'No projects yet. Run oaw in a folder.',
  );
}

/** With no folder, the scratch workspace. */
export function addProject(folder: string | undefined, { directory, json }: Options): void {
  const project = folder === undefined ? open().scratch() : open().add(typedPath(folder, directory));
  if (json) printJson(project, 2);
  else print(project.path);
}

export function archiveProject(given: string, archived: boolean, { directory }: Options): void {
  const projects = open();
  projects.registry.setArchived(projects.named(given, directory).id, archived);
}

export function relinkProject(given: string, typed: string, { yes = false }, { directory }: Options): void {
  const projects = open();
  const [project, folder] = [projects.named(given, directory), typedPath(typed, directory)];
  const doubts = projects.doubtsAboutRelinking(project, folder);
  // Either alone is usual: a copy was made, or oaw has been used in the new place.
  if (!yes && doubts.length > 1) throw new UsageFailure(`${doubts.join(' ')} Add --yes to go on.`);
  projects.relink(project, folder);
}

export function removeProject(given: string, { yes = false }, { directory }: Options): void {
  const projects = open();
  const project = projects.named(given, directory);
  if (!yes && projects.hasHistory(project)) throw new UsageFailure(`${removalWarning(project)} Add --yes to go on.`);
  projects.remove(project);
  printError(`Removed ${project.name}. Its folder was not touched.`);
}
