// Works out how to take checkpoints back while keeping all that was done since. It writes nothing.
import { hash } from 'node:crypto';
import { messageOf } from '../errors.ts';
import { isSame, mergeFiles } from '../files/merge-files.ts';
import type { Preference } from '../text/merge.ts';
import type { Change, Checkpoint, Uncovered } from './change.ts';
import type { Store } from './store.ts';
import { type Content, isLink, type WorkFiles } from './work-files.ts';

/** What to do where later work is in the way. `mine` leaves those places as they are. */
export const CHOICES = ['mine', 'checkpoint', 'markers'] as const;
export type Choice = (typeof CHOICES)[number];

export interface Step {
  path: string;
  now?: Content;
  next?: Content;
  /** Later work in the file has been kept. */
  isMerged: boolean;
  /** Why it cannot simply be taken back. */
  conflict?: string;
  newFolder?: string;
}

export interface Plan {
  /** The oldest first. */
  checkpoints: Checkpoint[];
  /** Only those that write something, or are in conflict. */
  steps: Step[];
  uncovered: Uncovered[];
}

const PREFERENCES: Record<Choice, Preference> = { mine: 'ours', checkpoint: 'theirs', markers: 'markers' };

export function writes({ now, next }: Step): boolean {
  return !isSame(now?.bytes, next?.bytes) || now?.mode !== next?.mode;
}

export function planRevert(checkpoints: Checkpoint[], choice: Choice, store: Store, files: WorkFiles): Plan {
  const planner = new Planner(PREFERENCES[choice], store, files);
  const changes = checkpoints.flatMap((checkpoint) => checkpoint.changes);
  for (const change of changes.toReversed()) planner.takeBack(change);
  const uncovered = new Map(checkpoints.flatMap((one) => one.uncovered).map((one) => [one.path, one]));
  return { checkpoints, steps: planner.finish(), uncovered: [...uncovered.values()] };
}

class Planner {
  private readonly steps = new Map<string, Step & { blocked?: string }>();
  /** The ids of contents that could not be put back; and the files that are to go, by theirs. */
  private readonly stranded = new Set<string>();
  private readonly removed: { id: string; step: Step; content: Content }[] = [];

  constructor(
    private readonly prefer: Preference,
    private readonly store: Store,
    private readonly files: WorkFiles,
  ) {}

  takeBack(change: Change): void {
    const step = this.stepOf(change.path);
    step.newFolder ??= change.newFolder;
    const origin = change.from === undefined ? undefined : this.stepOf(change.from);
    if (origin && step.next && !origin.next) {
      // A file goes back with whatever has been done to it since.
      this.removed.push({ id: idOf(step.next), step, content: step.next });
      [origin.next, step.next] = [step.next, undefined];
    } else if (origin) {
      this.merge(step, { ...change, before: undefined });
      this.merge(origin, { ...change, after: undefined });
    } else if (change.isDoubtful && this.prefer !== 'theirs') {
      step.conflict ??= 'oaw was killed during the command, so this change may be yours';
    } else if (change.isOnlyCopy && step.next && this.prefer !== 'theirs') {
      step.conflict ??= 'it was moved here from a place that is not covered, so this may be its only copy';
    } else this.merge(step, change);
  }

  finish(): Step[] {
    const all = [...this.steps.values()];
    const isLeaving = (name: string) => this.steps.get(name)?.now && !this.steps.get(name)?.next;
    for (const step of all) {
      const obstacle = this.files.obstacleTo(step.path);
      const inTheWay = obstacle && !isLeaving(obstacle) ? `${obstacle} is no longer a folder` : undefined;
      const taken = step.blocked && !this.files.willBeEmpty(step.path, isLeaving) ? step.blocked : undefined;
      const blocked = step.next ? (taken ?? inTheWay) : undefined;
      if (blocked && step.next) this.stranded.add(idOf(step.next));
      if (blocked) Object.assign(step, { conflict: blocked, next: step.now });
    }
    // Half of a move would take a file from one place and put it in no other.
    for (const { id, step, content } of this.removed) {
      if (this.stranded.has(id) && !step.next)
        Object.assign(step, { conflict: 'its old place is taken', next: content });
    }
    return all.filter((step) => step.conflict || writes(step)).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  private merge(step: Step, change: Change): void {
    const [base, target, mine] = [this.store.get(change.after), this.store.get(change.before), step.next];
    const hasLink = [base, target, mine].some((one) => one && isLink(one));
    const isUntouched = isSame(mine?.bytes, base?.bytes);
    const prefer = hasLink && this.prefer === 'markers' ? 'ours' : this.prefer;
    const { bytes, isConflict } = mergeFiles(base?.bytes, mine?.bytes, target?.bytes, prefer, ['yours', 'checkpoint']);
    if (isConflict) step.conflict ??= reasonFor(base, mine, target);
    if (isConflict && target && prefer !== 'theirs') this.stranded.add(idOf(target));
    if (mine && !bytes) this.removed.push({ id: idOf(mine), step, content: mine });
    step.isMerged ||= !isUntouched && !isSame(mine?.bytes, target?.bytes);
    const keepsMode =
      mine && (!target || (isSame(bytes, mine.bytes) && hasLink) || (mine.mode !== base?.mode && !hasLink));
    step.next = bytes && { bytes, mode: (keepsMode ? mine : (target ?? mine))?.mode ?? 0 };
  }

  private stepOf(path: string): Step {
    let step = this.steps.get(path);
    if (!step) {
      step = { path, isMerged: false };
      try {
        step.now = this.files.obstacleTo(path) ? undefined : this.files.read(path);
      } catch (error) {
        step.blocked = `it is now ${messageOf(error)}`;
      }
      step.next = step.now;
      this.steps.set(path, step);
    }
    return step;
  }
}

function idOf({ bytes }: Content): string {
  return hash('sha1', bytes);
}

function reasonFor(base?: Content, mine?: Content, target?: Content): string {
  if (!mine) return 'it has been deleted since';
  if (!base) return 'another file has been put there since';
  return target ? 'the same lines have changed since' : 'it would be deleted, and has changed since';
}
