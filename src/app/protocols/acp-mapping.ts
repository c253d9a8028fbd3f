// Between oaw's requests and events, and the Agent Client Protocol's.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as acp from '@agentclientprotocol/sdk';
import type { Request } from '../../agent/context/user-message.ts';
import type { AgentEvent, ApprovalEvent } from '../../agent/events.ts';
import type { Toolbox } from '../../agent/tools/toolbox.ts';
import { callLabel, skillTag } from '../../agent/transcript.ts';
import { Failure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import type { Image } from '../../services/models/types.ts';

/** The protocol cannot take text back. */
const RETRACTIONS = { thinking: 'That was thinking. The answer follows.', nothing: 'That reply is withdrawn.' };
const STEP_STATES = { pending: 'pending', started: 'in_progress', done: 'completed' } as const;

/** A link to a file of the project attaches it. What a resource holds is only text, and attaches nothing. */
export function requestOf(blocks: acp.ContentBlock[], folder: ProjectFolder): Request {
  const nameOf = (uri: string) => (uri.startsWith('file:///') ? folder.locate(fileURLToPath(uri))?.name : undefined);
  const linkTo = (uri: string) => {
    const [, first, last = first] = /#L(\d+)(?:[:-]L?(\d+))?$/.exec(uri) ?? [];
    const name = nameOf(uri);
    const lines = first ? `:${first}-${last}` : '';
    return name ? ` @"${name}${lines}" ` : ` ${uri} `;
  };
  const words = blocks.map((block) => {
    if (block.type === 'resource_link') return linkTo(block.uri);
    if (block.type === 'resource' && 'blob' in block.resource && !imageOf(block)) return linkTo(block.resource.uri);
    return block.type === 'text' ? block.text : '';
  });
  const resources = blocks.flatMap((block) => {
    if (block.type !== 'resource' || !('text' in block.resource)) return [];
    return `${nameOf(block.resource.uri) ?? block.resource.uri}:\n\`\`\`\n${block.resource.text}\n\`\`\``;
  });
  const images = blocks.flatMap((block) => imageOf(block) ?? []);
  const typed = words.join('').trim();
  const text = [typed, ...resources].filter(Boolean).join('\n\n');
  if (!text && images.length === 0) throw new Failure('The prompt is empty.');
  return { text, typed, images };
}

function imageOf(block: acp.ContentBlock): Image | undefined {
  if (block.type === 'image') return { type: block.mimeType, base64: block.data };
  if (block.type !== 'resource' || !('blob' in block.resource)) return undefined;
  const { mimeType, blob } = block.resource;
  return mimeType?.startsWith('image/') ? { type: mimeType, base64: blob } : undefined;
}

export function textContent(text: string): acp.ToolCallContent {
  return { type: 'content', content: { type: 'text', text } };
}

export function previewContent(event: ApprovalEvent, root: string) {
  const { change, changes = change ? [change] : [], preview, details = [], reason, note } = event;
  const notes = [note, reason && `It asks because ${reason}.`, ...(changes.length ? [] : [preview]), ...details].filter(
    Boolean,
  );
  const content = notes.length ? [textContent(notes.join('\n'))] : [];
  for (const { file, before, after } of changes)
    content.push({ type: 'diff', path: path.join(root, file), oldText: before, newText: after });
  return content;
}

export class AcpUpdates {
  constructor(
    private readonly toolbox: Toolbox,
    private readonly root: string,
  ) {}

  of(event: AgentEvent): acp.SessionUpdate[] {
    switch (event.type) {
      case 'text':
        return [chunk('agent_message_chunk', event.text)];
      case 'thinking':
        return [chunk('agent_thought_chunk', event.text)];
      case 'retract':
        return [chunk('agent_message_chunk', `\n\n*${RETRACTIONS[event.as]}*\n\n`)];
      case 'notice':
        if (event.diff)
          return [
            chunk('agent_message_chunk', `\n\n${event.text}\n\`\`\`diff\n${event.diff.lines.join('\n')}\n\`\`\`\n`),
          ];
        return event.level === 'warning' || event.check
          ? [chunk('agent_message_chunk', `\n\n*${event.text}*\n\n`)]
          : [];
      case 'progress':
        return [chunk('agent_thought_chunk', `${event.text}\n`)];
      case 'skill':
        return event.state === 'selected' ? [] : [chunk('agent_thought_chunk', `Skill ${skillTag(event)}\n`)];
      case 'tool_call':
      case 'invalid_call': {
        const { tool, target } = this.toolbox.resolve(event);
        const file = target?.args.path;
        const locations = typeof file === 'string' ? [{ path: path.resolve(this.root, file) }] : [];
        const call = {
          toolCallId: event.id,
          title: callLabel(event),
          kind: tool?.effect ?? 'other',
          locations,
        } as const;
        return [{ sessionUpdate: 'tool_call', ...call, status: 'pending', rawInput: event.arguments }];
      }
      case 'tool_result': {
        const diff = event.diff ? [textContent(`\`\`\`diff\n${event.diff.lines.join('\n')}\n\`\`\``)] : [];
        const status = event.ok ? 'completed' : 'failed';
        return [
          {
            sessionUpdate: 'tool_call_update',
            toolCallId: event.id,
            status,
            locations: event.files?.map((file) => ({ path: path.join(this.root, file) })),
            content: [...diff, textContent(event.output)],
          },
        ];
      }
      case 'plan': {
        const entries = event.plan.steps.map(({ title, status }) => {
          return { content: title, priority: 'medium', status: STEP_STATES[status] } as const;
        });
        return [{ sessionUpdate: 'plan', entries }];
      }
      default:
        return [];
    }
  }
}

function chunk(sessionUpdate: 'agent_message_chunk' | 'agent_thought_chunk', text: string): acp.SessionUpdate {
  return { sessionUpdate, content: { type: 'text', text } };
}
