// What Wine can show of Windows. It has no ConPTY, real PowerShell or Git, and cannot load ripgrep or the keychain.
import { beforeAll, describe, expect, test } from 'vitest';
import { LIBRARY } from '../support/library.js';
import { call } from '../support/model-server.js';
import { EVERYTHING, isInstalled } from '../support/programs.js';
import { CART, ROUNDING, SHOP, setUp } from '../support/setup.js';
import { installUnderWine, onWindows, runUnderWine, WINDOWS_NODE } from '../support/wine.js';

const tool = (box, name, args, ...more) => runUnderWine(box, ['tool', name, JSON.stringify(args), ...more]);

describe.runIf(isInstalled('wine'))('under Wine', () => {
  beforeAll(installUnderWine, 300_000);

  test('a turn edits a CRLF file by a Windows path and runs a command in cmd; undo takes the edit back', async () => {
    const { box, server } = await setUp({ ...SHOP, 'src/cart.js': CART.replaceAll('\n', '\r\n') });
    box.write('../data/settings.json', '{"shell": "cmd"}');
    const edit = call('edit_file', { ...ROUNDING, path: onWindows(box.path('src/cart.js')) });
    server.play(edit, call('run_command', { command: 'echo "a b" && type src\\cart.js' }), { text: 'Done.' });
    const args = ['--permission-mode', 'acceptEdits', '--allow', 'run_command', '-p', '/debug the total'];
    expect(await runUnderWine(box, args, { input: 'متن' })).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect(server.chats[0].messages[0].content).toMatch(/Windows.*cmd|cmd.*Windows/s);
    expect(server.chats[0].messages[1].content).toContain('متن');
    expect(server.lastMessage.content).toMatch(/"a b".*Math\.round/s);
    expect(box.read('src/cart.js')).toMatch(/Math\.round.*\r\n\}\r\n$/);
    expect((await runUnderWine(box, ['undo'])).code).toBe(0);
    expect(box.read('src/cart.js')).not.toContain('Math.round');
  });

  test('paths stay inside the project, and secrets ask in any letter case', async () => {
    const { box } = await setUp({ ...LIBRARY, '../private.txt': 'private' });
    for (const path of ['..\\private.txt', onWindows(box.path('../private.txt')), 'nul', '.env::$DATA'])
      expect((await tool(box, 'read_file', { path })).stdout).toContain('outside the project');
    expect((await tool(box, 'read_file', { path: '.ENV' })).code).toBe(3);
    expect((await tool(box, 'read_file', { path: 'SRC\\fees.ts' })).stdout).toContain('lateFee');
  });

  test('the index, skills and projects give paths as on any system', async () => {
    const { box } = await setUp({ ...LIBRARY, '.agents/skills/bad/SKILL.md': 'no front matter' });
    const json = async (...args) => JSON.parse((await runUnderWine(box, [...args, '--json'])).stdout);
    expect((await json('search', 'overdue'))[0].file).toBe('src/fees.ts');
    expect((await json('impact', 'src\\fees.ts')).files).toContain('src/loans.ts');
    expect((await json('skills', 'check'))[0].file).toBe('.agents/skills/bad/SKILL.md');
    expect(await json('projects')).toMatchObject([{ name: 'shop', path: onWindows(box.project) }]);
  });

  test('an MCP server starts from a batch file on PATH', async () => {
    const { box } = await setUp();
    box.write('../my tools/serve.cmd', `@"${onWindows(WINDOWS_NODE)}" %*\r\n`);
    box.write(
      '../data/settings.json',
      JSON.stringify({ mcpServers: { all: { command: 'serve', args: [onWindows(EVERYTHING)] } } }),
    );
    const args = ['tool', 'all__echo', '{"message": "hey"}', '--allow', 'all__*'];
    const run = await runUnderWine(box, args, { env: { WINEPATH: onWindows(box.path('../my tools')) } });
    expect(run).toMatchObject({ code: 0, stdout: 'Echo: hey\n' });
  });

  test('a piped key is checked, kept and used', async () => {
    const { box, server } = await setUp(SHOP, 'openai');
    server.accepts = ({ authorization }) => authorization === 'Bearer sk-right-key';
    expect((await runUnderWine(box, ['auth'], { input: 'sk-right-key\r\n' })).stderr).toContain('accepts the key');
    server.play({ text: 'Done.' });
    expect((await runUnderWine(box, ['-p', 'Hi'])).stdout).toBe('Done.\n');
    expect((await runUnderWine(box, ['auth', 'remove'])).code).toBe(0);
  });
});
