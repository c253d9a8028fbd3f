import path from 'node:path';
import envPaths from 'env-paths';

export interface Folders {
  /** Settings, keys and the user's own prompts. */
  config: string;
  /** The database and the settings of each project. */
  data: string;
}

export function oawFolders(): Folders {
  const override = process.env.OAW_DATA_DIR;
  if (override) return { config: path.resolve(override), data: path.resolve(override) };
  const { config, data } = envPaths('oaw', { suffix: '' });
  return { config, data };
}
