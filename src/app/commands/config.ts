import { MODEL_SETTINGS } from '../../services/settings/schema.ts';
import { listedValue, parseSetting, requireSetting, shownValue } from '../../services/settings/values.ts';
import { type Options, settingOverrides } from '../options.ts';
import { openProject, settingsIn } from '../project.ts';
import { print, printError, printJson, printList } from '../stdio.ts';

export function listSettings(options: Options): void {
  const { json } = options;
  const settings = settingsIn(options.directory);
  const overrides = settingOverrides(options, settings);
  const entries = settings.entries().map(({ key, value = null, source }) => {
    const override = overrides.get(key);
    return {
      key,
      value: listedValue(key, value),
      source,
      override: override && { ...override, value: listedValue(key, override.value) },
      description: requireSetting(key).about,
    };
  });
  printList(entries, json, ({ key, override, description, ...stored }) => {
    const { value, source } = override ?? stored;
    return [key, shownValue(value ?? '-'), source, description];
  });
  if (!json)
    printError(`\nFor one model, set models.NAME.KEY, with KEY one of: ${Object.keys(MODEL_SETTINGS).join(', ')}`);
}

export function getSetting(key: string, { directory, json }: Options): void {
  const { value } = settingsIn(directory).entry(key);
  if (json) printJson(value ?? null);
  else if (value !== undefined) print(shownValue(value));
}

export async function setSetting(
  key: string,
  typed: string | undefined,
  scope: { project?: boolean },
  options: Options,
): Promise<void> {
  const value = typed === undefined ? undefined : parseSetting(requireSetting(key), typed, key);
  if (value && key.startsWith('permissions.')) (await import('./permissions.ts')).checkRules(value as string[]);
  const settings = scope.project ? openProject(options.directory).settings : settingsIn(options.directory);
  settings.set(key, value, scope.project ? 'project' : 'global');
  if (!scope.project && settings.layers(key).project !== undefined)
    printError("This project's own value still applies here. To change that one, add --project.");
}
