// For the model: the places that an edit has left using a signature or a name that is no longer there.
import { readTextFile } from '../../../services/files/text-file.ts';
import type { Broken } from '../../../services/index/graph/broken-symbols.ts';
import type { Use } from '../../../services/index/graph/uses.ts';
import { hunksBetween } from '../../../services/text/diff.ts';
import { linesOf, oneLine } from '../../../services/text/wording.ts';
import type { SourceChange, Workplace } from '../tool.ts';

const MAX_SITES = 12;
const MAX_SITE_CHARACTERS = 120;

/** Asked before the edit is made. It gives the uses that the edit does not rewrite, at the lines that they will have. */
export async function usesLeftBy(change: SourceChange, broken: Broken[], { index }: Workplace): Promise<Use[]> {
  const kept = new Set(broken.filter(({ signature }) => signature).map(({ name }) => name));
  const uses = await index.ask(
    'uses',
    change.file,
    broken.map(({ name }) => name),
  );
  const hunks = hunksBetween(linesOf(change.before), linesOf(change.after));
  return uses.flatMap((use) => {
    if (kept.has(use.of) && use.kind !== 'calls') return [];
    const hunk = use.file === change.file ? hunks.findLast(({ old }) => old < use.line) : undefined;
    if (!hunk) return [use];
    const past = use.line - hunk.old - hunk.removed;
    return past > 0 ? [{ ...use, line: hunk.at + hunk.added + past }] : [];
  });
}

/** Asked once the index knows the edit. Empty when nothing needs work. */
export async function looseEndLines(broken: Broken[], uses: Use[], { index, folder }: Workplace): Promise<string[]> {
  const gone = new Set(broken.filter(({ signature }) => !signature).map(({ name }) => name));
  const stranded = await index.ask(
    'stranded',
    uses.filter((use) => gone.has(use.of)),
  );
  const open = [...uses.filter((use) => !gone.has(use.of)), ...stranded];
  const sites = [...new Map(open.map((use) => [`${use.file}:${use.line}`, use])).values()];
  const shown = sites.sort((a, b) => Number(b.certain) - Number(a.certain)).slice(0, MAX_SITES);

  const siteLine = ({ file, line, certain }: Use) => {
    const text = linesOf(readTextFile(folder.resolve(file).real, file).text)[line - 1] ?? '';
    return `${file}:${line}${certain ? '' : ' (perhaps)'}: ${oneLine(text, MAX_SITE_CHARACTERS)}`;
  };
  const lines = broken.flatMap(({ name, signature }) => {
    const own = shown.filter((use) => use.of === name);
    const heading = signature
      ? `The signature of ${name} changed. Check these calls:`
      : `${name} is gone, but still used:`;
    return own.length ? [heading, ...own.map(siteLine)] : [];
  });
  return sites.length > shown.length ? [...lines, `[${sites.length - shown.length} more; grep finds them]`] : lines;
}
