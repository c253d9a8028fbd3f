import path from 'node:path';
import { Failure, UsageFailure } from '../errors.ts';
import { isRecord } from '../records.ts';
import type { Folders } from './folders.ts';
import { readJsonObject, writeJsonObject } from './json-file.ts';
import {
  findSetting,
  MODEL_SETTINGS,
  type ModelSettings,
  modelKey,
  SETTINGS,
  type Setting,
  type SettingKey,
  type SettingValue,
} from './schema.ts';

export type Scope = 'global' | 'project';
type Values = Record<string, unknown>;

export interface SettingEntry {
  key: string;
  value: unknown;
  source: Scope | 'default';
}

/** The user's settings, overlaid by those of one project. Both files lie outside the project. */
export class Settings {
  readonly files: { global: string; project?: string };
  private loaded?: Record<Scope, Values>;

  constructor(folders: Folders, projectId?: string) {
    this.files = {
      global: path.join(folders.config, 'settings.json'),
      project: projectId && path.join(folders.data, 'projects', projectId, 'settings.json'),
    };
  }

  get<Key extends SettingKey>(key: Key): SettingValue<Key> {
    return this.entry(key).value as SettingValue<Key>;
  }

  /** What one of the two files says. */
  inScope<Key extends SettingKey>(key: Key, scope: Scope): SettingValue<Key> | undefined {
    return this.values()[scope][key] as SettingValue<Key> | undefined;
  }

  /** Has the files read again when they are next needed. */
  reload(): void {
    this.loaded = undefined;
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

  /** Writes one value; `undefined` removes it. The rest of the file is not checked, so that this can mend it. */
  set(key: string, value: unknown, scope: Scope): void {
    const file = this.files[scope];
    if (!file) throw new Failure('This folder is not a project yet.');
    const stored = flatten(readJsonObject(file));
    if (value !== undefined || !(key in stored)) requireSetting(key);
    writeJsonObject(file, { ...stored, [key]: value });
    this.loaded = undefined;
  }

  /** Keeps a choice for next time, in the file that decides it now. */
  remember(key: string, value: unknown): void {
    const current = this.entry(key);
    if (current.value !== value) this.set(key, value, current.source === 'project' ? 'project' : 'global');
  }

  private values(): Record<Scope, Values> {
    this.loaded ??= { global: load(this.files.global), project: load(this.files.project) };
    return this.loaded;
  }
}

/** Turns what a person typed into a setting's value. `label` is what the message calls the setting. */
export function parseSetting<Value>(setting: Setting<Value>, typed: unknown, label: string): Value {
  const value = interpret(setting, typed);
  if (value === undefined) throw new UsageFailure(`${label} takes ${setting.takes}, not ${JSON.stringify(typed)}.`);
  return value;
}

export function requireSetting(key: string): Setting {
  const setting = findSetting(key);
  if (!setting) throw new UsageFailure(`There is no setting "${key}". See them all with: oaw config list`);
  return setting;
}

function interpret<Value>(setting: Setting<Value>, typed: unknown): Value | undefined {
  const readings = [typed];
  if (typeof typed === 'string' && typed.trim()) {
    const word = typed.trim().toLowerCase();
    const choice = setting.takes.split(', ').find((option) => option.toLowerCase() === word);
    readings.push(
      choice ?? word,
      Number(word),
      word === 'true' || word === 'false' ? word === 'true' : undefined,
      parsedList(typed),
    );
  }
  return readings.map((reading) => setting.type.safeParse(reading)).find((result) => result.success)?.data;
}

function parsedList(typed: string): unknown {
  try {
    return typed.trim().startsWith('[') ? JSON.parse(typed) : undefined;
  } catch {
    return undefined;
  }
}

function load(file?: string): Values {
  if (!file) return {};
  const entries = Object.entries(flatten(readJsonObject(file))).filter(([, value]) => value !== null);
  try {
    return Object.fromEntries(entries.map(([key, value]) => [key, parseSetting(requireSetting(key), value, key)]));
  } catch (error) {
    throw error instanceof UsageFailure ? new Failure(`In ${file}: ${error.message}`) : error;
  }
}

/** People write `{"ollama": {"model": …}}` as readily as `{"ollama.model": …}`. */
function flatten(values: Values, prefix = ''): Values {
  const entries = Object.entries(values).flatMap(([key, value]) =>
    isRecord(value) ? Object.entries(flatten(value, `${prefix}${key}.`)) : [[prefix + key, value]],
  );
  return Object.fromEntries(entries);
}
