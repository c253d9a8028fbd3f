// Runs Git. It never has a terminal here, so neither it nor ssh can write over the screen.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { findProgram } from '../processes/find-program.ts';
import { runProgram } from '../processes/run.ts';
import {
  type GitSetting,
  isOwn,
  knownOwnSettings,
  ownConfigText,
  parseSettings,
  rememberOwnSettings,
} from './config.ts';

export interface GitOptions {
  input?: Buffer | string;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** Gets what Git writes to stderr, as it comes. */
  onProgress?(text: string): void;
}

/** Its message is what Git said. */
export class GitFailure extends Failure {}

const LOOK_LIMIT_MS = 20_000;
const ACT_LIMIT_MS = 6 * 3_600_000;
const MAX_OUTPUT = 200_000_000;
const MAX_MESSAGE = 8000;
const BACKGROUND = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'protocol.allow=never',
  'safe.bareRepository=explicit',
];
const PROGRAM_KEYS = /^(filter\.|gpg\..*(program|command))/s;

export class Git {
  private programs?: Promise<string[]>;

  /** What it learns of the configuration is kept, so it serves one piece of work. */
  constructor(readonly folder: string) {}

  /** For what the user asked for: hooks, filters and signing apply as they do in a shell. */
  run(args: string[], options: GitOptions = {}): Promise<Buffer> {
    return this.start(args, options, ACT_LIMIT_MS);
  }

  /** For the background: it takes no optional lock, uses no network and runs no program that the repository names. */
  async look(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const filters = (await this.ownPrograms()).filter((key) => key.startsWith('filter.'));
    // A name with `=` in it cannot be overridden on the command line.
    if (filters.some((key) => key.includes('=')))
      throw new GitFailure('A filter of this repository cannot be switched off.');
    const disabled = filters.flatMap((key) =>
      ['clean=', 'smudge=', 'process=', 'required=false'].map((value) => key.replace(/\w+$/, value)),
    );
    const config = [...BACKGROUND, ...new Set(disabled)].flatMap((setting) => ['-c', setting]);
    const env = { GIT_NO_LAZY_FETCH: '1', ...options.env };
    return this.start(['--no-optional-locks', ...config, ...args], { ...options, env }, LOOK_LIMIT_MS);
  }

  /** One line of an answer from the background. Undefined when Git has none. */
  ask(...args: string[]): Promise<string | undefined> {
    return this.look(args).then(
      (output) => output.toString().replace(/\n$/, ''),
      () => undefined,
    );
  }

  async indexFile(): Promise<string> {
    const usual = path.join(this.folder, '.git', 'index');
    if (fs.existsSync(usual)) return usual;
    return path.resolve(this.folder, String(await this.look(['rev-parse', '--git-path', 'index'])).trimEnd());
  }

  /** Asked without the override that keeps hooks out of the background. */
  async hooksFolder(): Promise<string | undefined> {
    const output = await this.start(['rev-parse', '--git-path', 'hooks'], {}, LOOK_LIMIT_MS).catch(() => undefined);
    return output && path.resolve(this.folder, String(output).trimEnd());
  }

  /** The settings whose keys match, from every scope, the strongest last. */
  async config(pattern: RegExp): Promise<GitSetting[]> {
    const text = ownConfigText(this.folder);
    const args = ['config', '-z', '--show-scope', '--show-origin', '--list'];
    const settings = parseSettings(String(await this.start(args, {}, LOOK_LIMIT_MS).catch(() => '')));
    rememberOwnSettings(this.folder, text, settings);
    return settings.filter(({ key }) => pattern.test(key));
  }

  /** The keys by which the repository's own configuration names filters and signing programs. */
  ownPrograms(): Promise<string[]> {
    const known = () => knownOwnSettings(this.folder)?.filter(({ key }) => PROGRAM_KEYS.test(key));
    this.programs ??= Promise.resolve(known() ?? this.config(PROGRAM_KEYS)).then((settings) =>
      settings.filter(isOwn).map(({ key }) => key),
    );
    return this.programs;
  }

  private async start(args: string[], options: GitOptions, timeoutMs: number): Promise<Buffer> {
    const output = { stdout: '', stderr: '' };
    const tooLong = new AbortController();
    const exit = await runProgram(gitProgram(), ['-c', 'core.quotePath=false', ...args], {
      cwd: this.folder,
      timeoutMs,
      signal: options.signal ? AbortSignal.any([options.signal, tooLong.signal]) : tooLong.signal,
      encoding: 'latin1',
      env: { GIT_EDITOR: 'true', ...options.env },
      input: options.input,
      isGentle: true,
      onOutput(text, stream) {
        if (stream === 'stderr') options.onProgress?.(text);
        if (output.stdout.length > MAX_OUTPUT) tooLong.abort();
        else output[stream] += text;
      },
    });
    options.signal?.throwIfAborted();
    const bytes = Buffer.from(output.stdout, 'latin1');
    if (exit.code === 0 && !tooLong.signal.aborted) return bytes;
    if (exit.timedOut) throw new GitFailure('Git took too long.');
    throw new GitFailure(tooLong.signal.aborted ? "Git's answer is too large." : whatGitSaid(output.stderr, bytes));
  }
}

export function gitProgram(): string {
  const program = findProgram('git');
  if (!program) throw new GitFailure('Git is not installed, or is not on PATH.');
  return program;
}

/** Without progress, hints and the prefixes of errors. */
function whatGitSaid(errors: string, output: Buffer): string {
  const lines = `${errors.slice(-MAX_MESSAGE)}\n${output.subarray(-MAX_MESSAGE)}`.split(/[\r\n]+/);
  const telling = lines.filter((line) => line.trim() && !/^hint:|^Cloning into|: +\d+% \(\d|, done\.\s*$/.test(line));
  return telling.map((line) => line.replace(/^(fatal|error): /, '')).join('\n') || 'Git failed, and did not say why.';
}
