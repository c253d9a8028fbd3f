// The uncommitted changes, with just the signatures of what they call and what calls them.
import * as z from 'zod/mini';
import { Failure } from '../../../services/errors.ts';
import { hasSecretName, isPrivateKey } from '../../../services/files/secrets.ts';
import { readTextFile } from '../../../services/files/text-file.ts';
import { GitReader } from '../../../services/git/git-reader.ts';
import { isTest } from '../../../services/index/file-kinds.ts';
import { qualifiedName } from '../../../services/index/graph/names.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import { oncePerNode, type Related } from '../../../services/index/graph/relations.ts';
import { doubtLines } from '../../../services/index/understanding/wording.ts';
import { diffTexts, type Hunk, hunksBetween } from '../../../services/text/diff.ts';
import { linesOf } from '../../../services/text/wording.ts';
import type { ToolContext } from '../tool.ts';
import { defineCodeTool, fittedSections } from './code-tool.ts';

const MAX_FILES = 30;
const REVIEW_TOKENS = 3000;

export const getCodeReviewContext = defineCodeTool(
  {
    name: 'get_code_review_context',
    description: 'The uncommitted changes, with the signatures and tests that they reach',
    cue: /\breview\b/i,
    schema: z.object({ path: z.optional(z.string()) }),
    async answer({ path }, context) {
      const git = new GitReader(context.folder.root);
      const files = await changedFiles(git, path, context);
      const diffs: [string, string[]][] = [];
      const unshown: string[] = [];
      const around = { calls: [] as Related[], callers: [] as Related[], changed: new Set<number>(), unresolved: 0 };
      for (const name of files.slice(0, MAX_FILES)) {
        const node = await context.index.ask('file', name);
        const before = (await git.committedText(name)) ?? '';
        // What is there and not indexed is secret, binary or generated.
        if (isPrivateKey(before) || (!node && (context.folder.exists(name) || hasSecretName(name)))) {
          unshown.push(name);
          continue;
        }
        const after = node ? readTextFile(context.folder.resolve(name).real, name).text : '';
        diffs.push([node ? name : `${name} (deleted)`, diffTexts(before, after).lines]);
        if (node) await addNeighbours(around, node, hunksBetween(linesOf(before), linesOf(after)), context);
      }
      if (files.length === 0) return ['There are no uncommitted changes to review.'];

      const signatures = (related: Related[]) =>
        oncePerNode(related.filter(({ node }) => !around.changed.has(node.id) && !isTest(node.file))).map(
          signatureLine,
        );
      const tests = new Set(around.callers.map(({ node }) => node.file).filter(isTest));
      const reach: [string, string[]][] = [
        ['The changes call', signatures(around.calls)],
        ['What changed is called by', signatures(around.callers)],
        ['Tests', [...tests]],
        ['Changed too, and not shown', unshown],
      ];
      const more = files.length > MAX_FILES ? [`[${files.length - MAX_FILES} more files; narrow with path]`] : [];
      const { share } = context;
      return [
        ...fittedSections(diffs, share.part(0.7)),
        ...more,
        ...fittedSections(reach, share.part(0.3)),
        ...doubtLines(around),
      ];
    },
  },
  REVIEW_TOKENS,
);

async function changedFiles(
  git: GitReader,
  path: string | undefined,
  { folder, index }: ToolContext,
): Promise<string[]> {
  const status = await git.status();
  if (!status) throw new Failure('This is not a Git repository, so there is no record of what changed.');
  const under = folder.resolve(path || '.').name;
  const names: string[] = [];
  for (const name of status.marks.keys()) {
    const isFolder = name.endsWith('/') || name === '';
    names.push(...(isFolder ? (await index.ask('filesUnder', name.slice(0, -1))).map(({ file }) => file) : [name]));
  }
  return names.filter((name) => under === '.' || `${name}/`.startsWith(`${under}/`));
}

async function addNeighbours(
  around: { calls: Related[]; callers: Related[]; changed: Set<number>; unresolved: number },
  file: CodeNode,
  hunks: Hunk[],
  { index }: ToolContext,
): Promise<void> {
  const { related } = await index.ask('outgoing', file, 'calls');
  around.calls.push(...related.filter(({ line }) => hunks.some(({ at, added }) => line > at && line <= at + added)));
  const ranges = hunks.map(({ at, added }): [number, number] => (added ? [at + 1, at + added] : [at, at + 1]));
  for (const symbol of await index.ask('touched', file, ranges)) {
    const callers = await index.ask('incoming', symbol, 'calls');
    around.changed.add(symbol.id);
    around.callers.push(...callers.related);
    around.unresolved += callers.unresolved;
  }
}

function signatureLine({ node, certain }: Related): string {
  const signature = node.kind === 'file' ? '(top level)' : node.signature || qualifiedName(node);
  return `${node.file}:${node.line} ${node.owner ? `${node.owner}: ` : ''}${signature}${certain ? '' : ' (uncertain)'}`;
}
