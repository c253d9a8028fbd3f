import { type SignInRequest, signIn } from '../../services/auth/oauth.ts';
import { Failure, messageOf, UsageFailure } from '../../services/errors.ts';
import { endpointOf, shownUrl } from '../../services/http/address.ts';
import { checkCredential } from '../../services/models/key-check.ts';
import type { ModelChooser } from '../../services/models/model-chooser.ts';
import { quoted } from '../../services/text/quoting.ts';
import { createModelChooser } from '../models.ts';
import type { Options } from '../options.ts';
import { readPipedInput } from '../print/piped-input.ts';
import { settingsIn } from '../project.ts';
import { EXIT, interruptibly, printError, printList } from '../stdio.ts';

function chooserFor(options: Options) {
  return createModelChooser(settingsIn(options.directory), options);
}

export async function enterKey(options: Options): Promise<void> {
  const chooser = chooserFor(options);
  const { url } = chooser;
  const typed = process.stdin.isTTY ? await askMasked(`Key for ${shownUrl(url)}: `) : await readPipedInput(false);
  if (!typed.trim()) throw new UsageFailure('No key was given. Type it, or pipe it in. See also: oaw auth status');
  printError(await chooser.adoptKey(typed.trim()));
}

export async function signInToGateway(request: SignInRequest, options: Options): Promise<void> {
  const chooser = chooserFor(options);
  const { url, credentials } = chooser;
  const showCode = ({ address, code }: { address: string; code: string }) =>
    printError(`Open ${address} in a browser, on any device. Your code is ${code}.`);
  const signedIn = await interruptibly((signal) => signIn(request, showCode, signal));
  const record = JSON.stringify({ ...signedIn, command: signInCommand(request, chooser) });
  printError(`You are signed in to ${shownUrl(url)}. ${await credentials.store.write(url, 'sign-in', record)}`);
  if (!signedIn.refreshToken) printError('The issuer gave no refresh token, so you will have to sign in again.');
  await checkCredential(await chooser.server(), chooser.expectedName).catch((error) => {
    throw new Failure(`The gateway could not be used with it; it may need another --scope. ${messageOf(error)}`);
  });
}

/** It names the endpoint, or the next token would be filed under whichever is in use then. */
function signInCommand({ issuer, clientId, scope }: SignInRequest, { provider, url }: ModelChooser): string {
  const endpoint = ['--provider', provider, '--base-url', shownUrl(url)];
  return `oaw auth sign-in ${quoted(['--issuer', issuer, '--client-id', clientId, '--scope', scope, ...endpoint])}`;
}

export function listCredentials(options: Options): void {
  const { store, given } = chooserFor(options).credentials;
  const fromEnvironment = given.map(({ url, variable }) => ({
    endpoint: endpointOf(url),
    kind: 'key',
    place: variable,
  }));
  const listed = [...fromEnvironment, ...store.list()];
  printList(listed, options.json, ({ endpoint, kind, place }) => [endpoint, kind, place], 'No key is kept.');
}

export async function removeCredential(options: Options): Promise<void> {
  const { url, credentials } = chooserFor(options);
  const kept = credentials.store.find(url);
  if (!kept) throw new Failure(`No key is kept for ${endpointOf(url)}.`);
  await credentials.store.remove(kept);
  printError(`Removed the ${kept.kind} for ${kept.endpoint}.`);
}

async function askMasked(prompt: string): Promise<string> {
  process.stdin.setRawMode(true).setEncoding('utf8');
  process.stderr.write(prompt);
  let typed = '';
  try {
    for await (const chunk of process.stdin.iterator({ destroyOnReturn: false })) {
      for (const character of chunk.replace(/\x1b\[[\d;]*[~A-Z]/g, '')) {
        if (character === '\x03') process.exit(EXIT.interrupted);
        if ('\r\n\x04'.includes(character)) return typed;
        const erases = character === '\x7f' || character === '\b';
        process.stderr.write(erases ? '\b \b'.repeat(Math.min(1, typed.length)) : '*');
        typed = erases ? typed.slice(0, -1) : typed + character;
      }
    }
    return typed;
  } finally {
    process.stdin.setRawMode(false).unref();
    process.stderr.write('\n');
  }
}
