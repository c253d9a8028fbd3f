// An attempt, written out for a person to read.
import { messageText, readReply } from './replies.js';

export function transcriptOf({ task, run, exchanges, diff, verdict }) {
  const ending = run.timedOut ? 'timed out' : `exit ${run.code}`;
  return [
    section(`${task.id} (${task.kind})`, task.request),
    ...exchanges.map((exchange, index) => exchangeSection(exchange, exchanges[index - 1], index + 1, run)),
    section('stdout', run.stdout),
    section('stderr', run.stderr),
    section(`${ending} after ${run.seconds.toFixed(1)} s`, ''),
    section('git diff', diff),
    section(`judge: ${verdict.passed ? 'pass' : 'FAIL'}`, verdict.output),
  ].join('\n');
}

function section(title, text) {
  return `======== ${title}\n${text.trimEnd()}\n`;
}

function exchangeSection(exchange, previous, number, run) {
  const { body, startedAt, closedAt = run.started + run.seconds * 1000 } = exchange;
  const at = (time) => ((time - run.started) / 1000).toFixed(1);
  const reply = readReply(exchange);
  const messages = messagesOf(body);
  const before = previous ? messagesOf(previous.body) : [];
  const firstNew = messages.findIndex((message, index) => message !== before[index]);
  const repeated = firstNew < 0 ? messages.length : firstNew;
  const facts = [
    `${at(startedAt)} s to ${at(closedAt)} s`,
    `${reply.tokensIn} tokens in, ${reply.tokensOut} out`,
    `temperature ${body.temperature ?? body.options?.temperature}`,
    `${body.tools?.length ?? 0} tools`,
    `${repeated} messages as before`,
  ];
  const heading = `---- reply (${exchange.ended ? `status ${exchange.status}` : 'the client hung up'})`;
  return section(
    `exchange ${number}: ${facts.join('; ')}`,
    [...messages.slice(repeated), heading, reply.text].join('\n'),
  );
}

function messagesOf({ system, messages }) {
  const all = system ? [{ role: 'system', content: system }, ...messages] : messages;
  return all.map((message) => `---- ${message.role}\n${messageText(message)}`);
}
