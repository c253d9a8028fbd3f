// What oaw does on Windows, given Windows' inputs.
import { expect, test } from 'vitest';
import { isForeignOnWindows } from '../../src/services/files/windows-paths.ts';
import { launchOf } from '../../src/services/processes/batch.ts';
import { shellArgv } from '../../src/services/processes/shell.ts';
import { recorders } from '../../src/services/voice/recording.ts';

test.each([
  ['C:\\shop', 'src\\cart.ts', false],
  ['C:\\shop', 'c:/shop/console.ts', false],
  ['\\\\files\\team\\shop', '\\\\FILES\\Team\\shop\\a.ts', false],
  ['C:\\shop', '\\\\other\\share\\a.ts', true],
  ['C:\\shop', '//other/share/a.ts', true],
  ['C:\\shop', '\\\\.\\pipe\\x', true],
  ['C:\\shop', 'src\\NUL.txt', true],
  ['C:\\shop', 'com1', true],
  ['C:\\shop', '.env::$DATA', true],
])('in %s, %s is no file of that drive: %s', (root, given, isForeign) => {
  expect(isForeignOnWindows(root, given)).toBe(isForeign);
});

test('a batch file goes through cmd with its arguments as text, and any other program as it is', () => {
  const { program, args, verbatim } = launchOf('C:\\Program Files\\npx.CMD', ['a & b', 'C:\\dir\\'], 'win32');
  expect([program.endsWith('\\System32\\cmd.exe'), verbatim]).toEqual([true, true]);
  expect(args.at(-1)).toBe('""C:\\Program Files\\npx.CMD" "a & b" "C:\\dir\\\\""');
  for (const word of ['" & calc', '%PATH%', 'a\nb'])
    expect(() => launchOf('x.bat', [word], 'win32')).toThrow('batch file');
  expect(launchOf('C:\\git.exe', ['%"'], 'win32')).toEqual({ program: 'C:\\git.exe', args: ['%"'] });
});

test("Windows' shells are switched to UTF-8", () => {
  expect(shellArgv({ path: 'cmd.exe', syntax: 'cmd' }, 'dir').at(-1)).toBe('"chcp 65001>nul & dir"');
  expect(shellArgv({ path: 'pwsh.exe', syntax: 'powershell' }, 'dir').at(-1)).toMatch(/UTF8; dir$/);
});

test('ffmpeg records on Windows only from a named microphone', () => {
  expect(recorders(undefined, 'win32').map(([name]) => name)).not.toContain('ffmpeg');
  expect(recorders('Headset', 'win32').at(-1)).toEqual(expect.arrayContaining(['dshow', 'audio=Headset']));
});
