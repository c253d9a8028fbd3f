// Looks at many projects' folders, a few at a time, as Git can be slow in any of them.
import fs from 'node:fs/promises';
import { GitReader, type GitStatus } from '../git/git-reader.ts';
import { repositoryOf } from '../git/repository.ts';

export interface FolderState {
  missing: boolean;
  /** Null outside a repository. */
  git: { branch: string; ahead: number; behind: number; changed: number } | null;
}

const AT_ONCE = 3;

export class FolderStates {
  private readonly known = new Map<string, FolderState>();
  private readonly taken = new Set<string>();
  private queue: string[] = [];
  private readonly readers = new Set<Promise<void>>();

  constructor(private readonly onChange: () => void = () => {}) {}

  get(folder: string): FolderState | undefined {
    return this.known.get(folder);
  }

  /** Reads these, in this order, in place of those that still wait. Resolves when none is left. */
  async want(folders: string[]): Promise<void> {
    this.queue = folders.filter((folder) => !this.taken.has(folder));
    while (this.readers.size < AT_ONCE && this.queue.length > 0) {
      const reader: Promise<void> = this.readAll().finally(() => this.readers.delete(reader));
      this.readers.add(reader);
    }
    await Promise.all(this.readers);
  }

  /** What is known stays until it has been read again. */
  outdate(): void {
    this.taken.clear();
  }

  private async readAll(): Promise<void> {
    for (let folder = this.queue.shift(); folder; folder = this.queue.shift()) {
      this.taken.add(folder);
      this.known.set(folder, await stateOf(folder));
      this.onChange();
    }
  }
}

async function stateOf(folder: string): Promise<FolderState> {
  const stats = await fs.stat(folder).catch(() => undefined);
  if (!stats?.isDirectory()) return { missing: true, git: null };
  return { missing: false, git: gitStateOf(repositoryOf(folder) ? await new GitReader(folder).status() : undefined) };
}

export function gitStateOf(status: GitStatus | undefined): FolderState['git'] {
  if (!status) return null;
  const { branch, ahead, behind, marks } = status;
  return { branch, ahead, behind, changed: marks.size };
}

/** Such as "main ↑1 ●2". */
export function describeFolder({ missing, git }: FolderState): string {
  if (!git) return missing ? 'missing' : '';
  const counts = [git.ahead && `↑${git.ahead}`, git.behind && `↓${git.behind}`, git.changed && `●${git.changed}`];
  return [git.branch, ...counts].filter(Boolean).join(' ');
}
