// A project's memory, as the rest of oaw holds it. Its workings are loaded only when there is something to work on.
import { Failure } from '../errors.ts';
import type { ProjectIndex } from '../index/project-index.ts';
import type { Folders } from '../settings/folders.ts';
import type { Settings } from '../settings/settings.ts';
import type { Database } from '../store/database.ts';
import type { Project } from '../store/projects.ts';
import { hindsightAddress } from './hindsight/place.ts';
import type { Memory } from './memory.ts';
import { Shelf } from './shelf.ts';

export interface MemoryHome extends Project {
  database: Database;
  folders: Folders;
  settings: Settings;
}

export class ProjectMemory {
  readonly shelf: Shelf;
  private loading?: Promise<Memory>;

  constructor(
    readonly home: MemoryHome,
    private readonly index: ProjectIndex,
  ) {
    this.shelf = new Shelf(home.database, home.id);
  }

  get isOn(): boolean {
    return this.home.settings.get('memory.enabled');
  }

  /** Whether a message could draw anything from it. */
  get hasFacts(): boolean {
    const hasServer = hindsightAddress(this.home.settings);
    return this.isOn && (Boolean(hasServer) || this.shelf.current('fact', 1).length > 0);
  }

  /** The oldest first. */
  preferences(): string[] {
    const rows = this.isOn ? this.shelf.current('preference') : [];
    return rows.sort((a, b) => a.thread - b.thread).map(({ text }) => text);
  }

  /** Also while it is off, so that what it holds can be seen and removed. */
  open(): Promise<Memory> {
    this.loading ??= import('./memory.ts').then(({ Memory }) => new Memory(this.home, this.shelf, this.index));
    return this.loading;
  }

  async require(): Promise<Memory> {
    if (!this.isOn)
      throw new Failure('Memory is off here. Switch it on with: oaw config set --project memory.enabled true');
    return this.open();
  }

  async close(): Promise<void> {
    await (await this.loading?.catch(() => undefined))?.hindsight?.close();
  }
}
