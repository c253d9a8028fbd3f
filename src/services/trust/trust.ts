import { hash } from 'node:crypto';
import { readJsonObject, writeJsonObject } from '../settings/json-file.ts';

/** Something in a repository that decides what code runs, or what is contacted. */
export interface Trustable {
  name: string;
  /** What the user is shown. */
  lines: string[];
  /** Whatever else must stay the same, such as the text of a script that a line names. */
  rest?: string;
}

/** What the user has trusted in one project. It is the content that is trusted, so a change asks again. */
export class Trust {
  constructor(private readonly file: string) {}

  lacking(items: Trustable[]): Trustable[] {
    const known = items.length ? readJsonObject(this.file) : {};
    return items.filter((item) => known[item.name] !== digestOf(item));
  }

  add(items: Trustable[]): void {
    const added = Object.fromEntries(items.map((item) => [item.name, digestOf(item)]));
    if (items.length) writeJsonObject(this.file, { ...readJsonObject(this.file), ...added });
  }

  forget(): void {
    writeJsonObject(this.file, {});
  }
}

export function trustLines(items: Trustable[]): string[] {
  return items.flatMap(({ name, lines }) => [`${name}:`, ...lines.map((line) => `  ${line}`)]);
}

export function digestOf({ lines, rest }: Trustable): string {
  return hash('sha256', JSON.stringify([lines, rest]));
}
