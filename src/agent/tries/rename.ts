// A rename is no job for a model. It is asked only which name is to become which.
import { unlessAborted } from '../../services/waiting.ts';
import type { Run } from '../run/run.ts';
import type { Outcome } from '../run/stages/stage.ts';
import type { Turn } from '../run/turn.ts';
import { driveChange } from './drive.ts';
import { namedIn } from './named.ts';

const MAX_TOKENS = 40;
const NAME = /[\p{L}_$][\p{L}\d_$]*/gu;

export async function driveRename(turn: Turn, fork: Run): Promise<Outcome | undefined> {
  const { run, task, signal } = turn;
  await unlessAborted(signal, run.workplace.index.sync());
  const { symbols } = await namedIn(task.text, run.workplace);
  const question = `Request: ${task.text}\n\nWhat is renamed? Answer in the form: old_name -> new_name`;
  const { text } = await fork.ask(question, signal, { maxTokens: MAX_TOKENS, temperature: 0 });
  const [left = '', right = ''] = text.split(/->|→/);
  const target = symbols.find(({ node }) => node.name === left.match(NAME)?.at(-1))?.node;
  const newName = /[\p{L}\d_$.]+/u.exec(right)?.[0].match(NAME)?.at(-1);
  const isGrounded = newName && newName !== target?.name && task.text.match(NAME)?.includes(newName);
  // It may be a parameter or a local variable, which one try can rename.
  if (!target || !isGrounded) return driveChange(turn, fork, 'fix');

  const isOnly = symbols.filter(({ node }) => node.name === target.name).length === 1;
  const args = { target: isOnly ? `${target.file}:${target.line}` : target.name, new_name: newName };
  const { ok, denied, output } = await turn.call(run.toolbox.resolve({ name: 'rename_symbol', arguments: args }));
  if (denied) return { status: 'denied', text: '' };
  if (!ok) return { status: 'stopped', text: '', reason: `Nothing was renamed. ${output}` };
  run.emit({ type: 'text', text: output });
  return { status: 'done', text: output };
}
