// The ways in which model families write a tool call as text.
import type { RawCall } from '../../services/models/types.ts';
import { Cursor, Malformed } from './cursor.ts';
import { readLiteral } from './literal.ts';
import { readJsonCalls, readPythonCalls } from './payloads.ts';

export interface Dialect {
  /** Recognises a call from its first characters. */
  opener: RegExp;
  /** False when the notation could also be data or an illustration. */
  marked: boolean;
  /** Reads on from the end of the opener. */
  read(cursor: Cursor, opening: RegExpExecArray): RawCall[];
}

/** DeepSeek's bars are usually U+FF5C and its spaces U+2581. */
const BAR = '[|｜]';
const DSML = `(?:${BAR}DSML${BAR})?`;
const deepSeek = (words: string) => `<${BAR}${words.replaceAll(' ', '[▁_]')}${BAR}>`;
const sticky = (source: string) => new RegExp(source, 'y');

const WRAPPER = String.raw`<tool_call>|<tool_calls>|<function_call>|<tools>|<\|tool_call\|>|<\|python_tag\|>|<\|tool_call_start\|>|\[TOOL_CALLS\]|\[TOOL_REQUEST\]`;
const PAYLOAD_AHEAD = String.raw`(?=\s*(?:[{[]|<function|\x60{3}|[\w.:-]*\s*$|[\w.:-]+(?:[([]|\s*[<{])))`;
export const HARMONY_START = String.raw`(?:<\|start\|>assistant\s*)?`;
const JSON_KEY = (keys: string) => `["']?(?:${keys})["']?\\s*:\\s*`;
const JSON_CALL_AHEAD = String.raw`(?=(?:\[\s*)?\{\s*(?:${JSON_KEY('name|tool|tool_name|function')}["'][\w.:-]+["']\s*,\s*${JSON_KEY('arguments|parameters|args|input|params')}|${JSON_KEY('arguments|parameters|function')}\{|${JSON_KEY('tool_calls')}|${JSON_KEY('type')}["'](?:function|tool_use)|${JSON_KEY('id')}["']call))`;

