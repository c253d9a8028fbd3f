// Git's settings as it lists them. A repository's own are kept while their file is the same, which spares a process.
import fs from 'node:fs';
import path from 'node:path';

export interface GitSetting {
  scope: string;
  origin: string;
  key: string;
  value: string;
}

/** With these, other files have a say. */
const LEADS_ELSEWHERE = /^(include|extensions\.worktreeconfig)/;

const known = new Map<string, { text: string; settings: GitSetting[] }>();

export function parseSettings(output: string): GitSetting[] {
  const records = [...output.matchAll(/([^\0]*)\0([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)];
  return records.map(([, scope = '', origin = '', key = '', value = '']) => ({ scope, origin, key, value }));
}

export function isOwn({ scope }: GitSetting): boolean {
  return scope === 'local' || scope === 'worktree';
}

export function ownConfigText(folder: string): string | undefined {
  const [file, other] = [path.join(folder, '.git', 'config'), path.join(folder, '.git', 'commondir')];
  const isUsual = fs.existsSync(file) && fs.statSync(file).isFile() && !fs.existsSync(other);
  return isUsual ? fs.readFileSync(file, 'latin1') : undefined;
}

/** `text` is what the file held before Git was asked. */
export function rememberOwnSettings(folder: string, text: string | undefined, all: GitSetting[]): void {
  const settings = all.filter(isOwn);
  const isWhole = settings.every(({ origin, key }) => origin === 'file:.git/config' && !LEADS_ELSEWHERE.test(key));
  if (text !== undefined && settings.length && isWhole) known.set(folder, { text, settings });
  else known.delete(folder);
}

export function knownOwnSettings(folder: string): GitSetting[] | undefined {
  const entry = known.get(folder);
  return entry && entry.text === ownConfigText(folder) ? entry.settings : undefined;
}
