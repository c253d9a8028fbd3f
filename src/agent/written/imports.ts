// Adds the imports of a block that its code needs and the file lacks.

import path from 'node:path';
import { linesAt, type Splice } from './draft.ts';
import { wordsOf } from './likeness.ts';
import type { Part, Source } from './parts.ts';

/** What stands before the names, the names, and what follows them. */
const LIST = /^(from \S+ import |import (?=[\w, ]+,[\w, ]+$)|[^{]*\{ ?)\(?([^{}()]*?)\)?( ?\}.*)?$/;

export function importSplices(file: string, target: Source, block: Source, code: string[]): Splice[] {
  const imports = target.parts.filter((part) => part.kind === 'import');
  const present = imports.flatMap((part) => statementsOf(target, part));
  const known = new Set([...present.flatMap(boundNames), ...target.parts.map((part) => part.name)]);
  const used = new Set(wordsOf(code.join('\n')));
  const isNeeded = (name: string) => used.has(name) && !known.has(name);
  const splices: Splice[] = [];
  const added: string[] = [];

  const written = block.parts.filter((part) => part.kind === 'import').flatMap((part) => statementsOf(block, part));
  for (const statement of new Set(written)) {
    const names = boundNames(statement);
    const isOwn = wordsOf(statement).includes(path.parse(file).name);
    const isPresent = present.some((other) => wordsOf(other).join() === wordsOf(statement).join());
    if (names.length ? !names.some(isNeeded) : isOwn || isPresent || code.length === 0) continue;
    const [, open, items, close = ''] = LIST.exec(statement) ?? [];
    const needed = items?.split(',').flatMap((item) => (isNeeded(wordsOf(item).at(-1) ?? '') ? item.trim() : []));
    if (!needed?.length) {
      added.push(statement);
      continue;
    }
    const from = wordsOf(open + close).join();
    const twin = imports.find(({ line, end }) => {
      const [, start, , finish = ''] = LIST.exec(target.lines[line - 1] ?? '') ?? [];
      return (
        line === end && start && wordsOf(start + finish).join() === from && !/[*#(]/.test(target.lines[line - 1] ?? '')
      );
    });
    if (twin && !splices.some(({ line }) => line === twin.line)) {
      const line = (target.lines[twin.line - 1] ?? '').replace(
        /,?( ?\}.*)?$/,
        (_, end = '') => `, ${needed.join(', ')}${end}`,
      );
      splices.push({ line: twin.line, end: twin.end, lines: [line] });
    } else added.push(open + needed.join(', ') + close);
  }
  return added.length ? [...splices, insertion(target, added)] : splices;
}

/** Go does not compile with an import whose last use a change has taken away. */
export function withoutOrphans(file: string, before: string[], after: string[]): string[] {
  if (!file.endsWith('.go')) return after;
  return after.filter((line) => {
    const [, alias, last] = /^(?:import |\t)(?:(\w+) )?"(?:[^"]*\/)?(\w+)"$/.exec(line) ?? [];
    const isUsedIn = (lines: string[]) => lines.some((text) => new RegExp(`\\b${alias ?? last}\\.`).test(text));
    return !last || isUsedIn(after) || !isUsedIn(before);
  });
}

/** Each on one line. A group of Go's becomes a statement for each package. */
function statementsOf(source: Source, part: Part): string[] {
  const lines = linesAt(source.lines, part).map((line) => line.replace(/\s(#|\/\/) .*/, '').trim());
  if (!lines[0]?.startsWith('import (')) return [lines.join(' ')];
  return [...lines.join('\n').matchAll(/(?:[\w.]+ )?"[^"]+"/g)].map(([spec]) => `import ${spec}`);
}

/** None when the statement does not say, as with `#include`. */
function boundNames(statement: string): string[] {
  if (/^(#|using |require|import ')|\*;?$|^import ".*";/.test(statement)) return [];
  const names = statement.replace(/ from ['"].*|=\s*require.*|^from \S+|\/v\d+"$/, '');
  if (/^import [a-z_]\w*(\.[a-z_]\w*)+$/.test(names)) return [wordsOf(names)[1] ?? '', wordsOf(names).at(-1) ?? ''];
  const items = names.replace(/^(import \w+) ".*/, '$1').split(',');
  return items.flatMap((item) => wordsOf(item).at(-1) ?? []);
}

function insertion({ parts, lines }: Source, added: string[]): Splice {
  const code = parts.findIndex((part) => part.kind !== 'import' && part.kind !== 'header');
  const last = (code < 0 ? parts : parts.slice(0, code)).at(-1);
  if (!last) {
    const first = parts[0]?.top ?? 1;
    const line = first === 1 && lines[0]?.startsWith('#!') ? 2 : first;
    return { line, end: line - 1, lines: [...added, ''] };
  }
  if (lines[last.line - 1]?.trim() === 'import (')
    return { line: last.end, end: last.end - 1, lines: added.map((line) => line.replace('import ', '\t')) };
  return { line: last.end + 1, end: last.end, lines: last.kind === 'import' ? added : ['', ...added] };
}
