// Cuts a reply into its fenced blocks and the prose between them.

import { indentOf } from '../../services/text/indentation.ts';

export interface Block {
  lines: string[];
  /** Prose may still hold a bare patch. */
  kind: 'prose' | 'fenced' | 'unclosed';
  language: string;
  /** The path that the model put on the block. */
  label?: string;
  /** A path in the sentence before the block, which may or may not be the block's. */
  mention?: string;
}

const FENCE = /^([ \t]*)(`{3,}|~{3,})([^`]*)$/;
const PATCH_MARKUP = /^[ \t]*(<{5,} ?SEARCH|\*\*\* (Begin Patch|\w+ File:)|@@( |$)|--- \S.*\r?\n\+\+\+ )/m;
const PATH = /^(?:[\p{L}\p{N}_.@-]*\/)*(?:[\p{L}\p{N}_.-]*\.[a-z][a-z\d]{0,9}|[A-Z][a-z]+file)$/u;
const COMMENT = /^\s*(?:#(?![!\w])|\/\/|\/\*|<!--|-- )\s*(.*?)\s*(?:\*\/|-->)?$/;

export function mayHoldChange(reply: string): boolean {
  return /^[ \t]*(```|~~~)/m.test(reply) || PATCH_MARKUP.test(reply);
}

export function blocksOf(reply: string): Block[] {
  const lines = reply.split(/\r?\n/);
  const blocks: Block[] = [];
  let prose: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, indent = '', fence, info = ''] = FENCE.exec(lines[at] ?? '') ?? [];
    if (!fence || isInsidePatch(prose)) {
      prose.push(lines[at] ?? '');
      continue;
    }
    const end = closingLine(lines, at, fence, info);
    const body = lines.slice(at + 1, end).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    const kind = end < lines.length ? 'fenced' : 'unclosed';
    blocks.push({ lines: prose, kind: 'prose', language: '' }, { kind, ...labelled(body, info, prose) });
    prose = [];
    at = end;
  }
  return [...blocks, { lines: prose, kind: 'prose', language: '' }];
}

function isInsidePatch(prose: string[]): boolean {
  return prose.findLast((line) => /^(<{5,} ?SEARCH|>{5,})/.test(line))?.startsWith('<') ?? false;
}

/** Markdown may hold fences of its own, and models do not lengthen the outer one. */
function closingLine(lines: string[], start: number, fence: string, info: string): number {
  const nests = /\b(md|markdown)\b/.test(info);
  const margin = indentOf(lines[start] ?? '').length;
  let depth = 0;
  for (let at = start + 1; at < lines.length; at++) {
    const [, indent = '', inner, language] = FENCE.exec(lines[at] ?? '') ?? [];
    if (!inner?.startsWith(fence) || indent.length > margin + 3) continue;
    if (language?.trim()) depth += nests ? 1 : 0;
    else if (depth-- === 0) return at;
  }
  return lines.length;
}

function labelled(body: string[], info: string, prose: string[]): Omit<Block, 'kind'> {
  const language = /^\s*([\w#+-]*)(?![\w./])/.exec(info)?.[1]?.toLowerCase() ?? '';
  const lines = body.slice(body.findIndex(isFilled), body.findLastIndex(isFilled) + 1);
  const sentence = prose.findLast(isFilled) ?? '';
  const commented = labelIn(COMMENT.exec(lines[0] ?? '')?.[1] ?? '');
  return {
    lines: commented ? lines.slice(Math.max(1, lines.slice(1).findIndex(isFilled) + 1)) : lines,
    language,
    label: pathsIn(info)[0] ?? commented ?? labelIn(sentence),
    mention: pathsIn(sentence).at(-1),
  };
}

/** The path of a line that holds little else, such as `**File: src/a.py**`. */
export function labelIn(line: string): string | undefined {
  const [path, another] = pathsIn(line);
  if (!path || another) return undefined;
  const rest = line.replace(path, '').replace(/^[^:：]{0,20}[:：](?=.)/, '');
  return /\p{L}/u.test(rest) ? undefined : path;
}

function pathsIn(line: string): string[] {
  const words = line.split(/[\s`'"*:：=,()[\]{}#]+/).map((word) => word.replace(/^\.\/|\.$/g, ''));
  return words.filter((word) => PATH.test(word));
}

export function isFilled(line: string): boolean {
  return line.trim() !== '';
}
