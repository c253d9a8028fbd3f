import { Debounce } from '../../../services/debounce.ts';
import { Failure } from '../../../services/errors.ts';
import { hasSecretName } from '../../../services/files/secrets.ts';
import { languageName } from '../../../services/index/file-kinds.ts';
import type { ProjectState } from '../../../services/store/project-state.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { label } from '../../terminal/line.ts';
import { confirm, decide } from '../../widgets/menu.tsx';
import type { CommandId, Scope } from '../commands.ts';
import { commandForKey } from '../keymap.ts';
import type { Host } from '../pane.ts';
import type { ProjectFiles } from '../project-files.ts';
import { columnAt } from './code-row.ts';
import { CodeView } from './code-view.ts';
import { DiffView } from './diff-view.ts';
import { Document, withLf } from './document.ts';
import type { EditorTab } from './editor-tab.ts';
import { KeptWork } from './kept-work.ts';
import { canPreview, PreviewView } from './preview/preview-view.ts';

const WHILE_FINDING: CommandId[] = ['find', 'replace', 'findNext', 'findPrevious', 'undo', 'redo'];
const FOLDER_GONE =
  'If the project has moved, relink it on the dashboard, and your work goes with it. Make the folder anew, for this file alone?';
const NOT_UTF8 =
  'is not valid UTF-8, so it was read as Latin-1, which cannot hold your text. Save all of it as UTF-8, just as it shows here?';
const KEEP_QUIET_MS = 700;
const KEEP_LONGEST_MS = 5000;

/** A file, shown for editing, as a diff or as a preview. Its unsaved work is kept in the database. */
export class FileTab implements EditorTab {
  readonly document: Document;
  readonly code: CodeView;
  diff?: DiffView;
  /** The agent's edit opened it, and the user has not taken it up. */
  followed = false;
  private readonly wasSecret: boolean;
  private readonly kept: KeptWork;
  private isDiscarded = false;
  private preview?: PreviewView;
  private comparison?: { against: string; lines: string[]; doc: object };
  private readonly keeping = new Debounce(() => this.host.attempt(() => this.keep()), KEEP_QUIET_MS, KEEP_LONGEST_MS);

  constructor(
    name: string,
    private readonly files: ProjectFiles,
    store: ProjectState,
    private readonly host: Host,
  ) {
    this.kept = new KeptWork(store);
    this.document = new Document(name, files.folder, () => this.keeping.call(), this.kept.take(name));
    this.code = new CodeView(this.document, host);
    this.wasSecret = files.folder.isSecret(files.folder.resolve(name));
    void this.readCommitted();
  }

  get name(): string {
    return this.document.name;
  }

  set name(name: string) {
    this.kept.forget(this.name);
    this.document.name = name;
    this.keep();
  }

  get isSecret(): boolean {
    return this.wasSecret || hasSecretName(this.name);
  }

  /** The line that the user is looking at. */
  get line(): number {
    return this.diff?.line ?? this.code.editing.line.number;
  }

  get mark(): string {
    return this.document.dirty ? ' ●' : '';
  }

  get state(): string {
    if (this.diff) return `${this.comparison?.against}, ${this.diff.summary}`;
    if (this.preview) return 'preview';
    const { line, selection } = this.code.editing;
    const trouble = this.document.conflicted ? 'changed on disk, ' : this.document.missing ? 'not on disk, ' : '';
    return `${trouble}${line.number}:${columnAt(line.text, selection.head - line.from) + 1}`;
  }

  scopes(): Scope[] {
    if (this.diff) return ['diff'];
    if (this.preview) return ['preview'];
    return languageName(this.name) ? ['text', 'code'] : ['text'];
  }

  /** The find bar has editing keys of its own. */
  intercept(key: Key): boolean {
    if (!this.code.findBar.isOpen || this.diff || this.preview) return false;
    const command = commandForKey(key, ['text', 'editor', 'global']);
    if (command && (command.scope === 'global' || WHILE_FINDING.includes(command.id))) return false;
    this.code.findBar.onKey(key);
    return true;
  }

  onKey(key: Key): void {
    this.followed = false;
    if (key.name === 'escape' && (this.diff || this.preview)) this.showCode();
    else (this.diff ?? this.preview ?? this.code).onKey(key);
  }

  onMouse(action: string, at: Point): void {
    (this.diff ?? this.preview ?? this.code).onMouse(action, at);
  }

  paint(width: number, height: number): Picture {
    const { comparison } = this;
    if (this.diff && comparison && comparison.doc !== this.document.doc)
      this.compare(comparison.against, comparison.lines);
    return (this.diff ?? this.preview ?? this.code).paint(width, height);
  }

  showCode(): void {
    if (this.diff) this.code.goTo(this.diff.line);
    this.followed = false;
    this.diff = undefined;
    this.preview = undefined;
  }

  /** Against the file before the agent's edit; else against the last commit; else against the disk. */
  showDiff(): void {
    const before = this.files.agentChanges.get(this.name);
    const { committed } = this.code.gutter;
    if (before && !this.document.conflicted) this.compare("agent's edit", before);
    else if (committed && !this.document.conflicted) this.compare('since commit', committed);
    else this.compare('against disk', this.document.diskLines());
  }

  togglePreview(): void {
    if (!canPreview(this.name)) throw new Failure('Only Markdown, HTML and SVG have a preview.');
    const preview = this.preview ? undefined : new PreviewView(this.document, this.host.display.invalidate);
    this.showCode();
    this.preview = preview;
  }

  /** False when it was not saved. */
  async save(): Promise<boolean> {
    const { document, host } = this;
    const name = label(this.name).text;
    if (!this.files.folder.exists('.') && !(await confirm(host.display, 'The folder has gone', FOLDER_GONE)))
      return false;
    if (document.wouldOverwrite()) {
      const choice = await decide(host.display, {
        title: 'Changed on disk',
        text: `${name} has changed since you began to edit it.`,
        entries: [
          { key: 'c', label: 'Compare', value: 'compare' },
          { key: 'o', label: 'Overwrite it with mine', value: 'overwrite' },
          { key: 'r', label: 'Reload it; undo brings mine back', value: 'reload' },
        ],
      });
      if (choice === 'compare') this.showDiff();
      if (choice === 'reload') document.reload();
      if (choice !== 'overwrite') return false;
    }
    const fits = document.canEncode();
    if (!fits && !(await confirm(host.display, 'Encoding', `${name} ${NOT_UTF8}`))) {
      return false;
    }
    document.save(this.files.checkpoints, fits ? undefined : 'utf8');
    this.keeping.flush();
    return true;
  }

  /** Stores unsaved work now, or with `discard` forgets it for good. */
  settle(discard = false): void {
    this.isDiscarded ||= discard;
    this.keep();
  }

  async readCommitted(): Promise<void> {
    const text = await this.files.git.committedText(this.name);
    this.code.gutter.setCommitted(text === undefined ? undefined : withLf(text).split('\n'));
  }

  private compare(against: string, lines: string[]): void {
    const { doc } = this.document;
    // The empty line after a final line ending is no line to compare.
    const whole = (list: string[]) => (list.at(-1) === '' ? list.slice(0, -1) : list);
    this.comparison = { against, lines, doc };
    this.diff = new DiffView(this.name, whole(lines), whole(doc.toJSON()), this.host.display.invalidate);
    this.preview = undefined;
  }

  private keep(): void {
    if (this.document.dirty && !this.isDiscarded) this.kept.put(this.name, this.document.unsaved());
    else this.kept.forget(this.name);
  }
}
