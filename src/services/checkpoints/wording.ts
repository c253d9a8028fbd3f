// Checkpoints and plans as lines of text.
import { Failure } from '../errors.ts';
import { decodeText } from '../files/text-file.ts';
import { diffTexts } from '../text/diff.ts';
import type { Checkpoint, Uncovered } from './change.ts';
import { type Step, writes } from './revert.ts';
import type { Content } from './work-files.ts';

const MAX_UNCOVERED = 8;

export function actionOf(step: Step): 'conflict' | 'deleted' | 'restored' | 'merged' {
  if (step.conflict && !writes(step)) return 'conflict';
  return step.next ? (step.isMerged ? 'merged' : 'restored') : 'deleted';
}

/** Empty when everything is covered. */
export function uncoveredLine(uncovered: Uncovered[]): string {
  const named = uncovered.slice(0, MAX_UNCOVERED).map(({ path, reason }) => `${path} (${reason})`);
  const more = uncovered.length > named.length ? `, and ${uncovered.length - named.length} more` : '';
  return named.length ? `Cannot be undone: ${named.join(', ')}${more}` : '';
}

/** Whether a list of checkpoints shows it. */
export function isListed({ changes, uncovered, kind, title }: Checkpoint): boolean {
  return (
    changes.length > 0 || (kind !== 'command' ? uncovered.length > 0 : uncovered.some(({ path }) => path !== title))
  );
}

/** Unified hunks; or undefined for what is not text. */
export function hunksOf(before: Content | undefined, after: Content | undefined): string[] | undefined {
  try {
    const [old = '', now = ''] = [before, after].map((content) => content && decodeText(content.bytes, '').text);
    return diffTexts(old, now).lines;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
