// Which checkpoints an undo or a redo means. Each function takes them all, the oldest first.
import { Failure } from '../errors.ts';
import { oneLine } from '../text/wording.ts';
import { type Checkpoint, isAgents } from './change.ts';

export interface Selection {
  checkpoints: Checkpoint[];
  /** Such as `Undo "Fix the totals"`. */
  title: string;
}

/** The latest turn that changed a file, or the one that is named. */
export function turnToUndo(all: Checkpoint[], named?: string): Selection {
  const standing = all.filter((one) => isAgents(one) && !one.isUndone);
  const latest = standing.findLast(({ changes, turn }) => changes.length > 0 && turn === (named ?? turn));
  if (!latest) throw new Failure('There is nothing to undo.');
  const title = latest.request ? `"${oneLine(latest.request, 60)}"` : latest.title;
  return { checkpoints: standing.filter(({ turn }) => turn === latest.turn), title: `Undo ${title}` };
}

export function turnsToUndo(all: Checkpoint[], turns: string[], title: string): Selection {
  const checkpoints = all.filter((one) => isAgents(one) && !one.isUndone && turns.includes(one.turn));
  return { checkpoints, title };
}

/** Any unique start of an id will do. */
export function oneToUndo(all: Checkpoint[], id: string): Selection {
  const [found, other] = id ? all.filter((one) => one.id.startsWith(id)) : [];
  if (!found) throw new Failure(`There is no checkpoint "${id}". List them with: oaw checkpoints`);
  if (other) throw new Failure(`Several checkpoints start with "${id}". Give more of the id.`);
  if (found.isUndone) throw new Failure(`Checkpoint ${found.id} has been undone already.`);
  return { checkpoints: [found], title: `Undo ${found.title}` };
}

/** The latest undo that stands. One that was killed and run again is two checkpoints. */
export function toRedo(all: Checkpoint[]): Selection {
  const standing = all.filter(({ kind, isUndone }) => kind === 'undo' && !isUndone);
  const latest = standing.at(-1);
  if (!latest) throw new Failure('There is nothing to redo.');
  const checkpoints = standing.filter(({ reverts }) => reverts.join() === latest.reverts.join());
  return { checkpoints, title: latest.title.replace(/^\w+/, 'Redo') };
}
