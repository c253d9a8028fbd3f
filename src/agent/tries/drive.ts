// oaw drives a change: it asks for one place at a time, checks each answer in a copy of the project, and goes on
// until one passes. Only that one reaches the project, the history and the user.
import { diffFiles } from '../../services/text/diff.ts';
import { clip, count } from '../../services/text/wording.ts';
import type { Aim } from '../run/aim.ts';
import type { Evidence } from '../run/ledger.ts';
import type { Run } from '../run/run.ts';
import type { Outcome } from '../run/stages/stage.ts';
import type { Turn } from '../run/turn.ts';
import type { FileEdit } from '../written/change.ts';
import { editCall, isCurrent, unifiedDiff } from '../written/edit-call.ts';
import { cutDown } from './hunks.ts';
import { Schedule } from './schedule.ts';
import { Slips } from './slips.ts';
import { type Survey, survey } from './survey.ts';
import { makeTry, type Try } from './try.ts';

/** So many are made however slow the model is. */
const FEWEST_TRIES = 2;
/** After so many in a row with nothing new, the model has no more to give. */
const MOST_IN_VAIN = 20;
const MAX_LESSON = { lines: 4, characters: 240 };
const NOT_FOUND = 'I found no change that passes the checks.';

/** The search for a change, on one state of the project. */
class Search {
  nearest?: Try;
  inVain = 0;
  private readonly schedule: Schedule;
  private readonly slips: Slips;
  private modelMs = 0;

  constructor(
    readonly found: Survey,
    private readonly turn: Turn,
    private readonly fork: Run,
  ) {
    this.schedule = new Schedule(found.questions);
    this.slips = new Slips(found.questions, found.bench, turn);
  }

  async next(): Promise<Try> {
    const asking = this.schedule.next();
    const tried = await makeTry(asking, this.found, this.turn, this.fork);
    const { result, edits } = tried;
    if (result.passes) return tried;
    if (distanceOf(tried) < distanceOf(this.nearest)) this.nearest = tried;
    const isProgress = distanceOf(tried) < this.found.bench.owed.length;
    if (edits.length) asking.note(isProgress ? 'nearer' : 'wrong', lessonOf(edits, result.report));
    else asking.note('nothing', '');
    this.inVain = edits.length ? 0 : this.inVain + 1;
    this.modelMs += tried.writingMs ?? 0;
    return (await this.slips.search(this.modelMs)) ?? tried;
  }
}

/** Undefined when no place was found to ask about. */
export async function driveChange(turn: Turn, fork: Run, aim: Aim): Promise<Outcome | undefined> {
  const { run } = turn;
  const { drive, folder } = run.workplace;
  const deadline = performance.now() + drive.seconds * 1000;
  const begin = async () => new Search(await survey(turn, fork, aim), turn, fork);
  let search = await begin();
  if (search.found.questions.length === 0) return undefined;

  let number = 0;
  let last = '';
  const hasBudget = () =>
    number < drive.tries && (number < FEWEST_TRIES || performance.now() - turn.checker.waitedMs < deadline);
  while (hasBudget() && search.found.questions.length > 0 && search.inVain < MOST_IN_VAIN) {
    run.emit({ type: 'progress', text: `try ${++number}${last}` });
    const tried = await search.next();
    // Once the user has saved, what was known may no longer hold.
    if (!isCurrent(tried.edits, folder) || !search.found.isCurrent()) search = await begin();
    else if (tried.result.passes)
      return deliver(await trimmed(tried, search.found), tried.result.evidence, number, turn);
    else last = ` · ${tried.result.line}`;
  }
  return giveUp(search.nearest, number, turn);
}

/** What a try wrote and how that failed, if it is short enough to be worth the reading. */
function lessonOf(edits: FileEdit[], report: string): string {
  const { lines } = diffFiles(edits);
  const added = lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1).trim());
  const tried = added.length <= MAX_LESSON.lines ? `\`${added.join('; ')}\`` : 'An earlier try';
  return `${tried} did not work: ${clip(report, MAX_LESSON.characters)}`;
}

function distanceOf(tried: Try | undefined): number {
  return (tried && !tried.result.passes ? tried.result.distance : undefined) ?? Infinity;
}

/** Only a fix is cut down: an example shows too little of a new feature to tell what that needs. */
async function trimmed(tried: Try, { bench }: Survey): Promise<Try> {
  if (bench.owed.length === 0) return tried;
  const edits = await cutDown(tried.edits, async (fewer) => (await bench.judge(fewer)).passes);
  return { ...tried, edits };
}

async function deliver({ words, edits }: Try, evidence: Evidence, number: number, turn: Turn): Promise<Outcome> {
  const { run, ledger } = turn;
  // The checks ran on the project as it was, and took the turn's earlier changes as given.
  const isStale = run.trial.root !== '' && (await run.trial.refresh(turn.signal));
  const isWhole = ledger.changes === 0;
  const passed = isStale ? undefined : `${number > 1 ? `try ${number} · ` : ''}${evidence.text}`;
  const { ok, denied, output, note } = await turn.call(editCall(edits, passed));
  if (denied) return { status: 'denied', text: '' };
  if (!ok) return { status: 'stopped', text: '', reason: output };
  // Without the note, what landed is not what was checked, and the check stage runs again.
  if (note && isWhole) ledger.evidence = evidence;
  const text = words || output;
  run.emit({ type: 'text', text });
  return { status: 'done', text };
}

function giveUp(nearest: Try | undefined, tries: number, { run }: Turn): Outcome {
  const reason = `None of ${count(tries, 'try', 'tries')} passed, so they changed nothing.`;
  run.emit({ type: 'text', text: NOT_FOUND });
  if (!nearest || nearest.result.passes) return { status: 'stopped', text: NOT_FOUND, reason };
  const { edits, result } = nearest;
  const lead = `The nearest try (${result.line}):`;
  const diff = diffFiles(edits);
  run.emit({ type: 'notice', level: 'info', text: `${lead} ${edits.map(({ file }) => file).join(', ')}`, diff });
  return { status: 'stopped', text: `${NOT_FOUND} ${lead}\n\n${unifiedDiff(edits)}`, reason, nearest: edits };
}
