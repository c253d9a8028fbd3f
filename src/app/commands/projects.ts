import { oawFolders } from '../../services/settings/folders.ts';
import { openDatabase } from '../../services/store/database.ts';
import { ProjectRegistry } from '../../services/store/projects.ts';
import type { Options } from '../options.ts';
import { printList } from '../stdio.ts';

export function listProjects({ json }: Options): void {
  const projects = new ProjectRegistry(openDatabase(oawFolders().data)).list();
  printList(projects, json, ({ id, name, path }) => [id, name, path], 'No projects yet. Run oaw in a folder.');
}
