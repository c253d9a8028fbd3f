// What a sandboxed command may see and write, whichever back end enforces it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { SKIPPED_FOLDERS } from '../files/ignore-rules.ts';
import { contains } from '../files/paths.ts';
import { hasSecretName } from '../files/secrets.ts';
import { Git } from '../git/git.ts';
import { repositoryOf } from '../git/repository.ts';

import { programFolders } from '../processes/find-program.ts';

/** Every path is real, and exists. */
export interface Boundaries {
  project: string;
  /** Where the command starts. */
  folder: string;
  /** The command's temporary folder. */
  scratch: string;
  /** Hidden whole, but for `readable` and the project. */
  homes: string[];
  readable: string[];
  /** Git's files in the project. */
  readOnly: string[];
  /** Hidden even inside what is readable. */
  secrets: string[];
}

export interface Launch {
  argv: string[];
  /** Undefined takes a variable away. */
  env?: Record<string, string | undefined>;
  /** Called when the command has ended, however it did. */
  cleanUp?(): Promise<unknown>;
}

/** In the home folder: programs and the packages that they have fetched, but none of their settings. */
const TOOLCHAINS =
  `.nvm .volta .fnm .nodenv .bun/bin .bun/install .deno/bin .asdf .pyenv .rbenv .rvm .gem/ruby .rustup .cargo/bin
  .cargo/registry .cargo/git go .sdkman .m2/repository .gradle/caches .gradle/wrapper .dotnet/tools .nuget/packages
  miniconda3 anaconda3 miniforge3 micromamba .virtualenvs .local/bin .local/lib .local/pipx .local/share/uv/python
  .local/share/uv/tools .local/share/mise .local/share/fnm .local/share/pnpm .local/share/virtualenvs
  .cache/pypoetry/virtualenvs .cache/node .tool-versions`.split(/\s+/);
const SYSTEM_SECRETS = ['/etc/shadow', '/etc/gshadow', '/etc/ssh', '/etc/ssl/private'];
const SECRET_VARIABLE =
  /KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)|CREDENTIAL|AUTH(?!OR)|COOKIE|_PAT$|DBUS|DOCKER_HOST|KUBECONFIG/i;
const MAX_ENTRIES = 500_000;

export async function boundariesOf(
  project: string,
  scratch: string,
  ownFolders: string[],
  extra: string[],
): Promise<Boundaries> {
  const homes = existing([os.homedir(), os.userInfo().homedir]).filter((home) => home !== path.dirname(home));
  if (homes.some((home) => contains(project, home)))
    throw new Failure('the project holds your home folder, and so your credentials');
  const top = repositoryOf(project);
  // A project below the top of its repository needs the rest of that, unless the repository is of dotfiles.
  const tree = top && !homes.some((home) => contains(top, home)) ? top : project;
  const gitFolder = tree === top ? await sharedGitFolder(tree) : undefined;
  const programs = programFolders();
  const beside = programs.flatMap((folder) =>
    ['lib', 'libexec', 'include'].map((name) => path.join(folder, '..', name)),
  );
  const toolchains = homes.flatMap((home) => TOOLCHAINS.map((name) => path.join(home, name)));
  const readable = existing([...toolchains, ...programs, ...beside, ...extra, tree, gitFolder ?? tree]);
  const { gitFiles, secretFiles } = survey(tree);
  return {
    project,
    folder: project,
    scratch,
    homes,
    readable: readable.filter((folder) => !contains(project, folder) && !homes.some((home) => contains(folder, home))),
    readOnly: existing(gitFiles).filter((file) => contains(project, file)),
    secrets: existing([...secretFiles, ...ownFolders, ...SYSTEM_SECRETS]).filter((file) => !contains(file, project)),
  };
}

/** Without what looks like a credential, and with caches in a folder that can be written. */
export function confinedEnvironment(temporary: string): Launch['env'] {
  const secrets = Object.entries(process.env).filter(
    ([name, value = '']) => SECRET_VARIABLE.test(name) || /:\/\/[^/\s]*:[^/\s]*@/.test(value),
  );
  const caches = {
    TMPDIR: temporary,
    XDG_CACHE_HOME: `${temporary}/cache`,
    npm_config_cache: `${temporary}/cache/npm`,
  };
  return {
    ...Object.fromEntries(secrets.map(([name]) => [name, undefined])),
    ...caches,
    npm_config_update_notifier: 'false',
  };
}

/** Of a linked work tree. The repository has to know of it, as a `.git` file could name any other. */
async function sharedGitFolder(tree: string): Promise<string | undefined> {
  if (!fs.statSync(path.join(tree, '.git')).isFile()) return undefined;
  const git = new Git(tree);
  const isKnown = (await git.ask('worktree', 'list', '--porcelain'))?.split('\n').includes(`worktree ${tree}`);
  return isKnown ? git.ask('rev-parse', '--path-format=absolute', '--git-common-dir') : undefined;
}

function existing(paths: string[]): string[] {
  return [...new Set(paths.filter((one) => fs.existsSync(one)).map((one) => fs.realpathSync(one)))];
}

function survey(root: string) {
  const found = { gitFiles: [] as string[], secretFiles: [] as string[] };
  const folders = [root];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of readableEntries(folder)) {
      const file = `${folder}/${entry.name}`;
      if (++entries > MAX_ENTRIES) throw new Failure('the project has over 500,000 files to look through for secrets');
      if (entry.name === '.git') found.gitFiles.push(file);
      // An environment's own certificates are no secret, and it cannot work without them.
      else if (entry.isDirectory() && !SKIPPED_FOLDERS.includes(entry.name) && entry.name !== 'site-packages')
        folders.push(file);
      else if (hasSecretName(entry.name) && fs.statSync(file, { throwIfNoEntry: false })?.isFile())
        found.secretFiles.push(file);
    }
  }
  return found;
}

function readableEntries(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // The command cannot list it either.
    return [];
  }
}
