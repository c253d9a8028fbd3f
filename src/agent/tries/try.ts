// One try: a question to the model, its answer as edits, and what the checks say of those.
import { messageOf } from '../../services/errors.ts';
import { oneLine } from '../../services/text/wording.ts';
import type { Run } from '../run/run.ts';
import type { Turn } from '../run/turn.ts';
import type { Workplace } from '../tools/tool.ts';
import type { FileEdit, Place } from '../written/change.ts';
import { readChange } from '../written/read-change.ts';
import { surroundingsOf } from '../written/surroundings.ts';
import { type Bench, type Result, rejection } from './bench.ts';
import { withExports } from './exports.ts';
import { editsOf, type Piece, piecesOf } from './hunks.ts';
import { lineIn, withLine } from './lines.ts';
import type { Asking } from './schedule.ts';
import type { Survey } from './survey.ts';

export interface Try {
  /** What the model said of it. */
  words: string;
  /** None when it has nothing new. */
  edits: FileEdit[];
  result: Result;
  writingMs?: number;
}

const MAX_WORDS = 400;
/** The parts of a failed try are checked for this share of the time that the model took to write it. */
const PARTS_SHARE = 0.5;

export async function makeTry(asking: Asking, { bench, paths }: Survey, turn: Turn, fork: Run): Promise<Try> {
  const { question, text, line, temperature, maxTokens } = asking;
  const { workplace, emit } = turn.run;
  const started = performance.now();
  emit({ type: 'phase', phase: 'writing' });
  const isEnough = (sofar: string) => hasClosedBlock(sofar) || (line !== undefined && hasLine(sofar));
  const said = await fork.ask(text, turn.signal, { temperature, maxTokens, isEnough, as: 'step' });
  const writingMs = performance.now() - started;
  const surroundings = { ...surroundingsOf(question.places, paths, workplace), filesDefining: async () => [] };
  const newLine = line && lineIn(said.text, line.text);
  const read =
    line && newLine ? withLine(line, newLine, workplace.folder) : (await readChange(said.text, surroundings)).edits;
  const pieces = await withinSight(piecesOf(read), question.places, workplace);
  const own = editsOf(pieces);
  const edits = own.length && question.export ? await withExports(own, question.export, workplace) : own;

  const tried = await judged(edits, bench, turn);
  // Its last words lead up to the code, which the diff shows.
  const lead = said.text.slice(0, Math.max(0, said.text.indexOf('```'))).replace(/[^.!?。\n]*[:：]\s*$/, '');
  if (!tried.result.passes && pieces.length > 1 && bench.canProve && !bench.isForTests) {
    const deadline = performance.now() + writingMs * PARTS_SHARE;
    for (const [at, piece] of pieces.entries()) {
      if (at > 1 && performance.now() > deadline) break;
      const part = await judged(editsOf([piece]), bench, turn);
      if (part.result.passes) return { ...part, words: '', writingMs };
    }
  }
  return { ...tried, words: oneLine(lead, MAX_WORDS), writingMs };
}

async function judged(edits: FileEdit[], bench: Bench, turn: Turn): Promise<Omit<Try, 'words'>> {
  const nothing = (line: string) => ({ edits: [], result: rejection(line, '') });
  if (edits.length === 0) return nothing('it changed nothing');
  if (bench.hasSeen(edits)) return nothing('the same as an earlier try');
  try {
    return { edits, result: await bench.judge(edits) };
  } catch (error) {
    turn.signal.throwIfAborted();
    return nothing(messageOf(error));
  }
}

/** A function that the model was not shown, it can only have made up. */
async function withinSight(pieces: Piece[], places: Place[], { index }: Workplace): Promise<Piece[]> {
  const kept: Piece[] = [];
  for (const piece of pieces.filter(({ isBlank }) => !isBlank)) {
    const { edit, hunk } = piece;
    const at = hunk.old + 1;
    const isShown = places.some(
      ({ file, line, end }) => file === edit.file && line <= at + hunk.removed && at <= end + 1,
    );
    const node = isShown ? undefined : await index.ask('nodeAt', edit.file, at);
    if (node?.kind !== 'function' || (hunk.removed === 0 && node.line === at)) kept.push(piece);
  }
  return kept;
}

/** After a line in backticks, the rest is talk. */
function hasLine(text: string): boolean {
  return !/^\s*```\w*\n/m.test(text) && /^`+[^`\n]+[`\n]/m.test(text);
}

function hasClosedBlock(text: string): boolean {
  return (text.match(/^\s*```/gm)?.length ?? 0) >= 2;
}
