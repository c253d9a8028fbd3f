// Works out the edits of a rename, and what to say of the places that it leaves.
import { Failure } from '../../../services/errors.ts';
import { baseName } from '../../../services/files/paths.ts';
import { type Match, searchText } from '../../../services/files/search.ts';
import { readTextFile } from '../../../services/files/text-file.ts';
import { languageFamily } from '../../../services/index/file-kinds.ts';
import { placeOf, qualifiedName } from '../../../services/index/graph/names.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import type { Reference } from '../../../services/index/references/references.ts';
import { newSyntaxErrors } from '../../../services/syntax/syntax-errors.ts';
import { escapeRegExp, oneLine } from '../../../services/text/wording.ts';
import { unlessAborted } from '../../../services/waiting.ts';
import { findTargets } from '../code/code-tool.ts';
import type { TextChange } from '../text-change.ts';
import type { ToolContext } from '../tool.ts';
import { checkName } from './valid-names.ts';

export interface Rename {
  name: string;
  newName: string;
  places: number;
  changes: TextChange[];
  notes: string[];
}

const MAX_CHOICES = 8;
const MAX_LISTED = { unsure: 10, text: 5 };

export async function planRename(target: string, given: string, context: ToolContext): Promise<Rename> {
  const { index, folder, signal } = context;
  await unlessAborted(signal, index.sync());
  const targets = await definitionsFor(target, context);
  const [first] = targets;
  const { name } = first;
  const newName = given.startsWith(`${first.owner}.`) ? given.slice(given.indexOf('.') + 1) : given;
  checkName(newName, first);

  const matches = await linesWith(name, context);
  const isCode = (file: string) => languageFamily(file) === languageFamily(first.file);
  const names = [...new Set([first.file, ...matches.map(({ file }) => file).filter(isCode)])];
  const files = new Map(names.map((file) => [file, readTextFile(folder.resolve(file).real, file)]));
  const sources = [...files].map(([file, { text }]) => ({ file, text }));
  const found = await unlessAborted(signal, index.ask('references', { targets, sources, newName }));
  if (!found.areOne) throw ambiguity(target, targets);
  const lineOf = ({ file, start }: Pick<Reference, 'file' | 'start'>) =>
    lineAt(file, files.get(file)?.text ?? readTextFile(folder.resolve(file).real, file).text, start);
  if (found.collision) throw new Failure(`${newName} is already in use at ${shown(lineOf(found.collision))}`);

  const having = (standing: Reference['standing']) => found.references.filter((one) => one.standing === standing);
  const sure = having('sure');
  const changes = [...files].flatMap(([file, before]) => {
    const own = sure.filter((one) => one.file === file);
    return own.length ? { file: folder.resolve(file), before, after: renamed(before.text, own, name, newName) } : [];
  });
  for (const { file, before, after } of changes) {
    const [error] = await newSyntaxErrors(file.name, before.text, after);
    if (error) throw new Failure(`Not renamed: ${newName} would be a syntax error at ${file.name}:${error.number}.`);
  }

  const unread = matches.filter(({ file }) => found.unread.includes(file));
  const unsure = [...having('unsure').map(lineOf), ...unread, ...having('quoted').map(lineOf)];
  const inText = [...having('text').map(lineOf), ...matches.filter(({ file }) => !isCode(file))];
  const notes = [
    ...fileNote(first, newName),
    ...listed('Unsure, so left as they were; edit those that mean it:', unsure, MAX_LISTED.unsure),
    ...listed('Left in strings, comments and other files:', inText, MAX_LISTED.text),
  ];
  return { name: qualifiedName(first), newName, places: sure.length, changes, notes };
}

async function definitionsFor(target: string, context: ToolContext): Promise<[CodeNode, ...CodeNode[]]> {
  const [first, ...others] = (await findTargets(target, context)).filter(({ kind }) => kind !== 'file');
  if (!first)
    throw new Failure(`${target} is no definition. Give a name, Owner.name or FILE:name. For a file, use move_file.`);
  const isApart = ({ name, file }: CodeNode) =>
    name !== first.name || languageFamily(file) !== languageFamily(first.file);
  if (others.some(isApart)) throw ambiguity(target, [first, ...others]);
  return [first, ...others];
}

function ambiguity(target: string, nodes: CodeNode[]): Failure {
  const choices = nodes.slice(0, MAX_CHOICES).map((node) => placeOf(node));
  const more = nodes.length > MAX_CHOICES ? [`[${nodes.length - MAX_CHOICES} more]`] : [];
  return new Failure(
    [`Several definitions are called ${target}. Give one as FILE:LINE:`, ...choices, ...more].join('\n'),
  );
}

async function linesWith(name: string, { folder, signal }: ToolContext): Promise<Match[]> {
  const pattern = `\\b{start-half}${escapeRegExp(name)}\\b{end-half}`;
  const { items, complete } = await searchText(folder, folder.resolve('.'), { pattern }, signal);
  if (!complete) throw new Failure(`Not renamed: ${name} is on too many lines to find them all.`);
  return items;
}

function renamed(text: string, references: Reference[], name: string, newName: string): string {
  const spellings = { key: `${newName}: ${name}`, value: `${name}: ${newName}` };
  let result = '';
  let next = 0;
  for (const { start, shorthand } of references) {
    result += text.slice(next, start) + (shorthand ? spellings[shorthand] : newName);
    next = start + name.length;
  }
  return result + text.slice(next);
}

/** Java and PHP's autoloaders find a class by its file's name. */
function fileNote({ file, name, kind }: CodeNode, newName: string): string[] {
  const extension = ['.java', '.php'].find((one) => baseName(file) === name + one);
  if (kind !== 'class' || !extension) return [];
  return [`Now move ${file} to ${file.slice(0, -baseName(file).length)}${newName}${extension} with move_file.`];
}

function lineAt(file: string, text: string, offset: number): Match {
  const above = text.slice(0, offset).split('\n');
  return { file, line: above.length, text: `${above.at(-1)}${text.slice(offset).split('\n', 1)[0]}` };
}

function shown({ file, line, text }: Match): string {
  return `${file}:${line}: ${oneLine(text, 100)}`;
}

function listed(heading: string, matches: Match[], limit: number): string[] {
  const lines = [...new Set(matches.map(shown))];
  const more = lines.length > limit ? [`[${lines.length - limit} more]`] : [];
  return lines.length ? [heading, ...lines.slice(0, limit), ...more] : [];
}
