// Keeps one folder the same as a project: its own files are copied, and what it has installed is linked.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { codeOf, Failure } from '../errors.ts';
import { ENVIRONMENT_MARKS, IgnoreRules } from '../files/ignore-rules.ts';
import { contains, joined } from '../files/paths.ts';
import type { ProjectFolder } from '../files/project-folder.ts';
import { hasSecretName } from '../files/secrets.ts';
import { byteSize, grouped } from '../text/wording.ts';

const MAX_ENTRIES = 200_000;
const MAX_BYTES = 2e9;
/** Ignored files are mostly builds and data, which a test seldom needs and may write. */
const MAX_IGNORED_BYTES = 200e6;
const LEFT_OUT = ['.git', '__pycache__'];
/** Tools put this file in folders that they can fill again. */
const CACHE_MARK = 'CACHEDIR.TAG';
const PAUSE_EVERY = 200;

interface Stamps {
  source: string;
  copy: string;
}

export class Mirror {
  /** What each entry of the copy was made from, and how it was left. */
  private stamps = new Map<string, Stamps>();
  private seen = new Map<string, Stamps>();
  private bytes = { own: 0, ignored: 0 };

  constructor(
    private readonly project: ProjectFolder,
    private readonly copy: string,
  ) {}

  /** True if the project has changed since the last time. Throws a `Failure` for one that is too large. */
  async update(signal: AbortSignal): Promise<boolean> {
    this.seen = new Map();
    this.bytes = { own: 0, ignored: 0 };
    await this.copyFolder('', IgnoreRules.above(this.project.root), false, signal);
    const { stamps, seen } = this;
    this.stamps = seen;
    return stamps.size !== seen.size || [...seen].some(([name, { source }]) => stamps.get(name)?.source !== source);
  }

  private async copyFolder(folder: string, above: IgnoreRules, isIgnored: boolean, signal: AbortSignal) {
    const entries = this.list(folder);
    const rules = above.inside(folder, (name) => entries.some((entry) => entry.name === name));
    this.makeFolder(folder, entries);
    for (const entry of entries) {
      const name = joined(folder, entry.name);
      const source = this.source(name);
      if (LEFT_OUT.includes(entry.name) || this.project.ownInside.includes(name) || contains(source, this.copy))
        continue;
      const ignored = isIgnored || rules.ignores(entry.isDirectory() ? `${name}/` : name);
      const holds = (mark: string) => fs.existsSync(path.join(source, mark));
      if (entry.name === 'node_modules') this.linkPackages(name);
      else if (entry.isSymbolicLink() || hasSecretName(entry.name)) this.link(name);
      else if (entry.isFile()) this.copyFile(name, ignored);
      else if (!entry.isDirectory()) continue;
      else if (ENVIRONMENT_MARKS.some(holds) || (ignored && entry.name === 'vendor')) this.link(name);
      else if (!holds(CACHE_MARK) && !(ignored && this.bytes.ignored > MAX_IGNORED_BYTES))
        await this.copyFolder(name, rules, ignored, signal);
      if (this.seen.size % PAUSE_EVERY === 0) await yieldToEvents();
      signal.throwIfAborted();
    }
  }

  /** One by one, so that a package of the workspace leads to its copy, and caches are written in the copy. */
  private linkPackages(folder: string): void {
    const entries = this.list(folder).filter(({ name }) => !/^\.(cache|vite)/.test(name));
    this.makeFolder(folder, entries);
    for (const { name } of entries) {
      if (name.startsWith('@')) this.linkPackages(`${folder}/${name}`);
      else this.link(`${folder}/${name}`);
    }
  }

  private link(name: string): void {
    const source = this.source(name);
    if (!fs.existsSync(source)) return;
    const real = fs.realpathSync.native(source);
    const inside = path.relative(this.project.root, real);
    const isCopied = real !== source && contains(this.project.root, real) && !inside.includes('node_modules');
    const target = isCopied ? path.join(this.copy, inside) : real;
    this.renew(name, target, (file) => linkTo(real, file, target));
  }

  private copyFile(name: string, isIgnored: boolean): void {
    const stats = fs.statSync(this.source(name), { throwIfNoEntry: false });
    if (!stats || (isIgnored && this.bytes.ignored + stats.size > MAX_IGNORED_BYTES)) return;
    this.bytes[isIgnored ? 'ignored' : 'own'] += stats.size;
    if (this.bytes.own > MAX_BYTES) throw new Failure(`the project is over ${byteSize(MAX_BYTES)}, too large to copy`);
    this.renew(name, stampOf(stats), (file) => fs.copyFileSync(this.source(name), file, fs.constants.COPYFILE_FICLONE));
  }

  /** Makes an entry again if its source has changed, or if a command has changed it. */
  private renew(name: string, source: string, make: (file: string) => void): void {
    if (this.seen.size >= MAX_ENTRIES)
      throw new Failure(`the project has over ${grouped(MAX_ENTRIES)} files, too many to copy`);
    const file = path.join(this.copy, name);
    let stats = fs.lstatSync(file, { throwIfNoEntry: false });
    const known = this.stamps.get(name);
    if (known?.source !== source || known.copy !== stampOf(stats)) {
      if (stats) fs.rmSync(file, { recursive: true });
      unlessUnreadable(() => make(file));
      stats = fs.lstatSync(file, { throwIfNoEntry: false });
    }
    this.seen.set(name, { source, copy: stampOf(stats) });
  }

  /** Without what the project no longer has. */
  private makeFolder(folder: string, entries: fs.Dirent[]): void {
    const copy = path.join(this.copy, folder);
    if (fs.lstatSync(copy, { throwIfNoEntry: false })?.isDirectory() === false) fs.rmSync(copy);
    fs.mkdirSync(copy, { recursive: true });
    const wanted = new Set(entries.map(({ name }) => name));
    for (const name of fs.readdirSync(copy).filter((one) => !wanted.has(one)))
      fs.rmSync(path.join(copy, name), { recursive: true, force: true });
  }

  private list(folder: string): fs.Dirent[] {
    return unlessUnreadable(() => fs.readdirSync(this.source(folder), { withFileTypes: true })) ?? [];
  }

  private source(name: string): string {
    return path.join(this.project.root, name);
  }
}

/** On Windows only a junction needs no privilege, so there a file is copied. */
export function linkTo(source: string, link: string, target = source): void {
  const isFile = fs.statSync(source, { throwIfNoEntry: false })?.isFile();
  if (process.platform === 'win32' && isFile) fs.copyFileSync(source, link);
  else fs.symlinkSync(target, link, 'junction');
}

function stampOf(stats: fs.Stats | undefined): string {
  return [stats?.ino, stats?.size, stats?.ctimeMs].join(':');
}

/** What cannot be read, the project's tests could not read either. */
function unlessUnreadable<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (/^(EACCES|EPERM|ENOENT|ENOTDIR)$/.test(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}
