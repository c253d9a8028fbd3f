// The names that scripts rely on: commands, options, variables, events and tools. Other files test what each does in depth.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LIBRARY } from '../support/library.js';
import { call, MODEL } from '../support/model-server.js';
import { createSandbox, ROUNDING, SHOP, setUp } from '../support/setup.js';

const keysOf = (value) => Object.keys(value);
const including = (names) => expect.arrayContaining(names.split(' '));

test.each([
  ['', 'tool index search graph impact checkpoints undo redo plan memory skills projects conversations clone'],
  ['', 'config auth models doctor mcp acp'],
  ['plan', 'list new show edit approve reject execute cancel'],
  ['memory', 'list add search remove forget'],
  ['skills', 'list check stats set'],
  ['conversations', 'list show export delete'],
  ['config', 'list get set'],
])('oaw %s has the commands %s', async (parent, names) => {
  const { stdout } = await createSandbox().run([...(parent ? [parent] : []), '--help']);
  expect(stdout.split('Commands:')[1].match(/(?<=^ {2})[a-z-]+/gm)).toEqual(including(names));
});

describe('the index answers, unsynced and from another folder,', () => {
  const inLibrary = (...args) => createSandbox(LIBRARY).run(['-C', '../shop', ...args]);

  test('with the fields of search, impact and edges', async () => {
    const hits = JSON.parse((await inLibrary('search', 'late fee', '--limit', '1', '--json')).stdout);
    expect(hits.map(keysOf)).toEqual([including('file start end symbol score')]);
    const impact = JSON.parse((await inLibrary('impact', 'src/fees.ts', '--json')).stdout);
    expect(impact).toMatchObject({ files: including('src/loans.ts'), tests: expect.any(Array) });
    expect(impact.symbols.length).toBeGreaterThan(0);
    const edges = (await inLibrary('graph', '--format', 'jsonl')).stdout.trim().split('\n').map(JSON.parse);
    expect(keysOf(edges[0])).toEqual(including('kind file line target_file target_name certain'));
    expect(edges.map(({ kind }) => kind)).toEqual(including('calls imports contains'));
  });

  test.each([
    ['ascii', /lateFee/],
    ['mermaid', /^(flowchart|graph) .*lateFee/s],
    ['dot', /^digraph .*lateFee/s],
  ])('with a graph as %s', async (format, wanted) => {
    const { stdout } = await inLibrary('graph', 'lateFee', '--format', format, '--depth', '2', '--width', '50');
    expect(stdout).toMatch(wanted);
    if (format === 'ascii') expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(50);
  });
});

test('options win over the variables that stand for them', async () => {
  const { server } = await setUp();
  const box = createSandbox({}, { OAW_PROVIDER: 'ollama', OAW_BASE_URL: 'http://127.0.0.1:9', OAW_MODEL: 'other' });
  server.play({ text: 'Hi' });
  const options = ['--provider', 'anthropic', '--base-url', server.url, '--model', MODEL];
  expect((await box.run([...options, '--print', 'Hi'])).stdout).toBe('Hi\n');
  expect(server.requests.at(-1)).toMatchObject({ url: '/v1/messages', body: { model: MODEL } });
});

test('each event has its fields', async () => {
  const { box, server } = await setUp();
  server.play({ thinking: 'Hm.', text: 'First.', ...call('edit_file', ROUNDING) }, { text: 'Done.' });
  const input = `not JSON\n${JSON.stringify({ type: 'send', text: 'Go' })}\n`;
  const run = await box.run(['--input-format', 'stream-json', '--output-format', 'stream-json'], { input });
  const fields = {
    init: 'version conversation model mode cwd tools commands',
    context: 'used window facts skills',
    text: 'text',
    thinking: 'text',
    tool_call: 'id name arguments',
    approval: 'id token preview',
    tool_result: 'id ok output',
    notice: 'level text',
    result: 'status text conversation usage durationMs',
  };
  for (const [type, names] of Object.entries(fields)) expect(keysOf(run.of(type)[0]), type).toEqual(including(names));
});

test('every tool is there, the core ones with their parameters', async () => {
  const { box, server } = await setUp({ ...SHOP, '../data/settings.json': '{"web.enabled": true}' });
  for (const program of ['docker', 'kubectl', 'terraform']) box.script(`../bin/${program}`, `echo ${program} "$@"`);
  Object.assign(box.env, { TAVILY_API_KEY: 'key', PATH: `${box.root}/bin:${box.env.PATH}` });
  server.play({ text: 'Hi' });
  const { tools } = (await box.turn('Hi')).of('init')[0];
  for (const group of [
    'append_file delete_file move_file read_skill_file',
    'get_project_overview scan_project get_related_files get_impact_radius get_project_architecture',
    'get_code_review_context query_code_graph rename_symbol remember_fact recall_memory reflect_memory',
    'git_status git_diff git_log git_commit run_python run_tests run_linter run_npm run_docker run_kubectl run_terraform',
    'start_process read_process stop_process execute_sql_query get_database_schema web_search extract_url',
  ])
    expect(tools).toEqual(including(group));
  const core = server.chats[0].tools.map(({ function: tool }) => `${tool.name}{${keysOf(tool.parameters.properties)}}`);
  expect(core).toEqual([
    'read_file{path,start_line,end_line,mode}',
    'write_file{path,content}',
    'edit_file{path,old_text,new_text}',
    'grep{pattern,path}',
    'list_files{path}',
    'run_command{command}',
    'search_codebase{query}',
    'use_tool{name,arguments}',
  ]);

  for (const program of ['docker', 'kubectl']) {
    const run = await box.tool(`run_${program}`, { args: ['version'] }, '--allow', `run_${program}`);
    expect(run.stdout).toBe(`${program} version\n`);
  }
  box.write('package.json', '{"scripts": {"lint": "touch linted"}}');
  await box.tool('run_linter', {}, '--allow', 'run_linter');
  expect(fs.existsSync(box.path('linted'))).toBe(true);
});

test.each([
  [['auth', 'login'], '"login" is no command of oaw auth. It has: key, sign-in'],
  [['tool', 'list_files', '--deny', 'run_command(rm*)'], 'would not work'],
  [['permissions', 'deny', 'run_command(rm, mv)'], 'would not work'],
  [['completions', 'bash'], '"completions" is no command'],
  [['-p', 'say', 'hello', 'there'], 'Put the whole prompt in quotes'],
])('%j is wrong usage, with the reason', async (args, reason) => {
  const { box } = await setUp();
  expect(await box.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
});
