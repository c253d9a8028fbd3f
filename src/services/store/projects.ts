import path from 'node:path';
import { randomId } from '../ids.ts';
import type { Database } from './database.ts';

export interface Project {
  id: string;
  name: string;
  path: string;
}

export class ProjectRegistry {
  constructor(private readonly database: Database) {}

  /** `folder` is a real, absolute path. */
  find(folder: string): Project | undefined {
    return this.database.prepare<[string], Project>('SELECT id, name, path FROM projects WHERE path = ?').get(folder);
  }

  register(folder: string): Project {
    const known = this.find(folder);
    if (known) return known;
    this.database
      .prepare('INSERT INTO projects (id, path, name, created_at) VALUES (?, ?, ?, ?) ON CONFLICT (path) DO NOTHING')
      .run(randomId(12), folder, path.basename(folder) || folder, Date.now());
    return this.find(folder) as Project;
  }

  list(): Project[] {
    return this.database.prepare<[], Project>('SELECT id, name, path FROM projects ORDER BY name, path').all();
  }
}
