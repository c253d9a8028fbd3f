import { editExternally } from '../../services/desktop/desktop.ts';
import { messageOf } from '../../services/errors.ts';
import { MODEL_SETTINGS, modelKey } from '../../services/settings/schema.ts';
import type { SettingEntry } from '../../services/settings/settings.ts';
import { listedValue, requireSetting, shownValue } from '../../services/settings/values.ts';
import { rank } from '../../services/text/rank.ts';
import type { Picture } from '../terminal/canvas.tsx';
import type { Point } from '../terminal/grid.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { type Line, label, span, spread, truncate } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { factLines, noteLines } from '../widgets/fact-lines.ts';
import { FilteredList } from '../widgets/filtered-list.ts';
import { ListWithDetails } from '../widgets/list-with-details.ts';
import { pick } from '../widgets/picker.tsx';
import { editPermissions } from '../workspace/chat/permissions-dialog.ts';
import type { Handlers, Scope } from '../workspace/commands.ts';
import { hintFor } from '../workspace/keymap.ts';
import type { OpenedProject } from '../workspace/opened-project.ts';
import type { Host, View } from '../workspace/pane.ts';
import { SettingEditor } from './setting-editor.ts';

/** Every setting, with its value and where that comes from. */
export class SettingsView implements View {
  readonly handlers: Handlers<'settings'> = {
    editSetting: () => this.onKey({ name: 'enter' }),
    filterSettings: () => this.list.startFilter(),
    resetSetting: () => this.change((editor) => this.list.selected && editor.reset(this.list.selected)),
    editPolicies: () => this.change(() => this.editPolicies()),
    settingsKey: () => this.host.run('enterKey'),
    bindKey: () => this.change((editor) => editor.bindKey()),
    editSettingsFile: () => this.change(() => this.editFile()),
  };
  private readonly list = new FilteredList<SettingEntry>({
    rows: (filter) => rank(filter, this.entries, ({ key }) => key),
    draw: (entry, width) => this.draw(entry, width),
    activate: (entry) =>
      this.change((editor) => (entry.key.startsWith('permissions.') ? this.editPolicies() : editor.edit(entry))),
    empty: () => '',
  });
  private readonly layout = new ListWithDetails(0.55);
  private entries: SettingEntry[] = [];
  private mistake?: string;

  constructor(
    private readonly project: OpenedProject,
    private readonly apply: (key: string) => void,
    private readonly host: Host,
  ) {}

  refresh(): void {
    const { settings, chooser } = this.project;
    const selected = this.list.selected?.key;
    try {
      settings.reload();
      this.mistake = undefined;
    } catch (error) {
      this.mistake = `${messageOf(error)} Press ${hintFor('editSettingsFile')} to edit it.`;
    }
    const model = chooser.expectedName;
    const names = Object.keys(MODEL_SETTINGS) as (keyof typeof MODEL_SETTINGS)[];
    const ofModel = model ? names.map((name) => modelKey(model, name)) : [];
    const keys = new Set([...settings.entries().map(({ key }) => key), ...ofModel]);
    this.entries = [...keys].map((key) => settings.entry(key));
    this.list.select(({ key }) => key === selected);
  }

  scopes(): Scope[] {
    return this.list.isTyping ? [] : ['settings'];
  }

  onKey(key: Key): unknown {
    return this.list.onKey(key);
  }

  onMouse(action: string, at: Point): unknown {
    return this.layout.isInList(at) && this.list.onMouse(action, at.y);
  }

  paint(width: number, height: number): Picture {
    return this.layout.paint(width, height, {
      rows: this.entries.length,
      list: (...size) => this.list.paint(...size, true),
      details: (room) => [...(this.mistake ? noteLines(this.mistake, room, theme.danger) : []), ...this.details(room)],
    });
  }

  private draw({ key, value, source }: SettingEntry, width: number): Line {
    const override = this.project.overrides().get(key);
    const column = Math.floor(width * 0.4);
    const style = override || source !== 'default' ? theme.accent : theme.faint;
    const shown = label(
      shownValue(listedValue(key, override?.value ?? value) ?? '-'),
      style === theme.faint ? theme.plain : style,
    );
    const left = [...spread([label(` ${key}`)], [], column), span(' '), shown];
    return spread(left, truncate([span(`${override?.source ?? source} `, style)], column), width);
  }

  private details(width: number): Line[] {
    const key = this.list.selected?.key;
    if (!key) return [];
    const { about, takes, fallback } = requireSetting(key);
    const override = this.project.overrides().get(key);
    const shown = (value: unknown) => (value === undefined ? 'not set' : shownValue(listedValue(key, value)));
    const { global, project } = this.project.settings.layers(key);
    return [
      ...noteLines(`${about}.`, width, theme.strong),
      ...factLines(
        [
          ['Takes', takes],
          ['This run', override && `${shown(override.value)}, from ${override.source}`],
          ['Project', shown(project)],
          ['Global', shown(global)],
          ['Default', fallback !== undefined && shown(fallback)],
        ],
        width,
      ),
    ];
  }

  private async change(work: (editor: SettingEditor) => unknown): Promise<void> {
    try {
      await work(new SettingEditor(this.project.settings, this.apply, this.host));
    } finally {
      this.refresh();
    }
  }

  private editPolicies(): Promise<void> {
    return editPermissions(this.host.display, this.project.conversations.permissions);
  }

  private async editFile(): Promise<void> {
    const { display } = this.host;
    const choices = Object.entries(this.project.settings.files).map(([scope, file = '']) => ({
      label: scope,
      detail: file,
      value: file,
    }));
    const file = await pick(display, 'Edit a settings file', choices);
    if (!file) return;
    await display.terminal.lend(() => editExternally(file, this.project.path));
    this.apply('');
  }
}
