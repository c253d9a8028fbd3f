import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { whileLocked } from '../store/lock.ts';
import { type Folders, projectFolders } from './folders.ts';
import {
  MODEL_SETTINGS,
  type ModelSettings,
  modelKey,
  SETTINGS,
  type SettingKey,
  type SettingValue,
} from './schema.ts';
import { loadSettingsFile, type Values, writeSetting } from './settings-file.ts';
import { requireSetting } from './values.ts';

export type Scope = 'global' | 'project';

export interface SettingEntry {
  key: string;
  value: unknown;
  source: Scope | 'default';
}

/** A value that the command line or the environment gives, for this run. */
export interface Override {
  value: unknown;
  /** The option or variable. */
  source: string;
}

/** The user's settings, overlaid by those of one project. Both files lie outside the project. */
export class Settings {
  readonly files: { global: string; project?: string };
  private isChanging = false;
  private loaded?: Record<Scope, Values>;

  constructor(folders: Folders, projectId?: string) {
    this.files = {
      global: path.join(folders.config, 'settings.json'),
      project: projectId && path.join(projectFolders(folders, projectId).data, 'settings.json'),
    };
  }

  get<Key extends SettingKey>(key: Key): SettingValue<Key> {
    return this.entry(key).value as SettingValue<Key>;
  }

  /** What one of the two files says. */
  inScope<Key extends SettingKey>(key: Key, scope: Scope): SettingValue<Key> | undefined {
    return this.layers(key)[scope] as SettingValue<Key> | undefined;
  }

  layers(key: string): Record<Scope, unknown> {
    const { global, project } = this.values();
    return { global: global[key], project: project[key] };
  }

  /** Reads the files again. When one has a mistake this throws, and the values stay as they were. */
  reload(): Record<Scope, Values> {
    this.loaded = { global: loadSettingsFile(this.files.global), project: loadSettingsFile(this.files.project) };
    return this.loaded;
  }

  forModel(model: string): ModelSettings {
    const keys = Object.keys(MODEL_SETTINGS) as (keyof ModelSettings)[];
    return Object.fromEntries(keys.map((key) => [key, this.entry(modelKey(model, key)).value]));
  }

  entry(key: string): SettingEntry {
    const { fallback } = requireSetting(key);
    const values = this.values();
    const source = (['project', 'global'] as const).find((scope) => key in values[scope]);
    return source ? { key, value: values[source][key], source } : { key, value: fallback, source: 'default' };
  }

  entries(): SettingEntry[] {
    const { global, project } = this.values();
    return Object.keys({ ...SETTINGS, ...global, ...project }).map((key) => this.entry(key));
  }

  /** Each `PREFIX.NAME` that is set, as its name and its value. */
  named(prefix: string): [name: string, value: unknown][] {
    const own = this.entries().filter(({ key }) => key.startsWith(`${prefix}.`));
    return own.map(({ key, value }) => [key.slice(prefix.length + 1), value]);
  }

  /** The settings under `PREFIX.NAME`, by name and then by the rest of their keys. */
  groups(prefix: string): Map<string, Values> {
    const { global, project } = this.values();
    const groups = new Map<string, Values>();
    for (const [key, value] of Object.entries({ ...global, ...project })) {
      const [first, name = '', ...rest] = key.split('.');
      if (first === prefix) groups.set(name, { ...groups.get(name), [rest.join('.')]: value });
    }
    return groups;
  }

  /** Writes one value; `undefined` removes it. */
  set(key: string, value: unknown, scope: Scope): void {
    const values = this.changing(scope, (file) => writeSetting(file, key, value));
    if (this.loaded) this.loaded[scope] = values;
  }

  /** No other oaw writes the scope's file between what `work` reads and what it sets. */
  changing<Result>(scope: Scope, work: (file: string) => Result): Result {
    const file = this.files[scope];
    if (!file) throw new Failure('This folder is not a project yet.');
    if (this.isChanging) return work(file);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    this.isChanging = true;
    try {
      return whileLocked(`${file}.lock`, () => work(file));
    } finally {
      this.isChanging = false;
    }
  }

  /** Keeps a choice for next time, in the file that decides it now. */
  remember(key: string, value: unknown): void {
    const current = this.entry(key);
    if (current.value !== value) this.set(key, value, current.source === 'project' ? 'project' : 'global');
  }

  private values(): Record<Scope, Values> {
    return this.loaded ?? this.reload();
  }
}
