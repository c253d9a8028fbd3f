import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { contains } from './paths.ts';
import { hasSecretName, isSecretFile } from './secrets.ts';
import { isForeignOnWindows } from './windows-paths.ts';

/** A path known to lie inside the project. It need not exist. */
export interface ProjectPath {
  /** With every link followed: where reads and writes land. */
  real: string;
  /** With the last part left alone: what deleting or moving acts on. */
  entry: string;
  /** Relative to the project, with `/`. */
  name: string;
}

const HOME_FOLDER = /^(~|\$\{?HOME\}?|%USERPROFILE%)($|[\\/])/;
const MAX_LINKS = 40;
/** Windows ignores trailing dots and spaces, and knows the folder by a short name too. */
const GIT_FOLDER = /^(\.git[. ]*|git~1)(:.*)?$/i;

/** Confines paths to a project, and knows which of them need extra care. */
export class ProjectFolder {
  readonly root: string;
  private readonly ownFolders: string[];

  /** `ownFolders` hold oaw's configuration and data, which may lie inside a project such as the home folder. */
  constructor(root: string, ownFolders: string[]) {
    this.root = fs.realpathSync.native(root);
    this.ownFolders = ownFolders.map((folder) => followLinks(path.resolve(folder)));
  }

  /** Those of oaw's folders that lie inside the project, relative to it. */
  get ownInside(): string[] {
    const inside = this.ownFolders.filter((folder) => folder !== this.root && contains(this.root, folder));
    return inside.map((folder) => path.relative(this.root, folder).split(path.sep).join('/'));
  }

  resolve(given: string): ProjectPath {
    const located = this.locate(given);
    if (located) return located;
    // A model copies the path that a message shows, so this one shows a path that would do.
    const example = path.extname(given) ? path.basename(given) : '.';
    throw new Failure(`That path is outside the project. Paths are relative to its root, such as "${example}".`);
  }

  /** Like `resolve`, but undefined for a path that leaves the project. */
  locate(given: string): ProjectPath | undefined {
    if (given.includes('\0') || HOME_FOLDER.test(given) || this.isForeign(given)) return undefined;
    const written = path.resolve(this.root, given);
    const entry = path.join(followLinks(path.dirname(written)), path.basename(written));
    const real = followLinks(entry);
    if (!contains(this.root, real)) return undefined;
    // A link from outside may lead in, but is not itself the project's to move or delete.
    const inside = contains(this.root, entry) ? entry : real;
    return { real, entry: inside, name: path.relative(this.root, inside).split(path.sep).join('/') || '.' };
  }

  exists(name: string): boolean {
    return !this.isForeign(name) && fs.existsSync(path.resolve(this.root, name));
  }

  /** Writing here could make Git or oaw run something later. */
  isProtected(file: ProjectPath): boolean {
    const gitFolder = followLinks(path.join(this.root, '.git'));
    const guarded = [gitFolder, ...this.ownFolders].some((folder) => contains(folder, file.real));
    const parts = [file.real, file.entry].flatMap((form) => path.relative(this.root, form).split(path.sep));
    return guarded || parts.some((part) => GIT_FOLDER.test(part));
  }

  isSecret(file: ProjectPath): boolean {
    return fs.existsSync(file.real) && (hasSecretName(file.entry) || isSecretFile(file.real));
  }

  private isForeign(given: string): boolean {
    return process.platform === 'win32' && isForeignOnWindows(this.root, given);
  }
}

/** `realpath` that also works for what does not exist yet, dangling links included. */
function followLinks(file: string, links = 0): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  if (links > MAX_LINKS) throw new Failure(`${path.basename(file)} is a cycle of links.`);
  if (path.dirname(file) === file) return file;
  const parent = followLinks(path.dirname(file), links);
  const entry = path.join(parent, path.basename(file));
  if (!fs.lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) return entry;
  return followLinks(path.resolve(parent, fs.readlinkSync(entry)), links + 1);
}
