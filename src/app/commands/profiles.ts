import { UsageFailure } from '../../services/errors.ts';
import { maskedAddress, shownUrl } from '../../services/http/address.ts';
import { urlFor } from '../../services/models/servers.ts';
import { createModelChooser } from '../models.ts';
import type { Options } from '../options.ts';
import { settingsIn } from '../project.ts';
import { printError, printList } from '../stdio.ts';

function chooserFor(options: Options) {
  return createModelChooser(settingsIn(options.directory), options);
}

export function listProfiles(options: Options): void {
  const { profiles, profile: current } = chooserFor(options);
  printList(
    profiles
      .list()
      .map((profile) => ({ ...profile, baseUrl: maskedAddress(profile.baseUrl), current: profile.name === current })),
    options.json,
    (one) => [
      `${one.current ? '*' : ' '} ${one.name}`,
      one.provider,
      shownUrl(urlFor(one.provider, one.baseUrl)),
      one.model ?? '',
    ],
    'No profiles yet. Add one with: oaw profiles add NAME --provider KIND --base-url URL',
  );
}

export function addProfile(name: string, options: Options): void {
  const { provider = 'openai', baseUrl, model } = options;
  if (!baseUrl) throw new UsageFailure('A profile needs --base-url.');
  const { profiles } = chooserFor(options);
  const old = profiles.list().find((one) => one.name === name);
  profiles.add({ name, provider, baseUrl, model });
  if (old) printError(`It replaces the profile ${name} that led to ${maskedAddress(old.baseUrl)}.`);
}

export function useProfile(name: string | undefined, options: Options): void {
  chooserFor(options).useProfile(name);
}

export function removeProfile(name: string, options: Options): void {
  chooserFor(options).profiles.remove(name);
}
