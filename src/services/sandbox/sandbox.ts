import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Failure, messageOf } from '../errors.ts';
import { findProgram } from '../processes/find-program.ts';
import { runProgram } from '../processes/run.ts';
import { oneLine } from '../text/wording.ts';
import { bubblewrap, docker, sandboxExec } from './back-ends.ts';
import { boundariesOf, type Launch } from './boundaries.ts';

export interface SandboxChoices {
  /** With one, Docker is the back end. */
  image?: string;
  /** Folders in the home that commands may read. */
  readable: string[];
  ownFolders: string[];
}

const PROBE_LIMIT_MS = 20_000;
const SIGNS_OF_A_BLOCK =
  /read-only file system|permission denied|operation not permitted|resource busy|network is unreachable|could(n't| not) (resolve|connect)|name resolution|no such host|connection refused|cannot connect to|failed to connect|\b(EROFS|EACCES|EPERM|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED)\b/i;

/** Confines commands to one project. */
export class Sandbox {
  private probe?: Promise<void>;
  private scratch?: string;

  constructor(
    private readonly project: string,
    private readonly choices: SandboxChoices,
  ) {}

  get name(): string {
    return this.choices.image ? 'docker' : process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap';
  }

  /** Throws the reason, if no command can be confined here. It finds that out by trying. */
  require(): Promise<void> {
    this.probe ??= this.tryIt().catch((error) => {
      this.probe = undefined;
      throw new Failure(`No sandbox works here: ${messageOf(error)}.`);
    });
    return this.probe;
  }

  /** With a `copy` of the project, that is what the command can write, and the project is only read. */
  async confine(argv: string[], folder = this.project, copy?: string): Promise<Launch> {
    if (process.platform === 'win32') throw new Failure('there is none for Windows. Run oaw in WSL');
    const program = findProgram(this.name);
    if (!program)
      throw new Failure(this.name === 'bwrap' ? 'bubblewrap is not installed' : `${this.name} is not on PATH`);
    const { image, readable, ownFolders } = this.choices;
    const own = { ...(await boundariesOf(this.project, this.scratchFolder(), ownFolders, readable)), folder };
    const boundaries = copy ? { ...own, project: copy, readable: [...own.readable, own.project], readOnly: [] } : own;
    if (image) return docker(program, image, boundaries, argv);
    return (this.name === 'bwrap' ? bubblewrap : sandboxExec)(program, boundaries, argv);
  }

  /** A guess from the output of a command that failed. */
  mayHaveBlocked(output: string): boolean {
    const isHidden = (line: string) => /no such file|ENOENT/i.test(line) && line.includes(`${os.homedir()}/.`);
    return SIGNS_OF_A_BLOCK.test(output) || output.split('\n').some(isHidden);
  }

  private async tryIt(): Promise<void> {
    const {
      argv: [program = '', ...args],
      env,
      cleanUp,
    } = await this.confine(['/bin/sh', '-c', ':']);
    let said = '';
    const options = { cwd: this.project, timeoutMs: PROBE_LIMIT_MS, env, onOutput: (text: string) => (said += text) };
    const { code } = await runProgram(program, args, options).finally(cleanUp);
    if (code !== 0) throw new Failure(oneLine(said, 300).replace(/\.$/, '') || `${this.name} failed`);
  }

  /** It lasts from one command to the next, until oaw exits. */
  private scratchFolder(): string {
    if (!this.scratch || !fs.existsSync(this.scratch)) {
      const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-sandbox-')));
      process.on('exit', () => removeScratch(folder));
      this.scratch = folder;
    }
    return this.scratch;
  }
}

function removeScratch(folder: string): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    // A command may have left folders that cannot be written. The system clears its temporary files.
  }
}
