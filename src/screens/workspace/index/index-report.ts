// What the Index view lists.
import type { ProjectIndex } from '../../../services/index/project-index.ts';
import type { Dependency } from '../../../services/index/understanding/dependencies.ts';
import type { Entry } from '../../../services/index/understanding/overview.ts';
import type { Status } from '../../../services/index/understanding/status.ts';
import { callsLine, countsLine } from '../../../services/index/understanding/wording.ts';
import type { Subject } from '../../../services/index/views/view.ts';
import { count, grouped } from '../../../services/text/wording.ts';
import { type Line, label, span } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { gauge } from '../../widgets/gauge.ts';
import { hintFor } from '../keymap.ts';

export interface Item {
  /** Tells it from its siblings, so that it stays open when the report is made again. */
  key: string;
  line: Line;
  /** It is wrapped, not cut. */
  isProse?: boolean;
  subject?: Subject;
  children?: () => Item[] | Promise<Item[]>;
  startsOpen?: boolean;
}

const GAUGE_WIDTH = 12;
const LEADING_COMMUNITIES = 10;

export async function indexReport(index: ProjectIndex, vectors: string): Promise<Item[]> {
  const [status, overview, communities, roots] = await Promise.all([
    index.ask('status'),
    index.ask('overview'),
    index.ask('communities'),
    index.ask('dependencies'),
  ]);
  const sources = overview.languages.reduce((sum, [, files]) => sum + files, 0);
  const longest = Math.max(...overview.languages.map(([name]) => name.length));
  const languages = overview.languages.map(([name, files]) => ({
    key: name,
    line: [
      span(name.padEnd(longest + 2)),
      span(gauge(files / sources, GAUGE_WIDTH), theme.accent),
      note(count(files, 'file')),
    ],
  }));
  const about =
    overview.about || `There is no README. ${hintFor('regenerateOverview')} has the model describe the project.`;
  const groups = communities.map(
    ({ name, files }): Item => ({
      key: name,
      line: [label(name, theme.keyword), note(count(files.length, 'file'))],
      subject: { level: 'community', name },
      children: () => files.map((file) => fileItem(file)),
    }),
  );
  const others = groups.slice(LEADING_COMMUNITIES);
  const more = others.length ? [{ key: '+', line: [span(`${others.length} more`)], children: () => others }] : [];

  return [
    prose(`${countsLine(status)}, ${vectors}`),
    prose(callsLine(status), theme.faint),
    ...section('Overview', [prose(about), ...overview.folders.map((entry) => entryItem(index, entry))]),
    ...section('Languages', languages),
    ...section(
      'Entry points',
      overview.entryPoints.map(([file, reason]) => fileItem(file, reason)),
    ),
    ...section('Communities', [...groups.slice(0, LEADING_COMMUNITIES), ...more]),
    ...section(
      'Dependencies',
      roots.map((root) => dependencyItem(index, root, [])),
    ),
    ...section('Skipped', status.skipped.map(skippedItem)),
  ];
}

function section(name: string, items: Item[]): Item[] {
  return items.length ? [{ key: name, line: [span(name, theme.strong)], children: () => items, startsOpen: true }] : [];
}

function prose(text: string, style = ''): Item {
  return { key: text, line: [label(text, style)], isProse: true };
}

function note(text: string) {
  return label(text && `  ${text}`, theme.faint);
}

function fileItem(path: string, detail = ''): Item {
  return { key: path, line: [label(path), note(detail)], subject: { level: 'file', path } };
}

function entryItem(index: ProjectIndex, { path, files, summary }: Entry): Item {
  if (!path.endsWith('/')) return fileItem(path, summary);
  const folder = path.slice(0, -1);
  return {
    key: path,
    line: [label(path, theme.name), note(`${grouped(files)}  ${summary}`)],
    subject: { level: 'folder', path: folder },
    children: async () => (await index.ask('entriesIn', folder)).map((entry) => entryItem(index, entry)),
  };
}

function dependencyItem(index: ProjectIndex, { path, uses }: Dependency, above: string[]): Item {
  if (above.includes(path)) return fileItem(path, 'a cycle');
  const children = async () =>
    (await index.ask('dependencies', path)).map((used) => dependencyItem(index, used, [...above, path]));
  return uses ? { ...fileItem(path, `uses ${grouped(uses)}`), children } : fileItem(path);
}

function skippedItem({ reason, count: total, paths }: Status['skipped'][number]): Item {
  const rest = total > paths.length ? [`and ${grouped(total - paths.length)} more`] : [];
  return {
    key: reason,
    line: [span(reason), note(grouped(total))],
    children: () => [...paths, ...rest].map((path) => ({ key: path, line: [label(path)] })),
  };
}
