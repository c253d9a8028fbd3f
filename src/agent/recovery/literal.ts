// Reads the values that models write: JSON with its usual slips, Python literals and Gemma's strings.
// Nothing is evaluated, and a value that was cut off is never completed.
import { Cursor, CutOff, Malformed } from './cursor.ts';

const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  b: '\b',
  f: '\f',
  '"': '"',
  "'": "'",
  '/': '/',
  '\\': '\\',
  '\n': '',
};
const CONSTANTS: Record<string, unknown> = { true: true, false: false, null: null, none: null };
/** The model closed its call, so a bracket that is still open was forgotten, not cut off. */
const CALL_END = /<\/(?:tool_call|function)>|\[END_TOOL_REQUEST\]/y;
const MAX_DEPTH = 50;

export function parseLiteral(text: string): unknown {
  const cursor = new Cursor(text);
  const value = readLiteral(cursor);
  // A surplus closing bracket is a common slip.
  cursor.take(/[}\]]+/y);
  if (!cursor.atEnd()) throw new Malformed('text follows the value');
  return value;
}

export function readLiteral(cursor: Cursor, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new Malformed('the value is nested too deeply');
  if (cursor.take(/\{/y)) {
    const entries = readSequence(cursor, /\}/y, () => {
      const key = readString(cursor) ?? cursor.expect(/[\w$-]+/y, 'a key')[0];
      cursor.expect(/[:=]/y, '":"');
      return [key, readLiteral(cursor, depth + 1)];
    });
    return Object.fromEntries(entries);
  }
  if (cursor.take(/\[/y)) return readSequence(cursor, /\]/y, () => readLiteral(cursor, depth + 1));
  const number = cursor.take(/-?\d+(\.\d+)?(e[+-]?\d+)?/iy);
  if (number) return Number(number[0]);
  const constant = cursor.take(/(true|false|null|none)\b/iy);
  if (constant) return CONSTANTS[constant[0].toLowerCase()];
  return readString(cursor) ?? cursor.fail('a value');
}

/** Items with commas between them, up to and including `close`. A trailing comma is allowed. */
export function readSequence<Item>(cursor: Cursor, close: RegExp, readItem: () => Item): Item[] {
  const items: Item[] = [];
  while (!cursor.take(close)) {
    items.push(readItem());
    if (cursor.peek(CALL_END)) break;
    if (!cursor.peek(close)) cursor.expect(/,/y, 'a comma or closing bracket');
  }
  return items;
}

function readString(cursor: Cursor): string | undefined {
  if (cursor.take(/<\|"\|>/y)) return cursor.until(/<\|"\|>/g);
  if (cursor.take(/<escape>/y)) return cursor.until(/<escape>/g);
  const [, raw, quote] = cursor.take(/(r?)("""|'''|"|')/y) ?? [];
  if (!quote) return undefined;

  const { text, position: start } = cursor;
  let end = start;
  while (!text.startsWith(quote, end)) {
    if (end >= text.length) throw new CutOff();
    end += text[end] === '\\' ? 2 : 1;
  }
  cursor.position = end + quote.length;
  const body = text.slice(start, end);
  if (raw) return body;
  // An unknown escape is a regex or a Windows path, so its backslash stays.
  return body.replace(/\\(?:u([\da-fA-F]{4})|(.))/gs, (whole, code, character) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[character] ?? whole),
  );
}
