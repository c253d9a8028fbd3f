import type { Phase } from '../../../agent/events.ts';
import { showControls } from '../../../services/text/safe-text.ts';
import { count, grouped } from '../../../services/text/wording.ts';
import type { Painter, Picture } from '../../terminal/canvas.tsx';
import { type Line, lineWidth, span, truncate } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { gauge } from '../../widgets/gauge.ts';
import type { ChatSession } from '../chat/session.ts';
import type { Indexing } from '../index/indexing.ts';
import { hintFor } from '../keymap.ts';
import type { Connection } from '../models/connection.ts';

const PHASES: Record<Phase, string> = {
  idle: 'ready',
  reading: 'reading',
  thinking: 'thinking',
  writing: 'writing',
  running: 'running',
  asking: 'waiting for you',
  compacting: 'compacting',
};
const MODES = {
  default: span('ask'),
  acceptEdits: span('accept edits', theme.warning),
  plan: span('plan', theme.accent),
  auto: span('auto, sandboxed', theme.warning),
};
const GAP = span('   ');
const MIN_NAME = 12;

/** Model, mode, phase with elapsed time, context use and speed. */
export class StatusLine implements Painter {
  private clock?: NodeJS.Timeout;

  constructor(
    private readonly connection: Connection,
    private readonly session: () => ChatSession,
    private readonly indexing: Indexing,
    /** What else is running. */
    private readonly activity: () => string,
    private readonly invalidate: () => void,
  ) {}

  paint(width: number): Picture {
    const session = this.session();
    const { model, chooser } = this.connection;
    const speed = session.tokensPerSecond ? [span(`${grouped(session.tokensPerSecond)} tok/s`)] : [];
    const cloud = model?.cloud ? [span('cloud', theme.attention)] : [];
    const parts = [cloud, [MODES[session.conversation.mode]], this.phase(session), contextUse(session), speed];
    const rest = parts.filter((part) => part.length).flatMap((part) => [GAP, ...part]);

    const name = span(
      showControls(model?.name ?? chooser.expectedName ?? 'no model'),
      model ? theme.accent : theme.faint,
    );
    const line = [...truncate([name], Math.max(MIN_NAME, width - lineWidth(rest))), ...rest];
    const hint = session.conversation.busy ? [span(`${hintFor('stop')} interrupts`, theme.faint)] : [];
    const activity = this.activity() ? [span(this.activity(), theme.warning)] : [];
    for (const extra of [activity, hint, indexState(this.indexing)]) {
      if (extra.length && lineWidth([...line, GAP, ...extra]) <= width) line.push(GAP, ...extra);
    }
    return { lines: [line] };
  }

  private phase(session: ChatSession): Line {
    const { model, trouble } = this.connection;
    if (!model) return [trouble ? span('not connected', theme.warning) : span('connecting', theme.faint)];
    if (session.phase === 'idle') return [span(session.warming ? 'warming up' : PHASES.idle, theme.faint)];
    if (session.phase === 'asking') return [span(PHASES.asking, theme.attention)];

    // The clock ticks only while there is a time to show, so that an idle screen costs nothing.
    const elapsed = performance.now() - session.busySince;
    this.clock ??= setTimeout(
      () => {
        this.clock = undefined;
        this.invalidate();
      },
      1000 - (elapsed % 1000),
    );
    const seconds = Math.floor(elapsed / 1000);
    const time = seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
    return [span(`${PHASES[session.phase]} ${time}`, theme.accent)];
  }
}

function contextUse({ context }: ChatSession): Line {
  if (!context) return [];
  const fraction = context.used / context.window;
  const bar = span(gauge(fraction, 6), fraction > 0.8 ? theme.warning : theme.accent);
  return [span('context ', theme.faint), bar, span(` ${Math.round(fraction * 100)}%`)];
}

function indexState({ activity, trouble, files }: Indexing): Line {
  if (activity)
    return [span(`${showControls(activity.label)} `, theme.faint), span(gauge(activity.fraction, 6), theme.accent)];
  if (trouble) return [span('not indexed', theme.warning)];
  return files ? [span(`indexed ${count(files, 'file')}`, theme.faint)] : [];
}
