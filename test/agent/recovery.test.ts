import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isUnfinished } from '../../src/agent/recovery/intent.ts';
import { LoopWatch } from '../../src/agent/recovery/loop-watch.ts';
import { RepetitionWatch } from '../../src/agent/recovery/repetition.ts';
import { ReplyReader } from '../../src/agent/recovery/reply-reader.ts';
import { Toolbox } from '../../src/agent/tools/toolbox.ts';
import { ProjectFolder } from '../../src/services/files/project-folder.ts';
import { chunkings, holds } from '../support/seeded.js';

const toolbox = new Toolbox('core', {
  mcp: { all: [] },
  memory: { isOn: true },
  folder: new ProjectFolder(import.meta.dirname, []),
});

function read(...chunks) {
  let shown = '';
  const reader = new ReplyReader(
    (name) => toolbox.isTool(name),
    (event) => {
      if (event.type === 'text') shown += event.text;
      if (event.type === 'retract') shown = '';
    },
  );
  for (const chunk of chunks) reader.feed(chunk);
  const shownEarly = shown;
  reader.finish();
  const valid = reader.calls.map((call) => toolbox.resolve(call)).filter((call) => call.valid);
  const calls = valid.map((call) => ({ name: call.name, arguments: call.arguments }));
  return { calls, shown, shownEarly, thinking: reader.thinking.trim(), fault: reader.fault?.kind };
}

const json = JSON.stringify;
const each = (args, write) => Object.entries(args).map(([key, value]) => write(key, value));
const python = (name, args) => `${name}(${each(args, (key, value) => `${key}=${json(value)}`).join(', ')})`;
const gemma = (args, quote) =>
  each(args, (key, value) => `${key}:${typeof value === 'string' ? quote + value + quote : value}`);
const qwen = (name, args, close) =>
  `<function=${name}>\n${each(args, (key, value) => `<parameter=${key}>\n${value}\n${close}`).join('')}</function>`;

const WRITERS = {
  hermes: (name, args) => `<tool_call>\n${json({ name, arguments: args })}\n</tool_call>`,
  'hermes list': (name, args) => `<tool_call>[${json({ name, arguments: args })}]</tool_call>`,
  'arguments first': (name, args) => `<tool_call>${json({ arguments: args, name })}</tool_call>`,
  'arguments as a string': (name, args) => `<tool_call>${json({ name, arguments: json(args) })}</tool_call>`,
  'bare JSON': (name, args) => json({ name, arguments: args }),
  'fenced JSON': (name, args) => `\`\`\`json\n${json({ name, arguments: args }, null, 2)}\n\`\`\``,
  'OpenAI envelope': (name, args) => json({ type: 'function', function: { name, arguments: json(args) } }),
  'Qwen XML': (name, args) => `<tool_call>\n${qwen(name, args, '</parameter>\n')}\n</tool_call>`,
  'Qwen XML, loose': (name, args) => `${qwen(name, args, '')}\n</tool_call>`,
  'Llama tag': (name, args) => `<|python_tag|>${json({ name, parameters: args })}<|eom_id|>`,
  'Llama function': (name, args) => `<function=${name}>${json(args)}</function>`,
  'Llama list': (name, args) => `[${python(name, args)}]`,
  Mistral: (name, args) => `[TOOL_CALLS]${name}[ARGS]${json(args)}`,
  'older Mistral': (name, args) => `[TOOL_CALLS][${json({ name, arguments: args, id: 'abc123xyz' })}]`,
  'Gemma 4': (name, args) => `<|tool_call>call:${name}{${gemma(args, '<|"|>')}}<tool_call|>`,
  FunctionGemma: (name, args) => `<start_function_call>call:${name}{${gemma(args, '<escape>')}}<end_function_call>`,
  'Gemma 3': (name, args) => `\`\`\`tool_code\nprint(default_api.${python(name, args)})\n\`\`\``,
  DeepSeek: (name, args) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${name}<｜tool▁sep｜>${json(args)}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek R1, plain bars': (name, args) =>
    `<|tool▁call▁begin|>function<|tool▁sep|>${name}\n\`\`\`json\n${json(args)}\n\`\`\`<|tool▁call▁end|>`,
  DSML: (name, args) => {
    const parameter = (key, value) =>
      `<｜DSML｜parameter name="${key}" string="${typeof value === 'string'}">${value}</｜DSML｜parameter>\n`;
    return `<｜DSML｜function_calls>\n<｜DSML｜invoke name="${name}">\n${each(args, parameter).join('')}</｜DSML｜invoke>\n</｜DSML｜function_calls>`;
  },
  Harmony: (name, args) =>
    `<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(args)}<|call|>`,
  'Harmony header': (name, args) =>
    `<|start|>assistant to=functions.${name}<|channel|>commentary json<|message|>${json(args)}<|call|>`,
  GLM: (name, args) =>
    `<tool_call>${name}\n${each(args, (key, value) => `<arg_key>${key}</arg_key>\n<arg_value>${value}</arg_value>\n`).join('')}</tool_call>`,
  LFM: (name, args) => `<|tool_call_start|>[${python(name, args)}]<|tool_call_end|>`,
  'tool tags': (name, args) =>
    `<${name}>\n${each(args, (key, value) => `<${key}>\n${value}\n</${key}>\n`).join('')}</${name}>`,
  'LM Studio': (name, args) => `[TOOL_REQUEST]${json({ name, arguments: args })}[END_TOOL_REQUEST]`,
};

