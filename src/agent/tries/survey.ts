// What is found out before the first try: what fails, where the cause may be, and what to ask about it.
import { messageOf } from '../../services/errors.ts';
import { isTest, languageName } from '../../services/index/file-kinds.ts';
import { clip } from '../../services/text/wording.ts';
import { unlessAborted } from '../../services/waiting.ts';
import { checksFor } from '../check/choice.ts';
import { owedAmong } from '../check/owed.ts';
import type { Aim } from '../run/aim.ts';
import type { Run } from '../run/run.ts';
import type { Turn } from '../run/turn.ts';
import { readFile } from '../tools/read-file.ts';
import { newFile, newFunction, newTest } from './additions.ts';
import { Bench } from './bench.ts';
import { examplesIn } from './examples/calls.ts';
import { probeFor } from './examples/probes.ts';
import { type Named, namedIn } from './named.ts';
import { type Question, questionsAbout } from './questions.ts';
import { type Suspect, suspectsOf } from './suspects.ts';

export interface Survey {
  bench: Bench;
  questions: Question[];
  /** The paths that the request names. */
  paths: string[];
}

const MAX_REQUEST = 4000;
const MAX_FILES = 3;
/** From this weight on, a definition counts as named by the request. */
const SURELY_NAMED = 0.5;

export async function survey(turn: Turn, fork: Run, aim: Aim): Promise<Survey> {
  const { run, task, signal } = turn;
  const { workplace } = run;
  run.emit({ type: 'progress', text: 'finding the code' });
  await unlessAborted(signal, workplace.index.sync());
  const named = await namedIn(task.text, workplace);
  const guesses = await suspectsOf(task, named, [], workplace);
  const bench = new Bench(turn, aim === 'test' || named.newFiles.some(isTest));
  try {
    await setUp(bench, turn, fork, { named, guesses, aim });
  } catch (error) {
    signal.throwIfAborted();
    turn.checker.excuse = messageOf(error).replace(/\.$/, '');
  }
  const suspects = bench.owed.length ? await suspectsOf(task, named, bench.owed, workplace) : guesses;
  const questions = await questionsFor(turn, bench, { named, guesses: await readable(suspects, run), aim });
  return { bench, questions, paths: [...named.files, ...named.newFiles] };
}

interface Clues {
  named: Named;
  guesses: Suspect[];
  aim: Aim;
}

async function setUp(bench: Bench, turn: Turn, fork: Run, { named, guesses, aim }: Clues): Promise<void> {
  const { run, task, checker, ledger } = turn;
  const { workplace } = run;
  const subjects = named.symbols.filter(({ weight }) => weight >= SURELY_NAMED).map(({ node }) => node);
  const isAimed = subjects.length + named.files.length + named.newFiles.length > 0;
  const likely = guesses.slice(0, MAX_FILES).map(({ node }) => node.file);
  const files = [...new Set([...ledger.files, ...(isAimed ? [...named.files, ...named.newFiles, ...likely] : [])])];
  const examples = aim === 'test' ? [] : examplesIn(task.text);
  const calledFirst = subjects.find(({ name, file }) => !isTest(file) && examples[0]?.call.includes(name))?.file;
  const home =
    calledFirst ?? [...named.files, ...named.newFiles, ...likely].find((file) => languageName(file) && !isTest(file));
  const probe =
    home && examples.length
      ? probeFor(
          examples.map(({ call }) => call),
          home,
          workplace.folder,
        )
      : undefined;

  const checks = await checker.clear([...(await checksFor(files, workplace)), ...(probe ? [probe.command] : [])]);
  if (checks.length === 0) return;
  await bench.prepare(checks);
  const changed = ledger.evidence?.check === 'failed';
  if (aim !== 'test') bench.owed = changed ? bench.failures : await owedAmong(bench.failures, subjects, turn, fork);
  const check = checks.find(({ kind }) => kind === 'examples');
  const isNew = (call: string) =>
    named.newNames.some((name) => call.includes(`${name}(`)) || (aim === 'add' && /\w=/.test(call));
  if (probe && check) await bench.addExamples(examples, probe, check, isNew);
}

async function questionsFor({ run, task }: Turn, bench: Bench, { named, guesses, aim }: Clues): Promise<Question[]> {
  const { workplace } = run;
  const request = [task.background, clip(task.text, MAX_REQUEST)].filter(Boolean).join('\n\n');
  if (aim === 'test' || named.newFiles.some(isTest)) return newTest(request, named, guesses, workplace);
  const [file] = named.newFiles;
  if (file && bench.owed.length === 0) return newFile(file, request, guesses, workplace);
  const name = named.newNames.find((one) => task.text.includes(`${one}(`));
  if (name && aim === 'add') return newFunction(name, request, named, guesses, workplace);

  const [failure] = bench.owed.toSorted((a, b) => a.message.length - b.message.length);
  const symptom = failure ? `This test fails:\n\`\`\`\n${failure.message}\n\`\`\`` : bench.symptoms.join('\n');
  const brief = {
    text: [request, symptom].filter(Boolean).join('\n\n'),
    frames: bench.owed.flatMap(({ frames }) => frames),
  };
  return guesses.flatMap((suspect) => questionsAbout(suspect, brief, workplace.folder));
}

/** What the model may not read is not read for it either. */
async function readable(suspects: Suspect[], { gate }: Run): Promise<Suspect[]> {
  const verdicts = await Promise.all(
    suspects.map(({ node }) => gate.judge(readFile, { path: node.file }, readFile.name)),
  );
  return suspects.filter((_, at) => verdicts[at]?.kind === 'allow');
}
