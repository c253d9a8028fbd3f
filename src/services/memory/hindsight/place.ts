import { Failure } from '../../errors.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Project } from '../../store/projects.ts';

export interface HindsightPlace {
  url: string;
  key?: string;
  bank: string;
}

/** Nobody else uses it, as it ends in the project's id. */
export function ownBank({ name, id }: Project): string {
  return `ws_${name
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .slice(0, 40)}_${id}`;
}

export function hindsightAddress(settings: Settings): string | undefined {
  return process.env.HINDSIGHT_API_URL?.trim() || settings.get('hindsight.baseUrl');
}

/** Undefined unless the user has named a server. */
export function hindsightPlace(project: Project, settings: Settings): HindsightPlace | undefined {
  const given = hindsightAddress(settings);
  if (!given) return undefined;
  const url = (given.includes('://') ? given : `http://${given}`).replace(/\/+$/, '');
  if (!/^https?:/.test(url) || !URL.canParse(url))
    throw new Failure("Hindsight's address is not an http or https URL.");
  // A global name would put every project into one bank.
  const bank = settings.inScope('hindsight.bank', 'project') ?? ownBank(project);
  return { url, key: process.env.HINDSIGHT_API_KEY?.trim() || undefined, bank };
}
