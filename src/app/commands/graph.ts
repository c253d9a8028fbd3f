// `oaw graph`.
import { once } from 'node:events';
import { findTargets, othersLine } from '../../agent/tools/code/code-tool.ts';
import { draw, textOf } from '../../graph-ascii/draw.ts';
import { toDot, toMermaid } from '../../graph-ascii/export.ts';
import { EDGE_KINDS } from '../../graph-ascii/graph.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { type Subject, subjectOf, type View } from '../../services/index/views/view.ts';
import { safeJson } from '../../services/text/safe-text.ts';
import type { Options } from '../options.ts';
import { print, printError, printJson } from '../stdio.ts';
import { openSyncedIndex } from './synced-index.ts';

interface GraphOptions {
  format: 'ascii' | 'mermaid' | 'dot' | 'jsonl';
  depth: number;
  width?: number;
  impact?: boolean;
  ascii?: boolean;
}

type Opened = Awaited<ReturnType<typeof openSyncedIndex>>;

const FILES_AT_ONCE = 50;
const PIPED_WIDTH = 100;

export async function printGraph(target: string | undefined, own: GraphOptions, options: Options): Promise<void> {
  const opened = await openSyncedIndex(options);
  const { index, settings } = opened;
  if (own.format === 'jsonl') return printEdges(target, opened);
  const subject = target === undefined ? ({ level: 'project' } as const) : await subjectFor(target, opened);
  const view = await index.ask('view', { subject, depth: own.depth, kinds: EDGE_KINDS, impact: own.impact });
  if (options.json)
    return printJson(
      {
        nodes: view.nodes.map(({ id, label, kind, code }) => ({ id, label, kind, file: code?.file, line: code?.line })),
        edges: view.edges,
      },
      2,
    );
  if (own.format !== 'ascii') return print((own.format === 'dot' ? toDot(view) : toMermaid(view)).join('\n'));
  if (view.nodes.length === 0) return printError('There is no source code to draw.');
  const style = own.ascii ? 'ascii' : settings.get('borders');
  print(drawing(view, own.width ?? (process.stdout.columns || PIPED_WIDTH), style).join('\n'));
}

function drawing(view: View, width: number, style: 'ascii' | 'unicode'): string[] {
  const drawn = draw(view, { width, style });
  const notes: string[] = [];
  for (const part of [...drawn.legend, ...(view.note ? [view.note] : [])]) {
    const joined = `${notes.at(-1)}   ${part}`;
    if (notes.length && joined.length <= width) notes[notes.length - 1] = joined;
    else notes.push(part.slice(0, width));
  }
  return [...textOf(drawn), ...(notes.length ? ['', ...notes] : [])];
}

async function subjectFor(target: string, opened: Opened): Promise<Subject> {
  const found = await findTargets(target, opened);
  const path = opened.folder.locate(target)?.name.replace(/^\.$/, '');
  const isFolder =
    path !== undefined && found.every(({ kind, file }) => kind === 'file' && (!path || file.startsWith(`${path}/`)));
  if (isFolder) return { level: 'folder', path };
  for (const line of othersLine(found)) printError(line);
  return subjectOf(found[0] as CodeNode);
}

/** Every edge; or with a target, those that start or end in it. */
async function printEdges(target: string | undefined, opened: Opened): Promise<void> {
  const { index } = opened;
  const nodes = target === undefined ? undefined : await findTargets(target, opened);
  const files = nodes ? await filesAround(index, nodes) : (await index.ask('filesUnder', '')).map(({ file }) => file);
  const isIn = (file: string, name: string | null) =>
    !nodes || nodes.some((node) => node.file === file && (node.kind === 'file' || node.name === name));
  for (let next = 0; next < files.length; next += FILES_AT_ONCE) {
    const edges = await index.ask('edges', files.slice(next, next + FILES_AT_ONCE), files[next - 1]);
    const wanted = edges.filter((edge) => isIn(edge.file, edge.name) || isIn(edge.target_file, edge.target_name));
    if (!process.stdout.write(wanted.map((edge) => `${safeJson(edge)}\n`).join('')))
      await once(process.stdout, 'drain');
  }
}

async function filesAround(index: ProjectIndex, nodes: CodeNode[]): Promise<string[]> {
  const asked = nodes.flatMap((node) =>
    (['calls', 'imports', 'extends'] as const).map((kind) => index.ask('incoming', node, kind)),
  );
  const sources = (await Promise.all(asked)).flatMap(({ related }) => related.map(({ node }) => node));
  return [...new Set([...nodes, ...sources].map(({ file }) => file))].sort();
}
