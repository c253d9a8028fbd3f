// How each kind of transcript item looks, answers aside.
import { callLabel, skillTag, type ToolItem, type TranscriptItem, USER_COMMAND } from '../../../agent/transcript.ts';
import type { Diff } from '../../../services/text/diff.ts';
import { showControls, stripControls } from '../../../services/text/safe-text.ts';
import { clip, count, linesOf } from '../../../services/text/wording.ts';
import { wrapProse } from '../../terminal/bidi.ts';
import { hanging, indent, type Line, label, span, spread, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { diffLines } from '../../widgets/diff-lines.ts';
import { hintFor } from '../keymap.ts';
import { reachDetails, reachSummary } from './reach-lines.ts';

const NOTICES = {
  info: span('· ', theme.faint),
  warning: span('! ', theme.warning),
  error: span('✗ ', theme.danger),
};
const TOOL_MARKS = {
  pending: span('▸ ', theme.accent),
  ok: span('✓ ', theme.success),
  failed: span('✗ ', theme.danger),
  denied: span('✗ ', theme.warning),
};
const SKILL_STYLES = {
  selected: theme.faint,
  loaded: theme.accent,
  kept: theme.accent,
  skipped: theme.warning,
  applied: theme.success,
  failed: theme.danger,
};
const FOLDED = { user: 12, thinking: 4, diff: 24, output: 6 };

export type Detail = 'least' | 'usual' | 'all';

export function itemLines(item: TranscriptItem, width: number, detail: Detail): Line[] {
  const expanded = detail === 'all';
  switch (item.kind) {
    case 'user': {
      const text = stripControls(expanded ? item.text : clip(item.text, FOLDED.user * width * 2));
      const lines = wrapProse([span(text, theme.strong)], width - 2);
      const attached = item.attached.map((file) => [span(`+ ${showControls(file)}`, theme.faint)]);
      const skills = (item.skills ?? []).flatMap((event) =>
        hanging(span('+ ', theme.faint), [label(`skill ${skillTag(event)}`, SKILL_STYLES[event.state])], width - 2),
      );
      return indent(
        [
          ...firstOf(lines, FOLDED.user, expanded),
          ...factLines(item.facts, width - 2, expanded),
          ...skills,
          ...attached,
        ],
        span('› ', theme.heading),
      );
    }
    case 'notice': {
      const mark = item.check === 'passed' ? TOOL_MARKS.ok : NOTICES[item.level];
      const text = span(stripControls(item.text), item.level === 'info' ? theme.plain : mark.style);
      return [...hanging(mark, [text], width), ...offerLines(item.diff, width, expanded)];
    }
    case 'tool':
      return toolLines(item, width, detail);
    default:
      return thinkingLines(item.text.trim(), item.finished, width, expanded);
  }
}

function offerLines(diff: Diff | undefined, width: number, expanded: boolean): Line[] {
  if (!diff) return [];
  const changes = firstOf(diffLines(diff.lines, width - 2), FOLDED.diff, expanded);
  return indent([...changes, [span('/nearest applies it', theme.faint)]], span('  '));
}

function factLines(facts: string[] | undefined, width: number, expanded: boolean): Line[] {
  if (!facts) return [];
  if (!expanded) return [[span(`+ ${count(facts.length, 'fact')} (${hintFor('details')} shows)`, theme.faint)]];
  return facts.flatMap((fact) => wrapProse([label(`+ ${fact}`, theme.faint)], width));
}

function thinkingLines(text: string, finished: boolean, width: number, expanded: boolean): Line[] {
  if (finished && !expanded) {
    return [
      [span(`▸ Thought in ${count(text.split(/\s+/).length, 'word')} (${hintFor('details')} shows)`, theme.faint)],
    ];
  }
  // Cutting at a line's start keeps the wrapping steady as the text grows.
  const start = expanded ? 0 : text.lastIndexOf('\n', text.length - FOLDED.thinking * width) + 1;
  const lines = wrapProse([span(stripControls(text.slice(start)), theme.faint)], width - 2);
  const bar = span('│ ', theme.faint);
  return [[span('▾ Thinking', theme.faint)], ...indent(expanded ? lines : lines.slice(-FOLDED.thinking), bar, bar)];
}

function toolLines(item: ToolItem, width: number, detail: Detail): Line[] {
  const expanded = detail === 'all';
  const { diff, state } = item;
  const counts = diff ? [span(`+${diff.added}`, theme.added), span(` -${diff.removed}`, theme.removed)] : [];
  const mark = diff ? span(detail === 'least' ? '▸ ' : '▾ ', theme.success) : TOOL_MARKS[state];
  const heading = spread([mark, label(callLabel(item.call))], counts, width);
  if (detail === 'least') return [heading];

  const changes = diff ? diffLines(expanded ? diff.lines : diff.lines.slice(0, FOLDED.diff + 2), width - 2) : [];
  const isCommand = /^(run_|start_process)/.test(callLabel(item.call)) || item.call.name === USER_COMMAND;
  // A plain success says nothing that the heading does not; a longer report on an edit holds what is left to mend.
  const telling =
    expanded ||
    isCommand ||
    state !== 'ok' ||
    item.remembered ||
    (item.file !== undefined && item.output.includes('\n'));
  const rows = linesOf(telling ? item.output : '').map((row) => stripControls(row.slice(row.lastIndexOf('\r') + 1)));
  const output = rows.flatMap((row) => wrap([span(row, theme.faint)], width - 2, isCommand ? 'anywhere' : 'words'));
  const shown = isCommand ? lastOf(output, FOLDED.output, expanded) : firstOf(output, FOLDED.output, expanded);
  const uncovered = item.uncovered ? wrap([label(item.uncovered, theme.warning)], width - 2) : [];
  const stored = item.remembered && `${item.remembered.text} (${hintFor('takeBack')} takes it back)`;
  const fact = stored ? wrapProse([label(stored)], width - 2) : [];
  const note = item.note ? wrap([label(item.note, theme.faint)], width - 2) : [];
  const reach = item.reach ? reachSummary(item.reach, width - 2, expanded) : [];
  if (item.reach && expanded) reach.push(...reachDetails(item.reach, width - 2));
  return [
    heading,
    ...indent(
      [...fact, ...note, ...reach, ...firstOf(changes, FOLDED.diff, expanded), ...shown, ...uncovered],
      span('  '),
    ),
  ];
}

function firstOf(lines: Line[], limit: number, expanded: boolean): Line[] {
  return expanded || lines.length <= limit ? lines : [...lines.slice(0, limit), foldNote()];
}

function lastOf(lines: Line[], limit: number, expanded: boolean): Line[] {
  return expanded || lines.length <= limit ? lines : [foldNote(), ...lines.slice(-limit)];
}

function foldNote(): Line {
  return [span(`… ${hintFor('details')} shows the rest`, theme.faint)];
}
