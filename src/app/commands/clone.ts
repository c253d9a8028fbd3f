// `oaw clone`.
import { Failure } from '../../services/errors.ts';
import { typedPath } from '../../services/files/paths.ts';
import { cloneTransfer } from '../../services/git/clone.ts';
import { ANY_USER, isHttp, SignInFailure } from '../../services/git/credentials.ts';
import { runTransfer, runTransferAttached } from '../../services/git/transfer.ts';
import type { Options } from '../options.ts';
import { openClone } from '../project.ts';
import { EXIT, interruption, ProgressLine, print, printError, printJson } from '../stdio.ts';

interface CloneOptions {
  branch?: string;
  sshKey?: string;
  user?: string;
}

/** Gives the exit status. */
export async function runClone(url: string, folder = '.', own: CloneOptions, options: Options): Promise<number> {
  const transfer = cloneTransfer({ url, branch: own.branch, parent: typedPath(folder, options.directory) });
  const secret = isHttp(transfer.url) && process.env.OAW_GIT_TOKEN?.trim();
  const credentials = {
    sshKey: own.sshKey && typedPath(own.sshKey),
    token: secret ? { user: own.user ?? (new URL(transfer.url).username || ANY_USER), secret } : undefined,
  };
  const signal = interruption();
  const progress = new ProgressLine();
  try {
    await runTransfer(transfer, credentials, signal, ({ stage, fraction }) =>
      progress.show(`${stage} ${Math.round(fraction * 100)}%`),
    );
  } catch (error) {
    if (signal.aborted) return EXIT.interrupted;
    if (!(error instanceof SignInFailure)) throw error;
    const advice = isHttp(transfer.url)
      ? 'Set OAW_GIT_TOKEN, and --user if the server needs one.'
      : 'Name a key with --ssh-key, or connect once with ssh.';
    if (!process.stdin.isTTY || secret || transfer.token) throw new Failure(`${error.message}\n${advice}`);
    runTransferAttached(transfer, credentials);
  } finally {
    progress.clear();
  }
  const { id, name, path } = await openClone(transfer.target);
  if (options.json) printJson({ id, name, path }, 2);
  else print(path);
  if (process.stderr.isTTY) printError('Open it by running oaw in that folder.');
  return EXIT.done;
}
