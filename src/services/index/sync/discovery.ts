// Finds the files to index, and says of the others why they are left out.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../../errors.ts';
import { ENVIRONMENT_MARKS, IgnoreRules } from '../../files/ignore-rules.ts';
import { baseName, foldersAbove, parentOf } from '../../files/paths.ts';
import { hasSecretName } from '../../files/secrets.ts';
import { GitReader } from '../../git/git-reader.ts';
import { repositoryOf } from '../../git/repository.ts';
import { grouped } from '../../text/wording.ts';

export interface Found {
  /** A folder's ends in `/`. */
  path: string;
  skipped?: string;
  bytes?: number;
  /** Changes whenever the file does. Absent for a file so new that its next change might not alter it. */
  stamp?: string;
}

interface Folder {
  path: string;
  /** The rules of its parent. */
  rules: IgnoreRules;
}

const MANY_ENTRIES = 400;
const MAX_ENTRIES = 200_000;
const MAX_FILE_BYTES = 1_000_000;
/** The coarsest clock of a common file system. */
const CLOCK_STEP_MS = 2000;
const IGNORE_FILES = ['.gitignore', '.oawignore'];

const GENERATED_FOLDER =
  /^(node_modules|bower_components|__pycache__|site-packages|Pods|.*\.egg-info|cmake-build-.*|\.(?!github$).*)$/;
/** These are also names for source, so they count only beside a manifest or in the root. */
const BUILD_FOLDER = /^(build|dist|out|target|obj|vendor|coverage|htmlcov|_build|venv)$/;
const MANIFEST =
  /^(package\.json|Cargo\.toml|pom\.xml|go\.mod|composer\.json|pyproject\.toml|setup\.py|CMakeLists\.txt|Gemfile|build\.gradle.*|.*proj)$/;
const BINARY =
  /\.(png|jpe?g|gif|webp|ico|bmp|pdf|zip|gz|tgz|xz|jar|class|pyc|mo|so|dll|exe|o|a|wasm|woff2?|ttf|otf|eot|mp[34]|wav|db|sqlite3?|bin)$/i;
const DATA = /\.(pot?|csv|tsv|svg|lock|map|log|snap|jsonl|ndjson|ipynb|sum)$|[-.]lock\.(json|yaml)$/i;
const MINIFIED = /[.-]min\.(js|css)$/i;

/** A walk over a project, or over the parts of it at and under some paths. */
export class Discovery {
  readonly found: Found[] = [];
  readonly folders: string[] = [];
  /** Undefined for the whole project. */
  private readonly parts?: Set<string>;
  private readonly ways = new Set<string>();
  private onLarge?: () => unknown;
  private suspects: Folder[] = [];

  constructor(
    readonly root: string,
    /** Absolute paths of folders that are oaw's own. */
    private readonly ownFolders: string[],
    changed?: string[],
  ) {
    // Some files decide what else in their folder belongs.
    const decides = (name: string) =>
      [...IGNORE_FILES, ...ENVIRONMENT_MARKS, '__init__.py'].includes(name) || MANIFEST.test(name);
    const parts = changed?.map((file) => (decides(baseName(file)) ? parentOf(file) : file));
    if (!parts || parts.includes('')) return;
    this.parts = new Set(parts);
    for (const folder of parts.flatMap(foldersAbove)) this.ways.add(folder);
  }

  /** Whether the walk would have come upon a path, were it there. */
  covers(file: string): boolean {
    const { parts } = this;
    const name = file.replace(/\/$/, '');
    return !parts || parts.has(name) || this.ways.has(name) || foldersAbove(name).some((folder) => parts.has(folder));
  }

