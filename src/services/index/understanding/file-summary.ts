// What a file is for, in its author's words, and whether a program starts in it.
import { baseName } from '../../files/paths.ts';
import { oneLine } from '../../text/wording.ts';
import type { SymbolFacts } from '../facts/facts.ts';
import { isDocument, isPeripheral } from '../file-kinds.ts';

const MAX_SUMMARY = 200;
const MAX_COMMENT_LINES = 40;
const COMMENT_MARK = /^\s*(\/\/[/!]?|\/\*+!?|\*+\/?|#+(?![a-z[!])|r?"""|r?''')\s?/;
const NOT_ABOUT_THE_CODE =
  /copyright|\(c\)|licen[sc]e|spdx|coding[:=]|eslint|noqa|pylint|mypy|@ts-|frozen_string|go:build|is part of/i;

/** The comment that opens a file, or else the one on its largest definition. For a document, its first paragraph. */
export function summaryOf(file: string, lines: string[], symbols: SymbolFacts[]): string {
  if (isDocument(file)) return firstParagraph(lines);
  const first = lines.findIndex((line) => line.trim() && !/^(#!|<\?php|['"]use )/.test(line));
  const opening = commentFrom(lines, first);
  const end = first + opening.length;
  const isOwn = !symbols.some(({ line }) => line === end + 1) || symbols.length === 1;
  const own = isOwn ? sentenceOf(opening) : '';
  if (own) return own;

  const tops = symbols.filter(({ parent, kind }) => parent === undefined && kind !== 'variable');
  const [largest] = tops.sort((a, b) => b.end - b.line - (a.end - a.line));
  if (!largest) return '';
  let above = largest.line - 1;
  while (above > 0 && /^\s*(@|#?\[)/.test(lines[above - 1] ?? '')) above--;
  while (above > 0 && COMMENT_MARK.test(lines[above - 1] ?? '')) above--;
  const isDocstring = /^\s*r?("""|''')/.test(lines[largest.line] ?? '');
  return sentenceOf(commentFrom(lines, isDocstring ? largest.line : above));
}

export function entryReason(file: string, text: string, symbols: SymbolFacts[]): string | undefined {
  if (isPeripheral(file)) return undefined;
  const name = baseName(file);
  if (text.startsWith('#!')) return 'a script';
  if (name === '__main__.py' || /^if __name__ == ["']__main__/m.test(text)) return 'runs as __main__';
  if (symbols.some((symbol) => symbol.kind === 'function' && /^[mM]ain$/.test(symbol.name))) return 'defines main';
  if (/^(main|cli|server|manage|wsgi|asgi)\.\w+$/.test(name)) return 'by its name';
  return /^(src\/|lib\/)?(index|app|lib)\.\w+$|^(src\/)?\w+\/__init__\.py$/.test(file) ? 'the top module' : undefined;
}

/** The lines of the comment that starts at an index, without their marks. */
function commentFrom(lines: string[], start: number): string[] {
  const head = lines[start] ?? '';
  if (!COMMENT_MARK.test(head)) return [];
  const closer = /^\s*r?("""|''')/.exec(head)?.[1] ?? (/^\s*\/\*/.test(head) ? '*/' : undefined);
  const comment: string[] = [];
  for (const line of lines.slice(start, start + MAX_COMMENT_LINES)) {
    if (!closer && !COMMENT_MARK.test(line)) break;
    const rest = comment.length && closer && line.trim().startsWith(closer) ? closer : line.replace(COMMENT_MARK, '');
    comment.push(closer ? (rest.split(closer)[0] ?? '') : rest);
    if (closer && rest.includes(closer)) break;
  }
  return comment;
}

function sentenceOf(comment: string[]): string {
  const text = comment.join('\n');
  if (NOT_ABOUT_THE_CODE.test(text)) return '';
  const paragraphs = text.replace(/<\/?\w+>|\{@\w+ |^\s*[-=~*/]{3,}\s*$/gm, '').split(/\n\s*\n|\n\s*(?=@)/);
  const paragraph = paragraphs.find((one) => /\p{L}+\s+\p{L}/u.test(one) && !one.trim().startsWith('@')) ?? '';
  return oneLine(/^.*?[.!?](?=\s|$)/s.exec(paragraph)?.[0] ?? paragraph, MAX_SUMMARY);
}

function firstParagraph(lines: string[]): string {
  const paragraphs = lines
    .slice(0, 80)
    .join('\n')
    .split(/\n\s*\n/);
  const prose = paragraphs.find((one) => /^[\p{L}*_>]/u.test(one) && !/\n[-=~]{3}/.test(one) && one.length > 20) ?? '';
  return oneLine(prose.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/[*`>]/g, ''), 2 * MAX_SUMMARY);
}
