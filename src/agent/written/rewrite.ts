// Gives one written definition the file's indentation, and what the model was not shown or left out.

import { indentOf, indentUnit, shifted, widthOf } from '../../services/text/indentation.ts';
import { isFilled } from './blocks.ts';
import { linesAt, type Splice, spliced } from './draft.ts';
import { wordsOf } from './likeness.ts';
import type { Part, Source } from './parts.ts';
import { filledIn, isComment, isPlaceholder } from './placeholders.ts';

export interface Located {
  source: Source;
  part: Part;
}

interface Shift {
  /** An indent in the block, and what it is to be in the file. */
  from: string;
  to: string;
  model: string;
  file: string;
}

const MODIFIER = /^(export default |export |pub(\(\w+\))? |public |protected |private )/;
const BOUND_FUNCTION = /^\s*(?:[\w$]+\.[\w$.]+ *=|[\w$]+:) */;
const EXPORT_LIST = /^(module\.exports|__all__)$/;

export function reindented(lines: string[], shift: Shift, isQuoted: (index: number) => boolean): string[] {
  if (shift.from === shift.to && shift.model === shift.file) return lines;
  return lines.map((line, index) => {
    if (isQuoted(index)) return line;
    if (!isFilled(line)) return '';
    return shifted(shift.to, widthOf(line) - widthOf(shift.from), shift) + line.trimStart();
  });
}

export function indentAt({ source, part }: Located): string {
  return indentOf(source.lines[part.head - 1] ?? '');
}

/** The smallest step into a definition. The commonest one may be that of its continued lines. */
function stepOf(located: Located): string | undefined {
  const { source, part } = located;
  const base = indentAt(located);
  const code = linesAt(source.lines, part).filter(
    (line, at) => /^\s*[^\s*]/.test(line) && !source.quoted.has(part.line + at),
  );
  const deeper = code.map(indentOf).filter((indent) => indent.length > base.length);
  return deeper.sort((a, b) => widthOf(a) - widthOf(b))[0]?.slice(base.length);
}

/** A written part from its comments on, at an indent of the file. */
export function movedTo(written: Located, to: string, unit: string | undefined): string[] {
  const { source, part } = written;
  const model = stepOf(written) ?? unit ?? '    ';
  const lines = source.lines.slice(part.top - 1, part.end);
  const shift = { from: indentAt(written), to, model, file: unit ?? model };
  // Some models drop the indentation of the first line alone.
  const last = lines.at(-1) ?? '';
  const isRagged = /^\s*(\}|end$)/.test(last)
    ? indentOf(last) === to
    : model === to + unit && indentUnit(lines.slice(1)) === unit;
  if (to && !shift.from && isRagged)
    return lines.map((line, at) => (at > part.head - part.top ? line : to + line.trimStart()));
  return reindented(lines, shift, (at) => source.quoted.has(part.top + at));
}

export function unitOf(source: Source): string | undefined {
  const steps = source.parts.filter((part) => part.kind === 'function').map((part) => stepOf({ source, part }));
  return steps.find(Boolean) ?? indentUnit(source.lines);
}

