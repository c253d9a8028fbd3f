import { hunksBetween } from '../../../services/text/diff.ts';
import { indentOf } from '../../../services/text/indentation.ts';
import { linesOf } from '../../../services/text/wording.ts';

const OPENS_BLOCK = /[{:]\s*$/;
const OPENS_BODY = /\).*[{:]\s*$/;
const OPENS_TYPE = /\b(class|interface|struct|enum|object|record|trait|impl|type|namespace|module)\b/;
const MAY_DEFINE = /[{:(,]\s*$|=>|\b(def|function|fn|func|fun|lambda|class)\b|\)\s*\{/;
const MAX_LOOK_BACK = 300;
/** On a longer line the patterns could take long. */
const MAX_LINE = 500;

/** True when an edit plainly changes only statements inside functions, which spares parsing both versions. */
export function changesOnlyStatements(before: string, after: string): boolean {
  const [old, now] = [linesOf(before), linesOf(after)];
  const areStatements = (lines: string[], start: number, size: number) =>
    lines
      .slice(start, start + size)
      .every((line, offset) => !line.trim() || (!MAY_DEFINE.test(line) && isInBody(lines, start + offset)));
  return hunksBetween(old, now).every(
    (hunk) => areStatements(old, hunk.old, hunk.removed) && areStatements(now, hunk.at, hunk.added),
  );
}

/** Goes by the lines above it that are less indented. */
function isInBody(lines: string[], index: number): boolean {
  let depth = indentOf(lines[index] ?? '').length;
  for (let above = index - 1; above >= Math.max(0, index - MAX_LOOK_BACK) && depth > 0; above--) {
    const line = lines[above] ?? '';
    if (!line.trim() || indentOf(line).length >= depth) continue;
    if (line.length > MAX_LINE || !OPENS_BLOCK.test(line) || OPENS_TYPE.test(line)) return false;
    if (OPENS_BODY.test(line)) return true;
    depth = indentOf(line).length;
  }
  return false;
}
