// What has become of the skills that a conversation has been given.
import type { AgentEvent, SkillEvent, Status } from '../events.ts';

export class SkillTracker {
  /** Those of the turn that is under way. */
  inUse: string[] = [];
  /** The latest event of each skill that the model has had. */
  private readonly latest = new Map<string, SkillEvent>();

  /** Those that the model says it has followed in this turn. */
  private readonly claimed = new Set<string>();

  /** The model may say that it has followed any of these, also in a later turn. */
  get given(): string[] {
    return [...this.latest.keys()];
  }

  apply(event: AgentEvent): void {
    if (event.type === 'user' || event.type === 'result') {
      this.inUse = [];
      this.claimed.clear();
    }
    if (event.type !== 'skill') return;
    if (isOpen(event)) this.inUse = [...this.inUse, event.name];
    if (isOpen(event) || event.state === 'applied' || this.inUse.includes(event.name))
      this.latest.set(event.name, event);
  }

  claim(names: Iterable<string>): void {
    for (const name of names) this.claimed.add(name);
  }

  /** The model's word counts only for a turn that was done. A denial or an interrupt says nothing about a skill. */
  outcomes(status: Status): SkillEvent[] {
    if (status === 'done') return this.open([...this.claimed]).map((event) => ({ ...event, state: 'applied' }));
    if (status !== 'error' && status !== 'stopped') return [];
    const detail = status === 'error' ? 'the turn failed' : 'the turn stopped short';
    return this.open(this.inUse).map((event) => ({ ...event, state: 'failed', detail }));
  }

  private open(names: string[]): SkillEvent[] {
    return names.flatMap((name) => this.latest.get(name) ?? []).filter(isOpen);
  }
}

function isOpen({ state }: SkillEvent): boolean {
  return state === 'loaded' || state === 'kept';
}
