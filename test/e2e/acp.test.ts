import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import * as acp from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { call, NEVER } from '../support/model-server.js';
import { EVERYTHING } from '../support/programs.js';
import { OAW } from '../support/sandbox.js';
import { CART, ROUNDING, setUp, until } from '../support/setup.js';

const OK = { text: 'Done.' };

/** An editor, whose `answers` are the options that it will choose. */
async function openEditor(box) {
  const child = spawn(process.execPath, [OAW, 'acp'], {
    cwd: box.root,
    env: box.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  const editor = { child, updates: [], questions: [], answers: [] };
  const { agent } = acp
    .client({ name: 'editor' })
    .onNotification('session/update', ({ params }) => void editor.updates.push(params.update))
    .onRequest('session/request_permission', async ({ params }) => {
      editor.questions.push(params);
      return { outcome: { outcome: 'selected', optionId: await editor.answers.shift() } };
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const { agentCapabilities } = await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
  expect(agentCapabilities.loadSession).toBe(true);
  return Object.assign(editor, {
    agent,
    of: (kind) => editor.updates.filter(({ sessionUpdate }) => sessionUpdate === kind),
    start: async (mcpServers = []) => (await agent.request('session/new', { cwd: box.project, mcpServers })).sessionId,
    prompt: (sessionId, text, ...more) =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...more] }),
  });
}

test('it streams, asks with the diff, and loads a conversation in a later process', async () => {
  const { box, server } = await setUp();
  const editor = await openEditor(box);
  const sessionId = await editor.start();
  server.play(call('edit_file', ROUNDING), call('edit_file', ROUNDING), { thinking: 'Hm.', chunks: ['Roun', 'ded.'] });
  editor.answers = ['anything else', 'yes'];
  const link = { type: 'resource_link', name: 'check.js', uri: String(pathToFileURL(box.path('check.js'))) };
  expect(await editor.prompt(sessionId, 'Round it', link)).toEqual({ stopReason: 'end_turn' });
  expect(server.chats[0].messages.at(-1).content).toContain('not rounded');
  expect(editor.questions[0].toolCall.content.at(-1)).toMatchObject({
    type: 'diff',
    path: box.path('src/cart.js'),
    oldText: CART,
  });
  expect(editor.of('tool_call_update').map(({ status }) => status)).toEqual(['failed', 'completed']);
  expect(editor.of('agent_message_chunk').map(({ content }) => content.text)).toEqual([
    'Roun',
    'ded.',
    '\n\n*Changed src/cart.js · not checked: `npm test` was not allowed*\n\n',
  ]);
  expect(editor.of('available_commands_update')[0].availableCommands.map(({ name }) => name)).toContain('debug');
  editor.child.stdin.end();
  expect(await once(editor.child, 'exit')).toEqual([0, null]);

  const later = await openEditor(box);
  expect((await later.agent.request('session/list', { cwd: box.project })).sessions).toMatchObject([{ sessionId }]);
  await later.agent.request('session/load', { sessionId, cwd: box.project, mcpServers: [] });
  await until(() => later.of('agent_message_chunk').length);
  expect(later.updates[0].content.text).toContain('Round it');
  expect(later.of('tool_call')).toHaveLength(2);
  server.play(OK);
  await later.prompt(sessionId, 'Thanks');
  expect(server.chats.at(-1).messages.at(-2).content).toBe('Rounded.');
});

test('cancel ends a reply or a question, and failures carry their reason', async () => {
  const { box, server } = await setUp();
  const editor = await openEditor(box);
  const sessionId = await editor.start();
  server.play({ text: 'Well', after: NEVER }, call('edit_file', ROUNDING), { status: 400, error: 'it is on fire' });
  editor.answers = [NEVER];
  for (const isUnderWay of [() => editor.of('agent_message_chunk').length, () => editor.questions.length]) {
    const prompting = editor.prompt(sessionId, 'Go');
    await until(isUnderWay);
    await editor.agent.notify('session/cancel', { sessionId });
    expect(await prompting).toEqual({ stopReason: 'cancelled' });
  }
  expect(box.read('src/cart.js')).toBe(CART);
  await expect(editor.prompt(sessionId, 'Go')).rejects.toThrow('it is on fire');
  await expect(editor.prompt('other', 'Go')).rejects.toThrow('no session');
  await expect(
    editor.agent.request('session/load', { sessionId: 'zz', cwd: box.project, mcpServers: [] }),
  ).rejects.toThrow('no conversation');
});

test("a plan is put to the user, and the editor's MCP servers are used", async () => {
  const { box, server } = await setUp();
  const editor = await openEditor(box);
  const sessionId = await editor.start([{ name: 'all', command: process.execPath, args: [EVERYTHING], env: [] }]);
  await editor.agent.request('session/set_mode', { sessionId, modeId: 'plan' });
  const plan = call('submit_plan', { steps: [{ title: 'Round', files: ['src/cart.js'] }] });
  server.play(plan, call('edit_file', ROUNDING), call('all__echo', { message: 'hey' }), OK);
  editor.answers = ['yes', 'always'];
  await editor.prompt(sessionId, 'Plan it');
  expect(box.read('src/cart.js')).toContain('Math.round');
  expect(server.lastMessage.content).toBe('Echo: hey');
  await until(() => editor.of('plan').at(-1).entries[0].status === 'completed');
});

test('cancel ends the offer of a plan', async () => {
  const { box, server } = await setUp();
  const editor = await openEditor(box);
  const sessionId = await editor.start();
  await editor.agent.request('session/set_mode', { sessionId, modeId: 'plan' });
  server.play(call('submit_plan', { steps: [{ title: 'Round', files: ['src/cart.js'] }] }));
  editor.answers = [NEVER];
  const prompting = editor.prompt(sessionId, 'Plan it');
  await until(() => editor.questions.length);
  await editor.agent.notify('session/cancel', { sessionId });
  expect(await prompting).toEqual({ stopReason: 'cancelled' });
});

test('a session can be loaded before its first message and during a turn, and a link keeps its lines', async () => {
  const { box, server } = await setUp();
  const editor = await openEditor(box);
  const sessionId = await editor.start();
  const load = () => editor.agent.request('session/load', { sessionId, cwd: box.project, mcpServers: [] });
  await load();
  server.play({ text: 'Well', after: NEVER }, OK);
  const link = { type: 'resource_link', name: 'check.js', uri: `${pathToFileURL(box.path('check.js'))}#L2:2` };
  const prompting = editor.prompt(sessionId, 'Look', link);
  await until(() => editor.of('agent_message_chunk').length);
  expect(server.lastMessage.content).toContain('not rounded');
  expect(server.lastMessage.content).not.toContain('import {');
  await load();
  expect(await prompting).toEqual({ stopReason: 'cancelled' });
  await editor.prompt(sessionId, 'Go on');
  expect(await box.json('conversations')).toMatchObject([{ id: sessionId }]);
});
