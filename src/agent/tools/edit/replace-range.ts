// Puts new text into a file in the file's own indentation and line endings.

import { alignLines } from '../../../services/text/diff.ts';
import { indentOf, indentUnit, shifted, widthOf } from '../../../services/text/indentation.ts';
import { joinLike, lineEndingOf } from '../../../services/text/line-endings.ts';
import type { Range } from './find-match.ts';

interface Edit {
  wanted: string;
  replacement: string;
  loose: boolean;
}

/** A line of old_text, with the line of the file that it matched. */
interface Anchor {
  written: string;
  real: string;
}

const CONTINUES_OUTER_BLOCK = /^\s*([}\])]|(else|elif|elsif|except|finally|catch|case|default|end|when)\b|<\/)/;
/** In characters: a line or two. */
const NEARBY = 80;
const OPENS_BLOCK = /[:{[(]\s*$/;

export function replaceRange(text: string, match: Range, edit: Edit): string {
  const fileLines = text.split(/\r?\n/, 4000);
  const lineStart = (at: number) => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
  const literal = edit.replacement.split(/\r?\n/);
  const body = trimmedRange(text, match);
  const lead = text.slice(lineStart(body.start), body.start);
  const around = text.slice(lineStart(Math.max(0, match.start - NEARBY)), match.end + NEARBY);
  if (!edit.loose && !needsIndenting(edit, lead, around, indentUnit(fileLines)))
    return splice(text, match, dropsLineEnd(edit, lead) ? [...literal, ''] : literal);

  // From here the edit is one of whole lines: the blank lines that old_text starts and ends with are set aside.
  const wanted = edit.wanted.split(/\r?\n/);
  const lines = withoutMargins(literal, wanted);
  const startsLine = !lead.trim();
  const range = { start: startsLine ? lineStart(body.start) : body.start, end: body.end };
  if (lines.every((line) => !line.trim())) return removeLines(text, range, startsLine && edit.wanted.endsWith('\n'));

  const real = text.slice(lineStart(body.start), body.end).split(/\r?\n/);
  // new_text may have the file's indentation even though old_text did not.
  const startsRight = widthOf(lines.find((line) => line.trim()) ?? '') === widthOf(real[0] ?? '');
  const oldStartsRight = widthOf(wanted.find((line) => line.trim()) ?? '') === widthOf(real[0] ?? '');
  const written = startsRight && !oldStartsRight ? real : wanted;
  const anchors = anchorsOf(written, real);
  const model = indentUnit(written) ?? indentUnit(lines) ?? indentUnit(fileLines) ?? '    ';
  const indented = reindent(lines, anchors, { model, file: indentUnit(fileLines) ?? model });
  if (!startsLine) indented[0] = lines[0]?.trimStart() ?? '';
  // What follows the match on its last line, trailing spaces included, is still there.
  indented.push((indented.pop() ?? '').trimEnd());
  return splice(text, range, indented);
}

function trimmedRange(text: string, { start, end }: Range): Range {
  const matched = text.slice(start, end);
  return { start: end - matched.trimStart().length, end: start + matched.trimEnd().length };
}

/** An exact match usually shows that the model knows the indentation; these are the cases where it does not. */
function needsIndenting(edit: Edit, lead: string, around: string, fileUnit?: string): boolean {
  const { wanted, replacement } = edit;
  const [first = '', ...rest] = replacement.split(/\r?\n/);
  if (fileUnit && isOfWrongKind(edit, around, fileUnit)) return true;

  // The rest concern an old_text that starts without all of its line's indentation.
  if (lead.trim() || /^\r?\n/.test(wanted) || widthOf(wanted) >= widthOf(lead)) return false;
  if (widthOf(first) === widthOf(lead) || (replacement === '' && wanted.endsWith('\n'))) return true;
  const [second] = rest;
  if (wanted.trim().includes('\n') || !second?.trim()) return false;
  if (OPENS_BLOCK.test(first)) return widthOf(second) <= widthOf(lead);
  return widthOf(second) === widthOf(first) && widthOf(second) < widthOf(lead) && !CONTINUES_OUTER_BLOCK.test(second);
}

/** Tabs for spaces, or spaces for tabs. A Makefile has both, and so has a raw string in Go. */
function isOfWrongKind({ wanted, replacement }: Edit, around: string, fileUnit: string): boolean {
  const usesTabs = (lines: string) => /^\t/m.test(lines);
  const unindented = (lines: string) => lines.replace(/^[ \t]+/gm, '');
  if (unindented(wanted) === unindented(replacement)) return false;
  if (fileUnit !== '\t') return usesTabs(replacement) && !usesTabs(around);
  const isOnPurpose = /^ /m.test(wanted) || /^[^`\n]*`[^`\n]*$/m.test(replacement);
  return !isOnPurpose && /^ {2,}[^ *]/m.test(replacement);
}

/** Whole lines are replaced, and the next would join the last. That is meant only if it is all that the edit does. */
function dropsLineEnd({ wanted, replacement }: Edit, lead: string): boolean {
  const isWholeLines = !lead.trim() && wanted.endsWith('\n');
  return (
    isWholeLines &&
    replacement.trim() !== '' &&
    !/\n[ \t]*$/.test(replacement) &&
    replacement.trimEnd() !== wanted.trimEnd()
  );
}

function withoutMargins(lines: string[], wanted: string[]): string[] {
  const blankRun = (list: string[]) =>
    Math.max(
      0,
      list.findIndex((line) => line.trim()),
    );
  const leading = Math.min(blankRun(lines), blankRun(wanted));
  const trailing = Math.min(blankRun(lines.toReversed()), blankRun(wanted.toReversed()));
  return lines.slice(leading, lines.length - trailing);
}

function anchorsOf(wanted: string[], real: string[]): Anchor[] {
  const written = wanted.filter((line) => line.trim());
  const matched = real.filter((line) => line.trim());
  // When the lines were wrapped differently, only the first ones correspond.
  const paired = written.length === matched.length ? written : written.slice(0, 1);
  return paired.map((line, index) => ({ written: line, real: matched[index] ?? '' }));
}

function reindent(lines: string[], anchors: Anchor[], units: { model: string; file: string }): string[] {
  const filled = lines.filter((line) => line.trim());
  const origins = alignLines(
    anchors.map((anchor) => anchor.written.trim()),
    filled.map((line) => line.trim()),
  );
  const [first] = anchors;
  if (!first) return lines;

  let position = 0;
  return lines.map((line, index) => {
    if (!line.trim()) return '';
    const anchor = anchors[origins[position++] ?? 0] ?? first;
    const isSameLine = line.trim() === anchor.written.trim() && line.trim() === anchor.real.trim();
    if (isSameLine && widthOf(line) === widthOf(anchor.written)) return anchor.real;
    // A line added after one that opens a block belongs inside it, even if the model indents nothing.
    const previous = lines[index - 1] ?? '';
    const entersBlock = previous.trim() === anchor.written.trim() && OPENS_BLOCK.test(previous);
    const inner = anchors[anchors.indexOf(anchor) + 1];
    const guide = entersBlock && inner && widthOf(inner.written) === widthOf(line) ? inner : anchor;
    return indentFor(line, guide, anchors, units) + line.trimStart();
  });
}

function indentFor(line: string, guide: Anchor, anchors: Anchor[], units: { model: string; file: string }): string {
  const peers = [guide, ...anchors].filter((anchor) => widthOf(anchor.written) === widthOf(line));
  const [peer] = peers;
  const agreed = peers.every((other) => indentOf(other.real) === indentOf(peer?.real ?? ''));
  if (peer && (peer === guide || agreed)) return indentOf(peer.real);
  return shifted(indentOf(guide.real), widthOf(line) - widthOf(guide.written), units);
}

function removeLines(text: string, { start, end }: Range, withEnding: boolean): string {
  const rest = text.slice(end);
  return text.slice(0, start) + (withEnding ? rest.replace(/^[ \t]*\r?\n/, '') : rest);
}

function splice(text: string, { start, end }: Range, lines: string[]): string {
  const following = /\r?\n/.exec(text.slice(end))?.[0] ?? lineEndingOf(text);
  return text.slice(0, start) + joinLike(text.slice(start, end), lines, following) + text.slice(end);
}
