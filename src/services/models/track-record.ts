// How each model has done of late when it was left to make a change with tools.
import fs from 'node:fs';
import { readJsonObject, writeJsonObject } from '../settings/json-file.ts';

const FAILURES_IN_A_ROW = 3;
/** A driven model adds nothing to its record, so the record lapses, and the model gets another chance. */
const KEPT_MS = 7 * 24 * 3600 * 1000;

export class TrackRecord {
  constructor(private readonly file: string) {}

  keepsFailing(model: string): boolean {
    return this.failuresOf(model, this.read()).length >= FAILURES_IN_A_ROW;
  }

  /** A success clears the record. */
  note(model: string, hasMadeChange: boolean): void {
    const all = this.read();
    if (hasMadeChange && !Object.hasOwn(all, model)) return;
    const failures = hasMadeChange ? undefined : [...this.failuresOf(model, all), Date.now()];
    try {
      writeJsonObject(this.file, { ...all, [model]: failures });
    } catch {
      // Without it, oaw goes by the model's size.
    }
  }

  private failuresOf(model: string, all: Record<string, unknown>): number[] {
    const times = all[model];
    return Array.isArray(times) ? times.filter((time) => Date.now() - time < KEPT_MS) : [];
  }

  private read(): Record<string, unknown> {
    try {
      return fs.existsSync(this.file) ? readJsonObject(this.file) : {};
    } catch {
      return {};
    }
  }
}
