// What the Git screen's views have in common: a list, and the details of its selected row.
import type { Git } from '../../services/git/git.ts';
import type { Operation, Status } from '../../services/git/status.ts';
import { type Line, label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { diffLines } from '../widgets/diff-lines.ts';
import type { Scope } from '../workspace/commands.ts';

export interface Repository {
  /** At the top of the work tree. */
  git: Git;
  status: Status;
  operation?: Operation;
}

export interface Row {
  /** The selection stays on it when the list is read again. A heading has none, and cannot be selected. */
  key?: string;
  line: Line;
}

/** A part of the details. */
export interface Block {
  lines(width: number): Line[];
  /** It can be selected, as a hunk can. */
  isChoice?: boolean;
}

export interface GitView<Own extends Row = Row, Part extends Block = Block> {
  name: string;
  empty: string;
  /** Outside a repository, only a view that works there is asked. */
  rows(repository: Repository): Promise<Own[]>;
  details(row: Own, repository: Repository): Promise<Part[]>;
  scopes(row: Own | undefined): Scope[];
  /** Called when the last row is selected. True if there may now be more. */
  extend?(): boolean;
}

const MAX_DIFF_LINES = 5000;

export function heading(text: string): Row {
  return { line: [label(text, theme.strong)] };
}

export function note(text: string): Block {
  return { lines: () => [[label(text, theme.faint)]] };
}

export function hunkBlock(hunks: string[]): Block {
  const cut =
    hunks.length > MAX_DIFF_LINES ? [[span(`… and ${hunks.length - MAX_DIFF_LINES} more lines`, theme.attention)]] : [];
  return { lines: (width) => [...diffLines(hunks.slice(0, MAX_DIFF_LINES), width), ...cut] };
}

/** Each file under its name, as far as anyone would read. Hunks are undefined for what is not text. */
export function fileBlocks(files: { path: string; hunks(): string[] | undefined }[]): Block[] {
  const blocks: Block[] = [];
  let room = MAX_DIFF_LINES;
  for (const [index, file] of files.entries()) {
    if (room <= 0) return [...blocks, note(`… and ${files.length - index} more files`)];
    const hunks = file.hunks();
    blocks.push({ lines: () => [[], [label(file.path, theme.heading)]] });
    blocks.push(hunks?.length ? hunkBlock(hunks) : note(hunks ? 'No lines differ.' : 'It is not text.'));
    room -= (hunks?.length ?? 0) + 3;
  }
  return blocks;
}
