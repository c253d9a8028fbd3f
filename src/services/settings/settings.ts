import fs from 'node:fs';
import path from 'node:path';
import { Failure, messageOf, UsageFailure } from '../errors.ts';
import { maskedAddress } from '../http/address.ts';
import { isRecord } from '../records.ts';
import { whileLocked } from '../store/lock.ts';
import { type Folders, projectFolders } from './folders.ts';
import { mistakeAt, readJsonObject, refuseRepeatedKeys, writeJsonObject } from './json-file.ts';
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
    this.loaded = { global: load(this.files.global), project: load(this.files.project) };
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

  /** Writes one value; `undefined` removes it. A file with a mistake is left alone, unless this key is one. */
  set(key: string, value: unknown, scope: Scope): void {
    this.changing(scope, (file) => {
      const stored = readSettingsFile(file);
      if (value !== undefined || !(key in stored)) requireSetting(key);
      const { values, mistakes } = checked(stored);
      if (!mistakes.has(key)) throwFirst(file, mistakes);
      writeJsonObject(file, { ...stored, [key]: value });
      if (value === undefined) delete values[key];
      else values[key] = value;
      if (this.loaded) this.loaded[scope] = values;
    });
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

/** Turns what a person typed into a setting's value. `label` is what the message calls the setting. */
export function parseSetting<Value>(setting: Setting<Value>, typed: unknown, label: string): Value {
  const value = interpret(setting, typed);
  if (value === undefined) throw new UsageFailure(`${label} takes ${setting.takes}, not ${JSON.stringify(typed)}.`);
  return value;
}

/** As `parseSetting` takes it. */
export function shownValue(value: unknown): string {
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}

/** For lists, which others may see. */
export function listedValue(key: string, value: unknown): unknown {
  if (typeof value === 'string' && /\.(baseUrl|url)$/.test(key)) return maskedAddress(value);
  return value !== undefined && requireSetting(key).isSecret ? '(hidden)' : value;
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
    const choice = setting.choices?.find((option) => option.toLowerCase() === word);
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

/** With dotted keys, and unchecked values. */
export function readSettingsFile(file: string): Values {
  const stored = readJsonObject(file);
  refuseRepeatedKeys(file);
  return flatten(stored);
}

function load(file?: string): Values {
  if (!file) return {};
  const { values, mistakes } = checked(readSettingsFile(file));
  throwFirst(file, mistakes);
  return values;
}

function throwFirst(file: string, mistakes: Map<string, string>): void {
  const [first] = mistakes;
  if (first) throw mistakeAt(file, ...first);
}

function checked(stored: Values): { values: Values; mistakes: Map<string, string> } {
  const values: Values = {};
  const mistakes = new Map<string, string>();
  for (const [key, value] of Object.entries(stored).filter(([, given]) => given !== null)) {
    try {
      values[key] = parseSetting(requireSetting(key), value, key);
    } catch (error) {
      mistakes.set(key, messageOf(error));
    }
  }
  return { values, mistakes };
}

/** People write `{"ollama": {"model": …}}` as readily as `{"ollama.model": …}`. */
export function flatten(values: Values, prefix = ''): Values {
  const entries = Object.entries(values).flatMap(([key, value]) =>
    isRecord(value) ? Object.entries(flatten(value, `${prefix}${key}.`)) : [[prefix + key, value]],
  );
  return Object.fromEntries(entries);
}
