// oaw drives a change: it asks for one place at a time, checks each answer in a copy of the project, and goes on
// until one passes. Only that one reaches the project, the history and the user.
import { messageOf } from '../../services/errors.ts';
import { diffFiles } from '../../services/text/diff.ts';
import { count, oneLine } from '../../services/text/wording.ts';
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
import type { Question } from './questions.ts';
import { Schedule } from './schedule.ts';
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
const NOT_FOUND = 'I found no change that passes the checks.';

/** Undefined when no place was found to ask about. */
export async function driveChange(turn: Turn, fork: Run, aim: Aim): Promise<Outcome | undefined> {
  const { run } = turn;
  const { drive, folder } = run.workplace;
  const deadline = performance.now() + drive.seconds * 1000;
  let found = await survey(turn, fork, aim);
  if (found.questions.length === 0) return undefined;

  let schedule = new Schedule(found.questions);
  const seen = new Set<string>();
  let nearest: Try | undefined;
  let number = 0;
  let last = '';
  while (number < drive.tries && (number < FEWEST_TRIES || performance.now() < deadline)) {
    run.emit({ type: 'progress', text: `try ${++number}${last}` });
    const { question, temperature, note } = schedule.next();
    const tried = await makeTry(question, temperature, { turn, fork, found, seen });
    if (!isCurrent(tried.edits, folder)) {
      // The user has saved one of its files, so what was known no longer holds.
      found = await survey(turn, fork, aim);
      if (found.questions.length === 0) break;
      schedule = new Schedule(found.questions);
      seen.clear();
      nearest = undefined;
      continue;
    }
    const { result } = tried;
    if (result.passes) return deliver(await trimmed(tried, found, aim), number, turn);
    const isNearer = distanceOf(tried) < distanceOf(nearest);
    if (isNearer) nearest = tried;
    const isProgress = distanceOf(tried) < found.bench.owed.length;
    note(tried.edits.length === 0 ? 'nothing' : isProgress ? 'nearer' : 'wrong');
    last = ` · ${result.line}`;
  }
  return giveUp(nearest, number, turn);
}

async function makeTry(
  question: Question,
  temperature: number,
  { turn, fork, found, seen }: { turn: Turn; fork: Run; found: Survey; seen: Set<string> },
): Promise<Try> {
  const { workplace } = turn.run;
  const nothing = (line: string): Try => ({ words: '', edits: [], result: { passes: false, line, report: line } });
  turn.run.emit({ type: 'phase', phase: 'writing' });
  const options = { temperature, maxTokens: question.maxTokens, isEnough: hasClosedBlock, as: 'step' } as const;
  const { text } = await fork.ask(question.text, turn.signal, options);
  const read = await readChange(text, surroundingsOf(question.places, found.paths, workplace));
  const edits = read.edits.map(withoutBlankHunks).filter(({ before, after }) => before !== after);
  if (edits.length === 0) return nothing(read.problems.length ? 'its code could not be placed' : 'it changed nothing');
  const fingerprint = edits.map(({ file, after }) => file + after.replace(/(?<=\S)[ \t]+|\n\s*\n/g, '')).join();
  if (seen.has(fingerprint)) return nothing('the same as an earlier try');
  seen.add(fingerprint);
  const words = oneLine(text.slice(0, text.indexOf('```')), MAX_WORDS);
  try {
    return { words, edits, result: await found.bench.judge(edits) };
  } catch (error) {
    turn.signal.throwIfAborted();
    return nothing(messageOf(error));
  }
}

function hasClosedBlock(text: string): boolean {
  return (text.match(/^\s*```/gm)?.length ?? 0) >= 2;
}

function distanceOf(tried: Try | undefined): number {
  return (tried && !tried.result.passes ? tried.result.distance : undefined) ?? Infinity;
}

/** Only a fix is cut down: an example shows too little of a new feature to tell what that needs. */
async function trimmed(tried: Try, { bench }: Survey, aim: Aim): Promise<Try> {
  if (bench.owed.length === 0 || aim === 'add') return tried;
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
