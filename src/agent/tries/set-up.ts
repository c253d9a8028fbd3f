// Gets the bench ready: asks for the checks, runs them on the project as it is, and finds what the change has to mend.
import type { Finding } from '../../services/checks/failures.ts';
import { isTest, languageName } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { staticChecksFor, testsFor } from '../check/choice.ts';
import { relatedTo } from '../check/owed.ts';
import { speaksOfTests } from '../run/aim.ts';
import type { Run } from '../run/run.ts';
import type { Turn } from '../run/turn.ts';
import type { Bench } from './bench.ts';
import type { Clues } from './clues.ts';
import { examplesIn } from './examples/calls.ts';
import { ExampleCheck } from './examples/example-check.ts';
import { probeFor } from './examples/probe.ts';
import { Suite } from './suite.ts';

/** `likely` are the best guesses at the place, from the request alone. */
export async function setUp(bench: Bench, clues: Clues, likely: CodeNode[], turn: Turn, fork: Run): Promise<void> {
  const { run, task, checker, ledger, signal } = turn;
  const { workplace } = run;
  const { aim, named, subjects, isAimed } = clues;
  const files = [...new Set([...named.files, ...named.newFiles, ...[...subjects, ...likely].map(({ file }) => file)])];
  const examples = aim === 'test' ? [] : examplesIn(task.typed ?? task.text).filter(({ call }) => isOwn(call, clues));
  const calls = examples.map(({ call }) => call);
  const called = subjects.filter(({ name }) => calls[0]?.includes(name)).map(({ file }) => file);
  const home = [...called, ...files].find((file) => languageName(file) && !isTest(file));
  const probe = home && calls.length ? probeFor(calls, home, workplace.folder) : undefined;

  const tests = await testsFor([...ledger.files, ...(isAimed ? files : [])], workplace);
  const checks = await checker.clear([
    ...tests,
    ...staticChecksFor(files, workplace),
    ...(probe ? [probe.command] : []),
  ]);
  if (checks.length === 0) return;
  await run.trial.refresh(signal);
  for (const check of checks.filter(({ kind }) => kind === 'tests')) bench.suites.push(await Suite.run(check, turn));

  if (aim !== 'test' && bench.failures.length)
    bench.owed = await owedAmong(bench.failures, clues, likely, turn, calls.length ? undefined : fork);
  const [first] = bench.owed;
  if (first) await bench.suites.find(({ failures }) => failures.includes(first))?.focusOn(first);
  const check = checks.find(({ kind }) => kind === 'examples');
  if (probe && check)
    bench.examples = await ExampleCheck.of(examples, aim === 'add' ? named.newNames : [], probe, check, turn);
}

/**
 * A small model's word on a failure is worth less than the call graph's, so it is only asked what the request says.
 * There is no `fork` to ask for a request that shows its fault by an example.
 */
async function owedAmong(failures: Finding[], clues: Clues, likely: CodeNode[], turn: Turn, fork?: Run) {
  const { aim, named, subjects, isAimed } = clues;
  const handedBack = turn.ledger.evidence?.faults;
  if (handedBack) return failures.filter(({ id }) => handedBack.includes(id));
  if (aim === 'add') return failures.filter(({ message }) => named.newNames.some((name) => message.includes(name)));

  const inNamedFiles = failures.filter(({ frames }) => frames.some(({ file }) => named.files.includes(file)));
  const own = [...subjects, ...likely.filter(({ file }) => named.files.includes(file))];
  const sure = [...new Set([...inNamedFiles, ...(await relatedTo(own, failures, turn))])];
  if (sure.length && (isAimed || sure.length === failures.length)) return sure;
  const guessed = await relatedTo(likely.slice(0, 1), failures, turn);
  if (!fork || guessed.length === failures.length) return guessed;
  return (await speaksOfTests(turn.task.text, fork, turn.signal)) === false ? guessed : failures;
}

/** Only the project's own code is run, and not a library's call that the request mentions. */
function isOwn(call: string, { named }: Clues): boolean {
  const [, head = '', dot] = /^(?:new )?([\w$]+)(\.?)/.exec(call) ?? [];
  return !dot || named.symbols.some(({ node }) => node.name === head || call.startsWith(`${head}.${node.name}`));
}
