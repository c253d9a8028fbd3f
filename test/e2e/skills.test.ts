import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { SHOP, setUp, until, workspace } from '../support/setup.js';

function skill(name, body, more = '', folder = '.agents/skills') {
  return { [`${folder}/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: About ${name}\n${more}\n---\n${body}\n` };
}

const states = (run) => run.of('skill').map(({ name, state, why }) => `${name} ${state} ${why}`);
const DESCRIBED = '---\nname: sheets\ndescription: Build xlsx workbooks with formulas\n---\nGo.';
const OK = { text: 'Done.' };

test('skills are found in every place, and the nearest of one name counts', async () => {
  const { box } = await setUp({
    ...skill('one', 'Data.', '', '../data/skills'),
    ...skill('two', 'Home.', '', '../.claude/skills'),
    ...skill('three', 'Home.', '', '../.agents/skills'),
    ...skill('three', 'Project.', '', '.claude/skills'),
    ...skill('review', 'Ours.'),
  });
  const sources = Object.fromEntries((await box.json('skills')).map(({ name, source }) => [name, source]));
  expect(sources).toMatchObject({ one: 'data', two: 'home', three: 'project', review: 'project', debug: 'built-in' });
});

test('skills in groups are found, but none inside another, and a cycle of links does no harm', async () => {
  const { box } = await setUp({
    ...skill('deep', 'Go.', '', '.agents/skills/collection/skills'),
    ...skill('sample', 'Go.', '', '.agents/skills/collection/skills/deep'),
  });
  fs.symlinkSync('..', box.path('.agents/skills/collection/back'));
  const own = (await box.json('skills')).filter(({ source }) => source === 'project');
  expect(own.map(({ name }) => name)).toEqual(['deep']);
});

test('quotes hold an argument together, and a name that is no skill is pointed out', async () => {
  const { box, server } = await setUp(skill('pair', '<$ARGUMENTS[0]> <$ARGUMENTS[1]> <$ARGUMENTS[2]>'));
  server.play(OK, OK, OK);
  await box.run(['-p', `/pair don't "two words" it's`]);
  expect(server.lastMessage.content).toContain("<don't> <two words> <it's>");
  expect((await box.run(['-p', '/piar a b'])).stderr).toContain('no skill /piar');
  expect(server.lastMessage.content).toBe('/piar a b');
  expect((await box.run(['-p', '/etc/hosts is empty'])).stderr).not.toContain('no skill');
});

test('/name sends a skill with its arguments and piped input, once', async () => {
  const { box, server } = await setUp(skill('greet', 'Greet $ARGUMENTS, above all $ARGUMENTS[1].'));
  server.play(OK, OK, OK);
  const first = await box.run(['-p', '/greet the $& world'], { input: 'a log' });
  expect(first.stderr).toContain('+ skill greet (slash): loaded');
  expect(server.lastMessage.content).toMatch(/Greet the \$& world, above all \$&\..*Follow the skill greet\.\na log$/s);
  await box.run(['-c', '-p', '/debug the cart']);
  expect(server.lastMessage.content).toMatch(/Reproduce it.*the cart$/s);
  const again = await box.turn('/debug the tax', '-c');
  expect(states(again)).toEqual(['debug selected slash', 'debug kept slash']);
  expect(again.of('init')[0].commands).toContain('greet');
  expect(again.of('context').at(-1).skills).toEqual(['debug']);
  expect(server.lastMessage.content).toBe('Follow the skill debug.\nthe tax');
});

test('a pinned skill is always loaded, one that is off never, and each project has its own modes', async () => {
  const { box, server } = await setUp({ ...SHOP, '../other/a.txt': '' });
  await box.run(['skills', 'set', 'docs', 'pinned']);
  await box.run(['config', 'set', '--project', 'skills.Debug', 'off']);
  server.play(OK, OK);
  expect(states(await box.turn('debug the crash'))).toEqual(['docs selected pinned', 'docs loaded pinned']);
  const refused = await box.run(['-p', '/debug it']);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('debug is off') });
  expect((await box.tool('read_skill_file', { skill: 'debug' })).code).toBe(1);
  expect(server.chats).toHaveLength(1);
  expect(states(await box.turn('debug the crash', '-C', '../other'))).toContain('debug loaded keyword');
  expect((await box.run(['skills', 'set', 'nope', 'off'])).stderr).toContain('no skill "nope"');
  expect((await box.run(['skills', 'set', 'docs', 'loud'])).code).toBe(2);
});

