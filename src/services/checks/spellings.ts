/** Argument lists that run the same thing, the best first. There are none when it cannot be run. */
export type Spellings = string[][];

export function withArguments(spellings: Spellings, ...args: string[]): Spellings {
  return spellings.map((words) => [...words, ...args]);
}

export function spelling(program: string | undefined, ...args: string[]): Spellings {
  return program ? [[program, ...args]] : [];
}
