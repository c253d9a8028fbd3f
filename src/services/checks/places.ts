// Turns the paths that a program prints into the project's own.
import fs from 'node:fs';
import path from 'node:path';
import querystring from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { contains } from '../files/paths.ts';

export interface Frame {
  file: string;
  line: number;
}

const DEPENDENCY = /(^|\/)(node_modules|site-packages|dist-packages|vendor|\.venv|\.tox|\.yarn|\.cargo)\//;
const LINE_NUMBER = /(?<=\.\w{1,8})(?::|:line |", line )(\d+)/;
const MAX_WORDS_IN_PATH = 6;
const MAX_FRAMES = 20;

export class Places {
  /** A program may print the root with its links resolved. */
  private readonly roots: string[];
  private readonly prefixes: string[];
  /** The working folder, then those above it: Cargo's paths start at the workspace. */
  private readonly bases: string[];
  private readonly known = new Map<string, boolean>();

  constructor(root: string, folder: string) {
    this.roots = [...new Set([fs.realpathSync(root), path.resolve(root)])];
    this.prefixes = this.roots.flatMap((one) => [`${pathToFileURL(one)}/`, one + path.sep]);
    const parts = folder.split('/').filter((part) => part !== '.');
    this.bases = [...parts.map((_, index) => parts.slice(0, parts.length - index).join('/')), '.'];
  }

  frames(trace: string[], folders: string[] = []): Frame[] {
    const bases = [...folders.map((folder) => `${this.bases[0]}/${folder}`), ...this.bases];
    const frames = new Map<string, Frame>();
    for (const line of new Set(trace)) {
      const frame = this.frameIn(line, bases);
      if (frame) frames.set(`${frame.file}:${frame.line}`, frame);
      if (frames.size === MAX_FRAMES) break;
    }
    return [...frames.values()];
  }

  withoutRoot(text: string): string {
    return this.prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ''), text);
  }

  /** Also cuts other paths of this computer to their last name. A path that is only data, such as a route, stays. */
  withoutPaths(text: string): string {
    return this.withoutRoot(text).replace(/(?<![\w./:-])(\/[\w.@-]+\/[\w.@-]+)(\/[\w.@+-]+)+/g, (whole, start) =>
      fs.existsSync(start) ? path.basename(whole) : whole,
    );
  }

  private frameIn(text: string, bases: string[]): Frame | undefined {
    const match = LINE_NUMBER.exec(text);
    if (!match) return undefined;
    const before = this.withoutUrl(text.slice(0, match.index));
    // A path may hold spaces and brackets, so each word is tried as its start, the longest path first.
    const starts = [...before.matchAll(/(?<=^|[\s("'])[^\s("']/g)].slice(-MAX_WORDS_IN_PATH);
    for (const { index } of starts) {
      const name = before.slice(index);
      const found = bases.map((base) => path.resolve(this.roots[0] ?? '', base, name)).find((one) => this.isFile(one));
      if (!found) continue;
      const root = this.roots.find((one) => contains(one, found));
      const file = root && path.relative(root, found).replaceAll(path.sep, '/');
      return file && !DEPENDENCY.test(file) ? { file, line: Number(match[1]) } : undefined;
    }
    return undefined;
  }

  private withoutUrl(text: string): string {
    return text.replace(/file:\/\/(?:\/(?=\w:))?(\S+)/, (_, encoded) => querystring.unescape(encoded));
  }

  private isFile(file: string): boolean {
    const isFile = this.known.get(file) ?? (fs.existsSync(file) && fs.statSync(file).isFile());
    this.known.set(file, isFile);
    return isFile;
  }
}
