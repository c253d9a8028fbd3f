// The facts of a turn, on which oaw says how it went. What the model claims has no part in them.
import { statesOf } from '../../services/checkpoints/change.ts';
import { repositoryOf } from '../../services/git/repository.ts';
import type { Check, ToolResultEvent } from '../events.ts';
import type { Step } from '../plan/plan.ts';
import type { Workplace } from '../tools/tool.ts';
import type { ResolvedCall } from '../tools/toolbox.ts';

/** What the checks said of the files. */
export interface Evidence {
  check: Check;
  /** Such as "`npm test` passed". */
  text: string;
  /** The ids of the failing tests that the turn has to mend. */
  faults?: string[];
}

interface FailedEdit {
  file?: string;
  newText: unknown;
}

export class Ledger {
  isDenied = false;
  /** The steps that `submit_plan` was given. */
  plan?: Step[];
  /** How many calls have changed something. */
  changes = 0;
  /** The latest run of each command, and how many changes there had been. */
  readonly commands = new Map<string, { ok: boolean; changes: number }>();
  private failedEdits: FailedEdit[] = [];
  private latest?: Evidence & { changes: number };
  private hasCheckpoints = false;
  private hasUnseenEffects = false;

  constructor(
    private readonly workplace: Workplace,
    private readonly turn: string,
    private readonly earlierTurns: string[],
  ) {}

  /** Undefined when something has changed since the last check. */
  get evidence(): Evidence | undefined {
    return this.latest?.changes === this.changes ? this.latest : undefined;
  }

  set evidence(evidence: Evidence) {
    this.latest = { ...evidence, changes: this.changes };
  }

  /** The files that differ from how the turn found them. */
  get files(): string[] {
    return this.hasCheckpoints ? [...this.versionsBefore([this.turn]).keys()] : [];
  }

  get hasDoneSomething(): boolean {
    return this.hasUnseenEffects || this.files.length > 0;
  }

  /** The files of the edits that failed and were not made good. One whose path was wrong has none. */
  get unlanded(): (string | undefined)[] {
    return [...new Set(this.failedEdits.map(({ file }) => file))];
  }

  /** The bytes that the changed files had, or none for new ones; with the earlier turns that belong to this one. */
  originals(): Map<string, Buffer | undefined> {
    const turns = [...this.earlierTurns, ...(this.hasCheckpoints ? [this.turn] : [])];
    const versions = [...this.versionsBefore(turns)];
    return new Map(versions.map(([file, version]) => [file, this.workplace.checkpoints.store.get(version)?.bytes]));
  }

  record(call: ResolvedCall, result: ToolResultEvent): void {
    const { folder } = this.workplace;
    const { tool, target } = call;
    this.isDenied ||= result.denied === true;
    this.plan = result.steps ?? this.plan;
    this.hasCheckpoints ||= result.checkpoint !== undefined;
    if (result.checkpoint) this.changes++;
    // Only in a repository can a command be seen to have changed nothing.
    const isUnseen = tool?.effect === 'execute' && !repositoryOf(folder.root);
    this.hasUnseenEffects ||= result.ok && (isUnseen || result.remembered !== undefined);
    if (tool?.effect === 'edit' && !result.denied) this.recordEdit(target?.args ?? call.arguments, result);
    if (tool?.effect !== 'execute') return;
    if (result.command) this.commands.set(result.command.trim(), { ok: result.ok, changes: this.changes });
    // A command may have made the edit instead.
    if (result.checkpoint && this.failedEdits.length) this.forgetFailures(isUnseen ? undefined : this.files);
  }

  private recordEdit(args: Record<string, unknown>, result: ToolResultEvent): void {
    const { folder } = this.workplace;
    const newText = args.new_text ?? args.content;
    if (result.ok) {
      this.hasUnseenEffects ||= !result.checkpoint;
      this.forgetFailures(result.files ?? []);
      this.failedEdits = this.failedEdits.filter((edit) => newText === undefined || edit.newText !== newText);
    } else {
      const file = typeof args.path === 'string' && folder.exists(args.path) ? folder.locate(args.path) : undefined;
      this.failedEdits.push({ file: file?.name, newText });
    }
  }

  private forgetFailures(changed: string[] | undefined): void {
    this.failedEdits = this.failedEdits.filter(({ file }) => file && changed && !changed.includes(file));
  }

  private versionsBefore(turns: string[]) {
    const checkpoints = this.workplace.checkpoints.inTurns(turns).filter(({ isUndone }) => !isUndone);
    const [before, after] = statesOf(checkpoints.flatMap(({ changes }) => changes));
    const names = [...new Set([...after.keys(), ...before.keys()])];
    const isSame = (name: string) =>
      before.get(name)?.id === after.get(name)?.id && before.get(name)?.mode === after.get(name)?.mode;
    return new Map(names.filter((name) => !isSame(name)).map((name) => [name, before.get(name)]));
  }
}
