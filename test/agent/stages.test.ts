// What oaw does when a model that uses tools has stopped.
import { describe, expect, test } from 'vitest';
import { block, CALC, doubleAs, FIXED, GREEN, RED } from '../support/calculator.js';
import { call } from '../support/model-server.js';
import { agentOn } from '../support/turn.js';

const NEVER_DRIVEN = { settings: { drive: 'never' } };
const edit = (old_text, new_text, path = 'calc.js') => call('edit_file', { path, old_text, new_text });
const lastSaid = ({ script }) => script.requests.at(-1).messages.at(-1).content;

describe('a run', () => {
  test('asks a question on its cached prompt, counts it, and keeps nothing of it', async () => {
    const agent = agentOn(GREEN);
    await agent.send('What is here?', ['A calculator.']);
    const before = agent.run.mark();
    agent.script.replies = ['Two.'];
    expect((await agent.run.ask('How many?', new AbortController().signal)).text).toBe('Two.');
    const [first, second] = agent.script.requests;
    expect([second.tools, second.messages.slice(0, 2)]).toEqual([first.tools, first.messages]);
    expect([agent.run.mark(), agent.run.usage]).toEqual([before, { inputTokens: 200, outputTokens: 20, steps: 1 }]);
  });

  test('is not changed by its fork, which can go back to a mark', async () => {
    const { run, send } = agentOn(GREEN);
    await send('What is here?', ['A calculator.']);
    const fork = run.fork();
    const mark = fork.mark();
    fork.emit({ type: 'correction', text: 'Look again.' });
    expect([fork.history.entries.length, run.history.entries.length]).toEqual([3, 2]);
    fork.rewind(mark);
    expect(fork.history.entries).toEqual(run.history.entries);
  });
});

describe('the check', () => {
  test('passes a change that mends the failing test, and says what was run', async () => {
    const { send } = agentOn(RED);
    expect(await send('Fix double', [edit('n + 2', 'n * 2'), 'Fixed.'])).toMatchObject({
      status: 'done',
      files: ['calc.js'],
      check: 'passed',
      line: 'Changed calc.js · `npm test` passed (2 tests)',
    });
  });

  test('hands back what newly fails, and accepts the repair', async () => {
    const agent = agentOn(GREEN);
    let handedBack = '';
    const repair = () => {
      handedBack = lastSaid(agent);
      return edit('n / 3', 'n * 0.5');
    };
    const outcome = await agent.send('Rewrite half', [edit('n / 2', 'n / 3'), 'Done.', repair, 'Done.']);
    expect(handedBack).toMatch(/1 test now fails.*half works \(test\/half.test.js:6\)/s);
    expect(outcome).toMatchObject({ status: 'done', check: 'passed' });
  });

  test('does not blame a change for a test that failed before', async () => {
    const agent = agentOn(RED);
    agent.script.answer = () => 'no';
    expect(await agent.send('Rewrite half', [edit('n / 2', 'n * 0.5'), 'Done.'])).toMatchObject({
      status: 'done',
      line: 'Changed calc.js · `npm test` shows no new failure (1 test already fails)',
    });
  });

  test('stops a turn whose own failing test still fails, whatever the model claims', async () => {
    const { send } = agentOn(RED, NEVER_DRIVEN);
    const outcome = await send('Fix double', [edit('n + 2', 'n + 3'), 'Alles behoben.', 'Wirklich.']);
    expect(outcome).toMatchObject({ status: 'stopped', check: 'failed' });
    expect(outcome.line).toBe('Changed calc.js · `npm test`: 1 test still fails');
  });

  test('runs nothing without a rule, and says so', async () => {
    const { send, box } = agentOn({ ...RED, 'package.json': '{ "scripts": { "test": "touch ran" } }' }, { allow: [] });
    const outcome = await send('Fix double', [edit('n + 2', 'n * 2'), 'Fixed.']);
    expect([outcome.status, outcome.check, box.has('ran')]).toEqual(['done', 'none', false]);
    expect(outcome.line).toBe('Changed calc.js · not checked: `npm test` needs --allow run_tests');
  });

  test('asks once in a turn, however often it runs', async () => {
    const agent = agentOn(GREEN, { allow: [], approve: () => 'yes' });
    const replies = [edit('n / 2', 'n / 3'), 'Done.', edit('n / 3', 'n * 0.5'), 'Done.'];
    expect((await agent.send('Rewrite half', replies)).check).toBe('passed');
    expect(agent.of('approval').map(({ preview, always }) => [preview, always])).toEqual([['npm test', 'npm test']]);
  });

  test('is not repeated when the model has just run it', async () => {
    const files = { ...RED, 'package.json': '{ "scripts": { "test": "echo run >> ../runs" } }' };
    const { send, box } = agentOn(files);
    const outcome = await send('Fix', [edit('n + 2', 'n * 2'), call('run_command', { command: 'npm test' }), 'Done.']);
    expect([outcome.check, box.read('../runs')]).toEqual(['passed', 'run\n']);
  });

  test.each([
    [{ 'check.tests': 'grep -q "n . 2" calc.js' }, 'passed'],
    [{ 'check.tests': 'none' }, 'none'],
    [{ 'check.lint': '! grep -q "n \\* 2" calc.js', drive: 'never' }, 'failed'],
  ])('follows the settings %j', async (flat, check) => {
    const { drive, ...checks } = flat;
    const [[key, command]] = Object.entries(checks);
    const { send } = agentOn(RED, { settings: { drive, check: { [key.slice(6)]: command } } });
    expect((await send('Fix double', [edit('n + 2', 'n * 2'), 'Done.', 'Done.'])).check).toBe(check);
  });
});

