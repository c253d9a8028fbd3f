// facts.jsonl, which all projects share. It is written only under the database's write lock.
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../files/atomic-write.ts';
import type { Row } from './shelf.ts';

export type Change = 'add' | 'supersede' | 'edit' | 'remove' | 'take_back';

export class Audit {
  private readonly file: string;

  constructor(
    dataFolder: string,
    private readonly project: string,
  ) {
    this.file = path.join(dataFolder, 'facts.jsonl');
  }

  add(change: Change, { id, kind, text, since, source }: Row, replaces?: number): void {
    const [at, from] = [Date.now(), since].map((time) => new Date(time).toISOString());
    const line = JSON.stringify({ project: this.project, at, change, id, kind, text, since: from, source, replaces });
    fs.appendFileSync(this.file, `${line}\n`, { mode: 0o600 });
  }

  /** Its records become another project's. */
  passTo(other: string): void {
    if (!fs.existsSync(this.file)) return;
    const start = (project: string) => `{"project":"${project}"`;
    writeAtomically(this.file, fs.readFileSync(this.file, 'utf8').replaceAll(start(this.project), start(other)));
  }

  removeAll(): void {
    if (!fs.existsSync(this.file)) return;
    // A kill may have left a line without its end, so records are told apart by how they start.
    const records = fs.readFileSync(this.file, 'utf8').split(/(?=\{"project":")/);
    const kept = records.filter((record) => !record.includes(`"project":"${this.project}"`));
    writeAtomically(this.file, kept.join(''));
  }
}
