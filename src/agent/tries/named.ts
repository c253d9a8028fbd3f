// The files and definitions that a request names, found by looking its words up in the index.
import path from 'node:path';
import { isPeripheral, isTest, languageName } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { isStopWord, parseQuery } from '../../services/index/search/query.ts';
import { existingFile } from '../context/mentions.ts';
import type { Workplace } from '../tools/tool.ts';

export interface Named {
  /** The surest first. */
  symbols: { node: CodeNode; weight: number }[];
  files: string[];
  /** Paths that do not exist yet. */
  newFiles: string[];
  /** Words that are written as code, and that nothing is called. */
  newNames: string[];
}

/** From this weight on, a definition counts as named by the request. */
export const SURELY_NAMED = 0.5;

const PATH = /[\w./\\-]*\w\.[A-Za-z]\w{0,9}\b(?![(.]\w|\()/g;
/** Other dotted words are more often members, such as `os.path`. */
const OTHER_FILE = /\/|\.(md|txt|rst|ya?ml|toml|ini|cfg|html|css|sh|sql|json)$/;
const WORD = /[A-Za-z_$][\w$]*/g;
const MAX_TEXT = 4000;
const MAX_WORDS = 120;
const MAX_NAMESAKES = 4;
/** A plain word may be a definition's name by chance. */
const PLAIN_WORD = 0.35;
const IN_ARGUMENTS = 0.45;

export async function namedIn(request: string, workplace: Workplace): Promise<Named> {
  const { index } = workplace;
  const text = request.slice(0, MAX_TEXT);
  const { files, newFiles, rest } = await pathsIn(text, workplace);
  const named: Named = { symbols: [], files, newFiles, newNames: [] };
  if (!index.isWanted) return named;

  const asCode = new Set(parseQuery(rest).identifiers.flatMap((name) => name.split(/\.|::|#/)));
  const words = [...new Set(rest.match(WORD))].slice(0, MAX_WORDS);
  const outside = new Set(withoutArguments(rest).match(WORD));
  const stems = files.map((file) => path.posix.parse(file).name);
  for (const word of new Set([...words, ...stems])) {
    const isCode = asCode.has(word) || stems.includes(word);
    if (!isCode && (word.length < 3 || isStopWord(word))) continue;
    const all = (await index.ask('symbolsNamed', word)).filter((node) => node.name === word);
    if (all.length === 0 && asCode.has(word) && outside.has(word)) named.newNames.push(word);
    const nodes = narrowed(all, [
      (node) => files.includes(node.file),
      (node) => !isPeripheral(node.file),
      (node) => words.includes(node.owner ?? ''),
    ]).filter((node) => !isTest(node.file) || isCode);
    // A capital in the middle of a sentence marks a name.
    const isName = isCode || (/^[A-Z]/.test(word) && nodes.some(({ kind }) => kind === 'class'));
    const sureness = (isName ? 1 : PLAIN_WORD) * (outside.has(word) || stems.includes(word) ? 1 : IN_ARGUMENTS);
    for (const node of nodes.slice(0, MAX_NAMESAKES))
      named.symbols.push({ node, weight: sureness / Math.sqrt(nodes.length) });
  }
  named.symbols.sort((a, b) => b.weight - a.weight);
  return named;
}

async function pathsIn(text: string, { folder, index }: Workplace) {
  const found = { files: [] as string[], newFiles: [] as string[], rest: text };
  for (const written of new Set(text.match(PATH))) {
    const name = written.replaceAll('\\', '/').replace(/^\.\//, '');
    const elsewhere = index.isWanted ? await index.ask('filesNamed', [name]) : [];
    const file = existingFile(name, folder)?.name ?? narrowed(elsewhere, [(one) => !isPeripheral(one)])[0];
    const isNew = !file && (languageName(name) || OTHER_FILE.test(name)) && folder.locate(name);
    if (file) found.files.push(file);
    else if (isNew) found.newFiles.push(isNew.name);
    if (file || isNew) found.rest = found.rest.replaceAll(written, ' ');
  }
  return found;
}

/** Applies each test in turn, unless it would leave nothing. */
function narrowed<Item>(items: Item[], tests: ((item: Item) => boolean)[]): Item[] {
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), items);
}

function withoutArguments(text: string): string {
  const bare = text.replace(/(?<=\w)\([^()]*\)/g, ' ');
  return bare === text ? text : withoutArguments(bare);
}
