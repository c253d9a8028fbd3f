// For the user: which definitions an edit changes, and what a change to them can reach.
import { isTest } from '../../../services/index/file-kinds.ts';
import type { Broken } from '../../../services/index/graph/broken-symbols.ts';
import { qualifiedName } from '../../../services/index/graph/names.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import type { ProjectIndex } from '../../../services/index/project-index.ts';
import { doubtLines, impactSections, reachLine } from '../../../services/index/understanding/wording.ts';
import { hunksBetween } from '../../../services/text/diff.ts';
import { indentOf } from '../../../services/text/indentation.ts';
import { linesOf } from '../../../services/text/wording.ts';
import type { Reach } from '../../events.ts';
import type { SourceChange } from '../tool.ts';

const MAX_NAMES = 3;
const MAX_LISTED = 25;

/** Undefined for a file that is not indexed, and for an edit outside every definition. */
export async function reachOf(change: SourceChange, broken: Broken[], index: ProjectIndex): Promise<Reach | undefined> {
  const file = await index.ask('file', change.file);
  if (!file) return undefined;
  const changed = change.after ? await changedIn(file, change, index) : [file];
  if (changed.length === 0) return undefined;

  const impact = await index.ask('impact', changed);
  const names = changed.map((node) => {
    const name = qualifiedName(node);
    const breakage = broken.find((one) => one.name === name);
    return breakage ? `${name} (${breakage.signature ? 'new signature' : 'removed'})` : name;
  });
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  const symbols = impact.symbols.filter(({ node }) => !isTest(node.file));
  const sections = impactSections({ ...impact, symbols }).filter(([, lines]) => lines.length);
  return {
    changes: change.after ? names.slice(0, MAX_NAMES).join(', ') + more : undefined,
    reaches: reachLine(impact, !change.after),
    details: [
      ...listed('Changes', more ? names : []),
      ...sections.flatMap(([heading, lines]) => listed(heading, lines)),
      ...doubtLines(impact),
    ],
  };
}

async function changedIn(file: CodeNode, change: SourceChange, index: ProjectIndex): Promise<CodeNode[]> {
  const [before, after] = [linesOf(change.before), linesOf(change.after)];
  const symbols = await index.ask('symbolsIn', file);
  const ranges = hunksBetween(before, after).map(({ old, removed, at }): [number, number] => {
    // Lines that are only added change a definition if they fall inside it, or extend it by their indentation.
    const depth = indentOf(after[at] ?? '').length;
    const extended = symbols.some(
      ({ kind, line, end }) => kind === 'function' && end === old && indentOf(before[line - 1] ?? '').length < depth,
    );
    return removed === 0 && extended ? [old, old] : [old + 1, old + removed];
  });
  return index.ask('touched', file, ranges);
}

function listed(heading: string, lines: string[]): string[] {
  const shown =
    lines.length > MAX_LISTED ? [...lines.slice(0, MAX_LISTED), `and ${lines.length - MAX_LISTED} more`] : lines;
  return lines.length ? [`${heading}:`, ...shown.map((line) => `  ${line}`)] : [];
}
