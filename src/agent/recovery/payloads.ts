// The two notations that many dialects wrap: a JSON object, and a Python-style call.
import type { RawCall } from '../../services/models/types.ts';
import { isRecord } from '../../services/records.ts';
import { type Cursor, Malformed, NotACall } from './cursor.ts';
import { readLiteral, readSequence } from './literal.ts';

const NAME_KEYS = ['name', 'tool', 'tool_name', 'function'];
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'input', 'params'];
const ENVELOPE_KEYS = ['id', 'type', 'index', 'call_id'];

/** `marked` calls stand in a dialect's tags, so they cannot be ordinary data. */
export function readJsonCalls(cursor: Cursor, marked: boolean): RawCall[] {
  const calls = callsIn(readLiteral(cursor), marked);
  cursor.take(/\}+/y);
  return calls;
}

function callsIn(value: unknown, marked: boolean): RawCall[] {
  if (Array.isArray(value)) return value.flatMap((item) => callsIn(item, marked));
  const reject = () => (marked ? new Malformed('expected an object with "name" and "arguments"') : new NotACall());
  if (!isRecord(value)) throw reject();
  if (Array.isArray(value.tool_calls)) return callsIn(value.tool_calls, marked);
  if (isRecord(value.function)) return callsIn(value.function, marked);

  const nameKey = NAME_KEYS.find((key) => typeof value[key] === 'string');
  if (!nameKey) throw reject();
  const name = String(value[nameKey]);
  const argumentKey = ARGUMENT_KEYS.find((key) => key in value);
  const others = Object.entries(value).filter(([key]) => ![nameKey, argumentKey, ...ENVELOPE_KEYS].includes(key));
  const args = argumentKey ? value[argumentKey] : Object.fromEntries(others);
  const isDefinition = isRecord(args) && args.type === 'object' && isRecord(args.properties);
  if (!marked && (!argumentKey || others.length > 0 || isDefinition)) throw reject();
  return [{ name, arguments: args }];
}

/** `name(key="value")`, or a list of them in brackets. */
export function readPythonCalls(cursor: Cursor): RawCall[] {
  if (cursor.take(/\[/y)) return readSequence(cursor, /\]/y, () => readPythonCall(cursor));
  return [readPythonCall(cursor)];
}

function readPythonCall(cursor: Cursor): RawCall {
  if (cursor.take(/print\(/y)) {
    const call = readPythonCall(cursor);
    cursor.expect(/\)/y, '")"');
    return call;
  }
  const [, name = ''] = cursor.expect(/([\w.-]+)\(/y, 'a call');
  let position = 0;
  const entries = readSequence(cursor, /\)/y, (): [string, unknown] => {
    const key = cursor.take(/(\w+)\s*[=:]/y)?.[1] ?? String(position++);
    return [key, readLiteral(cursor)];
  });
  const [[key, value] = []] = entries;
  const takesObject = entries.length === 1 && key === '0' && isRecord(value);
  return { name, arguments: takesObject ? value : Object.fromEntries(entries) };
}