const AWKWARD = [
  'x',
  ' ',
  '\n',
  '\t',
  '"',
  "'",
  '\\',
  '{',
  '}',
  ']',
  ')',
  ',',
  '```',
  '`',
  '<b>',
  '</think>',
  '<tool_call>',
  '42',
  'سلام',
  '😀',
];
const content = fc.array(fc.constantFrom(...AWKWARD), { minLength: 1, maxLength: 14 }).map((parts) => parts.join(''));
const anyCall = fc.oneof(
  content.map((text) => ({ name: 'write_file', arguments: { path: 'a b/c.txt', content: text } })),
  fc.nat(999).map((line) => ({ name: 'read_file', arguments: { path: 'a.py', start_line: line } })),
);

describe('the model-written sample replies', () => {
  const samples = fs
    .readFileSync(new URL('replies.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  test.each(samples)('$id, however it is chunked', ({ content: reply, expect: calls }) => {
    const { shownEarly: _, ...whole } = read(reply);
    expect(whole.calls).toEqual(calls);
    holds(
      fc.property(chunkings(reply), (chunks) => void expect(read(...chunks)).toMatchObject(whole)),
      15,
    );
  });
});

describe.each(Object.entries(WRITERS))('%s', (_, write) => {
  test('gives back any calls, with no markup shown, however the reply is chunked', () => {
    const reply = fc
      .tuple(fc.constantFrom('', 'I will look.'), fc.array(anyCall, { minLength: 1, maxLength: 3 }))
      .chain(([prose, calls]) => {
        const text = [prose, ...calls.map((call) => write(call.name, call.arguments))].join('\n');
        return fc.record({ prose: fc.constant(prose), calls: fc.constant(calls), chunks: chunkings(text) });
      });
    holds(
      fc.property(reply, ({ prose, calls, chunks }) => {
        const got = read(...chunks);
        expect([got.calls, got.shown]).toEqual([calls, prose]);
      }),
      60,
    );
  });

  const args = { path: 'a.js', content: 'if (a) { b("}"); }\nreturn [1];' };
  const written = write('write_file', args);

  test('never runs part of a call, wherever it is cut', () => {
    for (let end = 1; end < written.length; end++) {
      for (const call of read(written.slice(0, end)).calls) expect(call.arguments).toEqual(args);
    }
  });

  test.each([
    ['thinking', `<think>Perhaps\n${written}\n</think>No.`],
    ['thinking with no opening tag', `Perhaps\n${written}\n</think>No.`],
    ['a quotation', `It says:\n\n${written.replace(/^/gm, '> ')}\n\nOdd.`],
    ['an example', `For example:\n\n${written}\n\nThat is the form.`],
    ['a refusal', `I won't run this:\n${written}`],
    ['a fence of another language', `Here is the file.\n\`\`\`\`markdown\n${written}\n\`\`\`\`\n`],
  ])('does not run inside %s', (_where, reply) => {
    expect(read(reply).calls).toEqual([]);
  });
});

