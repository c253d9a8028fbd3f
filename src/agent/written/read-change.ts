// Turns the change in a model's reply into edits, whatever form the model gave it. Nothing is written to disk.

import { Failure } from '../../services/errors.ts';
import { applyCode, type Earlier } from './apply-code.ts';
import { applyPatch } from './apply-patch.ts';
import { type Block, blocksOf, isFilled } from './blocks.ts';
import type { FileEdit, Surroundings } from './change.ts';
import { Draft } from './draft.ts';
import { patchesOf } from './patches.ts';

/** One edit for each file. The problems tell the model of blocks that look like a change and could not be placed. */
export async function readChange(
  reply: string,
  surroundings: Surroundings,
): Promise<{ edits: FileEdit[]; problems: string[] }> {
  const draft = new Draft(surroundings);
  const earlier: Earlier = { defined: new Set(), imports: [] };
  const problems = new Set<string>();
  const take = async (block: Block) => {
    try {
      await draft.allOrNothing(() => applyBlock(draft, block, earlier));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.add(error.message);
    }
  };
  for (const block of blocksOf(reply)) await take(block);
  for (const block of earlier.imports.splice(0)) await take(block);
  return { edits: draft.edits, problems: [...problems] };
}

async function applyBlock(draft: Draft, block: Block, earlier: Earlier): Promise<void> {
  if (block.kind === 'unclosed' && block.lines.length > 0)
    throw new Failure('The last code block was cut off, so it was not applied. Write less of it.');
  const patches = patchesOf(block);
  if (!patches && block.kind === 'fenced') await applyCode(draft, block, earlier);
  for (const patch of patches ?? []) {
    const file = patch.file && draft.resolve(patch.file);
    if (patch.old.some(isFilled)) applyPatch(draft, patch);
    else if (file && !draft.lines(file)?.length) draft.write(file, patch.lines);
    // Added lines with no context are placed as any other code is.
    else await applyCode(draft, { kind: 'fenced', language: '', label: file, lines: patch.lines }, earlier);
  }
}
