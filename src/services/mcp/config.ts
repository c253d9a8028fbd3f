// The MCP servers that the settings and a project's .mcp.json name.
import path from 'node:path';
import { Failure } from '../errors.ts';
import { isRecord } from '../records.ts';
import { readJsonObject } from '../settings/json-file.ts';
import { findSetting } from '../settings/schema.ts';
import type { Settings } from '../settings/settings.ts';
import { flatten } from '../settings/settings-file.ts';
import { parseSetting } from '../settings/values.ts';
import type { Trustable } from '../trust/trust.ts';

export interface McpConfig {
  name: string;
  command?: string;
  args: string[];
  env: Record<string, string>;
  url?: string;
  headers: Record<string, string>;
  type?: string;
}

type Fields = Record<string, unknown>;

const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

export function configsInSettings(settings: Settings): McpConfig[] {
  return [...settings.groups('mcpServers')].flatMap(([name, fields]) => configOf(name, fields));
}

/** Fields that only other agents know are passed over. */
export function configsInProject(root: string): { configs: McpConfig[]; trustables: Trustable[] } {
  const { mcpServers = {} } = readJsonObject(path.join(root, '.mcp.json'));
  if (!isRecord(mcpServers) || !Object.values(mcpServers).every(isRecord))
    throw new Failure('In .mcp.json, mcpServers must hold an object for each server.');
  const configs = Object.entries(mcpServers).flatMap(([name, written]) => {
    const fields = Object.entries(flatten(written as Fields)).flatMap(([key, value]) => {
      const setting = findSetting(`mcpServers.any.${key}`);
      const given = value === 'streamable-http' ? 'http' : value;
      return setting ? [[key, parseSetting(setting, given, `In .mcp.json, ${name}.${key}`)]] : [];
    });
    return configOf(name, Object.fromEntries(fields));
  });
  const lines = configs.flatMap(linesOf);
  return { configs, trustables: configs.length ? [{ name: 'The MCP servers of .mcp.json', lines }] : [] };
}

/** A name that can start a tool's. */
export function serverName(written: string): string {
  return written.replace(/[^a-z\d-]+/gi, '_').replace(/^_|_$/g, '') || 'mcp';
}

/** With each `${NAME}` or `${NAME:-default}` filled in from the environment. */
export function expanded({ name, type, ...rest }: McpConfig): McpConfig {
  const fill = (text: string) =>
    text.replace(VARIABLE, (_, variable: string, fallback?: string) => {
      const value = process.env[variable] || fallback;
      if (value === undefined) throw new Failure(`It needs the variable ${variable}.`);
      return value;
    });
  return {
    name,
    type,
    ...JSON.parse(JSON.stringify(rest), (_, value) => (typeof value === 'string' ? fill(value) : value)),
  };
}

function configOf(name: string, fields: Fields): McpConfig[] {
  const under = (prefix: string) =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) =>
        key.startsWith(prefix) ? [[key.slice(prefix.length), String(value)]] : [],
      ),
    );
  const { command, url, type } = fields as Partial<McpConfig>;
  const args = ((fields.args ?? []) as unknown[]).map(String);
  const config = { name: serverName(name), command, args, env: under('env.'), url, headers: under('headers.'), type };
  return fields.disabled ? [] : [config];
}

/** All of it, as a variable or a header can decide what runs, or carry a secret away. */
function linesOf({ name, command, args, env, url, headers, type }: McpConfig): string[] {
  const pairs = Object.entries({ ...env }).concat(Object.entries(headers));
  const start = [type, url, ...(command ? [JSON.stringify([command, ...args])] : [])].filter(Boolean).join(' ');
  return [`${name}: ${start}`, ...pairs.map(([key, value]) => `  ${key} = ${value}`)];
}