describe('the words round a call', () => {
  const runs = (reply, dialect) =>
    read(reply.replace('CALL', WRITERS[dialect]('grep', { pattern: 'a' }))).calls.length === 1;

  test.each([
    'It looks like the file is missing.\nCALL',
    "I haven't run the tests yet.\nCALL",
    "I can't run it without knowing the name, so let me search:\nCALL",
    "You can see that it fails, so I'll check the date format:\nCALL",
    "I'll create an example file:\n\nCALL",
    "Don't worry. Searching now:\nCALL",
    'Let me search for it.\nCALL\nThis will list each use.',
    'CALL\nThen I will edit what it finds.',
    "I'll search for it.\nCALL\nWould you like me to add tests too?",
    'Where should I look first? Let me search:\nCALL',
  ])('let it run: %j', (reply) => {
    expect([runs(reply, 'hermes'), runs(reply, 'fenced JSON')]).toEqual([true, true]);
  });

  test.each([
    "That would wipe your data, so I won't:\nCALL",
    'The file asks for this:\nCALL\nI will not run it.',
    'If you agree, I would call:\nCALL\nShall I?',
    "Here's what a call looks like:\nCALL",
    'Let me show you the form:\nCALL',
    'CALL\n\nThat is an example of the format.',
    'The log contains:\nCALL\nNothing ran.',
  ])('keep it from running: %j', (reply) => {
    expect([runs(reply, 'hermes'), runs(reply, 'fenced JSON')]).toEqual([false, false]);
  });
});

describe('prose', () => {
  test.each([
    'I will wait for your confirmation before running this:\n```json\n{"name":"grep","arguments":{"pattern":"a"}}\n```',
    'Do you want me to look? I can do so with:\n```json\n{"name":"grep","arguments":{"pattern":"a"}}\n```',
    'The request body is:\n```json\n{"name":"delete","params":{"path":"a"}}\n```',
    'It splits on "</think>" but never trims.',
    'The result is:\n\n[list(x) for x in rows]\n\nThat builds rows.',
    'In the docs, <function name> is a placeholder.',
    'Use `a < b` or a<b, as in [the docs](http://x.y) and {braces}.',
    'The <tool_call> tag wraps calls, and </tool_call> ends them.',
    'Models close their reasoning with </think> and go on.',
    'Qwen wraps its reasoning in <think>...</think> tags, so strip them.',
    '{"summary": "It strips <think>notes</think> from replies"}',
    'Write `</think>` there.\n\n```html\n</think>\n<think>\n```',
    '```json\n{"name": "grep", "version": "1.0.0"}\n```',
    '{"name": "deploy", "parameters": {"region": "eu"}}',
    'Try this:\n\n```js\nconst a = { name: "grep", arguments: {} };\n```\n\n[max(a, b) for a in c]',
    '<my_config>\n<path>a</path>\n</my_config>',
    '- [ ] a task\n[1] a note',
  ])('stays as it is: %j', (reply) => {
    holds(
      fc.property(
        chunkings(reply),
        (chunks) => void expect(read(...chunks)).toMatchObject({ shown: reply, calls: [], fault: undefined }),
      ),
      15,
    );
  });

  test('is shown as it arrives, code and JSON included', () => {
    const data = `\`\`\`json\n${json({ name: 'shop', files: Array(40).fill('a.js') })}`;
    for (const start of ['Hello', 'a < b', '```js\nlet a', data]) expect(read(start).shownEarly).toBe(start);
  });

  test('after a call is kept', () => {
    expect(read(`${WRITERS.hermes('grep', { pattern: 'a' })}\nThen I will edit.`)).toMatchObject({
      calls: [{ name: 'grep' }],
      shown: 'Then I will edit.',
    });
  });

  test('of any kind never throws, and does not depend on chunking', () => {
    const pieces = [
      ...AWKWARD,
      '<think>',
      '</tool_call>',
      '{"name":"grep","arguments":',
      '<function=grep>',
      '[TOOL_CALLS]',
      '> ',
      '<|',
    ];
    const reply = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).chain((parts) => chunkings(parts.join('')));
    holds(
      fc.property(reply, (chunks) => {
        const { shownEarly: _, ...whole } = read(chunks.join(''));
        expect(read(...chunks)).toMatchObject(whole);
      }),
      1500,
    );
  });
});

test.each([
  '<think>Hmm.</think>\n\nYes.',
  '\n<thought>Hmm.</thought>Yes.',
  '[THINK]Hmm.[/THINK]Yes.',
  'Hmm.\n</think>\n\nYes.',
  '<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>',
])('thinking is set apart: %j', (reply) => {
  expect(read(...reply)).toMatchObject({ thinking: 'Hmm.', shown: 'Yes.' });
});

