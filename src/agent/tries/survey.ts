// What is found out before the first try: what fails, where the cause may be, and what to ask about it.
import type { Finding } from '../../services/checks/failures.ts';
import { messageOf } from '../../services/errors.ts';
import { isTest, languageName } from '../../services/index/file-kinds.ts';
import { clip, linesOf } from '../../services/text/wording.ts';
import { unlessAborted } from '../../services/waiting.ts';
import { checksFor } from '../check/choice.ts';
import { owedByGraph } from '../check/owed.ts';
import { testLines } from '../check/reach.ts';
import type { Aim } from '../run/aim.ts';
import type { Run } from '../run/run.ts';
import type { Task, Turn } from '../run/turn.ts';
import { readFile } from '../tools/read-file.ts';
import type { Workplace } from '../tools/tool.ts';
import { readText } from '../written/surroundings.ts';
import { newFile, newFunction, newTest } from './additions.ts';
import { Bench } from './bench.ts';
import { examplesIn } from './examples/calls.ts';
import { probeFor } from './examples/probe.ts';
import { type Named, namedIn, SURELY_NAMED } from './named.ts';
import { type Question, questionsAbout } from './questions.ts';
import { type Suspect, suspectsOf } from './suspects.ts';

export interface Survey {
  bench: Bench;
  questions: Question[];
  /** The paths that the request names. */
  paths: string[];
  /** False once a file that the questions show has changed. */
  isCurrent(): boolean;
}

interface Clues {
  aim: Aim;
  named: Named;
  suspects: Suspect[];
}

const MAX_REQUEST = 4000;
const MAX_FAILURE_LINES = 4;
const MAX_EARLIER = 300;
const LIKELY_SUSPECTS = 3;

export async function survey(turn: Turn, fork: Run, asked: Aim): Promise<Survey> {
  const { run, task, signal } = turn;
  const { workplace } = run;
  run.emit({ type: 'progress', text: 'finding the code' });
  await unlessAborted(signal, workplace.index.sync());
  const named = await namedIn(task.text, workplace);
  const earlier = await earlierRequest(named, turn);
  const aim = settled(asked, named, task);
  const guesses = await suspectsOf(task, named, { failures: [], spectrum: new Map() }, workplace);
  const bench = new Bench(turn, aim === 'test');
  try {
    await setUp(bench, { aim, named, suspects: guesses }, turn, fork);
  } catch (error) {
    signal.throwIfAborted();
    turn.checker.excuse = messageOf(error).replace(/\.$/, '');
  }
  const suspects = await suspectsOf(task, named, { failures: bench.owed, spectrum: bench.spectrum }, workplace);
  const questions = await questionsFor(bench, { aim, named, suspects }, earlier, turn);
  const files = [...new Set(questions.flatMap(({ places }) => places.map(({ file }) => file)))];
  const isCurrent = () => files.every((file) => readText(file, workplace.folder) === texts.get(file));
  const texts = new Map(files.map((file) => [file, readText(file, workplace.folder)]));
  return { bench, questions: await readable(questions, run), paths: [...named.files, ...named.newFiles], isCurrent };
}

/** A request that names nothing may go on from the one before, whose names then count as hints. */
async function earlierRequest(named: Named, { run }: Turn): Promise<string | undefined> {
  const previous = run.history.entries.flatMap(({ typed }) => typed ?? []).at(-2);
  if (!previous || named.files.length || named.symbols.some(({ weight }) => weight >= SURELY_NAMED)) return undefined;
  const { symbols } = await namedIn(previous, run.workplace);
  named.symbols.push(...symbols.map(({ node, weight }) => ({ node, weight: weight * SURELY_NAMED * 0.9 })));
  return `My request before this one was: ${clip(previous, MAX_EARLIER)}`;
}

