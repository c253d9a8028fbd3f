// Figures that the chat shows.
import type { AgentEvent, ReplyEvent } from '../../../agent/events.ts';
import { count, grouped } from '../../../services/text/wording.ts';
import { gauge } from '../../widgets/gauge.ts';

export function contextReport(parts: [label: string, tokens: number][], window: number): string {
  const used = parts.reduce((sum, [, tokens]) => sum + tokens, 0);
  const rows = [...parts.filter(([, tokens]) => tokens > 0), ['Free', Math.max(0, window - used)] as const].map(
    ([label, tokens]) => `${label.padEnd(14)}${grouped(tokens).padStart(8)}  ${gauge(tokens / window, 10)}`,
  );
  return [`Context: ${grouped(used)} of ${grouped(window)} tokens`, ...rows].join('\n');
}

export function costReport(events: AgentEvent[]): string {
  const replies = events.filter((event) => event.type === 'reply');
  const rows = [...new Set(replies.map(({ model }) => model))].map((model) => {
    const own = replies.filter((reply) => reply.model === model);
    const sum = (of: (reply: ReplyEvent) => number) => own.reduce((total, reply) => total + of(reply), 0);
    const tokens = `${grouped(sum(({ tokens }) => tokens.input))} in, ${grouped(sum(({ tokens }) => tokens.output))} out`;
    const cost = own.some((reply) => reply.cost !== undefined)
      ? dollars(sum((reply) => reply.cost ?? 0))
      : 'no price set';
    return `${model}: ${count(own.length, 'step')}, ${tokens}, ${cost}`;
  });
  return rows.join('\n') || 'No tokens have been used yet.';
}

/** The line under a reply. */
export function replyFigures({ model, tokens, durationMs, cost }: ReplyEvent): string {
  const figures = [
    model,
    `${grouped(tokens.input)} in`,
    `${grouped(tokens.output)} out`,
    `${(durationMs / 1000).toFixed(1)}s`,
  ];
  return [...figures, ...(cost === undefined ? [] : [dollars(cost)])].join(' · ');
}

function dollars(amount: number): string {
  return `$${amount.toFixed(amount < 1 ? 4 : 2)}`;
}
