// What a recorded reply said and cost, in any of the three protocols, streamed or whole.
import { promptTokens } from '../support/model-server.js';

/** A reply that was cut short has no counts: its chunks stand for the tokens written, and its prompt is estimated. */
export function readReply({ body, reply, status }) {
  const events = eventsIn(reply);
  const pieces = events.map(textOf).filter(Boolean);
  if (status >= 400) return { text: reply, tokensIn: 0, tokensOut: 0 };
  const counts = events.map(countsOf);
  const tokensIn = counts.findLast((one) => one.tokensIn)?.tokensIn;
  const tokensOut = counts.findLast((one) => one.tokensOut)?.tokensOut;
  return { text: pieces.join(''), tokensIn: tokensIn ?? estimatePrompt(body), tokensOut: tokensOut ?? pieces.length };
}

function estimatePrompt({ system, tools, messages }) {
  return promptTokens({ tools, messages: system ? [{ role: 'system', content: system }, ...messages] : messages });
}

function eventsIn(reply) {
  const whole = parse(reply);
  if (whole) return [whole];
  return reply.split('\n').flatMap((line) => parse(line.replace(/^data:/, '')) ?? []);
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function textOf(event) {
  const choice = event.choices?.[0];
  return messageText(choice?.delta ?? choice?.message ?? event.message ?? event.content_block ?? event.delta ?? event);
}

/** The text of a message, a delta or a block, with its reasoning and calls. */
export function messageText(part) {
  if (typeof part === 'string') return part;
  const content = [part.content ?? []].flat().map(messageText).join('\n');
  const used = part.type === 'tool_use' ? [{ name: part.name, arguments: nonEmpty(part.input) }] : [];
  const calls = [...(part.tool_calls ?? []).map((call) => call.function ?? {}), ...used].map(callText);
  const reasoning = part.reasoning_content ?? part.reasoning ?? part.thinking;
  return [reasoning, part.text, content, part.partial_json, ...calls].join('');
}

const nonEmpty = (input) => (Object.keys(input ?? {}).length ? input : '');

function callText({ name, arguments: args = '' }) {
  return (name ? `\n[call ${name}] ` : '') + (typeof args === 'string' ? args : JSON.stringify(args));
}

function countsOf(event) {
  if (event.done) return { tokensIn: event.prompt_eval_count, tokensOut: event.eval_count };
  // Anthropic's first event counts the prompt, but not yet the reply.
  if (event.message?.usage) return { tokensIn: anthropicPrompt(event.message.usage) };
  const { usage, timings } = event;
  if (usage?.output_tokens) return { tokensIn: anthropicPrompt(usage), tokensOut: usage.output_tokens };
  if (usage) return { tokensIn: usage.prompt_tokens, tokensOut: usage.completion_tokens };
  // llama-server sends these even when usage is not asked for.
  if (timings) return { tokensIn: timings.prompt_n + (timings.cache_n ?? 0), tokensOut: timings.predicted_n };
  return {};
}

function anthropicPrompt(usage) {
  return (usage.input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
}
