// Builds the newest message: the user's words, after the files that they attached and what oaw adds by itself.
import fs from 'node:fs';
import { messageOf } from '../../services/errors.ts';
import type { ProjectFolder, ProjectPath } from '../../services/files/project-folder.ts';
import type { Emit, UserEvent } from '../events.ts';
import { viewFile } from '../tools/file-view.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import type { ContextWindow } from './context-window.ts';
import type { Seen } from './history.ts';
import { Share } from './share.ts';

const ATTACHMENT = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;
const MAX_ATTACHMENTS = 20;

export class UserMessages {
  constructor(
    private readonly folder: ProjectFolder,
    private readonly toolbox: Toolbox,
    /** Tokens that oaw may add unasked. */
    private readonly autoContext: number,
  ) {}

  /** `typed` is the part of `text` that the user wrote: an `@path` in piped input attaches nothing. */
  async compose(text: string, typed: string, window: ContextWindow, emit: Emit): Promise<UserEvent> {
    const blocks: string[] = [];
    const attached: string[] = [];
    const seen: Seen[] = [];
    const files = this.attachments(typed);
    // Three files may each take a full share; more divide that room among them.
    const share = window.share().part(Math.min(1, 3 / files.length));
    for (const file of files) {
      try {
        if (this.folder.isSecret(file)) throw new Error('It may hold secrets; the agent can ask to read it.');
        const view = await viewFile(file, {}, share);
        const known = view.seen && window.history.knowledgeOf(file.name, view.seen.hash, view.seen.last) === 'whole';
        if (!known) blocks.push(`${file.name}:\n\`\`\`\n${view.output}\n\`\`\``);
        if (view.seen && !known) seen.push(view.seen);
        attached.push(file.name);
      } catch (error) {
        emit({ type: 'notice', level: 'warning', text: `${file.name} was not attached. ${messageOf(error)}` });
      }
    }

    const isNew = (line: string) => !window.history.entries.some((entry) => entry.content.includes(line));
    const budget = new Share(this.autoContext, share.measure);
    blocks.push(...budget.take(this.toolbox.hintsFor(typed).filter(isNew)));
    return { type: 'user', text, added: blocks.join('\n\n') || undefined, attached, seen };
  }

  private attachments(typed: string): ProjectPath[] {
    const names = [...typed.matchAll(ATTACHMENT)].slice(0, MAX_ATTACHMENTS).map((match) => match[1] ?? match[2] ?? '');
    const files = names.flatMap((name) => this.existingFile(name) ?? this.existingFile(name.replace(/\W+$/, '')) ?? []);
    return [...new Map(files.map((file) => [file.name, file])).values()];
  }

  private existingFile(name: string): ProjectPath | undefined {
    try {
      const file = this.folder.resolve(name);
      return fs.statSync(file.real).isFile() ? file : undefined;
    } catch {
      // Such a word is a handle or a decorator, not a path.
      return undefined;
    }
  }
}
