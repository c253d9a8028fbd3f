// Views of a whole: the project's communities, a community, a folder, or the inside of a file.
import { type GraphEdge, groupBy } from '../../../graph-ascii/graph.ts';
import { baseName, foldersAbove, parentOf } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { count } from '../../text/wording.ts';
import { idRange, PER_FILE } from '../database.ts';
import { isPeripheral } from '../file-kinds.ts';
import { type CodeNode, fileNode, symbolsIn } from '../graph/nodes.ts';
import { type Community, communitiesOf } from '../understanding/communities.ts';
import { kindOf, type Link } from './neighbourhood.ts';
import { idOf, type Subject, toldApart, type View, type ViewNode, type ViewRequest, viewNodeOf } from './view.ts';

/** A node that stands for some files. */
interface Group {
  node: ViewNode;
  files: string[];
}

/** A community of more files than this is shown by its folders. */
const MAX_LOOSE_FILES = 24;
const LEADING_FILES = 3;

export function projectView(sql: Sql, request: ViewRequest): View {
  const groups = communitiesOf(sql).map(({ name, files }) => {
    const leaders = files.slice(0, LEADING_FILES).map(baseName).join(', ');
    return groupOf({ level: 'community', name }, `${name} (${files.length})`, files, leaders);
  });
  return joined(sql, groups, request, 'Communities');
}

export function communityView(sql: Sql, { name, files }: Community, request: ViewRequest): View {
  const folders = groupBy(files, parentOf);
  if (files.length <= MAX_LOOSE_FILES || folders.size < 3)
    return joined(
      sql,
      files.flatMap((file) => fileGroup(sql, file)),
      request,
      name,
    );
  const shared =
    foldersAbove(files[0] ?? '').find((folder) => files.every((file) => file.startsWith(`${folder}/`))) ?? '';
  const groups = [...folders].map(([path, held]) =>
    folderGroup(path, path.slice(shared ? shared.length + 1 : 0) || baseName(path) || '.', held),
  );
  return joined(sql, groups, request, name);
}

/** A folder that holds nothing but one other is passed over. */
export function folderView(sql: Sql, asked: string, request: ViewRequest): View {
  const prefix = asked && `${asked}/`;
  const files = sql.column<string>(
    'SELECT path FROM files WHERE language IS NOT NULL AND substr(path, 1, length(@prefix)) = @prefix ORDER BY path',
    { prefix },
  );
  const path =
    foldersAbove(files[0] ?? prefix).find((folder) =>
      files.every((file) => !folder || file.startsWith(`${folder}/`)),
    ) ?? asked;
  const start = path ? path.length + 1 : 0;
  const children = groupBy(files, (file) => file.slice(0, file.indexOf('/', start) + 1 || undefined));
  const groups = [...children].flatMap(([child, held]) =>
    child.endsWith('/')
      ? folderGroup(child.slice(0, -1), baseName(child.slice(0, -1)), held)
      : fileGroup(sql, child, baseName(child)),
  );
  return joined(sql, groups, { ...request, subject: { level: 'folder', path } }, `${path || '.'}/`);
}

export function insideView(sql: Sql, file: CodeNode, { subject, kinds }: ViewRequest): View {
  const symbols = symbolsIn(sql, file);
  const [owner] =
    [...groupBy(symbols, (symbol) => symbol.owner)].find(([, own]) => own.length > symbols.length / 2) ?? [];
  const nodes = new Map(symbols.map((symbol) => [symbol.id, viewNodeOf(symbol, owner)]));
  const rows = sql.all<{ source: number; target: number; kind: GraphEdge['kind']; certain: number }>(
    'SELECT source, target, kind, certain FROM edges WHERE source BETWEEN ? AND ? AND target / ? = source / ? ORDER BY line',
    ...[...idRange(file.id / PER_FILE), BigInt(PER_FILE), BigInt(PER_FILE)],
  );
  const edges = rows.flatMap(({ source, target, kind, certain }) => {
    const [from, to] = [nodes.get(source)?.id, nodes.get(target)?.id];
    return from && to && kinds.includes(kind) ? [{ from, to, kind, certain: certain === 1 }] : [];
  });
  const sizeOf = ({ code }: ViewNode) => (code ? code.end - code.line + 1 : 1);
  return {
    subject,
    title: `Inside ${baseName(file.file)}`,
    nodes: toldApart(
      byImportance([...new Map([...nodes.values()].map((node) => [node.id, node])).values()], edges, sizeOf),
    ),
    edges,
  };
}

function groupOf(subject: Subject, label: string, files: string[], detail: string): Group {
  const kind = subject.level === 'folder' ? 'folder' : 'community';
  return {
    node: { id: idOf(subject), label, kind, subject, detail: `${count(files.length, 'file')}: ${detail}` },
    files,
  };
}

function folderGroup(path: string, name: string, files: string[]): Group {
  return groupOf({ level: 'folder', path }, `${name}/`, files, `${path}/`);
}

function fileGroup(sql: Sql, path: string, label?: string): Group[] {
  const file = fileNode(sql, path);
  const node = file && viewNodeOf(file);
  return node ? [{ node: { ...node, label: label ?? node.label }, files: [path] }] : [];
}

/** Groups, with an edge wherever files of one use files of another. */
function joined(sql: Sql, groups: Group[], { subject, kinds }: ViewRequest, title: string): View {
  const ids = new Map(sql.tuples<[string, number]>('SELECT path, id FROM files WHERE language IS NOT NULL'));
  const homes = new Map(groups.flatMap(({ node, files }) => files.map((file) => [ids.get(file), node.id])));
  const sums = new Map<string, Omit<Link, 'other'> & { from: string; to: string }>();
  for (const [source, from] of homes) {
    for (const link of sql.all<Link>(
      'SELECT target AS other, imports, calls, extends FROM links WHERE source = ?',
      source,
    )) {
      const to = homes.get(link.other);
      if (to === undefined || to === from) continue;
      const sum = sums.get(`${from}\n${to}`) ?? { from, to, imports: 0, calls: 0, extends: 0 };
      for (const kind of ['imports', 'calls', 'extends'] as const) sum[kind] += link[kind];
      sums.set(`${from}\n${to}`, sum);
    }
  }
  const edges = [...sums]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, { from, to, ...sum }]) => {
      const kind = kindOf(sum, kinds);
      return kind ? [{ from, to, kind, certain: true, weight: sum.imports + sum.calls + sum.extends }] : [];
    });
  const sizes = new Map(groups.map(({ node, files }) => [node, files.every(isPeripheral) ? 0 : files.length]));
  return {
    subject,
    title,
    nodes: toldApart(byImportance([...sizes.keys()], edges, (node) => sizes.get(node) ?? 0)),
    edges,
  };
}

/** Large and much joined nodes first. */
function byImportance(nodes: ViewNode[], edges: GraphEdge[], sizeOf: (node: ViewNode) => number): ViewNode[] {
  const ties = new Map<string, number>();
  for (const { from, to, weight = 1 } of edges) {
    for (const end of [from, to]) ties.set(end, (ties.get(end) ?? 0) + Math.log2(1 + weight));
  }
  const importance = (node: ViewNode) => (0.1 + (ties.get(node.id) ?? 0)) * Math.sqrt(sizeOf(node));
  return nodes.toSorted((a, b) => importance(b) - importance(a));
}
