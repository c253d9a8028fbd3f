// A setting's value, between what a person types or reads and what oaw holds.
import { UsageFailure } from '../errors.ts';
import { maskedAddress } from '../http/address.ts';
import { findSetting, type Setting } from './schema.ts';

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
