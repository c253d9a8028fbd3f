// What the tools that change a file's text share: the guards, the preview, the write and the report.
import { Failure } from '../../services/errors.ts';
import { writeAtomically } from '../../services/files/atomic-write.ts';
import type { ProjectPath } from '../../services/files/project-folder.ts';
import { encodeText, MAX_TEXT_BYTES, readTextIfPresent, type TextFile } from '../../services/files/text-file.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { diffTexts } from '../../services/text/diff.ts';
import { lineEndingOf } from '../../services/text/line-endings.ts';
import { byteSize, linesOf, oneLine } from '../../services/text/wording.ts';
import type { Knowledge } from '../context/history.ts';
import { findOmission } from './edit/omissions.ts';
import { hashOf } from './file-state.ts';
import type { Tool, ToolContext } from './tool.ts';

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

/** Makes a tool's `preview` and `run` from a function that works out its change. */
export function changingText<Args>(
  plan: (args: Args, context: ToolContext) => Promise<TextChange>,
): Pick<Tool<Args>, 'preview' | 'run'> {
  return {
    async preview(args, context) {
      const change = await plan(args, context);
      const { file, before, after } = change;
      checkedBytes(change);
      const title = `${before ? 'Edit' : 'Create'} ${file.name}${shrinkage(change)}`;
      const basis = `${file.real}:${before && hashOf(before.text)}`;
      const diff = diffTexts(before?.text ?? '', after);
      return { title, file: file.name, diff, basis, change: before && { file: file.name, before: before.text, after } };
    },
    async run(args, context) {
      const change = await plan(args, context);
      const { file, before, after, whole } = change;
      const known = whole || !before || knowledgeOf(file, before, context) === 'whole';
      const seen = { file: file.name, hash: hashOf(after), first: 1, last: linesOf(after).length, authored: whole };
      if (before?.text === after) return { ok: true, output: `${file.name} already has this content.` };
      const bytes = checkedBytes(change);
      context.change([{ path: context.folder.resolve(file.real).name, bytes }], () => {
        if (readTextIfPresent(file.real, file.name)?.text !== before?.text)
          throw new Failure(
            `${file.name} has just been changed by someone else, so nothing was written. Read it again.`,
          );
        writeAtomically(file.real, bytes);
      });
      const report = `${before ? 'Edited' : 'Created'} ${file.name}${shrinkage(change)}.`;
      return { ok: true, output: report + (await syntaxReport(change)), seen: known ? seen : undefined };
    },
  };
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
