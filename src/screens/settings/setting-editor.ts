// The dialogs that change one setting.
import { Failure } from '../../services/errors.ts';
import type { Scope, SettingEntry, Settings } from '../../services/settings/settings.ts';
import { parseSetting, requireSetting, shownValue } from '../../services/settings/values.ts';
import { askForm } from '../widgets/form.tsx';
import { pick } from '../widgets/picker.tsx';
import { bindingProblem, commandById, commands } from '../workspace/keymap.ts';
import type { Host } from '../workspace/pane.ts';

const LATER: [RegExp, string][] = [
  [/^(hindsight\.|embeddingModel|warmUp)/, 'from the next start'],
  [/^(maxSteps|tools|systemPrompt|autoContext|skillJudge|web\.|memory\.enabled)/, 'to new conversations'],
];

export class SettingEditor {
  constructor(
    private readonly settings: Settings,
    private readonly apply: (key: string) => void,
    private readonly host: Host,
  ) {}

  async edit({ key, value, source }: SettingEntry): Promise<void> {
    const setting = requireSetting(key);
    const { choices, takes } = setting;
    const initial = value === undefined ? undefined : shownValue(value);
    await askForm(this.host.display, {
      title: key,
      fields: [
        { name: 'value', label: 'Value', initial, choices, help: choices ? '' : `It takes ${takes}. Empty unsets it.` },
        {
          name: 'scope',
          label: 'Where',
          initial: source === 'project' ? source : 'global',
          choices: ['global', 'project'],
        },
      ],
      accept: ({ value: typed, scope }) =>
        this.save(key, typed ? parseSetting(setting, typed, key) : undefined, scope as Scope),
    });
  }

  /** Takes away the value that applies, which uncovers the one below. */
  reset({ key, source }: SettingEntry): void {
    if (source === 'default') this.host.toast(`${key} is not set.`);
    else this.save(key, undefined, source);
  }

  async bindKey(): Promise<void> {
    const choices = commands().map(({ id, title }) => ({ label: title, detail: id, value: id }));
    const id = await pick(this.host.display, 'Bind a key to', choices);
    if (id) await this.edit({ ...this.settings.entry(`keys.${id}`), value: commandById(id).key });
  }

  /** A value that oaw cannot work with, such as a shell that is not installed, is taken back. */
  private save(key: string, value: unknown, scope: Scope): void {
    const problem =
      key.startsWith('keys.') && typeof value === 'string' && bindingProblem(key.slice('keys.'.length), value);
    if (problem) throw new Failure(problem);
    const before = this.settings.layers(key)[scope];
    this.settings.set(key, value, scope);
    try {
      this.apply(key);
    } catch (error) {
      this.settings.set(key, before, scope);
      throw error;
    }
    const isHidden = scope === 'global' && this.settings.entry(key).source === 'project';
    const when = LATER.find(([pattern]) => pattern.test(key))?.[1];
    const note = isHidden ? " This project's own value still applies here." : when ? ` It applies ${when}.` : '';
    this.host.toast(`Saved.${note}`);
  }
}
