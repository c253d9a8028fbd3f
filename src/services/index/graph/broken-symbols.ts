// Compares two versions of a file, for the definitions whose users may no longer work.
import type { SymbolFacts } from '../facts/facts.ts';
import { readFacts } from '../facts/read-facts.ts';
import { qualifiedName } from './names.ts';

export interface Broken {
  /** With its owner. */
  name: string;
  /** The new one. Absent when the definition has gone. */
  signature?: string;
}

const OPENERS = '([{<';
const CLOSERS = ')]}>';
/** It has a default or a question mark, or takes any number of arguments. */
const OPTIONAL = /=(?!>)|^\w+\?|^(\*|params |vararg )|\.\.\./;

export async function brokenSymbols(file: string, before: string, after: string): Promise<Broken[]> {
  const old = (await readFacts(file, before))?.symbols ?? [];
  const now = old.length && after ? (await readFacts(file, after))?.symbols : [];
  if (!now) return [];
  const versions = new Map<string, SymbolFacts[]>();
  for (const symbol of now)
    versions.set(qualifiedName(symbol), [...(versions.get(qualifiedName(symbol)) ?? []), symbol]);

  const broken = new Map<string, Broken>();
  for (const symbol of old) {
    const name = qualifiedName(symbol);
    const candidates = versions.get(name) ?? [];
    const fits = ({ signature }: SymbolFacts) => symbol.kind !== 'function' || stillFits(symbol.signature, signature);
    if (!candidates.some(fits)) broken.set(name, { name, signature: candidates[0]?.signature });
  }
  return [...broken.values()];
}

/** Whether every call that suited one signature suits another: it is the same, or adds only optional parameters. */
export function stillFits(before: string, after: string): boolean {
  const [old, now] = [before, after].map((text) => text.replace(/\s*(\W)\s*/g, '$1').replaceAll(',)', ')')) as [
    string,
    string,
  ];
  if (old === now) return true;
  let split = 0;
  while (old[split] === now[split]) split++;
  const rest = old.slice(split);
  if (!rest.startsWith(')') || !now.endsWith(rest)) return false;
  const added = now.slice(split, -rest.length);
  const startsParameter = added.startsWith(',') || old[split - 1] === '(';
  return startsParameter && parametersOf(added).every((parameter) => OPTIONAL.test(parameter));
}

/** Without what they hold in brackets. */
function parametersOf(list: string): string[] {
  const parameters = [''];
  let depth = 0;
  for (const character of list) {
    if (OPENERS.includes(character)) depth++;
    if (CLOSERS.includes(character)) depth = Math.max(0, depth - 1);
    if (character === ',' && depth === 0) parameters.push('');
    else if (depth === 0) parameters[parameters.length - 1] += character;
  }
  return parameters.filter(Boolean);
}
