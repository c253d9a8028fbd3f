import { isJson } from '../records.ts';
import { ENDLESS_CALLS, ModelFailure } from './failures.ts';
import { MAX_OPEN_CALLS, type RawCall } from './types.ts';

interface Fragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
}

interface PartialCall {
  index?: number;
  id?: string;
  name: string;
  arguments: string;
}

/** Joins the fragments of streamed calls. Servers may leave out the index or the id, or give every call index 0. */
export class CallAssembler {
  private readonly calls: PartialCall[] = [];
  private taken = 0;

  add(fragment: Fragment): void {
    let call = this.continuedBy(fragment);
    if (!call) {
      if (this.calls.length - this.taken > MAX_OPEN_CALLS) throw new ModelFailure('repetition', ENDLESS_CALLS);
      call = { index: fragment.index, id: fragment.id || undefined, name: '', arguments: '' };
      this.calls.push(call);
    }
    const { name, arguments: args } = fragment.function ?? {};
    // Some servers repeat the name in every fragment, and some send it in pieces.
    if (name && name !== call.name) call.name += name;
    call.arguments += typeof args === 'string' ? args : args ? JSON.stringify(args) : '';
  }

  /** Those not yet given that are whole, and that a later call has followed. */
  finished(): RawCall[] {
    const open = this.calls.slice(this.taken, -1);
    const unfinished = open.findIndex((call) => !isCompleteJson(call.arguments));
    return this.take(unfinished < 0 ? open.length : unfinished);
  }

  rest(): RawCall[] {
    return this.take(this.calls.length - this.taken);
  }

  private take(count: number): RawCall[] {
    this.taken += count;
    return this.calls.slice(this.taken - count, this.taken).map(({ index: _, ...call }) => call);
  }

  private continuedBy({ id, index, function: given }: Fragment): PartialCall | undefined {
    const sameId = id ? this.calls.filter((known) => known.id === id) : this.calls;
    const call = index === undefined ? sameId.at(-1) : sameId.findLast((known) => known.index === index);
    // With no new id or index to go by, a name after complete arguments starts the next call.
    const mayStartAnother = given?.name && (!id || given.arguments);
    return mayStartAnother && call && isCompleteJson(call.arguments) ? undefined : call;
  }
}

function isCompleteJson(text: string): boolean {
  return text.trimEnd().endsWith('}') && isJson(text);
}
