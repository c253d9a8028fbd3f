// A temporary copy of a project, in which changes are tried. The project itself is never written, so a kill or the
// user's own save in the middle of a try can lose nothing.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeOf } from '../errors.ts';
import { isAlive } from '../files/atomic-write.ts';
import { contains } from '../files/paths.ts';
import type { ProjectFolder } from '../files/project-folder.ts';
import { repositoryOf } from '../git/repository.ts';
import { linkTo, Mirror } from './mirror.ts';

const NAME = /^oaw-trial-(\d+)-/;
/** Python and Make tell versions apart by whole seconds. */
const CLOCK_STEP_S = 1;

const holders = new Set<string>();
process.on('exit', () => holders.forEach(remove));

export class TrialCopy {
  private made?: { holder: string; root: string; mirror: Mirror };
  /** The files that differ from the project's. */
  private changed = new Map<string, Buffer | undefined>();
  private clock = 0;

  constructor(private readonly project: ProjectFolder) {}

  /** Empty until `refresh` has made it. */
  get root(): string {
    return this.made?.root ?? '';
  }

  /** Makes it the same as the project is now. Only what has changed is copied again. True if anything had. */
  async refresh(signal: AbortSignal): Promise<boolean> {
    if (!this.made || !fs.existsSync(this.made.root)) this.made = this.create();
    this.show(new Map());
    return this.made.mirror.update(signal);
  }

  /** Gives these files other bytes, or with none takes them away. The rest become the project's again. */
  show(files: Map<string, Buffer | undefined>): void {
    for (const name of this.changed.keys()) {
      const original = path.join(this.project.root, name);
      if (!files.has(name)) this.write(name, fs.existsSync(original) ? fs.readFileSync(original) : undefined);
    }
    for (const [name, bytes] of files) if (!bytes || this.changed.get(name) !== bytes) this.write(name, bytes);
    this.changed = files;
  }

  /** For a command in one of its folders. A package that is installed as editable would be imported from the project. */
  environment(folder: string): Record<string, string | undefined> {
    const given = process.env.PYTHONPATH?.split(path.delimiter) ?? [];
    const roots = [
      ...given.map((one) => path.resolve(this.project.root, folder, one)),
      ...sourceRoots(this.project.root, folder),
    ];
    const copies = roots.map((one) =>
      contains(this.project.root, one) ? path.join(this.root, path.relative(this.project.root, one)) : one,
    );
    return {
      PYTHONPATH: [...new Set(copies)].join(path.delimiter),
      // Here compiled code can be kept, as each version of a file has a time of its own.
      PYTHONDONTWRITEBYTECODE: undefined,
    };
  }

  discard(): void {
    if (this.made && holders.delete(this.made.holder)) remove(this.made.holder);
    this.made = undefined;
  }

  private write(name: string, bytes: Buffer | undefined): void {
    if (!this.made) return;
    const file = path.join(this.root, name);
    let folder = path.dirname(file);
    while (!fs.existsSync(folder)) folder = path.dirname(folder);
    // A linked folder leads back to the project's own files.
    if (!contains(this.root, fs.realpathSync(folder))) return;
    const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode;
    fs.rmSync(file, { force: true });
    if (!bytes) return;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, bytes, { mode });
    this.clock = Math.max(Date.now() / 1000, this.clock) + CLOCK_STEP_S;
    fs.utimesSync(file, this.clock, this.clock);
  }

  private create() {
    removeAbandoned();
    const holder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), `oaw-trial-${process.pid}-`)));
    holders.add(holder);
    const root = placeIn(holder, this.project.root);
    this.changed = new Map();
    return { holder, root, mirror: new Mirror(this.project, root) };
  }
}

/** The folders from which a project's Python packages may be imported, with those of its workspace's members. */
function sourceRoots(project: string, folder: string): string[] {
  const inside = (parent: string) =>
    fs.existsSync(parent) && fs.statSync(parent).isDirectory()
      ? fs.readdirSync(parent).map((name) => path.join(parent, name))
      : [];
  const near = inside(project).filter(
    (one) => !path.basename(one).startsWith('.') && path.basename(one) !== 'node_modules',
  );
  const members = [...near, ...near.flatMap(inside)].filter((one) => fs.existsSync(path.join(one, 'pyproject.toml')));
  const roots = [path.join(project, folder), ...members].flatMap((one) =>
    ['src', 'lib', '.'].map((name) => path.join(one, name)),
  );
  return roots.filter((one) => fs.existsSync(one) && !fs.existsSync(path.join(one, '__init__.py')));
}

/** A package may use what lies above it in its repository, such as installed packages. So that is linked around it. */
function placeIn(holder: string, project: string): string {
  const top = repositoryOf(project) ?? project;
  let [source, copy] = [top, path.join(holder, path.basename(top) || 'project')];
  for (const part of path.relative(top, project).split(path.sep).filter(Boolean)) {
    fs.mkdirSync(copy);
    for (const name of fs.readdirSync(source).filter((one) => one !== part && one !== '.git'))
      linkTo(path.join(source, name), path.join(copy, name));
    [source, copy] = [path.join(source, part), path.join(copy, part)];
  }
  return copy;
}

/** Those of an oaw that was killed. */
function removeAbandoned(): void {
  for (const name of fs.readdirSync(os.tmpdir())) {
    const owner = NAME.exec(name)?.[1];
    if (owner && !isAlive(Number(owner))) remove(path.join(os.tmpdir(), name));
  }
}

function remove(folder: string): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    // It is another user's, or is still in use. The system clears its temporary files.
    if (!codeOf(error)) throw error;
  }
}
