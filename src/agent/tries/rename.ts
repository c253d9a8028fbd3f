// A rename is no job for a model. It is asked only which name is to become which, where the request leaves a doubt.
import { unlessAborted } from '../../services/waiting.ts';
import type { Run } from '../run/run.ts';
import type { Outcome } from '../run/stages/stage.ts';
import type { Turn } from '../run/turn.ts';
import { driveChange } from './drive.ts';
import { examplesIn } from './examples/calls.ts';
import { namedIn, SURELY_NAMED } from './named.ts';

const MAX_TOKENS = 30;
const NAME = /[\p{L}_$][\p{L}\d_$]*/gu;

export async function driveRename(turn: Turn, fork: Run): Promise<Outcome | undefined> {
  const { run, task, signal } = turn;
  // A request with an example is about behaviour, whatever the model took it for.
  if (examplesIn(task.text).length) return driveChange(turn, fork, 'edit');
  await unlessAborted(signal, run.workplace.index.sync());
  const { symbols, newNames, files } = await namedIn(task.text, run.workplace);

  async function pick(which: string, likely: string[], possible: string[]): Promise<string | undefined> {
    if (new Set(likely).size === 1) return likely[0];
    const question = `Request: ${task.text}\n\nWhat is the ${which} name? Answer with that name alone, in backticks.`;
    const { text } = await fork.ask(question, signal, { maxTokens: MAX_TOKENS, temperature: 0 });
    const said = (/`([^`]+)`/.exec(text)?.[1] ?? text.trim()).replace(/\(.*/s, '');
    return said.match(NAME)?.findLast((name) => possible.includes(name));
  }

  const words: string[] = task.text.match(NAME) ?? [];
  const written = symbols.filter(({ node }) => words.includes(node.name));
  const sure = written.filter(({ weight }) => weight >= SURELY_NAMED).map(({ node }) => node.name);
  const oldName = await pick(
    'old',
    sure,
    written.map(({ node }) => node.name),
  );
  // Two new names are an old and a new one of a parameter or a local variable, which one try can rename.
  const newName =
    oldName &&
    newNames.length < 2 &&
    (await pick(
      'new',
      newNames,
      words.filter((word) => word !== oldName),
    ));
  const [target, namesake] = written.filter(({ node }) => node.name === oldName).map(({ node }) => node);
  const isNewMember = target?.kind === 'class' && task.text.includes(`${newName}(`);
  if (!target || !newName || isNewMember) return driveChange(turn, fork, 'edit');

  const isClear = !namesake || files.includes(target.file);
  const args = { target: isClear ? `${target.file}:${target.line}` : target.name, new_name: newName };
  const { ok, denied, output } = await turn.call(run.toolbox.resolve({ name: 'rename_symbol', arguments: args }));
  if (denied) return { status: 'denied', text: '' };
  if (!ok) return { status: 'stopped', text: '', reason: `Nothing was renamed. ${output}` };
  const [text = ''] = output.split('\n');
  run.emit({ type: 'text', text });
  return { status: 'done', text: output };
}
