// Has the model read finished conversations for facts, while nothing else wants it.
import { Debounce } from '../../../services/debounce.ts';
import type { ProjectMemory } from '../../../services/memory/project-memory.ts';
import type { Model } from '../../../services/models/types.ts';
import { count } from '../../../services/text/wording.ts';
import type { Chats } from '../chat/chats.ts';
import { hintFor } from '../keymap.ts';

const IDLE_MS = 3000;
/** Older ones are left to `oaw memory review --propose`. */
const LATEST = 5;

export class Proposer {
  private readonly whenIdle = new Debounce(() => this.propose(), IDLE_MS);
  /** Each is tried once in a run, so that one which the model fails on is not tried for ever. */
  private readonly tried = new Set<string>();
  private work?: AbortController;

  constructor(
    private readonly project: ProjectMemory,
    private readonly chats: Chats,
    private readonly model: () => Model | undefined,
  ) {}

  /** To be called whenever the chat has changed. */
  follow(): void {
    if (!this.project.isOn || !this.project.home.settings.get('memory.propose')) return;
    if (this.isInUse) this.work?.abort();
    this.whenIdle.call();
  }

  private get isInUse(): boolean {
    return this.chats.sessions.some(({ conversation, warming }) => conversation.busy || warming);
  }

  private async propose(): Promise<void> {
    const { chats, tried } = this;
    const model = this.model();
    if (!model || this.work || this.isInUse) return;
    if (chats.pane.composer.text) return this.whenIdle.call();
    this.work = new AbortController();
    const { signal } = this.work;
    let [read, proposed] = [0, 0];
    try {
      const { proposeFrom, unreadConversations } = await import('../../../agent/memory/proposals.ts');
      const memory = await this.project.open();
      const finished = unreadConversations(memory).filter(
        (id) => id !== chats.session.conversation.id && !tried.has(id),
      );
      for (const id of finished.slice(0, Math.max(0, LATEST - tried.size))) {
        read++;
        proposed += await proposeFrom(memory, id, model, signal).catch(() => 0);
        if (signal.aborted) break;
        tried.add(id);
      }
    } catch {
      // Memory's own view and commands say what is wrong with it.
    }
    this.work = undefined;
    if (proposed)
      chats.session.notify('info', `${count(proposed, 'proposed fact')} to review: ${hintFor('showMemory')}`);
    // The server's cache now holds the wrong prompt.
    if (read && !signal.aborted) await chats.warmUp();
  }
}
