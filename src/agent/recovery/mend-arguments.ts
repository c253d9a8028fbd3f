import type { ParameterSchema, ToolSchema } from '../../services/models/types.ts';
import { isRecord } from '../../services/records.ts';
import { quoted, quotedWords } from '../../services/text/quoting.ts';
import { findParameterName } from './aliases.ts';
import { CutOff } from './cursor.ts';
import { parseLiteral } from './literal.ts';

export interface Mended {
  args: Record<string, unknown>;
  problems: string[];
}

/** Other agents' parameters that change nothing about what a call does. */
const HARMLESS = /^(description|explanation|reason|instructions?|timeout(_?ms)?|encoding|overwrite|language)$/i;

export const CUT_OFF_ARGUMENTS = 'its arguments were cut off, so send smaller pieces';

/**
 * Renames and converts arguments to fit a tool's schema. An unknown argument may have been meant to limit
 * what the call does, so it is dropped only if `dropUnknown`.
 */
export function mendArguments(given: unknown, { name, parameters }: ToolSchema, dropUnknown: boolean): Mended {
  const names = Object.keys(parameters.properties);
  const args: Record<string, unknown> = {};
  const unknown: Record<string, unknown> = {};
  let fields: Record<string, unknown>;
  try {
    fields = asObject(given, names);
  } catch (error) {
    return { args, problems: [error instanceof CutOff ? CUT_OFF_ARGUMENTS : 'its arguments are not a JSON object'] };
  }

  for (const [key, value] of Object.entries(fields)) {
    if (value === null || value === undefined) continue;
    // Python-style calls may give arguments by position.
    const field = /^\d+$/.test(key) ? names[Number(key)] : findParameterName(key, names);
    const property = parameters.properties[field ?? ''];
    if (!field || !property) unknown[key] = value;
    else if (value === '' && !parameters.required?.includes(field)) continue;
    else if (!(field in args) || field === key) args[field] = coerce(field, value, property);
  }

  if (name === 'use_tool' && !args.arguments) return { args: { ...args, arguments: unknown }, problems: [] };
  const meaningful = Object.keys(unknown).filter((key) => unknown[key] && !HARMLESS.test(key));
  return { args, problems: dropUnknown ? [] : meaningful.map((key) => `there is no parameter ${key}`) };
}

export function asObject(given: unknown, names: string[]): Record<string, unknown> {
  if (given === undefined || given === null || given === '') return {};
  if (typeof given === 'string') return asObject(parseLiteral(given), names);
  if (!isRecord(given)) throw new TypeError('not an object');
  // The arguments wrapped once more, as `{"arguments": {…}}`.
  const [only, ...others] = Object.keys(given);
  const wrapped = only && !others.length && !names.includes('arguments') && findParameterName(only, ['arguments']);
  return wrapped && isRecord(given[only]) ? given[only] : given;
}

function coerce(field: string, value: unknown, property: ParameterSchema): unknown {
  if (property.type === 'string') {
    const text = asText(field, value);
    return property.enum && typeof text === 'string' ? text.trim().toLowerCase() : text;
  }
  if (field === 'args' && Array.isArray(value))
    return value.map((word) => (typeof word === 'number' ? String(word) : word));
  if (typeof value !== 'string') return value;
  if (property.type === 'array' && !value.trim().startsWith('[')) return asList(field, value);
  try {
    return parseLiteral(value) ?? undefined;
  } catch {
    return value;
  }
}

function asList(field: string, text: string): string[] {
  if (field === 'args') return quotedWords(text);
  return field === 'files' ? text.split(',').map((one) => one.trim()) : [text];
}

function asText(field: string, value: unknown): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (field === 'content' && isRecord(value)) return `${JSON.stringify(value, null, 2)}\n`;
  if (field !== 'command' || !Array.isArray(value) || value.some((word) => typeof word !== 'string')) return value;
  if (value.length === 1) return value[0];
  return quoted(value);
}
