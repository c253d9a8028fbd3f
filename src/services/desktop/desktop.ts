// The programs of the user's own machine: clipboard, browser and text editor.
import { pathToFileURL } from 'node:url';
import { Failure } from '../errors.ts';
import { findCommand, findProgram } from '../processes/find-program.ts';
import { runAttached, startDetached } from '../processes/run.ts';

type Launcher = [program: string, ...args: string[]];

/** The first of these that is installed, unless oaw runs on another machine than the user's screen. */
function localProgram(candidates: Launcher[]): Launcher | undefined {
  if (process.env.SSH_CONNECTION || process.env.SSH_TTY) return undefined;
  const found = candidates.map(([name, ...args]) => [findProgram(name), ...args]).find(([program]) => program);
  return found as Launcher | undefined;
}

/** False when there is no system clipboard within reach. */
export async function copyToSystemClipboard(text: string): Promise<boolean> {
  const candidates: Launcher[] = [];
  if (process.platform === 'darwin') candidates.push(['pbcopy']);
  if (process.env.WAYLAND_DISPLAY) candidates.push(['wl-copy']);
  if (process.env.DISPLAY) candidates.push(['xclip', '-selection', 'clipboard'], ['xsel', '--clipboard', '--input']);
  if (process.platform === 'win32') candidates.push(['clip']);
  const [program, ...args] = localProgram(candidates) ?? [];
  if (!program) return false;
  // Windows reads anything else in its legacy code page.
  const input = process.platform === 'win32' ? Buffer.from(`\ufeff${text}`, 'utf16le') : Buffer.from(text);
  await startDetached(program, args, { input });
  return true;
}

export async function openInBrowser(file: string): Promise<void> {
  const openers: Record<string, Launcher> = { darwin: ['open'], win32: ['explorer'] };
  const [program] = localProgram([openers[process.platform] ?? ['xdg-open']]) ?? [];
  if (!program) throw new Failure('There is no browser within reach of this session.');
  await startDetached(program, [pathToFileURL(file).href]);
}

/** Blocks until the user's `$VISUAL` or `$EDITOR` exits. */
export function editExternally(file: string, cwd: string): void {
  const windows = process.platform === 'win32';
  const editor = process.env.VISUAL || process.env.EDITOR || (windows ? 'notepad' : 'vi');
  // The variable may hold options, so a shell reads it. The file's name stays an argument.
  const [name = '', ...options] = editor.match(/"[^"]+"|\S+/g)?.map((word) => word.replaceAll('"', '')) ?? [];
  const [program, ...args] = windows
    ? [findCommand(name), ...options, file]
    : ['/bin/sh', '-c', `${editor} "$1"`, 'sh', file];
  // Given a bare name, Windows would look in the project first.
  const status = program ? runAttached(program, args as string[], cwd) : 127;
  if (status === 127) throw new Failure(`The editor "${editor}" was not found. Set EDITOR.`);
}
