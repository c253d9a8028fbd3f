import { describe, expect, test } from 'vitest';
import { deferred } from '../support/deferred.js';
import { call, MODEL, NEVER } from '../support/model-server.js';
import { OAW } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { openScreen, SHOP, setUp, until } from '../support/setup.js';

async function chatting(replies, args, options) {
  const { server, box } = await setUp();
  server.models[MODEL] = { capabilities: ['completion', 'tools', 'thinking'] };
  server.play(...replies);
  return { server, box, screen: await openScreen(box, args, options) };
}

describe('replies', () => {
  test('stream as Markdown, with the phase, context and speed in the status line', async () => {
    const end = deferred();
    const text = '# Plan\n\n```js\nreturn 1\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n';
    const { screen } = await chatting([{ thinking: 'Pondering it.', chunks: [...text], after: end }], [], {
      env: { CI: 'true' },
    });
    await screen.send('Hi');
    await screen.see('1 │ 2');
    await screen.see(() => screen.cellAt('return').getFgColor() === 5);
    await screen.see(/coder:7b {3}ask {3}writing 1s {3}context/);
    end.release();
    await screen.see(/ready {3}context \S+ \d+% {3}40 tok\/s/);
    expect(screen.text).not.toMatch(/Pondering|```|# Plan/);
    await screen.press(KEYS.ctrl('o'));
    await screen.see('│ Pondering it.');
  });

  test('never show the markup of a call, or pass on an escape sequence', async () => {
    const command = String.raw`printf 'out\033]52;c;eA==\007put\033[41m'`;
    const markup = `<tool_call>${JSON.stringify({ name: 'run_command', arguments: { command } })}</tool_call>`;
    const replies = [{ chunks: [...markup], perSecond: 400 }, { chunks: [...'Sa\x1b]0;title\x07fe\x1b[?1000h end'] }];
    const { screen } = await chatting(replies, ['--allow', 'run_command']);
    await screen.send('Hi');
    await screen.see(/output.*Safe end/s);
    expect(screen.output).not.toMatch(/\x1b\](0|52)|\?1000h|\x1b\[41m|<t|"name/);
  });

  test('scroll, and keep their place through a resize', async () => {
    const { screen } = await chatting([{ text: Array.from({ length: 90 }, (_, n) => `- row ${n}.`).join('\n') }]);
    await screen.send('First words');
    await screen.see('row 89.');
    await screen.press(...Array(5).fill(KEYS.pageUp));
    await screen.see(/First words.*more below/s);
    screen.resize(60, 15);
    await screen.see(/First words.*\n╰─{58}╯\n coder/s);
    await screen.press(KEYS.ctrl('g'), 'g');
    await screen.see('row 89.');
  });

  test('that fail say why, and the chat goes on', async () => {
    const { screen } = await chatting([{ text: 'Half', disconnect: true }, { text: 'Whole.' }]);
    await screen.send('Hi');
    await screen.see('cut short');
    await screen.send('Again');
    await screen.see('Whole.');
  });
});

describe('the composer', () => {
  test('takes several lines, pastes and word keys, and recalls messages after a restart', async () => {
    const { server, box, screen } = await chatting([{ text: 'Got it.' }]);
    await screen.press('one wrong', KEYS.ctrl('w'), KEYS.ctrl('j'), KEYS.paste('two\r\n日本'), KEYS.home, '>', '\r');
    await screen.see('Got it.');
    expect(server.lastMessage.content).toBe('one \ntwo\n>日本');
    await screen.press('unsent draft', KEYS.ctrl('q'));
    await screen.exited;

    const next = await openScreen(box);
    await next.press(KEYS.up);
    await next.see('› unsent draft');
    await next.press(KEYS.up);
    await next.see(/› one.*two.*>日本/s);
  });

  test('queues what is typed during a turn', async () => {
    const first = deferred();
    const { server, screen } = await chatting([{ text: 'One.', before: first }, { text: 'Two.' }]);
    await screen.send('first');
    await screen.send('second');
    await screen.see('queued: second');
    expect(server.chats).toHaveLength(1);
    first.release();
    await screen.see(/One\..*› second.*Two\./s);
  });

  test('gets its queue back when Esc interrupts, which works before the first byte', async () => {
    const { server, screen } = await chatting([{ before: NEVER }]);
    await screen.send('first');
    await screen.send('second');
    await screen.press(KEYS.escape);
    await screen.see(/Interrupted.*─\s*│\n│ › second/s);
    await until(() => server.abandoned === 1);
    expect(server.chats).toHaveLength(1);
  });

  test('keeps a message that is too large, and an unknown command', async () => {
    const { screen } = await chatting([], ['--context-window', '1024']);
    await screen.send('/nonesuch');
    await screen.see(/no command \/nonesuch.*› \/nonesuch/s);
    await screen.press(KEYS.ctrl('c'), KEYS.paste(`${'word '.repeat(3000)}last`), '\r');
    await screen.see(/does not fit.*last/s);
  });
});

describe('commands', () => {
  test('are in the palette and the help', async () => {
    const { screen } = await chatting([], [], { rows: 40 });
    await screen.press(KEYS.f1);
    await screen.see('Commands');
    await screen.press('keys and comm', '\r');
    await screen.see('│ Keys and commands  ');
    await screen.press('quit');
    await screen.see(/Quit +Ctrl\+Q {2}Ctrl\+G q {2}\/quit/);
    await screen.press(KEYS.escape);
    await screen.see(() => !screen.text.includes('Type to filter'));
  });

  test('/think, /window, /model and /prompt change the next request', async () => {
    const { server, screen } = await chatting([{ text: 'One.' }, { text: 'Two.' }]);
    server.models['big:cloud'] = {};
    await screen.send('/think off');
    await screen.see('Thinking for coder:7b: off');
    await screen.send('/window 8192');
    await screen.see('8,192 tokens');
    await screen.send('/prompt review');
    await screen.send('Hi');
    await screen.see('One.');
    expect(server.chats[0]).toMatchObject({ think: false, options: { num_ctx: 8192 } });
    expect(server.chats[0].messages[0].content).toMatch(/^You review/);
    await screen.send('/model');
    await screen.see('Type a name');
    await screen.press('big', '\r');
    await screen.see(/big:cloud {3}cloud/);
    await screen.send('More');
    await screen.see('Two.');
    expect([server.chats[1].model, server.chats[1].messages.length]).toEqual(['big:cloud', 4]);
    expect(server.warmUps.map((request) => request.model)).not.toContain('big:cloud');
  });

  test('/context shows where tokens go, and /compact has the model summarise', async () => {
    const replies = [
      call('read_file', { path: 'check.js' }),
      { text: 'Read.' },
      { text: '<think>Hm</think>The gist.' },
      { text: 'Next.' },
    ];
    const { server, screen } = await chatting(replies);
    await screen.send('The task');
    await screen.see('Read.');
    await screen.send('/context');
    await screen.see(/of 32,768 tokens.*Tools +\d+.*Tool results +\d+.*Free/s);
    await screen.send('/compact');
    await screen.see('Compacted');
    await screen.send('Go on');
    await screen.see('Next.');
    const sent = server.chats[3].messages.slice(1).map((message) => message.content);
    expect(sent).toEqual(['The task', expect.stringMatching(/:\nThe gist\.$/), 'Read.', 'Go on']);
  });

  test('/resume brings back an earlier conversation', async () => {
    const { screen } = await chatting([{ text: 'Old answer.' }]);
    await screen.send('Old question');
    await screen.see('Old answer.');
    await screen.send('/new');
    await screen.see('Ask for a change');
    await screen.send('/resume');
    await screen.see('▸ Old question');
    await screen.press('\r');
    await screen.see('Old answer.');
  });
});

describe('the warm-up', () => {
  test("reads the prefix and a resumed history, with the real request's options and one token", async () => {
    const { server, box } = await setUp();
    server.play({ text: 'Earlier answer.' }, { text: 'Later.' });
    await box.turn('Earlier question');
    const screen = await openScreen(box, ['--continue']);
    await screen.see('Earlier answer.');
    await until(() => server.warmUps.length);
    await screen.send('Next');
    await screen.see('Later.');
    const [warm, real] = [server.warmUps[0], server.chats[1]];
    const shared = (body) => ({
      ...body,
      messages: body.messages.slice(0, -1),
      options: { ...body.options, num_predict: 0 },
    });
    expect([server.warmUps.length, shared(warm)]).toEqual([1, shared(real)]);
  });

  test.each([
    [{}, 1],
    [{ OAW_API_KEY: 'paid' }, 0],
  ])('on a nearby endpoint with %j happens %i times', async (env, times) => {
    const { server, box } = await setUp(SHOP, 'openai');
    server.play({ text: 'Answered.' });
    const screen = await openScreen(box, [], { env });
    await screen.send('Hi');
    await screen.see('Answered.');
    expect(server.warmUps).toHaveLength(times);
  });

  test('brings the offer of a smaller window when the model spills off the GPU', async () => {
    const { server, box } = await setUp();
    server.loaded = [{ name: MODEL, size: 100, size_vram: 60 }];
    await (await openScreen(box)).see(/40% .* GPU.*\/window.*16384/s);
  });
});

describe('the terminal is restored', () => {
  async function underShell(nodeOptions = '') {
    const { box } = await setUp();
    box.write('crash.cjs', "process.on('SIGUSR2', () => { throw new Error('boom'); });");
    const script = `sh -c 'echo $$ > pid; exec "${process.execPath}" ${nodeOptions} "${OAW}"'; echo "exit $?"; stty -a`;
    const screen = await openScreen(box, [], { command: ['sh', '-c', script] });
    expect(screen.terminal.buffer.active.type).toBe('alternate');
    return { screen, pid: Number(box.read('pid')) };
  }

  test.each([
    ['Ctrl+Q', ({ screen }) => screen.press(KEYS.ctrl('q')), 'exit 0'],
    [
      'Ctrl+C, after it clears the draft',
      ({ screen }) => screen.press('a', ...Array(3).fill(KEYS.ctrl('c'))),
      'exit 0',
    ],
    ['SIGTERM', ({ pid }) => process.kill(pid, 'SIGTERM'), 'exit 143'],
    ['SIGHUP', ({ pid }) => process.kill(pid, 'SIGHUP'), 'exit 129'],
    ['a crash', ({ pid }) => process.kill(pid, 'SIGUSR2'), /boom.*exit 1/s],
  ])('on %s', async (_, leave, ending) => {
    const running = await underShell('-r ./crash.cjs');
    await leave(running);
    const { terminal, exited } = running.screen;
    await exited;
    expect(running.screen.text).toMatch(ending);
    expect(running.screen.text).toMatch(/ icanon.* echo /s);
    expect([terminal.buffer.active.type, terminal.modes.bracketedPasteMode, terminal.modes.wraparoundMode]).toEqual([
      'normal',
      false,
      true,
    ]);
    expect(running.screen.output.match(/\x1b\[\?25[hl]/g).at(-1)).toBe('\x1b[?25h');
  });

  test('on suspending, and taken again on fg', async () => {
    const { box } = await setUp();
    const screen = await openScreen(box, [], {
      command: ['bash', '--norc', '-i'],
      env: { PS1: 'shell> ' },
      ready: 'shell>',
    });
    screen.write(`"${process.execPath}" "${OAW}"\r`);
    await screen.see('ready');
    await screen.press('draft', KEYS.ctrl('g'), '_');
    await screen.see(/Stopped.*shell>/s);
    screen.write('fg\r');
    await screen.see('› draft');
    await screen.press('!');
    await screen.see('› draft!');
    await screen.press(KEYS.ctrl('q'));
    await screen.see('shell>');
  });
});

test('NO_COLOR leaves no colour', async () => {
  const { screen } = await chatting([{ text: '# Title `code`' }], [], { env: { NO_COLOR: '1' } });
  await screen.send('Hi');
  await screen.see('Title code');
  expect(screen.output).not.toMatch(/\x1b\[(\d+;)*[349]\d(;\d+)*m/);
});
