// Runs a project's checks for one turn. They run code that a model wrote, so each passes the gate.
import path from 'node:path';
import { CHECK_ENVIRONMENT, type CheckCommand } from '../../services/checks/commands.ts';
import { type Report, readReport } from '../../services/checks/failures.ts';
import { requireArgv } from '../../services/checks/programs.ts';
import { repositoryOf } from '../../services/git/repository.ts';
import { quoted } from '../../services/text/quoting.ts';
import { stripControls } from '../../services/text/safe-text.ts';
import type { Verdict } from '../approvals/gate.ts';
import type { Evidence } from '../run/ledger.ts';
import type { Run } from '../run/run.ts';
import { Recorder } from '../tools/recorder.ts';
import { runLinter, runTests } from '../tools/run/checks.ts';
import { type Job, launch } from '../tools/run/runner.ts';
import type { Tool } from '../tools/tool.ts';
import { shortCommand } from './comparison.ts';

/** A detected command; a line for the shell, from the settings; or the command that runs a request's examples. */
export interface Wanted extends Omit<CheckCommand, 'kind'> {
  kind: CheckCommand['kind'] | 'examples';
  line?: string;
  /** The examples, for the user to see. */
  runs?: string[];
}

export interface Cleared extends Pick<Wanted, 'kind' | 'folder' | 'line' | 'runs'> {
  words: string[];
  /** As the user is shown it. */
  command: string;
  isSandboxed?: boolean;
}

export interface CheckRun extends Report {
  check: Cleared;
  ok: boolean;
  hangs: boolean;
  output: string;
  durationMs: number;
}

export interface Limits {
  env?: Record<string, string>;
  totalMs?: number;
  /** For how long it may print nothing, once it has begun. */
  silenceMs?: number;
}

interface Judged {
  check: Cleared;
  verdict: Verdict;
}

const MAX_OUTPUT = 2_000_000;

