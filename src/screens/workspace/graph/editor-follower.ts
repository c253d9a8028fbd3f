import { Debounce } from '../../../services/debounce.ts';
import type { ProjectIndex } from '../../../services/index/project-index.ts';
import { idOf, type Subject, subjectOf } from '../../../services/index/views/view.ts';
import type { FileTab } from '../editor/file-tab.ts';
import type { Host } from '../pane.ts';

/** A held arrow key is let go before the graph moves. */
const QUIET_MS = 60;

/** Says when the editor's cursor has come to another definition or file. */
export class EditorFollower {
  private place?: string;
  private subject?: string;
  private readonly looking = new Debounce(() => this.attempt(() => this.look()), QUIET_MS);

  constructor(
    private readonly index: ProjectIndex,
    private readonly tab: () => FileTab | undefined,
    private readonly onArrival: (subject: Subject) => Promise<void>,
    private readonly attempt: Host['attempt'],
  ) {}

  /** Cheap enough for every frame. */
  check(): void {
    const tab = this.tab();
    const place = tab && `${tab.name}:${tab.line}`;
    if (place !== this.place) this.looking.call();
    this.place = place;
  }

  async look(): Promise<void> {
    const tab = this.tab();
    const node = tab && (await this.index.ask('nodeAt', tab.name, tab.document.lineOnDisk(tab.line)));
    const subject = node && subjectOf(node);
    const isNews = subject && idOf(subject) !== this.subject;
    this.subject = subject && idOf(subject);
    if (isNews) await this.onArrival(subject);
  }
}
