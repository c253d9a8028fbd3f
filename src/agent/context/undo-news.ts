// Tells the model of changes that the user has undone or redone, wherever they did that.
import { pathsOf } from '../../services/checkpoints/change.ts';
import type { Checkpoints } from '../../services/checkpoints/checkpoints.ts';
import type { AgentEvent, UserEvent } from '../events.ts';

const MAX_FILES = 12;

/** The turns of a conversation, from some event on. */
export function turnsIn(events: AgentEvent[]): string[] {
  return events.flatMap((event) => (event.type === 'user' && event.turn) || []);
}

export function withUndoNews(message: UserEvent, events: AgentEvent[], checkpoints: Checkpoints): UserEvent {
  if (!events.some((event) => event.type === 'tool_result' && event.checkpoint)) return message;
  const told = new Set(events.findLast((event): event is UserEvent => event.type === 'user')?.undone);
  const own = checkpoints.inTurns(turnsIn(events));
  const news = [true, false].flatMap((isUndone) => {
    const changed = own.filter((one) => one.isUndone === isUndone && told.has(one.id) !== isUndone);
    const files = pathsOf(changed.flatMap(({ changes }) => changes)).slice(0, MAX_FILES);
    return files.length ? [`I ${isUndone ? 'undid' : 'brought back'} your changes to ${files.join(', ')}.`] : [];
  });
  const undone = own.filter(({ isUndone }) => isUndone).map(({ id }) => id);
  return {
    ...message,
    undone: undone.length ? undone : undefined,
    added: [...news, message.added].filter(Boolean).join('\n\n') || undefined,
  };
}
