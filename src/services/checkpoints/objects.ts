// A bare Git repository, written as loose objects. That takes no process, and works where Git is not installed.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { Failure } from '../errors.ts';
import type { Version } from './change.ts';

const CONFIG = '[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n';

export class Objects {
  constructor(private readonly folder: string) {
    if (fs.existsSync(path.join(folder, 'HEAD'))) return;
    for (const inner of ['objects', 'refs/heads'])
      fs.mkdirSync(path.join(folder, inner), { recursive: true, mode: 0o700 });
    fs.writeFileSync(path.join(folder, 'config'), CONFIG);
    fs.writeFileSync(path.join(folder, 'HEAD'), 'ref: refs/heads/main\n');
  }

  /** With `flush`, it outlasts a power cut: that is for bytes that are about to be overwritten. */
  put(type: 'blob' | 'tree' | 'commit', content: Buffer, flush = false): string {
    const whole = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = createHash('sha1').update(whole).digest('hex');
    if (this.sizeOf(id) > 0) return id;
    fs.mkdirSync(path.dirname(this.pathOf(id)), { recursive: true });
    this.replace(this.pathOf(id), zlib.deflateSync(whole, { level: 1 }), flush);
    return id;
  }

  get(id: string): Buffer {
    try {
      const whole = zlib.inflateSync(fs.readFileSync(this.pathOf(id)));
      return whole.subarray(whole.indexOf(0) + 1);
    } catch {
      throw new Failure(`The checkpoints in ${this.folder} are damaged: object ${id} cannot be read.`);
    }
  }

  /** On disk. It is 0 for an object that is not there. */
  sizeOf(id: string): number {
    return fs.statSync(this.pathOf(id), { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Makes a branch of two commits, of some files before and after. Gives every object that they hold. */
  putBranch(name: string, message: string, states: Map<string, Version>[]): string[] {
    const made: string[] = [];
    const signature = `oaw <oaw@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
    let parent: string | undefined;
    for (const files of states) {
      const lines = [`tree ${this.putTree(files, made)}`, ...(parent ? [`parent ${parent}`] : [])];
      lines.push(`author ${signature}`, `committer ${signature}`, '', `${parent ? '' : 'Before: '}${message}`, '');
      parent = this.put('commit', Buffer.from(lines.join('\n').replaceAll('\0', '')));
      made.push(parent);
    }
    this.replace(path.join(this.folder, 'refs/heads', name), `${parent}\n`);
    return made;
  }

  /** Removes all other branches and objects, and what killed writers left behind. */
  keepOnly(branches: Set<string>, ids: Set<string>): void {
    const sweep = (inner: string, isKept: (name: string) => boolean) => {
      for (const name of fs.readdirSync(path.join(this.folder, inner)))
        if (!isKept(name)) fs.rmSync(path.join(this.folder, inner, name), { force: true });
    };
    sweep('refs/heads', (name) => branches.has(name));
    sweep('.', (name) => !name.endsWith('.tmp'));
    for (const start of fs.readdirSync(path.join(this.folder, 'objects')).filter((name) => name.length === 2))
      sweep(`objects/${start}`, (rest) => ids.has(start + rest));
  }

  private putTree(files: Map<string, Version>, made: string[]): string {
    const folders = new Map<string, Map<string, Version>>();
    const entries: { order: Buffer; header: string; id: string }[] = [];
    for (const [file, version] of files) {
      const [name = '', ...rest] = file.split('/');
      if (rest.length) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join('/'), version));
      else entries.push({ order: Buffer.from(name), header: `${gitMode(version.mode)} ${name}\0`, id: version.id });
    }
    for (const [name, inner] of folders)
      entries.push({ order: Buffer.from(`${name}/`), header: `40000 ${name}\0`, id: this.putTree(inner, made) });
    entries.sort((a, b) => Buffer.compare(a.order, b.order));
    const id = this.put(
      'tree',
      Buffer.concat(entries.flatMap((one) => [Buffer.from(one.header), Buffer.from(one.id, 'hex')])),
    );
    made.push(id);
    return id;
  }

  private replace(file: string, content: Buffer | string, flush = false): void {
    const temporary = path.join(this.folder, `${process.pid}.tmp`);
    fs.writeFileSync(temporary, content, { mode: 0o600, flush });
    fs.renameSync(temporary, file);
  }

  private pathOf(id: string): string {
    return path.join(this.folder, 'objects', id.slice(0, 2), id.slice(2));
  }
}

export function gitMode(mode: number): string {
  return (mode & fs.constants.S_IFMT) === fs.constants.S_IFLNK ? '120000' : mode & 0o100 ? '100755' : '100644';
}
