import { OTHER_UNSAVED, type ProjectState, UNSAVED } from '../../../services/store/project-state.ts';
import type { Unsaved } from './document.ts';

/** One tab's unsaved work in the store. It never takes away what another oaw has put there for the same file. */
export class KeptWork {
  private ownText?: string;

  constructor(private readonly store: ProjectState) {}

  /** What is there becomes this tab's own. */
  take(name: string): Unsaved | undefined {
    const unsaved = this.store.get<Unsaved>(UNSAVED + name);
    this.ownText = unsaved?.text;
    return unsaved;
  }

  put(name: string, unsaved: Unsaved): void {
    const there = this.store.get<Unsaved>(UNSAVED + name)?.text;
    const isAnothers = there !== undefined && there !== this.ownText && there !== unsaved.text;
    if (isAnothers) this.store.set(OTHER_UNSAVED + name, { text: there });
    else this.removeOwn(OTHER_UNSAVED + name);
    this.store.set(UNSAVED + name, unsaved);
    this.ownText = unsaved.text;
  }

  forget(name: string): void {
    for (const prefix of [UNSAVED, OTHER_UNSAVED]) this.removeOwn(prefix + name);
    this.ownText = undefined;
  }

  private removeOwn(key: string): void {
    if (this.ownText !== undefined && this.store.get<Unsaved>(key)?.text === this.ownText) this.store.delete(key);
  }
}