test('three at most are picked, within the budget; one that is manual is not, and most requests get none', async () => {
  const triggered = ['a', 'b', 'c', 'd'].map((name) => skill(`s-${name}`, 'Go.', 'triggers: [invoice]'));
  const { box, server } = await setUp({
    ...Object.assign({}, ...triggered),
    ...skill('big', 'Many words. '.repeat(900), 'triggers: [ledger]'),
    ...skill('manual', 'Go.', 'triggers: [ledger]\ndisable-model-invocation: true'),
  });
  server.play(OK, OK, OK, OK, OK, OK);
  const crowded = await box.turn('print the invoices');
  expect(crowded.of('context').at(-1).skills).toEqual(['s-a', 's-b', 's-c']);
  expect(crowded.of('skill').at(-1)).toMatchObject({ name: 's-d', state: 'skipped' });
  expect(states(await box.turn('print the ledger'))).toEqual(['big selected keyword', 'big skipped keyword']);
  expect(states(await box.turn('/big'))).toContain('big loaded slash');
  expect(states(await box.turn('/manual'))).toContain('manual loaded slash');
  expect(states(await box.turn('rename total to sum'))).toEqual([]);
  await box.run(['config', 'set', 'autoContext', '0']);
  expect(states(await box.turn('print the invoices'))).toEqual([]);
});

test('a skill is applied only when the model says so, and fails with its turn', async () => {
  const { box, server } = await setUp();
  server.play({ chunks: ['Fixed.\n\n[appl', 'ied: debug', ']'] }, OK, { status: 400, error: 'no' });
  const applied = await box.run(['-p', 'debug the cart']);
  expect(applied.stdout).toBe('Fixed.\n');
  await box.run(['-p', 'debug the tax']);
  await box.run(['-p', '/debug the total']);
  expect((await box.json('skills', 'stats')).find(({ name }) => name === 'debug')).toMatchObject({
    ...{ selected: 3, loaded: 3, applied: 1, failed: 1, successRate: 0.5 },
    topTriggers: [{ trigger: 'debug', count: 2 }],
    global: { selected: 3 },
  });
});

test('the model is asked about a doubtful request only when that is switched on, and the trace says why', async () => {
  const { box, server } = await setUp({ '.agents/skills/sheets/SKILL.md': DESCRIBED });
  const request = 'print the formula';
  server.play(OK, OK);
  server.answer = (question) => (question.includes('Which guide') ? '`sheets`.' : 'no');
  expect(states(await box.turn(request))).toEqual([]);
  expect((await box.run(['skills', 'trace'])).stdout).toMatch(/^sheets +doubtful +0\.\d\d by terms/);
  await box.run(['config', 'set', 'skillJudge', 'true']);
  expect(states(await box.turn(request))).toContain('sheets loaded meaning');
  const [question, turn] = [server.questions[1], server.chats[1]];
  expect([question.tools, question.messages[0]]).toEqual([turn.tools, turn.messages[0]]);
  expect((await box.json('skills', 'trace'))[0]).toMatchObject({ name: 'sheets', verdict: 'judged' });
});

test('a description is matched by its terms, and by an embedding that is made once', async () => {
  const { box, server } = await setUp({ ...SHOP, '.agents/skills/sheets/SKILL.md': DESCRIBED });
  const best = async (request) => (await box.json('skills', 'trace', request))[0];
  expect(await best('put the totals in an xlsx workbook')).toMatchObject({
    name: 'sheets',
    verdict: 'meaning',
    by: 'terms',
  });
  server.models.embeddinggemma = { capabilities: ['embedding'] };
  server.synonyms = [['xlsx', 'Excel']];
  await box.run(['index']);
  expect(await best('I want it in Excel')).toMatchObject({ name: 'sheets', verdict: 'meaning', by: 'embedding' });
  await best('Excel again');
  expect(server.embeds.flatMap(({ input }) => input).filter((text) => text.includes('sheets: Build'))).toHaveLength(1);
});

test("a skill's other files can be read, and nothing outside its folder", async () => {
  const { box, server } = await setUp({
    ...skill('forms', 'See ref/fields.md', '', '../.agents/skills'),
    '../.agents/skills/forms/ref/fields.md': 'Three fields.',
    '../.agents/skills/forms/.env': 'KEY=1',
    '../private.txt': 'private',
  });
  fs.symlinkSync(box.path('../private.txt'), box.path('../.agents/skills/forms/link.txt'));
  server.play(call('use_tool', { name: 'read_skill_file', arguments: { skill: 'forms', path: 'ref/fields.md' } }), OK);
  expect((await box.turn('/forms')).of('tool_result')[0].output).toBe('Three fields.');
  expect(server.chats[0].messages.at(-1).content).toContain('read_skill_file');
  for (const path of ['../../../private.txt', 'link.txt', '.env'])
    expect(await box.tool('read_skill_file', { skill: 'forms', path })).toMatchObject({ code: 1 });
});

