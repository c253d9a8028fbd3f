import path from 'node:path';
import { Failure } from '../errors.ts';

export interface Launch {
  program: string;
  args: string[];
  /** The arguments are quoted already, by cmd's rules. */
  verbatim?: boolean;
}

export function systemProgram(name: string): string {
  return path.win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);
}

/**
 * Windows runs a batch file, such as npx.cmd, only through cmd, which reads its arguments twice. In quotes they stay
 * text both times, but for the characters that are refused here.
 */
export function launchOf(program: string, args: string[], platform = process.platform): Launch {
  if (platform !== 'win32' || !/\.(cmd|bat)$/i.test(program)) return { program, args };
  const unsafe = [program, ...args].find((word) => /["%\r\n]/.test(word));
  if (unsafe !== undefined)
    throw new Failure(`${path.win32.basename(program)} is a batch file, which cannot be given ", % or a line break.`);
  // Backslashes before the closing quote would escape it for the program that the batch file starts.
  const line = [program, ...args].map((word) => `"${word.replace(/\\+$/, '$&$&')}"`).join(' ');
  return { program: systemProgram('cmd.exe'), args: ['/d', '/v:off', '/s', '/c', `"${line}"`], verbatim: true };
}
