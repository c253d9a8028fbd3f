import type { ToolCall } from '../../services/models/types.ts';
import { count, linesOf, oneLine } from '../../services/text/wording.ts';
import type { Entry } from './history.ts';

/** Anything shorter is not worth replacing with a note. */
const SMALL_CHARACTERS = 300;
const CODE_BLOCK = /^([ \t]*)(`{3,})[^\n]*\n[\s\S]*?\n[ \t]*\2[ \t]*$/gm;

/** An older entry without its bulk: tool output, attached files, thinking and large code. */
export function collapse(entry: Entry): Entry {
  switch (entry.role) {
    case 'tool': {
      if (entry.content.length <= SMALL_CHARACTERS) return entry;
      const gist = entry.failed ? `${oneLine(entry.content, 100)} ` : '';
      return { ...entry, content: gist + removed(entry.content), seen: entry.seen?.filter((seen) => seen.authored) };
    }
    case 'assistant': {
      const content = entry.content.replace(CODE_BLOCK, shortened);
      return { role: 'assistant', content, calls: entry.calls.map(collapseCall) };
    }
    default:
      if (entry.typed !== undefined) return { role: 'user', content: entry.typed, typed: entry.typed };
      // What is left is a correction, or a command of the user's with its output.
      return entry.digest ? entry : { role: 'user', content: entry.content.replace(/(?<=\n).*/s, shortened) };
  }
}

function collapseCall(call: ToolCall): ToolCall {
  const text = JSON.stringify(call.arguments, (_, value) => (typeof value === 'string' ? shortened(value) : value));
  return { ...call, arguments: JSON.parse(text) };
}

function shortened(text: string): string {
  return text.length <= SMALL_CHARACTERS ? text : removed(text);
}

function removed(text: string): string {
  return `[${count(linesOf(text).length, 'line')} removed to save room]`;
}

/** Whether text holds the note that stands for removed lines, which a model may copy into a file. */
export function hasRemovalNote(text: string): boolean {
  return /\[[\d,]+ lines? removed to save room\]/.test(text);
}
