// The views of commits and of branches.
import { hunkLines } from '../../services/git/diffs.ts';
import { type Branch, branchesOf, type Commit, commitDetails, commitsOf } from '../../services/git/history.ts';
import { type Line, label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { plainLines } from '../widgets/review.tsx';
import { hintFor } from '../workspace/keymap.ts';
import { fileBlocks, type GitView, heading, note, type Row } from './git-view.ts';

export interface BranchRow extends Row {
  branch?: Branch;
}

const COMMITS_AT_ONCE = 300;
const BRANCH_COMMITS = 50;

function commitLine({ short, subject, refs }: Commit): Line {
  return [span(`${short} `, theme.number), label(subject), label(refs && `  ${refs}`, theme.accent)];
}

export class HistoryView implements GitView<Row & { commit: Commit }> {
  readonly name = 'History';
  readonly empty = 'There is no commit yet.';
  private limit = COMMITS_AT_ONCE;
  private listed = 0;

  scopes: GitView['scopes'] = () => [];

  rows: GitView<Row & { commit: Commit }>['rows'] = async ({ git }) => {
    const commits = await commitsOf(git, this.limit);
    this.listed = commits.length;
    return commits.map((commit) => ({ key: commit.hash, line: commitLine(commit), commit }));
  };

  details: GitView<Row & { commit: Commit }>['details'] = async ({ commit }, { git }) => {
    const { message, files } = await commitDetails(git, commit.hash);
    return [
      note(`${commit.short}  ${commit.author}  ${commit.date}`),
      { lines: (width) => plainLines([message], width) },
      ...fileBlocks(
        files.map(({ path, header, hunks }) => ({
          path,
          hunks: () => (/^Binary files/m.test(header) ? undefined : hunks.flatMap(hunkLines)),
        })),
      ),
    ];
  };

  extend(): boolean {
    const isFull = this.listed === this.limit;
    if (isFull) this.limit *= 2;
    return isFull;
  }
}

export const branchesView: GitView<BranchRow> = {
  name: 'Branches',
  get empty() {
    return `There is no branch before the first commit. ${hintFor('newBranch')} names it.`;
  },
  scopes: () => ['branches'],

  async rows({ git }) {
    const branches = await branchesOf(git);
    return [false, true].flatMap((isRemote) => {
      const rows = branches
        .filter((branch) => branch.isRemote === isRemote)
        .map((branch) => ({
          key: `refs/${isRemote ? 'remotes' : 'heads'}/${branch.name}`,
          line: [span(branch.isCurrent ? ' › ' : '   ', theme.heading), label(branch.name)],
          branch,
        }));
      return rows.length ? [heading(isRemote ? 'Remote' : 'Local'), ...rows] : [];
    });
  },

  async details({ key = '' }, { git }) {
    const commits = await commitsOf(git, BRANCH_COMMITS, [key]);
    return [{ lines: () => commits.map(commitLine) }];
  },
};