test('check names file and line, and a broken skill or one that links out of the project stops nothing', async () => {
  const { box, server } = await setUp({ ...skill('bad', 'Go.', 'triggers: {'), ...skill('far', 'Go.', '', '../away') });
  fs.symlinkSync(box.path('../away/far'), box.path('.agents/skills/far'));
  const { code, stdout } = await box.run(['skills', 'check']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^\.agents\/skills\/bad\/SKILL\.md:4: error: .*YAML.*\n.*far.*leads out of the project/);
  server.play(OK);
  expect((await box.run(['-p', '/far'])).stderr).toMatch(/far is broken.*leads out of the project/);
  expect(await box.run(['-p', 'Go far'])).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(server.lastMessage.content).toBe('Go far');
});

test('the chat lists skills, and its tags and the Skills tab follow a turn', async () => {
  const { screen, server, box } = await workspace({ ...SHOP, ...skill('model', 'A rival name.') });
  server.play({ text: 'Fine. [applied: review]' }, OK, OK);
  await screen.press('/');
  await screen.see(/\/debug +Find and fix/);
  await screen.press('revi', '\t', 'the cart', '\r');
  await screen.see('+ skill review (slash): applied');
  expect(screen.text).not.toContain('[applied');
  await screen.send('/skill:model');
  await screen.see('+ skill model (slash): loaded');
  await screen.send('refactor the cart');
  await screen.see('+ skill refactor (keyword "refactor"): loaded');
  await screen.send('/trace');
  await screen.see(/refactor +keyword/);

  await screen.press(KEYS.alt('0'));
  await screen.see(/Recent events.*review \(slash\): applied/s);
  await screen.press('m');
  await screen.see(/architecture +pinned/);
  await screen.press('m');
  await until(async () => (await box.json('skills'))[0].mode === 'off');
  await screen.press('\r');
  await screen.see('get_project_architecture');
  await screen.press(KEYS.escape);
  await screen.lose('get_project_architecture');
  await screen.press('/', 'model', KEYS.escape);
  await screen.see(/About model.*e edit/s);
  await screen.press('e');
  await screen.see(/\[SKILL\.md\].*A rival name/s);
});

test("editing a built-in skill edits a copy, in the user's editor", async () => {
  const { screen, box } = await workspace(SHOP, { env: { EDITOR: 'sed -i s/^description.*/description:\\ Mine/' } });
  await screen.send('/skills');
  await screen.see('Recent events');
  await screen.press('e');
  await screen.see(/architecture +auto +data.*Mine/s);
  expect(box.read('../data/skills/architecture/SKILL.md')).toContain('description: Mine');
});

test("a pinned skill and a named one's arguments outlast compaction", async () => {
  const { box, server } = await setUp({ ...skill('tabs', 'Indent with TABS.'), ...skill('fix', 'Fix: $ARGUMENTS') });
  await box.run(['skills', 'set', 'tabs', 'pinned']);
  server.play(...Array(9).fill(OK));
  await box.turn('/fix the ZEBRA totals', '--context-window', '4096');
  const notices = [];
  for (let turn = 0; turn < 8; turn++) notices.push(...(await box.turn(`Word${turn} `.repeat(300), '-c')).of('notice'));
  expect(notices[0].text).toContain('Compacted');
  for (const { messages } of server.chats) {
    expect(JSON.stringify(messages).match(/TABS/g)).toHaveLength(1);
    expect(JSON.stringify(messages)).toContain('ZEBRA');
  }
});

test('a skill that changes back is sent again, one that is switched off withdrawn, and a broken one named', async () => {
  const { box, server } = await setUp();
  const save = (body, more) => box.write(...Object.entries(skill('style', body, more))[0]);
  server.play(...Array(6).fill(OK));
  save('Use TABS.');
  await box.run(['skills', 'set', 'style', 'pinned']);
  await box.turn('Hi');
  for (const body of ['Use SPACES.', 'Use TABS.']) {
    save(body);
    await box.turn('Hi', '-c');
    expect(server.lastMessage.content).toContain(body);
  }
  save('Use TABS.', 'triggers: [open');
  expect((await box.run(['-p', 'Hi'])).stderr).toMatch(/style is broken.*SKILL.md:4/);
  expect((await box.run(['-p', '/style it'])).code).toBe(1);
  save('Use TABS.');
  await box.turn('Hi');
  await box.run(['skills', 'set', 'style', 'off']);
  await box.turn('Hi', '-c');
  expect(server.lastMessage.content).toBe('Skill style:\nFollow it no longer.\n\nHi');
});

test('a piped prompt can name a skill, and words that no placeholder takes are sent', async () => {
  const { box, server } = await setUp(skill('issue', 'Fix issue $ARGUMENTS[0].'));
  server.play(OK);
  await box.run(['-p'], { input: '/issue 123 and leave the schema alone\n' });
  expect(server.lastMessage.content).toMatch(/Fix issue 123\..*leave the schema alone/s);
});
