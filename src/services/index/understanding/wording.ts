// The index's knowledge as lines of text, the most important first, so that a small window can take the start.
import { count, grouped } from '../../text/wording.ts';
import { isTest } from '../file-kinds.ts';
import type { Impact, Reached } from '../graph/impact.ts';
import { placeOf } from '../graph/names.ts';
import type { Community } from './communities.ts';
import type { Entry, Overview } from './overview.ts';
import type { Status } from './status.ts';

const LEADING_FILES = 4;
const LEADING_USES = 3;

export function overviewLines(name: string, { about, languages, entryPoints, folders, central }: Overview): string[] {
  const counted = languages.map(([language, files]) => `${language} (${count(files, 'file')})`);
  return [
    about ? `${name}: ${about}` : name,
    ...(counted.length ? [`Languages: ${counted.join(', ')}`] : []),
    ...(entryPoints.length ? [`Entry points: ${entryPoints.map(([file]) => file).join(', ')}`] : []),
    ...section('Folders', folders.map(entryLine)),
    ...section('Most used', central.map(entryLine)),
  ];
}

export function entryLine({ path, files, summary }: Entry): string {
  return `${path}${path.endsWith('/') ? ` (${grouped(files)})` : ''}${summary ? `: ${summary}` : ''}`;
}

export function communityLines(communities: Community[]): string[] {
  return communities.map(({ name, files, uses }) => {
    const used = uses.slice(0, LEADING_USES).map(([other]) => `[${communities[other]?.name}]`);
    return `[${name}] ${count(files.length, 'file')}: ${files.slice(0, LEADING_FILES).join(' ')}${used.length ? `; uses ${used.join(' ')}` : ''}`;
  });
}

export function countsLine({ files, symbols, chunks }: Status): string {
  return `${count(files, 'file')}, ${count(symbols, 'symbol')}, ${count(chunks, 'chunk')}`;
}

export function callsLine({ calls: { certain, uncertain } }: Status): string {
  const share = Math.round((100 * uncertain) / (certain + uncertain || 1));
  return `${count(certain, 'call')} resolved; ${grouped(uncertain)} (${share}%) uncertain or unresolved`;
}

/** A heading for each part of an impact, with its lines. */
export function impactSections({ symbols, files, tests }: Impact): [heading: string, lines: string[]][] {
  const marks = ({ hops, certain }: Reached) => `${hops > 1 ? ` (${hops} hops)` : ''}${certain ? '' : ' (uncertain)'}`;
  return [
    [count(symbols.length, 'caller'), symbols.map((one) => placeOf(one.node) + marks(one))],
    [count(files.length, 'dependent file'), files.map((one) => one.node.file + marks(one))],
    [count(tests.length, 'test file'), tests.map((one) => one.node.file + marks(one))],
  ];
}

/** What an answer leaves open. Empty when it leaves nothing. */
export function doubtLines({ unresolved, complete = true }: { unresolved: number; complete?: boolean }): string[] {
  const calls = `${count(unresolved, 'more call')} on receivers of unknown type may belong here.`;
  return [...(unresolved ? [calls] : []), ...(complete ? [] : ['There were too many callers to follow them all.'])];
}

function section(heading: string, lines: string[]): string[] {
  return lines.length ? [`${heading}:`, ...lines] : [];
}

/** Such as "2 callers, 1 test". */
export function reachLine({ symbols, files, tests }: Impact, byFiles = false): string {
  const callers = symbols.filter(({ node }) => !isTest(node.file)).length;
  const users = byFiles || (callers === 0 && files.length) ? count(files.length, 'file') : count(callers, 'caller');
  return `${users}, ${tests.length ? count(tests.length, 'test') : 'no test'}`;
}
