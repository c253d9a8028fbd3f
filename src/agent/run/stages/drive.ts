import type { Model } from '../../../services/models/types.ts';
import { readFile } from '../../tools/read-file.ts';
import type { Workplace } from '../../tools/tool.ts';
import { tryPrefix } from '../../tries/prefix.ts';
import type { Aim } from '../aim.ts';
import type { Run } from '../run.ts';
import type { Turn } from '../turn.ts';
import type { Outcome, Stage } from './stage.ts';

/** Smaller models can find a fix, but seldom get it into a file with tools. */
const FEWEST_PARAMETERS = 4e9;

/** Whether oaw drives this model's changes from the start. */
export function isDriven(model: Model, { drive }: Workplace): boolean {
  if (drive.when !== 'auto') return drive.when === 'always';
  return (model.parameters ?? Infinity) < FEWEST_PARAMETERS || drive.record.keepsFailing(model.name);
}

/** Drives a change in tries: from the start for a model that needs it, and for any other once it has failed. */
export function drive(turn: Turn): Stage {
  const { run, task, ledger } = turn;
  const { workplace, window } = run;
  let hasDriven = false;

  /** What the model may not read is not read for it either. */
  async function mayDrive(): Promise<boolean> {
    if (hasDriven || workplace.drive.when === 'never' || task.needsFreeLoop || !workplace.index.isWanted) return false;
    return (await run.gate.judge(readFile, { path: '.' }, readFile.name)).kind === 'allow';
  }

  async function driven(aim: Aim, fork: Run): Promise<Outcome | undefined> {
    hasDriven = true;
    if (aim === 'rename') return (await import('../../tries/rename.ts')).driveRename(turn, fork);
    return (await import('../../tries/drive.ts')).driveChange(turn, fork, aim);
  }

  return {
    async begin() {
      if (!isDriven(window.model, workplace)) return undefined;
      const fork = run.fork(tryPrefix(window.prefix));
      run.emit({ type: 'phase', phase: 'reading' });
      // A plan's step may have commands to run, which only the free loop does.
      const aim = !task.assignment?.step.commands.length && (await mayDrive()) ? await turn.aim(fork) : undefined;
      const outcome = aim ? await driven(aim, fork) : undefined;
      if (!outcome) await task.supplement?.();
      return outcome;
    },

    async end(outcome) {
      if (outcome.status === 'done' && ledger.changes && !hasDriven)
        workplace.drive.record.note(window.model.name, true);
      // Tries can mend a failing test, but cannot tell what else is left of a job that was begun.
      const isMendable = ledger.evidence?.faults !== undefined || !ledger.hasDoneSomething;
      if (!outcome.mayRetry || !isMendable || ledger.isDenied || !(await mayDrive())) return undefined;
      if (ledger.changes === 0 && !(await turn.wantsChange())) return undefined;

      const fork = run.fork(tryPrefix(window.prefix));
      const aim = ledger.changes ? 'edit' : ((await turn.aim(fork)) ?? 'edit');
      if (!ledger.changes) workplace.drive.record.note(window.model.name, false);
      run.emit({ type: 'notice', level: 'info', text: `${outcome.reason} Going on in fresh tries.` });
      return driven(aim, fork);
    },
  };
}
