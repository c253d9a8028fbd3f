// The questions for code that does not exist yet: a function, a file or a test.
import { baseName, joined, parentOf } from '../../services/files/paths.ts';
import { holdsTests, isPeripheral, isTest, languageFamily, languageName } from '../../services/index/file-kinds.ts';
import type { CodeNode } from '../../services/index/graph/nodes.ts';
import { termsOf } from '../../services/text/terms.ts';
import { linesOf } from '../../services/text/wording.ts';
import type { Workplace } from '../tools/tool.ts';
import { readText } from '../written/surroundings.ts';
import { excerptOf, fenced } from './excerpt.ts';
import type { Export } from './exports.ts';
import { type Named, SURELY_NAMED } from './named.ts';
import { type Question, shown } from './questions.ts';
import type { Suspect } from './suspects.ts';

const NEW_LINES = 15;
const NEW_FILE_LINES = 40;
/** How many lines of its neighbours a new function is shown. */
const NEIGHBOUR_LINES = 22;
const SUBJECT_LINES = 30;
const SAMPLE_LINES = 14;

/** Shows the class or file that it is to join, by the members that are most like it. */
export async function newFunction(
  name: string | undefined,
  request: string,
  named: Named,
  suspects: Suspect[],
  workplace: Workplace,
) {
  const { index, folder } = workplace;
  const owner = await ownerIn(named, workplace);
  const home = owner?.file ?? named.files.find((file) => !isTest(file)) ?? suspects[0]?.node.file;
  const file = home && (await index.ask('file', home));
  if (!file) return [];
  const functions = (await index.ask('symbolsIn', file)).filter(
    (node) => node.kind === 'function' && node.owner === (owner?.name ?? null),
  );
  const terms = new Set(termsOf(request));
  const likeness = (node: CodeNode) => {
    const { lines } = excerptOf(node, folder);
    const shared = new Set(termsOf(lines.map(({ text }) => text).join(' ')).filter((term) => terms.has(term))).size;
    const isNamed = named.symbols.some((one) => one.node.id === node.id && one.weight >= SURELY_NAMED);
    return (shared + 3 * Number(isNamed)) / Math.sqrt(lines.length + 5);
  };
  const ranked = functions.map((node) => ({ node, score: likeness(node) })).sort((a, b) => b.score - a.score);
  // In Go and its like, the fields are in the type and the methods outside it.
  const isApart = owner && functions.every(({ line }) => line > owner.end || line < owner.line);
  const excerpts = isApart ? [excerptOf(owner, folder)] : [];
  for (const { node } of ranked) {
    const excerpt = excerptOf(node, folder);
    const size = [...excerpts, excerpt].reduce((sum, { lines }) => sum + lines.length, 0);
    if (size <= NEIGHBOUR_LINES && excerpts.length < 2) excerpts.push(excerpt);
  }
  const code = excerpts.flatMap(({ lines }, at) => (at ? [{ text: '' }, ...lines] : lines));
  const anchor = excerpts.findLast(({ node }) => node !== owner)?.node ?? functions.at(-1) ?? owner ?? file;
  const context = code.length
    ? `${file.file}${owner ? `, in ${owner.name}` : ''} has:\n${fenced(file.file, code)}\n\n`
    : '';
  // A request gives a method's signature without its receiver, and a small model copies that.
  const receiver = owner && /\(\s*self\b/.test(anchor.signature) ? '(self, ...)' : '';
  const wanted = `only the new ${owner ? 'method' : 'function'}${name ? ` \`${name}${receiver}\`` : ''}`;
  const like = ranked.find(({ node }) => !node.name.startsWith('_'))?.node.name;
  const exported = name && like && !owner ? exportOf(name, like, file.file, request, named) : undefined;
  const question = {
    matter: context + request,
    wanted,
    places: [anchor],
    weight: 3,
    lines: NEW_LINES,
    export: exported,
  };
  // A small model may copy the neighbours in place of following the request.
  const alone = {
    ...question,
    matter: `In ${file.file}, in ${languageName(file.file)}: ${request}`,
    weight: owner ? 1.5 : 2.9,
  };
  return context ? [question, alone] : [question];
}

/** A class that the request names; or in JavaScript, a function that has methods. */
async function ownerIn({ symbols }: Named, { index }: Workplace): Promise<CodeNode | undefined> {
  for (const { node, weight } of symbols.filter((one) => !isPeripheral(one.node.file))) {
    if (node.kind === 'class' && weight >= SURELY_NAMED) return node;
    const members = /^[A-Z]/.test(node.name) ? await index.ask('symbolsInFile', node.file) : [];
    if (members.some(({ owner, line }) => owner === node.name && line > node.end)) return node;
  }
  return undefined;
}

/** Its own file passes it on; so do the others that the request names, and the package if it is named as a member. */
function exportOf(name: string, like: string, home: string, request: string, named: Named): Export {
  const folder = parentOf(home);
  const isMember = request.includes(`${baseName(folder)}.${name}`);
  const files = [
    home,
    ...named.files.filter((file) => !isTest(file)),
    ...(isMember ? [joined(folder, '__init__.py')] : []),
  ];
  return { name, like, files: [...new Set(files)] };
}

export function newFile(file: string, request: string, suspects: Suspect[], { folder }: Workplace): Question[] {
  const context = suspects
    .filter(({ weight }) => weight >= 1)
    .slice(0, 1)
    .map(({ node }) => `${shown(excerptOf(node, folder))}\n\n`);
  return [
    {
      matter: context.join('') + request,
      wanted: `the whole of ${file}`,
      places: [],
      weight: 3,
      lines: NEW_FILE_LINES,
    },
  ];
}

/** Shows what is to be tested, and the start of a test file, from which the model learns how to import it. */
export async function newTest(
  request: string,
  named: Named,
  suspects: Suspect[],
  workplace: Workplace,
): Promise<Question[]> {
  const { index, folder } = workplace;
  const subject = suspects.find(({ node }) => !isTest(node.file))?.node;
  const near = subject ? (await index.ask('impact', [subject])).tests.map(({ node }) => node) : [];
  const others = (await index.ask('filesUnder', '')).filter(({ file }) => holdsTests(file));
  const sample = [...near, ...others].find(
    ({ file }) => subject && languageFamily(file) === languageFamily(subject.file),
  )?.file;
  const target = named.newFiles[0] ?? named.files.find(isTest) ?? sample;
  if (!target) return [];

  const existing = readText(target, folder);
  const start = linesOf(existing ?? (sample ? (readText(sample, folder) ?? '') : '')).filter((line) => line.trim());
  const excerpt = subject && excerptOf(subject, folder);
  const parts = [
    excerpt &&
      shown({ ...excerpt, lines: excerpt.lines.slice(0, excerpt.lines.length > SUBJECT_LINES ? 1 : undefined) }),
    start.length &&
      `${existing ? target : sample} starts:\n${fenced(
        target,
        start.slice(0, SAMPLE_LINES).map((text) => ({ text })),
      )}`,
    request,
  ];
  const places = existing ? [{ file: target, line: 1, end: linesOf(existing).length }] : [];
  const wanted = existing ? 'only the new test' : `the whole of ${target}, short, with its imports`;
  return [{ matter: parts.filter(Boolean).join('\n\n'), wanted, places, weight: 3, lines: 2 * NEW_LINES }];
}
