// oaw drives a change: it asks for one place at a time, checks each answer in a copy of the project, and goes on
// until one passes. Only that one reaches the project, the history and the user.
import { messageOf } from '../../services/errors.ts';
import { diffFiles } from '../../services/text/diff.ts';
import { clip, count, oneLine } from '../../services/text/wording.ts';
import type { Aim } from '../run/aim.ts';
import type { Evidence } from '../run/ledger.ts';
import type { Run } from '../run/run.ts';
import type { Outcome } from '../run/stages/stage.ts';
import type { Turn } from '../run/turn.ts';
import type { FileEdit } from '../written/change.ts';
import { editCall, isCurrent, unifiedDiff } from '../written/edit-call.ts';
import { readChange } from '../written/read-change.ts';
import { surroundingsOf } from '../written/surroundings.ts';
import type { Result } from './bench.ts';
import { cutDown, withoutBlankHunks } from './cut-down.ts';
import { withExports } from './exports.ts';
import { type Asking, Schedule } from './schedule.ts';
import { type Survey, survey } from './survey.ts';

interface Try {
  /** What the model said of it. */
  words: string;
  edits: FileEdit[];
  result: Result;
}

/** So many are made however slow the model is. */
const FEWEST_TRIES = 2;
const MAX_WORDS = 400;
const MAX_LESSON = { lines: 4, characters: 240 };
const NOT_FOUND = 'I found no change that passes the checks.';

/** Undefined when no place was found to ask about. */
export async function driveChange(turn: Turn, fork: Run, aim: Aim): Promise<Outcome | undefined> {
  const { run } = turn;
  const { drive, folder } = run.workplace;
  const deadline = performance.now() + drive.seconds * 1000;
  let found = await survey(turn, fork, aim);
  if (found.questions.length === 0) return undefined;

  let schedule = new Schedule(found.questions);
  let nearest: Try | undefined;
  let number = 0;
  let last = '';
  while (number < drive.tries && (number < FEWEST_TRIES || performance.now() < deadline)) {
    run.emit({ type: 'progress', text: `try ${++number}${last}` });
    const asking = schedule.next();
    const tried = await judged(await answerTo(asking, found, turn, fork), found, turn);
    if (!isCurrent(tried.edits, folder)) {
      // The user has saved one of its files, so what was known no longer holds.
      found = await survey(turn, fork, aim);
      if (found.questions.length === 0) break;
      schedule = new Schedule(found.questions);
      nearest = undefined;
      continue;
    }
    const { result } = tried;
    if (result.passes) return deliver(await trimmed(tried, found), number, turn);
    const isNearer = distanceOf(tried) < distanceOf(nearest);
    if (isNearer) nearest = tried;
    const isProgress = distanceOf(tried) < found.bench.owed.length;
    const isNew = tried.edits.length > 0;
    asking.note(isProgress ? 'nearer' : isNew ? 'wrong' : 'nothing', isNew ? lessonOf(tried.edits, result.report) : '');
    last = ` · ${result.line}`;
  }
  return giveUp(nearest, number, turn);
}

async function answerTo({ question, text, temperature, maxTokens }: Asking, found: Survey, turn: Turn, fork: Run) {
  const { workplace, emit } = turn.run;
  emit({ type: 'phase', phase: 'writing' });
  const said = await fork.ask(text, turn.signal, { temperature, maxTokens, isEnough: hasClosedBlock, as: 'step' });
  const read = await readChange(said.text, surroundingsOf(question.places, found.paths, workplace));
  const own = read.edits.map(withoutBlankHunks).filter(({ before, after }) => before !== after);
  const edits = own.length && question.export ? await withExports(own, question.export, workplace) : own;
  // Its last words lead up to the code, which the diff shows.
  const words = said.text.slice(0, Math.max(0, said.text.indexOf('```'))).replace(/[^.!?。\n]*[:：]\s*$/, '');
  return { words: oneLine(words, MAX_WORDS), edits };
}

/** A try that has nothing new has no edits. */
async function judged({ words, edits }: Omit<Try, 'result'>, { bench }: Survey, turn: Turn): Promise<Try> {
  const nothing = (line: string): Try => ({ words, edits: [], result: { passes: false, line, report: '' } });
  if (edits.length === 0) return nothing('it changed nothing');
  if (bench.hasSeen(edits)) return nothing('the same as an earlier try');
  try {
    return { words, edits, result: await bench.judge(edits) };
  } catch (error) {
    turn.signal.throwIfAborted();
    return nothing(messageOf(error));
  }
}

/** What a try wrote and how that failed, if it is short enough to be worth the reading. */
function lessonOf(edits: FileEdit[], report: string): string {
  const { lines } = diffFiles(edits.map((edit) => ({ ...edit, before: edit.before ?? '' })));
  const added = lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1).trim());
  const tried = added.length <= MAX_LESSON.lines ? `\`${added.join('; ')}\`` : 'An earlier try';
  return `${tried} did not work: ${clip(report, MAX_LESSON.characters)}`;
}

function hasClosedBlock(text: string): boolean {
  return (text.match(/^\s*```/gm)?.length ?? 0) >= 2;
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

async function deliver({ words, edits, result }: Try, number: number, turn: Turn): Promise<Outcome> {
  const { run, ledger } = turn;
  const { evidence } = result as { evidence: Evidence };
  const call = editCall(edits, number > 1 ? `try ${number} · ${evidence.text}` : evidence.text);
  const { ok, denied, output, note } = await turn.call(call);
  if (denied) return { status: 'denied', text: '' };
  if (!ok) return { status: 'stopped', text: '', reason: output };
  // Without the note, what landed is not what was checked, and the check stage runs again.
  if (note) ledger.evidence = evidence;
  const text = words || output;
  run.emit({ type: 'text', text });
  return { status: 'done', text };
}

function giveUp(nearest: Try | undefined, tries: number, { run }: Turn): Outcome {
  const reason = `None of ${count(tries, 'try', 'tries')} passed, so they changed nothing.`;
  run.emit({ type: 'text', text: NOT_FOUND });
  if (!nearest || nearest.result.passes) return { status: 'stopped', text: NOT_FOUND, reason };
  const { edits, result } = nearest;
  const lead = `The nearest try, with which ${result.line}:`;
  const diff = diffFiles(edits.map((edit) => ({ ...edit, before: edit.before ?? '' })));
  run.emit({ type: 'notice', level: 'info', text: `${lead} ${edits.map(({ file }) => file).join(', ')}`, diff });
  return { status: 'stopped', text: `${NOT_FOUND} ${lead}\n\n${unifiedDiff(edits)}`, reason, nearest: edits };
}
