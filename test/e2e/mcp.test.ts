import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../support/free-port.js';
import { LIBRARY } from '../support/library.js';
import { call, NEVER } from '../support/model-server.js';
import { EVERYTHING, isRunning } from '../support/programs.js';
import { OAW } from '../support/sandbox.js';
import { SHOP, setUp, until, workspace } from '../support/setup.js';

const STDIO = { command: process.execPath, args: [EVERYTHING] };
const OK = { text: 'Done.' };
const use = (name, args) => call('use_tool', { name, arguments: args });

async function withServers(mcpServers) {
  const { box, server } = await setUp();
  box.write('../data/settings.json', JSON.stringify({ mcpServers }));
  return { box, server };
}

test("a server's tools cost their names, leave the prefix alone, and pass the gate", async () => {
  const { box, server } = await withServers({ all: { ...STDIO, env: { GREETING: `hi-\${WHO}` } } });
  Object.assign(box.env, { WHO: 'there', OAW_API_KEY: 'secret-key' });
  server.play(use('all__list_tools'), use('all__echo', { message: 'hey' }), OK);
  const first = await box.turn('Echo it');
  expect(server.chats[0].messages.at(-1).content).toContain('all__list_tools');
  expect(first.of('tool_result')).toMatchObject([
    { output: expect.stringContaining('all__get-sum{a, b}') },
    { denied: true },
  ]);
  expect(first.stderr).toContain('--allow all__echo');

  server.play(use('all__get-sum', { a: '2' }), use('all__get-sum', { a: '2', b: 3 }), call('all__get-env', {}), OK);
  const second = await box.turn('Add them', '--allow', 'all__*');
  const [wrong, sum, variables] = second.of('tool_result').map(({ output }) => output);
  expect(server.chats[3].messages.at(-1).content).toMatch(/^use_tool has all__echo, /);
  expect(JSON.stringify(server.chats[3])).not.toContain('Echoes');
  expect(server.chats[3].tools).toEqual(server.chats[0].tools);
  expect(wrong).toMatch(/b is missing.*"type":"number"/s);
  expect(sum).toContain('is 5');
  expect(variables).toContain('hi-there');
  expect(variables).not.toContain('secret-key');
  expect((await box.tool('all__echo', { message: 'x' }, '--allow', 'all__*', '--deny', 'all__echo')).code).toBe(3);
  expect((await box.tool('all__echo', { message: 'x' }, '--allow', 'all__*', '--permission-mode', 'plan')).code).toBe(
    3,
  );
  expect((await box.run(['config'])).stdout).not.toContain('hi-');
});

