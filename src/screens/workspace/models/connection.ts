import type { NoticeLevel } from '../../../agent/events.ts';
import { messageOf } from '../../../services/errors.ts';
import { modelWarnings, spillAdvice } from '../../../services/models/advice.ts';
import { ModelFailure } from '../../../services/models/failures.ts';
import type { ModelChooser } from '../../../services/models/model-chooser.ts';
import type { Model, ModelServer } from '../../../services/models/types.ts';

export interface Trouble {
  message: string;
  unreachable: boolean;
  server?: ModelServer;
}

export interface ConnectionListener {
  onModel(model: Model | undefined): void;
  notify(level: NoticeLevel, text: string): void;
}

/** The workspace's model: being looked for, ready, or out of reach. */
export class Connection {
  model?: Model;
  trouble?: Trouble;
  private attempt = 0;
  /** What has been done already for this model. */
  private remembered = false;
  private spillChecked = false;

  constructor(
    readonly chooser: ModelChooser,
    private readonly listener: ConnectionListener,
  ) {}

  async connect(): Promise<void> {
    const attempt = ++this.attempt;
    this.model = undefined;
    this.trouble = undefined;
    this.listener.onModel(undefined);
    try {
      const model = await this.chooser.open();
      if (attempt === this.attempt) this.use(model);
    } catch (error) {
      const server = await this.chooser.server().catch(() => undefined);
      if (attempt !== this.attempt) return;
      const unreachable = !(error instanceof ModelFailure) || error.kind !== 'no-model';
      this.trouble = { message: messageOf(error), unreachable, server };
      this.listener.onModel(undefined);
    }
  }

  use(model: Model): void {
    this.attempt++;
    this.model = model;
    this.trouble = undefined;
    this.remembered = false;
    this.spillChecked = false;
    for (const warning of modelWarnings(model, this.chooser.expectedName)) this.listener.notify('warning', warning);
    this.listener.onModel(model);
  }

  /** Whether a model fits on the GPU is known only once it has loaded. */
  async afterUse(answered: boolean): Promise<void> {
    const { model } = this;
    if (!model) return;
    if (answered && !this.remembered) this.chooser.rememberUse(model, (text) => this.listener.notify('warning', text));
    this.remembered ||= answered;
    if (this.spillChecked) return;
    this.spillChecked = true;
    const spill = await spillAdvice(model);
    // A warm-up that failed has loaded nothing.
    if (!spill && !answered) this.spillChecked = false;
    if (spill && model === this.model) this.listener.notify('warning', `${spill.text}: /window ${spill.window}`);
  }
}