  /** `onLarge` is called as soon as the project turns out to be large. */
  async run(onLarge: () => unknown): Promise<this> {
    this.onLarge = onLarge;
    this.walk({ path: '', rules: IgnoreRules.above(this.root, IGNORE_FILES) });
    while (this.suspects.length) {
      const { suspects } = this;
      this.suspects = [];
      const tracked = new Set((await this.trackedIn(suspects)).flatMap(foldersAbove));
      for (const folder of suspects) {
        if (tracked.has(folder.path)) this.walk(folder);
        else this.add({ path: `${folder.path}/`, skipped: 'dependencies, build output or a cache' });
      }
    }
    return this;
  }

  private async trackedIn(folders: Folder[]): Promise<string[]> {
    if (!repositoryOf(this.root)) return [];
    return new GitReader(this.root).trackedIn(folders.length > 100 ? ['.'] : folders.map((folder) => folder.path));
  }

  private walk(folder: Folder): void {
    const entries = this.list(folder.path);
    if (!entries) return;
    const holds = (name: string) => entries.some((entry) => entry.name === name);
    if (folder.path && ENVIRONMENT_MARKS.some(holds)) {
      this.add({ path: `${folder.path}/`, skipped: 'a Python environment' });
      return;
    }
    this.folders.push(folder.path);
    const rules = folder.rules.inside(folder.path, holds);
    for (const entry of entries) {
      const file = folder.path ? `${folder.path}/${entry.name}` : entry.name;
      if (entry.name === '.git' || !this.covers(file)) continue;
      if (!entry.isDirectory()) this.add(this.examine(file, entry, rules));
      else if (rules.ignores(`${file}/`)) this.add({ path: `${file}/`, skipped: 'ignored' });
      else if (this.ownFolders.includes(`${this.root}${path.sep}${file.replaceAll('/', path.sep)}`)) continue;
      else if (this.isSuspect(file, entries)) this.suspects.push({ path: file, rules });
      else this.walk({ path: file, rules });
    }
  }

  private list(folder: string): fs.Dirent[] | undefined {
    try {
      return fs.readdirSync(`${this.root}/${folder}`, { withFileTypes: true });
    } catch (error) {
      if (!folder) throw error;
      this.add({ path: `${folder}/`, skipped: 'unreadable' });
      return undefined;
    }
  }

  /** Its name says that a tool made it. Only Git can say otherwise. */
  private isSuspect(folder: string, siblings: fs.Dirent[]): boolean {
    const name = baseName(folder);
    if (!BUILD_FOLDER.test(name)) return GENERATED_FOLDER.test(name);
    const isAtTop = name === folder || name === 'vendor' || siblings.some((sibling) => MANIFEST.test(sibling.name));
    return isAtTop && !fs.existsSync(`${this.root}/${folder}/__init__.py`);
  }

  private examine(file: string, entry: fs.Dirent, rules: IgnoreRules): Found {
    const skipped = reasonByName(entry) ?? (rules.ignores(file) ? 'ignored' : undefined);
    if (skipped) return { path: file, skipped };
    const stats = statsOf(`${this.root}/${file}`);
    if (!stats) return { path: file, skipped: 'unreadable' };
    if (stats.size > MAX_FILE_BYTES) return { path: file, skipped: 'over 1 MB' };
    const isSettled = Date.now() - stats.ctimeMs > CLOCK_STEP_MS;
    return {
      path: file,
      bytes: stats.size,
      stamp: isSettled ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined,
    };
  }

  private add(found: Found): void {
    if (this.found.push(found) === MANY_ENTRIES) this.onLarge?.();
    if (this.found.length <= MAX_ENTRIES) return;
    throw new Failure(
      `The project has over ${grouped(MAX_ENTRIES)} files, too many to index. Name some in .oawignore.`,
    );
  }
}

/** It may have gone, or be in a folder that can be listed but not entered. */
function statsOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}

function reasonByName(entry: fs.Dirent): string | undefined {
  const { name } = entry;
  if (!entry.isFile()) return 'a link or special file';
  if (BINARY.test(name)) return 'binary';
  if (DATA.test(name)) return 'data';
  if (MINIFIED.test(name)) return 'minified';
  return hasSecretName(name) ? 'secret' : undefined;
}
