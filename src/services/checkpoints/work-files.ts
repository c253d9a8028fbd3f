// The project's files as checkpoints see them: bytes and a mode. A link's bytes are where it points.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, Failure } from '../errors.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { foldersAbove } from '../files/paths.ts';

export interface Content {
  bytes: Buffer;
  mode: number;
}

export const MAX_FILE_BYTES = 20_000_000;
export const TOO_LARGE = 'over 20 MB';
export const PLAIN_MODE = 0o100644;

export function isLink({ mode }: { mode: number }): boolean {
  return (mode & fs.constants.S_IFMT) === fs.constants.S_IFLNK;
}

export class WorkFiles {
  /** `ownFolders` are oaw's, where they lie inside the project. */
  constructor(
    readonly root: string,
    private readonly ownFolders: string[],
  ) {}

  isOwn(name: string): boolean {
    return this.ownFolders.some((folder) => name.startsWith(`${folder}/`));
  }

  stat(name: string): fs.Stats | undefined {
    try {
      return fs.lstatSync(path.join(this.root, name), { throwIfNoEntry: false });
    } catch (error) {
      if (codeOf(error) === 'ENOTDIR') return undefined;
      throw error;
    }
  }

  /** Differs whenever the file does. */
  stamp(name: string): string {
    const stats = this.stat(name);
    return stats ? [stats.ino, stats.size, stats.mode, stats.mtimeMs, stats.ctimeMs].join(' ') : '';
  }

  /** Undefined when nothing is there. Throws, with the reason alone, for what a checkpoint cannot hold. */
  read(name: string): Content | undefined {
    const [stats, file] = [this.stat(name), path.join(this.root, name)];
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return { bytes: fs.readlinkSync(file, 'buffer'), mode: stats.mode };
    if (!stats.isFile()) throw new Failure(stats.isDirectory() ? 'a folder' : 'a special file');
    if (stats.size > MAX_FILE_BYTES) throw new Failure(TOO_LARGE);
    return { bytes: fs.readFileSync(file), mode: stats.mode };
  }

  /** The file or link that stands where a folder above a path should be. Writing there could leave the project. */
  obstacleTo(name: string): string | undefined {
    return foldersAbove(name).findLast((folder) => folder && this.stat(folder)?.isDirectory() === false);
  }

  /** The outermost folder that writing a file would make. */
  missingFolder(name: string): string | undefined {
    return foldersAbove(name).findLast((folder) => folder && !this.stat(folder));
  }

  /** Whether a folder is here, and holds no file but those that are `isLeaving`. */
  willBeEmpty(name: string, isLeaving: (file: string) => unknown): boolean {
    if (!this.stat(name)?.isDirectory()) return false;
    const inside = fs.readdirSync(path.join(this.root, name)).map((entry) => `${name}/${entry}`);
    return inside.every((entry) => isLeaving(entry) || this.willBeEmpty(entry, isLeaving));
  }

  /** A folder gives way only if it holds no file. */
  write(name: string, content: Content | undefined): void {
    const file = path.join(this.root, name);
    if (this.willBeEmpty(name, () => false)) fs.rmSync(file, { recursive: true });
    const stats = this.stat(name);
    if (stats && (!content || isLink(content) || stats.isSymbolicLink())) fs.unlinkSync(file);
    if (!content) return;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (isLink(content)) fs.symlinkSync(content.bytes, file);
    else writeAtomically(file, content.bytes, 0o600, content.mode & 0o7777);
  }

  /** Removes the folders above a file, up to `outermost`, while they are empty. */
  removeFolders(name: string, outermost: string): void {
    for (const folder of foldersAbove(name).filter((one) => one.length >= outermost.length)) {
      const inside = this.stat(folder)?.isDirectory() ? fs.readdirSync(path.join(this.root, folder)) : undefined;
      if (inside?.length === 0) fs.rmdirSync(path.join(this.root, folder));
    }
  }
}
