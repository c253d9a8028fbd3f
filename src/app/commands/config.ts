import { MODEL_SETTINGS } from '../../services/settings/schema.ts';
import { parseSetting, requireSetting } from '../../services/settings/settings.ts';
import type { Options } from '../options.ts';
import { openProject, settingsIn } from '../project.ts';
import { print, printError, printJson, printList } from '../stdio.ts';

export function listSettings({ directory, json }: Options): void {
  const entries = settingsIn(directory)
    .entries()
    .map((entry) => ({ ...entry, value: entry.value ?? null, description: requireSetting(entry.key).about }));
  printList(entries, json, ({ key, value, source, description }) => [key, shown(value ?? '-'), source, description]);
  if (!json)
    printError(`\nFor one model, set models.NAME.KEY, with KEY one of: ${Object.keys(MODEL_SETTINGS).join(', ')}`);
}

export function getSetting(key: string, { directory, json }: Options): void {
  const { value } = settingsIn(directory).entry(key);
  if (json) printJson(value ?? null);
  else if (value !== undefined) print(shown(value));
}

export function setSetting(
  key: string,
  typed: string | undefined,
  scope: { project?: boolean },
  options: Options,
): void {
  const value = typed === undefined ? undefined : parseSetting(requireSetting(key), typed, key);
  const settings = scope.project ? openProject(options.directory).settings : settingsIn(options.directory);
  settings.set(key, value, scope.project ? 'project' : 'global');
}

/** As `set` takes it. */
function shown(value: unknown): string {
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}
