import path from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { joined } from '../../services/files/paths.ts';
import { hasSecretName } from '../../services/files/secrets.ts';
import { commitApart } from '../../services/git/commit.ts';
import { hunkLines, PLAIN_DIFF, parseDiff } from '../../services/git/diffs.ts';
import { Git } from '../../services/git/git.ts';
import { commitsOf } from '../../services/git/history.ts';
import { operationOf, statusOf, workTreeOf } from '../../services/git/status.ts';
import { gitPrograms } from '../../services/trust/content.ts';
import { fitted, fittedSections } from './code/code-tool.ts';
import { stampOf } from './file-state.ts';
import { requiredText } from './schema.ts';
import { defineTool, type ToolContext } from './tool.ts';

const USUAL_COMMITS = 10;
const optionalPath = z.optional(z.string());

async function projectGit(context: ToolContext): Promise<Git> {
  await workTreeOf(context.folder.root);
  return new Git(context.folder.root);
}

const gitStatus = defineTool({
  name: 'git_status',
  description: 'The branch and the changed files',
  effect: 'read',
  cue: /\b(git status|uncommitted|which branch)\b/i,
  schema: z.object({}),
  reach: () => ({}),
  preview: async () => ({ title: 'Show the Git status' }),
  async run(_, context) {
    const git = await projectGit(context);
    const [{ branch, upstream, ahead, behind, entries }, operation] = await Promise.all([
      statusOf(git),
      operationOf(git),
    ]);
    const notes = [
      ahead && `${ahead} ahead of ${upstream}`,
      behind && `${behind} behind ${upstream}`,
      operation && `in a ${operation}`,
    ];
    const heading = [branch === 'HEAD' ? 'Detached HEAD' : `On ${branch}`, ...notes.filter(Boolean)].join(', ');
    const lines = entries.map((entry) => `${entry.code} ${entry.path}`);
    return {
      ok: true,
      output: [heading, ...(lines.length ? fitted(lines, context.share.part(0.5)) : ['No changes.'])].join('\n'),
    };
  },
});

const gitDiff = defineTool({
  name: 'git_diff',
  description: 'The changes since the last commit',
  effect: 'read',
  cue: /\b(diff|what (has )?changed)\b/i,
  schema: z.object({ path: optionalPath, staged: z.optional(z.boolean()) }),
  reach: ({ path: given }) => ({ paths: given ? [given] : [] }),
  preview: async ({ path: given }) => ({ title: `Show the changes to ${given ?? 'the project'}` }),
  async run({ path: given, staged }, context) {
    const git = await projectGit(context);
    const { name } = context.folder.resolve(given || '.');
    const against = !staged && (await git.ask('rev-parse', '--quiet', '--verify', 'HEAD')) ? 'HEAD' : '--cached';
    const files = parseDiff(
      await git.look(['--literal-pathspecs', 'diff', ...PLAIN_DIFF, '--relative', against, '--', name]),
    );
    const sections = files.map(({ path: file, hunks }): [string, string[]] => {
      const located = context.folder.locate(file);
      const isSecret =
        hasSecretName(file) ||
        /-----BEGIN [A-Z ]*PRIVATE KEY/.test(hunks.join('')) ||
        (located && context.folder.isSecret(located));
      if (isSecret) return [file, ['[not shown, as it may hold secrets]']];
      return [file, hunks.length ? hunks.flatMap(hunkLines) : ['[binary, empty, or only its mode changed]']];
    });
    const untracked = staged
      ? []
      : (await statusOf(git)).entries.filter(({ code }) => code === '??').map((entry) => entry.path);
    sections.push(['Untracked', untracked.filter((file) => name === '.' || `${file}/`.startsWith(`${name}/`))]);
    return {
      ok: true,
      output: fitted(fittedSections(sections, context.share.part(0.9)), context.share).join('\n') || 'No changes.',
    };
  },
});

const gitLog = defineTool({
  name: 'git_log',
  description: 'The latest commits',
  effect: 'read',
  cue: /\b(git (log|history)|(recent|last|latest) commits?)\b/i,
  schema: z.object({ path: optionalPath, limit: z.optional(z.int().check(z.gte(1), z.lte(500))) }),
  reach: ({ path: given }) => ({ paths: given ? [given] : [] }),
  preview: async () => ({ title: 'Show the latest commits' }),
  async run({ path: given, limit = USUAL_COMMITS }, context) {
    const selection = given ? ['--', `:(literal)${context.folder.resolve(given).name}`] : [];
    const commits = await commitsOf(await projectGit(context), limit, selection);
    const lines = commits.map(({ short, date, author, subject }) => `${short} ${date} ${author}: ${subject}`);
    return { ok: true, output: fitted(lines, context.share).join('\n') || 'No commits.' };
  },
});

const gitCommit = defineTool({
  name: 'git_commit',
  description: 'Commit the named files',
  // The repository's hooks run.
  effect: 'execute',
  cue: /\bcommit\b/i,
  schema: z.object({ message: requiredText, files: z.array(requiredText).check(z.minLength(1)) }),
  reach: ({ files }) => ({ paths: files, standsFor: ['git', 'commit'] }),
  reliesOn: ({ folder }) => gitPrograms(folder.root),
  async preview({ message, files }, context) {
    const { names } = await changedFiles(files, context);
    const basis = files.map((file) => stampOf(context.folder.resolve(file))).join();
    return {
      title: 'Commit these files, whole',
      details: [`Message: ${message}`, ...names.map((name) => `  ${name}`)],
      basis,
    };
  },
  async run({ message, files }, context) {
    const { git, paths } = await changedFiles(files, context);
    const stage = ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'];
    const made = await commitApart(git, {
      message,
      paths,
      stage: (run) => run(stage, paths.join('\0')),
      signal: context.signal,
    });
    return { ok: true, output: `Committed ${made}` };
  },
});

/** Each must be one file with a change. */
async function changedFiles(files: string[], context: ToolContext) {
  const git = await workTreeOf(context.folder.root);
  const prefix = path.relative(git.folder, context.folder.root).replaceAll(path.sep, '/');
  const changed = (await statusOf(new Git(context.folder.root), 'all')).entries.map((entry) => entry.path);
  const names = [...new Set(files.map((file) => context.folder.resolve(file).name))];
  const wrong = names.find((name) => !changed.includes(name));
  if (wrong)
    throw new Failure(
      `${wrong} is not a changed file. Name each one, from: ${changed.slice(0, 30).join(', ') || 'none'}`,
    );
  return { git, names, paths: names.map((name) => joined(prefix, name)) };
}

export const GIT_TOOLS = [gitStatus, gitDiff, gitLog, gitCommit];
