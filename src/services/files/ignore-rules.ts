// What is no part of a project: what its ignore files name, and the folders that tools fill.
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { repositoryOf } from '../git/repository.ts';
import { readTextIfPresent } from './text-file.ts';

/** Never searched or listed, whatever the ignore files say. */
export const SKIPPED_FOLDERS = ['.git', 'node_modules', '__pycache__', '.venv'];
/** A folder that holds one of these is a Python environment. */
export const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

interface Layer {
  /** Turns a path relative to the project into one relative to the ignore file. */
  relative(file: string): string;
  patterns: Ignore;
}

/** The ignore files that bear on one folder. */
export class IgnoreRules {
  private constructor(
    private readonly root: string,
    /** The names of the files to read in each folder, the strongest last. */
    private readonly names: string[],
    /** The nearest first. */
    private readonly layers: Layer[],
  ) {}

  /** The rules that reach a project from outside: those of the repository that holds it. */
  static above(root: string, names = ['.gitignore']): IgnoreRules {
    const layers: Layer[] = [];
    const add = (folder: string, name: string) => {
      const prefix = path.relative(folder, root).replaceAll(path.sep, '/');
      const patterns = readPatterns(path.join(folder, name));
      // A project that was opened on purpose is not hidden by a rule about its own folder.
      if (!patterns || (prefix && patterns.ignores(`${prefix}/`))) return;
      layers.push({ patterns, relative: (file) => (prefix ? `${prefix}/${file}` : file) });
    };
    const repository = repositoryOf(root);
    for (let folder = root; repository && folder !== repository; folder = path.dirname(folder)) {
      add(path.dirname(folder), '.gitignore');
    }
    if (repository) add(repository, '.git/info/exclude');
    return new IgnoreRules(root, names, layers);
  }

  /** The rules inside a folder, given those of its parent. `holds` spares looking for files that are not there. */
  inside(folder: string, holds: (name: string) => boolean = () => true): IgnoreRules {
    const own = this.names.filter(holds).flatMap((name): Layer[] => {
      const patterns = readPatterns(path.join(this.root, folder, name));
      return patterns ? [{ patterns, relative: (file) => (folder ? file.slice(folder.length + 1) : file) }] : [];
    });
    return own.length ? new IgnoreRules(this.root, this.names, [...own.reverse(), ...this.layers]) : this;
  }

  /** A folder's path ends in `/`. */
  ignores(file: string): boolean {
    for (const { relative, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(relative(file));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

function readPatterns(file: string): Ignore | undefined {
  try {
    const text = readTextIfPresent(file)?.text;
    return text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined;
  } catch {
    // An ignore file that cannot be read hides nothing.
    return undefined;
  }
}
