// A part of the code graph at one level, ready to be drawn.
import type { EdgeKind, Graph, GraphNode } from '../../../graph-ascii/graph.ts';
import { baseName, parentOf } from '../../files/paths.ts';
import { isTest } from '../file-kinds.ts';
import { qualifiedName } from '../graph/names.ts';
import type { CodeNode } from '../graph/nodes.ts';

/** What a view is of. It is named, not numbered, so that it outlasts changes to the index. */
export type Subject =
  | { level: 'project' }
  | { level: 'community'; name: string }
  | { level: 'folder'; path: string }
  /** A file among its neighbours; and the definitions inside it. */
  | { level: 'file' | 'inside'; path: string }
  | { level: 'symbol'; path: string; name: string };

export interface ViewRequest {
  subject: Subject;
  depth: number;
  kinds: readonly EdgeKind[];
  /** What a change to the subject can reach, in place of its neighbours. */
  impact?: boolean;
}

export interface ViewNode extends GraphNode {
  subject: Subject;
  /** Its definition, if it has one. */
  code?: CodeNode;
  detail: string;
}

export interface View extends Graph<ViewNode> {
  /** It may be above the one that was asked for, if that has gone or has nothing to show. */
  subject: Subject;
  title: string;
  /** What the drawing does not say. */
  note?: string;
}

export function idOf(subject: Subject): string {
  return Object.values(subject).join(' ');
}

export function subjectOf(node: CodeNode): Subject {
  return node.kind === 'file'
    ? { level: 'file', path: node.file }
    : { level: 'symbol', path: node.file, name: qualifiedName(node) };
}

/** One level up. The project has none. */
export function widened(subject: Subject): Subject | undefined {
  switch (subject.level) {
    case 'symbol':
    case 'inside':
      return { level: 'file', path: subject.path };
    case 'file':
    case 'folder':
      return subject.path ? { level: 'folder', path: parentOf(subject.path) } : { level: 'project' };
    case 'community':
      return { level: 'project' };
    case 'project':
      return undefined;
  }
}

/** `owner` is the class whose members need not repeat its name. */
export function viewNodeOf(code: CodeNode, owner?: string | null): ViewNode {
  const subject = subjectOf(code);
  const isFile = code.kind === 'file';
  const name = baseName(code.file);
  const fileLabel =
    /^(index|mod|lib|main|__init__|base)\./.test(name) && parentOf(code.file)
      ? `${baseName(parentOf(code.file))}/${name}`
      : name;
  const isConstructor = code.owner === code.name;
  const symbolLabel = isConstructor ? `${code.name}()` : code.owner === owner ? code.name : qualifiedName(code);
  return {
    id: idOf(subject),
    label: isFile ? fileLabel : symbolLabel,
    kind: isTest(code.file) ? 'test' : code.kind,
    subject,
    code,
    detail: isFile
      ? [code.file, code.signature].filter(Boolean).join('  ')
      : `${code.file}:${code.line}  ${code.signature}`,
  };
}

/** Nodes that would look the same get their folders, or their files, in their labels. */
export function toldApart(nodes: ViewNode[]): ViewNode[] {
  const counts = new Map<string, number>();
  for (const { label } of nodes) counts.set(label, (counts.get(label) ?? 0) + 1);
  return nodes.map((node) => {
    if (counts.get(node.label) === 1 || !node.code) return node;
    const { file, kind } = node.code;
    const parts = file.split('/');
    if (kind === 'file') return { ...node, label: parts.slice(-node.label.split('/').length - 1).join('/') };
    const twins = nodes.filter((other) => other.label === node.label).map((other) => baseName(other.code?.file ?? ''));
    const where = new Set(twins).size === twins.length ? baseName(file).replace(/\.\w+$/, '') : (parts.at(-2) ?? '');
    return { ...node, label: `${where}:${node.label}` };
  });
}
