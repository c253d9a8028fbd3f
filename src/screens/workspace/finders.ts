// Dialogs that find a place in the project.
import { searchText } from '../../services/files/search.ts';
import { qualifiedName } from '../../services/index/graph/names.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { rank } from '../../services/text/rank.ts';
import type { Display } from '../terminal/display.ts';
import type { Choice } from '../widgets/choice-list.ts';
import { search } from '../widgets/picker.tsx';
import type { Indexing } from './index/indexing.ts';
import type { ProjectFiles } from './project-files.ts';

export interface Place {
  file: string;
  line?: number;
}

const MAX_CHOICES = 500;

/** `name:12` opens at a line. */
export function findFile(display: Display, files: ProjectFiles): Promise<Place | undefined> {
  return search<Place>(display, 'Open a file', async (typed, signal) => {
    const [, query = '', line] = /^(.*?)(?::(\d*))?$/s.exec(typed) ?? [];
    const names = await files.names();
    signal.throwIfAborted();
    const found = rank(query, names, (name) => name).slice(0, MAX_CHOICES);
    return found.map((file) => ({ label: file, value: { file, line: Number(line) || undefined } }));
  });
}

/** Plain text, in which letter case matters only if there is a capital. */
export function findText(display: Display, { folder }: ProjectFiles): Promise<Place | undefined> {
  return search<Place>(display, 'Search the project', async (pattern, signal) => {
    if (!pattern.trim()) return [];
    const { items } = await searchText(
      folder,
      folder.resolve('.'),
      { pattern, literal: true, smartCase: true },
      signal,
    );
    return items.map(({ file, line, text }) => ({ label: `${file}:${line}  ${text.trim()}`, value: { file, line } }));
  });
}

/** Until something is typed, it lists the symbols of the file `near`. */
export function findSymbol(display: Display, indexing: Indexing, near?: string): Promise<CodeNode | undefined> {
  const index = indexing.ready();
  return search(display, 'Find a symbol', async (typed) =>
    (await index.ask('symbolsLike', typed, near)).map(symbolChoice),
  );
}

export function symbolChoice(node: CodeNode): Choice<CodeNode> {
  return { label: qualifiedName(node), detail: `${node.file}:${node.line}`, value: node };
}
