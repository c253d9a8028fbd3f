import path from 'node:path';
import envPaths from 'env-paths';

export interface Folders {
  /** Settings, keys and the user's own prompts. */
  config: string;
  /** The database and the settings of each project. */
  data: string;
  /** What can be made again, such as the indexes. */
  cache: string;
}

export function oawFolders(): Folders {
  const override = process.env.OAW_DATA_DIR;
  const folder = override && path.resolve(override);
  if (folder) return { config: folder, data: folder, cache: folder };
  const { config, data, cache } = envPaths('oaw', { suffix: '' });
  return { config, data, cache };
}
