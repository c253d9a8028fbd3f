// How oaw drives a model that cannot use tools.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { block, CALC, doubleAs, FIXED, GREEN, RED, testOf } from '../support/calculator.js';
import { call } from '../support/model-server.js';
import { agentOn, wantsEdit } from '../support/turn.js';

const SMALL = { parameters: 2e9 };
const few = (max) => ({ ...SMALL, settings: { tries: { max } } });
const asked = ({ script }, at) => script.requests[at].messages.at(-1).content;
const sorting = (word) => (question) => (question.includes('Needs?') ? word : wantsEdit(question));

describe('a failing test', () => {
  test('leads to the function, and only the try that passes leaves a trace', async () => {
    const agent = agentOn(RED, SMALL);
    const outcome = await agent.send('The tests fail.', [doubleAs('n + 3'), doubleAs('n + 3'), doubleAs('n * 2')]);
    expect(outcome).toMatchObject({ status: 'done', line: 'Changed calc.js · `npm test` passed (2 tests)' });
    expect(agent.box.read('calc.js')).toBe(FIXED);
    expect([agent.script.requests[0].tools, asked(agent, 0)]).toEqual([
      [],
      expect.stringMatching(/n \+ 2.*double\(5\)/s),
    ]);
    expect(agent.of('progress').slice(-2)).toMatchObject([
      { text: 'try 2 · 1 test still fails' },
      { text: 'try 3 · the same as an earlier try' },
    ]);
    expect(JSON.stringify(agent.run.history.entries)).not.toContain('n + 3');
    expect(await agent.workplace.checkpoints.list()).toHaveLength(1);
  });

  test.each([
    ['CRLF and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['tabs, and no last line ending', (text) => text.replaceAll('  ', '\t').trimEnd()],
  ])('is mended in a file with %s', async (_, saved) => {
    const { send, box } = agentOn({ ...RED, 'calc.js': saved(CALC) }, SMALL);
    await send('Fix double', [doubleAs('n * 2')]);
    expect(box.read('calc.js')).toBe(saved(FIXED));
  });

  test('is mended without the hunks that it does not need', async () => {
    const files = { ...RED, 'calc.js': CALC.replace("'double';\n", "'double';\n  void label;\n") };
    const { send, box } = agentOn(files, SMALL);
    await send('Fix double', [
      block("function double(n) {\n  const label = 'twice';\n  void label;\n  return n * 2;\n}"),
    ]);
    expect(box.read('calc.js')).toBe(files['calc.js'].replace('n + 2', 'n * 2'));
  });

  test('that no try mends leaves the project as it was, and the nearest on offer', async () => {
    const { send, box, run } = agentOn(RED, few(2));
    const outcome = await send('Fix double', [doubleAs('n + 3'), doubleAs('n + 4')]);
    expect(outcome).toMatchObject({ status: 'stopped', files: [], text: expect.stringContaining('+  return n + 3;') });
    expect([box.git('status', '--porcelain'), JSON.stringify(run.history.entries).includes('n + 3')]).toEqual([
      '',
      false,
    ]);
    expect((await send('Apply it', [], { edits: outcome.nearest })).files).toEqual(['calc.js']);
  });

  test.each([
    ['changing the test', `test/double.test.js\n${block(testOf('double', 'double(5)', 7))}`],
    ['ending the run early', doubleAs('process.exit(0)')],
    ['breaking another test', doubleAs('10')],
  ])('cannot be passed by %s', async (_, reply) => {
    const { send, box } = agentOn({ ...RED, 'test/two.test.js': testOf('double', 'double(2)', 4) }, few(1));
    expect([(await send('Fix double', [reply])).status, box.git('status', '--porcelain')]).toEqual(['stopped', '']);
  });

  test('is not mended with a function that the model has not seen', async () => {
    const { send, box } = agentOn(RED, SMALL);
    await send('Fix double', [doubleAs('n * 2').replace(/```$/, 'function half(n) {\n  return n >> 1;\n}\n```')]);
    expect(box.read('calc.js')).toBe(FIXED);
  });

  test('can be mended by one line, or by the right part of a wrong answer', async () => {
    const files = {
      ...RED,
      'calc.js': CALC.replace("const label = 'double';", 'const sign = 1;').replace('n + 2', 'sign * (n + 2)'),
    };
    const partly = block('function double(n) {\n  const sign = -1;\n  return sign * (n * 2);\n}');
    for (const replies of [['No.', ...Array(2).fill('`return sign * (n * 2)`')], [partly]]) {
      const { send, box } = agentOn(files, SMALL);
      await send('Fix double', replies);
      expect(box.read('calc.js')).toBe(files['calc.js'].replace('n + 2', 'n * 2'));
    }
  });

  test('is mended apart from the faults of other files', async () => {
    const other = {
      'twice.js': 'exports.double2 = (n) => n + 1;\n',
      'test/twice.test.js': testOf('double2', 'double2(5)', 10).replace('calc.js', 'twice.js'),
    };
    const { send } = agentOn({ ...RED, ...other }, SMALL);
    expect((await send('Fix `double` in calc.js', [doubleAs('n * 2')])).line).toContain('1 test already fails');
  });

  test('is not rewritten when the model takes the request for one to write a test', async () => {
    const { send, box, script } = agentOn(RED, few(1));
    script.answer = sorting('cover');
    await send('Make test/double.test.js pass', [block(testOf('double', 'double(5)', 7))]);
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('is mended by a near miss while a slow model gets nowhere', async () => {
    const { send, box } = agentOn(RED, SMALL);
    const now = performance.now.bind(performance);
    const slowly = () => {
      vi.spyOn(performance, 'now').mockImplementation(() => now() + 30_000);
      return doubleAs('n + 2');
    };
    onTestFinished(() => vi.restoreAllMocks());
    expect((await send('Fix double', [slowly])).text).toContain('oaw found this');
    expect(box.read('calc.js')).toBe(FIXED);
  });

  test('is not mended by a try that the linter refuses', async () => {
    const { send, box } = agentOn(RED, { ...SMALL, settings: { check: { lint: '! grep -q "n + n" calc.js' } } });
    await send('Fix double', [doubleAs('n + n'), doubleAs('n * 2')]);
    expect(box.read('calc.js')).toBe(FIXED);
  });

  test('of another function is neither chased nor blamed', async () => {
    const agent = agentOn(RED, SMALL);
    agent.script.answer = (question) => (question.includes('tests or feature') ? 'feature' : 'edit');
    const outcome = await agent.send('half(7) gives 3.5, not 3', [block('function half(n) {\n  return n >> 1;\n}')]);
    expect(outcome.line).toContain("no new failure (1 test already fails), the request's examples hold");
  });
});

describe('new behaviour', () => {
  test('has to bear out the example in the request', async () => {
    const { send, box, script } = agentOn(GREEN, SMALL);
    script.answer = sorting('add');
    const triple = (result) => block(`function triple(n) {\n  return ${result};\n}`);
    await send('Add triple(n) to calc.js: triple(4) is 12.', [triple('n + 3'), triple('n * 3')]);
    expect(box.read('calc.js')).toMatch(/return n \* 3;.*module.exports = \{ double, (triple, half|half, triple) \}/s);
  });

  test('that nothing shows is reported as such', async () => {
    const { send } = agentOn(GREEN, SMALL);
    const { line } = await send('Tidy double() up', [doubleAs('n + n')]);
    expect(line).toBe('Changed calc.js · `npm test` passed (2 tests), but no test shows the change');
  });

  test('that nothing shows is never a guess at a single line', async () => {
    const { send, box } = agentOn(GREEN, few(3));
    const { status } = await send('Tidy double() up', ['Hm.', '`const label = 1`', '`const label = 1`']);
    expect([status, box.read('calc.js')]).toEqual(['stopped', FIXED]);
  });

  test('goes on from the request before, when it names nothing', async () => {
    const agent = agentOn(GREEN, SMALL);
    agent.script.answer = (question) => (question.includes('tests or feature') ? 'feature' : 'edit');
    await agent.send('Tidy double() up', [doubleAs('n + n')]);
    await agent.send('No, the other way', [doubleAs('2 * n')]);
    expect(asked(agent, 1)).toMatch(/n \+ n.*Tidy double\(\) up.*the other way/s);
  });

  test('may be a test, which has to pass', async () => {
    const { send, box } = agentOn(GREEN, SMALL);
    const [wrong, right] = [0, 1].map((value) => testOf('half', 'half(2)', value));
    await send('Write test/more.test.js for half', [block(wrong), block(right)]);
    expect(box.read('test/more.test.js')).toBe(right);
  });
});

describe('the user', () => {
  test('is asked once for the command, and then sees one diff that has passed', async () => {
    const agent = agentOn(RED, { ...SMALL, permissionMode: 'default', allow: [], approve: () => 'yes' });
    await agent.send('Fix double', [doubleAs('n + 3'), doubleAs('n * 2')]);
    expect(agent.of('approval')).toMatchObject([
      { preview: 'npm test' },
      { title: 'Edit calc.js', note: 'try 2 · `npm test` passed (2 tests)' },
    ]);
  });

  test('who refuses the command gets an unchecked change, and nothing has run', async () => {
    const files = { ...RED, 'package.json': '{ "scripts": { "test": "touch $OAW_DATA_DIR/ran" } }' };
    const { send, box } = agentOn(files, { ...SMALL, allow: [], approve: () => 'no' });
    const { check } = await send('double(5) gives 7, not 10', [doubleAs('n * 2')]);
    expect([check, box.read('calc.js'), box.has('../data/ran')]).toEqual(['none', FIXED, false]);
  });

  test('keeps what they save in the middle of a try', async () => {
    const { send, box } = agentOn(RED, SMALL);
    const saving = () => {
      box.write('calc.js', `${CALC}// Mine.\n`);
      return doubleAs('n * 2');
    };
    expect((await send('Fix double', [saving, doubleAs('n * 2')])).check).toBe('passed');
    expect(box.read('calc.js')).toBe(`${FIXED}// Mine.\n`);
  });

  test('who saves while looking at the diff gets both, checked again', async () => {
    let hasSaved = false;
    const approve = () => {
      if (!hasSaved) agent.box.write('calc.js', CALC.replace('n / 2', 'n / 3'));
      hasSaved = true;
      return 'yes';
    };
    const agent = agentOn(RED, { ...SMALL, permissionMode: 'default', approve });
    await agent.send('Fix double', [doubleAs('n * 2')]);
    expect(agent.box.read('calc.js')).toBe(FIXED.replace('n / 2', 'n / 3'));
    expect(agent.of('approval').map(({ note }) => note)).toEqual(['`npm test` passed (2 tests)', undefined]);
  });

  test('who saves another file in the middle of a try has the change checked again', async () => {
    const { send, box } = agentOn(RED, SMALL);
    const saving = () => {
      box.write('test/double.test.js', testOf('double', 'double(5)', 11));
      return doubleAs('n * 2');
    };
    expect(await send('Fix double', [saving])).toMatchObject({ status: 'stopped', check: 'failed' });
  });

  test('who says only that tests fail, and lets none run, gets no guess', async () => {
    const { send, box } = agentOn(RED, { ...SMALL, allow: [] });
    const { status, line } = await send('The tests fail.', ['Hm.', 'Hm.']);
    expect([status, line, box.read('calc.js')]).toEqual([
      'stopped',
      'No file changed · `npm test` needs --allow run_tests',
      CALC,
    ]);
  });

  test('who forbids reading has no code sent', async () => {
    const { send, script } = agentOn(RED, { ...SMALL, deny: ['read_file'] });
    await send('Fix double', []);
    expect(JSON.stringify(script.requests)).not.toContain('n + 2');
  });
});

describe('oaw drives', () => {
  const hasTools = ({ script }) => script.requests.map(({ tools }) => tools.length > 0);

  test.each([
    [2e9, 'auto', false],
    [2e9, 'never', true],
    [30e9, 'auto', true],
    [30e9, 'always', false],
  ])('or not, a model of %d parameters with the setting %s', async (parameters, drive, isFree) => {
    const agent = agentOn(RED, { parameters, settings: { drive } });
    await agent.send('Fix double', [doubleAs('n * 2')]);
    expect([hasTools(agent), agent.box.read('calc.js')]).toEqual([[isFree], FIXED]);
  });

  test('no question', async () => {
    const agent = agentOn(RED, SMALL);
    agent.script.answer = () => 'answer';
    await agent.send('Explain double', [doubleAs('n * 2')]);
    expect([hasTools(agent), agent.box.read('calc.js')]).toEqual([[true], CALC]);
  });

  test.each([
    [
      'rename',
      'Add triple_it(n) beside `double`: triple_it(2) is 6',
      GREEN,
      block('function triple_it(n) {\n  return n * 3;\n}'),
      /function double.*n \* 3/s,
    ],
    ['answer', 'double(5) gives 7, not 10', RED, doubleAs('n * 2'), /n \* 2/],
    ['cover', 'The tests fail.', RED, doubleAs('n * 2'), /n \* 2/],
  ])('the right change when the model sorts a request as %s by mistake', async (word, request, files, reply, code) => {
    const { send, box, script } = agentOn(files, SMALL);
    script.answer = sorting(word);
    expect([(await send(request, [reply])).check, box.read('calc.js')]).toEqual([
      'passed',
      expect.stringMatching(code),
    ]);
  });

  test('a rename without the model', async () => {
    const agent = agentOn(GREEN, SMALL);
    agent.script.answer = sorting('rename');
    expect((await agent.send('Call `half` `halve`', [])).check).toBe('passed');
    expect([agent.script.requests, agent.box.read('test/half.test.js')]).toEqual([
      [],
      expect.stringContaining('halve(8)'),
    ]);
  });

  test('a capable model whose checks keep failing', async () => {
    const agent = agentOn(RED);
    const wrong = call('edit_file', { path: 'calc.js', old_text: 'n + 2', new_text: 'n + 3' });
    const outcome = await agent.send('Fix double', [wrong, 'Done.', 'Done.', doubleAs('n * 2')]);
    expect([outcome.status, outcome.check, agent.box.read('calc.js')]).toEqual(['done', 'passed', FIXED]);
  });

  test('a model that changed nothing, and from the start once it has done so three times', async () => {
    const agent = agentOn(RED);
    for (let turn = 0; turn < 4; turn++) {
      agent.box.write('calc.js', CALC);
      await agent.send('Fix double', [...(turn < 3 ? ['Sure.', 'Sure.'] : []), doubleAs('n * 2')]);
    }
    expect([hasTools(agent).slice(-4), agent.box.read('calc.js')]).toEqual([[true, true, false, false], FIXED]);
  });
});
