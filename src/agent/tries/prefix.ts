import type { Prefix } from '../context/prefix.ts';

/** Tries send no tool schemas, which a small model would only misuse and take long to read. */
export function tryPrefix(usual: Prefix): Prefix {
  return { ...usual, system: 'You are a careful programmer.', tools: [] };
}