/** What the request names is surer than a small model's word. */
function settled(aim: Aim, named: Named, { text }: Task): Aim {
  if (aim === 'test' || named.newFiles.some(isTest)) return 'test';
  if (aim === 'add' && named.files.length > 0 && named.files.every(isTest)) return 'test';
  const [, receiver, firstCalled = ''] = /(\.?)([\w$]+)\(/.exec(text) ?? [];
  if (named.newNames.includes(firstCalled) && !receiver) return 'add';
  const namesFunction = named.symbols.some(({ node, weight }) => node.kind === 'function' && weight >= SURELY_NAMED);
  return aim === 'add' && (newFunctionIn(text, named) || !namesFunction) ? 'add' : 'edit';
}

function newFunctionIn(request: string, { newNames }: Named): string | undefined {
  return newNames.find((name) => request.includes(`${name}(`));
}

/** Only the project's own code is run, and not a library's call that the request mentions. */
function isOwn(call: string, { symbols }: Named): boolean {
  const [, head = '', dot] = /^(?:new )?([\w$]+)(\.?)/.exec(call) ?? [];
  return !dot || symbols.some(({ node }) => node.name === head || call.startsWith(`${head}.${node.name}`));
}

async function setUp(bench: Bench, { aim, named, suspects }: Clues, turn: Turn, fork: Run): Promise<void> {
  const { run, task, checker, ledger } = turn;
  const { workplace } = run;
  const sure = named.symbols.filter(({ weight }) => weight >= SURELY_NAMED).map(({ node }) => node);
  const likely = suspects.slice(0, LIKELY_SUSPECTS).map(({ node }) => node);
  const isAimed = sure.length + named.files.length + named.newFiles.length + (task.chosen?.length ?? 0) > 0;
  const aimedAt = [...named.files, ...named.newFiles, ...likely.map(({ file }) => file)];
  const examples = aim === 'test' ? [] : examplesIn(task.typed ?? task.text).filter(({ call }) => isOwn(call, named));
  const calls = examples.map(({ call }) => call);
  const home = [...sure.filter(({ name }) => calls[0]?.includes(name)).map(({ file }) => file), ...aimedAt].find(
    (file) => languageName(file) && !isTest(file),
  );
  const probe = home && calls.length ? probeFor(calls, home, workplace.folder) : undefined;

  const wanted = await checksFor([...new Set([...ledger.files, ...(isAimed ? aimedAt : [])])], workplace);
  const checks = await checker.clear([...wanted, ...(probe ? [probe.command] : [])]);
  if (checks.length === 0) return;
  await bench.prepare(checks);
  if (aim !== 'test') {
    const handedBack = bench.failures.filter(({ id }) => ledger.evidence?.faults?.includes(id));
    const subjects = aim === 'add' ? [] : [...sure, ...(isAimed ? likely : likely.slice(0, 1))];
    const usesNewName = bench.failures.filter(({ message }) => named.newNames.some((name) => message.includes(name)));
    const known = handedBack.length ? handedBack : aim === 'add' ? usesNewName : undefined;
    bench.owed = known ?? (await owedByGraph(bench.failures, subjects, isAimed, turn, calls.length ? undefined : fork));
  }
  await bench.addQuickCheck();
  const check = checks.find(({ kind }) => kind === 'examples');
  if (probe && check) await bench.addExamples(examples, probe, check, aim === 'add' ? named.newNames : []);
}

async function questionsFor(
  bench: Bench,
  { aim, named, suspects }: Clues,
  earlier: string | undefined,
  { run, task }: Turn,
): Promise<Question[]> {
  const { workplace } = run;
  const request = [task.background, earlier, clip(task.text, MAX_REQUEST)].filter(Boolean).join('\n\n');
  if (aim === 'test') return newTest(request, named, suspects, workplace);
  const [file] = named.newFiles;
  if (file && bench.owed.length === 0) return newFile(file, request, suspects, workplace);
  if (aim === 'add')
    return newFunction(newFunctionIn(task.text, named) ?? named.newNames[0], request, named, suspects, workplace);

  const [failure] = bench.owed.toSorted((a, b) => a.message.length - b.message.length);
  const failed = failure && (await failureText(failure, workplace));
  // An example that shows the fault is shorter than a test's output, and is in the request already.
  const symptom = bench.hasExamples ? bench.symptoms.join('\n') : failed;
  const text = [request, symptom].filter(Boolean).join('\n\n');
  const brief = { text, frames: bench.owed.flatMap(({ frames }) => frames), spectrum: bench.spectrum };
  return suspects.flatMap((suspect) => questionsAbout(suspect, brief, workplace.folder));
}

async function failureText(failure: Finding, workplace: Workplace): Promise<string> {
  const said = linesOf(failure.message).slice(0, MAX_FAILURE_LINES);
  const source = (await testLines(failure, workplace)).filter((line) => !said.includes(line));
  return ['This test fails:', '```', ...source, ...said, '```'].join('\n');
}

/** What the model may not read is not read for it either. */
async function readable(questions: Question[], { gate }: Run): Promise<Question[]> {
  const verdict = await gate.judge(readFile, { path: '.' }, readFile.name);
  return verdict.kind === 'allow' ? questions : [];
}
