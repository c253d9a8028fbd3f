// What is found out before the first try: what fails, where the cause may be, and what to ask about it.
import type { Finding } from '../../services/checks/failures.ts';
import { messageOf } from '../../services/errors.ts';
import { linesOf } from '../../services/text/wording.ts';
import { unlessAborted } from '../../services/waiting.ts';
import { testLines } from '../check/reach.ts';
import { type Aim, speaksOfTests } from '../run/aim.ts';
import type { Run } from '../run/run.ts';
import type { Turn } from '../run/turn.ts';
import type { Workplace } from '../tools/tool.ts';
import { readText } from '../written/surroundings.ts';
import { newFile, newFunction, newTest } from './additions.ts';
import { Bench } from './bench.ts';
import { type Clues, cluesIn } from './clues.ts';
import { type Question, questionsAbout } from './questions.ts';
import { setUp } from './set-up.ts';
import { suspectsOf } from './suspects.ts';

export interface Survey {
  bench: Bench;
  /** None when there is nothing to go by. */
  questions: Question[];
  /** The paths that the request names. */
  paths: string[];
  /** False once a file that the questions show has changed. */
  isCurrent(): boolean;
}

const MAX_FAILURE_LINES = 4;
const LIKELY_SUSPECTS = 3;
const LIKELY_SHARE = 0.55;

export async function survey(turn: Turn, fork: Run, asked: Aim): Promise<Survey> {
  const { run, task, signal } = turn;
  const { workplace } = run;
  run.emit({ type: 'progress', text: 'finding the code' });
  await unlessAborted(signal, workplace.index.sync());
  const clues = await cluesIn(turn, asked);
  const guesses = await suspectsOf(task, clues.named, { failures: [], spectrum: new Map() }, workplace);
  const bench = new Bench(turn, clues.aim === 'test');
  try {
    const likely = guesses.slice(0, LIKELY_SUSPECTS).map(({ node }) => node);
    await setUp(bench, clues, likely, turn, fork);
  } catch (error) {
    signal.throwIfAborted();
    turn.checker.excuse = messageOf(error).replace(/\.$/, '');
  }
  if (isAboutFailingTest(bench, clues, task.text)) return survey(turn, fork, 'edit');

  const questions = (await isInTheDark(bench, clues, turn, fork)) ? [] : await questionsFor(bench, clues, turn);
  const files = questions.flatMap(({ places }) => places.map(({ file }) => file));
  const texts = new Map([...new Set(files)].map((file) => [file, readText(file, workplace.folder)]));
  const isCurrent = () => [...texts].every(([file, text]) => readText(file, workplace.folder) === text);
  return { bench, questions, paths: [...clues.named.files, ...clues.named.newFiles], isCurrent };
}

/** Taken for a request to write a test, it would let a try rewrite the test that fails. */
function isAboutFailingTest({ failures }: Bench, { aim, named, isAimed }: Clues, request: string): boolean {
  if (aim !== 'test' || named.newFiles.length) return false;
  if (!isAimed) return failures.length > 0;
  return failures.some(
    ({ test, frames }) => (test && request.includes(test)) || frames.some(({ file }) => named.files.includes(file)),
  );
}

/** Failing tests are to be mended, but none has been seen to fail. Any change would be a guess. */
async function isInTheDark(bench: Bench, clues: Clues, { task, ledger, signal }: Turn, fork: Run) {
  if (bench.owed.length) return false;
  if (ledger.evidence?.faults) return true;
  return clues.aim === 'edit' && !clues.isAimed && ((await speaksOfTests(task.text, fork, signal)) ?? !clues.followsUp);
}

async function questionsFor(bench: Bench, clues: Clues, { run, task }: Turn): Promise<Question[]> {
  const { workplace } = run;
  const { aim, named, request } = clues;
  const { owed, spectrum, examples } = bench;
  const suspects = await suspectsOf(task, named, { failures: owed, spectrum }, workplace);
  if (aim === 'test') return newTest(request, named, suspects, workplace);
  const [file] = named.newFiles;
  if (file && owed.length === 0) return newFile(file, request, suspects, workplace);
  if (aim === 'add') return newFunction(clues.newFunction, request, named, suspects, workplace);

  const [failure] = owed.toSorted((a, b) => a.message.length - b.message.length);
  // An example that shows the fault is shorter than a test's output, and is in the request already.
  const symptom = examples?.expectations.symptoms.join('\n') ?? (failure && (await failureText(failure, workplace)));
  const text = [request, symptom].filter(Boolean).join('\n\n');
  const brief = { text, frames: owed.flatMap(({ frames }) => frames), spectrum };
  const questions = suspects.flatMap((suspect) => questionsAbout(suspect, brief, workplace.folder));
  if (bench.canProve) return questions;
  // Nearly any change would pass now, so none is asked for that is only a long shot.
  const highest = Math.max(...questions.map(({ weight }) => weight));
  return questions.filter(({ weight }) => weight >= highest * LIKELY_SHARE).map((one) => ({ ...one, suspects: [] }));
}

async function failureText(failure: Finding, workplace: Workplace): Promise<string> {
  const said = linesOf(failure.message).slice(0, MAX_FAILURE_LINES);
  const source = (await testLines(failure, workplace)).filter((line) => !said.includes(line));
  return ['This test fails:', '```', ...source, ...said, '```'].join('\n');
}
