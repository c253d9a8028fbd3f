import { UsageFailure } from '../errors.ts';
import type { Provider } from '../settings/schema.ts';
import type { Settings } from '../settings/settings.ts';
import { urlFor } from './servers.ts';

export interface Profile {
  name: string;
  provider: Provider;
  baseUrl: string;
  model?: string;
}

const FIELDS = ['provider', 'baseUrl', 'model'] as const;

/** Named endpoints. Each is the settings under `profiles.NAME`. */
export class Profiles {
  constructor(private readonly settings: Settings) {}

  list(): Profile[] {
    const listed = [...this.settings.groups('profiles')].filter(([, fields]) => fields.baseUrl);
    return listed.map(([name, fields]) => ({ name, provider: this.providerOf(name), ...fields }) as Profile);
  }

  providerOf(name: string): Provider {
    return (this.settings.groups('profiles').get(name)?.provider as Provider | undefined) ?? 'openai';
  }

  require(name: string): void {
    if (!this.list().some((profile) => profile.name === name))
      throw new UsageFailure(`There is no profile "${name}". List them with: oaw profiles`);
  }

  add(profile: Profile): void {
    if (!/^[\w-]+$/.test(profile.name)) throw new UsageFailure("A profile's name takes letters, digits, _ and -.");
    const values = { ...profile, baseUrl: urlFor(profile.provider, profile.baseUrl) };
    for (const field of FIELDS) this.settings.set(`profiles.${profile.name}.${field}`, values[field], 'global');
  }

  remove(name: string): void {
    this.require(name);
    if (this.settings.get('profile') === name) this.settings.remember('profile', undefined);
    for (const field of FIELDS) this.settings.remember(`profiles.${name}.${field}`, undefined);
  }
}