describe('a change written in the reply', () => {
  test.each([
    ['a definition', `Así:\n${doubleAs('n * 2')}`],
    ['a unified diff', '```diff\n--- a/calc.js\n+++ b/calc.js\n@@\n-  return n + 2;\n+  return n * 2;\n```'],
    [
      'a call of apply_patch',
      call('apply_patch', {
        input: '*** Begin Patch\n*** Update File: calc.js\n@@\n-  return n + 2;\n+  return n * 2;\n*** End Patch',
      }),
    ],
  ])('is applied and checked as %s', async (_, reply) => {
    const { send, box } = agentOn(RED);
    expect([(await send('Fix double', [reply])).check, box.read('calc.js')]).toEqual(['passed', FIXED]);
  });

  test.each([
    ['in prose', doubleAs('n * 2')],
    [
      'as a call',
      call('apply_patch', { patch: '--- a/calc.js\n+++ b/calc.js\n@@\n-  return n + 2;\n+  return n * 2;' }),
    ],
  ])('is held to the rules for edit_file %s', async (_, reply) => {
    const { send, box } = agentOn(RED, { deny: ['edit_file'] });
    expect([(await send('Fix double', [reply])).status, box.read('calc.js')]).toEqual(['denied', CALC]);
  });

  test('is never applied when it answers a question', async () => {
    const { send, box, script } = agentOn(RED);
    script.answer = () => 'No.';
    const { status } = await send('Show me another way to write double', [doubleAs('n * 2')]);
    expect([status, box.read('calc.js')]).toEqual(['done', CALC]);
  });

  test('is not applied again when it only reports an edit', async () => {
    const { send, box } = agentOn(RED);
    await send('Fix double', [edit('n + 2', 'n * 2'), `It is now roughly:\n${doubleAs('2 * n')}`]);
    expect(box.read('calc.js')).toBe(FIXED);
  });

  test('is handed back when it has no clear place', async () => {
    const agent = agentOn(RED);
    await agent.send('Fix double', [block('total = price * amount;'), edit('n + 2', 'n * 2'), 'Done.']);
    expect(agent.of('correction')[0].text).toContain('Your code was not applied');
  });
});

describe('a turn stops short', () => {
  test.each(['I have fixed it.', 'Ich ändere jetzt die Funktion.', 'درست شد.'])(
    'after "%s" and no change',
    async (claim) => {
      const { send } = agentOn(RED, NEVER_DRIVEN);
      expect(await send('Fix double', [claim, claim])).toMatchObject({ status: 'stopped', files: [] });
    },
  );

  test('when one of two edits never landed', async () => {
    const { send } = agentOn({ ...RED, 'notes.js': 'const a = 1;\n' });
    const replies = [edit('n + 2', 'n * 2'), edit('nope', 'const a = 2;', 'notes.js'), 'Both done.', 'Both done.'];
    expect(await send('Do both', replies)).toMatchObject({
      status: 'stopped',
      reason: 'The edit of notes.js never landed.',
    });
  });

  test('but not when a failed edit was made good', async () => {
    const { send } = agentOn(RED);
    expect((await send('Fix', [edit('nope', 'n * 2'), edit('n + 2', 'n * 2'), 'Done.'])).status).toBe('done');
  });

  test.each([
    [{ files: ['calc.js'], commands: [] }, [], 'calc.js did not change'],
    [{ files: [], commands: ['npm test'] }, [call('run_command', { command: 'npm test' })], '`npm test` failed'],
    [{ files: [], commands: ['npm test'] }, [], '`npm test` was not run'],
  ])('when the step %j of a plan lacks its evidence', async (step, replies, lack) => {
    const { send } = agentOn(RED);
    const outcome = await send('Do step 1', [...replies, 'Done.', 'Done.'], { assignment: { step } });
    expect(outcome).toMatchObject({ status: 'stopped', reason: `The step is not done: ${lack}.` });
  });
});

describe('a reply that runs away', () => {
  const read = (line) => ({ name: 'read_file', arguments: { path: 'calc.js', start_line: line, end_line: line } });
  const asText = (calls) => calls.map((one) => `<tool_call>${JSON.stringify(one)}</tool_call>`).join('\n');
  const many = Array.from({ length: 40 }, (_, at) => read(at + 1));
  const repeating = [read(1), read(2), read(1), read(3)];

  test.each([
    ['a repeat', { calls: repeating }, 2],
    ['a handful', { calls: many }, 8],
    ['a repeat in text', asText(repeating), 2],
    ['a handful in text', asText(many), 8],
  ])('is ended after %s, and what came is run', async (_, reply, count) => {
    const { send, of } = agentOn(GREEN);
    await send('What is there?', [reply, 'Code.']);
    expect(of('tool_result')).toHaveLength(count);
  });
});
