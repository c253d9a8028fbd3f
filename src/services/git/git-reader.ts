import { decodeText } from '../files/text-file.ts';
import { Git } from './git.ts';
import { type Status, statusOf } from './status.ts';

export interface GitStatus extends Status {
  /** A letter for each changed path. */
  marks: Map<string, string>;
}

/** Reads a project's Git state in the background. Outside a repository, or without Git, there is none. */
export class GitReader {
  constructor(private readonly root: string) {}

  async status(): Promise<GitStatus | undefined> {
    const status = await statusOf(new Git(this.root)).catch(() => undefined);
    const marks = status?.entries.map(
      ({ path, code, isConflict }) => [path, isConflict ? 'U' : code.trim().charAt(0)] as const,
    );
    return status && { ...status, marks: new Map(marks) };
  }

  /** A file as the last commit has it. Undefined when it was not there, or was binary. */
  committedText(file: string): Promise<string | undefined> {
    return new Git(this.root)
      .look(['cat-file', 'blob', `HEAD:./${file}`])
      .then((bytes) => decodeText(bytes, file).text)
      .catch(() => undefined);
  }

  /** The files that Git tracks under some folders. */
  async trackedIn(folders: string[]): Promise<string[]> {
    return (await new Git(this.root).ask('--literal-pathspecs', 'ls-files', '-z', '--', ...folders))?.split('\0') ?? [];
  }
}
