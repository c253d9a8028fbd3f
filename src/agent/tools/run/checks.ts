// The tools that run a project's tests and its linter.
import * as z from 'zod/mini';
import { Failure } from '../../../services/errors.ts';
import { quoted } from '../../../services/text/quoting.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import { linesOf, oneLine } from '../../../services/text/wording.ts';
import { fitted } from '../code/code-tool.ts';
import { defineTool, type Tool, type Workplace } from '../tool.ts';
import { detect } from './detection.ts';
import { requireArgv } from './programs.ts';
import { runJob } from './runner.ts';

/** How pytest, unittest, Vitest, Jest, node:test, TAP, Go, Cargo, RSpec, Maven and dotnet name a test that failed. */
const FAILED_TEST =
  /^\s*(?:(?:FAILED|ERROR) (?=\S+\.py)|(?:FAIL|ERROR): |FAIL +(?=\S.* > )|● (?!Console)|✖ (?!failing tests)|not ok \d+ - |--- FAIL: |test (?=\S+ \.\.\. FAILED)|rspec |\[ERROR\] {3}|Failed (?=\S+ \[))(.+)/;
const MAX_NAMED = 500;
const MAX_PARTIAL_LINE = 2000;
const CLOSING_LINES = 8;

/** Gathers the names of failed tests as the output comes, since a long one is not kept whole. */
class FailedTests {
  readonly names = new Set<string>();
  private partial = '';

  readonly add = (text: string): void => {
    const lines = (this.partial + text).split('\n');
    this.partial = (lines.pop() ?? '').slice(-MAX_PARTIAL_LINE);
    for (const line of lines) {
      const name = FAILED_TEST.exec(stripControls(line.slice(0, MAX_PARTIAL_LINE)))?.[1];
      if (name && this.names.size < MAX_NAMED)
        this.names.add(oneLine(name.replace(/ \([\d.]+m?s\)$| \.\.\. FAILED$/, ''), 160));
    }
  };
}

function checkTool(what: 'tests' | 'linter', cue: RegExp): Tool {
  function wordsFor(given: string | undefined, { folder }: Workplace): string[] {
    const [file = '', ...inside] = given?.split('::') ?? [];
    const words = detect(what, folder.root, file && [folder.resolve(file).name, ...inside].join('::'));
    if (!words) throw new Failure(`No way to run this project's ${what} was found. Use run_command.`);
    return words;
  }
  return defineTool({
    name: `run_${what}`,
    description: `Run the project's ${what}`,
    effect: 'execute',
    cue,
    schema: z.object({ path: z.optional(z.string()) }),
    reach: ({ path }, workplace) => ({ command: quoted(wordsFor(path, workplace)), isQuoted: true }),
    preview: async ({ path }, context) => ({ title: `Run the ${what}`, text: quoted(wordsFor(path, context)) }),
    async run({ path }, context) {
      const words = wordsFor(path, context);
      const failed = new FailedTests();
      const job = { argv: requireArgv(words, context.folder.root) };
      const { ok, output } = await runJob(job, { ...context, share: context.share.part(0.7) }, failed.add);
      if (what === 'tests' && /^Ran 0 tests/m.test(output) && failed.names.size === 0)
        return { ok: false, output: `${quoted(words)} found no tests.` };
      const heading = `${quoted(words)} ${ok ? 'passed' : 'failed'}.`;
      // Of tests that pass, only the totals matter.
      const lines = ok && what === 'tests' ? linesOf(output).filter(Boolean).slice(-CLOSING_LINES) : [output];
      const names =
        ok || what === 'linter'
          ? []
          : fitted(
              [...failed.names].map((name) => `✗ ${name}`),
              context.share.part(0.25),
            );
      return { ok, output: [heading, ...names, ...lines].join('\n') };
    },
  });
}

export const CHECK_TOOLS = [
  checkTool('tests', /\b(run|failing|fix) (the |all )?tests?\b/i),
  checkTool('linter', /\blint(er|ing)?\b/i),
];
