import type * as acp from '@agentclientprotocol/sdk';
import type { AgentEvent, Answer, ApprovalEvent, ResultEvent } from '../../agent/events.ts';
import { approved, type Plan } from '../../agent/plan/plan.ts';
import { stepLines } from '../../agent/plan/steps.ts';
import { usable } from '../../agent/skills/skill.ts';
import { Failure } from '../../services/errors.ts';
import { PERMISSION_MODES, SETTINGS } from '../../services/settings/schema.ts';
import { parseSetting } from '../../services/settings/values.ts';
import { unlessAborted } from '../../services/waiting.ts';
import type { Headless } from '../headless.ts';
import { AcpUpdates, previewContent, requestOf, textContent } from './acp-mapping.ts';

const MODE_NAMES = { default: 'Ask', acceptEdits: 'Accept edits', plan: 'Plan', auto: 'Auto, sandboxed' };
const YES = { optionId: 'yes', name: 'Yes', kind: 'allow_once' } as const;
const NO = { optionId: 'no', name: 'No', kind: 'reject_once' } as const;

/** One conversation, as an editor sees it. */
export class AcpSession {
  readonly id: string;
  private readonly updates: AcpUpdates;
  private sending: Promise<unknown> = Promise.resolve();
  private ended: Promise<unknown> = Promise.resolve();
  private turn?: AbortController;

  constructor(
    private readonly headless: Headless,
    private readonly client: acp.AgentContext,
    id?: string,
  ) {
    const { conversation, agent } = headless;
    this.id = id ?? conversation.id;
    this.updates = new AcpUpdates(agent.toolbox, agent.project.path);
    conversation.subscribe(this.onEvent);
  }

  get conversationId(): string {
    return this.headless.conversation.id;
  }

  /** False until its first message. */
  get isStored(): boolean {
    return this.headless.conversation.events.length > 0;
  }

  /** What follows must come after the answer that names the session. */
  start(): acp.SessionModeState {
    const { agent, conversation } = this.headless;
    const skills = usable(agent.workplace.skills.library.load().skills);
    const availableCommands = skills.map(({ name, description }) => ({ name, description }));
    setImmediate(() => this.send({ sessionUpdate: 'available_commands_update', availableCommands }));
    // A failure is reported with the first prompt.
    if (agent.project.settings.get('warmUp'))
      this.headless.connect().then(
        () => conversation.warmUp(),
        () => {},
      );
    const availableModes = PERMISSION_MODES.map((id) => ({ id, name: MODE_NAMES[id] }));
    return { currentModeId: conversation.mode, availableModes };
  }

  async replay(): Promise<void> {
    for (const event of this.headless.conversation.events) {
      if (event.type === 'user')
        this.send({ sessionUpdate: 'user_message_chunk', content: { type: 'text', text: event.text } });
      else this.onEvent(event);
    }
    await this.sending;
  }

  async setMode(id: string): Promise<void> {
    await this.headless.conversation.setMode(parseSetting(SETTINGS.permissionMode, id, 'The mode'));
  }

  async prompt(blocks: acp.ContentBlock[]): Promise<acp.PromptResponse> {
    if (this.turn) throw new Failure('The agent is still working.');
    const running = this.runTurn(blocks);
    this.ended = running.catch(() => {});
    return running;
  }

  private async runTurn(blocks: acp.ContentBlock[]): Promise<acp.PromptResponse> {
    const { headless } = this;
    this.turn = new AbortController();
    const { signal } = this.turn;
    try {
      await headless.connect(signal);
      headless.flush(this.onEvent);
      const sent = await headless.conversation.send(requestOf(blocks, headless.agent.workplace.folder));
      const result = (await this.offerPlan(signal)) ?? sent;
      await headless.afterTurn(result);
      if (result.status === 'error') throw new Failure(result.text);
      if (signal.aborted) return { stopReason: 'cancelled' };
      return { stopReason: result.status === 'stopped' ? 'max_turn_requests' : 'end_turn' };
    } catch (error) {
      if (signal.aborted) return { stopReason: 'cancelled' };
      throw error;
    } finally {
      await this.sending;
      this.turn = undefined;
    }
  }

  cancel(): void {
    this.turn?.abort();
    this.headless.conversation.interrupt();
  }

  async close(): Promise<void> {
    this.cancel();
    // Its last events must be stored before the conversation is opened again.
    await this.ended;
    await this.headless.close();
  }

  private readonly onEvent = (event: AgentEvent): void => {
    if (event.type === 'approval') void this.askApproval(event);
    for (const update of this.updates.of(event)) this.send(update);
  };

  private async askApproval(event: ApprovalEvent): Promise<void> {
    const always =
      event.always && ({ optionId: 'always', name: `Always: ${event.always}`, kind: 'allow_always' } as const);
    const content = previewContent(event, this.headless.agent.project.path);
    const call = { toolCallId: event.id, title: event.title, content };
    const answer = await this.ask(call, always ? [YES, always, NO] : [YES, NO]);
    this.headless.conversation.answer(event.token, answer);
  }

  /** A plan that waits is put to the user, as an editor has no other way to approve it. */
  private async offerPlan(signal: AbortSignal): Promise<ResultEvent | undefined> {
    const { conversation, agent } = this.headless;
    const plan: Plan | undefined = agent.plans.store.latestOf(conversation.id);
    if (plan?.state !== 'awaiting_approval' || signal.aborted) return undefined;
    const content = [textContent(stepLines(plan.steps).join('\n'))];
    const call = { toolCallId: `plan-${plan.id}`, title: 'Carry out this plan', kind: 'switch_mode', content } as const;
    if ((await unlessAborted(signal, this.ask(call, [YES, NO]))) === 'no') return undefined;
    const executing = conversation.executePlan(agent.plans.store.update(plan.id, approved).id);
    this.send({ sessionUpdate: 'current_mode_update', currentModeId: conversation.mode });
    return executing;
  }

  /** Anything but one of the options is a no. */
  private async ask(
    toolCall: acp.ToolCallUpdate,
    options: (acp.PermissionOption & { optionId: Answer })[],
  ): Promise<Answer> {
    await this.sending;
    const asking = this.client.request('session/request_permission', { sessionId: this.id, toolCall, options });
    const outcome = (await asking.catch(() => undefined))?.outcome;
    return (
      options.find(({ optionId }) => outcome?.outcome === 'selected' && outcome.optionId === optionId)?.optionId ?? 'no'
    );
  }

  private send(update: acp.SessionUpdate): void {
    this.sending = this.client.notify('session/update', { sessionId: this.id, update }).catch(() => {});
  }
}
