// Tools that run one program with a list of arguments.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../../services/errors.ts';
import { findCommand, findProgram } from '../../../services/processes/find-program.ts';
import { quoted } from '../../../services/text/quoting.ts';
import { requiredText } from '../schema.ts';
import { defineTool, type Tool } from '../tool.ts';
import { runJob } from './runner.ts';

const ENVIRONMENTS = ['.venv/bin/python', 'venv/bin/python', '.venv/Scripts/python.exe', 'venv/Scripts/python.exe'];

/** The project's own environment comes first. Undefined when there is no Python. */
export function pythonFor(root: string): string | undefined {
  const usual = process.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];
  return (
    ENVIRONMENTS.find((file) => fs.existsSync(path.join(root, file))) ?? usual.find((name) => findProgram(name, true))
  );
}

/** A name with a `/` in it is a program of the project's. Undefined when it is not installed. */
export function argvOf([name = '', ...args]: string[], root: string): string[] | undefined {
  const program = name.includes('/')
    ? (findCommand(path.resolve(root, name), true) ?? path.resolve(root, name))
    : findCommand(name, true);
  // On Windows npm is a batch file, which could not be given every argument.
  const script = path.join(program ?? '', '../node_modules/npm/bin/npm-cli.js');
  const node = name === 'npm' && program?.endsWith('.cmd') && fs.existsSync(script) && findProgram('node');
  if (node) return [node, script, ...args];
  return program ? [program, ...args] : undefined;
}

export function requireArgv(words: string[], root: string): string[] {
  const argv = argvOf(words, root);
  if (!argv) throw new Failure(`${words[0]} is not installed.`);
  return argv;
}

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
