// What one folder of a project says about how it is built.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { readTextIfPresent } from '../files/text-file.ts';
import { findProgram } from '../processes/find-program.ts';

const NOT_THE_PROJECTS = /^(\.|(node_modules|vendor|target|venv|site-packages|__pycache__|testdata|fixtures)$)/;
const MAX_SEARCHED_FOLDERS = 3000;

export class PackageFolder {
  readonly absolute: string;
  private readonly entries: fs.Dirent[];

  /** `folder` is relative to `root`, and need not exist. */
  constructor(
    readonly root: string,
    readonly folder = '.',
  ) {
    this.absolute = path.join(root, folder);
    try {
      this.entries = fs.readdirSync(this.absolute, { withFileTypes: true });
    } catch {
      this.entries = [];
    }
  }

  find(pattern: RegExp): string | undefined {
    return this.entries.find(({ name }) => pattern.test(name))?.name;
  }

  has(pattern: RegExp): boolean {
    return this.find(pattern) !== undefined;
  }

  exists(file: string): boolean {
    return fs.existsSync(path.join(this.absolute, file));
  }

  /** Empty for a file that is missing or is not text. */
  text(file: string): string {
    try {
      return readTextIfPresent(path.join(this.absolute, file), file)?.text ?? '';
    } catch (error) {
      if (error instanceof Failure) return '';
      throw error;
    }
  }

  mentions(file: string, pattern: RegExp): boolean {
    return pattern.test(this.text(file));
  }

  child(name: string): PackageFolder {
    return new PackageFolder(this.root, path.posix.join(this.folder, name));
  }

  /** This folder, then each one above it as far as the root. */
  get upwards(): PackageFolder[] {
    const parent = path.posix.dirname(this.folder);
    return parent === this.folder ? [this] : [this, ...new PackageFolder(this.root, parent).upwards];
  }

  /** This folder and the project's own folders in it, the shallowest first. */
  *downwards(): Generator<PackageFolder> {
    const names = ['.'];
    for (const name of names) {
      const one = this.child(name);
      if (one.has(/^pyvenv\.cfg$/)) continue;
      yield one;
      for (const entry of one.entries)
        if (entry.isDirectory() && !NOT_THE_PROJECTS.test(entry.name) && names.length < MAX_SEARCHED_FOLDERS)
          names.push(`${name}/${entry.name}`);
    }
  }

  holds(pattern: RegExp): boolean {
    for (const one of this.downwards()) if (one.has(pattern)) return true;
    return false;
  }

  /** The way from here to a file of the project. A name that starts like an option must not be taken for one. */
  pathTo(file: string): string {
    return path.posix.relative(`/${this.folder}`, `/${file}`).replace(/^-/, './-');
  }

  /** The way to the first of these files that is here, or in a folder above as in a workspace. */
  nearest(...files: string[]): string | undefined {
    const candidates = this.upwards.flatMap(({ folder }) => files.map((file) => this.pathTo(`${folder}/${file}`)));
    return candidates.find((file) => this.exists(file));
  }

  /** The project's own copy of a program, else the system's. */
  program(name: string): string | undefined {
    const own = ['.venv/bin', 'venv/bin', 'node_modules/.bin', 'vendor/bin'].map((folder) => `${folder}/${name}`);
    return this.nearest(...own) ?? (findProgram(name, true) && name);
  }
}
