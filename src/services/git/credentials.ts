// How Git signs in to a remote. A token goes into the environment of that one process, and nowhere else.
import fs from 'node:fs';
import { Failure, messageOf } from '../errors.ts';
import { isLoopback } from '../http/address.ts';
import { quoted } from '../text/quoting.ts';
import { type Git, GitFailure, type GitOptions } from './git.ts';

/** With neither, Git uses what the system has: its helpers, ssh's agent and keys. */
export interface Credentials {
  sshKey?: string;
  token?: { user: string; secret: string };
}

export class SignInFailure extends GitFailure {}

/** GitHub and GitLab take any name with a token. */
export const ANY_USER = 'oauth2';
const REFUSED =
  /Authentication failed|could not read (Username|Password)|Permission denied \(|Host key verification failed|returned error: 40[13]|Access denied/i;
const TOKEN_HELPER =
  '!f() { test "$1" = get && printf \'username=%s\\npassword=%s\\n\' "$OAW_GIT_USER" "$OAW_GIT_TOKEN"; }; f';
const TOKEN_AS_USER = /^(gh[pousr]_|github_pat_|glpat-)/;

export function isHttp(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** Takes a password or a token out of a URL. */
export function splitUrl(given: string): { url: string; token?: Credentials['token'] } {
  const [, scheme = '', name = '', password, rest = ''] =
    /^(\w+:\/\/)([^/:]*)(?::([^/]*))?@([^@]*|[^@/]*\/.*)$/s.exec(given) ?? [];
  if (password === undefined && !TOKEN_AS_USER.test(name)) return { url: given };
  const decoded = (text: string) =>
    new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? '';
  const isNameSecret = !password || TOKEN_AS_USER.test(name);
  const token = isNameSecret
    ? { user: ANY_USER, secret: decoded(name) }
    : { user: decoded(name) || ANY_USER, secret: decoded(password) };
  return { url: scheme + rest, token };
}

export function sshCommandFor(key: string, ssh = 'ssh'): string {
  if (!fs.statSync(key, { throwIfNoEntry: false })?.isFile()) throw new Failure(`There is no SSH key at ${key}.`);
  return `${ssh} -i ${quoted([key])} -o IdentitiesOnly=yes`;
}

/** Runs a command that contacts `url`. Git may ask nothing, so a refusal is a `SignInFailure`. */
export async function runSignedIn(
  git: Git,
  args: string[],
  url: string,
  { sshKey, token }: Credentials,
  options: GitOptions,
) {
  const settings = await git.config(/^(core\.sshcommand|credential\.(.*\.)?helper)$/s);
  const usual = process.env.GIT_SSH_COMMAND ?? settings.findLast(({ key }) => key === 'core.sshcommand')?.value;
  const ssh = sshKey ? sshCommandFor(sshKey, usual) : (usual ?? (process.env.GIT_SSH ? '' : 'ssh'));
  const env: Record<string, string> = { LANGUAGE: 'en', ...options.env };
  if (/\bssh(\.exe)?\b/.test(ssh)) env.GIT_SSH_COMMAND = `${ssh} -o BatchMode=yes`;

  const config: string[] = [];
  if (token) {
    const origin = originFor(url, token);
    // Ours answers first, and for that server alone. The user's own come after it, to keep the token if they wish.
    const helpers = settings.filter(({ key, value }) => key.startsWith('credential.') && value);
    config.push(
      'credential.helper=',
      `credential.${origin}.helper=${TOKEN_HELPER}`,
      ...helpers.map(({ key, value }) => `${key}=${value}`),
    );
    Object.assign(env, { OAW_GIT_USER: token.user, OAW_GIT_TOKEN: token.secret });
  }
  try {
    return await git.run([...config.flatMap((setting) => ['-c', setting]), ...args], { ...options, env });
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    const said = token ? messageOf(error).replaceAll(token.secret, '…') : messageOf(error);
    throw REFUSED.test(said) ? new SignInFailure(said) : new GitFailure(said);
  }
}

function originFor(url: string, token: { user: string; secret: string }): string {
  if (!isHttp(url) || !URL.canParse(url)) throw new Failure('A token needs an HTTPS address.');
  if (/^http:/i.test(url) && !isLoopback(url)) throw new Failure('A token is not sent over plain HTTP. Use HTTPS.');
  if (/[\r\n\0]/.test(token.user + token.secret))
    throw new Failure('The user name and the token must be one line each.');
  return new URL(url).origin;
}
