// Constructs the choice of server, model and key from the command line and the environment.
import { Credentials, type GivenKey } from '../services/auth/credentials.ts';
import { KeyStore } from '../services/auth/key-store.ts';
import { ModelChooser } from '../services/models/model-chooser.ts';
import { urlFor } from '../services/models/servers.ts';
import { oawFolders } from '../services/settings/folders.ts';
import type { Settings } from '../services/settings/settings.ts';
import { modelOverrides, type Options, variable } from './options.ts';

const VENDORS = [
  ['ANTHROPIC', 'https://api.anthropic.com'],
  ['OPENAI', 'https://api.openai.com'],
] as const;

let credentials: Credentials | undefined;

/** The first chooser settles what the environment's keys are for, so that no later choice can send one elsewhere. */
export function createModelChooser(settings: Settings, options: Options): ModelChooser {
  const overrides = modelOverrides(options);
  if (!credentials) {
    credentials = new Credentials(new KeyStore(oawFolders()), []);
    credentials.given.push(...givenKeys(new ModelChooser(settings, credentials, overrides), overrides.baseUrl));
  }
  return new ModelChooser(settings, credentials, overrides);
}

function givenKeys(start: ModelChooser, namedUrl: string | undefined): GivenKey[] {
  const given = (name: string, urlOf: () => string | undefined) => {
    const key = variable(name);
    const url = key && attempt(urlOf);
    return key && url ? [{ variable: name, key, url }] : [];
  };
  const ownUrl = () => {
    const beside = variable('OAW_BASE_URL');
    if (beside) return urlFor(start.provider, beside);
    // With no address beside it, it is not for the usual Ollama, nor for an endpoint that has a key of its own.
    if (namedUrl) return start.url;
    return start.provider === 'ollama' || (start.profile && start.credentials.store.find(start.url))
      ? undefined
      : start.url;
  };
  const ofVendors = VENDORS.flatMap(([vendor, home]) =>
    given(`${vendor}_API_KEY`, () => urlFor('openai', variable(`${vendor}_BASE_URL`) ?? home)),
  );
  return [...given('OAW_API_KEY', ownUrl), ...ofVendors];
}

/** An address that is missing or wrong is reported by whatever needs it. */
function attempt(urlOf: () => string | undefined): string | undefined {
  try {
    return urlOf();
  } catch {
    return undefined;
  }
}
