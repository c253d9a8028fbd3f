// A definition as a model is shown it: its code alone, as it would copy the documentation too, with that beside it.
import path from 'node:path';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { indentOf } from '../../services/text/indentation.ts';
import { linesOf, oneLine } from '../../services/text/wording.ts';
import { readText } from '../written/surroundings.ts';

export interface Excerpt {
  node: CodeNode;
  /** Without their common margin, each with its number in the file. */
  lines: { number: number; text: string }[];
  about: string;
}

const MAX_ABOUT = 240;
const DOCSTRING = /^\s*[ru]?("""|''')/;
const COMMENT = /^\s*(?:\/\/+|#+|\/?\*+\/?)(.*)/;
const FENCE_NAMES: Record<string, string> = {
  py: 'python',
  js: 'javascript',
  ts: 'typescript',
  rs: 'rust',
  rb: 'ruby',
};

export function excerptOf(node: CodeNode, folder: ProjectFolder): Excerpt {
  const all = linesOf(readText(node.file, folder) ?? '');
  const own = all.slice(node.line - 1, node.end);
  const [first, last] = node.kind === 'file' || !node.file.endsWith('.py') ? [-1, -1] : docstringIn(own);
  const margin = indentOf(own[0] ?? '');
  const lines = own
    .map((text, at) => ({ number: node.line + at, text: text.startsWith(margin) ? text.slice(margin.length) : text }))
    .filter((_, at) => at < first || at > last);
  const documentation = first >= 0 ? own.slice(first, last + 1) : commentAbove(all, node.line);
  const [paragraph = ''] = documentation
    .join('\n')
    .replace(/[ru]?("""|''')/g, '')
    .trim()
    .split(/\n\s*\n/);
  return { node, lines, about: oneLine(paragraph, MAX_ABOUT) };
}

export function fenced(file: string, lines: { text: string }[]): string {
  const extension = path.extname(file).slice(1);
  const code = lines.map(({ text }) => text).join('\n');
  const fence = code.includes('```') ? '````' : '```';
  return `${fence}${FENCE_NAMES[extension] ?? extension}\n${code}\n${fence}`;
}

function docstringIn(lines: string[]): [first: number, last: number] {
  const header = lines.findIndex((line) => /:\s*(#.*)?$/.test(line) && !line.trimStart().startsWith('@'));
  const first = header + 1;
  const quote = header >= 0 && DOCSTRING.exec(lines[first] ?? '')?.[1];
  if (!quote) return [-1, -1];
  const last = lines.findIndex((line, at) => at >= first && line.split(quote).length > (at === first ? 2 : 1));
  return last < 0 || last === lines.length - 1 ? [-1, -1] : [first, last];
}

function commentAbove(lines: string[], line: number): string[] {
  const above = lines.slice(0, line - 1);
  const start = above.findLastIndex((text) => !COMMENT.test(text)) + 1;
  return above.slice(start).map((text) => COMMENT.exec(text)?.[1] ?? '');
}
