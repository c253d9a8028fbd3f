// Judges what a request's examples give after a change, by what they gave before and the values that the request has.
import { clip } from '../../../services/text/wording.ts';
import { type Example, plainForm } from './calls.ts';
import type { Value } from './probe.ts';

interface Expectation {
  /** Its place among the examples. */
  at: number;
  call: string;
  before: Value | undefined;
  /** The values that the request has for it and that it does not give yet. */
  wanted: string[];
  /** The request has the value that it gives now. */
  isReproduced: boolean;
}

const MAX_SHOWN = 160;

export class Expectations {
  private readonly all: Expectation[];

  /** A call of one of `newNames` cannot work until that has been added. */
  constructor(examples: Example[], before: (Value | undefined)[], newNames: string[]) {
    const all = examples.map(({ call, values }, at): Expectation => {
      const others = (given: string[]) => given.filter((value) => !before.some((one) => gives(one, [value])));
      const own = values.filter((value) => !gives(before[at], [value]));
      // As in "f(1) gives 2 and f(2) gives 3. They should give 4 and 5."
      const wanted = own.length ? own : others(examples.slice(at + 1).flatMap((later) => later.values));
      return { at, call, before: before[at], wanted, isReproduced: gives(before[at], values) };
    });
    this.all = all.filter((one) => isUsable(one, newNames));
  }

  /** One of them gives what the request says it does, and the request says what it should give. */
  get isSure(): boolean {
    return this.all.some(({ isReproduced, wanted }) => isReproduced && wanted.length > 0);
  }

  get count(): number {
    return this.all.length;
  }

  /** What they give now, for the model. */
  get symptoms(): string[] {
    return this.all.flatMap(({ call, before, isReproduced }) => (before && !isReproduced ? said(call, before) : []));
  }

  /** What is wrong with them after a change. Empty when they bear it out. */
  faults(after: (Value | undefined)[]): string[] {
    const faults = this.all.flatMap((one) => {
      const now = after[one.at];
      if (!now) return `${one.call} does not run`;
      // Beside an example that says what is wrong, one that only gives its value shows what is right.
      const mustStay = one.isReproduced && mayStay(one) && this.all.some(({ wanted }) => wanted.length > 0);
      const mayChange = !mustStay && (gives(now, one.wanted) || isOpen(one, now));
      const isRight = isSame(now, one.before) ? mayStay(one) : mayChange;
      return isRight ? [] : `${said(one.call, now)}, which is wrong`;
    });
    if (faults.length || this.all.some(({ at, before }) => !isSame(after[at], before))) return faults;
    return this.all.flatMap(({ call, before }) => (before ? said(call, before) : []));
  }
}

function isUsable({ call, before, wanted, isReproduced }: Expectation, newNames: string[]): boolean {
  if (isReproduced) return true;
  const added = newNames.filter((name) => call.includes(`${name}(`));
  if (!before) return added.length > 0;
  // With both a wrong value and a right one, and neither its own, the request speaks of something else than its result.
  if (!before.isError) return new Set(wanted).size < 2;
  const [kind = '', message = ''] = before.forms;
  if (added.some((name) => message.includes(name))) return true;
  // Any other error may be the example's own, as when it uses a variable.
  return !/^(Name|Reference|Syntax)Error$/.test(kind) && isTelling(call, wanted, before);
}

/** The request says what it gives, and nothing else; or nothing at all. */
function mayStay({ before, wanted }: Expectation): boolean {
  return wanted.length === 0 && before?.isError === false;
}

/** The request does not write out the value, or writes only a part of it, so any other value may be right. */
function isOpen({ before, wanted, isReproduced }: Expectation, now: Value): boolean {
  if (now.isError) return false;
  if (wanted.length === 0) return true;
  const parts = now.forms
    .map(plainForm)
    .join(' ')
    .split(/[\s:]+/);
  const isCompound = /^[[{(&<]|^\w+[({]/.test(now.forms[0] ?? '');
  return !isReproduced && isCompound && (before?.isError === false || wanted.every((value) => parts.includes(value)));
}

function isTelling(call: string, wanted: string[], { forms }: Value): boolean {
  return wanted.some((value) => !call.includes(value)) || /^(error|panic)$/.test(forms[0] ?? '');
}

function gives(value: Value | undefined, values: string[]): boolean {
  return value?.forms.some((form) => values.includes(plainForm(form))) ?? false;
}

function isSame(a: Value | undefined, b: Value | undefined): boolean {
  const withoutAddresses = (value?: Value) => JSON.stringify(value?.forms)?.replace(/0x[\da-f]{6,}/g, '');
  return withoutAddresses(a) === withoutAddresses(b);
}

function said(call: string, { forms, isError }: Value): string {
  return `${call} ${isError ? 'fails with' : 'gives'} ${clip(isError ? forms.join(': ') : (forms[0] ?? 'nothing'), MAX_SHOWN)}`;
}
