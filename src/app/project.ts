// Constructs the services that a command needs for one folder.
import fs from 'node:fs';
import path from 'node:path';
import { SkillLibrary } from '../agent/skills/library.ts';
import { Skills } from '../agent/skills/skills.ts';
import { Checkpoints } from '../services/checkpoints/checkpoints.ts';
import { UsageFailure } from '../services/errors.ts';
import { realFolder, typedPath } from '../services/files/paths.ts';
import { ProjectFolder } from '../services/files/project-folder.ts';
import { repositoryOf } from '../services/git/repository.ts';
import { ProjectIndex } from '../services/index/project-index.ts';
import { distrustProgramsIn } from '../services/processes/find-program.ts';
import { Sandbox } from '../services/sandbox/sandbox.ts';
import { type Folders, oawFolders, projectFolders } from '../services/settings/folders.ts';
import { Settings } from '../services/settings/settings.ts';
import { ConversationStore } from '../services/store/conversations.ts';
import type { Database } from '../services/store/database.ts';
import { noteFolder } from '../services/store/project-notes.ts';
import { type Project, ProjectRegistry } from '../services/store/projects.ts';
import { gitPrograms } from '../services/trust/content.ts';
import { Trust } from '../services/trust/trust.ts';
import { openOwnDatabase } from './database.ts';
import { createModelChooser } from './models.ts';
import type { Options } from './options.ts';

export interface OpenProject extends Project {
  folders: Folders;
  database: Database;
  settings: Settings;
  conversations: ConversationStore;
}

/** Opens a folder as a project, registering it if it is new. */
export function openProject(directory = '.'): OpenProject {
  const root = realFolder(directory);
  distrustProgramsIn(root);
  const database = openOwnDatabase();
  const project = opened(new ProjectRegistry(database).register(root), database);
  noteFolder(project.folders.data, project);
  return project;
}

/** For commands that do no work in a folder, and so do not register it. */
export function findProject(directory = '.'): OpenProject | undefined {
  const root = realFolder(directory);
  const database = openOwnDatabase();
  const project = new ProjectRegistry(database).find(root);
  return project && opened(project, database);
}

function opened(project: Project, database: Database): OpenProject {
  const folders = oawFolders();
  const settings = new Settings(folders, project.id);
  return { ...project, folders, database, settings, conversations: new ConversationStore(database, project.id) };
}

/** The SSH command in a new clone is the one that oaw wrote for the user's key, so it needs no question. */
export async function openClone(directory: string): Promise<OpenProject> {
  const project = openProject(directory);
  const programs = await gitPrograms(project.path);
  createTrust(project).add(programs.filter(({ lines }) => lines.every((line) => line.startsWith('core.sshcommand '))));
  return project;
}

export function settingsIn(directory?: string): Settings {
  return findProject(directory)?.settings ?? new Settings(oawFolders());
}

export function createIndex({ id, path: root, folders, settings }: OpenProject, options: Options): ProjectIndex {
  const place = { root, folder: projectFolders(folders, id).index, ownFolders: Object.values(folders) };
  const index: ProjectIndex = new ProjectIndex(place, async () => {
    const { Embedder } = await import('../services/index/vectors/embedder.ts');
    const chooser = createModelChooser(settings, options);
    const configured = process.env.OLLAMA_EMBEDDING_MODEL?.trim() || settings.get('embeddingModel');
    const server = configured || chooser.provider === 'ollama' ? await chooser.ollama() : undefined;
    // Embedding sends a server the whole project, so only the user's own gets it unasked.
    const isAllowed = configured ? configured !== 'none' : server?.local;
    return new Embedder(isAllowed ? server : undefined, configured, index, () =>
      settings.remember('embeddingModel', 'none'),
    );
  });
  return index;
}

export function dataFolderOf({ folders, id }: OpenProject): string {
  return projectFolders(folders, id).data;
}

export function createSkills({ path: root, folders, settings }: OpenProject, index: ProjectIndex): Skills {
  return new Skills(new SkillLibrary(root, folders.data, settings), index, path.join(folders.cache, 'skill-vectors'));
}

export function createCheckpoints(project: OpenProject): Checkpoints {
  const { settings } = project;
  const limits = () => ({ days: settings.get('checkpoints.days'), megabytes: settings.get('checkpoints.megabytes') });
  const { ownInside } = new ProjectFolder(project.path, Object.values(project.folders));
  return new Checkpoints(project.path, path.join(dataFolderOf(project), 'checkpoints.git'), limits, ownInside);
}

export function createSandbox(root: string, settings: Settings): Sandbox {
  const readable = (settings.get('sandbox.readable') ?? []).map((folder) => typedPath(folder));
  return new Sandbox(root, {
    image: settings.get('sandbox.dockerImage'),
    readable,
    ownFolders: Object.values(oawFolders()),
  });
}

export function createTrust(project: OpenProject): Trust {
  return new Trust(path.join(dataFolderOf(project), 'trust.json'));
}

/** The folder for `oaw PATH`: the folder itself, or for a file the repository that holds it. */
export function folderFor(target: string | undefined, { directory = '.' }: Options): string {
  const given = path.resolve(directory, target ?? '.');
  const stats = fs.statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new UsageFailure(`"${target ?? directory}" is no folder, file or command. See: oaw --help`);
  if (stats.isDirectory()) return given;
  return repositoryOf(path.dirname(given)) ?? path.dirname(given);
}
