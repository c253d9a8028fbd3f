import path from 'node:path';
import type { Checkpoint } from '../../services/checkpoints/change.ts';
import { oneToUndo, type Selection, toRedo, turnToUndo } from '../../services/checkpoints/choosing.ts';
import { Failure } from '../../services/errors.ts';
import { writeAtomically } from '../../services/files/atomic-write.ts';
import { resolved, type Side, takeWholeFile } from '../../services/git/conflicts.ts';
import { Git } from '../../services/git/git.ts';
import { switchBranch } from '../../services/git/history.ts';
import { repositoryOf } from '../../services/git/repository.ts';
import { gitPrograms } from '../../services/trust/content.ts';
import { type Trust, trustLines } from '../../services/trust/trust.ts';
import { confirm } from '../widgets/menu.tsx';
import { plainLines, review, showingFailure } from '../widgets/review.tsx';
import type { GitScope, Handlers } from '../workspace/commands.ts';
import type { Host } from '../workspace/pane.ts';
import type { ProjectFiles } from '../workspace/project-files.ts';
import type { GitPane } from './git-pane.ts';
import * as actions from './repository-actions.ts';
import { commitAfterPreview, revertAfterPreview } from './undo-dialogs.ts';

/** What the Git screen needs from the workspace. */
export interface GitSurroundings {
  open(file: string, line?: number): Promise<void>;
  ask(request: string): void;
  /** A command of the agent's is running, which would be taken to have made any change. */
  isAgentRunning(): boolean;
  leave(): void;
  trust: Trust;
}

/** The commands of the Git screen, and those for checkpoints that work anywhere. */
export class GitCommands {
  readonly handlers: Handlers<GitScope> = {
    nextView: () => this.pane.nextView(),
    leaveGit: () => this.pane.goBack() || this.around.leave(),
    refreshGit: () => this.files.refresh(),
    gitInit: () => this.act(() => this.init()),
    fetch: () => this.trusting(() => actions.fetch(this.host.display, this.pane.repository)),
    gitPull: () => this.trusting(() => actions.pull(this.host.display, this.calmRepository())),
    push: () => this.trusting(() => actions.push(this.host.display, this.pane.repository)),
    stage: () =>
      this.atOnce(() => actions.stage(this.pane.repository, this.changeRow(), this.pane.changes.block?.hunk)),
    stageAll: () => this.atOnce(() => actions.stageAll(this.pane.repository)),
    commit: () => this.trusting(() => actions.commitOrContinue(this.host.display, this.pane.repository, this.draft)),
    abort: () => this.trusting(() => actions.abort(this.host.display, this.calmRepository())),
    commitAgents: () => this.commitAgents(),
    editChange: () => this.around.open(this.selectedFile(), this.pane.changes.block?.conflict?.line),
    takeOurs: () => this.take('ours'),
    takeTheirs: () => this.take('theirs'),
    takeBoth: () => this.take('both'),
    proposeResolution: () => this.around.ask(resolutionRequest(this.selectedFile())),
    switchBranch: () => this.trusting(() => this.switchBranch()),
    newBranch: () => this.trusting(() => actions.newBranch(this.host.display, this.pane.repository)),
    undoCheckpoint: () => this.revert((all) => oneToUndo(all, this.checkpoint().id)),
    undoItsTurn: () => this.revert((all) => turnToUndo(all, this.checkpoint().turn)),
    redoLatest: () => this.revert(toRedo),
  };
  private readonly draft = { message: '' };

  constructor(
    private readonly pane: GitPane,
    private readonly files: ProjectFiles,
    private readonly around: GitSurroundings,
    private readonly host: Host,
  ) {}

  /** True when the user went through with it. */
  revert(choose: (all: Checkpoint[]) => Selection): Promise<boolean> {
    const { display } = this.host;
    const { checkpoints } = this.files;
    return this.act(async () =>
      revertAfterPreview(display, checkpoints, choose(await display.holdingKeys(checkpoints.list()))),
    );
  }

