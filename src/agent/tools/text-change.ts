// What the tools that change a file's text share: the guards, the preview, the write and the report.
import { Failure } from '../../services/errors.ts';
import { writeAllOrNone } from '../../services/files/atomic-write.ts';
import type { ProjectPath } from '../../services/files/project-folder.ts';
import { encodeText, MAX_TEXT_BYTES, readTextIfPresent, type TextFile } from '../../services/files/text-file.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { diffFiles } from '../../services/text/diff.ts';
import { lineEndingOf } from '../../services/text/line-endings.ts';
import { byteSize, linesOf, oneLine } from '../../services/text/wording.ts';
import type { Knowledge, Seen } from '../context/history.ts';
import { findOmission } from './edit/omissions.ts';
import { hashOf } from './file-state.ts';
import type { Preview, RunContext, Tool, ToolContext, ToolResult } from './tool.ts';

export interface TextChange {
  file: ProjectPath;
  /** Undefined for a new file. */
  before?: TextFile;
  after: string;
  /** The model supplied every line. */
  whole?: boolean;
}

const MAX_SYNTAX_ERRORS = 3;
const SHRINK_MIN_LINES = 20;

/** Makes a tool's `preview` and `run` from a function that works out its change. Several files change all or none. */
export function changingText<Args>(
  plan: (args: Args, context: ToolContext) => Promise<TextChange | TextChange[]>,
): Pick<Tool<Args>, 'preview' | 'run'> {
  return {
    preview: async (args, context) => previewChanges([await plan(args, context)].flat()),
    run: async (args, context) => applyChanges([await plan(args, context)].flat(), context),
  };
}

export function previewChanges(planned: TextChange[]): Preview {
  const changes = effective(planned);
  for (const change of changes) checkedBytes(change);
  const [first] = changes;
  const files = changes.map(({ file }) => file.name);
  const basis = changes.map(({ file, before }) => `${file.real}:${before && hashOf(before.text)}`).join('\n');
  const sources = changes.map(({ file, before, after }) => ({ file: file.name, before: before?.text ?? '', after }));
  const shared = { file: first.file.name, files, basis, diff: diffFiles(sources) };
  if (changes.length > 1) {
    const shrunk = changes.filter(shrinkage).map((change) => `; ${change.file.name}${shrinkage(change)}`);
    return { ...shared, title: `Edit ${files.length} files${shrunk.join('')}`, changes: sources };
  }
  const title = `${first.before ? 'Edit' : 'Create'} ${first.file.name}${shrinkage(first)}`;
  return { ...shared, title, change: first.before && sources[0] };
}

export async function applyChanges(planned: TextChange[], context: RunContext): Promise<ToolResult> {
  const changes = effective(planned);
  const [first] = changes;
  if (isIdle(first)) return { ok: true, output: `${first.file.name} already has this content.` };
  const unjudged = changes.find(({ file }) => context.files?.includes(file.name) === false);
  if (unjudged) throw changedMeanwhile(unjudged.file);
  const seen = changes.length === 1 ? seenAfter(first, context) : undefined;
  const writes = changes.map((change) => ({ ...change, bytes: checkedBytes(change) }));
  const intents = writes.map(({ file, bytes }) => ({ path: context.folder.resolve(file.real).name, bytes }));
  context.change(intents, () => {
    const stale = changes.find(({ file, before }) => readTextIfPresent(file.real, file.name)?.text !== before?.text);
    if (stale) throw changedMeanwhile(stale.file);
    writeAllOrNone(writes.map(({ file, bytes }) => ({ path: file.real, bytes })));
  });
  const reports: string[] = [];
  for (const change of changes) {
    const done = `${change.before ? 'Edited' : 'Created'} ${change.file.name}${shrinkage(change)}.`;
    reports.push(done + (await syntaxReport(change)));
  }
  return { ok: true, output: reports.join('\n'), seen };
}

/** The changes that alter a file; or else the first, to say that it does not. */
function effective(changes: TextChange[]): [TextChange, ...TextChange[]] {
  const twice = changes.find(({ file }, index) => changes.findIndex((other) => other.file.real === file.real) < index);
  if (twice) throw new Failure(`${twice.file.name} is named twice in one edit.`);
  const [first = changes[0], ...others] = changes.filter((change) => !isIdle(change));
  if (!first) throw new Failure('There is nothing to change.');
  return [first, ...others];
}

function isIdle({ before, after }: TextChange): boolean {
  return before?.text === after;
}

function seenAfter({ file, before, after, whole }: TextChange, context: ToolContext): Seen | undefined {
  const known = whole || !before || knowledgeOf(file, before, context) === 'whole';
  if (!known) return undefined;
  return { file: file.name, hash: hashOf(after), first: 1, last: linesOf(after).length, authored: whole };
}

function changedMeanwhile({ name }: ProjectPath): Failure {
  return new Failure(`${name} has just been changed by someone else, so nothing was written. Read it again.`);
}

export function knowledgeOf(
  file: ProjectPath,
  { text }: TextFile,
  context: ToolContext,
  asOf?: 'its reply',
): Knowledge {
  return context.history.knowledgeOf(file.name, hashOf(text), linesOf(text).length, asOf);
}

/** Gives new text the line ending of the file that it goes into. */
export function withEndingsOf(file: TextFile | undefined, text: string): string {
  return file?.text.includes('\n') ? text.replace(/\r?\n/g, lineEndingOf(file.text)) : text;
}

function checkedBytes({ file, before, after }: TextChange): Buffer {
  const omission = findOmission(file.name, before?.text ?? '', after);
  if (omission) {
    throw new Failure(
      `Refused: "${oneLine(omission, 80)}" stands in for real code, which would be lost. ` +
        'Write every line out, or change just a part with edit_file.',
    );
  }
  const bytes = encodeText({ encoding: 'utf8', ...before, text: after }, file.name);
  if (bytes.length > MAX_TEXT_BYTES)
    throw new Failure(`${file.name} would pass the limit of ${byteSize(MAX_TEXT_BYTES)}.`);
  return bytes;
}

function shrinkage({ before, after }: TextChange): string {
  const [had, has] = [linesOf(before?.text ?? '').length, linesOf(after).length];
  return had >= SHRINK_MIN_LINES && has < had / 2 ? ` (shrinks from ${had} lines to ${has})` : '';
}

async function syntaxReport({ file, before, after }: TextChange): Promise<string> {
  const errors = await newSyntaxErrors(file.name, before?.text ?? '', after);
  const lines = errors
    .slice(0, MAX_SYNTAX_ERRORS)
    .map((error) => `line ${error.number}: ${error.problem}: ${oneLine(error.text, 120)}`);
  return lines.length ? ` It now has syntax errors; fix them:\n${lines.join('\n')}` : '';
}
