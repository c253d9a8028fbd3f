// Records what the agent does to a project's files, and takes it back.
import fs from 'node:fs';
import path from 'node:path';
import { Failure, messageOf } from '../errors.ts';
import { removeLeftovers } from '../files/atomic-write.ts';
import { isSame } from '../files/merge-files.ts';
import { foldersAbove } from '../files/paths.ts';
import { repositoryOf } from '../git/repository.ts';
import { randomId } from '../ids.ts';
import { asideName, isSound } from '../store/repair.ts';
import { type Change, type Checkpoint, isAgents, type Origin, type Uncovered } from './change.ts';
import { CommandWatch } from './command-watch.ts';
import { type Choice, type Plan, planRevert, type Step, writes } from './revert.ts';
import { type Limits, Store } from './store.ts';
import { PLAIN_MODE, WorkFiles } from './work-files.ts';

/** What is about to happen to a file: it gets new bytes, is moved here, or with neither is deleted. */
export interface Intent {
  path: string;
  bytes?: Buffer;
  from?: string;
}

export class Checkpoints {
  readonly files: WorkFiles;
  private opened?: { store: Store; commands: CommandWatch };

  constructor(
    root: string,
    private readonly folder: string,
    private readonly limits: () => Limits,
    ownFolders: string[] = [],
  ) {
    this.files = new WorkFiles(root, ownFolders);
  }

  get store(): Store {
    return this.open().store;
  }

  private get exists(): boolean {
    return this.opened !== undefined || fs.existsSync(path.join(this.folder, 'checkpoints.db'));
  }

  /** Stores a checkpoint, and only then calls `write`. Nothing comes between the two, and a kill there loses nothing. */
  record(origin: Origin, title: string, intents: Intent[], write: () => void): Checkpoint {
    let checkpoint: Checkpoint;
    try {
      checkpoint = this.store.writing(() =>
        this.store.add({ ...origin, kind: 'edit', title, ...this.changesFor(intents) }),
      );
    } catch (error) {
      throw new Failure(`Nothing was changed, as no checkpoint could be stored in ${this.folder}: ${messageOf(error)}`);
    }
    try {
      // Under the lock, so that no other oaw writes between its look at a file and its own write.
      this.store.writing(write);
    } catch (error) {
      this.store.remove(checkpoint.id);
      throw error;
    }
    this.prune();
    return checkpoint;
  }

  /** For the user's own writes, so that a command that is running is not taken to have made them. */
  byUser(intents: () => Intent[], write: () => void): void {
    try {
      if (this.exists && this.open().commands.isWatching) {
        const { store } = this;
        store.writing(() =>
          store.add({ turn: randomId(8), kind: 'user', title: 'Your edit', ...this.changesFor(intents()) }),
        );
      }
    } catch {
      // Saving the user's work never waits on the store.
    }
    write();
  }

  /** Gives the function to call once the command has ended. That gives its checkpoint, if it changed anything.
   * The files `named` are covered even where they are ignored, or there is no repository. */
  async watch(origin: Origin, title: string, named: string[] = []): Promise<() => Promise<Checkpoint | undefined>> {
    const uncovered = (reason: string) => async () =>
      this.store.writing(() =>
        this.store.add({ ...origin, kind: 'command', title, changes: [], uncovered: [{ path: title, reason }] }),
      );
    if (!repositoryOf(this.files.root) && named.length === 0) return uncovered('a command outside a Git repository');
    const { commands } = this.open();
    await commands.recover();
    const finish = await commands.begin(origin, title, named).catch((error) => uncovered(messageOf(error)));
    return () => finish().finally(() => this.prune());
  }

  /** Takes the user's words out of them. They can still be undone. */
  forgetRequests(): void {
    if (!this.exists) return;
    this.store.database.exec(
      `UPDATE checkpoints SET json = json_remove(json, '$.request');
       UPDATE checkpoints SET json = json_set(json, '$.title', json ->> 'kind') WHERE json ->> 'kind' IN ('undo', 'redo');
       VACUUM`,
    );
  }

  /** Starts afresh if the store is damaged, and says where the old one is kept. */
  setAsideIfDamaged(): string | undefined {
    if (!this.exists || isSound(path.join(this.folder, 'checkpoints.db'))) return undefined;
    const aside = asideName(this.folder);
    fs.renameSync(this.folder, aside);
    return `They were damaged, and are kept as ${aside}, which Git can read`;
  }