  commitAgents(): Promise<boolean> {
    return this.trusting(() => commitAfterPreview(this.host.display, this.files.checkpoints));
  }

  private async act(action: () => actions.Outcome): Promise<boolean> {
    try {
      const outcome = await showingFailure(this.host.display, action());
      if (outcome) this.host.toast(outcome);
      return outcome !== undefined;
    } finally {
      this.files.refresh();
      await this.host.display.drawnAfter(this.pane.refreshIfShown());
    }
  }

  /** For an action in which Git runs the repository's hooks and programs. */
  private trusting(action: () => actions.Outcome): Promise<boolean> {
    const { display } = this.host;
    const { trust } = this.around;
    return this.act(async () => {
      const lacking = trust.lacking(await display.holdingKeys(gitPrograms(this.files.folder.root)));
      const lines = (width: number) =>
        plainLines(['Git would run these with your rights.', ...trustLines(lacking)], width);
      const entries = [{ key: 'y', label: 'Trust them until they change, and go on', value: true }];
      if (lacking.length && !(await review(display, { title: 'Trust this repository?', lines, entries })))
        return undefined;
      trust.add(lacking);
      return action();
    });
  }

  /** For an action that asks nothing. Keys typed ahead wait for the list that it leaves. */
  private atOnce(action: () => actions.Outcome): Promise<boolean> {
    return this.trusting(() => this.host.display.holdingKeys(action()));
  }

  private async init(): actions.Outcome {
    const { root } = this.files.folder;
    if (repositoryOf(root)) throw new Failure('This folder is in a Git repository already.');
    if (!(await confirm(this.host.display, 'git init', 'Make this folder a Git repository?'))) return undefined;
    await new Git(root).run(['init', '--quiet']);
    return 'This folder is now a Git repository.';
  }

  private async switchBranch(): actions.Outcome {
    const branch = this.pane.branches.row?.branch;
    if (!branch || branch.isCurrent) return undefined;
    await this.host.display.holdingKeys(switchBranch(this.calmRepository().git, branch));
    return `Now on ${branch.isRemote ? `a branch that follows ${branch.name}` : branch.name}.`;
  }

  /** In the selected conflict, else the first. */
  private take(side: Side): Promise<boolean> {
    return this.atOnce(async () => {
      const { git } = this.pane.repository;
      const { entry } = this.changeRow();
      const { block, choices } = this.pane.changes;
      const conflict = (block ?? choices[0])?.conflict;
      if (!entry?.isConflict) throw new Failure('Select a file with conflicts.');
      if (conflict) {
        const [file, bytes] = [path.join(git.folder, entry.path), resolved(git, entry.path, conflict, side)];
        const name = this.files.folder.locate(file)?.name;
        this.files.checkpoints.byUser(
          () => (name ? [{ path: name, bytes }] : []),
          () => writeAtomically(file, bytes),
        );
      } else await takeWholeFile(git, entry, side);
      return undefined;
    });
  }

  private calmRepository() {
    if (this.around.isAgentRunning()) throw new Failure("Wait until the agent's command has ended.");
    return this.pane.repository;
  }

  private changeRow() {
    const { row } = this.pane.changes;
    if (!row) throw new Failure('Select a file under Changes.');
    return row;
  }

  private selectedFile(): string {
    return this.files.folder.resolve(path.join(this.pane.repository.git.folder, this.changeRow().entry?.path ?? ''))
      .name;
  }

  private checkpoint(): Checkpoint {
    const checkpoint = this.pane.checkpoints.row?.checkpoint;
    if (!checkpoint) throw new Failure('Select a checkpoint.');
    return checkpoint;
  }
}

function resolutionRequest(file: string): string {
  return `Resolve the merge conflicts in @"${file}" with edit_file. Keep what each side meant to do, and remove every conflict marker. Run no Git command.`;
}
