import { decodeText } from '../files/text-file.ts';
import { findProgram } from '../processes/find-program.ts';
import { runProgram } from '../processes/run.ts';

export interface GitStatus {
  branch: string;
  ahead: number;
  behind: number;
  /** A letter for each changed path, relative to the project. An untracked folder ends in `/`. */
  marks: Map<string, string>;
}

const TIME_LIMIT_MS = 20_000;
/** Looking at a repository takes no lock, uses no network and runs no program that its configuration names. */
const QUIET = [
  '--no-optional-locks',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'protocol.allow=never',
  '-c',
  'safe.bareRepository=explicit',
];

/** Reads a project's Git state in the background. Outside a repository, or without Git, there is none. */
export class GitReader {
  constructor(private readonly root: string) {}

  async status(): Promise<GitStatus | undefined> {
    const prefix = (await this.run(['rev-parse', '--show-prefix']))?.toString().trimEnd();
    if (prefix === undefined) return undefined;
    const filters = await this.run(['config', '-z', '--show-scope', '--name-only', '--get-regexp', '^filter\\.']);
    const own = [...String(filters ?? '').matchAll(/(?:local|worktree)\0(filter\.[^\0]+)\.\w+\0/g)].map(
      (match) => match[1] ?? '',
    );
    // A name with `=` in it cannot be overridden on the command line.
    if (own.some((filter) => filter.includes('='))) return undefined;
    const disabled = own.flatMap((filter) =>
      ['clean=', 'process=', 'required=false'].flatMap((key) => ['-c', `${filter}.${key}`]),
    );
    const output = await this.run([
      ...disabled,
      'status',
      '--porcelain',
      '-z',
      '--branch',
      '--no-renames',
      '--ignore-submodules=dirty',
      '.',
    ]);
    return output && parseStatus(output.toString(), prefix);
  }

  /** A file as the last commit has it. */
  async committedText(file: string): Promise<string | undefined> {
    const bytes = await this.run(['cat-file', 'blob', `HEAD:./${file}`]);
    try {
      return bytes && decodeText(bytes, file).text;
    } catch {
      // It was binary then.
      return undefined;
    }
  }

  /** The files that Git tracks under some folders. */
  async trackedIn(folders: string[]): Promise<string[]> {
    const output = await this.run(['--literal-pathspecs', 'ls-files', '-z', '--', ...folders]);
    return output?.toString().split('\0') ?? [];
  }

  private async run(args: string[]): Promise<Buffer | undefined> {
    const git = findProgram('git');
    if (!git) return undefined;
    let output = '';
    const exit = await runProgram(git, [...QUIET, ...args], {
      cwd: this.root,
      timeoutMs: TIME_LIMIT_MS,
      encoding: 'latin1',
      onOutput(text, stream) {
        if (stream === 'stdout') output += text;
      },
    }).catch(() => undefined);
    return exit?.code === 0 ? Buffer.from(output, 'latin1') : undefined;
  }
}

function parseStatus(output: string, prefix: string): GitStatus {
  const [header = '', ...records] = output.split('\0').filter(Boolean);
  const marks = records.map((record): [string, string] => {
    const code = record.slice(0, 2);
    return [record.slice(3 + prefix.length), /U|AA|DD/.test(code) ? 'U' : code.trim().charAt(0)];
  });
  return {
    branch: /^## (?:No commits yet on )?(.+?)(?:\.\.\.| |$)/.exec(header)?.[1] ?? '',
    ahead: Number(/ahead (\d+)/.exec(header)?.[1] ?? 0),
    behind: Number(/behind (\d+)/.exec(header)?.[1] ?? 0),
    marks: new Map(marks),
  };
}