  /** The oldest first. */
  async list(): Promise<Checkpoint[]> {
    if (!this.exists) return [];
    await this.open().commands.recover();
    return this.store.since(0).filter(({ kind }) => kind !== 'user');
  }

  /** The agent's, the oldest first. */
  inTurns(turns: string[]): Checkpoint[] {
    return this.exists && turns.length ? this.store.inTurns(turns).filter(isAgents) : [];
  }

  plan(checkpoints: Checkpoint[], choice: Choice = 'mine'): Plan {
    return planRevert(checkpoints, choice, this.store, this.files);
  }

  /** Carries out a plan, whole or not at all. That is itself a checkpoint, so whatever it overwrites is kept. */
  apply({ checkpoints, steps }: Plan, title: string): Checkpoint {
    const { store, files } = this;
    // A file is in its new place before it leaves its old, unless it is in the way of a folder or its folder of a file.
    const obstacles = new Set(steps.map((step) => files.obstacleTo(step.path)));
    const folders = new Set(steps.map((step) => step.path).filter((name) => files.stat(name)?.isDirectory()));
    const isInTheWay = (name: string) => obstacles.has(name) || foldersAbove(name).some((one) => folders.has(one));
    const turn = (step: Step) => (isInTheWay(step.path) ? 0 : step.next ? 1 : 2);
    const writing = steps.filter(writes).sort((a, b) => turn(a) - turn(b));
    const reverts = checkpoints.map(({ id }) => id);
    const kind = checkpoints.every((one) => one.kind === 'undo') ? 'redo' : 'undo';
    const record = store.writing(() => {
      const changes = writing.map(({ path: name, now, next }): Change => {
        const current = files.obstacleTo(name) || folders.has(name) ? undefined : files.read(name);
        if (!isSame(current?.bytes, now?.bytes))
          throw new Failure(`Nothing was changed, as ${name} has changed since the preview.`);
        return {
          path: name,
          before: store.put(now, true),
          after: store.put(next),
          newFolder: files.missingFolder(name),
        };
      });
      return store.add({ turn: randomId(8), kind, title, changes, reverts });
    });
    this.write(writing, record);
    store.writing(() => store.setUndone(reverts, true));
    return record;
  }

  private write(steps: Step[], record: Checkpoint): void {
    const done: Step[] = [];
    try {
      for (const step of steps) {
        this.files.write(step.path, step.next);
        done.push(step);
        if (!step.next && step.newFolder) this.files.removeFolders(step.path, step.newFolder);
      }
    } catch (error) {
      for (const step of done.reverse()) this.files.write(step.path, step.now);
      this.store.remove(record.id);
      throw new Failure(`Nothing was changed: ${messageOf(error)}`);
    }
  }

  private changesFor(intents: Intent[]): { changes: Change[]; uncovered: Uncovered[] } {
    const { store, files } = this;
    const found = { changes: [] as Change[], uncovered: [] as Uncovered[] };
    for (const { path: name, bytes, from } of intents) {
      let current: ReturnType<WorkFiles['read']>;
      try {
        current = files.read(from ?? name);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        found.uncovered.push({ path: from ?? name, reason: error.message });
        continue;
      }
      const before = store.put(current, true);
      const after = from ? before : store.put(bytes && { bytes, mode: current?.mode ?? PLAIN_MODE });
      found.changes.push({ path: name, from, before, after, newFolder: files.missingFolder(name) });
    }
    return found;
  }

  private prune(): void {
    try {
      this.store.prune(this.limits());
    } catch {
      // The change has been made, and the next one prunes again.
    }
  }

  private open() {
    if (!this.opened) {
      const store = new Store(this.folder);
      this.opened = { store, commands: new CommandWatch(store, this.files) };
      // The latest may have been cut short.
      const changes = store.since(store.position - 1).flatMap((one) => (one.kind === 'command' ? [] : one.changes));
      for (const folder of new Set(changes.map((change) => path.dirname(change.path))))
        removeLeftovers(path.join(this.files.root, folder));
    }
    return this.opened;
  }
}
