import type { Checkpoint, Origin } from '../../services/checkpoints/change.ts';
import type { Intent } from '../../services/checkpoints/checkpoints.ts';
import { isListed, uncoveredLine } from '../../services/checkpoints/wording.ts';
import { messageOf } from '../../services/errors.ts';
import { repositoryOf } from '../../services/git/repository.ts';
import type { Emit, ToolResultEvent } from '../events.ts';
import type { Workplace } from './tool.ts';

/** Keeps the checkpoint of one call. */
export class Recorder {
  private checkpoint?: Checkpoint;

  constructor(
    private readonly workplace: Workplace,
    private readonly origin: Origin,
    private readonly title: string,
    private readonly emit: Emit,
  ) {}

  /** For a tool that knows what it will write. */
  readonly change = (intents: Intent[], write: () => void): void => {
    this.checkpoint = this.workplace.checkpoints.record(this.origin, this.title, intents, write);
  };

  /** For a tool that may change anything. */
  async watching<Result>(files: string[], work: () => Promise<Result>): Promise<Result> {
    const lost = (error: unknown) => this.warn(`This command has no checkpoint: ${messageOf(error)}`);
    const finish = await this.workplace.checkpoints.watch(this.origin, this.title, files).catch(lost);
    try {
      return await work();
    } finally {
      this.checkpoint = await finish?.().catch(lost);
    }
  }

  /** Commits the change if that is the setting, and says what the result should of the checkpoint. */
  async finish(): Promise<Pick<ToolResultEvent, 'checkpoint' | 'uncovered'>> {
    const { checkpoint, workplace } = this;
    if (!checkpoint || !isListed(checkpoint)) return {};
    if (workplace.autoCommit && repositoryOf(workplace.folder.root))
      await this.commit(checkpoint).catch((error) => this.warn(`Not committed. ${messageOf(error)}`));
    return { checkpoint: checkpoint.id, uncovered: uncoveredLine(checkpoint.uncovered) || undefined };
  }

  private async commit(checkpoint: Checkpoint): Promise<void> {
    const { agentCommit } = await import('../../services/checkpoints/agent-commit.ts');
    const { files, leftOut, message, commit } = await agentCommit(this.workplace.checkpoints, checkpoint);
    for (const { path, reason } of leftOut) this.warn(`${path} was not committed: ${reason}.`);
    if (files.length) this.emit({ type: 'notice', level: 'info', text: `Committed ${await commit(message)}` });
  }

  private warn(text: string): undefined {
    this.emit({ type: 'notice', level: 'warning', text });
    return undefined;
  }
}
