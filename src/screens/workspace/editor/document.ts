import { history, isolateHistory } from '@codemirror/commands';
import { EditorState, type Text, Transaction, type TransactionSpec } from '@codemirror/state';
import { hashOf } from '../../../agent/tools/file-state.ts';
import type { Checkpoints } from '../../../services/checkpoints/checkpoints.ts';
import { Failure } from '../../../services/errors.ts';
import { writeAtomically } from '../../../services/files/atomic-write.ts';
import type { ProjectFolder } from '../../../services/files/project-folder.ts';
import { type Encoding, encodeText, readTextIfPresent, type TextFile } from '../../../services/files/text-file.ts';
import { earlierLine, type Hunk, hunksBetween, MAX_LINE_CHARACTERS } from '../../../services/text/diff.ts';
import { indentUnit } from '../../../services/text/indentation.ts';
import { joinLike, lineEndingOf } from '../../../services/text/line-endings.ts';
import { grouped } from '../../../services/text/wording.ts';
import { Folds } from './folds.ts';

/** Work that was not saved, and the state of the file that it started from. */
export interface Unsaved {
  text: string;
  base?: string;
}

/** As a base it matches no file, so that a conflict outlasts a restart. */
const CONFLICT = 'conflict';
const INDENT_SAMPLE_LINES = 2000;

/** A file in the editor. Its lines end in LF here; saving gives them back their own endings. */
export class Document {
  state: EditorState;
  readonly folds = new Folds();
  readonly indent: string;
  /** The file has changed under unsaved work. */
  conflicted = false;
  /** The file has gone, or can no longer be read. */
  missing: boolean;
  /** The file as last read or written. */
  private disk?: TextFile;
  private savedDoc: Text;
  /** It outlasts a save of a single line, which shows none. */
  private lineEnding = '\n';

  constructor(
    public name: string,
    private readonly folder: ProjectFolder,
    private readonly onEdit: () => void,
    unsaved?: Unsaved,
  ) {
    this.disk = unsaved ? this.readIfReadable() : this.read();
    if (!this.disk && !unsaved) throw new Failure(`${name} does not exist.`);
    this.missing = !this.disk;
    const extensions = [history(), EditorState.lineSeparator.of('\n')];
    this.state = EditorState.create({ doc: withLf(this.disk?.text ?? ''), extensions });
    this.savedDoc = this.state.doc;
    this.indent = indentUnit(this.doc.sliceString(0, 100_000).split('\n', INDENT_SAMPLE_LINES)) ?? '  ';
    if (unsaved) {
      this.replaceAll(unsaved.text);
      this.conflicted = this.dirty && unsaved.base !== this.unsaved().base;
    }
  }

  get doc(): Text {
    return this.state.doc;
  }

  get dirty(): boolean {
    return !this.doc.eq(this.savedDoc);
  }

  readonly dispatch = (change: Transaction | TransactionSpec): void => {
    const transaction = change instanceof Transaction ? change : this.state.update(change);
    this.state = transaction.state;
    this.folds.follow(transaction);
    if (transaction.docChanged) this.onEdit();
  };

  unsaved(): Unsaved {
    return { text: this.doc.toString(), base: this.conflicted ? CONFLICT : this.disk && hashOf(this.disk.text) };
  }

  /** The file's lines as they are on disk now. */
  diskLines(): string[] {
    return withLf(this.readIfReadable()?.text ?? '').split('\n');
  }

  /** The index knows the file as it was saved, so its line numbers differ from those of unsaved work. */
  lineOnDisk(line: number): number {
    return this.dirty ? lineIn(this.savedDoc, this.doc, line) : line;
  }

  lineInBuffer(line: number): number {
    return this.dirty ? lineIn(this.doc, this.savedDoc, line) : line;
  }

  /** Takes a change on disk into a clean buffer. Unsaved work is only marked as in conflict. */
  sync(): void {
    const current = this.readIfReadable();
    this.missing = !current;
    if (!current) return;
    if (current.text === this.disk?.text) {
      this.disk = current;
      this.conflicted &&= this.dirty;
    } else if (this.dirty && withLf(current.text) !== this.doc.toString()) {
      this.conflicted = true;
    } else {
      this.reload();
    }
  }

  /** Replaces the buffer with the file, in a step that can be undone. */
  reload(): void {
    this.disk = this.read();
    this.replaceAll(withLf(this.disk?.text ?? ''));
    this.savedDoc = this.doc;
    this.conflicted = false;
    this.onEdit();
  }

  /** Whether saving would overwrite something that the user has not seen. */
  wouldOverwrite(): boolean {
    this.sync();
    const isUnreadable = this.missing && this.folder.exists(this.name);
    return this.conflicted || isUnreadable;
  }

  canEncode(): boolean {
    return this.disk?.encoding !== 'latin1' || !/[^\x00-\xff]/.test(this.doc.toString());
  }

  textToSave(): string {
    const old = this.disk?.text ?? '';
    if (old.includes('\n')) this.lineEnding = lineEndingOf(old);
    return joinLike(old, this.doc.toJSON(), this.lineEnding);
  }

  save(checkpoints: Checkpoints, encoding: Encoding = this.disk?.encoding ?? 'utf8'): void {
    const file = { ...this.disk, text: this.textToSave(), encoding };
    const [{ real }, bytes] = [this.folder.resolve(this.name), encodeText(file, this.name)];
    checkpoints.byUser(
      () => [{ path: this.folder.resolve(real).name, bytes }],
      () => writeAtomically(real, bytes),
    );
    this.disk = file;
    this.missing = false;
    this.savedDoc = this.doc;
    this.conflicted = false;
    this.onEdit();
  }

  private read(): TextFile | undefined {
    const file = readTextIfPresent(this.folder.resolve(this.name).real, this.name);
    if (file?.text.split('\n').some((line) => line.length > MAX_LINE_CHARACTERS)) {
      throw new Failure(
        `${this.name} has a line of over ${grouped(MAX_LINE_CHARACTERS)} characters, which is too long to edit here.`,
      );
    }
    return file;
  }

  private readIfReadable(): TextFile | undefined {
    try {
      return this.read();
    } catch {
      // It has become binary, too large or forbidden.
      return undefined;
    }
  }

  /** Only lines that differ are touched, so that the caret and folds stay with their text. */
  private replaceAll(text: string): void {
    const { doc } = this;
    const withEndings = (whole: string) => whole.split(/(?<=\n)/);
    const lines = withEndings(text);
    const offsetOf = (index: number) => (index < doc.lines ? doc.line(index + 1).from : doc.length);
    const changes = hunksBetween(withEndings(doc.toString()), lines).map(({ old, removed, at, added }) => ({
      from: offsetOf(old),
      to: offsetOf(old + removed),
      insert: lines.slice(at, at + added).join(''),
    }));
    this.dispatch({ changes, annotations: isolateHistory.of('full') });
  }
}

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** The cursor is followed through a large file many times between two edits. */
const comparisons = new WeakMap<Text, { given: Text; hunks: Hunk[] }>();

function lineIn(wanted: Text, given: Text, line: number): number {
  const known = comparisons.get(wanted);
  const hunks = known?.given === given ? known.hunks : hunksBetween(wanted.toJSON(), given.toJSON());
  comparisons.set(wanted, { given, hunks });
  return earlierLine(hunks, line);
}
