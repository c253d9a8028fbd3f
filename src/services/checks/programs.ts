// Finds the program that a command's first word names.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { findCommand, findProgram } from '../processes/find-program.ts';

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
