import { unlessAborted } from '../../services/waiting.ts';
import type { Turn } from '../run/turn.ts';
import { namedIn } from '../tries/named.ts';
import type { Place } from './change.ts';
import { editCall } from './edit-call.ts';
import { readChange } from './read-change.ts';
import { surroundingsOf, wholeFiles } from './surroundings.ts';

/** Applies the change in a reply, through the gate. Gives what kept it from that; a change is never made in part. */
export async function takeWrittenChange(reply: string, turn: Turn): Promise<string[]> {
  const { run, task, ledger, signal } = turn;
  const { index, folder } = run.workplace;
  if (index.isWanted) await unlessAborted(signal, index.sync());
  const named = await namedIn(task.text, run.workplace);
  const seen = run.history.entries.flatMap((entry) => entry.seen ?? []).map(({ file }) => file);
  const files = [...ledger.unlanded, ...named.files, ...seen.reverse(), task.openFile];
  const places: Place[] = [
    ...(task.chosen ?? []),
    ...named.symbols.map(({ node }) => node),
    ...wholeFiles(files, folder),
  ];
  const surroundings = surroundingsOf(places, [...named.files, ...named.newFiles], run.workplace);
  const { edits, problems } = await readChange(reply, surroundings);
  if (edits.length === 0 || problems.length) return problems;
  const { ok, denied, output } = await turn.call(editCall(edits));
  return ok || denied ? [] : [output];
}
