// Checks the changes that a turn has made in the project.
import type { Finding } from '../../services/checks/failures.ts';
import { messageOf } from '../../services/errors.ts';
import { decodeText } from '../../services/files/text-file.ts';
import { languageName } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { hunksBetween } from '../../services/text/diff.ts';
import { quotedWords } from '../../services/text/quoting.ts';
import { linesOf } from '../../services/text/wording.ts';
import type { Evidence } from '../run/ledger.ts';
import type { Turn } from '../run/turn.ts';
import { namedIn } from '../tries/named.ts';
import { readText } from '../written/surroundings.ts';
import type { CheckRun, Wanted } from './checker.ts';
import { staticChecksFor, testsFor } from './choice.ts';
import {
  blindText,
  compare,
  failing,
  findingLines,
  findingsOf,
  isBlind,
  passText,
  shortCommand,
} from './comparison.ts';
import { owedByModel } from './owed.ts';

export interface Verified extends Evidence {
  /** What the model is told, when a check fails. */
  report?: string;
}

export class Verification {
  /** What each command gave before the turn. It is found out only once one has failed. */
  private readonly baselines = new Map<string, CheckRun | undefined>();
  /** Whether the request is about each test that failed before. */
  private readonly isOwed = new Map<string, boolean>();

  constructor(private readonly turn: Turn) {}

  async verify(): Promise<Verified> {
    try {
      return await this.runChecks();
    } catch (error) {
      this.turn.signal.throwIfAborted();
      return { check: 'none', text: `not checked: ${messageOf(error).replace(/\.$/, '')}` };
    }
  }

  private async runChecks(): Promise<Verified> {
    const { run, checker, ledger } = this.turn;
    const originals = ledger.originals();
    const files = [...originals.keys()];
    const wanted = [...(await testsFor(files, run.workplace)), ...staticChecksFor(files, run.workplace)];
    const ranAlready = wanted.map((one) => this.passedByModel(one));
    const passes = ranAlready.flatMap((command) => (command ? `\`${command}\` passed` : []));
    let isTested = passes.length > 0;
    for (const check of await checker.clear(wanted.filter((_, at) => !ranAlready[at]))) {
      run.emit({ type: 'progress', text: `checking with ${shortCommand(check)}` });
      const now = await checker.inProject(check);
      const { fresh, old } = compare(
        now,
        findingsOf(now).length === 0 ? undefined : await this.baseline(now, originals),
      );
      const owed = check.kind === 'tests' ? await this.owed(old, originals) : [];
      const faults = [...fresh, ...owed];
      if (faults.length) {
        const ids = check.kind === 'tests' ? faults.map(({ id }) => id) : undefined;
        const text = `${shortCommand(check)}: ${failing(faults, check, fresh.length ? 'now' : 'still')}`;
        return {
          check: 'failed',
          text,
          faults: ids,
          report: `I ran ${text}.\n${findingLines(faults)}`,
        };
      }
      if (isBlind(now, old)) checker.excuse = blindText(now);
      else passes.push(passText(now, old));
      isTested ||= check.kind === 'tests' && !isBlind(now, old);
    }
    if (passes.length === 0) return checker.notChecked;
    return { check: 'passed', text: [...passes, ...(isTested ? [] : ['no test was run'])].join(', ') };
  }

  /** The command, if the model has run the same one since the last change. Only its options may differ. */
  private passedByModel({ spellings, line, folder }: Wanted): string | undefined {
    const { commands, changes } = this.turn.ledger;
    const forms = line ? [quotedWords(line)] : spellings;
    const isSame = (words: string[]) =>
      forms.some((form) => words.every((word, at) => word === form[at]) && /^(-|$)/.test(form[words.length] ?? ''));
    const found = [...commands].find(
      ([command, ran]) => ran.ok && ran.changes === changes && isSame(quotedWords(command)),
    );
    return folder === '.' && found && /test|check|lint/.test(found[0]) ? found[0] : undefined;
  }

  private async baseline({ check }: CheckRun, originals: Map<string, Buffer | undefined>) {
    const { run, checker, signal } = this.turn;
    if (!this.baselines.has(check.command)) {
      run.emit({ type: 'progress', text: 'checking what failed before the change' });
      await run.trial.refresh(signal);
      run.trial.show(originals);
      this.baselines.set(check.command, await checker.inCopy(check));
    }
    return this.baselines.get(check.command);
  }

  private async owed(old: Finding[], originals: Map<string, Buffer | undefined>): Promise<Finding[]> {
    const { run, task } = this.turn;
    const unknown = old.filter(({ id }) => !this.isOwed.has(id));
    if (unknown.length) {
      await run.workplace.index.sync();
      const { symbols } = await namedIn(task.text, run.workplace);
      const subjects = [...symbols.map(({ node }) => node), ...(await this.changedDefinitions(originals))];
      const owed = await owedByModel(unknown, subjects, this.turn);
      for (const finding of unknown) this.isOwed.set(finding.id, owed.includes(finding));
    }
    return old.filter(({ id }) => this.isOwed.get(id));
  }

  private async changedDefinitions(originals: Map<string, Buffer | undefined>): Promise<CodeNode[]> {
    const { index, folder } = this.turn.run.workplace;
    const changed: CodeNode[] = [];
    for (const [name, bytes] of originals) {
      const file = languageName(name) && (await index.ask('file', name));
      if (!file || !bytes) continue;
      const hunks = hunksBetween(linesOf(decodeText(bytes, name).text), linesOf(readText(name, folder) ?? ''));
      const ranges = hunks.map(({ at, added }): [number, number] => [at + 1, at + Math.max(1, added)]);
      changed.push(...(await index.ask('touched', file, ranges)));
    }
    return changed;
  }
}
