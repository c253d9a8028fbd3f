// Notices a reply that piles up calls. A small model may go on with them until its window is full.
import type { RawCall } from '../../services/models/types.ts';
import { ReplyReader } from './reply-reader.ts';

const MAX_CALLS = 8;
/** Text is read again each time it has grown by this much, which keeps the work in step with its length. */
const GROWTH = 1.1;

/** The calls to run, once there is a repeat or one too many. */
export function callsBeforeRunaway(calls: RawCall[]): RawCall[] | undefined {
  const signatures = calls.slice(0, MAX_CALLS + 1).map((call) => JSON.stringify([call.name, call.arguments]));
  const end = signatures.findIndex((signature, at) => at === MAX_CALLS || signatures.indexOf(signature) < at);
  return end < 0 ? undefined : calls.slice(0, end);
}

/** The same for calls written as text, which a `ReplyReader` gives only when the reply has ended. */
export class WrittenCallWatch {
  private readAt = 0;

  constructor(private readonly isTool: (name: string) => boolean) {}

  hasRunAway(written: string): boolean {
    if (written.length < this.readAt * GROWTH) return false;
    this.readAt = written.length;
    const reader = new ReplyReader(this.isTool, () => {});
    reader.feed(written);
    reader.finish();
    return callsBeforeRunaway(reader.calls) !== undefined;
  }
}