export const DIALECTS: Dialect[] = [
  // Hermes, Qwen, GLM, Llama, Mistral, LFM and LM Studio.
  { opener: sticky(`(?:${WRAPPER})${PAYLOAD_AHEAD}`), marked: true, read: readWrapped },
  // Qwen3-coder and Llama, without the outer tag.
  { opener: /(?=<function(?: ?=| name=))/y, marked: true, read: (cursor) => [readFunctionTag(cursor)] },
  // Gemma.
  {
    opener: /<\|tool_call>|<start_function_call>/y,
    marked: true,
    read(cursor) {
      const [, name = ''] = cursor.expect(/call:([\w.:-]+)/y, '"call:" and a name');
      return [{ name, arguments: readLiteral(cursor) }];
    },
  },
  // DeepSeek V3 and R1.
  { opener: sticky(deepSeek('tool call begin')), marked: true, read: (cursor) => [readDeepSeek(cursor)] },
  // DeepSeek's DSML.
  {
    opener: sticky(`<${DSML}invoke name="([^"]+)">`),
    marked: true,
    read: (cursor, [, name = '']) => [{ name, arguments: readDsmlParameters(cursor) }],
  },
  // gpt-oss.
  {
    opener: sticky(String.raw`(?=<)${HARMONY_START}(?:<\|channel\|>\w+\s*)?to=([\w.-]+)`),
    marked: true,
    read(cursor, [, name = '']) {
      cursor.until(/<\|message\|>/g);
      return [{ name, arguments: readLiteral(cursor) }];
    },
  },
  // A result that the model made up.
  {
    opener: /<tool_response>(?=[\n{[])/y,
    marked: true,
    read() {
      throw new Malformed('only a tool can write <tool_response>');
    },
  },
  // A tag named after the tool, as other agents' prompts teach.
  {
    opener: /<([a-z]+_[a-z_]+|grep)(?=[\s>])/y,
    marked: false,
    read: (cursor, [, name = '']) => [readToolTag(cursor, name)],
  },
  { opener: sticky(JSON_CALL_AHEAD), marked: false, read: (cursor) => readJsonCalls(cursor, false) },
  { opener: /(?=\[\s*[\w.]+\()/y, marked: false, read: readPythonCalls },
];

/** Tokens that frame calls or turns and mean nothing alone. */
export const FRAMING = sticky(
  [
    String.raw`</tool_call>|</tool_calls>|</function_call>|<tool_call\|>|<end_function_call>|\[END_TOOL_REQUEST\]`,
    String.raw`<\|(?:eom_id|eot_id|im_end|end|call|return|tool_call_end)\|>`,
    String.raw`${HARMONY_START}<\|channel\|>(?:final|commentary)\s*<\|message\|>`,
    deepSeek('tool (?:calls begin|calls end|call end)'),
    `</?${DSML}(?:function|tool)_calls>(?!\\s*[{[])`,
  ].join('|'),
);

/** Every opener, framing token and thinking tag that can stand inside a line starts with one of these. */
export const MARKER_STARTS = [
  ...'<tool </tool <function </function <| <｜ </| </｜ <invoke <start_f <end_f </th </reas'.split(' '),
  ...'[TOOL_ [END_TOOL [/THINK'.split(' '),
];

function readWrapped(cursor: Cursor): RawCall[] {
  const fenced = cursor.take(/```\w*/y);
  const calls = readPayload(cursor);
  // Llama and others put several payloads behind one marker.
  while (cursor.take(/[;,]?\s*(?=\{\s*["']name["'])/y)) calls.push(...readJsonCalls(cursor, true));
  if (fenced) cursor.take(/```/y);
  cursor.take(/<\/tools>/y);
  return calls;
}

function readPayload(cursor: Cursor): RawCall[] {
  if (cursor.peek(/<function/y)) return [readFunctionTag(cursor)];
  if (cursor.peek(/(\[\s*)?[\w.-]+\(/y)) return readPythonCalls(cursor);
  if (cursor.peek(/[{[]/y)) return readJsonCalls(cursor, true);
  const [name] = cursor.expect(/[\w.:-]+/y, "a tool's name");
  const hasJson = cursor.take(/(\[CALL_ID\]\w+)?\[ARGS\]|(?=\{)/y);
  return [{ name, arguments: hasJson ? readLiteral(cursor) : readGlmArguments(cursor) }];
}

function readGlmArguments(cursor: Cursor): Record<string, string> {
  const args: Record<string, string> = {};
  while (!cursor.take(/<\/tool_call>/y)) {
    cursor.expect(/<arg_key>/y, '<arg_key>');
    const key = cursor.until(/<\/arg_key>/g).trim();
    cursor.expect(/<arg_value>/y, '<arg_value>');
    args[key] = cursor.until(/<\/arg_value>(?=\s*(?:<arg_key>|<\/tool_call>|$))/g);
  }
  return args;
}

/** A value may itself hold these tags, so each counts as its end only when the call's own syntax follows. */
const QWEN_VALUE_END =
  /<\/parameter>(?=\s*(?:<parameter[= ]|<\/function>|<\/tool_call>|$))|(?<=\n)(?=<parameter=\w+>)|(?=<\/function>\s*(?:<\/?tool_call>|<function=|$))/g;

function readFunctionTag(cursor: Cursor): RawCall {
  const [, name = ''] = cursor.expect(/<function(?:=| name=)"?([\w.:-]+)"?>/y, '<function=NAME>');
  if (cursor.peek(/\{/y)) {
    const args = readLiteral(cursor);
    cursor.take(/<\/function>/y);
    return { name, arguments: args };
  }
  const args: Record<string, string> = {};
  while (!cursor.take(/<\/function>|<\/tool_call>/y)) {
    const [, key = ''] = cursor.expect(/<parameter(?:=| name=)"?([\w-]+)"?>/y, '<parameter=NAME>');
    args[key] = withoutEdgeNewlines(cursor.until(QWEN_VALUE_END));
  }
  return { name, arguments: args };
}

function readToolTag(cursor: Cursor, name: string): RawCall {
  const args: Record<string, string> = {};
  cursor.expect(/>/y, '">"');
  while (!cursor.take(sticky(`</${name}>`))) {
    const [, key = ''] = cursor.expect(/<(\w+)>/y, 'a parameter');
    args[key] = withoutEdgeNewlines(cursor.until(new RegExp(`</${key}>(?=\\s*(?:<\\w+>|</${name}>|$))`, 'g')));
  }
  return { name, arguments: args };
}

/** Exactly one from each end: any others belong to the value. */
function withoutEdgeNewlines(value: string): string {
  return value.replace(/^\r?\n/, '').replace(/\r?\n$/, '');
}

function readDeepSeek(cursor: Cursor): RawCall {
  const first = cursor.until(new RegExp(deepSeek('tool sep'), 'g')).trim();
  const name = first === 'function' ? cursor.expect(/[\w.-]+/y, "a tool's name")[0] : first;
  const fenced = cursor.take(/```\w*/y);
  const args = readLiteral(cursor);
  if (fenced) cursor.take(/```/y);
  return { name, arguments: args };
}

function readDsmlParameters(cursor: Cursor): Record<string, unknown> {
  const args: Record<string, unknown> = {};
  while (!cursor.take(sticky(`</${DSML}invoke>`))) {
    const opening = sticky(`<${DSML}parameter name="([^"]+)"(?: string="(true|false)")?>`);
    const [, key = '', isString] = cursor.expect(opening, 'a parameter');
    const value = cursor.until(new RegExp(`</${DSML}parameter>`, 'g'));
    args[key] = isString === 'false' ? readLiteral(new Cursor(value)) : value;
  }
  return args;
}
