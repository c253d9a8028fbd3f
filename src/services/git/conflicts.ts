// The conflicts that a merge has marked in a file, and their resolution.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { encodeText, readTextFile, type TextFile } from '../files/text-file.ts';
import { linesWithEndings } from '../text/line-endings.ts';
import { stageFiles } from './diffs.ts';
import type { Git } from './git.ts';
import type { StatusEntry } from './status.ts';

export type Side = 'ours' | 'theirs' | 'both';

export interface Conflict {
  /** With its markers, and where that starts in the file. */
  text: string;
  offset: number;
  line: number;
  ours: { name: string; text: string };
  theirs: { name: string; text: string };
  /** One side has a line like Git's separator, such as a heading's underline, so where they part is not known. */
  isAmbiguous?: boolean;
}

export function conflictsIn(text: string): Conflict[] {
  const conflicts: Conflict[] = [];
  let open: (Conflict & { marker: number; part?: { text: string } }) | undefined;
  let offset = 0;
  for (const [index, line] of linesWithEndings(text).entries()) {
    const [, marker = '', name = ''] = /^(<{7,}|\|{7,}|={7,}|>{7,})(?: (.*?))?\r?\n?$/.exec(line) ?? [];
    const sign = !open || marker.length === open.marker ? marker[0] : undefined;
    if (sign === '<') {
      open = {
        text: '',
        offset,
        line: index + 1,
        marker: marker.length,
        ours: { name, text: '' },
        theirs: { name: '', text: '' },
      };
      open.part = open.ours;
    } else if (open && sign === '|') open.part = undefined;
    else if (open && sign === '=' && open.part !== open.theirs) open.part = open.theirs;
    else if (open && sign === '>' && open.part === open.theirs) {
      conflicts.push({ ...open, text: open.text + line, theirs: { ...open.theirs, name } });
      open = undefined;
    } else if (open?.part) {
      open.part.text += line;
      if (sign === '=') open.isAmbiguous = true;
    }
    if (open) open.text += line;
    offset += line.length;
  }
  return conflicts;
}

/** Undefined for a file that is binary, a link, or not there. */
export function workText(git: Git, file: string): TextFile | undefined {
  const real = path.join(git.folder, file);
  try {
    return fs.lstatSync(real).isFile() ? readTextFile(real) : undefined;
  } catch {
    return undefined;
  }
}

/** The file's bytes with one conflict resolved. */
export function resolved(git: Git, file: string, conflict: Conflict, side: Side): Buffer {
  const current = workText(git, file);
  const { offset, ours, theirs } = conflict;
  if (!current?.text.startsWith(conflict.text, offset)) throw new Failure(`${file} has changed. Look at it again.`);
  if (conflict.isAmbiguous) throw new Failure(`This conflict has several lines of =======. Resolve it in the editor.`);
  const chosen = { ours: ours.text, theirs: theirs.text, both: ours.text + theirs.text }[side];
  const text = current.text.slice(0, offset) + chosen + current.text.slice(offset + conflict.text.length);
  return encodeText({ ...current, text }, file);
}

/** For a file that one side has deleted, or that is not text. */
export async function takeWholeFile(git: Git, { path: file, code }: StatusEntry, side: Side): Promise<void> {
  // Checking one side out would overwrite what the user has resolved by hand.
  if (/UU|AA/.test(code) && workText(git, file)) throw new Failure(`No conflict is left in ${file}.`);
  if (side === 'both') throw new Failure('This file can only be taken whole, from one side.');
  const isAbsent = (side === 'ours' ? ['DD', 'DU', 'UA'] : ['DD', 'UD', 'AU']).includes(code);
  await git.run(['--literal-pathspecs', ...(isAbsent ? ['rm', '--quiet'] : ['checkout', `--${side}`]), '--', file]);
  if (!isAbsent) await stageFiles(git, [file], false);
}
