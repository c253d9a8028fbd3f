// For models without native tools: the tools are described in the system prompt, and calls travel as text.
import type { Message, ToolSchema } from '../../services/models/types.ts';
import { signatureOf } from '../tools/schema.ts';

export function describeTools(tools: ToolSchema[]): string {
  return [
    'Tools:',
    ...tools.map((tool) => `- ${signatureOf(tool)}`),
    'To use a tool, reply in this form and wait for the result:',
    // Small models copy an example's arguments, so it names no file.
    asText('list_files', { path: '.' }),
  ].join('\n');
}

export function withCallsAsText(message: Message): Message {
  if (message.role === 'tool')
    return { role: 'user', content: `<tool_response>\n${message.content}\n</tool_response>` };
  if (message.role !== 'assistant') return message;
  const calls = message.calls.map((call) => asText(call.name, call.arguments));
  return { ...message, content: [message.content, ...calls].filter(Boolean).join('\n'), calls: [] };
}

function asText(name: string, args: object): string {
  return `<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`;
}
