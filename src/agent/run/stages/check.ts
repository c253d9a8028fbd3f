import type { Verification, Verified } from '../../check/verification.ts';
import type { Turn } from '../turn.ts';
import type { Stage } from './stage.ts';

const MAX_HAND_BACKS = 2;

/** Runs the project's checks on a change, and hands back what fails. */
export function check(turn: Turn): Stage {
  const { ledger, task } = turn;
  let verification: Verification | undefined;
  let handBacks = 0;

  /** Undefined when there is nothing new to check. */
  async function verify(): Promise<Verified | undefined> {
    // Between the steps of a plan, a test may be meant to fail.
    if (ledger.evidence || task.assignment?.hasChangesAhead || ledger.files.length === 0) return undefined;
    verification ??= new (await import('../../check/verification.ts')).Verification(turn);
    const verified = await verification.verify();
    ledger.evidence = verified;
    return verified;
  }

  return {
    async review() {
      const report = (await verify())?.report;
      if (ledger.evidence?.check !== 'failed' || ledger.isDenied) return undefined;
      if (!report || handBacks++ >= MAX_HAND_BACKS)
        return { kind: 'stop', reason: 'A check still fails.', mayRetry: true };
      const correction = `${report}\nFix the code, not the tests, unless the request was to change them.`;
      return { kind: 'correct', notice: `${ledger.evidence.text}; handing that back.`, correction };
    },

    /** For a change that oaw made itself. */
    async end(outcome) {
      if (outcome.status !== 'done') return undefined;
      await verify();
      const hasFailed = ledger.evidence?.check === 'failed';
      return hasFailed ? { ...outcome, status: 'stopped', reason: 'A check fails.' } : undefined;
    },
  };
}
