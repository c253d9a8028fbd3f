// Which checks a change calls for.
import { staticCommands, testCommands } from '../../services/checks/commands.ts';
import { holdsTests, isDocument, languageName } from '../../services/index/file-kinds.ts';
import { within } from '../../services/waiting.ts';
import type { Workplace } from '../tools/tool.ts';
import type { Wanted } from './checker.ts';

/** A suite of so few files is run whole, which also finds what the graph does not show. */
const SMALL_SUITE = 25;
const MAX_NEAR_TESTS = 10;
const INDEX_PATIENCE_MS = 10_000;

/** With no files, the whole suite. */
export async function testsFor(files: string[], workplace: Workplace): Promise<Wanted[]> {
  const code = [...new Set(files)].filter((file) => !isDocument(file));
  if (files.length && code.length === 0) return [];
  const own = chosen('tests', workplace.checks.tests);
  return own ?? testCommands(workplace.folder.root, code, await nearestTests(code, workplace));
}

/** The type checker and the linter. */
export function staticChecksFor(files: string[], { checks, folder }: Workplace): Wanted[] {
  const code = files.filter((file) => !isDocument(file));
  return code.length ? (chosen('lint', checks.lint) ?? staticCommands(folder.root, code)) : [];
}

function chosen(kind: Wanted['kind'], line: string | undefined): Wanted[] | undefined {
  if (line === undefined) return undefined;
  return line.trim().toLowerCase() === 'none' ? [] : [{ kind, folder: '.', spellings: [], line }];
}

/** Undefined for the whole suite. */
async function nearestTests(files: string[], { index, folder }: Workplace): Promise<string[] | undefined> {
  if (files.length === 0 || !index.isWanted) return undefined;
  const isTestCode = (file: string) => holdsTests(file) && languageName(file);
  const find = async () => {
    await index.sync();
    const all = await index.ask('filesUnder', '');
    if (all.filter(({ file }) => isTestCode(file)).length <= SMALL_SUITE) return [];
    const { tests } = await index.ask(
      'impact',
      all.filter(({ file }) => files.includes(file)),
    );
    const own = files.filter((file) => folder.exists(file));
    return [...own, ...tests.map(({ node }) => node.file)].filter(isTestCode).slice(0, MAX_NEAR_TESTS);
  };
  const near = await within(INDEX_PATIENCE_MS, find()).catch(() => undefined);
  return near?.length ? near : undefined;
}
