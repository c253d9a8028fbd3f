// The tools that run a project's tests and its linter.
import * as z from 'zod/mini';
import { detect } from '../../../services/checks/detection.ts';
import { readReport } from '../../../services/checks/failures.ts';
import { requireArgv } from '../../../services/checks/programs.ts';
import { Failure } from '../../../services/errors.ts';
import { quoted } from '../../../services/text/quoting.ts';
import { linesOf, oneLine } from '../../../services/text/wording.ts';
import { fitted } from '../code/code-tool.ts';
import { defineTool, type Tool, type Workplace } from '../tool.ts';
import { runJob } from './runner.ts';

/** Failed tests are named from far more of the output than the model is shown. */
const MAX_READ_CHARACTERS = 16_000_000;
const CLOSING_LINES = 8;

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
      const { root } = context.folder;
      let whole = '';
      const keep = (text: string) => {
        if (what === 'tests' && whole.length < MAX_READ_CHARACTERS) whole += text;
      };
      const job = { argv: requireArgv(words, root) };
      const { ok, output } = await runJob(job, { ...context, share: context.share.part(0.7) }, keep);
      const { findings } = readReport(whole, { root, folder: '.' });
      if (what === 'tests' && /^Ran 0 tests/m.test(output) && findings.length === 0)
        return { ok: false, output: `${quoted(words)} found no tests.` };
      const heading = `${quoted(words)} ${ok ? 'passed' : 'failed'}.`;
      // Of tests that pass, only the totals matter.
      const lines = ok && what === 'tests' ? linesOf(output).filter(Boolean).slice(-CLOSING_LINES) : [output];
      const failed = new Set(findings.map(({ test, id }) => `✗ ${oneLine(test ?? id, 160)}`));
      const names = ok ? [] : fitted([...failed], context.share.part(0.25));
      return { ok, output: [heading, ...names, ...lines].join('\n') };
    },
  });
}

export const runTests = checkTool('tests', /\b(run|failing|fix) (the |all )?tests?\b/i);
export const runLinter = checkTool('linter', /\blint(er|ing)?\b/i);
