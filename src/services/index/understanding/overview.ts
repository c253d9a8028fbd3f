// What a project and its folders are, worked out from the index with no model.

import { baseName, joined, parentOf } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { derived } from '../derived.ts';
import type { Manifest } from '../facts/description.ts';
import { type CodeNode, childrenOf, filesUnder } from '../graph/nodes.ts';
import { fileGraph } from './file-graph.ts';

export interface Entry {
  /** A folder's ends in `/`. */
  path: string;
  files: number;
  summary: string;
}

export interface Overview {
  /** From the README; or, once it has been asked for, by a model. */
  about: string;
  languages: [name: string, files: number][];
  entryPoints: [file: string, reason: string][];
  folders: Entry[];
  /** The files that most others use. */
  central: Entry[];
}

const MAX_ENTRY_POINTS = 8;
const MAX_FOLDERS = 16;
const MAX_CENTRAL = 8;
const NAMES_IN_SUMMARY = 5;
const FRONT_FILE = /^(readme|__init__|index|mod|lib|doc|package-info)(\.|$)/i;

export function overviewOf(sql: Sql): Overview {
  const overview = derived<Overview>(sql, 'overview', () => {
    const central = fileGraph(sql).files.filter(({ dependents, lines }) => dependents > 0 && lines > 2);
    central.sort((a, b) => b.dependents * Math.log(b.lines) - a.dependents * Math.log(a.lines));
    const readme = sql.column<string>(
      "SELECT summary FROM files WHERE path LIKE 'readme%' AND summary != '' ORDER BY path",
    );
    return {
      about: readme[0] ?? '',
      languages: sql.tuples(
        'SELECT language, count(*) FROM files WHERE language IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1',
      ),
      entryPoints: entryPointsOf(sql),
      folders: mainFolders(sql),
      central: central.slice(0, MAX_CENTRAL).flatMap(({ path }) => entriesIn(sql, path)),
    };
  });
  return { ...overview, about: sql.column<string>("SELECT text FROM notes WHERE name = 'about'")[0] ?? overview.about };
}

export function setAbout(sql: Sql, text: string): void {
  sql.run("INSERT OR REPLACE INTO notes VALUES ('about', ?)", text);
}

/** A folder's files and subfolders, each with what it is for. For a file, that file alone. */
export function entriesIn(sql: Sql, folder: string): Entry[] {
  const groups = new Map<string, CodeNode[]>();
  for (const file of filesUnder(sql, folder)) {
    const slash = file.file.indexOf('/', folder.length + 1);
    const path = slash < 0 ? file.file : file.file.slice(0, slash + 1);
    const group = groups.get(path);
    if (group) group.push(file);
    else groups.set(path, [file]);
  }
  return [...groups].map(([path, files]) => ({
    path,
    files: files.length,
    summary: path.endsWith('/') ? folderSummary(path.slice(0, -1), files) : fileSummary(sql, files[0] as CodeNode),
  }));
}

/** Its author's words, or else its largest definitions. */
function fileSummary(sql: Sql, file: CodeNode): string {
  if (file.signature) return file.signature;
  const symbols = childrenOf(sql, file).sort((a, b) => b.end - b.line - (a.end - a.line));
  return [...new Set(symbols.map(({ name }) => name))].slice(0, NAMES_IN_SUMMARY).join(', ');
}

/** What its README or front module says, or else its largest parts. */
function folderSummary(folder: string, files: CodeNode[]): string {
  const front = files.find(
    ({ file, signature }) => signature && parentOf(file) === folder && FRONT_FILE.test(baseName(file)),
  );
  if (front) return front.signature;
  const sizes = new Map<string, number>();
  for (const { file, end } of files) {
    const part = file.slice(folder.length + 1).replace(/(.)[./].*/, '$1');
    if (!FRONT_FILE.test(part)) sizes.set(part, (sizes.get(part) ?? 0) + end);
  }
  return [...sizes]
    .sort((a, b) => b[1] - a[1])
    .slice(0, NAMES_IN_SUMMARY)
    .map(([part]) => part)
    .join(', ');
}

/** The top folders, with one that holds most of the project opened up. */
function mainFolders(sql: Sql): Entry[] {
  const foldersIn = (folder: string) => entriesIn(sql, folder).filter(({ path }) => path.endsWith('/'));
  const total = sql.count('SELECT count(*) FROM files WHERE skipped IS NULL');
  const opened = (entry: Entry): Entry[] => {
    const isSource = /^(src|lib|packages|crates)\/$/.test(entry.path);
    const inner = entry.files > total / 2 || isSource ? foldersIn(entry.path.slice(0, -1)) : [];
    const inInner = inner.reduce((sum, { files }) => sum + files, 0);
    if (inner.length === 0) return [entry];
    return [
      ...(inInner < entry.files / 2 ? [entry] : []),
      ...inner.flatMap(inner.length > 1 ? (one) => [one] : opened),
    ];
  };
  const largest = foldersIn('')
    .flatMap(opened)
    .sort((a, b) => b.files - a.files)
    .slice(0, MAX_FOLDERS);
  return largest.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function entryPointsOf(sql: Sql): [string, string][] {
  const manifests = sql.tuples<[string, string]>(
    "SELECT path, json FROM files JOIN facts ON file = id WHERE path = 'package.json' OR path LIKE '%/package.json' ORDER BY path",
  );
  const declared = manifests.flatMap(([path, json]) =>
    ((JSON.parse(json) as Manifest).programs ?? []).map((program): [string, string] => [
      joined(parentOf(path), program),
      `named in ${path}`,
    ]),
  );
  const present = declared.filter(([file]) => sql.one('SELECT 1 FROM files WHERE path = ? AND skipped IS NULL', file));
  const found = sql.tuples<[string, string]>('SELECT path, entry FROM files WHERE entry IS NOT NULL ORDER BY path');
  const rank = ([file, reason]: [string, string]) => file.split('/').length + (/named|main$/.test(reason) ? 0 : 1);
  return [...new Map([...found, ...present])].sort((a, b) => rank(a) - rank(b)).slice(0, MAX_ENTRY_POINTS);
}
