// What can be done to the registry, with the files that oaw keeps for each project. A project's own are never touched.
import fs from 'node:fs';
import path from 'node:path';
import { Failure, UsageFailure } from '../errors.ts';
import { realFolder, typedPath } from '../files/paths.ts';
import { Audit } from '../memory/audit.ts';
import { type Folders, projectFolders } from '../settings/folders.ts';
import { readJsonObject, writeJsonObject } from '../settings/json-file.ts';
import { Settings } from '../settings/settings.ts';
import { readSettingsFile } from '../settings/settings-file.ts';
import { ConversationStore } from '../store/conversations.ts';
import type { Database } from '../store/database.ts';
import { folderNoteOf, noteFolder } from '../store/project-notes.ts';
import { type Project, ProjectRegistry, type ProjectSummary } from '../store/projects.ts';
import { count } from '../text/wording.ts';

export class Projects {
  readonly registry: ProjectRegistry;

  constructor(
    private readonly database: Database,
    private readonly folders: Folders,
  ) {
    this.registry = new ProjectRegistry(database);
  }

  conversationsOf({ id }: Project): ConversationStore {
    return new ConversationStore(this.database, id);
  }

  /** By its path, its name, or the start of its id. */
  named(given: string, from = '.'): ProjectSummary {
    const all = this.registry.list();
    const typed = typedPath(given, from);
    const folder = fs.existsSync(typed) ? fs.realpathSync.native(typed) : typed;
    const tests = [
      (one: Project) => one.path === folder,
      (one: Project) => one.name === given,
      (one: Project) => given.length >= 4 && one.id.startsWith(given),
    ];
    const [found, other] = tests.map((test) => all.filter(test)).find((matches) => matches.length) ?? [];
    if (!found) throw new Failure(`There is no project "${given}". List them with: oaw projects`);
    if (other) throw new Failure(`Several projects go by "${given}". Give its path or id.`);
    return found;
  }

  at(folder: string): Project | undefined {
    return this.registry.find(realFolder(folder));
  }

  /** Whether removing it would delete anything that cannot be made again. */
  hasHistory({ id }: Project): boolean {
    return this.registry.hasRows(id) || fs.existsSync(projectFolders(this.folders, id).data);
  }

  /** One that was archived is restored. */
  add(folder: string): Project {
    const project = this.registry.register(realFolder(folder));
    this.registry.setArchived(project.id, false);
    return project;
  }

  /** It lies outside oaw's own folders, where the agent may not write. */
  scratch(): Project {
    const folder = typedPath(new Settings(this.folders).get('scratchFolder'));
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, { recursive: true });
    return this.add(folder);
  }

  remove({ id }: Project): void {
    this.registry.remove(id, () => new Audit(this.folders.data, id).removeAll());
    this.removeFiles(id);
  }

  /** What speaks against its having moved to a folder. Throws when it cannot be relinked there. */
  doubtsAboutRelinking(project: Project, given: string): string[] {
    const other = this.at(given);
    if (other?.id === project.id) throw new UsageFailure(`${project.name} is in that folder already.`);
    const doubts = [
      fs.existsSync(project.path) && `The folder of ${project.name} is still there.`,
      other && this.hasHistory(other) && `The history of ${other.name} would join its own for good.`,
    ];
    return doubts.filter((doubt) => typeof doubt === 'string');
  }

  /** Its name stays, as its bank at Hindsight goes by that. */
  relink(project: Project, given: string): void {
    const folder = realFolder(given);
    let absorbed: Project | undefined;
    this.registry.relink(project.id, folder, (other) => {
      this.takeFiles(project, other);
      absorbed = other;
    });
    noteFolder(this.folders.data, { ...project, path: folder });
    if (absorbed) this.removeFiles(absorbed.id);
  }

  /** The other's settings and checkpoints are those of the folder as it is now, so they win. */
  private takeFiles(project: Project, other: Project): void {
    const [ours, theirs] = [projectFolders(this.folders, project.id).data, projectFolders(this.folders, other.id).data];
    const merged = Object.entries({ 'settings.json': readSettingsFile, 'trust.json': readJsonObject }).map(
      ([name, read]) => {
        const file = path.join(ours, name);
        return [file, { ...read(file), ...read(path.join(theirs, name)) }] as const;
      },
    );
    for (const [file, values] of merged) writeJsonObject(file, values);
    const [old, newer] = [path.join(ours, 'checkpoints.git'), path.join(theirs, 'checkpoints.git')];
    if (fs.existsSync(newer)) {
      if (fs.existsSync(old)) fs.renameSync(old, path.join(ours, `checkpoints-before-${other.id}.git`));
      fs.renameSync(newer, old);
    }
    new Audit(this.folders.data, other.id).passTo(project.id);
  }

  private removeFiles(id: string): void {
    for (const folder of [...Object.values(projectFolders(this.folders, id)), folderNoteOf(this.folders.data, id)])
      fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function removalWarning({ name, conversations, archivedConversations }: ProjectSummary): string {
  const history = count(conversations + archivedConversations, 'conversation');
  return `This deletes what oaw keeps for ${name}: ${history}, its memory, settings, checkpoints and unsaved edits. Its folder is not touched.`;
}
