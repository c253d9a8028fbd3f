// What the index can add to a message, within the budget that is left.
import path from 'node:path';
import { overviewLines } from '../../services/index/understanding/wording.ts';
import { termsOf } from '../../services/text/terms.ts';
import { linesOf } from '../../services/text/wording.ts';
import { within } from '../../services/waiting.ts';
import { type Excerpt, excerptsOf } from '../tools/code/excerpts.ts';
import type { ToolContext } from '../tools/tool.ts';
import { type Route, tellingTerms } from './router.ts';

interface Retrieved {
  text: string;
  label: string;
  file?: string;
}

type Sources = Pick<ToolContext, 'index' | 'folder' | 'history' | 'share'>;

/** The user is waiting. An index that is being watched is nearly always ready; any other has first to look at the files. */
const PATIENCE_MS = { watched: 300, unwatched: 2000 };
const MAX_EXCERPTS = 3;
/** A hit must score this much of the best, and hold this much of the message's terms. */
const MIN_SHARE_OF_BEST = 0.7;
const MIN_SHARE_OF_TERMS = 0.34;
/** Of a long message, no chunk holds a third. */
const ENOUGH_TERMS = 4;
const IMPORT = /^(import|from|use|using|#include|require)\b|= require\(/;

/** Nothing, when the index is not ready in time or has nothing to the point. */
export async function retrieve(route: Route, request: string, sources: Sources): Promise<Retrieved[]> {
  const { index, folder, share } = sources;
  const patience = index.isWatching ? PATIENCE_MS.watched : PATIENCE_MS.unwatched;
  try {
    if (
      share.tokens < 1 ||
      !index.isWanted ||
      !(await within(
        patience,
        index.catchUp().then(() => true),
      ))
    )
      return [];
    if (route === 'code') return await bestCode(request, sources);
    const lines = overviewLines(path.basename(folder.root), await index.ask('overview'));
    return [{ text: share.take(lines).join('\n'), label: 'project overview' }];
  } catch {
    // The message goes without. The index's own commands and view say what is wrong.
    return [];
  }
}

async function bestCode(request: string, sources: Sources): Promise<Retrieved[]> {
  const hits = await sources.index.search(request, MAX_EXCERPTS);
  const strong = hits.filter(({ score }) => score >= (hits[0]?.score ?? 0) * MIN_SHARE_OF_BEST);
  const wanted = tellingTerms(request);
  const isToThePoint = ({ whole, hit }: Excerpt) => {
    const held = new Set(termsOf(`${hit.file} ${whole}`));
    const shared = wanted.filter((term) => held.has(term)).length;
    return shared >= Math.min(ENOUGH_TERMS, Math.max(wanted.length * MIN_SHARE_OF_TERMS, Math.min(2, wanted.length)));
  };
  const excerpts = excerptsOf(strong, request, sources).filter(
    (one) => !one.isKnown && !isMostlyImports(one) && isToThePoint(one),
  );
  return excerpts.map(({ text, label, hit }) => ({ text, label, file: hit.file }));
}

/** A file's head matches by the names that it imports, and tells the model little. */
function isMostlyImports({ whole }: Excerpt): boolean {
  const lines = linesOf(whole).filter((line) => line.trim());
  return lines.filter((line) => IMPORT.test(line)).length > lines.length / 2;
}
