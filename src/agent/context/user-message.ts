// Builds the newest message: the user's words, after the files that they attached and what oaw adds by itself.
import { Failure, messageOf } from '../../services/errors.ts';
import type { ProjectFolder, ProjectPath } from '../../services/files/project-folder.ts';
import { formatMatch } from '../../services/files/search.ts';
import { count } from '../../services/text/wording.ts';
import type { Emit, UserEvent } from '../events.ts';
import { type FileView, viewFile } from '../tools/file-view.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import type { ContextWindow } from './context-window.ts';
import type { Seen } from './history.ts';
import { existingFile, findMentions } from './mentions.ts';
import { Share } from './share.ts';

/** Something that goes before the user's words. */
interface Addition {
  text: string;
  /** How the chat names it. */
  label?: string;
  seen?: Seen;
}

const ATTACHMENT = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;
const MAX_ATTACHMENTS = 20;
/** So many attached files may each take a full share; more divide that room among them. */
const FULL_SHARES = 3;

export class UserMessages {
  constructor(
    private readonly folder: ProjectFolder,
    private readonly toolbox: Toolbox,
    /** Tokens that oaw may add unasked. */
    private readonly autoContext: number,
  ) {}

  /** `typed` is the part of `text` that the user wrote: an `@path` in piped input attaches nothing. */
  async compose(text: string, typed: string, window: ContextWindow, emit: Emit): Promise<UserEvent> {
    const attached = await this.attachments(typed, window, emit);
    const budget = new Share(Math.min(this.autoContext, window.share().tokens), window.share().measure);
    const automatic = budget.tokens > 0 ? await this.automatic(typed.replace(ATTACHMENT, ''), budget, window) : [];
    const additions = [...attached, ...automatic.slice(0, budget.take(automatic.map((one) => one.text)).length)];
    return {
      type: 'user',
      text,
      added: additions.flatMap((one) => one.text || []).join('\n\n') || undefined,
      attached: additions.flatMap((one) => one.label ?? []),
      seen: attached.flatMap((one) => one.seen ?? []),
    };
  }

  private async attachments(typed: string, window: ContextWindow, emit: Emit): Promise<Addition[]> {
    const names = [...typed.matchAll(ATTACHMENT)].slice(0, MAX_ATTACHMENTS).map((match) => match[1] ?? match[2] ?? '');
    const found = names.flatMap(
      (name) => existingFile(name, this.folder) ?? existingFile(name.replace(/\W+$/, ''), this.folder) ?? [],
    );
    const files = new Map(found.map((file) => [file.name, file]));
    const share = window.share().part(Math.min(1, FULL_SHARES / files.size));
    const additions: Addition[] = [];
    for (const file of files.values()) {
      try {
        const view = await this.view(file, share);
        additions.push({ text: isKnown(view, window) ? '' : fenced(file, view), label: file.name, seen: view.seen });
      } catch (error) {
        emit({ type: 'notice', level: 'warning', text: `${file.name} was not attached. ${messageOf(error)}` });
      }
    }
    return additions;
  }

  /** What the request calls for, the most useful first. Nothing that the history holds is repeated. */
  private async automatic(request: string, budget: Share, window: ContextWindow): Promise<Addition[]> {
    const { files, matches } = await findMentions(request, this.folder);
    const additions: Addition[] = this.toolbox.hintsFor(request).map((text) => ({ text }));
    for (const file of files) {
      const view = await this.view(file, budget.part(0.9)).catch(() => undefined);
      if (view && !isKnown(view, window)) additions.push({ text: fenced(file, view), label: file.name });
    }
    const lines = matches.map(formatMatch);
    if (lines.length) additions.unshift({ text: lines.join('\n'), label: count(lines.length, 'matching line') });
    return additions.filter(({ text }) => !window.history.entries.some((entry) => entry.content.includes(text)));
  }

  private async view(file: ProjectPath, share: Share): Promise<FileView> {
    if (this.folder.isSecret(file)) throw new Failure('It may hold secrets; the agent can ask to read it.');
    return viewFile(file, {}, share);
  }
}

function isKnown({ seen }: FileView, window: ContextWindow): boolean {
  return seen !== undefined && window.history.knowledgeOf(seen.file, seen.hash, seen.last) === 'whole';
}

function fenced(file: ProjectPath, view: FileView): string {
  return `${file.name}:\n\`\`\`\n${view.output}\n\`\`\``;
}
