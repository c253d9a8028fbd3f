// Checkpoints for commands. What is needed to finish one is stored before its command starts.

import fs from 'node:fs';
import path from 'node:path';
import { randomId } from '../ids.ts';
import { type FileLock, tryLock } from '../store/lock.ts';
import { parseStored } from '../store/stored-json.ts';
import type { Checkpoint, Origin } from './change.ts';
import { findCandidates, storeChanges } from './command-changes.ts';
import { type Snapshot, Snapshots } from './snapshot.ts';
import type { Store } from './store.ts';
import type { WorkFiles } from './work-files.ts';

interface Command {
  id: string;
  origin: Origin;
  title: string;
  startedAt: number;
  /** The position of the latest checkpoint when it started. */
  position: number;
  snapshot: Snapshot;
}

export class CommandWatch {
  private readonly snapshots: Snapshots;

  constructor(
    private readonly store: Store,
    private readonly files: WorkFiles,
  ) {
    this.snapshots = new Snapshots(files);
  }

  /** In any process. */
  get isWatching(): boolean {
    return fs.existsSync(this.scratchOf('')) && fs.readdirSync(this.scratchOf('')).length > 0;
  }

  /** Gives the function to call when the command has ended. */
  async begin(origin: Origin, title: string, named: string[]): Promise<() => Promise<Checkpoint | undefined>> {
    const { store } = this;
    const id = randomId(8);
    const lock = this.lockOf(id) as FileLock;
    try {
      const [startedAt, position] = [Date.now(), store.position];
      const found = await this.snapshots.survey(this.scratchOf(id), named);
      const command = store.writing(() => {
        const snapshot = this.snapshots.take(found, store);
        const started = { id, origin, title, startedAt, position, snapshot };
        const objects = snapshot.dirty.flatMap(([, , version]) => version?.id ?? []).join(' ');
        store.database.prepare('INSERT INTO commands VALUES (?, ?, ?)').run(id, objects, JSON.stringify(started));
        return started;
      });
      return () => this.finish(command, lock, false);
    } catch (error) {
      this.release(id, lock);
      throw error;
    }
  }

  /** Finishes the checkpoints of commands whose oaw was killed. */
  async recover(): Promise<void> {
    for (const id of this.isWatching ? fs.readdirSync(this.scratchOf('')) : []) {
      // One that has no lock yet is being begun.
      if (!fs.existsSync(path.join(this.scratchOf(id), 'lock'))) continue;
      const lock = this.lockOf(id);
      const json = this.store.database
        .prepare<[string], string>('SELECT json FROM commands WHERE id = ?')
        .pluck()
        .get(id);
      if (lock && json) await this.finish(parseStored(json), lock, true);
      else if (lock) this.release(id, lock);
    }
  }

  private async finish(command: Command, lock: FileLock, wasKilled: boolean): Promise<Checkpoint | undefined> {
    const { store, files } = this;
    const { id, origin, title, startedAt } = command;
    try {
      const findings = await findCandidates(command.snapshot, files);
      const checkpoint = store.writing(() => {
        const { changes, uncovered } = storeChanges(findings, store.since(command.position), files, store, startedAt);
        for (const change of wasKilled ? changes : []) change.isDoubtful = change.after !== undefined;
        store.database.prepare('DELETE FROM commands WHERE id = ?').run(id);
        const isEmpty = changes.length + uncovered.length === 0;
        return isEmpty ? undefined : store.add({ ...origin, id, kind: 'command', title, changes, uncovered });
      });
      this.release(id, lock);
      return checkpoint;
    } finally {
      lock.release();
    }
  }

  /** Undefined while the command's own oaw holds it. */
  private lockOf(id: string): FileLock | undefined {
    fs.mkdirSync(this.scratchOf(id), { recursive: true });
    return tryLock(path.join(this.scratchOf(id), 'lock'));
  }

  private release(id: string, lock: FileLock): void {
    lock.release();
    fs.rmSync(this.scratchOf(id), { recursive: true, force: true });
  }

  private scratchOf(id: string): string {
    return path.join(this.store.folder, 'commands', id);
  }
}
