// Passes a new function on wherever its neighbour is: in `__all__`, `module.exports` and lists of imports.
import { linesWithEndings } from '../../services/text/line-endings.ts';
import { escapeRegExp } from '../../services/text/wording.ts';
import type { Workplace } from '../tools/tool.ts';
import type { FileEdit } from '../written/change.ts';
import { readText } from '../written/surroundings.ts';

export interface Export {
  name: string;
  /** A function of the same file that is passed on already. */
  like: string;
  files: string[];
}

export async function withExports(edits: FileEdit[], { name, like, files }: Export, workplace: Workplace) {
  const { readFacts } = await import('../../services/index/facts/read-facts.ts');
  const result = [...edits];
  for (const file of files) {
    const edit = edits.find((one) => one.file === file);
    const text = edit?.after ?? readText(file, workplace.folder) ?? '';
    const symbols = (await readFacts(file, text))?.symbols ?? [];
    const isInCode = (number: number) =>
      symbols.some(({ kind, line, end }) => kind !== 'variable' && line <= number && number <= end);
    const lines = linesWithEndings(text);
    if (lines.some((line, at) => !isInCode(at + 1) && withName(line, name, like) !== line)) continue;
    const after = lines.map((line, at) => (isInCode(at + 1) ? line : withName(line, like, name))).join('');
    if (after === text) continue;
    if (edit) result[result.indexOf(edit)] = { ...edit, after };
    else result.push({ file, before: text, after });
  }
  return result;
}

/** The line, with `name` beside `like` if it only lists that. */
function withName(line: string, like: string, name: string): string {
  const word = escapeRegExp(like);
  const ownLine = new RegExp(`^\\s*(["']?${word}["']?,|(module\\.)?exports\\.${word} = ${word};?)\\s*$`);
  if (ownLine.test(line)) return `${line.replace(/\n?$/, '\n')}${line.replaceAll(like, name)}`;
  const isList =
    /^\s*(from \S+ import|import|export \{|__all__|module\.exports|(const|let|var) \{)|^\s*["']?\w+["']?(, *["']?\w+["']?)*,?\s*$/.test(
      line,
    );
  const item = new RegExp(`(?<=[{[(,] *|import |^\\s+)(["']?)${word}\\1(?= *([,}\\])]|\\r?\\n|$))`);
  return isList ? line.replace(item, (found, quote) => `${found}, ${quote}${name}${quote}`) : line;
}
