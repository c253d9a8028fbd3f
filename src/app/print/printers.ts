// The output formats of --print. Results go to stdout; progress and diagnostics go to stderr.
import type { AgentEvent, Emit, ResultEvent } from '../../agent/events.ts';
import { stepLines } from '../../agent/plan/steps.ts';
import { callLabel, skillTag } from '../../agent/transcript.ts';
import { createControlStripper, safeJson, showControls } from '../../services/text/safe-text.ts';
import { oneLine } from '../../services/text/wording.ts';
import type { OutputFormat } from '../options.ts';
import { print, printError, printJson } from '../stdio.ts';

/** Events that matter only to the history or the screen. */
const INTERNAL = new Set<AgentEvent['type']>(['user', 'addition', 'reply', 'correction', 'compaction', 'phase']);

export function createPrinter(format: OutputFormat, isWatched = process.stdout.isTTY): Emit {
  const printResults = format === 'text' ? textPrinter(isWatched) : jsonPrinter(format);
  return (event) => {
    printResults(event);
    if (event.type === 'notice' && (event.level !== 'info' || format === 'text')) printError(`oaw: ${event.text}`);
  };
}

function jsonPrinter(format: OutputFormat): Emit {
  return (event) => {
    if (format === 'json' ? event.type !== 'result' : INTERNAL.has(event.type)) return;
    if (event.type === 'result' && event.json !== undefined) printShaped(event);
    else printJson({ ...event, seen: undefined, change: undefined });
  };
}

/** Its text is the same JSON, with long numbers unrounded. */
function printShaped({ json: _, ...result }: ResultEvent): void {
  print(`${safeJson(result).slice(0, -1)},"json":${result.text}}`);
}

/** A person watches the reply arrive; a pipe or file gets the final answer alone. */
function textPrinter(isWatched: boolean): Emit {
  if (!isWatched) {
    return (event) => {
      printProgress(event);
      if (event.type === 'result' && event.status !== 'error' && event.text) print(event.text);
    };
  }
  const strip = createControlStripper();
  let lineOpen = false;
  return (event) => {
    if (event.type === 'tool_result' && event.steps) print(stepLines(event.steps).join('\n'));
    if (event.type === 'notice' && event.diff) print(event.diff.lines.join('\n'));
    if (event.type === 'text') process.stdout.write(strip(event.text));
    else if (lineOpen && event.type !== 'phase') process.stdout.write('\n');
    if (event.type !== 'phase') lineOpen = event.type === 'text';
    printProgress(event);
  };
}

export function printProgress(event: AgentEvent): void {
  if (event.type === 'plan' && event.plan.state === 'awaiting_approval')
    printError(`Plan ${event.plan.id} awaits approval: oaw plan approve ${event.plan.id}`);
  if (event.type === 'skill' && event.state !== 'selected') printError(`+ skill ${skillTag(event)}`);
  if (event.type === 'progress') printError(`· ${oneLine(showControls(event.text), 200)}`);
  if (event.type === 'tool_call') printError(`▸ ${oneLine(showControls(callLabel(event)), 200)}`);
  if (event.type === 'tool_result' && event.remembered)
    printError(`  Remembered as ${event.remembered.id}: ${event.remembered.text}`);
  if (event.type === 'tool_result' && event.uncovered) printError(`  ${event.uncovered}`);
  if (event.type === 'tool_result' && !event.ok && !event.denied) printError(`  ✗ ${oneLine(event.output, 200)}`);
}
