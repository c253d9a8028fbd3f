import type { ChatRequest, Message } from './types.ts';

interface Turn {
  role: 'user' | 'assistant';
  content: object[];
}

const CACHED = { cache_control: { type: 'ephemeral' } };

/** The cache is marked after the fixed part, which all conversations share, and after the newest block. */
export function toAnthropicPrompt({ messages, tools }: ChatRequest, model: string) {
  const turns: Turn[] = [];
  for (const message of messages.filter(({ role }) => role !== 'system')) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, model);
    const last = turns.at(-1);
    // The results of one reply's calls must come in one turn.
    if (last?.role === role) last.content.push(...content);
    else if (content.length) turns.push({ role, content });
  }
  const newest = turns.at(-1)?.content;
  newest?.push({ ...newest.pop(), ...CACHED });
  const system = messages.find(({ role }) => role === 'system')?.content;
  const offered = tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters }));
  return {
    system: system ? [{ type: 'text', text: system, ...CACHED }] : undefined,
    tools: offered.length ? offered : undefined,
    messages: turns,
  };
}

function blocksOf(message: Message, model: string): object[] {
  const text = message.content.trim() ? [{ type: 'text', text: message.content }] : [];
  switch (message.role) {
    case 'tool':
      return [{ type: 'tool_result', tool_use_id: idOf(message.callId), content: message.content }];
    case 'assistant': {
      const calls = message.calls.map((call) => ({
        type: 'tool_use',
        id: idOf(call.id),
        name: call.name,
        input: call.arguments,
      }));
      return [...(message.sealed?.model === model ? message.sealed.blocks : []), ...text, ...calls];
    }
    default: {
      const sources = (message.images ?? []).map(({ type, base64 }) => ({
        type: 'base64',
        media_type: type,
        data: base64,
      }));
      return [...sources.map((source) => ({ type: 'image', source })), ...text];
    }
  }
}

/** Another provider's ids may hold characters that this one refuses. */
function idOf(id: string): string {
  return id.replace(/[^\w-]/g, '_');
}
