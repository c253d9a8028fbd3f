// Cloning, and signing in to a remote, on screen.
import { UsageFailure } from '../../services/errors.ts';
import { typedPath } from '../../services/files/paths.ts';
import { cloneTransfer } from '../../services/git/clone.ts';
import { ANY_USER, type Credentials, isHttp, SignInFailure, sshCommandFor } from '../../services/git/credentials.ts';
import { runTransfer, runTransferAttached, type Transfer } from '../../services/git/transfer.ts';
import type { Display } from '../terminal/display.ts';
import { askForm, type Field, type Values } from '../widgets/form.tsx';
import { withProgress } from '../widgets/progress.tsx';
import { plainLines, review } from '../widgets/review.tsx';

const WAYS = { system: "the system's credentials", key: 'an SSH key', token: 'a user name and token' };
const KEY_FIELDS: Field[] = [{ name: 'key', label: 'SSH key', initial: '~/.ssh/id_ed25519', help: 'The private key.' }];
const TOKEN_FIELDS: Field[] = [
  { name: 'user', label: 'User name', help: 'GitHub and GitLab need none.' },
  {
    name: 'token',
    label: 'Token',
    isSecret: true,
    help: "oaw does not keep it. Git's credential helper does, if you have one.",
  },
];

function credentialsIn({ key = '', user, token = '' }: Values, way: string | undefined): Credentials {
  if (way === WAYS.system) return {};
  if (way === WAYS.key) {
    sshCommandFor(typedPath(key));
    return { sshKey: typedPath(key) };
  }
  if (!token) throw new UsageFailure('The token is empty.');
  return { token: { user: user || ANY_USER, secret: token } };
}

/** Runs a transfer, and offers other ways to sign in for as long as it is refused. False when the user gave up. */
export async function transferOnScreen(
  display: Display,
  title: string,
  transfer: Transfer,
  first: Credentials = {},
): Promise<boolean> {
  for (let credentials: Credentials | undefined = first; credentials; ) {
    const tried: Credentials = credentials;
    try {
      return (
        (await withProgress(display, title, (signal, report) => runTransfer(transfer, tried, signal, report))) !==
        undefined
      );
    } catch (error) {
      if (!(error instanceof SignInFailure)) throw error;
      const [way, fields] = isHttp(transfer.url) ? [WAYS.token, TOKEN_FIELDS] : [WAYS.key, KEY_FIELDS];
      const choice = await review(display, {
        title: 'Signing in failed',
        lines: (width) => plainLines([error.message], width),
        entries: [
          { key: 's', label: `Sign in with ${way}`, value: 'form' },
          { key: 't', label: 'Leave the screen, for Git to ask on the terminal', value: 'terminal' },
        ],
      });
      if (choice === 'terminal')
        return display.terminal.lend(() => runTransferAttached(transfer, tried)).then(() => true);
      credentials = choice
        ? await askForm(display, { title: 'Sign in', fields, accept: (values) => credentialsIn(values, way) })
        : undefined;
    }
  }
  return false;
}

/** What was typed for a clone that failed, to be mended. */
let failedClone: Partial<Values> = {};

/** Gives the new folder, or undefined when the user gave up. */
export async function cloneOnScreen(display: Display, parent: string): Promise<string | undefined> {
  const onlyFor = (way: string, fields: Field[]) =>
    fields.map((field) => ({ ...field, isShown: (values: Values) => values.way === way }));
  const asked = await askForm(display, {
    title: 'Clone a repository',
    fields: [
      { name: 'url', label: 'URL', initial: failedClone.url, help: 'HTTPS or SSH.' },
      { name: 'branch', label: 'Branch', initial: failedClone.branch, help: "The default is the remote's own." },
      {
        name: 'parent',
        label: 'Folder',
        initial: failedClone.parent ?? parent,
        help: "If it is not empty, the repository's name is added.",
      },
      { name: 'way', label: 'Sign in with', choices: Object.values(WAYS) },
      ...onlyFor(WAYS.key, KEY_FIELDS),
      ...onlyFor(WAYS.token, TOKEN_FIELDS),
    ],
    accept: (values) => ({
      transfer: cloneTransfer({
        url: values.url ?? '',
        branch: values.branch,
        parent: typedPath(values.parent ?? '', parent),
      }),
      credentials: credentialsIn(values, values.way),
      place: { url: values.url, branch: values.branch, parent: values.parent },
    }),
  });
  if (!asked) return undefined;
  const { transfer, credentials } = asked;
  failedClone = asked.place;
  if (!(await transferOnScreen(display, `Cloning into ${transfer.target}`, transfer, credentials))) return undefined;
  failedClone = {};
  return transfer.target;
}
