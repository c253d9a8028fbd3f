// Tools that run one program with a list of arguments.
import * as z from 'zod/mini';
import { argvOf, pythonFor, requireArgv } from '../../../services/checks/programs.ts';
import { quoted } from '../../../services/text/quoting.ts';
import { requiredText } from '../schema.ts';
import { defineTool, type Tool } from '../tool.ts';
import { runJob } from './runner.ts';

function programTool(program: string): Tool {
  // Models often start the list with the program itself.
  const wordsOf = (args: string[]) => [program, ...(args[0] === program ? args.slice(1) : args)];
  return defineTool({
    name: `run_${program}`,
    description: `Run ${program} with these arguments`,
    effect: 'execute',
    cue: program === 'npm' ? undefined : new RegExp(`\\b${program}\\b`, 'i'),
    isAvailable: ({ folder }) => argvOf([program], folder.root) !== undefined,
    schema: z.object({ args: z.array(z.string()) }),
    reach: ({ args }) => ({ command: quoted(wordsOf(args)), isQuoted: true }),
    preview: async ({ args }) => ({ title: `Run ${program}`, text: quoted(wordsOf(args)) }),
    run: ({ args }, context) => runJob({ argv: requireArgv(wordsOf(args), context.folder.root) }, context),
  });
}

const runPython = defineTool({
  name: 'run_python',
  description: 'Run Python code',
  effect: 'execute',
  isAvailable: ({ folder }) => pythonFor(folder.root) !== undefined,
  schema: z.object({ code: requiredText }),
  reach: ({ code }, { folder }) => ({
    command: quoted([pythonFor(folder.root) ?? 'python', '-c', code]),
    isQuoted: true,
  }),
  preview: async ({ code }, { folder }) => ({ title: `Run code with ${pythonFor(folder.root)}`, details: [code] }),
  run({ code }, context) {
    const { root } = context.folder;
    return runJob(
      { argv: requireArgv([pythonFor(root) ?? 'python', '-u', '-X', 'utf8', '-'], root), input: code },
      context,
    );
  },
});

export const PROGRAM_TOOLS = [runPython, ...['npm', 'docker', 'kubectl', 'terraform'].map(programTool)];
