// Reads a run of calls written as text, fenced or not, from where the first one opens.
import type { RawCall } from '../../services/models/types.ts';
import { Cursor, CutOff, Malformed, NotACall } from './cursor.ts';
import { DIALECTS, type Dialect, FRAMING } from './dialects.ts';
import { readPythonCalls } from './payloads.ts';

/** Whether a call opens somewhere is decided from this many characters, so that chunking cannot change it. */
export const LOOKAHEAD = 120;

export type CallFault = { kind: 'cut-off' } | { kind: 'malformed'; detail: string };

export interface CallGroup {
  calls: RawCall[];
  /** The first call stands in its dialect's own tags, outside any fence. */
  marked: boolean;
  end: number;
  /** What went wrong with the call that followed the complete ones. */
  fault?: CallFault;
}

/** A fence whose language leaves it open that it holds a call. */
export const CALL_FENCE = /(`{3,})(?:json[c5l]?|xml|tool_calls?|tool|text)?[ \t]*\r?\n/iy;

const TOOL_CODE: Dialect = {
  opener: /```tool_code\s/y,
  marked: true,
  read(cursor) {
    const calls: RawCall[] = [];
    do {
      calls.push(...readPythonCalls(cursor));
    } while (!cursor.take(/```/y) && !cursor.atEnd());
    return calls;
  },
};

const FENCED: Dialect = {
  opener: CALL_FENCE,
  marked: false,
  read(cursor) {
    const calls: RawCall[] = [];
    for (let opened = openerAt(cursor); opened; opened = nextOpener(cursor)) calls.push(...opened.read());
    if (!cursor.take(/`{3,}/y) && !cursor.atEnd()) throw new NotACall();
    return calls;
  },
};

export function opensCall(text: string, position: number): boolean {
  return openerAt(new Cursor(text, position)) !== undefined;
}

/** Undefined when the text there turns out to be no call. */
export function readCallGroup(text: string, position: number): CallGroup | undefined {
  const cursor = new Cursor(text, position);
  let opened = openerAt(cursor);
  const group: CallGroup = { calls: [], marked: opened?.marked ?? false, end: position };
  try {
    for (; opened; opened = nextOpener(cursor)) {
      group.calls.push(...opened.read());
      while (cursor.take(FRAMING));
      group.end = cursor.position;
    }
  } catch (error) {
    if (error instanceof NotACall) return group.calls.length ? group : undefined;
    if (error instanceof CutOff) return { ...group, fault: { kind: 'cut-off' }, end: text.length };
    if (error instanceof Malformed)
      return { ...group, fault: { kind: 'malformed', detail: error.message }, end: cursor.position };
    throw error;
  }
  return group;
}

function nextOpener(cursor: Cursor) {
  while (cursor.take(FRAMING));
  const start = cursor.position;
  cursor.take(/[;,]/y);
  const opened = openerAt(cursor);
  if (!opened) cursor.position = start;
  return opened;
}

function openerAt(cursor: Cursor): { marked: boolean; read(): RawCall[] } | undefined {
  const start = cursor.peek(/(?:)/y)?.index ?? cursor.position;
  const ahead = new Cursor(cursor.text.slice(start, start + LOOKAHEAD));
  for (const dialect of [TOOL_CODE, FENCED, ...DIALECTS]) {
    const opening = ahead.peek(dialect.opener);
    if (!opening) continue;
    if (dialect === FENCED && !opensCall(ahead.text, opening[0].length)) return undefined;
    const read = () => {
      cursor.position = start + opening[0].length;
      return dialect.read(cursor, opening);
    };
    return { marked: dialect.marked, read };
  }
  return undefined;
}