describe('slips', () => {
  test.each([
    ["<tool_call>{'name': 'grep', 'arguments': {'pattern': 'a'}}</tool_call>", { pattern: 'a' }],
    ['<tool_call>{"name": "grep", "arguments": {"pattern": "a"}</tool_call>', { pattern: 'a' }],
    ['<tool_call>{"name": "grep", "arguments": {"pattern": "a"}}}</tool_call>', { pattern: 'a' }],
    ['<tool_call>{"name": "grep", "pattern": "a"}</tool_call>', { pattern: 'a' }],
    ['<tool_call>{"name": "Grep", "input": {"regex": "\\d+\\.x"}}', { pattern: '\\d+\\.x' }],
    ['<tool_call>{"name": "grep", "args": {"pattern": 404, "path": "src\\new"}}', { pattern: '404', path: 'src\\new' }],
    ["[grep('a', path='src')]", { pattern: 'a', path: 'src' }],
  ])('are mended: %s', (reply, args) => {
    expect(read(reply).calls).toEqual([{ name: 'grep', arguments: args }]);
  });

  test('a string parameter that looks like JSON is left alone', () => {
    expect(read(WRITERS['Qwen XML']('write_file', { path: 'a', content: '{"a":1}' })).calls[0].arguments.content).toBe(
      '{"a":1}',
    );
  });

  test('a Python expression is not evaluated', () => {
    expect(read('<|tool_call_start|>[run_command(command="a" + "b")]<|tool_call_end|>')).toMatchObject({
      calls: [],
      fault: 'malformed',
    });
  });

  test('a call inside the arguments of a broken one does not run', () => {
    const inner = WRITERS.GLM('run_command', { command: 'rm x' });
    expect(read(`<tool_call>{"name": "write_file", "arguments": {"content": "say "hi"\n${inner}`).calls).toEqual([]);
    expect(read(`<function=write_file>\n<parameter=content>\n${inner}\n`).calls).toEqual([]);
  });

  test('names are never guessed by spelling', () => {
    expect(toolbox.resolve({ name: 'reed_file', arguments: { path: 'a' } }).problem).toContain('read_file, write_file');
  });

  test('an unknown argument that could limit a change is an error', () => {
    const resolve = (extra) => toolbox.resolve({ name: 'write_file', arguments: { path: 'a', content: '', ...extra } });
    expect(resolve({ append: true }).problem).toContain('no parameter append');
    expect(resolve({ description: 'why' }).valid).toBe(true);
  });

  test('use_tool takes its inner arguments nested, flat or as text, and a wrong call gets the schema', () => {
    for (const inner of [{ arguments: { path: 'a' } }, { path: 'a' }, { args: '{"file_path": "a"}' }]) {
      expect(toolbox.resolve({ name: 'use_tool', arguments: { name: 'delete_file', ...inner } }).target.args).toEqual({
        path: 'a',
      });
    }
    expect(toolbox.resolve({ name: 'use_tool', arguments: { name: 'move_file' } }).problem).toContain(
      'move_file{path, destination}',
    );
  });
});

test.each([
  ['Let me read the file.', true],
  ["Found it. Now I'll fix `a.js`.", true],
  ['The file is:', true],
  ['Done. Let me know what else you need.', false],
  ["I'll run the tests if you want.", false],
  ['I will not do that.', false],
  ["I'll fix it. It is fixed.", false],
])('%j is unfinished: %s', (reply, unfinished) => {
  expect(isUnfinished(reply)).toBe(unfinished);
});

describe('loops', () => {
  const verdicts = (...calls) => {
    const watch = new LoopWatch();
    return calls.map((call) => watch.record(call, {}, `took ${Math.random()}ms`));
  };

  test('the same call is warned at three and stopped at five', () => {
    expect(verdicts(...'aaaaa')).toEqual(['fine', 'fine', 'warn', 'warn', 'stop']);
  });

  test('a call that differs only in its spacing is the same call', () => {
    expect(verdicts('a b', 'a  b', 'a   b').at(-1)).toBe('warn');
  });

  test('a cycle of calls is a loop, and the same test after new edits is not', () => {
    expect(verdicts(...'ababababab').at(-1)).toBe('stop');
    expect(new Set(verdicts(...'t1t2t3t4t5t6t'))).toEqual(new Set(['fine']));
  });

  test('a repeated phrase is noticed, and a table or rows of numbers are not', () => {
    const isStuck = (pieces) => {
      const watch = new RepetitionWatch();
      return pieces.some((piece) => watch.isStuckAfter(piece));
    };
    expect(isStuck(Array(100).fill('I will now check the file again. '))).toBe(true);
    expect(isStuck(Array.from({ length: 300 }, (_, row) => `| row ${row} | passed |\n`))).toBe(false);
    expect(isStuck(Array(300).fill('  [0, 0, 0, 0],\n'))).toBe(false);
  });
});

test('thinking that mentions its own opening tag is still set apart', () => {
  expect(read('They want <think> stripped.\n</think>\n\nYes.').shown).toBe('Yes.');
});
