// Reads, checks and writes one settings.json.
import { messageOf } from '../errors.ts';
import { isRecord } from '../records.ts';
import { mistakeAt, readWithoutRepeats, writeJsonObject } from './json-file.ts';
import { parseSetting, requireSetting } from './values.ts';

export type Values = Record<string, unknown>;

/** With dotted keys, and unchecked values. */
export function readSettingsFile(file: string): Values {
  return flatten(readWithoutRepeats(file));
}

/** Throws the first mistake. */
export function loadSettingsFile(file?: string): Values {
  if (!file) return {};
  const { values, mistakes } = checked(readSettingsFile(file));
  throwFirst(file, mistakes);
  return values;
}

/** Gives the values that the file then has. One with a mistake is left alone, unless this key is one. */
export function writeSetting(file: string, key: string, value: unknown): Values {
  const stored = readSettingsFile(file);
  if (value !== undefined || !(key in stored)) requireSetting(key);
  const { values, mistakes } = checked(stored);
  if (!mistakes.has(key)) throwFirst(file, mistakes);
  writeJsonObject(file, { ...stored, [key]: value });
  if (value === undefined) delete values[key];
  else values[key] = value;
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