export class Checker {
  /** Why a check was not run. */
  excuse?: string;
  /** For how long the user has been waited for. */
  waitedMs = 0;
  private hasAsked = false;
  private refusalReason?: string;
  /** The user's yes covers a command whichever files it is narrowed to. */
  private readonly approved = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly signal: AbortSignal,
  ) {}

  get notChecked(): Evidence {
    return { check: 'none', text: `not checked${this.excuse ? `: ${this.excuse}` : ''}` };
  }

  /** Those that may run. The user is asked once in a turn. */
  async clear(wanted: Wanted[]): Promise<Cleared[]> {
    const judged: Judged[] = [];
    for (const one of wanted) judged.push(await this.judge(one));
    const open = judged.filter((one) => one.verdict.kind === 'ask' && !this.isApproved(one));
    if (open.length && this.run.isAttended && !this.hasAsked && (await this.ask(open))) {
      for (const { check } of open) this.approved.add(keyOf(check));
      return this.clear(wanted);
    }
    const refused = judged.filter((one) => one.verdict.kind !== 'allow' && !this.isApproved(one));
    if (refused[0]) this.excuse = this.excuseFor(refused[0]);
    return judged.filter((one) => !refused.includes(one)).map(({ check }) => check);
  }

  /** What a check changes in the project can be undone, as with any command. */
  async inProject(check: Cleared): Promise<CheckRun> {
    const { workplace, runner, emit } = this.run;
    if (!repositoryOf(workplace.folder.root)) return this.execute(check, undefined, {});
    const recorder = new Recorder(workplace, runner.origin, `Run ${check.command}`, emit);
    return recorder.watching([], () => this.execute(check, undefined, {}));
  }

  inCopy(check: Cleared, limits: Limits = {}): Promise<CheckRun> {
    // With no copy, the command would run on the user's own files.
    if (!this.run.trial.root) throw new Error('The project has not been copied.');
    return this.execute(check, this.run.trial.root, limits);
  }

  private async execute(check: Cleared, copy: string | undefined, limits: Limits): Promise<CheckRun> {
    const { workplace, trial } = this.run;
    const root = copy ?? workplace.folder.root;
    const folder = path.join(root, check.folder);
    // An environment's programs find their packages by where they are, so they are run from the project.
    const home = path.join(workplace.folder.root, check.folder);
    const job: Job = check.line ? { command: check.line } : { argv: requireArgv(check.words, home) };
    const silent = new AbortController();
    let silence: NodeJS.Timeout | undefined;
    let printed = '';
    const started = performance.now();
    this.run.emit({ type: 'phase', phase: 'running' });
    const exit = await launch(
      job,
      { ...workplace, isSandboxed: check.isSandboxed },
      {
        cwd: folder,
        copy,
        env: { ...CHECK_ENVIRONMENT, ...(copy && trial.environment(check.folder)), ...limits.env },
        timeoutMs: Math.min(limits.totalMs ?? Infinity, workplace.commandTimeoutMs),
        signal: AbortSignal.any([this.signal, silent.signal]),
        onOutput(text) {
          printed = printed.length < MAX_OUTPUT ? printed + text : printed.slice(-MAX_OUTPUT / 2) + text;
          if (limits.silenceMs) silence = silence?.refresh() ?? setTimeout(() => silent.abort(), limits.silenceMs);
        },
      },
    ).finally(() => clearTimeout(silence));
    this.signal.throwIfAborted();
    const output = stripControls(printed);
    const report = readReport(output, { root, folder: check.folder });
    const hangs = exit.timedOut || silent.signal.aborted;
    const durationMs = performance.now() - started;
    return {
      ...report,
      check,
      ok: exit.code === 0 && !hangs,
      hangs,
      durationMs,
      output: output.replaceAll(`${root}${path.sep}`, ''),
    };
  }

  /** In the first spelling that the rules allow. A rule against any spelling holds for all. */
  private async judge({ kind, folder, line, runs, spellings }: Wanted): Promise<Judged> {
    const judged: Judged[] = [];
    for (const words of line ? [[]] : spellings) {
      const command = line ?? (folder === '.' ? quoted(words) : `${quoted(['cd', folder])} && ${quoted(words)}`);
      const base = toolFor(kind);
      const verdict = await this.run.gate.judge(
        { ...base, reach: () => ({ command, isQuoted: !line }) },
        {},
        base.name,
      );
      judged.push({ check: { kind, folder, line, runs, words, command, isSandboxed: verdict.isSandboxed }, verdict });
    }
    const having = (wanted: Verdict['kind']) => judged.find(({ verdict }) => verdict.kind === wanted);
    return having('deny') ?? having('allow') ?? (judged[0] as Judged);
  }

  /** A yes does not cover scripts that have changed since. */
  private isApproved({ check, verdict }: Judged): boolean {
    return verdict.kind === 'ask' && this.approved.has(keyOf(check)) && !verdict.trusts?.length;
  }

  private async ask(open: Judged[]): Promise<boolean> {
    this.hasAsked = true;
    const questions = open.flatMap(({ verdict }) => (verdict.kind === 'ask' ? verdict : []));
    const preview = {
      title: `Check this turn's changes${open[0]?.check.isSandboxed ? ', in the sandbox' : ''}`,
      text: open.map(({ check }) => check.command).join('; '),
      details: [
        'This runs code that the model writes, as often as the turn needs.',
        ...open.flatMap(({ check }) => check.runs ?? []).map((call) => `It also runs your example: ${call}`),
      ],
    };
    const started = performance.now();
    const { isAllowed, reason } = await this.run.runner.askAhead(preview, questions, this.signal);
    this.waitedMs = performance.now() - started;
    this.refusalReason = reason;
    return isAllowed;
  }

  private excuseFor({ check, verdict }: Judged): string {
    if (verdict.kind === 'deny') return verdict.why.replace(/\.$/, '');
    const reason = this.refusalReason ? ` (${this.refusalReason})` : '';
    if (this.run.isAttended) return `${shortCommand(check)} was not allowed${reason}`;
    return `${shortCommand(check)} needs --allow ${toolFor(check.kind).name}`;
  }
}

/** The tool whose rules hold for a check. */
function toolFor(kind: Wanted['kind']): Tool {
  return kind === 'tests' || kind === 'examples' ? runTests : runLinter;
}

function keyOf({ kind, folder, line, words }: Cleared): string {
  return JSON.stringify([kind, folder, line ?? words[0]]);
}
