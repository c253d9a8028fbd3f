// What a request itself says about the change and its place.
import { isTest } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { clip } from '../../services/text/wording.ts';
import type { Aim } from '../run/aim.ts';
import type { Turn } from '../run/turn.ts';
import { type Named, namedIn, SURELY_NAMED } from './named.ts';

export interface Clues {
  aim: Aim;
  named: Named;
  /** The definitions that it surely names. */
  subjects: CodeNode[];
  /** It names some code, or the user has attached some. */
  isAimed: boolean;
  /** It names nothing, and may go on from the request before. */
  followsUp: boolean;
  /** The name of the function to add, if it gives one. */
  newFunction?: string;
  /** As the model is given it. */
  request: string;
}

const MAX_REQUEST = 4000;
const MAX_EARLIER = 300;

export async function cluesIn({ run, task }: Turn, asked: Aim): Promise<Clues> {
  const named = await namedIn(task.text, run.workplace);
  const subjects = named.symbols.filter(({ weight }) => weight >= SURELY_NAMED).map(({ node }) => node);
  const isAimed = subjects.length + named.files.length + named.newFiles.length + (task.chosen?.length ?? 0) > 0;

  // A request that names nothing may go on from the one before, whose names then count as hints.
  const previous = isAimed ? undefined : run.history.entries.flatMap(({ typed }) => typed ?? []).at(-2);
  for (const { node, weight } of previous ? (await namedIn(previous, run.workplace)).symbols : [])
    named.symbols.push({ node, weight: weight * SURELY_NAMED * 0.9 });
  const earlier = previous && `My request before this one was: ${clip(previous, MAX_EARLIER)}`;

  const called = named.newNames.find((name) => task.text.includes(`${name}(`));
  const namesFunction = subjects.some(({ kind }) => kind === 'function');
  const aim = settled(asked === 'add' && !called && namesFunction ? 'edit' : asked, named, task.text);
  const request = [task.background, earlier, clip(task.text, MAX_REQUEST)].filter(Boolean).join('\n\n');
  return {
    aim,
    named,
    subjects,
    isAimed,
    followsUp: previous !== undefined,
    newFunction: called ?? named.newNames[0],
    request,
  };
}

/** What the request names is surer than a small model's word. */
function settled(aim: Aim, { files, newFiles, newNames }: Named, request: string): Aim {
  if (aim === 'test' || newFiles.some(isTest)) return 'test';
  if (aim === 'add' && files.length > 0 && files.every(isTest)) return 'test';
  const [, receiver, firstCalled = ''] = /(\.?)([\w$]+)\(/.exec(request) ?? [];
  return aim === 'add' || (newNames.includes(firstCalled) && !receiver) ? 'add' : 'edit';
}