/** It has a signature, and nothing but placeholders for a body. */
export function isStub({ source, part }: Located): boolean {
  const body = source.lines
    .slice(part.doc?.end ?? part.head, part.end)
    .filter((line) => !/^\s*(\{|\};?|end)?\s*$/.test(line));
  if (part.head === part.end)
    return /(: *(\.\.\.|pass)|\{ *(\.\.\.|\/\*.*\*\/) *\})\s*(#.*)?$/.test(source.lines[part.head - 1] ?? '');
  return body.length > 0 && body.every((line) => isComment(line) || isPlaceholder(line) || /^\s*pass\b/.test(line));
}

/** Any other comment above a definition is usually a remark on the change. */
export function isDocumented({ source, part }: Located): boolean {
  const comment = source.lines[part.top - 1] ?? '';
  return /^\s*(\/\*\*|\/\/\/)/.test(comment) || wordsOf(comment)[0] === part.name;
}

export function rewritten(old: Located, written: Located): Splice {
  const { part: was, source } = old;
  const { part } = written;
  const oldLines = linesAt(source.lines, was);
  if (EXPORT_LIST.test(was.name)) {
    const lines = withExports(oldLines, linesAt(written.source.lines, part));
    if (lines) return { line: was.line, end: was.end, lines };
  }
  const moved = movedTo(written, indentAt(old), stepOf(old) ?? unitOf(source));
  const head = part.head - part.top;
  moved[head] = withOldStart(source.lines[was.head - 1] ?? '', moved[head] ?? '');
  const ending = /[,;]$/.exec(oldLines.at(-1) ?? '')?.[0] ?? '';
  if (part.kind === 'function') moved.push((moved.pop() ?? '').replace(/\},?$/, `}${ending}`));

  const within = (line: number) => line - part.top + 1;
  const kept: Splice[] = [{ line: 1, end: part.line - part.top, lines: [] }];
  if (part.line === part.head)
    kept.push({ line: head + 1, end: head, lines: source.lines.slice(was.line - 1, was.head - 1) });
  const doc = was.doc ? linesAt(source.lines, was.doc) : [];
  if (doc.length && part.doc) kept.push({ line: within(part.doc.line), end: within(part.doc.end), lines: doc });
  else if (doc.length) {
    const [, signature, body] = /^(.*?\)[^:]*:) *(\S.*)$/.exec(moved[head] ?? '') ?? [];
    if (signature)
      kept.push({ line: head + 1, end: head + 1, lines: [signature, ...doc, indentOf(doc[0] ?? '') + body] });
  }

  const added = isDocumented(written) && was.top === was.line ? moved.slice(0, part.line - part.top) : [];
  return { line: was.line, end: was.end, lines: [...added, ...filledIn(oldLines, spliced(moved, kept))] };
}

/** Keeps the `export`, the `exports.f =` or Go's `const` that makes the definition what it is in the file. */
function withOldStart(old: string, line: string): string {
  const [indent, text] = [indentOf(line), line.trimStart()];
  const binding = BOUND_FUNCTION.exec(old)?.[0];
  if (binding && /^(async )?function\b/.test(text))
    return binding + (/function\*? *\(/.test(old) ? text.replace(/(function\*?) *[\w$]* *\(/, '$1 (') : text);
  const declared = /^(const|var|let) +[\w$]+ *= */;
  if (binding && declared.test(text)) return binding + text.replace(declared, '');
  if (/^(const|var) /.test(text) && wordsOf(old)[0] === wordsOf(text)[1]) return indent + text.replace(/^\w+ /, '');
  const keyword = /^(const|var) /.exec(old)?.[0];
  if (keyword && wordsOf(old)[1] === wordsOf(text)[0]) return keyword + text;
  const modifier = MODIFIER.exec(old.trimStart())?.[0] ?? '';
  return MODIFIER.test(text) ? line : indent + modifier + text;
}

/** Adds the written names to a list of exports, as a model lists only those that it knows of. */
function withExports(old: string[], written: string[]): string[] | undefined {
  const list = /^([^=]*= *[[{(]\s*)([^[\]{}()]*?)(,?\s*[\]})];?)$/;
  const [, open, items = '', close] = list.exec(old.join('\n')) ?? [];
  const wanted = list.exec(written.join('\n'))?.[2];
  if (!open || wanted === undefined) return undefined;
  const known = new Set(wordsOf(items));
  const added = wanted.split(',').filter((item) => wordsOf(item).some((word) => !known.has(word)) && !isComment(item));
  const separator = `,${/\n\s*$/.exec(open)?.[0] ?? ' '}`;
  return (open + [items, ...added.map((item) => item.trim())].filter(Boolean).join(separator) + close).split('\n');
}