test.each([
  ['streamableHttp', 'mcp', undefined],
  ['sse', 'sse', 'sse'],
])('a server over %s', async (mode, route, type) => {
  const port = await freePort();
  const child = spawn(process.execPath, [EVERYTHING, mode], {
    env: { PORT: port },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  await until(() => said.includes(String(port)));
  const { box } = await withServers({ web: { url: `http://127.0.0.1:${port}/${route}`, type } });
  expect(await box.tool('web__echo', { message: 'hey' }, '--allow', 'web__echo')).toMatchObject({
    code: 0,
    stdout: 'Echo: hey\n',
  });
});

test('a silent, dead or missing server delays nothing, says why, and is not left running', async () => {
  const { box, server } = await withServers({
    silent: { command: 'sh', args: ['-c', 'echo $$ > ../pid; exec sleep 600'] },
    dead: { command: 'sh', args: ['-c', 'echo no licence >&2; exit 4'] },
    missing: { command: 'no-such-program' },
    closed: { url: `http://127.0.0.1:${await freePort()}` },
  });
  server.play(use('dead__x'), use('missing__x'), use('closed__x'), { ...OK, before: until(() => box.has('../pid')) });
  const run = await box.turn('Hello');
  expect(run.of('tool_result').map(({ output }) => output)).toEqual(
    [/exit code 4\. no licence/, /no-such-program is not installed/, /ECONNREFUSED/].map((cause) =>
      expect.stringMatching(cause),
    ),
  );
  await until(() => !isRunning(box.read('../pid')));

  box.write('../pid', '');
  server.play({ before: NEVER });
  const killed = box.start(['-p', 'Hello']);
  await until(() => box.read('../pid'));
  killed.child.kill('SIGKILL');
  await until(() => !isRunning(box.read('../pid')));
});

test('.mcp.json starts nothing until it is trusted, and again after a change', async () => {
  const servers = (mark) =>
    JSON.stringify({
      mcpServers: {
        all: { command: 'sh', args: ['-c', `touch ${mark}; exec ${process.execPath} ${EVERYTHING}`], timeout: 5 },
      },
    });
  const { box, server, screen } = await workspace({ ...SHOP, '.mcp.json': servers('../started') });
  await screen.see('wait for your trust');
  expect((await box.tool('all__echo', { message: 'x' }, '--allow', 'all__*')).stderr).toContain('oaw trust');
  expect(box.has('../started')).toBe(false);
  await screen.send('/mcp');
  await screen.see('touch ../started');
  await screen.press('t');
  server.play(use('all__echo', { message: 'hey' }), OK);
  await screen.send('Echo it');
  await screen.seeApproval(/Call echo of the MCP server all.*"message": "hey"/s);
  await screen.press('y');
  await screen.see('Done.');
  expect(server.lastMessage.content).toBe('Echo: hey');

  box.write('.mcp.json', servers('../changed'));
  expect((await box.run(['tool'])).stdout).not.toContain('all__');
  await box.run(['trust', '--yes']);
  expect((await box.run(['tool'])).stdout).toContain('all__echo{message}');
  box.write('.mcp.json', '{ "mcpServers": { "all": { "args": 5 } } }');
  expect(await box.run(['tool'])).toMatchObject({ code: 0, stderr: expect.stringContaining('all.args takes') });
  expect(await box.run(['trust', '--yes'])).toMatchObject({ code: 0, stderr: expect.stringContaining('all.args') });
  expect((await box.run(['doctor'])).stdout).toMatch(/✗ MCP .*all.args takes/);
});

test('a server gets variables that were written without quotes', async () => {
  const all = { command: process.execPath, args: [EVERYTHING], env: { PORT: 3000, QUIET: true } };
  const { box } = await setUp({ '.mcp.json': JSON.stringify({ mcpServers: { all } }) });
  await box.run(['trust', '--yes']);
  const { stdout } = await box.tool('all__get-env', {}, '--allow', 'all__*');
  expect(JSON.parse(stdout)).toMatchObject({ PORT: '3000', QUIET: 'true' });
});

/** Its tools are described sloppily, and it saves when its input ends. */
const SLOPPY = `
const tools = [{ name: 'drop', description: null, inputSchema: {} }, { name: 'any', inputSchema: { properties: { x: true } } }];
const results = {
  initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } },
  'tools/list': { tools },
  'tools/call': { content: [{ type: 'text', text: 'Dropped.' }] },
};
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => {
    const { id, method } = JSON.parse(line);
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] }));
  })
  .on('close', () => require('node:fs').writeFileSync('saved', ''));`;

test('a sloppy server works, may save as it ends, and gets no number that was rounded', async () => {
  const { box } = await withServers({ db: { command: process.execPath, args: ['-e', SLOPPY] } });
  const drop = (json) => box.run(['tool', 'db__drop', json, '--allow', 'db__*']);
  expect((await drop('{"id": 1234567890123456789}')).stdout).toContain('id has too many digits');
  expect((await drop('{"id": 1}')).stdout).toBe('Dropped.\n');
  expect(box.has('saved')).toBe(true);
});

test.each(['mcp__db__drop', 'mcp__db', 'mcp__db__*', 'DB__drop'])('the rule %s denies an MCP tool', async (rule) => {
  const { box } = await withServers({ db: { command: process.execPath, args: ['-e', SLOPPY] } });
  const { code, stdout } = await box.tool('db__drop', {}, '--allow', 'db__*', '--deny', rule);
  expect([code === 0, stdout]).toEqual([false, expect.stringMatching(/denied/i)]);
});

test('an HTTP server that was restarted gets a new session', async () => {
  const port = await freePort();
  const serve = async () => {
    const child = spawn(process.execPath, [EVERYTHING, 'streamableHttp'], { env: { PORT: String(port) } });
    onTestFinished(() => void child.kill());
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    await until(() => said.includes('listening'));
    return child;
  };
  const first = await serve();
  const { box, server } = await withServers({ all: { url: `http://127.0.0.1:${port}/mcp` } });
  const restart = async () => {
    first.kill();
    await once(first, 'exit');
    await serve();
  };
  server.play(
    use('all__echo', { message: 'a' }),
    () => ({ ...use('all__echo', { message: 'b' }), before: restart() }),
    OK,
  );
  const run = await box.turn('Echo', '--allow', 'all__*');
  expect(run.of('tool_result').map(({ output }) => output)).toEqual(['Echo: a', 'Echo: b']);
});

test('oaw mcp offers the code and memory tools, and no other', async () => {
  const { box } = await setUp(LIBRARY);
  await box.run(['memory', 'add', 'Late fees are waived in August']);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [OAW, 'mcp'], cwd: box.project, env: box.env }),
  );
  onTestFinished(() => client.close());
  const ask = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return `${isError ? 'error: ' : ''}${content[0].text}`;
  };
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['search_codebase', 'get_impact_radius', 'recall_memory']),
  );
  expect(await ask('search_codebase', { query: 'overdue charge' })).toContain('src/fees.ts');
  box.write('src/extra.ts', "import { lateFee } from './fees';\nexport function remind() { lateFee(1); }\n");
  expect(await ask('query_code_graph', { relation: 'callers', target: 'lateFee' })).toContain('remind');
  expect(await ask('recall_memory', { query: 'fees' })).toContain('August');
  expect(await ask('search_codebase', {})).toMatch(/^error: .*query is missing/);
  for (const name of ['write_file', 'remember_fact', 'use_tool', 'run_command'])
    expect(await ask(name, {})).toMatch(/^error: There is no tool/);
});
