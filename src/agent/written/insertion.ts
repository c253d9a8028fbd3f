// Chooses where a new definition or constant goes.

import { Failure } from '../../services/errors.ts';
import type { Place } from './change.ts';
import { linesAt, type Splice } from './draft.ts';
import { wordsOf } from './likeness.ts';
import { allParts, isDefinition, type Part, type Source } from './parts.ts';
import { isPlaceholder } from './placeholders.ts';
import { indentAt, isDocumented, type Located, movedTo, unitOf } from './rewrite.ts';

interface Destination {
  file: string;
  target: Source;
  block: Source;
  places: Place[];
}

const CLOSING = /^(if __name__|module\.exports\b|export (default \w+;?$|\{)|if \(require\.main|#\[cfg\(test)/;
const TAKES_SELF = /\(\s*(&(mut )?|mut )?(self|cls)\b|^\s*@staticmethod/;
const USES_THIS = /\bthis\b|^\s*(public|override|protected) /;

/** A function that was written outside any class, but can only be inside one. */
export function isMethod(file: string, block: Source, part: Part): boolean {
  const text = linesAt(block.lines, part).join('\n');
  if (part.kind !== 'function' || part.owner) return false;
  if (/\.(py|rs)$/.test(file)) return TAKES_SELF.test(text);
  if (block.isMembers || /\.(java|cs|rb)$/.test(file)) return true;
  return /\.(kt|php|cc|cpp|h|hpp)$/.test(file) && USES_THIS.test(text);
}

export function insertionOf(destination: Destination, part: Part, within?: Part): Splice {
  const { file, target, block, places } = destination;
  const home = within ?? (isMethod(file, block, part) ? classFor(destination, part) : undefined);
  const siblings = home?.members ?? target.parts;
  const unit = unitOf(target);
  const outer = home ? indentAt({ source: target, part: home }) + (unit ?? '    ') : '';
  const neighbour = home && siblings.find((one) => one.name);
  const written = { source: block, part };
  const lines = movedTo(written, neighbour ? indentAt({ source: target, part: neighbour }) : outer, unit).filter(
    (_, at) => isWorthKeeping(written, part.top + at),
  );

  const gap = !home && file.endsWith('.py') ? ['', ''] : [''];
  const after = predecessor(target, siblings, written, places[0], home);
  if (!after) {
    const line = siblings[0]?.top ?? home?.end ?? target.lines.length + 1;
    if (home && line === home.head) throw new Failure(`Write the whole of ${home.name}.`);
    return { line, end: line - 1, lines: siblings.length ? [...lines, ...gap] : lines };
  }
  // Go's `const (…)` has to be left first.
  const isGrouped = !home && target.lines.slice(after.end).find((line) => /^\S/.test(line)) === ')';
  const end = isGrouped ? target.lines.indexOf(')', after.end) + 1 : after.end;
  const valueGap = after.kind === 'value' && !isGrouped ? [] : [''];
  return { line: end + 1, end, lines: [...(part.kind === 'value' ? valueGap : gap), ...lines] };
}

/** Python's `...` is code: it may be all that a body holds. */
function isWorthKeeping(written: Located, number: number): boolean {
  const { source, part } = written;
  const line = source.lines[number - 1] ?? '';
  if (number < part.line) return isDocumented(written);
  return source.quoted.has(number) || !isPlaceholder(line) || (part.doc !== undefined && line.trim() === '...');
}

/** A constant goes above the definitions unless it needs one, and a definition below the one that was shown. */
function predecessor(target: Source, siblings: Part[], { source, part }: Located, place?: Place, home?: Part) {
  const isClosing = (one: Part) => CLOSING.test(target.lines[one.line - 1] ?? '') && one.kind !== 'function';
  const body = siblings.slice(0, siblings.findLastIndex((one) => !isClosing(one)) + 1);
  const definitions = body.filter(isDefinition);
  const words = wordsOf(linesAt(source.lines, part).join('\n'));
  if (part.kind !== 'function' && definitions.some(({ name }) => words.includes(name))) return body.at(-1);
  if (part.kind === 'value' && !words.includes('exports')) {
    const above = body.filter((one) => one.end < (definitions[0]?.line ?? Infinity));
    return above.findLast((one) => one.kind !== 'other' || one.line === home?.doc?.line);
  }
  return definitions.findLast((one) => place && one.line <= place.end && one.end >= place.line) ?? body.at(-1);
}

function classFor({ file, target, places: [place] }: Destination, method: Part): Part | undefined {
  const all = allParts(target.parts).filter((part) => part.kind === 'class');
  const withMethods = all.filter((part) => part.members.some((member) => member.kind === 'function'));
  const classes = withMethods.length ? withMethods : all;
  const shown = all.findLast((part) => place && part.line <= place.line && part.end >= place.end);
  const only = classes.length === 1 ? classes[0] : undefined;
  // In Ruby a method may as well stand alone.
  if (file.endsWith('.rb')) return place ? shown : only;
  if (shown || only) return shown ?? only;
  throw new Failure(`It is not clear which class ${method.name} belongs to. Write it inside its class.`);
}
