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

/** Where oaw keeps what it knows of one project. */
export function projectFolders({ data, cache }: Folders, id: string) {
  return {
    data: path.join(data, 'projects', id),
    index: path.join(cache, 'indexes', id),
    memory: path.join(cache, 'memory', id),
  };
}
