import { linesOf } from '../text/wording.ts';
import { type NumberedLine, readSource } from './source-tree.ts';

const COMMENTS = ['comment', 'line_comment', 'block_comment', 'multiline_comment'];

/** A file's lines without comments or blank lines, under their real numbers. */
export async function cleanLines(file: string, text: string): Promise<NumberedLine[]> {
  const code = await readSource(file, text, (root) => {
    let kept = '';
    let position = 0;
    for (const comment of root.descendantsOfType(COMMENTS)) {
      if (comment.startIndex < position) continue;
      kept += text.slice(position, comment.startIndex) + comment.text.replace(/[^\n]/g, '');
      position = comment.endIndex;
    }
    return kept + text.slice(position);
  });
  const lines = linesOf(code ?? text).map((line, index) => ({ number: index + 1, text: line.trimEnd() }));
  return lines.filter((line) => line.text);
}
